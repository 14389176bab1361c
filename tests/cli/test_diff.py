"""mdlrt diff, and dump --keys."""
import shutil
import struct

from harness import OWL, SAMPLES, WARDEN, Program, triangle_walkmesh

VERTS = "verts 4\n0 0 0\n1 0 0\n1 1 0\n0 1 0\nfaces 2\n0 1 2 1 0 0 0 1\n0 2 3 1 0 0 0 1\n"
MESH = f"node trimesh lid\nparent box\nbitmap wood\n{VERTS}endnode\n"
EMITTERS = "".join(f"node emitter puff{n}\nparent box\nupdate Explosion\ndetonate 0\nendnode\n" for n in range(5))
BOX = f"""newmodel box
beginmodelgeom box
node dummy box
parent NULL
endnode
{MESH}node dummy hinge
parent lid
position 1 0 0
endnode
{EMITTERS}endmodelgeom box
newanim open box
length 2
event 0.5 creak
node dummy box
parent NULL
endnode
node dummy lid
parent box
positionkey
0 0 0 0
1 0 0 1
2 0 0 0
endlist
endnode
doneanim open box
donemodel box
"""


class Diff(Program):
    def differences(self, a, b, *flags, status=1):
        report = self.json_of("diff", a, b, "--json", *flags, status=status)
        self.assertEqual(report["same"], status == 0)
        return {(each["topic"], each["change"], each["property"]): each for each in report["differences"]}

    def write(self, folder, text):
        (self.folder / folder).mkdir(exist_ok=True)
        (self.folder / folder / "box.mdl").write_text(text)
        return self.folder / folder / "box.mdl"

    def edited(self, old, new, *flags, status=1):
        self.assertIn(old, BOX)
        return self.differences(self.write("a", BOX), self.write("b", BOX.replace(old, new)), *flags, status=status)

    def test_a_model_is_the_same_as_itself_and_as_its_text(self):
        self.run_mdlrt("compile", self.write("a", BOX), self.folder / "box.mdl")
        for a, b in ((WARDEN, WARDEN), (OWL, OWL), (self.folder / "box.mdl", self.folder / "a/box.mdl")):
            self.assertEqual(self.run_mdlrt("diff", "--exact", a, b).stdout, "")
        self.run_mdlrt("diff", "warden", WARDEN, "--game", SAMPLES)

    def test_trouble_is_status_2(self):
        self.assertIn("format", self.run_mdlrt("diff", WARDEN, OWL, status=2).stderr)
        self.run_mdlrt("diff", WARDEN, self.folder / "absent.mdl", status=2)
        self.run_mdlrt("diff", self.copy_warden("cut.mdl", lambda data: data[:200]), WARDEN, status=2)
        self.run_mdlrt("diff", WARDEN, WARDEN, "--angle=-1", status=2)

    def test_order_and_case_are_no_difference(self):
        self.edited(VERTS, "verts 4\n0 1 0\n1 1 0\n1 0 0\n0 0 0\nfaces 2\n1 0 3 1 0 0 0 1\n2 1 3 1 0 0 0 1\n", status=0)
        self.edited("wood", "WOOD", status=0)

    def test_one_difference_in_many_nodes_is_one_line(self):
        self.edited("detonate 0\n", "")
        lines = self.run_mdlrt("diff", self.folder / "a/box.mdl", self.folder / "b/box.mdl", status=1).stdout.splitlines()
        self.assertEqual(lines[2:], ["controller: controller 502 (detonate) only in A, on 5 emitters: "
                                     "puff0, puff1, puff2 and 2 more"])

    def test_an_added_node_comes_before_the_renumbering_that_it_causes(self):
        found = self.edited(MESH, "node dummy latch\nparent box\nendnode\n" + MESH)
        self.assertEqual(list(found), [("node", "added", ""), ("node", "changed", "node number")])
        self.assertEqual(len(found["node", "changed", "node number"]["places"]), 7)

    def test_each_edit_is_told_of_once(self):
        for old, new, expected in (("1 1 0\n", "1 1.5 0\n", ("mesh", "changed", "positions")),
                                   ("faces 2\n0 1 2 1 0 0 0 1\n", "faces 1\n", ("mesh", "changed", "triangles")),
                                   ("wood", "steel", ("material", "changed", "texture")),
                                   ("creak", "bang", ("clip", "changed", "events")),
                                   ("event 0.5", "event 0.6", ("clip", "changed", "events"))):
            self.assertEqual(list(self.edited(old, new)), [expected])

    def test_a_flipped_triangle_has_not_moved(self):
        found = self.edited("0 2 3 1", "2 0 3 1")
        self.assertEqual(found["mesh", "changed", "winding"]["places"][0]["amount"], 1)
        self.assertNotIn(("mesh", "changed", "positions"), found)

    def test_edited_bytes_of_a_mesh(self):
        plain, edited = self.folder / "box.mdl", self.folder / "b/box.mdl"
        self.run_mdlrt("compile", self.write("b", BOX), plain)
        shutil.copy(plain.with_suffix(".mdx"), edited.parent)
        data, lid = plain.read_bytes(), self.json_of("dump", plain, "--keys")["nodes"][1]["offset"]
        follow = lambda at: struct.unpack_from("<I", data, at)[0] + 12
        nine = struct.pack("<f", 9)
        for at, new, expected in ((follow(follow(lid + 0x10C)), b"\3\0", [("mesh", "added", "")]),
                                  (lid + 0x70, nine, [("mesh", "changed", "bounding box")]),
                                  (lid + 0x7C, nine, [("mesh", "changed", "bounding sphere")]),
                                  (follow(lid + 0x58) + 12, nine, [("mesh", "changed", "faces' planes")]),
                                  (follow(lid + 0x198), nine, [("mesh", "changed", "the MDL's copy of the positions")]),
                                  (12 + 0x80, nine, [("model", "changed", "radius")]),
                                  (lid + 0x189, b"\2", [])):  # Any `render` but 0 means the same.
            edited.write_bytes(data[:at] + new + data[at + len(new):])
            self.assertEqual(list(self.differences(plain, edited, status=len(expected))), expected)

    def test_a_walkmesh_is_compared_if_both_sides_have_one(self):
        a, b = self.write("a", BOX), self.write("b", BOX)
        a.with_suffix(".pwk").write_bytes(triangle_walkmesh())
        self.assertIn("only A has a .pwk", self.run_mdlrt("diff", a, b).stderr)
        b.with_suffix(".pwk").write_bytes(triangle_walkmesh()[:-4] + struct.pack("<I", 4))
        self.assertEqual(list(self.differences(a, b)), [("collision", "changed", "surfaces")])
        b.with_suffix(".pwk").write_bytes(b"BWM V1.0")
        self.assertIn(("collision", "changed", "state"), self.differences(a, b))

    def test_motion_names_the_clip_the_node_and_the_time(self):
        found = self.edited("1 0 0 1\n2", "1 0 0 1.25\n2")
        self.assertEqual([topic for topic, _, _ in found], ["clip", "motion"])
        place = found["motion", "changed", "nodes' positions"]["places"][0]
        self.assertEqual((place["name"], place["node"]), ("open", "lid"))
        self.assertAlmostEqual(place["time"], 1, places=5)
        self.assertAlmostEqual(place["amount"], 0.25, places=5)

    def test_tolerances(self):
        self.edited("position 1 0 0", "position 1.00001 0 0", status=0)
        self.edited("position 1 0 0", "position 1.00001 0 0", "--exact")
        self.edited("position 1 0 0", "position 1.1 0 0", "--distance", "0.2", status=0)

    def test_source_bones_vertices_and_collision(self):
        for part in OWL.parent.glob("owl.*"):
            if part.suffix != ".phy":
                shutil.copy(part, self.folder)
        mdl, vvd = (bytearray(OWL.with_suffix(suffix).read_bytes()) for suffix in (".mdl", ".vvd"))
        second_bone = struct.unpack_from("<i", mdl, 160)[0] + 216
        struct.pack_into("<f", mdl, second_bone + 32, 9)
        first_vertex = struct.unpack_from("<i", vvd, 56)[0]
        struct.pack_into("<f", vvd, first_vertex, 0.125)
        struct.pack_into("<3f", vvd, first_vertex + 28, 0.6, 0.8, 0)
        (self.folder / "owl.mdl").write_bytes(mdl)
        (self.folder / "owl.vvd").write_bytes(vvd)
        found = self.differences(OWL, self.folder / "owl.mdl")
        self.assertEqual([key for key in found if key[0] != "motion"],
                         [("node", "changed", "position"), ("mesh", "changed", "normals"), ("mesh", "changed", "weights"),
                          ("collision", "removed", "")])
        self.assertEqual(found["node", "changed", "position"]["places"][0]["name"], "body")

    def test_source_eyes(self):
        for part in OWL.parent.glob("owl.*"):
            shutil.copy(part, self.folder)
        mdl = bytearray(OWL.read_bytes())
        follow = lambda record, field: record + struct.unpack_from("<i", mdl, record + field)[0]
        first_eye = follow(follow(follow(0, 236), 12), 104)
        struct.pack_into("<f", mdl, first_eye + 8, 9)
        (self.folder / "owl.mdl").write_bytes(mdl)
        self.assertEqual(list(self.differences(OWL, self.folder / "owl.mdl")), [("mesh", "changed", "centre")])
        self.assertNotIn("NUL", self.run_mdlrt("diff", OWL.with_suffix(".vvd"), OWL, status=2).stderr)


class Keys(Program):
    def test_offsets_lead_to_the_keys_in_the_file(self):
        data, seen = WARDEN.read_bytes(), 0
        model = self.json_of("dump", WARDEN, "--keys")
        for node in model["nodes"] + [node for clip in model["animations"] for node in clip["nodes"]]:
            self.assertEqual(struct.unpack_from("<h", data, node["offset"] + 2)[0], node["number"])
            for controller in node["controllers"]:
                self.assertEqual(struct.unpack_from("<i", data, controller["offset"])[0], controller["id"])
                for key in controller["keys"]:
                    seen += 1
                    self.assertAlmostEqual(struct.unpack_from("<f", data, key["time_offset"])[0], key["time"], places=5)
                    stored = struct.unpack_from("<I" if controller["packed"] else "<f", data, key["value_offset"])[0]
                    self.assertAlmostEqual(stored, key.get("word", key["value"][0]), places=5)
        self.assertGreater(seen, 50)
        self.assertNotIn("controllers", self.json_of("dump", WARDEN)["nodes"][0])
        self.assertIn("Odyssey", self.run_mdlrt("dump", OWL, "--keys", status=1).stderr)
