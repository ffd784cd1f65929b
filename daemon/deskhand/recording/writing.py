"""A draft as YAML, laid out as a person would write it."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

from deskhand.recording.draft import Draft, Entry, Spliced, Text

WIDTH = 110
PLAIN = re.compile(r"[^\W\d_][\w .'/+()&!-]*(?<! )")
PLAIN_PLACEHOLDERS = re.compile(r"(?=\$|[^\W\d])(?:\$\{[\w .-]+\}|[\w ./-])+(?<! )")
# Deskhand reads these as text, but an editor's YAML checker wouldn't.
NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def job_text(draft: Draft, name: str, remarks: Sequence[str], pictures: str) -> str:
    """`pictures` is their folder, from the job's."""
    placed = [entry for entry in draft.entries if entry.keys and "confirm" not in entry.keys]
    windows = Counter(entry.window for entry in placed)
    common = windows.most_common(1)[0][0] if windows and None not in windows else None
    lines = [line for remark in remarks for line in _comment(remark, "")]
    lines += ["version: 1", f"name: {_scalar(name, False)}"]
    lines += [f"window: {_scalar(common, False)}"] if common else []
    lines.append("steps:")
    for entry in draft.entries:
        lines += _step(entry, common, pictures)
    return "\n".join(lines) + "\n"


def _step(entry: Entry, common: str | None, pictures: str) -> list[str]:
    lines = [line for note in entry.notes for line in _comment(note, "  ")]
    keys = entry.keys | (
        {"window": entry.window} if entry.keys and entry.window not in (None, common) else {}
    )
    for number, (key, value) in enumerate(keys.items()):
        lines.append(f"  {' ' if number else '-'} {key}: {_value(value, pictures, False)}")
    return lines


def _value(value: Any, pictures: str, nested: bool) -> str:
    if isinstance(value, dict):
        inner = {key: f"{pictures}/{item}" if key == "image" else item for key, item in value.items()}
        return "{" + ", ".join(f"{key}: {_value(item, pictures, True)}" for key, item in inner.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_value(item, pictures, True) for item in value) + "]"
    return str(value) if isinstance(value, int) else _scalar(value, nested)


def _scalar(text: Text, nested: bool) -> str:
    parts = text.parts if isinstance(text, Spliced) else (text,)
    written = "".join(part.replace("${", "$${") if isinstance(part, str) else str(part) for part in parts)
    if isinstance(text, Spliced):
        plain = not nested and bool(PLAIN_PLACEHOLDERS.fullmatch(written))
    else:
        plain = bool(PLAIN.fullmatch(written)) and written.lower() not in NOT_TEXT
    return written if plain else '"' + "".join(map(_escaped, written)) + '"'


def _escaped(character: str) -> str:
    return ESCAPES.get(character) or (character if character.isprintable() else f"\\U{ord(character):08x}")


def _comment(note: str, indent: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in note)
    lines = textwrap.wrap(printable, WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{indent}# {line}" for line in lines]
