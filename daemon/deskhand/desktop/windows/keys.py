"""Key names as Windows' virtual keys, on the layout of the window in front."""

from __future__ import annotations

from ctypes import c_uint16, c_void_p

from deskhand.core.keys import Chord
from deskhand.desktop.windows.api import dll, is_down

MODIFIERS = {"ctrl": 0xA2, "alt": 0xA4, "shift": 0xA0, "super": 0x5B}
RIGHT_MODIFIERS = {"ctrl": 0xA3, "alt": 0xA5, "shift": 0xA1, "super": 0x5C}
NAMED = {
    "backspace": 0x08,
    "tab": 0x09,
    "enter": 0x0D,
    "pause": 0x13,
    "escape": 0x1B,
    "space": 0x20,
    "pageup": 0x21,
    "pagedown": 0x22,
    "end": 0x23,
    "home": 0x24,
    "left": 0x25,
    "up": 0x26,
    "right": 0x27,
    "down": 0x28,
    "insert": 0x2D,
    "delete": 0x2E,
    "menu": 0x5D,
    **{f"f{number}": 0x6F + number for number in range(1, 25)},
}
# Without the flag these are the number pad's keys, and Shift+Home selects nothing while Num Lock is on.
EXTENDED = {*range(0x21, 0x29), 0x2D, 0x2E, 0x5B, 0x5C, 0x5D, 0xA3, 0xA5}
NEEDS_SHIFT = 1
UNASSIGNED = 0xE8


def layout() -> c_void_p:
    """Each program has its own."""
    user32 = dll("user32")
    thread = user32.GetWindowThreadProcessId(c_void_p(user32.GetForegroundWindow()), None)
    return c_void_p(user32.GetKeyboardLayout(thread))


def resolve(chord: Chord) -> tuple[frozenset[str], int] | None:
    """The modifiers to hold and the key to press, or None where the layout has no such key."""
    *modifiers, key = chord
    if key in NAMED:
        return frozenset(modifiers), NAMED[key]
    if modifiers and key.isascii() and key.isalnum():  # shortcuts go by these codes even on a Russian layout
        return frozenset(modifiers), ord(key.upper())
    if ord(key) > 0xFFFF:
        return None
    needs, code = divmod(dll("user32").VkKeyScanExW(c_uint16(ord(key)), layout()) & 0xFFFF, 0x100)
    if needs > NEEDS_SHIFT:  # AltGr, or no key at all
        return (frozenset(), ord(key.upper())) if key.isascii() and key.isalnum() else None
    return frozenset([*modifiers, "shift"] if needs else modifiers), code


def modifiers_down() -> frozenset[str]:
    """Asks which are held. Counting presses goes wrong whenever a release is lost, as at Win+L."""
    right = {name for name, code in RIGHT_MODIFIERS.items() if is_down(code)}
    held = right | {name for name, code in MODIFIERS.items() if is_down(code)}
    # AltGr arrives as Ctrl and the right Alt, and a Polish “ą” must not approve anything.
    return frozenset(held | {"altgr"} if "alt" in right and "ctrl" in held else held)
