"""Compiles and decompiles Odyssey models, as a modder would."""
from harness import Program

CRATE = """newmodel crate
beginmodelgeom crate
node dummy crate
  parent NULL
endnode
node trimesh lid
  parent crate
  verts 3
    0 0 0
    3 0 0
    0 3 0
  faces 1
    0 1 2 1 0 0 0 1
endnode
endmodelgeom crate
donemodel crate
"""


class Compile(Program):
    def compile(self, text, *options):
        (self.folder / "crate.txt").write_text(text)
        run = self.run_mdlrt("compile", self.folder / "crate.txt", self.folder / "crate.mdl", *options)
        return self.json_of("dump", self.folder / "crate.mdl")["game"], run.stderr

    def test_the_install_chooses_the_game_unless_a_flag_does(self):
        install = self.folder / "game"
        install.mkdir()
        (install / "chitin.key").write_bytes(b"KEY V1  " + bytes(8) + b"\x40\0\0\0" * 2 + bytes(40))
        (install / "swkotor2.exe").touch()
        self.assertEqual(self.compile(CRATE), ("k1", ""))
        self.assertEqual(self.compile(CRATE, "--game", install), ("k2", ""))
        game, warnings = self.compile(CRATE, "--game", install, "--k1")
        self.assertEqual(game, "k1")
        self.assertIn("--game is KotOR 2", warnings)

    def test_an_output_that_check_would_refuse_is_a_warning(self):
        (self.folder / "loop.txt").write_text(CRATE.replace("beginmodelgeom", "setsupermodel crate loop\n#"))
        self.run_mdlrt("compile", self.folder / "loop.txt", self.folder / "loop.mdl")
        self.assertIn("cycle", self.compile((self.folder / "loop.txt").read_text())[1])
