"""A job in the making. Of the screen it holds only words, and the pictures of unnamed icons."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from deskhand.jobs.placeholders import Reference

TYPED_KEYS = ("with", "type")
# Their values are the job's own words, and not the person's or the app's.
FIXED_KEYS = ("press", "scroll", "tag", "image", "nth", "verify", "notches")


@dataclass(frozen=True)
class Spliced:
    """Text with placeholders in it. A plain string is only ever text."""

    parts: tuple[str | Reference, ...]


Text = str | Spliced


@dataclass
class Entry:
    keys: dict[str, Any]
    """As in the job. Empty where there is only something to say."""
    window: str | None = None
    notes: list[str] = field(default_factory=list)
    label: str = ""
    """The name of the field that it fills."""
    picks_data: bool = False
    """Its target is a cell or the like, whose text may come from the rows."""


@dataclass
class Draft:
    entries: list[Entry] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    """Their names."""

    @property
    def empty(self) -> bool:
        return not any(entry.keys for entry in self.entries)


def spliced(text: Text, places: Mapping[str, Reference], pattern: str = "{}") -> Text:
    """Puts a placeholder for each value that stands in the text as `pattern` asks."""
    if not places:
        return text
    values = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    finder = re.compile(pattern.format(f"({values})"))
    parts: list[str | Reference] = []
    for part in text.parts if isinstance(text, Spliced) else (text,):
        if isinstance(part, Reference):
            parts.append(part)
        else:
            parts += [places[p] if odd % 2 else p for odd, p in enumerate(finder.split(part)) if p]
    return Spliced(tuple(parts)) if any(isinstance(part, Reference) for part in parts) else text


def rewritten(value: Any, change: Callable[[Text, tuple[str, ...]], Text], path: tuple[str, ...] = ()) -> Any:
    """`change` is given each text with the keys that lead to it."""
    if isinstance(value, dict):
        return {k: v if k in FIXED_KEYS else rewritten(v, change, (*path, k)) for k, v in value.items()}
    if isinstance(value, list):
        return [rewritten(item, change, path) for item in value]
    return change(value, path) if isinstance(value, str | Spliced) else value
