"""Finding and mounting games, on installs laid out under a made-up home."""
import json
import os
import shutil
import struct
import subprocess
import sys
import unittest
from pathlib import Path

from harness import UNDER_WINE, WARDEN, Program

KEY = b"KEY V1  " + struct.pack("<4I", 0, 0, 64, 64) + bytes(40)
VPK_TREE = b"mdl\0 \0probe\0" + struct.pack("<IHHIIH", 0, 0, 0x7FFF, 0, 1, 0xFFFF) + bytes(3)
ARCHIVES = {
    ".vpk": struct.pack("<3I", 0x55AA1234, 1, len(VPK_TREE)) + VPK_TREE + b"x",
    ".gma": b"GMAD\1" + bytes(23) + b"\1\0\0\0probe.mdl\0" + struct.pack("<QII", 1, 0, 0) + b"x",
    ".mod": b"MOD V1.0" + struct.pack("<6I16sIHH2I", 0, 0, 1, 0, 32, 56, b"probe", 0, 2002, 0, 64, 1) + b"x",
}


@unittest.skipIf(sys.platform == "win32" or UNDER_WINE, "Steam is found through the registry")
class Games(Program):
    STEAM = ".local/share/Steam"

    def run_at_home(self, *arguments, status=0, **how):
        run = subprocess.run([os.environ["MDLRT"], *arguments], capture_output=True, encoding="utf-8", check=False,
                             cwd=self.folder, env={**os.environ, "HOME": str(self.folder), "XDG_DATA_HOME": ""}, **how)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def write(self, name, content=None):
        """By default, a file that holds or is the model `probe`."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = ARCHIVES.get(path.suffix, b"x") if content is None else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def app(self, number, folder, name="", library=STEAM):
        self.write(f"{library}/steamapps/appmanifest_{number}.acf", f'AppState {{ name "{name}" installdir "{folder}" }}')
        return f"{library}/steamapps/common/{folder}"

    def game(self, folder, number, *paths):
        listed = " ".join(f'game "{path}"' for path in paths or ["|gameinfo_path|."])
        self.write(f"{folder}/gameinfo.txt", f"GameInfo {{ FileSystem {{ SteamAppId {number} SearchPaths {{ {listed} }} }} }}")
        return folder

    def assert_order(self, game, names, *flags):
        for name in names:
            self.write(name)
        run = self.run_at_home("list", "prob?.mdl", "--json", "--game", game, *flags)
        copies = json.loads(run.stdout)["resources"][0]["copies"]
        self.assertEqual([(self.folder / copy["origin"].split(":")[0]).resolve() for copy in copies],
                         [(self.folder / name).resolve() for name in names])
        return run.stderr

    def listed(self):
        return json.loads(self.run_at_home("games", "--json").stdout)["games"]

    def test_steam_is_found_wherever_it_is_kept(self):
        self.assertEqual(self.listed(), [])
        roots = [self.STEAM, ".steam/steam", f".var/app/com.valvesoftware.Steam/{self.STEAM}",
                 f"snap/steam/common/{self.STEAM}", "Library/Application Support/Steam"]
        for number, root in enumerate(roots, 1):
            self.game(self.app(number, f"g{number}", library=root), number)
        self.write(self.app(9, "Chess") + "/chess.exe")
        (self.folder / "snap/steam/common/.steam").symlink_to(self.folder / ".steam")
        self.assertEqual([game["steam_app"] for game in self.listed()], [1, 2, 3, 4, 5])

    def test_records_read_the_same_however_they_were_saved(self):
        self.game(self.app(7, "G", name=r"The \"Best Game\" {1}", library="disk two") + "/g", 7)
        path = f"{self.folder}/disk two"
        clean = f'"libraryfolders"\n{{\n\t"1"\n\t{{\n\t\t"path"\t\t"{path}"\n\t}}\n}}\n'
        for record in (clean, "\ufeff// mine\r\n" + clean.replace("\n", "\r\n"), clean.encode("utf-16"), clean.upper(),
                       clean.replace("/", "\\\\"), clean.replace('two"', 'two\\"'),
                       f'LibraryFolders {{ TimeNextStatsReport 1 "1" "{path}/" }}'):
            self.write(f"{self.STEAM}/config/libraryfolders.vdf", record)
            self.assertEqual([game["name"] for game in self.listed()], ["The 'Best Game' {1}"], record)

    def test_a_game_is_named_by_title_number_or_folder_unless_that_is_a_path(self):
        half_life = self.app(220, "Half-Life 2", "Half-Life 2")
        self.app(420, "Half-Life 2", "Half-Life 2: Episode Two")
        self.game(f"{half_life}/hl2", 220)
        self.game(f"{half_life}/ep2", 420, "ep2", "hl2")
        for name in ("steam:420", "half life 2 episode two", "ep2"):
            self.assert_order(name, [f"{half_life}/ep2/probe.mdl", f"{half_life}/hl2/probe.mdl"])
        self.assert_order("HALF-LIFE 2", [f"{half_life}/hl2/probe.mdl"])
        self.assert_order("ep2", ["ep2/probe.mdl"])
        self.assertIn("mdlrt games", self.run_at_home("list", "--game", "kotor", status=1).stderr)

    def test_a_mod_anywhere_finds_its_base_game_or_names_it(self):
        mod = self.game("src/mod", 243730, "|gameinfo_path|.", "hl2/hl2_misc.vpk")
        self.assertIn("243730", self.assert_order(mod, [f"{mod}/probe.mdl"]))
        base = self.app(243730, "Base") + "/hl2/hl2_misc_dir.vpk"
        self.assertEqual(self.assert_order(mod, [f"{mod}/probe.mdl", base]), "")

    def test_a_listed_folder_keeps_its_place_among_updates(self):
        self.game("g/main", 1, "update", "main_dlc1", "extra", "main")
        self.assert_order("g", ["g/main/addons/a.vpk", "g/main/addons/workshop/1.vpk", *(
            f"g/{name}/pak01_dir.vpk" for name in ("update", "main_dlc3", "main_dlc2", "main_dlc1", "extra", "main"))])

    def test_garrys_mod(self):
        root = self.app(4000, "GarrysMod", "Garry's Mod")
        own = self.game(f"{root}/garrysmod", 4000)
        self.write(f"{own}/cfg/mount.cfg", f'// mine\r\n"mountcfg" {{ "css" "{self.folder}\\CSS\\" "tf" "{self.folder}/gone" }}')
        warnings = self.assert_order("garrys mod", [
            f"{own}/addons/a.gma", f"{self.STEAM}/steamapps/workshop/content/4000/1/b.gma", f"{own}/cache/workshop/2.gma",
            f"{own}/garrysmod_dir.vpk", f"{own}/probe.mdl", f"{root}/sourceengine/hl2_misc_dir.vpk",
            f"{root}/sourceengine/content_cstrike_dir.vpk", "css/pak_dir.vpk", "css/probe.mdl", f"{own}/fallbacks_dir.vpk"])
        self.assertIn("gone was not found", warnings)

    def test_strata_and_source_filmmaker(self):
        self.write("s/cfg/mounts.kv", "Mounts { 400 { portal { vpk pak dir custom } } 620 { portal2 { } } }")
        portal = self.app(400, "Portal") + "/portal"
        self.assertIn("620", self.assert_order(self.game("s", 1), [f"{portal}/pak_dir.vpk", f"{portal}/custom/probe.mdl"]))
        self.write("s/cfg/mounts.kv", "Mounts { 400 { portal { " + "dir * " * 257 + "} } }")
        self.assertIn("256 search paths", self.run_at_home("list", "--game", "s", status=1).stderr)
        self.game("sfm/game/hl2", 220)
        self.game("sfm/game/usermod", 1840, "usermod", "hl2")
        self.assert_order("sfm", ["sfm/game/usermod/probe.mdl", "sfm/game/hl2/probe.mdl"])

    def test_kotor_2_has_its_workshop_only_on_steam(self):
        root = self.app(208580, "K2") + "/steamassets"
        item = f"{self.STEAM}/steamapps/workshop/content/208580/1"
        for name in (f"{root}/chitin.key", "gog/chitin.key"):
            self.write(name, KEY)
        self.write(f"{item}/override/deeper/probe.mdl")
        self.write(f"{root}/modules/m.mod")
        self.assert_order("kotor2", [f"{item}/override/probe.mdl", f"{root}/override/probe.mdl", f"{item}/Modules/m.mod"],
                          "--module", "m")
        self.assert_order("gog", ["gog/override/probe.mdl"])

    def test_a_mod_that_ships_only_the_mdl_uses_the_games_mdx(self):
        self.write("mod/warden.mdl", WARDEN.read_bytes())
        self.write("game/warden.mdx", WARDEN.with_suffix(".mdx").read_bytes())
        for command in ("info", "dump", "pose"):
            self.run_at_home(command, "mod/warden.mdl", "--game", "game")
            self.assertIn("mod/warden.mdx", self.run_at_home(command, "mod/warden.mdl", status=1).stderr)

    def test_a_folder_that_cannot_be_read_is_an_error(self):
        how = {}
        if os.geteuid() == 0:  # Who can read anything, so another user runs a copy.
            self.folder.chmod(0o755)
            how = {"user": 65534, "executable": shutil.copy(os.environ["MDLRT"], self.folder)}
        try:
            self.run_at_home("--version", **how)
        except (OSError, AssertionError):
            self.skipTest("no other user can run the program")
        self.write("kotor/chitin.key", KEY)
        self.game("source", 1, "|gameinfo_path|content")
        for game, closed in (("kotor", "Override"), ("source", "content"), ("plain", "sub")):
            folder = (self.folder / self.write(f"{game}/{closed}/probe.mdl")).parent
            folder.chmod(0)
            self.addCleanup(Path.chmod, folder, 0o755)
            for command in (["list"], ["info", "probe"]):
                self.assertIn(f"{closed}: the folder cannot be read",
                              self.run_at_home(*command, "--game", game, status=1, **how).stderr)
