"""Holds the manual to the programs: it names every command, flag, JSON key and rule that they have."""
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import OWL, SAMPLES, WARDEN, Program, triangle_walkmesh

ROOT = Path(__file__).resolve().parents[2]
PLAYER = os.environ.get("PLAYER")


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def section(heading):
    """Each part of the command's page whose heading begins so."""
    return "".join(re.findall(rf"^#+ {re.escape(heading)}.*?(?=^#+ |\Z)", page("cli.md"), re.MULTILINE | re.DOTALL))


def text_of(command, link):
    """A command's own part of the manual, by the link in its row of the table of commands."""
    return page(link) if link.endswith(".md") else section(f"`{command}")


def quoted(text):
    """The words and flags that stand between backticks, outside blocks of code."""
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def flags_of(help_text):
    names = re.findall(r"^ +((?:-[-\w]+, *)*--[-\w]+)", help_text, re.MULTILINE)
    return set(re.findall(r"--[-\w]+", " ".join(names)))


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


class Manual(Program):
    TEXTS = {command: text_of(command, link)
             for command, link in re.findall(r"^\| \[?`(\w+).*?`(?:\]\((.*?)\))? \|", section("The `mdlrt`"), re.MULTILINE)}
    SHARED = "".join(section(heading) for heading in ("The `mdlrt`", "Naming a model", "Writing files"))

    def assert_named(self, names, text):
        self.assertTrue(names)
        self.assertEqual(sorted(names - quoted(text)), [], "the manual lacks these")

    def test_the_table_has_every_command(self):
        listed = re.split("subcommands:", self.run_mdlrt("--help").stdout, flags=re.IGNORECASE)[1]
        self.assertEqual(set(re.findall(r"^  (\w+)  ", listed, re.MULTILINE)), set(self.TEXTS))

    def test_every_flag_of_a_command(self):
        for command, text in self.TEXTS.items():
            with self.subTest(command):
                flags = flags_of(self.run_mdlrt(command, "--help").stdout)
                self.assert_named(flags, self.SHARED + text)
                self.assertLessEqual(set(re.findall(r"^\| `(--[-\w]+)", text, re.MULTILINE)), flags)

    @unittest.skipUnless(PLAYER, "the player is not built")
    def test_every_flag_of_the_player(self):
        flags = flags_of(subprocess.run([PLAYER, "--help"], capture_output=True, encoding="utf-8", check=True).stdout)
        self.assert_named(flags, self.SHARED + page("player.md"))
        self.assertLessEqual(set(re.findall(r"^\| `(--[-\w]+)", page("player.md"), re.MULTILINE)), flags)

    def test_every_key_that_is_printed(self):
        lone = self.copy_warden("lone.mdl")
        shutil.copy(SAMPLES / "spark.tga", self.folder)
        (self.folder / "bed.pwk").write_bytes(triangle_walkmesh())
        (self.folder / "notes.txt").write_text("This is skipped.")
        runs = [
            ["dump", SAMPLES / "s_warden.mdl", "--keys"],
            ["dump", WARDEN],
            ["dump", OWL],
            ["pose", WARDEN],
            ["pose", OWL, *"--live --anim hover --steps 40 --flex blink=1 --ray 50,0,12,-50,0,12".split()],
            ["collision", OWL],
            ["collision", self.folder / "bed.pwk", "--ray=1,1,5,1,1,0"],
            ["texture", SAMPLES / "spark.tga"],
            ["list", "--game", self.folder, "--json"],
            ["games", "--json"],
            ["check", self.folder, "--json"],
            ["bench", lone, "--json"],
            ["blob", WARDEN, self.folder / "blob"],
        ]
        for command, *arguments in runs:
            with self.subTest(command):
                printed = self.json_of(command, *arguments)
                if command == "bench":
                    del printed["odyssey"]["sources"][str(self.folder)]
                self.assert_named(keys_of(printed), self.TEXTS[command])
        self.assert_named(keys_of(self.json_of("diff", WARDEN, SAMPLES / "warden_z.mdl", "--json", status=1)),
                          self.TEXTS["diff"])

    def test_every_key_that_needs_other_files_or_a_long_run(self):
        """These are read from the commands' code, as {"key", value} or ["key"] = value."""
        for command, text in self.TEXTS.items():
            paths = [*ROOT.glob(f"samples/cli/{command}*.cpp"), *ROOT.glob(f"samples/cli/{command}/*.cpp")]
            code = "".join(each for path in paths if "Json" in (each := path.read_text(encoding="utf-8")))
            keys = {"".join(found) for found in re.findall(r'(?<![\w>\]])\{"([a-z_]+)", |\["([a-z_]+)"\] =', code)}
            with self.subTest(command):
                self.assertEqual(sorted(keys - quoted(text)), [])

    def test_every_rule(self):
        explained = re.findall(r"^([a-z][a-z-]*) \(", self.run_mdlrt("check", "--explain", "*").stdout, re.MULTILINE)
        listed = re.findall(r"^\| `([a-z-]+)` \| (?:error|warning|note) \|", page("check.md"), re.MULTILINE)
        self.assertTrue(listed)
        self.assertEqual(sorted(explained), sorted(listed))
