"""Top-level windows on Wayland: the compositor's list, and from XWayland the shapes of our own overlay."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from dataclasses import replace

from deskhand.desktop.stack import Managed, Stack, WindowBackend, WindowState
from deskhand.desktop.wayland import connection, is_sway
from deskhand.desktop.wayland.compositor import Compositor
from deskhand.desktop.x11.windows import X11Windows
from deskhand_parsers.geometry import Box, Point


class WaylandWindows(WindowBackend):
    def __init__(self, compositor: Callable[[], Compositor]) -> None:
        self._compositor = compositor
        self._x11: X11Windows | None = None

    def close(self) -> None:
        if self._x11:
            self._x11.close()

    def stack(self) -> Stack:
        stack, xwayland = self._compositor().stack(), self._xwayland()
        return Stack((*xwayland.windows, *stack.windows), (*xwayland.ignored, *stack.ignored), stack.focus)

    def at(self, point: Point) -> int | None:
        menus = self._xwayland().windows if is_sway() else ()
        return next((menu.id for menu in menus if menu.box.holds(point)), None) or self._compositor().at(
            point
        )

    def knows_places(self) -> bool:
        return self._compositor().knows_places

    def focused(self) -> int | None:
        return self._compositor().stack().focus

    def activate(self, window_id: int) -> None:
        self._compositor().activate(window_id)

    def managed(self) -> list[Managed]:
        return self._compositor().managed()

    def set_state(self, window_id: int, state: WindowState) -> None:
        self._compositor().arrange(window_id, state)

    def place(self, window_id: int, box: Box) -> None:
        self._compositor().arrange(window_id, "place", box)

    def close_window(self, window_id: int) -> None:
        self._compositor().arrange(window_id, "close")

    def _xwayland(self) -> Stack:
        """Returns our own windows' parts, and the menus of X apps, which sway doesn't list."""
        if not os.environ.get("DISPLAY"):
            return Stack()
        # Connects late: the demo may yet move to another X server, which python-xlib can't follow.
        self._x11 = self._x11 or X11Windows()
        stack = self._x11.stack()
        zoom = connection.xwayland_zoom() if stack.windows or stack.ignored else 1

        def logical(box: Box) -> Box:
            return Box(*(math.floor(n / zoom) for n in box[:2]), *(math.ceil(n / zoom) for n in box[2:]))

        menus = [w for w in stack.windows if w.kind == "menu" and is_sway()]
        placed = (replace(menu, box=logical(menu.box), owner=None, client=menu.pid) for menu in menus)
        return Stack(tuple(placed), tuple(map(logical, stack.ignored)))
