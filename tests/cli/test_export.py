"""`mdlrt export`. scripts/test-gltf also holds it to other people's readers."""
import json
import math
import os
import struct
import unittest

from glb import Glb
from harness import OWL, SAMPLES, WARDEN, Program

TRIANGLE = """verts 3\n0 0 0\n1 0 0\n0 1 0\ntverts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 1 2 1"""


def node(kind, name, parent, *lines):
    return "\n".join([f"node {kind} {name}", f"parent {parent}", *lines, "endnode"])


def keys(controller, *rows):
    return "\n".join([f"{controller}key {len(rows)}", *rows])


def model(name, nodes, **clips):
    """Each clip lasts a second."""
    root = node("dummy", name, "NULL")
    lines = [f"newmodel {name}", f"beginmodelgeom {name}", root, *nodes, f"endmodelgeom {name}"]
    for clip, body in clips.items():
        lines += [f"newanim {clip} {name}", "length 1", *body[:1], root, *body[1:], f"doneanim {clip} {name}"]
    return "\n".join([*lines, f"donemodel {name}", ""])


def tga(*texels):
    """One column of RGBA texels, from the bottom up."""
    return struct.pack("<2xB9xHHBB", 2, 1, len(texels), 32, 8) + b"".join(bytes([b, g, r, a]) for r, g, b, a in texels)


ARM = model("arm", [
    node("dummy", "upper", "arm", "position 0 0 1"),
    node("dummy", "lower", "upper", "position 1 0 0"),
    node("dummy", "headhook", "lower", "position 0 1 0"),
    node("skin", "sleeve", "arm", TRIANGLE, "weights 3\nupper 1\nlower 1\nupper 0.5 lower 0.5"),
], swing=["event 0.25 hit", node(
    "dummy", "upper", "arm", keys("orientation", "0 0 0 1 0", "0.013 0 0 1 2", "0.7 1 0 0 3"),
    keys("position", "0 0 0 0", "0.25 0 0 0", "0.4111 0 0 0", "0.4112 5 0 0", "1 5 0 0"))],
    swell=["", node("dummy", "upper", "arm", keys("scale", "0 1", "1 3"))],
    vanish=["", node("dummy", "upper", "arm"), node("dummy", "lower", "upper", keys("scale", "0 1", "0.5 0"))],
    grow=["", node("dummy", "sleeve", "arm", keys("scale", "0 1", "1 2"))],
    still=[""])


