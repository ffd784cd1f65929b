"""Key names and chords, the same on every layout."""

from __future__ import annotations

import difflib
import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deskhand.core.errors import BadInputError, DeskhandError

Chord = tuple[str, ...]
"""Modifiers in a fixed order, then one key."""
Direction = Literal["up", "down", "left", "right"]

MODIFIER_KEYSYMS = {"ctrl": 0xFFE3, "alt": 0xFFE9, "shift": 0xFFE1, "super": 0xFFEB}
KEYSYMS = {
    "backspace": 0xFF08,
    "tab": 0xFF09,
    "enter": 0xFF0D,
    "pause": 0xFF13,
    "escape": 0xFF1B,
    "home": 0xFF50,
    "left": 0xFF51,
    "up": 0xFF52,
    "right": 0xFF53,
    "down": 0xFF54,
    "pageup": 0xFF55,
    "pagedown": 0xFF56,
    "end": 0xFF57,
    "insert": 0xFF63,
    "menu": 0xFF67,
    "delete": 0xFFFF,
    "space": 0x20,
    **{f"f{number}": 0xFFBD + number for number in range(1, 25)},
}
ALIASES = {
    "control": "ctrl",
    "mod": "super" if sys.platform == "darwin" else "ctrl",
    "option": "alt",
    "win": "super",
    "cmd": "super",
    "return": "enter",
    "esc": "escape",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "plus": "+",
    "minus": "-",
}
_SPELLINGS = {"+": "Plus", "-": "Minus", "pageup": "PageUp", "pagedown": "PageDown"}
KEY_OF_CHARACTER = {"\n": "enter", "\t": "tab"}
UNICODE_KEYSYMS = 0x01000000


class Editing(NamedTuple):
    """The chords that work in any text field."""

    paste: Chord
    line_start: Chord
    line_end: Chord
    text_start: Chord
    text_end: Chord
    copy: Chord


PC_EDITING = Editing(("ctrl", "v"), ("home",), ("end",), ("ctrl", "home"), ("ctrl", "end"), ("ctrl", "c"))
# There Home and End scroll, and leave the caret where it is.
MAC_EDITING = Editing(*(("super", key) for key in ("v", "left", "right", "up", "down", "c")))
EDITING = MAC_EDITING if sys.platform == "darwin" else PC_EDITING


def parse_chord(text: str) -> Chord:
    *modifiers, key = (ALIASES.get(name, name) for name in _names(text))
    for name in modifiers:
        if name not in MODIFIER_KEYSYMS:
            raise BadInputError(f"“{name}” in “{text}” is no modifier. Use ctrl, alt, shift or super.")
    if key in MODIFIER_KEYSYMS or not key:
        raise BadInputError(f"“{text}” lacks a key. Write it like ctrl+s or enter.")
    if key not in KEYSYMS and not (len(key) == 1 and key.isprintable()):
        close = difflib.get_close_matches(key, KEYSYMS, 1)
        fix = (
            f"Did you mean “{close[0]}”?"
            if close
            else "Use one character, or a name such as enter, tab or f5."
        )
        raise BadInputError(f"There is no key called “{key}”. {fix}")
    return (*(name for name in MODIFIER_KEYSYMS if name in modifiers), key)


def parse_held(keys: str | Sequence[str]) -> Chord:
    """Reads the modifiers to hold, written as "ctrl+shift" or as a list."""
    written = _names(keys) if isinstance(keys, str) else [name.strip().lower() for name in keys]
    names = {ALIASES.get(name, name) for name in written} - {""}
    if stray := names - MODIFIER_KEYSYMS.keys():
        raise BadInputError(f"“{min(stray)}” can't be held. Use ctrl, alt, shift or super.")
    return tuple(name for name in MODIFIER_KEYSYMS if name in names)


def spelt(chord: Chord) -> str:
    """Returns it as a menu shows it, such as Ctrl+Z."""
    return "+".join(_SPELLINGS.get(key) or key.title() for key in chord)


def _names(text: str) -> list[str]:
    # A plus sign at the very end is the key itself.
    return re.split(r"\+(?=.)", "".join(text.lower().split()))


def no_such_key(chord: Chord) -> DeskhandError:
    return DeskhandError(
        f"The keyboard layout has no key for {'+'.join(chord)}. Switch to one that has it, or use other keys."
    )


def keysym_of_key(name: str) -> int:
    return MODIFIER_KEYSYMS.get(name) or KEYSYMS.get(name) or keysym_of_character(name)


def keysym_of_character(character: str) -> int:
    if name := KEY_OF_CHARACTER.get(character):
        return KEYSYMS[name]
    code = ord(character)
    return code if code < 0x100 else UNICODE_KEYSYMS + code


def typable(text: str) -> str:
    """The text with its line ends made uniform. Control characters would act as keys, so they are refused."""
    text = re.sub(r"\r\n?", "\n", text)
    for character in text:
        if character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cs"):
            raise BadInputError(f"The text holds U+{ord(character):04X}, which can't be typed. Remove it.")
    return text
