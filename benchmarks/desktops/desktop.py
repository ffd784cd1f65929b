"""What the suite needs of a desktop: to start it, to open programs on it, and to play the person."""

from __future__ import annotations

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

import platformdirs

from deskhand.desktop.virtual import OUTER_SESSION, VirtualDesktop
from deskhand_parsers.geometry import Point

REPOSITORY = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("DESKHAND_DESKTOPS") or platformdirs.user_cache_path("deskhand-desktops"))
"""What is built once and kept."""
TRIXIE = Path(os.environ.get("DESKHAND_TRIXIE") or CACHE / "trixie")


class Desktop(ABC):
    name: ClassVar[str]
    not_run: ClassVar[Mapping[str, str]] = {}
    """Why a scenario can't run here, by its name, or under "*" for all of them."""
    editor: Sequence[str] = ("mousepad",)
    """A real text editor, with this desktop's kind of menus and file dialog."""
    python: Sequence[str] = (sys.executable,)
    settings = ""
    """Lines of settings.toml that a user of this desktop needs."""

    @classmethod
    def prepare(cls, folder: Path) -> list[str]:
        """Builds what it needs, and returns the command under which its part of the suite must run."""
        return []

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cleanup = ExitStack()
        outer = ("DISPLAY", *OUTER_SESSION)
        self.env = {name: value for name, value in os.environ.items() if name not in outer}
        self.env["DESKHAND_HOME"] = str(folder / "home")

    @abstractmethod
    def start(self) -> None:
        """Brings the desktop up, and puts its variables in `env`. It ends with `cleanup`."""

    @abstractmethod
    def press(self, chord: str) -> None:
        """Presses a chord, written as in the settings, on the person's own keyboard."""

    @abstractmethod
    def type(self, text: str) -> None: ...

    @abstractmethod
    def click(self, point: Point) -> None: ...

    def demonstrate(self, text: str) -> None:
        """Types while the recorder watches."""
        self.type(text)

    def launch(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process: subprocess.Popen[bytes] = subprocess.Popen(
            command, start_new_session=True, **{**quiet, "env": self.env, "cwd": self.folder, **options}
        )
        self.cleanup.callback(self.end, process)
        return process

    def end(self, process: subprocess.Popen[bytes]) -> None:
        VirtualDesktop.end(process)

    def native_path(self, path: Path) -> str:
        """Writes a path as a person at this desktop would."""
        return str(path)

    def watch_notifications(self) -> Callable[[], str]:
        """Returns a function that gives the text of the notifications that were sent from now on."""
        self.launch([sys.executable, "-P", str(Path(__file__).with_name("notification_server.py"))])
        heard = self.folder / "notifications.txt"
        with heard.open("wb") as file:
            self.launch(["dbus-monitor", "--session", "member=Notify"], stdout=file)
        return lambda: heard.read_text("utf-8")


class XdotoolDesktop(Desktop):
    """A desktop on an X server, where xdotool's keys count as a real keyboard's."""

    def press(self, chord: str) -> None:
        *modifiers, key = chord.split("+")
        self._xdotool("key", "+".join([*modifiers, {"enter": "Return", "escape": "Escape"}.get(key, key)]))

    def type(self, text: str) -> None:
        self._xdotool("type", "--delay", "40", "--", text)

    def click(self, point: Point) -> None:
        self._xdotool("mousemove", *map(str, point), "sleep", "0.5", "click", "1")

    def _xdotool(self, *arguments: str) -> None:
        subprocess.run(["xdotool", *arguments], env=self.env | {"LC_ALL": "C.UTF-8"}, check=True, timeout=60)
