"""What the Wayland desktops share: each runs headless, from the Debian 13 root."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

import platformdirs

from benchmarks.desktops.desktop import REPOSITORY, TRIXIE, Desktop
from deskhand.core.polling import poll
from deskhand_parsers.geometry import Point

START_TIMEOUT = 120.0
NO_RECORDER = "Wayland lets no program watch the mouse and keyboard."


class Screen(NamedTuple):
    width: int
    height: int
    scale: float = 1


ONE_MONITOR = (Screen(1280, 800),)
TWO_MONITORS = (Screen(1024, 768), Screen(1920, 1200, 1.5))


def in_root(*command: str) -> list[str]:
    """Returns the command that runs a program of the root, in the same folder."""
    script = 'exec chroot "$0" env -u XDG_CACHE_HOME -C "$PWD" PATH=/usr/bin "$@"'
    return ["sh", "-c", script, str(TRIXIE), *command]


class WaylandDesktop(Desktop):
    current_desktop: ClassVar[str]
    monitors: ClassVar[Sequence[Screen]] = ONE_MONITOR
    """From left to right. Apps open on the last."""
    not_run: ClassVar = {"record": NO_RECORDER}
    editor = in_root("mousepad")

    @classmethod
    def prepare(cls, folder: Path) -> list[str]:
        script = str(REPOSITORY / "scripts/trixie")
        subprocess.run([script, "build", TRIXIE], check=True)
        return [script, "isolate", str(TRIXIE), str(folder)]

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.runtime, self.home = folder / "run", folder / "person"
        self.log = (
            self.home / "desktop.log"
        )  # in the editor's folder, its growth would change the file dialog
        self.runtime.mkdir(mode=0o700)
        self.home.mkdir()
        self.env = {name: value for name, value in self.env.items() if not name.startswith("XDG_")} | {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "XDG_CACHE_HOME": str(platformdirs.user_cache_path()),  # keeps the compiled models
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": self.current_desktop,
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "QT_QPA_PLATFORM": "wayland",  # for the test app; Deskhand's own UI picks XWayland
        }

    def click(self, point: Point) -> None:
        raise NotImplementedError(NO_RECORDER)

    def serve(self, *command: str) -> None:
        """Starts one of the desktop's own programs."""
        with self.log.open("ab") as log:
            self.launch(in_root(*command), stdout=log, stderr=log)

    def start_bus(self, variable: str, configuration: str) -> None:
        socket = self.runtime / variable.lower().removeprefix("dbus_").removesuffix("_address")
        self.env[variable] = f"unix:path={socket}"
        self.serve("dbus-daemon", "--nofork", f"--address={self.env[variable]}", configuration)
        self.await_start(socket.exists, "D-Bus")

    def await_start(self, is_up: Callable[[], object], what: str) -> None:
        if not poll(is_up, START_TIMEOUT, 0.2):
            raise RuntimeError(f"{what} didn't start. See {self.log}.")
