"""Runs the mdlrt command on the sample models, as a user would."""
import csv
import json
import os
import resource
import shutil
import signal
import struct
import subprocess
from pathlib import Path

from harness import CUBE, OWL, SAMPLES, TGA, WARDEN, Program, needs_posix, triangle_walkmesh


class Collision(Program):
    def write_triangle(self):
        (self.folder / "Bed.PWK").write_bytes(triangle_walkmesh())
        return self.folder / "Bed.PWK"

    def test_a_ragdoll_has_solids_and_joints(self):
        owl = self.json_of("collision", "models/owl", "--game", SAMPLES)
        self.assertEqual([(solid["name"], solid["bone"], solid["hulls"]) for solid in owl["solids"][:2]],
                         [("body", 1, 2), ("head", 2, 1)])
        self.assertAlmostEqual(owl["solids"][1]["volume"], 7.2 * 8.4 * 6.4 * (1 + 0.75 + 0.75**2) / 3, places=2)
        self.assertEqual(owl["joints"][0], {"parent": 0, "child": 1, "min": [-20, -20, -90], "max": [20, 35, 90]})

    def test_a_walkmesh_answers_a_ray(self):
        path = self.write_triangle()
        mesh = self.json_of("collision", path)
        self.assertEqual((mesh["area"], mesh["use"], "hit" in mesh), (6, [[0, -1, 0], [0, 0, 0]], False))
        self.assertEqual(self.json_of("collision", "--ray=1,1,3,1,1,-1", "bed.pwk", "--game", self.folder)["hit"],
                         {"face": 0, "surface": 7, "position": [1, 1, 1]})
        self.assertIsNone(self.json_of("collision", path, "--ray=1,1,-1,1,1,3")["hit"])
        for ray in ("1,2,3", "1,2,3,4,5,6,7", "1,2,3,4,5,nan"):
            self.run_mdlrt("collision", path, f"--ray={ray}", status=2)

    def test_what_has_no_collision_is_refused(self):
        self.assertIn(".wok", self.run_mdlrt("collision", WARDEN, status=1).stderr)
        owl = shutil.copy(SAMPLES / "models/owl.mdl", self.folder)
        self.assertIn("has no .phy", self.run_mdlrt("collision", owl, status=1).stderr)
        (self.folder / "OWL.PHY").write_bytes((SAMPLES / "models/owl.phy").read_bytes()[:99])
        self.assertIn("solid.size", self.run_mdlrt("collision", owl, status=1).stderr)


