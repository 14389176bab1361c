"""Tries the unpacked Windows release under Wine, with a display. scripts/test-platforms runs this."""
import os
import pty
import re
import shutil
import struct
import subprocess
import time
from pathlib import Path

from harness import OWL, SAMPLES, WARDEN, Program

RELEASE = Path(os.environ["RELEASE"])
PLAYER = RELEASE / "bin/mdlrt-player.exe"
SOFTWARE = r"HKLM\SOFTWARE\Wow6432Node"
PATIENCE = 120  # Seconds.
SETTLING_FRAMES = 4  # The panels take their tabs and sizes from earlier frames.


def output_of(*command, **how):
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=PATIENCE, **how).stdout


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def archive_of(*files):
    """An ERF of a model's files."""
    types = {".mdl": 2002, ".mdx": 3008}
    keys_at, count = 160, len(files)
    keys, places, data = b"", b"", b""
    for number, file in enumerate(files):
        keys += struct.pack("<16sIH2x", file.stem.encode(), number, types[file.suffix])
        places += struct.pack("<2I", keys_at + 32 * count + len(data), file.stat().st_size)
        data += file.read_bytes()
    header = struct.pack("<8s6I", b"ERF V1.0", 0, 0, count, keys_at, keys_at, keys_at + len(keys))
    return header.ljust(keys_at, b"\0") + keys + places + data


