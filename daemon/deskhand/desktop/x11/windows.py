"""Top-level windows and the keyboard focus on X11, under any window manager that follows ICCCM and EWMH.

A "top" is a child of the root: a manager's frame, or a window that has none. A "client" is the program's own.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from Xlib import X, Xatom
from Xlib.error import XError
from Xlib.protocol.event import ClientMessage

from deskhand.core.polling import poll, tries
from deskhand.desktop import x11
from deskhand.desktop.stack import Managed, Stack, WindowBackend, WindowState, cannot_arrange
from deskhand.desktop.x11.changes import UntilChanged
from deskhand.desktop.x11.ping import Pinger
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

OWN_CLASS = "deskhand"
FROM_A_PAGER = 2
DEEPEST_FRAME = 4
NORMAL_STATE, ICONIC_STATE = 1, 3
FIXTURES = ("DOCK", "DESKTOP")
MAXIMIZED = ("_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
FULL_SCREEN = "_NET_WM_STATE_FULLSCREEN"
# The frame's top left corner is meant, all four numbers are given, and a pager asks.
MOVE_AND_RESIZE = X.NorthWestGravity | 0xF << 8 | FROM_A_PAGER << 12
PLACING_TIMEOUT, PLACING_PAUSE = 0.6, 0.15
MAX_PROPERTY_LENGTH = 256  # in units of four bytes


class X11Windows(WindowBackend):
    def __init__(self) -> None:
        self._connection = x11.connect()
        self._clients: dict[int, tuple[int, list[int]]] = {}
        """For each top, its client and that one's siblings."""
        self._pinger: Pinger | None = None
        self._listening = x11.connect()
        self._stack = UntilChanged(self._listening, self._read_stack)

    def close(self) -> None:
        self._stack.stop_listening()
        self._listening.close()
        if self._pinger:
            self._pinger.close()
        self._connection.close()

    @property
    def _display(self) -> Any:
        return x11.grab_holder.get() or self._connection

    @property
    def _root(self) -> Any:
        return self._display.screen().root

    def stack(self) -> Stack:
        stack = self._read_stack() if x11.grab_holder.get() else self._stack.get()
        return replace(stack, focus=self.focused())

    def _read_stack(self) -> Stack:
        windows, ignored = [], []
        tops = self._tree(self._root).children
        self._clients = {top.id: self._clients[top.id] for top in tops if top.id in self._clients}
        manager = self._manager()
        for top in reversed(tops):
            with suppress(XError):
                attributes = top.get_attributes()
                if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
                    self._stack.ignore_place_of(top)
                    continue
                client = self._client_of(top)
                if self._is_hidden(client):
                    continue
                # Some managers mark their frames override-redirect too.
                unmanaged = bool(attributes.override_redirect) and client.id == top.id
                window = self._describe(top, client, unmanaged and not self._is_fixture(top, manager))
                if window.app.lower() == OWN_CLASS or (unmanaged and self._has_type(client, "TOOLTIP")):
                    ignored += self._painted_parts(top, window.box)
                elif min(window.box.width, window.box.height) > 1:
                    windows.append(window)
        return Stack(tuple(windows), tuple(ignored))

    def at(self, point: Point) -> int | None:
        with suppress(XError):
            if top := self._root.translate_coords(self._root, *point).child:
                return int(self._client_of(top).id)
        return None

    def focused(self) -> int | None:
        with suppress(XError):
            window = self._display.get_input_focus().focus
            if window in (X.PointerRoot, self._root):
                pointer = self._root.query_pointer()
                return self.at((pointer.root_x, pointer.root_y))
            if window != X.NONE:
                return int(self._client_of(self._top_of(window)).id)
        return None

    def activate(self, window_id: int) -> None:
        if self._manager():
            self._request(window_id, "_NET_ACTIVE_WINDOW", FROM_A_PAGER, X.CurrentTime)
        else:
            (window := self._window(window_id)).configure(stack_mode=X.Above)
            window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
            self._display.sync()

    def managed(self) -> list[Managed]:
        listed = self._manager() and self._property(self._root, "_NET_CLIENT_LIST_STACKING")
        ids = listed.value[::-1] if listed else [w.id for w in self.stack().windows if w.kind != "menu"]
        found = []
        for client in map(self._window, ids):
            with suppress(XError):
                window = self._describe(self._top_of(client), client, is_menu=False)
                if window.app.lower() != OWN_CLASS and not self._has_type(client, *FIXTURES, "SPLASH"):
                    found.append(Managed(window, self._state_of(client), self._work_area(window.box)))
        return found

    def set_state(self, window_id: int, state: WindowState) -> None:
        if state == "minimized":
            self._request(window_id, "WM_CHANGE_STATE", ICONIC_STATE)
            return
        atom = self._display.get_atom
        self._request(window_id, "_NET_WM_STATE", state == "full_screen", atom(FULL_SCREEN), 0, FROM_A_PAGER)
        if state != "full_screen":
            self._request(
                window_id, "_NET_WM_STATE", state == "maximized", *map(atom, MAXIMIZED), FROM_A_PAGER
            )

    def place(self, window_id: int, box: Box) -> None:
        """Asks until it fits: a window that was maximised gets its borders and shadow back only later."""
        client = self._window(window_id)

        def fits() -> bool:
            return self._measure(self._top_of(client), client)[0] == box

        with suppress(XError):
            for _ in tries(PLACING_TIMEOUT, 0):
                left, right, above, below = self._numbers(client, "_NET_FRAME_EXTENTS", 4)
                outer = _extended(box, *self._numbers(client, "_GTK_FRAME_EXTENTS", 4))
                size = outer.width - left - right, outer.height - above - below
                self._request(window_id, "_NET_MOVERESIZE_WINDOW", MOVE_AND_RESIZE, *outer[:2], *size)
                if poll(fits, PLACING_PAUSE):
                    break

    def close_window(self, window_id: int) -> None:
        protocols = self._property(self._window(window_id), "WM_PROTOCOLS")
        if not (protocols and self._display.get_atom("WM_DELETE_WINDOW") in protocols.value):
            why = "this app takes no request to close, so it would be killed"
            raise cannot_arrange(why, fix="Use its own command, such as Quit.")
        self._request(window_id, "_NET_CLOSE_WINDOW", X.CurrentTime, FROM_A_PAGER)

    def answers(self, window_ids: Sequence[int], seconds: float) -> bool:
        self._pinger = self._pinger or Pinger()
        return self._pinger.answers(window_ids, seconds)

    def manager_name(self) -> str:
        """Returns "" where no window manager runs."""
        manager = self._manager()
        return (self._text(manager, "_NET_WM_NAME") or "an unnamed window manager") if manager else ""

    def _window(self, window_id: int) -> Any:
        return self._display.create_resource_object("window", window_id)

    def _request(self, window_id: int, name: str, *numbers: int) -> None:
        if not self._manager():
            raise cannot_arrange("no window manager runs", fix="Start one, such as openbox.")
        data = [number & 0xFFFFFFFF for number in (*numbers, 0, 0, 0, 0)[:5]]
        request = ClientMessage(
            window=self._window(window_id), client_type=self._display.get_atom(name), data=(32, data)
        )
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.sync()

    def _state_of(self, client: Any) -> WindowState:
        found, atom = self._property(client, "_NET_WM_STATE"), self._display.get_atom
        states = set(found.value) if found else set()
        if atom("_NET_WM_STATE_HIDDEN") in states:
            return "minimized"
        if atom(FULL_SCREEN) in states:
            return "full_screen"
        return "maximized" if states >= set(map(atom, MAXIMIZED)) else "normal"

    def _work_area(self, box: Box) -> Box:
        size = self._root.get_geometry()
        monitors = x11.monitors(self._display) or [Box(0, 0, size.width, size.height)]
        monitor = max(monitors, key=lambda each: each.overlap(box).area)
        if not (areas := self._property(self._root, "_NET_WORKAREA")):
            return monitor
        x, y, width, height = areas.value[:4]
        return free if (free := Box(x, y, x + width, y + height).overlap(monitor)).area else monitor

    def _manager(self) -> Any:
        """Returns the window by which the manager makes itself known. One that crashed leaves a stale id."""
        found = self._numbers(self._root, "_NET_SUPPORTING_WM_CHECK", 1)
        with suppress(XError):
            window = self._window(found[0])
            if found[0] and self._numbers(window, "_NET_SUPPORTING_WM_CHECK", 1) == found:
                return window
        return None

    def _is_fixture(self, top: Any, manager: Any) -> bool:
        """Whether an unmanaged window is a panel, a row of tabs or the like, and so no menu."""
        managers_own = manager is not None and self._program_of(top) == self._program_of(manager)
        # Chromium's lists of suggestions have that type too, but no class.
        is_a_notice = self._has_type(top, "NOTIFICATION") and bool(self._text(top, "WM_CLASS"))
        return managers_own or is_a_notice or self._has_type(top, *FIXTURES)

    def _is_hidden(self, client: Any) -> bool:
        """Whether it is minimised or on another workspace. A compositor may leave it mapped even so."""
        if self._numbers(client, "WM_STATE", 2)[0] != ICONIC_STATE:
            return False
        states = self._property(client, "_NET_WM_STATE")
        return not (states and self._display.get_atom("_NET_WM_STATE_SHADED") in states.value)

    def _program_of(self, window: Any) -> int:
        return int(window.id & ~self._display.display.info.resource_id_mask)

    def _top_of(self, window: Any) -> Any:
        while (parent := self._tree(window).parent).id != self._root.id:
            window = parent
        return window

    def _client_of(self, top: Any) -> Any:
        """Finds the client in a frame by its WM_STATE. A frame may have a class and a title of its own.

        The search takes dozens of round trips, and is needed for each key and each look, so it is remembered.
        """
        if known := self._clients.get(top.id):
            client = self._window(known[0])
            with suppress(XError):
                if self._top_of(client).id == top.id and self._siblings(client) == known[1]:
                    return client
        level = [top]
        for _ in range(DEEPEST_FRAME):
            for window in reversed(level):  # where a frame holds several as tabs, the topmost shows
                if self._numbers(window, "WM_STATE", 2)[0] in (NORMAL_STATE, ICONIC_STATE):
                    self._clients[top.id] = window.id, self._siblings(window)
                    return window
            level = [child for window in level for child in self._tree(window).children]
        return top

    def _siblings(self, client: Any) -> list[int]:
        parent = self._tree(client).parent
        return [] if parent.id == self._root.id else [child.id for child in self._tree(parent).children]

    def _describe(self, top: Any, client: Any, is_menu: bool) -> Window:
        box, title_bar = self._measure(top, client)
        owner, pid = (self._numbers(client, name, 1)[0] for name in ("WM_TRANSIENT_FOR", "_NET_WM_PID"))
        kind: Literal["window", "dialog", "menu"] = "window"
        if is_menu:
            kind = "menu"
        elif owner or self._has_type(client, "DIALOG"):
            kind = "dialog"
        title = self._text(client, "_NET_WM_NAME") or self._text(client, "WM_NAME")
        app = self._text(client, "WM_CLASS").rstrip("\0").rpartition("\0")[2]
        parent = None if owner in (0, self._root.id) else owner  # the root stands for all of its program
        return Window(
            client.id, box, title, app, kind, pid or None, parent, self._program_of(client), title_bar
        )

    def _measure(self, top: Any, client: Any) -> tuple[Box, int]:
        """Returns the box that shows, without shadows and invisible borders, and its title bar's height."""
        place = top.get_geometry()
        border = 2 * place.border_width
        box = inner = Box(0, 0, place.width + border, place.height + border).moved(place.x, place.y)
        if client.id != top.id:
            size, corner = client.get_geometry(), self._root.translate_coords(client, 0, 0)
            inner = Box(0, 0, size.width, size.height).moved(corner.x, corner.y)
            if any(frame := self._numbers(client, "_NET_FRAME_EXTENTS", 4)):
                box = box.overlap(_extended(inner, *frame))
        if any(shadow := self._numbers(client, "_GTK_FRAME_EXTENTS", 4)):
            box = _extended(inner, *(-width for width in shadow))
        return box, max(0, inner.y1 - box.y1)

    def _painted_parts(self, top: Any, box: Box) -> list[Box]:
        """The overlay's outline is a shaped window, and the control inside it is not Deskhand's."""
        self._stack.depends_on_more()
        parts = top.shape_get_rectangles(0).rectangles
        return [Box(p.x, p.y, p.x + p.width, p.y + p.height).moved(box.x1, box.y1) for p in parts]

    def _has_type(self, window: Any, *names: str) -> bool:
        types = self._property(window, "_NET_WM_WINDOW_TYPE")
        wanted = (self._display.get_atom(f"_NET_WM_WINDOW_TYPE_{name}") for name in names)
        return bool(types and types.value[0] in wanted)

    def _tree(self, window: Any) -> Any:
        self._stack.depends_on(window)
        return window.query_tree()

    def _property(self, window: Any, name: str) -> Any:
        self._stack.depends_on(window, atom := self._display.get_atom(name))
        found = window.get_property(atom, X.AnyPropertyType, 0, MAX_PROPERTY_LENGTH)
        return found if found is not None and len(found.value) else None

    def _numbers(self, window: Any, name: str, count: int) -> list[int]:
        found = self._property(window, name)
        return (
            list(found.value) if found and found.format == 32 and len(found.value) == count else [0] * count
        )

    def _text(self, window: Any, name: str) -> str:
        found = self._property(window, name)
        if not found or found.format != 8:
            return ""
        if isinstance(found.value, str):
            return found.value
        return bytes(found.value).decode(
            "latin-1" if found.property_type == Xatom.STRING else "utf-8", "replace"
        )


def _extended(box: Box, left: int, right: int, above: int, below: int) -> Box:
    return Box(box.x1 - left, box.y1 - above, box.x2 + right, box.y2 + below)
