"""Runs mdlrt check on mods as people lay them out."""
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from harness import OWL, SAMPLES, TGA, WARDEN, Program, needs_posix


def model(name, texture="NULL", supermodel="NULL"):
    return (f"# MDLedit\nnewmodel {name}\nsetsupermodel {name} {supermodel}\nbeginmodelgeom {name}\nnode dummy {name}\n"
            f"parent NULL\nendnode\nnode trimesh side\nparent {name}\nbitmap {texture}\nverts 3\n0 0 0\n1 0 0\n0 1 0\n"
            f"tverts 1\n0 0 0\nfaces 1\n0 1 2 1 0 0 0 1\nendnode\nendmodelgeom {name}\ndonemodel {name}\n")


def gma(files):
    rows = [struct.pack("<I", number) + name.encode() + struct.pack("<xQI", len(data), 0)
            for number, (name, data) in enumerate(files.items(), 1)]
    return b"".join([b"GMAD\3", bytes(17), b"title\0\0\0", struct.pack("<i", 1), *rows, bytes(4), *files.values()])


class Check(Program):
    def write(self, files):
        for name, data in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def report(self, *arguments, status=0):
        return self.json_of("check", "--json", "--ignore", "text-model", *(arguments or [self.folder]), status=status)

    def name_of(self, finding):
        return os.path.relpath(finding["file"].replace("\\", "/"), self.folder)

    def found(self, *arguments, status=0):
        return [(each["rule"], self.name_of(each))
                for each in self.report(*arguments, status=status)["findings"]]

    def test_names_are_found_at_any_depth_and_the_nearest_wins(self):
        self.write({"a/models/m.mdl": model("m", "wood"), "a/textures/Wood.TGA": TGA, "base/s.mdl.ascii": model("s"),
                    "b/models/m.mdl": model("m", "wood", "s"), "b/textures/wood.tga": TGA[:-1],
                    "c/m.mdl": model("m", "wood"), "c/wood.tga": TGA})
        self.assertEqual(self.found(self.folder, "--only", "bad-*,missing-*"), [("bad-texture", "b/models/m.mdl")])

    @needs_posix
    def test_links_are_followed_and_loops_end(self):
        self.write({"mod/fine.mdl": model("fine"), "store/broken.mdl": model("broken")[:70]})
        (self.folder / "mod/Override").symlink_to("../store")
        (self.folder / "store/back").symlink_to("../mod")
        (self.folder / "mod/lost").symlink_to("nowhere")
        report = self.report(self.folder / "mod", status=1)
        self.assertEqual((report["models"], len(report["skipped"])), (2, 1))
        self.assertEqual([each["rule"] for each in report["findings"]], ["load", "unreadable"])

    @needs_posix
    def test_an_unreadable_folder_is_an_error(self):
        self.write({"fine.mdl": model("fine"), "locked/m.mdl": model("m"), "shut.gma": gma({})})
        (self.folder / "shut.gma").chmod(0)
        program = shutil.copy(os.environ["MDLRT"], self.folder / "mdlrt")
        self.folder.chmod(0o755)
        (self.folder / "locked").chmod(0)
        self.addCleanup((self.folder / "locked").chmod, 0o755)
        run = subprocess.run([program, "check", self.folder], capture_output=True, text=True, check=False,
                             user=65534 if os.getuid() == 0 else None)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, r"^error: .*locked: .*\[unreadable\]\nerror: .*shut.gma: .*\[unreadable\]")

    def test_every_file_is_accounted_for(self):
        self.write({"m.mdl": model("m", "used"), "used.tga": TGA, "used.txi": "wateralpha 0,5", "spare.tga": TGA[:5],
                    "lone.mdx": "", "read me.txt": "", "._m.mdl": b"\0\5\x16\7", ".git/x.mdl": "",
                    "area.lyt": "beginlayout\nroomcount 2\nm 0 0 0\ngone 0 0 0\ndonelayout\n"})
        report = self.report()
        self.assertEqual((report["models"], report["other_files"]), (1, 4))
        self.assertEqual(sorted(self.name_of(each) for each in report["skipped"]),
                         ["._m.mdl", ".git", "lone.mdx", "read me.txt"])
        self.assertEqual(self.found(),
                         [("bad-texture", "spare.tga"), ("txi-value", "used.txi"), ("missing-room", "area.lyt")])

    def test_a_material_is_checked_with_its_textures(self):
        self.write({"materials/a/m.vmt": 'UnlitGeneric\n{\n$basetexture a/t\n$alpha "0,5"\n}',
                    "materials/a/t.vtf": "VTF"})
        self.assertEqual(self.found(self.folder / "materials/a/m.vmt"),
                         [("bad-texture", "materials/a/t.vtf"), ("vmt-value", "materials/a/m.vmt")])

    def test_a_parameter_is_misspelt_only_if_nothing_else_explains_it(self):
        lines = {"slip": "$baseTextrue a", "bare": "nocull 1", "both": "$nocull 1 $nocul 1", "layer": "$alpha2 1",
                 "off": "x$nocull 1", "own": "$glow 1", "used": '$colour 1 Proxies { Sine { resultVar "$Colour[0]" } }'}
        self.write({f"materials/{name}.vmt": f"UnlitGeneric {{ {line} }}" for name, line in lines.items()})
        self.write({"materials/patch.vmt": "patch { include materials/own.vmt insert { $aditive 1 } }"})
        self.assertEqual(self.found(),
                         [("vmt-misspelt", f"materials/{name}.vmt") for name in ("bare", "patch", "slip")])
        self.assertIn("is it '$basetexture'?", self.report()["findings"][2]["message"])

    def test_names_that_kotor_cuts_to_one_clash(self):
        stem = "sixteen_letters_"
        self.write({f"{stem}1.mdl": model(stem), f"{stem}2.MDL": model(stem), f"other/{stem}3.mdl": model(stem),
                    f"{stem}.tga": TGA, f"{stem}2.tga": TGA, f"{stem}3.txi": "", f"{stem[1:]}4.tga": TGA})
        self.write({f"models/{stem}{number}.mdl": OWL.read_bytes() for number in (1, 2)})
        clashes = [("name-clash", f"{stem}2.MDL"), ("name-clash", f"{stem}2.tga")]
        self.assertEqual(self.found(self.folder, "--only", "name-clash"), clashes)
        self.write({"materials/m.vmt": "UnlitGeneric { }"})
        self.assertEqual(self.found(self.folder, "--only", "name-clash"), clashes[:1])

    def test_a_forgotten_mdx_has_its_own_remedy(self):
        self.write({"a.mdl": "x", "b.mdl": WARDEN.read_bytes(), "c.mdl": "x"})
        report = self.run_mdlrt("check", self.folder, status=1).stdout
        self.assertRegex(report, r"c\.mdl: .*\n.*\n +remedy: Export")
        self.assertRegex(report, r"b\.mdx: not found \[load\]\n.*\n +remedy: Ship the `\.mdx`")

    def test_an_archive_is_checked_as_a_folder_is(self):
        owl = {f"models/{file.name}": file.read_bytes() for file in OWL.parent.glob("owl.*")}
        self.write({"addon.gma": gma({**owl, "models/cut.mdl": OWL.read_bytes()[:99], "lua/a.lua": b""})})
        for path in (self.folder / "addon.gma", self.folder):
            report = self.report(path, "--game", SAMPLES, status=1)
            self.assertEqual((report["models"], report["errors"], report["warnings"], len(report["skipped"])),
                             (2, 1, 0, 1))
        self.write({"addon.gma": b"GMAD"})
        self.assertEqual(self.found(status=1), [("load", "addon.gma")])

    def test_each_add_on_sees_its_own_files_before_the_games(self):
        owl = {f"models/{file.name}": file.read_bytes() for file in OWL.parent.glob("owl.*")}
        bark = "materials/models/owl/bark.vtf"
        self.write({f"{name}/{path}": data for name in "abc" for path, data in owl.items()})
        self.write({f"b/{bark}": "VTF", "d/m.mdl": model("m", "metal", "s_warden"), "e/m.mdl": model("m", "metal"),
                    "e/metal.tga": TGA[:-1], "f/m.mdl": model("m", "metal", "s_warden"), "f/s_warden.mdl": "x"})
        found = self.found(*(self.folder / name for name in "abcdef"), "--game", SAMPLES, "--only", "bad-*")
        self.assertEqual(found, [("bad-supermodel", "f/m.mdl"), ("bad-texture", "b/models/owl.mdl"),
                                 ("bad-texture", "e/m.mdl")])

    @unittest.skipUnless(os.path.exists("/proc/self/io"), "needs a count of the bytes that are read")
    @needs_posix
    def test_a_games_texture_is_read_once_for_all_add_ons(self):
        def bytes_read(*add_ons):
            before = int(Path("/proc/self/io").read_text().split()[1])
            self.assertEqual(self.found(*(self.folder / name for name in add_ons), "--game", self.folder / "game"), [])
            return int(Path("/proc/self/io").read_text().split()[1]) - before

        picture = struct.pack("<2xB9xHHBx", 2, 1024, 1024, 24) + bytes(3 << 20)
        self.write({"game/wood.tga": picture, **{f"{name}/m.mdl": model("m", "wood") for name in "abcd"}})
        self.assertLess(bytes_read(*"abcd") - bytes_read("a"), len(picture))

    def test_a_games_model_is_checked_once_whatever_its_names(self):
        self.write({"kotor/Override/a.mdl": model("a"), "kotor/b.mdl.ascii": model("b"), "kotor/c.mdl": model("c"),
                    "kotor/c.mdl.ascii": model("c"), "kotor/c.mdl.bak": "", "kotor/Override/a.mdl.ascii": model("a"),
                    "source/gameinfo.txt": "GameInfo { FileSystem { SearchPaths { game |gameinfo_path|. } } }",
                    "source/addons/X/models/owl.mdl": OWL.read_bytes()})
        self.assertEqual(self.report("--game", self.folder / "kotor")["models"], 3)
        report = self.report("--game", self.folder / "source", "--game", SAMPLES, "--only", "load,missing-*")
        self.assertEqual((report["models"], report["findings"]), (self.report("--game", SAMPLES)["models"], []))

    def test_a_games_damaged_archive_is_a_finding(self):
        self.write({"m.mdl": model("m"), "cut.gma": b"GMAD"})
        self.assertEqual(self.found("--game", self.folder), [("damaged-archive", "cut.gma")])
        self.assertEqual(self.found("m", "--game", self.folder), [])

    def test_a_vpks_parts_go_with_its_index_and_a_lost_one_is_one_error(self):
        rows = [name + struct.pack("<xIHHIIH", 0, 0, part, 0, 1, 0xFFFF)
                for name, part in zip((b"a", b"b", b"c"), (0, 1, 1))]
        tree = b"lua\0 \0" + b"".join(rows) + bytes(3)
        self.write({"PAK_DIR.VPK": struct.pack("<3I", 0x55AA1234, 1, len(tree)) + tree, "PAK_000.VPK": "x"})
        self.assertEqual(self.found(status=1),
                         [("unreadable", "PAK_DIR.VPK:b.lua"), ("missing-archive-part", "PAK_DIR.VPK")])
        self.assertIn("likewise 1 other entry", self.report(status=1)["findings"][0]["message"])

    def test_a_spare_companion_is_told_from_a_stray_one(self):
        self.write({f"models/{file.name}": file.read_bytes() for file in OWL.parent.glob("owl.*")})
        self.write({"models/OWL.sw.vtx": "", "models/lost.sw.vtx": ""})
        self.assertEqual([each["reason"] for each in self.report()["skipped"]],
                         ["part of a model that was checked without it", "part of a model, which no checked .mdl has read"])

    def test_a_mods_other_files_are_named_and_not_replaced(self):
        for name, kind in (("a.QC", "the source of a Source model"), ("a.utc", "a KotOR blueprint"),
                           ("a.txt", "a document")):
            self.write({name: "words"})
            self.assertIn(kind, self.run_mdlrt("check", self.folder / name, status=1).stdout)
            self.assertIn(kind, self.run_mdlrt("blob", SAMPLES / "warden.mdl", self.folder / name, status=1).stderr)

    def test_a_model_takes_its_companions_from_the_game(self):
        self.write({"warden.mdl": (SAMPLES / "warden.mdl").read_bytes(), "models/owl.mdl": OWL.read_bytes()})
        self.assertEqual(self.found(self.folder, "--game", SAMPLES, "--only", "load,missing-*"), [])

    def test_a_file_of_another_kind_is_named(self):
        self.write({"picture.mdl": b"\x89PNG\r\n\x1a\n\0", "wood.tga": TGA, "fake.tga": b"\x89PNG" * 9,
                    "door.pwk": "BWM V1.0\0"})
        self.assertIn("a PNG picture", self.run_mdlrt("check", self.folder / "picture.mdl", status=1).stdout)
        self.assertIn("renamed PNG", self.run_mdlrt("check", self.folder / "fake.tga").stdout)
        self.assertIn("part of a Source model", self.run_mdlrt("check", OWL.with_suffix(".vvd"), status=1).stdout)
        self.assertIn("a Source model, not a texture", self.run_mdlrt("texture", OWL, status=1).stderr)
        for command in ("info", "dump", "pose"):
            for file, kind in ((self.folder / "wood.tga", "a texture"), (self.folder / "door.pwk", "a walkmesh"),
                               (OWL.with_suffix(".phy"), "part of a Source model")):
                self.assertIn(kind, self.run_mdlrt(command, file, status=1).stderr)

    def test_the_report_puts_errors_first_and_a_missing_file_once(self):
        self.write({**{f"m{n}.mdl": model(f"m{n}", "Wood" if n else "wood") for n in range(3)}, "z.mdl": ""})
        run = self.run_mdlrt("check", self.folder, "--ignore", "text-*", status=1)
        self.assertRegex(run.stdout,
                         r"^error: .*\n    effect: .*\n    remedy: .*\nwarning: .*needed by 3 models.*\n.*\n.*\n$")
        self.assertRegex(run.stderr, r"1  missing-texture \(warning\)\nleft out 3 findings")
        self.assertEqual((run.stdout + run.stderr).count("stock"), 1)
        self.assertNotIn("stock", self.run_mdlrt("check", self.folder, "--game", SAMPLES, status=1).stderr)
        self.assertEqual([len(each["by"]) for each in self.report(status=1)["missing"]], [3])

    def test_a_damaged_file_is_given_once_and_apart_from_its_namesake(self):
        self.write({"a/m.mdl": model("m", "t"), "a/n.mdl": model("n", "t"), "a/t.tga": TGA[:-1],
                    "b/m.mdl": model("m", "t"), "b/t.tga": TGA[:-1]})
        self.assertRegex(self.run_mdlrt("check", self.folder, "--only", "bad-texture").stdout,
                         r"^warning: .*a.t.tga.*needed by 2 models.*\nwarning: .*b.t.tga.*\n    effect")

    def test_the_failing_severity_and_the_rules_can_be_chosen(self):
        self.write({"m.mdl": model("m", "wood")})
        for flags, status in (("--fail-on warning", 1), ("--fail-on warning --ignore missing-*", 0),
                              ("--fail-on loud", 2), ("--fail-on note --only text-model", 1), ("--fail-on never", 0),
                              ("--ignore missing", 2)):
            self.run_mdlrt("check", self.folder, *flags.split(), status=status)

    def test_a_rule_is_explained(self):
        self.assertRegex(self.run_mdlrt("check", "--explain", "detonate-ignored").stdout,
                         r"^detonate-ignored \(warning\)\n.*502.*\n.*may crash.*\n  remedy: .*\n$")
        self.assertIn("head-link", self.run_mdlrt("check", "--explain", "headlink", status=2).stderr)

    def test_a_tried_supermodel_is_checked_and_info_gives_its_scale(self):
        self.write({"m.mdl": model("m", supermodel="gone"),
                    "s.mdl": model("s").replace("beginmodelgeom", "setanimationscale 1.25\nbeginmodelgeom")})
        self.assertEqual(self.found(self.folder / "m.mdl", "--supermodel", "s"), [("tried-supermodel", "m.mdl")])
        self.assertIn("animation scale  m 1, s 1.25",
                      self.run_mdlrt("info", self.folder / "m.mdl", "--supermodel", "s").stdout)

    def test_a_name_cannot_reorder_the_terminal(self):
        self.write({"a\u202eb.mdl": model("m", "c\u2066d")})
        for arguments, status in ((["check", self.folder], 0), (["info", self.folder / "a\u202eb.mdl"], 0),
                                  (["info", "a", "b\u202e"], 2)):
            run = self.run_mdlrt(*arguments, status=status)
            self.assertTrue((run.stdout + run.stderr).isascii())
            self.assertIn(r"\xe2\x80\xae", run.stdout + run.stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    @needs_posix
    def test_a_report_that_cannot_be_written_is_a_refusal(self):
        self.write({"m.mdl": model("m")})
        for arguments in (["check"], ["check", "--json"], ["info"], ["dump"], ["check", "--help"]):
            with open("/dev/full", "wb") as full:
                run = subprocess.run([os.environ["MDLRT"], *arguments, self.folder / "m.mdl"], stdout=full,
                                     stderr=subprocess.PIPE, check=False)
            self.assertEqual((run.returncode, b"standard output" in run.stderr), (1, True), arguments)
