"""What the tests of the mdlrt command share."""
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SAMPLES = Path(os.environ["SAMPLES"])
WARDEN = SAMPLES / "warden.mdl"
OWL = SAMPLES / "models/owl.mdl"
UNDER_WINE = "UNDER_WINE" in os.environ
needs_posix = unittest.skipIf(UNDER_WINE, "Windows has no such names, links, signals, devices or permissions")

CUBE = """newmodel cube
beginmodelgeom cube
node dummy cube
  parent NULL
endnode
node trimesh side
  parent cube
  position 0 0 2
  verts 3
    0 0 0
    3 0 0
    0 3 0
  faces 1
    0 1 2 1 0 0 0 1
endnode
endmodelgeom cube
donemodel cube
"""
TGA = struct.pack("<2xB9xHHBx", 2, 1, 1, 24) + bytes(3)


def triangle_walkmesh():
    header = struct.pack("<8sI15f7I36x", b"BWM V1.0", 0, 0, -1, 0, *[0] * 12, 3, 136, 1, 172, 184, 0, 0)
    return header + struct.pack("<9f4I", 0, 0, 1, 4, 0, 1, 0, 3, 1, 0, 1, 2, 7)


class Program(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def run_mdlrt(self, *arguments, status=0):
        run = subprocess.run([os.environ["MDLRT"], *arguments], capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertNotIn("Sanitizer", run.stderr)
        return run

    def json_of(self, *arguments, status=0):
        return json.loads(self.run_mdlrt(*arguments, status=status).stdout)

    def copy_warden(self, name, edit=lambda data: data):
        shutil.copy(WARDEN.with_suffix(".mdx"), (self.folder / name).with_suffix(".MDX"))
        (self.folder / name).write_bytes(edit(WARDEN.read_bytes()))
        return self.folder / name
