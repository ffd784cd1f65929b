"""Watching input on X11. One pynput listener hears keys and mouse, so that their order is the server's."""

from __future__ import annotations

import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError

from deskhand.core.keys import Direction
from deskhand.desktop import x11
from deskhand.desktop.events import ButtonEvent, InputEvent, KeyEvent, MoveEvent, WheelEvent
from deskhand.desktop.x11.hotkeys import MASKS
from deskhand.desktop.x11.layout import Layout
from deskhand.desktop.x11.record import listen

BUTTONS = {1: "left", 2: "middle", 3: "right"}
WHEELS: dict[int, Direction] = {4: "up", 5: "down", 6: "left", 7: "right"}
MAX_LAG = 10.0


class X11Watcher:
    def __init__(self, report: Callable[[InputEvent], None]) -> None:
        self._report = report
        self._display = x11.connect()
        self._layout = Layout()
        self._listener = listen(self._display, X.MotionNotify, self._hear, self._rebind)

    @property
    def alive(self) -> bool:
        return bool(self._listener.is_alive())

    def close(self) -> None:
        with suppress(ConnectionClosedError):
            self._listener.stop()
            self._listener.join(1)
            self._display.close()
        if not self.alive:
            self._layout.close()

    def _hear(self, event: Any) -> None:
        when, point = _moment(event.time), (event.root_x, event.root_y)
        held = tuple(name for name, mask in MASKS.items() if event.state & mask)
        if event.type == X.MotionNotify:
            self._report(MoveEvent(when, point))
        elif event.type == X.KeyPress:
            self._follow_layout()
            if key := self._layout.read(event.detail, event.state):
                name, text = key
                self._report(
                    KeyEvent(when, (*held, name) if name else (), "" if {*held} - {"shift"} else text)
                )
        elif event.type == X.ButtonPress and event.detail in WHEELS:
            self._report(WheelEvent(when, point, WHEELS[event.detail], held))
        elif event.type != X.KeyRelease and event.detail not in WHEELS:
            button = BUTTONS.get(event.detail, "side")
            self._report(ButtonEvent(when, point, button, event.type == X.ButtonPress, held))

    def _follow_layout(self) -> None:
        self._display.sync()
        events = [self._display.next_event() for _ in range(self._display.pending_events())]
        if any(event.type == X.MappingNotify for event in events):
            self._layout.reload()

    def _rebind(self, requests: bytes) -> None:
        while requests:
            _, count, length, first, width = struct.unpack_from("=BBHBB", requests)
            for index in range(count):
                self._layout.rebind(
                    first + index, struct.unpack_from(f"={width}I", requests, 8 + 4 * width * index)
                )
            requests = requests[4 * length :] if length else b""


def _moment(server_time: int) -> float:
    """Returns when an event happened. A local server counts the milliseconds of our own clock."""
    now = time.monotonic()
    lag = (int(now * 1000) - server_time) % 2**32 / 1000
    return now - lag if lag < MAX_LAG else now