def restart_wine():
    """Ends every program in this Wine. What Wine itself starts next must not inherit a test's pipes."""
    stop_wine()
    output_of("wineserver", "--persistent")
    subprocess.run(["wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def stop_wine():
    subprocess.run(["wineserver", "--kill"], check=False)
    output_of("wineserver", "--wait")


setUpModule, tearDownModule = restart_wine, stop_wine


class Windows(Program):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def register(self, key, name, value, kind="REG_SZ"):
        output_of("wine", "reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")
        self.addCleanup(output_of, "wine", "reg", "delete", key, "/v", name, "/f")

    def install_games(self):
        """KotOR from GOG, and a Source game in a second Steam library."""
        kotor, steam, library = self.folder / "Игры/KotOR", self.folder / "Steam", self.folder / "José"
        shutil.copytree(SAMPLES, kotor / "Override", ignore=shutil.ignore_patterns("models", "materials"))
        (kotor / "chitin.key").write_bytes(b"KEY V1  " + struct.pack("<4I", 0, 0, 64, 64) + bytes(40))
        self.register(SOFTWARE + r"\GOG.com\Games\1207666283", "Path", windows_path(kotor))

        owls = shutil.copytree(SAMPLES, library / "steamapps/common/Owls/owls")
        (owls / "gameinfo.txt").write_text("GameInfo { FileSystem { SteamAppId 7 SearchPaths { game owls } } }")
        (library / "steamapps/appmanifest_7.acf").write_text('AppState { name "Owls" installdir "Owls" }')
        (steam / "config").mkdir(parents=True)
        escaped = windows_path(library).replace("\\", "\\\\")
        (steam / "config/libraryfolders.vdf").write_text(f'libraryfolders {{ 1 {{ path "{escaped}" }} }}', "utf-8")
        self.register(SOFTWARE + r"\Valve\Steam", "InstallPath", windows_path(steam))


class Contents(Windows):
    def test_only_the_systems_libraries_are_needed(self):
        system = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "setupapi", "shell32",
                  "shlwapi", "user32", "version", "winmm"}
        for name, subsystem in (("mdlrt.exe", "CUI"), ("mdlrt-player.exe", "GUI"), ("libmdlrt.dll", "[CG]UI")):
            headers = output_of("x86_64-w64-mingw32-objdump", "-p", RELEASE / "bin" / name)
            needed = set(re.findall(r"dll name: (.*)\.dll", headers.lower()))
            self.assertIn("kernel32", needed)
            self.assertEqual(needed - system, set())
            self.assertRegex(headers, f"Windows {subsystem}")

    def test_the_manuals_links_lead_somewhere(self):
        links = [page.parent / link for page in (RELEASE / "share/doc").rglob("*.md")
                 for link in re.findall(r"\]\(([^):# ]+)[#)]", page.read_text("utf-8"))]
        self.assertTrue(links)
        self.assertEqual([link for link in links if not link.exists()], [])

    def test_the_c_example_runs_against_the_dll(self):
        output_of("x86_64-w64-mingw32-gcc-posix", Path(__file__).parents[2] / "samples/embed/c_host.c", "-o", "host.exe",
                  "-I", RELEASE / "include", "-L", RELEASE / "lib", "-lmdlrt")
        shutil.copy(RELEASE / "bin/libmdlrt.dll", ".")
        for model, clip in (("warden", "walk"), ("models/owl", "hover")):
            self.assertRegex(output_of("wine", self.folder / "host.exe", ".", model, clip, cwd=SAMPLES), r"skinned [1-9]\d+ ")


class Command(Windows):
    def on_console(self, *command):
        """What a console shows after `command`, without its escape codes."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        shown = b""
        os.set_blocking(ours, False)
        with subprocess.Popen(["wine", *command], stdin=theirs, stdout=theirs, stderr=theirs) as run:
            while True:
                ended = run.poll() is not None
                time.sleep(0.2)
                try:
                    shown += os.read(ours, 1 << 16)
                except BlockingIOError:
                    if ended:
                        return re.sub(r"\x1b\[[?0-9;]*[A-Za-z]", "", shown.decode())

    def test_paths_may_be_in_any_alphabet(self):
        for name in ("José", "Иван", "模型 🦉"):
            Path(name).mkdir()
            model = windows_path(self.copy_warden(f"{name}/{name}.mdl"))
            self.assertEqual(self.json_of("dump", model), self.json_of("dump", WARDEN))
            self.run_mdlrt("export", model, f"{name}\\{name}.glb")
            self.assertEqual(Path(name, name + ".glb").read_bytes()[:4], b"glTF")
            self.assertIn(name, self.run_mdlrt("info", f"{name}\\gone.mdl", status=1).stderr)

    def test_wildcards_expand_in_paths_and_not_in_patterns(self):
        Path("Иван").mkdir()
        for name in ("a.mdl", "B.MDL", "a.mdlbak", "Иван/c.mdl"):
            self.copy_warden(name)
        for pattern, count in (("*.mdl", 2), ("?.mdl", 2), ("и*\\*.mdl", 1), ("*\\c.mdl", 1),
                               (windows_path(self.folder) + "\\*.mdl", 2)):
            self.assertEqual(self.json_of("check", "--json", pattern, "--game", SAMPLES)["models"], count, pattern)
        self.assertIn("*.none", self.run_mdlrt("info", "*.none", status=1).stderr)
        self.assertIn("warden.mdl", self.run_mdlrt("list", "*.mdl", "--game", SAMPLES).stdout)
        Path("walrus").touch()
        self.run_mdlrt("export", WARDEN, "out.glb", "--anim", "wal*")
        self.assertIn(b'"walk"', Path("out.glb").read_bytes())

    def test_games_are_found_through_the_registry(self):
        self.assertEqual(self.json_of("games", "--json")["games"], [])
        self.install_games()
        self.assertEqual(len(self.json_of("games", "--json")["games"]), 2)
        self.assertIn("Игры", self.run_mdlrt("list", "warden.mdl", "--game", "kotor").stdout)
        self.assertIn("José", self.run_mdlrt("list", "owl.mdl", "--game", "steam:7").stdout)

    def test_both_programs_write_any_alphabet_to_a_console(self):
        self.assertIn("Иван.mdl", self.on_console(RELEASE / "bin/mdlrt.exe", "info", "Иван.mdl"))
        self.assertIn("Иван", self.on_console(RELEASE / "bin/mdlrt.exe", "games", "Иван"))
        shutil.copy(PLAYER, ".")
        self.assertIn("--screenshot", self.on_console("cmd", "/c", "mdlrt-player --help"))
        self.assertIn("Иван.mdl", self.on_console("cmd", "/c", "mdlrt-player Иван.mdl"))


class Player(Windows):
    def double_click(self, *dropped, **variables):
        """Starts the player as Explorer would, with no console and no streams."""
        self.addCleanup(output_of, "wine", "taskkill", "/f", "/im", PLAYER.name)
        subprocess.run(["wine", "start", "/unix", PLAYER, *dropped], check=True, env={**os.environ, **variables},
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def window(self, title):
        return output_of("xdotool", "search", "--sync", "--onlyvisible", "--name", title).split()[0]

    def photograph(self, title, name, least_colours=2000, frames=SETTLING_FRAMES):
        """Waits until a window has shown so many different frames, and returns its size."""
        window = self.window(title)
        picture = Path(os.environ["SCREENSHOTS"], f"player-{name}.png")
        seen, deadline = set(), time.monotonic() + PATIENCE
        while len(seen) < frames:
            self.assertLess(time.monotonic(), deadline, f"{picture} is blank or frozen")
            output_of("import", "-window", window, picture)
            digest, colours, *size = output_of("identify", "-format", "%# %k %w %h", picture).split()
            if int(colours) >= least_colours:
                seen.add(digest)
        return tuple(map(int, size))

    def drop(self, path, title):
        """Drags a file from the X desktop, which Wine turns into the message that Explorer would send."""
        output_of("gcc", Path(__file__).with_name("drop.c"), "-o", "drop", "-lX11")
        output_of("./drop", self.window(title), path.as_uri())

    def scale_display(self, percent):
        self.addCleanup(restart_wine)
        self.register(r"HKCU\Control Panel\Desktop", "LogPixels", str(96 * percent // 100), "REG_DWORD")
        restart_wine()

    def test_a_screenshot_is_taken_from_a_terminal(self):
        output_of("wine", PLAYER, "--size", "160x120", "--screenshot", "Иван.png")
        self.assertGreater(int(output_of("identify", "-format", "%k", "Иван.png")), 200)
        self.assertIn("--screenshot", output_of("wine", PLAYER, "--help"))

    def test_a_double_click_plays_the_sample(self):
        self.install_games()
        self.double_click()
        self.photograph("warden.mdl: walk", "double-click")

    def test_a_model_may_be_dropped_on_the_icon(self):
        self.double_click(windows_path(OWL))
        self.photograph("^owl.mdl: ", "model-on-icon")

    def test_a_folder_may_be_dropped_on_the_icon(self):
        self.double_click(windows_path(SAMPLES))
        self.photograph("warden.mdl: walk", "folder-on-icon")

    def test_a_model_may_be_dropped_on_the_window(self):
        self.double_click()
        self.drop(OWL, "warden.mdl: walk")
        self.photograph("^owl.mdl: ", "model-on-window")

    def test_a_patcher_may_replace_an_archive_that_is_on_show(self):
        for name in ("game.erf", "patched.erf"):
            Path(name).write_bytes(archive_of(WARDEN, WARDEN.with_suffix(".mdx")))
        self.double_click("warden", "--game", windows_path(self.folder / "game.erf"))
        self.window("^warden")
        output_of("wine", "cmd", "/c", "move /y patched.erf game.erf")
        self.assertFalse(Path("patched.erf").exists())

    def test_a_scaled_display_gets_more_pixels(self):
        self.scale_display(200)
        self.double_click("--size", "760x460")
        self.assertEqual(self.photograph("warden.mdl: walk", "scaled-200"), (1520, 920))

    def test_the_window_fits_a_scaled_desktop(self):
        self.scale_display(150)
        self.double_click()
        self.assertEqual(self.photograph("warden.mdl: walk", "scaled-150"), (1728, 972))

    def test_a_failed_screenshot_waits_for_nobody(self):
        run = subprocess.run(["wine", "start", "/wait", "/unix", PLAYER, "gone.mdl", "--screenshot", "gone.png"],
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False, timeout=PATIENCE)
        self.assertEqual(run.returncode, 1)

    def test_a_failure_is_shown_in_a_message_box(self):
        self.double_click(WINEDLLOVERRIDES="opengl32=")
        self.photograph("mdlrt-player cannot go on", "failure", least_colours=3, frames=1)
