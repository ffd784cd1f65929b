"""Windows on GNOME, from our small Shell extension. GNOME tells them to no other program."""

from __future__ import annotations

import ast
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import platformdirs
from jeepney import DBusAddress

from deskhand.core.errors import DeskhandError
from deskhand.desktop.stack import Managed, Stack, cannot_arrange
from deskhand.desktop.wayland import APP_ID, desktop_is
from deskhand.desktop.wayland.compositor import NOWHERE, Compositor, Request, Seat, managed_from, stack_from
from deskhand.desktop.wayland.dbus import BusError, session_bus
from deskhand_parsers.geometry import Box, Point

UUID = "windows@deskhand.app"
EXTENSION = DBusAddress("/app/deskhand/Windows", "org.gnome.Shell", f"{APP_ID}.Windows")
OFFER = (
    "GNOME tells no program where windows are. With a small Shell extension, Deskhand keeps each step inside "
    "its window; the extension lets any program in your session see their titles and places, and arrange "
    "or close them."
)
SETTING = ("org.gnome.shell", "enabled-extensions")


class Gnome(Compositor):
    name = "Deskhand's GNOME Shell extension"
    missing_guards = ("waiting for a busy app",)

    def stack(self) -> Stack:
        return stack_from(_ask("Stack"))

    def at(self, point: Point) -> int | None:
        return int(session_bus().call(EXTENSION, "At", "ii", *point)[0]) or None

    def activate(self, window_id: int) -> None:
        session_bus().call(EXTENSION, "Activate", "u", window_id)

    def managed(self) -> list[Managed]:
        try:
            return managed_from(_ask("Managed"))
        except BusError as error:
            fix = "Run `deskhand service install --gnome-extension`, and log in again."
            raise cannot_arrange("the Shell extension is an older one", fix) from error

    def arrange(self, window_id: int, request: Request, box: Box = NOWHERE) -> None:
        session_bus().call(EXTENSION, "Arrange", "usiiii", window_id, request, *box)

    def seat(self) -> Seat:
        x, y, *rest = _ask("Seat")
        return Seat((x, y), *rest)


def _ask(method: str) -> Any:
    return json.loads(session_bus().call(EXTENSION, method)[0])


def extension_runs() -> bool:
    try:
        return bool(_ask("Seat"))
    except BusError:
        return False


def needs_extension() -> bool:
    return desktop_is("GNOME") and not extension_runs()


def extension_folder() -> Path:
    return platformdirs.user_data_path("gnome-shell") / "extensions" / UUID


def install_extension() -> None:
    """Copies the extension and turns it on. GNOME loads it at the next login."""
    shutil.copytree(Path(__file__).with_name("gnome_extension"), extension_folder(), dirs_exist_ok=True)
    _set_enabled(True)


def remove_extension() -> None:
    if extension_folder().exists():
        _set_enabled(False)
        shutil.rmtree(extension_folder())


def _set_enabled(enabled: bool) -> None:
    """Edits the setting, since `gnome-extensions enable` knows only those that were there at login."""
    try:
        listed = subprocess.check_output(["gsettings", "get", *SETTING], text=True).removeprefix("@as ")
        names = [name for name in ast.literal_eval(listed) if name != UUID] + [UUID] * enabled
        subprocess.run(["gsettings", "set", *SETTING, json.dumps(names)], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise DeskhandError(
            f"Can't change GNOME's list of extensions: {error}",
            fix=f"Log in again, and switch {UUID} with the Extensions app.",
        ) from error
