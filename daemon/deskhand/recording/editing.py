"""What a run of keys leaves in a field."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.desktop.keys import Chord

Key = str | Chord
"""Text, or a key that edits."""

SELECT_ALL, BACKSPACE, DELETE = ("ctrl", "a"), ("backspace",), ("delete",)
MOVES = ("left", "right", "home", "end")


def edits(chord: Chord) -> bool:
    modifiers, key = set(chord[:-1]), chord[-1]
    if key in MOVES:
        return modifiers <= {"ctrl", "shift"}
    return chord in (SELECT_ALL, DELETE) or (key == "backspace" and modifiers <= {"ctrl", "shift"})


def text_left_by(keys: Sequence[Key]) -> str:
    """In a field that was empty."""
    text, caret, anchor = "", 0, 0
    for key in keys:
        start, end = sorted((caret, anchor))
        if key == SELECT_ALL:
            anchor, caret = 0, len(text)
        elif isinstance(key, tuple) and key[-1] in MOVES:
            collapses = start < end and key in (("left",), ("right",))
            caret = (start if key == ("left",) else end) if collapses else _moved(text, caret, key)
            anchor = anchor if "shift" in key else caret
        else:
            if isinstance(key, tuple) and start == end:
                way = "right" if key == DELETE else "left"
                start, end = sorted((caret, _moved(text, caret, (*key[:-1], way))))
            added = key if isinstance(key, str) else ""
            text = text[:start] + added + text[end:]
            caret = anchor = start + len(added)
    return text


def tidied(keys: Sequence[Key]) -> list[Key]:
    """Characters joined, and slips that Backspace took back left out."""
    result: list[Key] = []
    for key in keys:
        last = result[-1] if result else None
        if isinstance(last, str) and isinstance(key, str):
            result[-1] = last + key
        elif isinstance(last, str) and key == BACKSPACE and len(last) > 1:
            result[-1] = last[:-1]
        elif isinstance(last, str) and key == BACKSPACE:
            result.pop()
        else:
            result.append(key)
    return result


def _moved(text: str, caret: int, chord: Chord) -> int:
    key = chord[-1]
    if key in ("home", "end"):
        return 0 if key == "home" else len(text)
    passed = text[:caret][::-1] if key == "left" else text[caret:]
    jump = re.match(r"\W*\w*" if "ctrl" in chord else ".?", passed, re.S)
    assert jump is not None
    return caret + (-1 if key == "left" else 1) * jump.end()
