"""Where the compositor tells nothing: the active window's title, from the accessibility bus."""

from __future__ import annotations

import zlib
from contextlib import suppress
from functools import cache
from typing import Any

from jeepney import DBusAddress

from deskhand.desktop.stack import Stack
from deskhand.desktop.wayland import connection
from deskhand.desktop.wayland.compositor import OWN_APP, Compositor
from deskhand.desktop.wayland.dbus import Bus, BusError, session_bus
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

ACCESSIBLE = "org.a11y.atspi.Accessible"
REGISTRY = DBusAddress("/org/a11y/atspi/accessible/root", "org.a11y.atspi.Registry", ACCESSIBLE)
LAUNCHER = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
ACTIVE = 1 << 1
DIALOG_ROLES = (2, 16, 19)  # alert, dialog and file chooser
APP_TIMEOUT = 1.0
UNKNOWN = 1


class ActiveWindow(Compositor):
    """The whole screen counts as that window. It gets no pid, since its tree's boxes can't be placed."""

    name = "the accessibility bus, which gives only the active window's title"
    knows_places = False
    missing_guards = (
        "keeping a step inside its window",
        "noticing a window over the target",
        "names and password marks from the accessibility tree",
        "the corner fail-safe",
        "waiting for held keys",
        "waiting for a busy app",
    )

    def stack(self) -> Stack:
        screen = Box.around(connection.monitors())
        windows = next(filter(None, (_windows_if_active(app, screen) for app in _children(REGISTRY))), None)
        return (
            Stack(tuple(windows), (), windows[0].id)
            if windows
            else Stack((Window(UNKNOWN, screen),), (), UNKNOWN)
        )

    def activate(self, window_id: int) -> None:
        """Wayland lets no program raise another's window."""


@cache
def _bus() -> Bus:
    return Bus(session_bus().call(LAUNCHER, "GetAddress")[0])


def _children(parent: DBusAddress) -> list[DBusAddress]:
    with suppress(BusError):
        return [DBusAddress(path, name, ACCESSIBLE) for name, path in _ask(parent, "GetChildren")]
    return []


def _windows_if_active(app: DBusAddress, screen: Box) -> list[Window]:
    """Lists the app's active window, and after a dialog the others that it may belong to."""
    with suppress(BusError):
        frames = _children(app)
        active = [frame for frame in frames if _ask(frame, "GetState")[0] & ACTIVE][-1:]
        if active and (name := _bus().get(app, "Name", APP_TIMEOUT)) not in (OWN_APP, "gnome-shell"):
            window = _describe(active[0], name, screen)
            others = [frame for frame in frames if frame is not active[0] and window.kind == "dialog"]
            return [window, *(_describe(frame, name, screen) for frame in others)]
    return []


def _describe(frame: DBusAddress, app: str, screen: Box) -> Window:
    program = zlib.crc32(frame.bus_name.encode())
    number, title = zlib.crc32(frame.object_path.encode(), program), _bus().get(frame, "Name", APP_TIMEOUT)
    is_dialog = _ask(frame, "GetRole") in DIALOG_ROLES
    return Window(number, screen, title, app, "dialog" if is_dialog else "window", client=program)


def _ask(node: DBusAddress, method: str) -> Any:
    return _bus().call(node, method, timeout=APP_TIMEOUT)[0]
