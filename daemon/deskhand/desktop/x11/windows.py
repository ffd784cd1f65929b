"""Top-level windows and the keyboard focus on X11."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from Xlib import X, Xatom
from Xlib.error import XError
from Xlib.protocol.event import ClientMessage

from deskhand.desktop import x11
from deskhand.desktop.stack import Stack, WindowBackend
from deskhand.desktop.x11.ping import Pinger
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

OWN_CLASS = "deskhand"
FROM_A_PAGER = 2
DEEPEST_FRAME = 3
MAX_PROPERTY_LENGTH = 256  # in units of four bytes


class X11Windows(WindowBackend):
    def __init__(self) -> None:
        self._display = x11.connect()
        if self._display.has_extension("XTEST"):  # so that it is answered while the input grabs the server
            self._display.xtest_grab_control(True)
            self._display.sync()
        self._root = self._display.screen().root
        self._clients: dict[int, Any] = {}
        self._pinger: Pinger | None = None

    def close(self) -> None:
        if self._pinger:
            self._pinger.close()
        self._display.close()

    def stack(self) -> Stack:
        windows, ignored = [], []
        tops = self._root.query_tree().children
        self._clients = {top.id: self._clients[top.id] for top in tops if top.id in self._clients}
        for top in reversed(tops):
            with suppress(XError):
                attributes = top.get_attributes()
                if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
                    continue
                client = self._client_of(top)
                window = self._describe(top, client, bool(attributes.override_redirect))
                if window.app.lower() == OWN_CLASS or (
                    attributes.override_redirect and self._has_type(client, "TOOLTIP")
                ):
                    ignored += self._painted_parts(top, window.box)
                elif min(window.box.width, window.box.height) > 1:
                    windows.append(window)
        return Stack(tuple(windows), tuple(ignored), self.focused())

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
        window = self._display.create_resource_object("window", window_id)
        if self._property(self._root, "_NET_SUPPORTING_WM_CHECK"):
            request = ClientMessage(
                window=window,
                client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                data=(32, [FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        else:
            window.configure(stack_mode=X.Above)
            window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        self._display.sync()

    def answers(self, window_ids: Sequence[int], seconds: float) -> bool:
        self._pinger = self._pinger or Pinger()
        return self._pinger.answers(window_ids, seconds)

    def _top_of(self, window: Any) -> Any:
        while (parent := window.query_tree().parent).id != self._root.id:
            window = parent
        return window

    def _client_of(self, top: Any) -> Any:
        """The program's own window inside the window manager's frame.

        The search takes dozens of round trips, and is needed for each key and each look, so it is remembered.
        """
        if (known := self._clients.get(top.id)) is not None:
            with suppress(XError):
                if self._top_of(known).id == top.id:
                    return known
        level = [top]
        for _ in range(DEEPEST_FRAME):
            for window in level:
                if self._property(window, "WM_STATE") or self._property(window, "WM_CLASS"):
                    self._clients[top.id] = window
                    return window
            level = [child for window in level for child in window.query_tree().children]
        return top

    def _describe(self, top: Any, client: Any, unmanaged: bool) -> Window:
        place = top.get_geometry()
        left, right, above, below = self._numbers(client, "_GTK_FRAME_EXTENTS", 4)  # invisible shadow
        border = 2 * place.border_width
        box = Box(
            place.x + left,
            place.y + above,
            place.x + place.width + border - right,
            place.y + place.height + border - below,
        )
        (owner,), (pid,) = (
            self._numbers(client, "WM_TRANSIENT_FOR", 1),
            self._numbers(client, "_NET_WM_PID", 1),
        )
        kind: Literal["window", "dialog", "menu"] = "window"
        if unmanaged:
            kind = "menu"
        elif owner or self._has_type(client, "DIALOG"):
            kind = "dialog"
        title = self._text(client, "_NET_WM_NAME") or self._text(client, "WM_NAME")
        app = self._text(client, "WM_CLASS").rstrip("\0").rpartition("\0")[2]
        title_bar = 0 if client.id == top.id else top.translate_coords(client, 0, 0).y
        program = client.id & ~self._display.display.info.resource_id_mask
        return Window(client.id, box, title, app, kind, pid or None, owner or None, program, title_bar)

    def _painted_parts(self, top: Any, box: Box) -> list[Box]:
        """The overlay's outline is a shaped window, and the control inside it is not Deskhand's."""
        parts = top.shape_get_rectangles(0).rectangles
        return [Box(p.x, p.y, p.x + p.width, p.y + p.height).moved(box.x1, box.y1) for p in parts]

    def _has_type(self, window: Any, name: str) -> bool:
        types = self._property(window, "_NET_WM_WINDOW_TYPE")
        return bool(types and types.value[0] == self._display.get_atom(f"_NET_WM_WINDOW_TYPE_{name}"))

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self._display.get_atom(name), X.AnyPropertyType, 0, MAX_PROPERTY_LENGTH)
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