@unittest.skipUnless(os.environ.get("HAS_TINYGLTF", "1") == "1", "built without TinyGLTF")
class Export(Program):
    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode("latin-1"))
        return path

    def export(self, *arguments):
        self.notes = self.run_mdlrt("export", *arguments, self.folder / "out.glb").stderr
        return Glb(self.folder / "out.glb")

    def assert_near(self, seen, wanted, slack=2e-3):
        self.assertLess(math.dist(seen, wanted), slack, f"{seen} is not {wanted}")

    def assert_posed(self, glb, path, clip, time, slack, meshes=(), flags=()):
        with self.subTest(clip=clip, time=time):
            pose = self.json_of("pose", path, "--anim", clip, "--time", str(time), *flags)
            glb.play(clip, time)
            for bone in pose["bones"]:
                self.assert_near(glb.place(glb.find(bone["name"])), bone["position"], slack)
            for mesh in (mesh for mesh in pose["meshes"] if mesh["name"] in meshes):
                vertices = glb.vertices(mesh["name"])
                self.assert_near([sum(axis) / len(vertices) for axis in zip(*vertices)], mesh["centroid"], slack)

    def test_one_root_changes_the_axes_and_the_unit(self):
        for path, forward, metres in ((WARDEN, (0, 1, 0), 1), (OWL, (1, 0, 0), 0.0254)):
            glb = self.export(path, "--no-anims", "--lod", "2")
            self.assertEqual((glb.json["scenes"][0]["nodes"], glb.animations), ([0], {}))
            self.assert_near(glb.place(0, forward, None), (0, 0, metres), 1e-6)
            self.assert_near(glb.place(0, (0, 0, 1), None), (0, metres, 0), 1e-6)

    def test_motion_holds_between_keys_and_across_a_cut_with_few_keys(self):
        path = self.write("arm.mdl", ARM)
        glb = self.export(path, "--anim", "SW?N*", "--anim", "still")
        self.assertEqual(list(glb.animations), ["swing", "still"])
        for time in (0.005, 0.02, 0.3, 0.411, 0.4113, 0.9):
            self.assert_posed(glb, path, "swing", time, 2e-3, ["sleeve"])
        counts = {path: len(times) for (_, path), times, _ in glb.keys("swing")}
        self.assertEqual(counts["translation"], 4)
        self.assertLess(counts["rotation"], 24)
        self.assertEqual(glb.animations["swing"]["extras"]["events"], [{"name": "hit", "time": 0.25}])
        self.assertEqual([times for _, times, _ in glb.keys("still")], [[0, 1]])
        self.assertEqual(len(glb.nodes), 6, "nothing is scaled, so nothing needs a follower")

    def test_a_skin_takes_its_own_scale_and_a_hook_none(self):
        path = self.write("arm.mdl", ARM)
        self.write("hat.mdl", model("hat", [node("trimesh", "brim", "hat", TRIANGLE)]))
        glb = self.export(path, "--attach", "headhook=hat")
        for clip in ("swell", "vanish", "grow", "swing"):
            for time in (0.37, 0.8):
                self.assert_posed(glb, path, clip, time, 2e-3, ["sleeve"])
                first, second, _ = glb.vertices("brim")
                self.assert_near(first, glb.place(glb.find("headhook")))
                self.assertAlmostEqual(math.dist(first, second), 1, places=2)

    def test_a_source_model_has_its_skin_morphs_and_choices(self):
        glb = self.export(OWL, "--anim", "bow")
        held = [node["name"] for node in glb.nodes if "mesh" in node]
        self.assert_posed(glb, OWL, "bow", 1.01, 0.03, held)
        face = next(mesh for mesh in glb.json["meshes"] if "weights" in mesh)
        self.assertEqual(len(set(face["extras"]["targetNames"])), len(face["primitives"][0]["targets"]))
        self.assertIn("other skins", self.notes)

        flex = glb.nodes[0]["extras"]["flex_controllers"][0]
        other = self.export(OWL, "--no-anims", "--skin", "1", "--body", "1", "--lod", "2",
                            "--flex", f"{flex['name']}={flex['max']}")
        self.assertNotEqual([node["name"] for node in other.nodes if "mesh" in node], held)
        self.assertIn("snowy_wing", [material["name"] for material in other.json["materials"]])
        self.assertNotIn(face["weights"], [mesh.get("weights") for mesh in other.json["meshes"]])
        self.assertLess(len(other.attribute(face["name"], "POSITION")), len(glb.attribute(face["name"], "POSITION")))

    def test_pose_parameters_are_baked_and_a_merged_model_shares_bones(self):
        parameter = self.export(OWL, "--no-anims", "--lod", "2").nodes[0]["extras"]["pose_parameters"][0]
        flags = ["--param", f"{parameter['name']}={parameter['max'] / 2}"]
        glb = self.export(OWL, "--anim", "turn_head", "--lod", "2", "--attach", f"merge={OWL}", *flags)
        self.assert_posed(glb, OWL, "turn_head", 0, 0.01, flags=flags)
        self.assertEqual((len(glb.json["skins"]), list(glb.animations)), (1, ["turn_head"]))

    def test_inherited_clips_are_there_and_an_attachment_can_be_held(self):
        glb = self.export(WARDEN, "--lod", "2", "--attach", "rhand=blade:powered")
        self.assertEqual({name: clip["extras"]["owner"] for name, clip in glb.animations.items()},
                         dict.fromkeys(["idle", "walk", "default"], "s_warden"))
        self.assertEqual(glb.parents[glb.find("blade_model")], glb.find("rhand"))
        self.assert_posed(glb, SAMPLES / "warden_z.mdl", "walk", 0.31, 2e-3)

    def test_materials_follow_the_txi(self):
        def dressed(name):
            return node("trimesh", name, "wall", f"bitmap {name}", "tangentspace 1", TRIANGLE)
        for name, alpha, txi in (("plain", 255, "bumpmaptexture bump"), ("glass", 128, ""), ("fence", 0, ""),
                                 ("glow", 255, "blending additive"), ("bump", 255, "isbumpmap 2")):
            self.write(f"{name}.tga", tga((9, 9, 9, 255), (100, 50, 0, alpha)))
            self.write(f"{name}.txi", txi)
        glb = self.export(self.write("wall.mdl", model("wall", map(dressed, ["plain", "glass", "fence", "glow"]))))
        plain, glass, fence, glow = glb.json["materials"]
        self.assertEqual([each.get("alphaMode") for each in (plain, glass, fence, glow)], [None, "BLEND", "MASK", "BLEND"])
        self.assertEqual([glb.first_texel(each["pbrMetallicRoughness"]["baseColorTexture"]) for each in (plain, glass, glow)],
                         [[100, 50, 0], [100, 50, 0, 128], [255, 127, 0, 100]])
        self.assertEqual(glb.attribute("plain", "TEXCOORD_0"), [(0, 1), (1, 1), (0, 0)])
        # Red runs along +u, which is +X here, and green up the picture, which is +Y.
        self.assertEqual(glb.first_texel(plain["normalTexture"]), [155, 50, 0])
        self.assert_near(glb.attribute("plain", "TANGENT")[0], (1, 0, 0, 1))

    def test_lights_cameras_and_what_is_left_out(self):
        glb = self.export(self.write("set.mdl", model("set", [
            node("light", "lamp", "set", "color 2 0 0", "radius 3"), node("emitter", "smoke", "set", "birthrate 7"),
            node("dummy", "camerahook", "set"), node("reference", "again", "set", "refmodel set"),
        ], dim=["", node("light", "lamp", "set", keys("radius", "0 3", "1 1"))])))
        light, = glb.json["extensions"]["KHR_lights_punctual"]["lights"]
        self.assert_near([*light["color"], light["intensity"]], (1, 0, 0, 4 * math.pi))
        self.assertEqual(glb.nodes[glb.find("camerahook")]["camera"], 0)
        self.assertEqual(glb.nodes[glb.find("smoke")]["extras"]["birthrate"], 7)
        self.assertEqual(glb.animations["dim"]["extras"]["tracks"],
                         [{"node": glb.find("lamp"), "property": "light_radius", "times": [0, 1], "values": [3, 1]}])
        self.assertIn("left out the particles of emitters: smoke", self.notes)
        self.assertIn("references that lead in a circle", glb.json["extras"]["left_out"][0])

    def test_odd_names_weights_and_empty_meshes_are_made_valid(self):
        path = self.write("odd.mdl", model("odd", [
            node("dummy", "b\xe9\x1b\\", "odd"), node("trimesh", "bare", "odd"),
            node("trimesh", "unseen", "odd", "render 0", TRIANGLE),
            node("skin", "coat", "odd", "position 0 0 2", TRIANGLE, "weights 3\nodd 0.5 odd 0.5\nodd 0\nodd 0.25")]))
        glb = self.export(path)
        self.assertEqual([node["name"] for node in glb.nodes[1:]], [bone["name"] for bone in self.json_of("pose", path)["bones"]])
        self.assertEqual([mesh["name"] for mesh in glb.json["meshes"]], ["coat"])
        self.assertEqual(glb.attribute("coat", "WEIGHTS_0"), [(1, 0, 0, 0)] * 3)
        self.assertEqual([mesh["name"] for mesh in self.export(path, "--hidden").json["meshes"]], ["unseen", "coat"])

    def test_a_creature_wears_its_row_and_its_head_plays_along(self):
        self.write("arm.mdl", ARM)
        self.write("face.mdl", model("face", [node("dummy", "jaw", "face")],
                                     swing=["", node("dummy", "jaw", "face", keys("position", "0 0 0 0", "1 0 0 1"))]))
        self.write("coat01.tga", tga((1, 2, 3, 255)))
        self.write("appearance.2da", "2DA V2.0\n\nlabel modeltype modela texa normalhead\n0 Guard B arm coat 0\n")
        self.write("heads.2da", "2DA V2.0\n\nhead\n0 face\n")
        glb = self.export("--creature", "guard", "--game", self.folder, "--anim", "swing")
        self.assertEqual(glb.first_texel(glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]), [1, 2, 3])
        self.assertEqual({glb.nodes[index]["name"] for (index, _), _, _ in glb.keys("swing")}, {"upper", "jaw"})

    def test_an_area_has_its_rooms_in_place(self):
        self.write("arm.mdl", ARM)
        glb = self.export(self.write("town.LYT", "beginlayout\nroomcount 3\narm 1 2 3\ngone 0 0 0\narm 9 0 0\n"
                                     "doorhookcount 1\narm gate 0 4 5 6 1 0 0 0\ndonelayout\n"), "--anim", "swing")
        self.assertEqual([glb.place(glb.find(name)) for name in ("upper", "arm#2_model", "gate")],
                         [[1, 2, 4], [9, 0, 0], [4, 5, 6]])
        self.assertEqual(list(glb.animations), ["arm/swing", "arm#2/swing"])
        self.assertIn("could not be loaded: gone", self.notes)

    def test_bulk_goes_on_past_a_bad_file_and_gives_each_its_own_output(self):
        for name in ("arm.mdl", "Arm.mdl.ascii", "arm~2.mdl", "deep/arm.mdl"):
            self.write(f"in/{name}", ARM)
        self.write("in/bad.mdl", bytes(40))
        out = self.folder / "out"
        for _ in range(2):
            run = self.run_mdlrt("export", self.folder / "in", out, "--anim", "no such", status=1)
        self.assertIn("exported 4 of 5 models", run.stderr)
        self.assertEqual(sorted(path.relative_to(out).as_posix() for path in out.rglob("*.glb")),
                         ["Arm.glb", "arm~2.glb", "arm~2~2.glb", "deep/arm.glb"])

    def test_a_game_is_exported_inside_the_output_folder(self):
        names, text = [b"../../up.mdl", b"/c:/root.mdl", b"models/.../dots.mdl"], ARM.encode()
        entries = b"".join(struct.pack("<I", number) + name + struct.pack("<xqI", len(text), 0)
                           for number, name in enumerate(names, 1))
        addon = self.write("addon.gma", b"GMAD\3" + bytes(17) + b"n\0d\0a\0" + bytes(4) + entries + bytes(4) + text * 3)
        self.run_mdlrt("export", "--game", addon, self.folder / "a/b/out", "--no-anims")
        self.assertEqual(sorted(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.glb")),
                         ["a/b/out/c_/root.glb", "a/b/out/models/_._/dots.glb"])

    def test_slips_are_refused_and_write_nothing(self):
        path, out = self.write("arm.mdl", ARM), self.folder / "out.glb"
        for flags, words in ((["--anim", "fly"], "no clip fits"), (["--param", "a=1"], "no pose parameter"),
                             (["--skin", "1"], "last skin is 0"), (["--attach", "tail=arm"], "'tail'")):
            self.assertIn(words, self.run_mdlrt("export", path, out, *flags, status=1).stderr)
        self.run_mdlrt("export", path, status=2)
        self.assertIn(".glb or .gltf", self.run_mdlrt("export", path, self.folder / "a.obj", status=1).stderr)
        self.assertIn("give the folder", self.run_mdlrt("export", path, path, self.folder, status=2).stderr)
        self.run_mdlrt("export", "--game", self.folder, out, status=1)
        self.run_mdlrt("export", path, path, "--force", status=1)
        self.assertEqual((list(self.folder.iterdir()), path.read_text()), ([path], ARM))

    def test_clips_past_the_limit_are_refused(self):
        nodes = [node("dummy", f"n{number}", "slow") for number in range(100)]
        text = model("slow", nodes, **{f"c{number}": [""] for number in range(30)}).replace("length 1", "length 9999")
        path = self.write("slow.mdl", text)
        self.assertIn("past the limit", self.run_mdlrt("export", path, self.folder / "out.glb", status=1).stderr)
        self.assertEqual([times for _, times, _ in self.export(path, "--anim", "c1").keys("c1")], [[0, 9999]])

    def test_a_gltf_is_text(self):
        self.run_mdlrt("export", self.write("arm.mdl", ARM), self.folder / "arm.gltf")
        self.assertTrue(json.loads((self.folder / "arm.gltf").read_text())["buffers"][0]["uri"].startswith("data:"))
