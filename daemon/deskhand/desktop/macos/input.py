"""Pointer and keyboard on macOS, as Quartz events.

PyAutoGUI won't do here: its double click is two single ones, and its chords can lose their modifiers.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import Quartz

from deskhand.core.keys import KEY_OF_CHARACTER, Chord, Direction, no_such_key
from deskhand.core.polling import poll
from deskhand.desktop.backend import Button, InputBackend
from deskhand.desktop.macos import keys, windows
from deskhand.desktop.macos.permissions import require_permissions
from deskhand_parsers.geometry import Box, Point

BUTTONS = {
    "left": Quartz.kCGMouseButtonLeft,
    "right": Quartz.kCGMouseButtonRight,
    "middle": Quartz.kCGMouseButtonCenter,
}
BUTTON_DOWN = {
    "left": Quartz.kCGEventLeftMouseDown,
    "right": Quartz.kCGEventRightMouseDown,
    "middle": Quartz.kCGEventOtherMouseDown,
}
BUTTON_UP = {
    "left": Quartz.kCGEventLeftMouseUp,
    "right": Quartz.kCGEventRightMouseUp,
    "middle": Quartz.kCGEventOtherMouseUp,
}
CAPS_LOCK, FN = 0x39, 0x3F
# Both count as down while they are merely on.
HOLDABLE = [code for code in range(0x7F) if code not in (CAPS_LOCK, FN)]
LINES_TO_A_NOTCH = 3
# Events are only queued, so the pointer arrives a moment later.
ARRIVAL_TIMEOUT = 0.3
EVENT_PAUSE = 0.005


class Key(NamedTuple):
    code: int
    flag: int = 0
    """What a modifier adds to the events while it is down."""
    text: str = ""


class MacInput(InputBackend[Key]):
    def __init__(self) -> None:
        require_permissions()
        # A state of our own keeps Caps Lock out of our events, and our modifiers out of the person's.
        self._source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
        # Each event would otherwise mute the real mouse and keyboard, and so the stop chord, for 0.25 s.
        Quartz.CGEventSourceSetLocalEventsSuppressionInterval(self._source, 0.0)
        # The first key event loads the layout, which may happen only on the main thread.
        Quartz.CGEventCreateKeyboardEvent(self._source, 0, False)
        self._layout = keys.Layout([], [], [])
        self._flags = 0
        self._dragging = False
        # A process that was killed in mid-chord leaves its modifiers down.
        self.release([_modifier(name) for name, code in keys.MODIFIERS.items() if _is_down(code)], ())

    def monitors(self) -> list[Box]:
        return windows.monitors()

    def position(self) -> Point:
        place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return math.floor(place.x), math.floor(place.y)

    def anything_held(self) -> bool:
        state = Quartz.kCGEventSourceStateHIDSystemState
        return any(map(_is_down, HOLDABLE)) or any(
            Quartz.CGEventSourceButtonState(state, n) for n in range(3)
        )

    def keyboard_is_grabbed(self) -> bool:
        return windows.menu_is_open()

    def check_reach(self, pid: int | None) -> None:
        require_permissions()  # they can be taken away at any time

    def move(self, point: Point) -> None:
        kind = Quartz.kCGEventLeftMouseDragged if self._dragging else Quartz.kCGEventMouseMoved
        self._post(Quartz.CGEventCreateMouseEvent(self._source, kind, point, BUTTONS["left"]))
        poll(lambda: self.position() == point, ARRIVAL_TIMEOUT, EVENT_PAUSE)

    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        kind = (BUTTON_DOWN if down else BUTTON_UP)[button]
        event = Quartz.CGEventCreateMouseEvent(self._source, kind, point, BUTTONS[button])
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, nth)
        self._dragging = down
        self._post(event)

    def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        self.move(point)
        lines = LINES_TO_A_NOTCH if direction in ("up", "left") else -LINES_TO_A_NOTCH
        wheels = (lines, 0) if direction in ("up", "down") else (0, lines)
        for _ in range(notches):
            unit = Quartz.kCGScrollEventUnitLine
            self._post(Quartz.CGEventCreateScrollWheelEvent(self._source, unit, 2, *wheels))

    @contextmanager
    def keyboard(self) -> Iterator[None]:
        self._layout = keys.read_layout()
        yield

    def keys_of_chord(self, chord: Chord) -> list[Key]:
        if (found := self._layout.resolve(chord)) is None:
            raise no_such_key(chord)
        modifiers, code = found
        return [*(_modifier(name) for name in keys.MODIFIERS if name in modifiers), Key(code)]

    def keys_of_character(self, character: str) -> list[Key]:
        """Apps go by the event's text. Remote viewers go by its key, so that is right where it can be."""
        if name := KEY_OF_CHARACTER.get(character):
            return self.keys_of_chord((name,))
        if self._layout.resolve((character,)) is None:
            return [Key(0, text=character)]
        *modifiers, key = self.keys_of_chord((character,))
        return [*modifiers, key._replace(text=character)]

    def key(self, key: Key, down: bool) -> None:
        self._flags = self._flags | key.flag if down else self._flags & ~key.flag
        event = Quartz.CGEventCreateKeyboardEvent(self._source, key.code, down)
        if key.text:
            Quartz.CGEventKeyboardSetUnicodeString(event, len(key.text.encode("utf-16-le")) // 2, key.text)
        self._post(event)

    def _post(self, event: Any) -> None:
        Quartz.CGEventSetFlags(event, self._flags)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        time.sleep(EVENT_PAUSE)


def _modifier(name: str) -> Key:
    return Key(keys.MODIFIERS[name], keys.FLAGS[name])


def _is_down(code: int) -> bool:
    return bool(Quartz.CGEventSourceKeyState(Quartz.kCGEventSourceStateHIDSystemState, code))
