"""The Windows back end, on Windows' own Python and libraries, under Wine."""

from __future__ import annotations

import asyncio
import hashlib
import importlib
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from huggingface_hub.constants import HF_HUB_CACHE

from benchmarks.desktops.desktop import CACHE, REPOSITORY, TRIXIE, XdotoolDesktop
from deskhand.core.polling import poll

PYTHON = CACHE / "windows-python"
PACKAGES = PYTHON / "Lib/site-packages"
SOURCES = {"deskhand": "daemon/deskhand", "deskhand_assets": "assets"} | {
    f"deskhand_{name}": f"{name}/deskhand_{name}" for name in ("parsers", "service")
}
# Wine confines the pointer while another process has a menu open, and then moves it back. Windows doesn't.
NO_POINTER_GRAB = "int XGrabPointer(void) { return 0; }"
# Only a virtual desktop of this name gives windows the keyboard as Windows would. Its shell has the tray.
REGISTRY = r"""REGEDIT4

[HKEY_CURRENT_USER\Software\Wine\Explorer]
"Desktop"="Default"
[HKEY_CURRENT_USER\Software\Wine\Explorer\Desktops]
"Default"="1280x800"
[HKEY_CURRENT_USER\Software\Wine\Explorer\Desktops\Default]
"EnableShell"=dword:00000001
"""


class Wine(XdotoolDesktop):
    name = "Wine"
    not_run: ClassVar = {"notice": "Wine draws no notification on a virtual desktop."}
    editor = ("chroot", str(TRIXIE), "wine", "notepad")
    python = ("chroot", str(TRIXIE), "wine", str(PYTHON / "python.exe"))

    @classmethod
    def prepare(cls, folder: Path) -> list[str]:
        script = str(REPOSITORY / "scripts/trixie")
        subprocess.run([script, "build", TRIXIE], check=True)
        _install_python()
        # There is no network inside.
        subprocess.run([sys.executable, "-m", "deskhand", "models", "fetch"], stdout=sys.stderr, check=True)
        compiler = ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", str(folder / "no-grab.so")]
        subprocess.run(compiler, input=NO_POINTER_GRAB, text=True, check=True)
        return [script, "isolate", str(TRIXIE), str(folder)]

    def start(self) -> None:
        prefix = CACHE / "wine-prefix"
        prefix.mkdir(exist_ok=True)
        for shared in (PYTHON, prefix, REPOSITORY, Path(HF_HUB_CACHE)):
            _share(shared, shared)
        for package, source in SOURCES.items():
            _share(REPOSITORY / source, PACKAGES / package)
        self.env.pop("PYTHONUTF8", None)
        self.env |= {
            "DISPLAY": ":1",
            "HOME": str(self.folder),
            "USER": "person",
            "LANG": "C.UTF-8",
            "DESKHAND_HOME": self.native_path(self.folder / "home"),
            "HF_HUB_CACHE": self.native_path(Path(HF_HUB_CACHE)),
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",  # numpy needs Microsoft's C library
            "KMP_AFFINITY": "disabled",  # torch asks for what Wine lacks
        }
        self.launch(["chroot", str(TRIXIE), "Xvfb", ":1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"])
        poll(Path("/tmp/.X11-unix/X1").exists, 60)
        (settings := self.folder / "desktop.reg").write_text(REGISTRY)
        self._in_root("wine", "reg", "import", self.native_path(settings)).wait()
        self._in_root("wineserver", "-w").wait()
        self._in_root("wineserver", "-p").wait()
        self.cleanup.callback(lambda: self._in_root("wineserver", "-k").wait())
        self.launch(
            [*self.python, "-c", "import win32gui; win32gui.GetDesktopWindow(); input()"],
            stdin=subprocess.PIPE,
        )

    def launch(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        if "wine" in command[:3]:
            command = [
                *command[:2],
                "env",
                "-C",
                str(self.folder),
                f"LD_PRELOAD={self.folder}/no-grab.so",
                *command[2:],
            ]
        return super().launch(command, **options)

    def demonstrate(self, text: str) -> None:
        """Types slowly, Shift too. Wine reorders the keys that come while it waits for a hook."""
        for character in text:
            if character.isupper():
                self._xdotool("keydown", "shift", "sleep", "0.4")
            self._xdotool("type", "--delay", "1500", "--", character.lower())
            if character.isupper():
                self._xdotool("keyup", "shift", "sleep", "0.4")

    def native_path(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\")

    def _in_root(self, *command: str) -> subprocess.Popen[bytes]:
        return self.launch(["chroot", str(TRIXIE), *command])


def _share(source: Path, place: Path) -> None:
    """Shows a folder of the host in the root, for as long as the namespace lasts."""
    (target := TRIXIE / place.relative_to("/")).mkdir(parents=True, exist_ok=True)
    subprocess.run(["mount", "--bind", source, target], check=True)


async def _fetch_python() -> None:
    """Installs conda-forge's Python for Windows."""
    rattler = importlib.import_module("rattler")
    records = await rattler.solve(["conda-forge"], ["python=3.11"], platforms=["win-64", "noarch"])
    await rattler.install(records, PYTHON, platform=rattler.Platform("win-64"), show_progress=False)


def _install_python() -> None:
    project, mark = REPOSITORY / "pyproject.toml", PYTHON / "installed"
    wanted = hashlib.sha256(project.read_bytes()).hexdigest()
    with suppress(FileNotFoundError):
        if mark.read_text() == wanted:
            return
    if not (PYTHON / "python.exe").exists():
        asyncio.run(_fetch_python())
    install = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "-q",
        "--target",
        str(PACKAGES),
        "-r",
        str(project),
    ]
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
    subprocess.run(
        [*install, *windows, "PySide6-Essentials<6.10"], check=True
    )  # later ones need ICU, which Wine lacks
    mark.write_text(wanted)


DESKTOPS = [Wine]