class Command(Program):
    def test_bad_usage_is_status_2(self):
        for arguments in ([], ["dump"], ["frobnicate"], ["pose", WARDEN, "--param", "x"], ["check"],
                          ["pose", WARDEN, "--time", "soon"], ["pose", WARDEN, "--time", "nan"]):
            self.assertEqual(self.run_mdlrt(*arguments, status=2).stdout, "")

    def test_a_path_and_a_name_give_the_same_model(self):
        by_path = self.json_of("dump", WARDEN)
        self.assertEqual(by_path, self.json_of("dump", "--game", SAMPLES, "WARDEN"))
        self.assertEqual(by_path["node_total"], len(by_path["nodes"]))

    def test_an_unknown_name_suggests_near_ones(self):
        self.assertIn("did you mean warden.mdl", self.run_mdlrt("info", "wardon", "--game", SAMPLES, status=1).stderr)

    def test_info_shows_the_chain_the_lods_and_what_is_missing(self):
        text = self.run_mdlrt("info", WARDEN).stdout
        self.assertRegex(text, r"chain +warden > \w+")
        self.assertIn("warden_z at level 2", text)
        self.assertNotIn("MISSING", text)
        alone = self.run_mdlrt("info", self.copy_warden("alone.mdl"))
        self.assertIn("MISSING", alone.stdout)
        self.assertIn("warning:", alone.stderr)

    def test_a_pose_follows_an_inherited_clip_and_refuses_an_unknown_one(self):
        self.assertNotEqual(self.json_of("pose", WARDEN, "--anim", "walk", "--time", "0.1"),
                            self.json_of("pose", WARDEN, "--anim", "walk", "--time", "0.4"))
        self.assertIn("walk", self.run_mdlrt("pose", WARDEN, "--anim", "fly", status=1).stderr)
        self.run_mdlrt("pose", WARDEN, "--anim", "walk", "--supermodel", "NULL", status=1)

    def test_hostile_names_and_numbers_stay_text(self):
        def edit(data):
            data = bytearray(data.replace(b"rhand\0", b"\x1b[2J\xff\0"))
            root = 12 + struct.unpack_from("<I", data, 12 + 0x28)[0]
            struct.pack_into("<f", data, root + 0x10, float("nan"))
            return data

        model = self.copy_warden("odd.mdl", edit)
        nodes = self.json_of("dump", model)["nodes"]
        self.assertIn("\x1b[2J\ufffd", [node["name"] for node in nodes])
        self.assertIsNone(nodes[0]["position"][0])
        self.assertIn("\\x1b[2J\\xff", self.run_mdlrt("info", model).stdout)

    def test_the_blob_holds_addresses(self):
        placed = self.json_of("blob", WARDEN, self.folder / "blob")
        blob = (self.folder / "blob").read_bytes()
        self.assertEqual(len(blob), placed["size"])
        on_disk = struct.unpack_from("<I", WARDEN.read_bytes(), 12 + 0x28)[0]
        self.assertEqual(struct.unpack_from("<I", blob, 0x28)[0], (placed["base"] + on_disk) % 2**32)

    def test_a_compiled_model_poses_as_its_text_and_passes_check(self):
        (self.folder / "cube.txt").write_text(CUBE)
        self.run_mdlrt("compile", self.folder / "cube.txt", self.folder / "cube.mdl", "--k2")
        self.assertEqual(self.json_of("dump", self.folder / "cube.mdl")["game"], "k2")
        for name in ("cube.txt", "cube.mdl"):
            self.assertEqual(self.json_of("pose", self.folder / name)["meshes"][0]["centroid"], [1, 1, 2])
        self.assertEqual(self.json_of("check", "--json", self.folder / "cube.mdl")["findings"], [])

    def test_a_failed_compile_leaves_the_old_output(self):
        (self.folder / "cube.txt").write_text(CUBE.replace("3 0 0", "3 x 0"))
        (self.folder / "cube.mdl").write_text("precious")
        run = self.run_mdlrt("compile", self.folder / "cube.txt", self.folder / "cube.mdl", status=1)
        self.assertIn("cube.txt:11:7", run.stderr)
        self.assertEqual((self.folder / "cube.mdl").read_text(), "precious")
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_check_goes_on_past_a_bad_file(self):
        self.copy_warden("a_cut.mdl", lambda data: data[:500])
        self.copy_warden("b_whole.MDL")
        report = self.json_of("check", "--json", self.folder, status=1)
        self.assertEqual((report["models"], report["errors"]), (2, 1))
        self.assertIn("missing-supermodel", [finding["rule"] for finding in report["findings"]])
        self.assertRegex(self.run_mdlrt("check", self.folder, status=1).stdout, r"^error: .*a_cut.mdl: .*\[load\]\n")

    def test_the_samples_pass_check(self):
        report = self.json_of("check", "--json", "--game", SAMPLES)
        self.assertEqual([finding for finding in report["findings"] if finding["severity"] != "note"], [])

    def test_list_shows_the_first_game_winning(self):
        self.copy_warden("Warden.mdl")
        text = self.run_mdlrt("list", "warde?.mdl", "--game", self.folder, "--game", SAMPLES).stdout
        self.assertLess(text.index(str(self.folder)), text.index(str(SAMPLES)))

    def test_list_says_when_another_type_of_a_texture_wins(self):
        (self.folder / "t.tga").write_bytes(struct.pack("<2xB9xHHBx", 2, 1, 1, 24) + bytes(3))
        (self.folder / "t.tpc").write_bytes(struct.pack("<IfHHBB114x", 0, 1, 1, 1, 4, 1) + bytes(4))
        tga, tpc = self.json_of("list", "--json", "--game", self.folder)["resources"]
        self.assertEqual(tga["outranked_by"], tpc["copies"][0]["origin"])
        self.assertNotIn("outranked_by", tpc)

    @needs_posix
    def test_bench_gives_each_model_of_a_game_a_row(self):
        self.copy_warden('=a,"b.mdl')
        (row,) = csv.DictReader(self.run_mdlrt("bench", "--game", self.folder, "--csv", "--load-only").stdout.splitlines())
        self.assertEqual(row["model"], "'=a,\"b.mdl")
        self.assertIn(str(self.folder), row["origins"])
        self.assertAlmostEqual(float(row["ratio"]), float(row["load_ms"]) / float(row["memcpy_ms"]), delta=0.01 * float(row["ratio"]))

    def test_bench_adds_up_the_stages_of_a_first_frame(self):
        self.copy_warden("Named Oddly.MDL")
        (row,) = csv.DictReader(self.run_mdlrt("bench", self.folder, "--csv").stdout.splitlines())
        stages = [float(row[stage + "_ms"]) for stage in ("find", "instance", "play", "frame")]
        self.assertGreater(stages[0], 0)
        self.assertAlmostEqual(float(row["first_frame_ms"]) / sum(stages), 1, delta=0.001)
        self.assertAlmostEqual(float(row["first_draw_ms"]) / sum(stages[1:]), 1, delta=0.001)
        for work, ratio in ("first_frame_ms", "first_frame_ratio"), ("first_load_ms", "first_load_ratio"):
            self.assertAlmostEqual(float(row[ratio]) * float(row["memcpy_ms"]) / float(row[work]), 1, delta=0.001)

    def test_bench_times_the_textures_that_decode(self):
        (self.folder / "sound.tga").write_bytes(TGA)
        (self.folder / "cut.tga").write_bytes(TGA[:10])
        figures = self.json_of("bench", self.folder, "--json")
        self.assertEqual((figures["plain_textures"]["files"], figures["compressed_textures"]["files"]), (1, 0))

    def test_a_texture_is_decoded_top_row_first(self):
        bottom_then_top = bytes([255, 0, 0] * 2 + [0, 0, 255] * 2)
        (self.folder / "t.tga").write_bytes(struct.pack("<2xB9xHHBx", 2, 2, 2, 24) + bottom_then_top)
        picture = self.json_of("texture", self.folder / "t.tga", "--png", self.folder / "t.png")
        self.assertEqual(picture["quadrant_means"][::2], [[255, 0, 0, 255], [0, 0, 255, 255]])
        self.assertEqual((self.folder / "t.png").read_bytes()[1:4], b"PNG")

    def test_bench_skips_a_text_model_however_it_is_reached(self):
        (self.folder / "Cube.MDL.ascii").write_text(CUBE)
        for way in [], ["--game"]:
            self.assertEqual(self.json_of("bench", *way, self.folder, "--json")["skipped"], {"text": 1, "refused": 0})

    def test_bench_takes_the_median_of_two_models_between_them(self):
        self.copy_warden("a.mdl")
        (self.folder / "cube.txt").write_text(CUBE)
        self.run_mdlrt("compile", self.folder / "cube.txt", self.folder / "cube.mdl")
        figures = self.json_of("bench", self.folder, "--json", "--load-only")["odyssey"]
        self.assertAlmostEqual(2 * figures["model_load_ms"]["median"] / figures["load_ms"], 1, delta=0.001)

    def test_bench_counts_the_bytes_that_it_loads(self):
        self.copy_warden("a.mdl")
        self.copy_warden("b.mdl", lambda data: data[:500])
        figures = self.json_of("bench", self.folder, "--json", "--load-only")["odyssey"]
        self.assertEqual(figures["models"], 1)
        self.assertEqual(figures["bytes"], WARDEN.stat().st_size + WARDEN.with_suffix(".mdx").stat().st_size)


