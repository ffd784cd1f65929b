"""What apps usually call a command in each language, and its usual chord. See usual.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from deskhand.core.keys import Chord, parse_chord
from deskhand.core.text import same_caption
from deskhand.desktop import system

LANGUAGES = ("en", "de", "es", "fr", "pt")
# There the same keys end a program, or go to another machine whose apps can't be known.
NO_GUESSING = frozenset({"terminal", "remote_desktop"})


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("usual.toml").read_text("utf-8"))


def captions_of(key: str, language: str = "en") -> list[str]:
    """Returns the usual captions of a goal in all languages, that language's first.

    The app's language need not be the person's. A key that the table lacks has none.
    """
    entry, order = _table().get(key, {}), dict.fromkeys((language, *LANGUAGES))
    return list(dict.fromkeys(name for each in order if each in entry for name in entry[each].split("|")))


def is_called(key: str, caption: str) -> bool:
    """Whether the caption is one of the usual ones for that goal."""
    return any(same_caption(caption, usual) for usual in captions_of(key))


def chord_for(key: str, kinds: Sequence[str]) -> Chord | None:
    """Returns this system's usual chord in an app of those kinds, or None where that would be a guess."""
    if NO_GUESSING.intersection(kinds):
        return None
    entry = _table().get(key, {})
    chords = entry.get(system.name(), entry.get("chords", {}))
    return next((parse_chord(chords[kind]) for kind in (*kinds, "any") if kind in chords), None)
