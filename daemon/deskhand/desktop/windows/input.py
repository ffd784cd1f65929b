"""Pointer and keyboard on Windows, through SendInput.

PyAutoGUI won't do here: it swallows errors, scrolls sideways as upwards, and types only US letters.
"""

from __future__ import annotations

import ctypes
import os
import struct
from collections.abc import Collection
from typing import NamedTuple

import pywintypes
import win32api

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.core.keys import KEY_OF_CHARACTER, Chord, Direction, no_such_key
from deskhand.desktop.backend import Button, InputBackend
from deskhand.desktop.windows import api, processes
from deskhand.desktop.windows.keys import EXTENDED, MODIFIERS, layout, resolve
from deskhand_parsers.geometry import Box, Point

BUTTON_DOWN = {"left": 0x2, "right": 0x8, "middle": 0x20}
BUTTON_UP = {"left": 0x4, "right": 0x10, "middle": 0x40}
WHEEL, SIDEWAYS_WHEEL, NOTCH = 0x800, 0x1000, 120
MOUSE_BUTTONS = (0x1, 0x2, 0x4)
SWAPPED_BUTTONS = 23
CODE_TO_SCAN = 0
IN_A_MENU = 0x4 | 0x8 | 0x10
# Input methods leave their own codes down for good, and so does Unicode typing.
NEVER_RELEASED = {*range(0x15, 0x1B), *range(0x1C, 0x20), 0xE5, 0xE7}
HOLDABLE = [code for code in range(1, 0xE9) if code not in NEVER_RELEASED]


class Key(NamedTuple):
    code: int
    scan: int
    flags: int


class _ThreadInfo(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("flags", ctypes.c_uint32),
        ("windows", ctypes.c_void_p * 6),
        ("caret", ctypes.c_int32 * 4),
    )


class Win32Input(InputBackend[Key]):
    def __init__(self) -> None:
        api.use_real_pixels()
        # A process that was killed in mid-chord leaves its modifiers down.
        self.release([_key(code) for code in MODIFIERS.values() if api.is_down(code)], ())

    def monitors(self) -> list[Box]:
        return [Box(*rect) for _, _, rect in win32api.EnumDisplayMonitors()]

    def position(self) -> Point:
        try:
            x, y = win32api.GetCursorPos()
        except pywintypes.error as error:
            raise NoDesktopError(
                "Windows hides the desktop. Unlock the screen and answer any security prompt."
            ) from error
        return x, y

    def anything_held(self) -> bool:
        return any(map(api.is_down, HOLDABLE))

    def keyboard_is_grabbed(self) -> bool:
        info = _ThreadInfo(ctypes.sizeof(_ThreadInfo))
        return bool(api.dll("user32").GetGUIThreadInfo(0, ctypes.byref(info)) and info.flags & IN_A_MENU)

    def check_reach(self, pid: int | None) -> None:
        if pid is None:
            return
        theirs, ours = processes.integrity_of(pid), processes.integrity_of(os.getpid())
        if theirs is None or ours is None or theirs > ours:
            raise DeskhandError(
                "That window runs as administrator or as another user, so Windows would drop the input. "
                "Start the app normally, or start Deskhand as administrator too."
            )

    def move(self, point: Point) -> None:
        api.dll("user32").SetCursorPos(*point)
        if self.position() != point:  # between monitors of different scale the first move can fall short
            api.dll("user32").SetCursorPos(*point)

    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        if down:
            self._arrive(point)
        # A left-handed mouse swaps what we send, too.
        if button != "middle" and win32api.GetSystemMetrics(SWAPPED_BUTTONS):
            button = "right" if button == "left" else "left"
        api.send_mouse((BUTTON_DOWN if down else BUTTON_UP)[button])

    def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        self._arrive(point)
        for _ in range(notches):  # some apps take any one event for one notch
            api.send_mouse(
                WHEEL if direction in ("up", "down") else SIDEWAYS_WHEEL,
                NOTCH if direction in ("up", "right") else -NOTCH,
            )

    def keys_of_chord(self, chord: Chord) -> list[Key]:
        if (found := resolve(chord)) is None:
            raise no_such_key(chord)
        modifiers, code = found
        return [*(_key(held) for name, held in MODIFIERS.items() if name in modifiers), _key(code)]

    def keys_of_character(self, character: str) -> list[Key]:
        """As Unicode, which no layout, Caps Lock or input method changes."""
        if name := KEY_OF_CHARACTER.get(character):
            return self.keys_of_chord((name,))
        return [
            Key(0, unit, api.KEY_UNICODE)
            for (unit,) in struct.iter_unpack("<H", character.encode("utf-16-le"))
        ]

    def key(self, key: Key, down: bool) -> None:
        api.send_key(key.code, key.scan, key.flags | (0 if down else api.KEY_UP))

    def release(self, keys: Collection[Key], buttons: Collection[Button]) -> None:
        # Even with no press before it, a release of the right button opens a menu.
        super().release(keys, buttons if any(map(api.is_down, MOUSE_BUTTONS)) else ())

    def _arrive(self, point: Point) -> None:
        """A button's event carries no place, and goes wherever the pointer is."""
        self.move(point)
        if self.position() != point:
            raise DeskhandError(f"The pointer didn't stay at {point}. Let go of the mouse and try again.")


def _key(code: int) -> Key:
    # Remote desktop viewers go by the scan code.
    scan = api.dll("user32").MapVirtualKeyExW(code, CODE_TO_SCAN, layout())
    return Key(code, scan, api.KEY_EXTENDED if code in EXTENDED else 0)