class Live(Program):
    def live(self, flags):
        return self.json_of("pose", OWL, "--live", *flags.split())

    def assert_same_bones(self, first, second):
        for a, b in zip(first["bones"], second["bones"], strict=True):
            for x, y in zip(a["position"] + a["orientation"], b["position"] + b["orientation"]):
                self.assertAlmostEqual(x, y, places=3)

    def test_bad_flags_are_bad_usage(self):
        self.run_mdlrt("pose", OWL, "--ik", status=2)
        for flags in ("--layer bow:1", "--layer bow::1", "--ray 1,2,3,4,5", "--ground 0,0,0", "--steps -1", "--dt -1",
                      "--then bow", "--then -1:bow", "--autoplay nan", "--controller a=1", "--follow --move 0,0,0,0"):
            run = self.run_mdlrt("pose", OWL, "--live", *flags.split(), status=2)
            self.assertIn(flags.split()[0], run.stderr)

    def test_what_the_model_lacks_is_refused(self):
        self.assertIn("Source", self.run_mdlrt("pose", WARDEN, "--live", status=1).stderr)
        for flags in ("--layer fly:0:1", "--then 1:fly", "--controller 0=1", "--param fly=1", "--flex fly=1"):
            self.run_mdlrt("pose", OWL, "--live", *flags.split(), status=1)

    def test_steps_and_layers_reach_the_stateless_pose(self):
        bowing = self.json_of("pose", OWL, "--anim", "bow", "--time", "1.2")
        stepped = self.live("--anim bow --time 0.2 --steps 4 --dt 0.25")
        self.assert_same_bones(stepped, bowing)
        self.assertAlmostEqual(stepped["playback"]["cycle"], 0.5, places=4)
        self.assert_same_bones(self.live("--anim idle --layer bow:0.5:1 --steps 9"), bowing)
        self.assert_same_bones(self.live("--anim idle --then 3:bow --steps 6 --dt 0.3"), bowing)
        self.assertNotIn("playback", self.live(""))

    def test_stages_are_off_until_asked_for(self):
        for base, stage in (("--param head_yaw=40", "--autoplay 0"), ("--move -90,0,0,0 --steps 5", "--jiggle")):
            self.assert_same_bones(self.live(base), self.json_of("pose", OWL))
            self.assertNotEqual(self.live(f"{base} {stage}")["bones"], self.live(base)["bones"])

    def test_events_are_the_main_sequences_with_their_steps(self):
        events = self.live("--anim hover --layer hover:0.5:1 --steps 6 --dt 0.2")["events"]
        self.assertEqual([(event["step"], event["name"]) for event in events],
                         [(2, "AE_WING_BEAT"), (5, "AE_WING_BEAT")])

    def test_attachments_and_rays_are_in_the_world(self):
        still = self.live("--ray 0,0,100,0,0,0")
        moved = self.live("--move -50,0,0,0 --steps 2 --dt 1 --ray 0,0,100,0,0,0 --ray -100,0,100,-100,0,0")
        self.assertAlmostEqual(moved["attachments"][0]["position"][0], still["attachments"][0]["position"][0] - 100, 3)
        self.assertIsNone(moved["hits"][0])
        self.assertEqual(moved["hits"][1]["group"], 1)
        self.assertAlmostEqual(moved["hits"][1]["fraction"], still["hits"][0]["fraction"], places=4)

    def test_a_restored_instance_prints_the_same(self):
        flags = ("--anim hover --layer bow:0.3:0.5 --then 8:bow --autoplay 2 --param head_yaw=30 --flex blink=0.5 "
                 "--jiggle --move 40,0,9,70 --steps 12")
        whole = self.live(flags)
        self.assertEqual(whole["flex_weights"], [0.5])
        for step in (0, 1, 8, 10):
            self.assertEqual(self.live(f"{flags} --restore-at {step}"), whole)


