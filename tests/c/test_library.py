"""Uses libmdlrt from outside: its header, its exports, the two examples and the installed package."""
import ctypes
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "engine/c/include/mdlrt/mdlrt.h"
LIBRARY, EXAMPLE, SAMPLES, BUILD, CMAKE, CC, CXX, NM = (
    os.environ[name] for name in ("LIBRARY", "EXAMPLE", "SAMPLES", "BUILD", "CMAKE", "CC", "CXX", "NM"))
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
DECLARED = re.findall(r"^MDLRT_(?:STABLE|EXPERIMENTAL) ([\w *]+?) (mdlrt_\w+)\(", HEADER.read_text("utf-8"), re.MULTILINE)


def run(*command, **environment):
    done = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


class Library(unittest.TestCase):
    def test_the_header_is_strict_c99_and_cpp17_with_no_hidden_padding(self):
        # A later field could lie in the padding of an earlier struct, where a host need not have put zeros.
        with tempfile.TemporaryDirectory() as folder:
            host = Path(folder, "host.c")
            host.write_text(f'#include "{HEADER}"\nint f(mdlrt_array a) {{ return MDLRT_AT(mdlrt_node, a, 1)->parent; }}\n')
            run(CC, "-std=c99", *STRICT, "-Wpadded", "-Wstrict-prototypes", "-fsyntax-only", host)
            run(CXX, "-xc++", "-std=c++17", *STRICT, "-Wold-style-cast", "-fno-exceptions", "-fsyntax-only", host)

    def test_it_exports_what_the_header_declares_and_nothing_else(self):
        exported = [line.split()[-1] for line in run(NM, "--dynamic", "--defined-only", LIBRARY).splitlines()]
        self.assertEqual(sorted(exported), sorted(name for _, name in DECLARED))

    def test_every_call_survives_arguments_that_are_all_zero(self):
        library = ctypes.CDLL(LIBRARY)
        invalid_argument, more_than_any_call_takes = 8, 12
        for result, name in DECLARED:
            status = library[name](*[None] * more_than_any_call_takes)
            if result == "mdlrt_status":
                self.assertEqual(status, invalid_argument, name)

    def test_the_examples_agree_on_both_formats(self):
        for model, clip in (("warden", "walk"), ("models/owl.mdl", "idle")):
            from_python = run(sys.executable, ROOT / "samples/embed/python_host.py", LIBRARY, SAMPLES, model, clip)
            self.assertRegex(from_python, r"^skinned [1-9]\d\d+ vertices, up to z = [1-9]")
            self.assertEqual(run(EXAMPLE, SAMPLES, model, clip).splitlines()[-1], from_python.strip())

    def test_the_installed_package_serves_pkg_config_and_cmake_after_it_is_moved(self):
        arguments = (SAMPLES, "warden", "walk")
        with tempfile.TemporaryDirectory() as folder:
            run(CMAKE, "--install", BUILD, "--prefix", Path(folder, "first"))
            prefix = Path(folder, "first").rename(Path(folder, "moved"))

            pc_folder = next(prefix.rglob("mdlrt.pc")).parent
            flags = shlex.split(run("pkg-config", "--cflags", "--libs", "mdlrt", PKG_CONFIG_PATH=str(pc_folder)))
            flags += shlex.split(os.environ.get("LDFLAGS", ""))
            run(CC, "-std=c99", *STRICT, ROOT / "samples/embed/c_host.c", *flags, "-o", Path(folder, "c_host"))
            self.assertEqual(run(Path(folder, "c_host"), *arguments, LD_LIBRARY_PATH=str(pc_folder.parent)),
                             run(EXAMPLE, *arguments))

            build = Path(folder, "build")
            run(CMAKE, "-S", ROOT / "tests/c/package", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
            run(CMAKE, "--build", build)
            self.assertEqual(run(build / "c_host", *arguments), run(EXAMPLE, *arguments))


if __name__ == "__main__":
    unittest.main()
