"""Where the compositor tells nothing: the active window's title, from the accessibility bus."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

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
APP_TIMEOUT = 1.0
UNKNOWN = 1


class ActiveWindow(Compositor):
    """The whole screen counts as that window. It gets no pid, since its tree's boxes can't be placed."""

    name = "the accessibility bus, which gives only the active window's title"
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
        window = next(_active(screen), Window(UNKNOWN, screen))
        return Stack((window,), (), window.id)

    def activate(self, window_id: int) -> None:
        """Wayland lets no program raise another's window."""


@cache
def _bus() -> Bus:
    return Bus(session_bus().call(LAUNCHER, "GetAddress")[0])


def _children(parent: DBusAddress) -> list[DBusAddress]:
    with suppress(BusError):
        (children,) = _bus().call(parent, "GetChildren", timeout=APP_TIMEOUT)
        return [DBusAddress(path, name, ACCESSIBLE) for name, path in children]
    return []


def _active(screen: Box) -> Iterator[Window]:
    for app in reversed(_children(REGISTRY)):
        for frame in reversed(_children(app)):
            with suppress(BusError):
                if _bus().call(frame, "GetState", timeout=APP_TIMEOUT)[0][0] & ACTIVE:
                    title, name = (_bus().get(each, "Name", APP_TIMEOUT) for each in (frame, app))
                    if name not in (OWN_APP, "gnome-shell"):
                        yield Window(
                            zlib.crc32(f"{frame.bus_name}{frame.object_path}".encode()), screen, title, name
                        )