class Outputs(Program):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.copy_warden("a.mdl")
        Path("cube.mdl").write_text(CUBE)
        Path("wood.tga").write_bytes(TGA)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def refused(self, why, *arguments):
        before = self.contents()
        self.assertIn(why, self.run_mdlrt(*arguments, status=1).stderr)
        self.assertEqual(self.contents(), before)

    def test_an_input_is_never_replaced_however_it_is_spelt(self):
        for command, name in ((["blob", "a.mdl"], "a.mdl"), (["blob", "--game", ".", "A"], "a.mdl"),
                              (["compile", "cube.mdl"], "cube.mdl"), (["texture", "wood.tga", "--png"], "wood.tga"),
                              (["texture", "--game", ".", "wood", "--png"], "wood.tga")):
            os.symlink(name, "soft.mdl")
            os.link(name, "hard.mdl")
            for output in (name, self.folder / name, f"../{self.folder.name}/{name}", "soft.mdl", "hard.mdl"):
                self.refused("an input", *command, output, "--force")
            os.remove("soft.mdl")
            os.remove("hard.mdl")

    def test_what_is_read_through_a_mount_is_an_input(self):
        Path("child.txt").write_text(CUBE.replace("beginmodelgeom", "setsupermodel cube a\nbeginmodelgeom"))
        self.refused("an input", "compile", "child.txt", "a.mdl", "--force")
        entry = struct.pack("<16sIIII", b"wood", 3, 0, 152, len(TGA))
        Path("pack.rim").write_bytes(struct.pack("<8s4xII100x", b"RIM V1.0", 1, 120) + entry + TGA)
        self.run_mdlrt("texture", "wood", "--game", "pack.rim")
        self.refused("an input", "texture", "wood", "--game", "pack.rim", "--png", "pack.rim", "--force")

    def test_other_work_is_replaced_only_by_force(self):
        Path("wood.txi").write_text("mipmap 0")
        Path("notes.txt").write_text("# a long comment\n" * 5000 + CUBE.upper(), encoding="utf-16")
        Path("locked").write_text("precious")
        Path("locked").chmod(0o444)
        Path("source.mdl").write_bytes(b"IDST" + bytes(500))
        Path("quake.mdl").write_bytes(b"IDPO" + bytes(500))
        self.copy_warden("b.mdl")
        self.copy_warden("cut.mdl", lambda data: data[:100])
        Path("lamp.mdl").write_text(CUBE)
        self.run_mdlrt("texture", "wood.tga", "--png", "wood.png")
        blob, png = ["blob", "a.mdl"], ["texture", "wood.tga", "--png"]
        for command, output, why in (
                (["compile", "cube.mdl"], "lamp.mdl", "a text model"), (["compile", "cube.mdl"], "source.mdl", "Source"),
                (["compile", "cube.mdl"], "quake.mdl", "another engine"), (blob, "notes.txt", "a text model"),
                (blob, "b.mdl", "an Odyssey model"), (blob, "cut.mdl", "an Odyssey model"), (blob, "wood.png", "a PNG"),
                (png, "b.mdl", "relocated image"), (png, "b.MDX", "vertex data"), (png, "locked", "read-only"),
                (png, "wood.txi", "a companion of wood.tga"), (blob, "wood.tga", "a texture"),
                (blob, "a.MDX", "a companion of a.mdl")):
            self.refused(why, *command, output)
            old = Path(output).read_bytes()
            self.run_mdlrt(*command, output, "--force")
            self.assertNotEqual(Path(output).read_bytes(), old)

    @needs_posix
    def test_an_earlier_output_or_an_unrecognised_file_is_replaced(self):
        for command, output in ((["blob", "a.mdl"], "blob.mdl"), (["compile", "cube.mdl"], "out.mdl"),
                                (["texture", "wood.tga", "--png"], "n" * 255)):
            Path(output).write_text("anything")
            Path(output).chmod(0o600)
            self.run_mdlrt(*command, output)
            self.run_mdlrt(*command, output)
            self.assertNotEqual(Path(output).read_bytes(), b"anything")
            self.assertEqual(Path(output).stat().st_mode & 0o777, 0o600)
        self.assertEqual(list(self.folder.glob("*.part")), [])

    @needs_posix
    def test_links_and_devices_are_written_through(self):
        command = [os.environ["MDLRT"], "texture", "wood.tga", "--png"]
        os.symlink("real.png", "link.png")
        self.run_mdlrt(*command[1:], "link.png")
        self.assertTrue(Path("link.png").is_symlink())
        png = Path("real.png").read_bytes()
        self.assertTrue(subprocess.check_output([*command, "/dev/stdout"]).startswith(png))
        with open("log", "wb", buffering=0) as log:
            log.write(b"before")
            subprocess.run([*command, "/dev/stdout"], stdout=log, check=True)
        self.assertTrue(Path("log").read_bytes().startswith(b"before" + png + b"{"))

    @needs_posix
    def test_a_refusal_comes_before_the_work(self):
        Path("broken.txt").write_text(CUBE.replace("3 0 0", "3 x 0"))
        Path("folder.mdx").mkdir()
        os.symlink("loop.mdl", "loop.mdl")
        self.refused("a text model", "compile", "broken.txt", "cube.mdl")
        for output in ("nowhere/out.mdl", "folder.mdl", "loop.mdl"):
            self.refused("could not be written", "compile", "broken.txt", output)

    @needs_posix
    def test_a_failed_write_keeps_both_old_files(self):
        self.run_mdlrt("compile", "cube.mdl", "out.mdl")
        Path("cube.mdl").write_text(CUBE.replace("3 0 0", "4 0 0"))
        before = self.contents()
        room = len(before["out.mdx"])  # The .mdx fits, and the .mdl does not.
        for command in (["compile", "cube.mdl", "out.mdl"], ["blob", "a.mdl", "blob"]):
            run = subprocess.run([os.environ["MDLRT"], *command], capture_output=True, check=False,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
            self.assertEqual(run.returncode, 1)
            self.assertIn(b"could not be written", run.stderr)
            self.assertEqual(self.contents(), before)

    @needs_posix
    def test_an_interrupt_leaves_no_part_file(self):
        # A draft lives for a moment, so the program is run until a signal has been sent while one was there.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for _ in range(2000):
                with subprocess.Popen([os.environ["MDLRT"], "compile", "cube.mdl", "out.mdl"], stdout=subprocess.PIPE,
                                      preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as run:
                    while run.poll() is None and not any(name.endswith(".part") for name in os.listdir()):
                        pass
                    run.send_signal(number)
                self.assertEqual(list(self.folder.glob("*.part")), [])
                self.assertEqual(Path("out.mdl").exists(), Path("out.mdx").exists())
                if run.returncode == -number:
                    break
            self.assertEqual(run.returncode, -number)
