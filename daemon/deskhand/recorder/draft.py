"""A job in the making, with its secrets named and kept out.

Of the screen it holds only words, and the pictures of unnamed icons.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from deskhand.core.secrets import Secrets
from deskhand.jobs.file.placeholders import Reference

TYPED_KEYS = ("with", "type")
# Their values are the job's own words, and not the person's or the app's.
FIXED_KEYS = ("press", "scroll", "tag", "image", "nth", "verify", "notches")
# A shorter secret would be found inside ordinary words.
SHORTEST_INSIDE = 4
MAX_NAME_LENGTH = 3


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


class SecretNames:
    def __init__(self) -> None:
        self._places: dict[str, Reference] = {}

    def placeholder(self, value: str, label: str) -> Spliced:
        """A password that is typed twice is one secret."""
        if value not in self._places:
            stem = "_".join(re.findall("[a-z]+", label.lower())[:MAX_NAME_LENGTH]) or "hidden"
            names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
            free = (
                place for name in names if (place := Reference("secret", name)) not in self._places.values()
            )
            self._places[value] = next(free)
        return Spliced((self._places[value],))

    def shows_in(self, text: str) -> bool:
        return text in self._places or Secrets(list(self._long)).show_in(text)

    def cleaned(self, draft: Draft) -> Draft:
        """A secret may also have been typed where it showed, or be repeated on the screen."""

        def clean(text: Text, path: tuple[str, ...]) -> Text:
            if path and path[0] in TYPED_KEYS and isinstance(text, str) and text in self._places:
                return Spliced((self._places[text],))
            return spliced(text, self._long)

        conceal = Secrets(list(self._long)).conceal
        entries = [
            replace(
                entry,
                keys=rewritten(entry.keys, clean),
                window=entry.window and self._without_secrets(entry.window),
                notes=[re.sub("“[^”]*”", lambda quoted: conceal(quoted[0]), note) for note in entry.notes],
            )
            for entry in draft.entries
        ]
        used = repr(entries)
        names = [place.name for place in self._places.values() if repr(place) in used]
        return Draft(entries, dict(draft.pictures), names)

    def _without_secrets(self, title: str) -> str | None:
        pieces = spliced(title, self._long)
        parts = pieces.parts if isinstance(pieces, Spliced) else [title]
        return max((part.strip() for part in parts if isinstance(part, str)), key=len, default="") or None

    @property
    def _long(self) -> dict[str, Reference]:
        return {value: place for value, place in self._places.items() if len(value) >= SHORTEST_INSIDE}
