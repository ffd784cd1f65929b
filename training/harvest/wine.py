"""Wine's own programs, through their window rectangles."""

from __future__ import annotations

import asyncio
import importlib
import os
import subprocess
from pathlib import Path
from typing import Any

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from training.harvest.records import Command
from training.harvest.widgets import Probe, Widget

FONT, EM = "Liberation Sans", 11
"""About as wide as Wine's own Tahoma."""
_ENVIRONMENT = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}


def prepare(work: Path) -> None:
    """Fetches conda-forge's Python for Windows, which the probe runs on."""
    if not (work / "windows-python/python.exe").exists():
        asyncio.run(_fetch_python(work / "windows-python"))


async def _fetch_python(folder: Path) -> None:
    rattler = importlib.import_module("rattler")
    records = await rattler.solve(["conda-forge"], ["python=3.11"], platforms=["win-64", "noarch"])
    await rattler.install(records, folder, platform=rattler.Platform("win-64"), show_progress=False)


class Windows:
    """A Wine desktop that fills the screen, so that Wine draws the title bars."""

    def __init__(self, desktop: VirtualDesktop, work: Path, size: tuple[int, int], themed: bool) -> None:
        desktop.env |= _ENVIRONMENT | {"WINEPREFIX": str(work / "wine-prefix")}
        settings = Path(os.environ["HOME"], "settings.reg")
        settings.write_text(rf"""REGEDIT4
[HKEY_CURRENT_USER\Software\Wine\Explorer]
"Desktop"="Harvest"
[HKEY_CURRENT_USER\Software\Wine\Explorer\Desktops]
"Harvest"="{size[0]}x{size[1]}"
[HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\ThemeManager]
"ThemeActive"="{int(themed)}"
""")
        for command in (["wine", "reg", "import", str(settings)], ["wineserver", "-k"], ["wineserver", "-w"]):
            desktop.launch(command, stderr=subprocess.DEVNULL).wait()
        script = Path(__file__).with_name("win32_probe.py")
        self._probe = Probe(desktop, ["wine", str(work / "windows-python/python.exe"), "-I", str(script)])
        self.read()

    def commands(self) -> list[Command]:
        """Wine keeps a menu's entries from other processes."""
        return []

    def read(self) -> list[Widget]:
        return [_widget(raw) for raw in self._probe.ask("windows")]


def _widget(raw: dict[str, Any]) -> Widget:
    raw.update(box=Box(*raw["box"]), children=[_widget(child) for child in raw.get("children", ())])
    if raw["role"] in ("input", "textarea"):
        raw["value"] = raw.pop("name")
    return Widget(**raw)
