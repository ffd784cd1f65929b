"""Watching a person's input on macOS. One tap hears keys and mouse, so that their order is the system's."""

from __future__ import annotations

import math
import time
import unicodedata
from collections.abc import Callable
from typing import Any

import Quartz

from deskhand.core.keys import Chord, Direction
from deskhand.desktop.events import ButtonEvent, InputEvent, KeyEvent, MoveEvent, WheelEvent
from deskhand.desktop.macos import keys
from deskhand.desktop.macos.input import BUTTON_DOWN, BUTTON_UP, LINES_TO_A_NOTCH
from deskhand.desktop.macos.tap import EventTap

BUTTONS = {
    **{kind: (name, True) for name, kind in BUTTON_DOWN.items()},
    **{kind: (name, False) for name, kind in BUTTON_UP.items()},
    Quartz.kCGEventOtherMouseDown: ("middle", True),
    Quartz.kCGEventOtherMouseUp: ("middle", False),
}
MOVES = (Quartz.kCGEventMouseMoved, Quartz.kCGEventLeftMouseDragged, Quartz.kCGEventRightMouseDragged)
NAMES = {code: name for name, code in keys.NAMED.items()} | {keys.KEYPAD_ENTER: "enter"}
MAX_TEXT_UNITS = 20


class MacWatcher(EventTap):
    def __init__(self, report: Callable[[InputEvent], None]) -> None:
        self._report = report
        self._layout = keys.read_layout()
        self._lines: dict[Direction, int] = {}
        """How far it has scrolled since the last whole notch. A trackpad sends many small amounts."""
        kinds = (*BUTTONS, *MOVES, Quartz.kCGEventScrollWheel, Quartz.kCGEventKeyDown)
        super().__init__(kinds, self._take, lambda: None)

    def _take(self, kind: int, event: Any) -> bool:
        place, now = Quartz.CGEventGetLocation(event), time.monotonic()
        point = math.floor(place.x), math.floor(place.y)
        held = tuple(name for name, flag in keys.FLAGS.items() if Quartz.CGEventGetFlags(event) & flag)
        if kind in MOVES:
            self._report(MoveEvent(now, point))
        elif kind in BUTTONS:
            self._report(ButtonEvent(now, point, *BUTTONS[kind], held))
        elif kind == Quartz.kCGEventKeyDown:
            self._report(self._key(now, event, held))
        else:
            for direction in self._notches(event):
                self._report(WheelEvent(now, point, direction, held))
        return False

    def _key(self, now: float, event: Any, held: Chord) -> KeyEvent:
        code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
        _, text = Quartz.CGEventKeyboardGetUnicodeString(event, MAX_TEXT_UNITS, None, None)
        # Option writes characters, as AltGr does elsewhere. Arrows and function keys give private ones.
        writes = not {"ctrl", "super"} & {*held} and all(unicodedata.category(c)[0] != "C" for c in text)
        table = self._layout.command if "super" in held else self._layout.plain
        name = NAMES.get(code) or (table[code] if code < len(table) else "")
        if writes and code not in NAMES and (not text or "alt" in held):
            # With no text it is a dead key, whose accent the tap never sees. The recorder then adds a note.
            return KeyEvent(now, (), text)
        return KeyEvent(now, (*held, name) if name else (), text if writes else "")

    def _notches(self, event: Any) -> list[Direction]:
        up = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGScrollWheelEventDeltaAxis1)
        left = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGScrollWheelEventDeltaAxis2)
        if not (up or left):
            return []
        direction: Direction = "up" if up > 0 else "down" if up else "left" if left > 0 else "right"
        # A scroll's first line counts as a notch, so that a short one isn't lost.
        lines = self._lines.get(direction, LINES_TO_A_NOTCH - 1) + abs(up or left)
        self._lines = {direction: lines % LINES_TO_A_NOTCH}
        return [direction] * (lines // LINES_TO_A_NOTCH)
