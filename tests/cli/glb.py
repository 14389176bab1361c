"""A small reader and player of .glb files, for the tests of `mdlrt export`."""
import bisect
import json
import math
import struct
import zlib

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
CODES = {5123: "H", 5125: "I", 5126: "f"}


def mix(a, b, share):
    if len(a) == 3:
        return [x + (y - x) * share for x, y in zip(a, b)]
    arc = max(math.acos(min(sum(x * y for x, y in zip(a, b)), 1)), 1e-9)
    return [(x * math.sin((1 - share) * arc) + y * math.sin(share * arc)) / math.sin(arc) for x, y in zip(a, b)]


def turn(quaternion, point):
    def cross(a, b):
        return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
    once = cross(quaternion, point)
    return [p + 2 * (quaternion[3] * o + t) for p, o, t in zip(point, once, cross(quaternion, once))]


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        length, = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.animations = {animation["name"]: animation for animation in self.json.get("animations", [])}
        self.moved = {}

    def find(self, name):
        return [node.get("name") for node in self.nodes].index(name)

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0):][:view["byteLength"]]

    def read(self, index):
        accessor = self.json["accessors"][index]
        element = struct.Struct(f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}")
        data = self.view(accessor["bufferView"])[accessor.get("byteOffset", 0):]
        return list(element.iter_unpack(data[:accessor["count"] * element.size]))

    def primitive(self, name):
        return self.json["meshes"][self.nodes[self.find(name)]["mesh"]]["primitives"][0]

    def attribute(self, name, attribute):
        return self.read(self.primitive(name)["attributes"][attribute])

    def first_texel(self, reference):
        """Of a texture's top row, whose first texel every PNG filter leaves as it is."""
        png = self.view(self.json["images"][self.json["textures"][reference["index"]]["source"]]["bufferView"])
        return list(zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])[1:5 if png[25] == 6 else 4])

    def keys(self, clip):
        animation = self.animations[clip]
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            times = [time for time, in self.read(sampler["input"])]
            yield (channel["target"]["node"], channel["target"]["path"]), times, self.read(sampler["output"])

    def play(self, clip, time):
        self.moved = {}
        for target, times, values in self.keys(clip):
            at = bisect.bisect(times, time)
            self.moved[target] = values[-1] if at == len(times) else mix(
                values[at - 1], values[at], (time - times[at - 1]) / (times[at] - times[at - 1]))

    def place(self, node, point=(0, 0, 0), top=0):
        """A node's point in the space of `top`, which is by default the game's; None is glTF's."""
        while node != top:
            scale, rotation, translation = (
                self.moved.get((node, path), self.nodes[node].get(path, default))
                for path, default in (("scale", [1, 1, 1]), ("rotation", [0, 0, 0, 1]), ("translation", [0, 0, 0])))
            point = [t + p for t, p in zip(translation, turn(rotation, [s * p for s, p in zip(scale, point)]))]
            node = self.parents.get(node)
        return point

    def vertices(self, name):
        node = self.find(name)
        positions = self.attribute(name, "POSITION")
        if "skin" not in self.nodes[node]:
            return [self.place(node, position) for position in positions]
        skin = self.json["skins"][self.nodes[node]["skin"]]
        binds = self.read(skin["inverseBindMatrices"])

        def pull(position, joint, weight):
            bound = [sum(m * p for m, p in zip(binds[joint][row::4], (*position, 1))) for row in range(3)]
            return [weight * part for part in self.place(skin["joints"][joint], bound)]
        return [[sum(parts) for parts in zip(*(pull(position, *pair) for pair in zip(joints, weights) if pair[1]))]
                for position, joints, weights
                in zip(positions, self.attribute(name, "JOINTS_0"), self.attribute(name, "WEIGHTS_0"))]
