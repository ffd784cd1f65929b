"""Watching a person's input on Windows. One thread hears keys and mouse, so their order is the system's."""

from __future__ import annotations

import ctypes
import time
import unicodedata
from collections.abc import Callable
from ctypes import c_int16, c_int32, c_uint16

from deskhand.core.keys import Chord, Direction
from deskhand.desktop.events import ButtonEvent, InputEvent, KeyEvent, MoveEvent, WheelEvent
from deskhand.desktop.windows import keys
from deskhand.desktop.windows.api import dll
from deskhand.desktop.windows.hook import KEYBOARD_HOOK, MOUSE_HOOK, RELEASED, Hooks, KeyDetails
from deskhand.desktop.windows.input import NOTCH

MOVED = 0x200
BUTTONS = {
    message + up: (name, not up)
    for message, name in ((0x201, "left"), (0x204, "right"), (0x207, "middle"), (0x20B, "side"))
    for up in (0, 1)
}
WHEELS: dict[int, tuple[Direction, Direction]] = {0x20A: ("up", "down"), 0x20E: ("right", "left")}
SHIFT, CONTROL, ALT, CAPS_LOCK, UNICODE_KEY = 0x10, 0x11, 0x12, 0x14, 0xE7
# Modifiers, the three locks, and the key that the hotkeys send.
SILENT = {SHIFT, CONTROL, ALT, CAPS_LOCK, 0x90, 0x91, keys.UNASSIGNED}
SILENT |= {*keys.MODIFIERS.values(), *keys.RIGHT_MODIFIERS.values()}
NAMES = {code: name for name, code in keys.NAMED.items()}
ACCENTS = dict(zip("`´'^~¨\"", "\u0300\u0301\u0301\u0302\u0303\u0308\u0308", strict=True))
LEAVE_DEAD_KEYS = 0x4


class _MouseDetails(ctypes.Structure):
    _fields_ = (("x", c_int32), ("y", c_int32), ("unused", c_uint16), ("turn", c_int16))


class Win32Watcher(Hooks):
    def __init__(self, report: Callable[[InputEvent], None]) -> None:
        self._report = report
        self._accent = ""
        self._turned: dict[Direction, int] = {}
        """How far the wheel has turned since the last whole notch. A touchpad sends many small amounts."""
        super().__init__({KEYBOARD_HOOK: self._key, MOUSE_HOOK: self._mouse}, lambda: None)

    def _mouse(self, message: int, address: int) -> bool:
        details, now = _MouseDetails.from_address(address), time.monotonic()
        point = details.x, details.y
        if message == MOVED:
            self._report(MoveEvent(now, point))
        elif message in BUTTONS:
            self._report(ButtonEvent(now, point, *BUTTONS[message], _chord(keys.modifiers_down())))
        elif message in WHEELS:
            direction = WHEELS[message][details.turn < 0]
            # A scroll's first amount counts as a notch, so that a short one isn't lost.
            notches, rest = divmod(self._turned.get(direction, NOTCH - 1) + abs(details.turn), NOTCH)
            self._turned = {direction: rest}
            for _ in range(notches):
                self._report(WheelEvent(now, point, direction, _chord(keys.modifiers_down())))
        return False

    def _key(self, message: int, address: int) -> bool:
        key, down = KeyDetails.from_address(address), keys.modifiers_down()
        if key.flags & RELEASED or key.code in SILENT:
            return False
        text, is_dead = _text_of(key, down) if down <= {"shift"} or "altgr" in down else ("", False)
        accent, self._accent = self._accent, text if is_dead else ""
        if is_dead:
            return False
        if len(composed := unicodedata.normalize("NFC", text + ACCENTS.get(accent, ""))) == 1:
            text = composed
        elif accent and len(text) == 1 and text.isascii():
            text = accent + text.strip()
        plain = (
            chr(key.code) if key.code < 0x5B and chr(key.code).isalnum() else _text_of(key, frozenset())[0]
        )
        name = "" if text and "altgr" in down else NAMES.get(key.code) or plain.lower()
        self._report(KeyEvent(time.monotonic(), (*_chord(down), name) if name else (), text))
        return False


def _chord(down: frozenset[str]) -> Chord:
    return tuple(name for name in keys.MODIFIERS if name in down)


def _text_of(key: KeyDetails, down: frozenset[str]) -> tuple[str, bool]:
    """Returns what the key writes on the layout of the window in front, and whether it is a dead key."""
    if key.code == UNICODE_KEY:  # from an on-screen keyboard
        return chr(key.scan) if chr(key.scan).isprintable() else "", False
    state, units = (ctypes.c_uint8 * 256)(), ctypes.create_string_buffer(16)
    state[SHIFT] = 0x80 * ("shift" in down)
    state[CONTROL] = state[ALT] = 0x80 * ("altgr" in down)
    state[CAPS_LOCK] = dll("user32").GetKeyState(CAPS_LOCK) & 1
    count = dll("user32").ToUnicodeEx(key.code, key.scan, state, units, 8, LEAVE_DEAD_KEYS, keys.layout())
    text = units.raw[: 2 * abs(count)].decode("utf-16-le", "ignore")
    return text if text.isprintable() else "", count < 0
