"""Compiles and decompiles Odyssey models, as a modder would."""
from harness import CUBE, WARDEN, Program


class Compile(Program):
    def compile(self, text, *options):
        (self.folder / "cube.txt").write_text(text)
        run = self.run_mdlrt("compile", self.folder / "cube.txt", self.folder / "cube.mdl", *options)
        return self.json_of("dump", self.folder / "cube.mdl")["game"], run.stderr

    def test_the_install_chooses_the_game_unless_a_flag_does(self):
        install = self.folder / "game"
        install.mkdir()
        (install / "chitin.key").write_bytes(b"KEY V1  " + bytes(8) + b"\x40\0\0\0" * 2 + bytes(40))
        (install / "swkotor2.exe").touch()
        self.assertEqual(self.compile(CUBE), ("k1", ""))
        self.assertEqual(self.compile(CUBE, "--game", install), ("k2", ""))
        game, warnings = self.compile(CUBE, "--game", install, "--k1")
        self.assertEqual(game, "k1")
        self.assertIn("--game is KotOR 2", warnings)

    def test_an_output_that_check_would_refuse_is_a_warning(self):
        (self.folder / "loop.txt").write_text(CUBE.replace("beginmodelgeom", "setsupermodel cube loop\n#"))
        self.run_mdlrt("compile", self.folder / "loop.txt", self.folder / "loop.mdl")
        self.assertIn("cycle", self.compile((self.folder / "loop.txt").read_text())[1])


class Decompile(Program):
    def test_a_model_comes_back_as_it_was_and_its_text_is_not_replaced(self):
        text, again = self.folder / "warden.mdl.ascii", self.folder / "warden.mdl"
        self.run_mdlrt("decompile", WARDEN, text)
        self.assertEqual(self.run_mdlrt("compile", text, again).stderr, "")
        self.assertEqual(again.read_bytes(), WARDEN.read_bytes())
        self.assertIn("--force", self.run_mdlrt("decompile", again, text, status=1).stderr)
        self.assertIn("already a text model", self.run_mdlrt("decompile", text, self.folder / "b", status=1).stderr)

    def test_marks_without_their_first_line_are_one_warning(self):
        text = self.folder / "warden.txt"
        self.run_mdlrt("decompile", WARDEN, text)
        text.write_text(text.read_text().split("\n", 3)[3])
        self.assertEqual(self.run_mdlrt("compile", text, self.folder / "warden.mdl").stderr.count("#@decompiled"), 1)

    def test_a_room_keeps_its_game_its_walkmesh_and_its_links(self):
        text, room, wok = self.folder / "cube.txt", self.folder / "cube.mdl", self.folder / "cube.wok"
        text.write_text(CUBE)
        self.assertIn("no aabb node", self.run_mdlrt("compile", text, room, "--walkmesh", status=1).stderr)
        self.assertFalse(room.exists())
        floor = CUBE.replace("trimesh", "aabb")
        text.write_text(floor.replace("  verts", "  layoutposition 10 20 0\n  roomlinks 1\n    1 7\n  verts"))
        self.run_mdlrt("compile", text, room, "--walkmesh", "--k2")
        before = wok.read_bytes()
        self.run_mdlrt("decompile", room, text, "--force")
        self.assertEqual(self.run_mdlrt("compile", text, room).stderr, "")
        text.write_text(text.read_text().replace("    0 3 0\n", "    0 4 0\n"))
        self.assertIn("give --walkmesh", self.run_mdlrt("compile", text, room).stderr)
        self.assertIn("KotOR 2", self.run_mdlrt("compile", text, room, "--walkmesh").stdout)
        edited = self.json_of("collision", wok)
        self.assertEqual((edited["rooms"], edited["max"]), ([7], [13, 24, 2]))
        self.assertNotEqual(wok.read_bytes(), before)
        text.write_text(floor)
        self.assertIn("no roomlinks", self.run_mdlrt("compile", text, room, "--walkmesh").stderr)

    def test_an_exact_controller_that_may_crash_is_written_with_a_warning(self):
        text, model = self.folder / "cube.txt", self.folder / "cube.mdl"
        vent = "node emitter vent\nparent cube\nupdate Explosion\ndetonate 0\nendnode\nendmodelgeom"
        text.write_text(CUBE.replace("endmodelgeom", vent))
        self.run_mdlrt("compile", text, model)
        dangerous = model.read_bytes().replace(b"Explosion", b"Fountain\0")
        model.write_bytes(dangerous)
        self.run_mdlrt("decompile", model, text, "--force")
        self.assertIn("vent", self.run_mdlrt("compile", text, model).stderr)
        self.assertEqual(model.read_bytes(), dangerous)
