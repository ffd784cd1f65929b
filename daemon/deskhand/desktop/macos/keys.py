"""Key names as macOS key codes. A code names a place on the keyboard, so letters depend on the layout."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import NamedTuple

import Quartz

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord
from deskhand.desktop.macos import layout

MODIFIERS = {"ctrl": 0x3B, "alt": 0x3A, "shift": 0x38, "super": 0x37}
FLAGS = {
    "ctrl": Quartz.kCGEventFlagMaskControl,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "shift": Quartz.kCGEventFlagMaskShift,
    "super": Quartz.kCGEventFlagMaskCommand,
}
FUNCTION_KEYS = bytes.fromhex("7A 78 63 76 60 61 62 64 65 6D 67 6F 69 6B 71 6A 40 4F 50 5A")
NAMED = {
    "enter": 0x24,
    "tab": 0x30,
    "space": 0x31,
    "backspace": 0x33,
    "escape": 0x35,
    "menu": 0x6E,
    "insert": 0x72,
    "home": 0x73,
    "pageup": 0x74,
    "delete": 0x75,
    "end": 0x77,
    "pagedown": 0x79,
    "left": 0x7B,
    "right": 0x7C,
    "down": 0x7D,
    "up": 0x7E,
    **{f"f{number}": code for number, code in enumerate(FUNCTION_KEYS, 1)},
}
KEYPAD_ENTER = 0x4C
TIMEOUT = 5.0


class Layout(NamedTuple):
    """Each list is indexed by key code."""

    plain: list[str]
    shifted: list[str]
    command: list[str]
    """Latin even on a Russian layout."""

    def resolve(self, chord: Chord) -> tuple[frozenset[str], int] | None:
        """The modifiers to hold and the key to press, or None where the layout has no such key."""
        *modifiers, key = chord
        if key in NAMED:
            return frozenset(modifiers), NAMED[key]
        tables = [self.command, self.plain] if "super" in modifiers else [self.plain]
        for table in (*tables, self.shifted, *([self.command] if modifiers else [])):
            if key in table:
                held = [*modifiers, "shift"] if table is self.shifted else modifiers
                return frozenset(held), table.index(key)
        return None


def read_layout() -> Layout:
    """Reads the active layout. The key that selects all on a US layout quits the app on a French one."""
    command = [sys.executable, "-I", "-S", layout.__file__]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT, check=True
        )
        return Layout(*json.loads(done.stdout))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise DeskhandError("Can't read the keyboard layout. Switch to another, such as ABC.") from error
