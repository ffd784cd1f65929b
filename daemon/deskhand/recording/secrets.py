"""Names for what was typed in secret, and keeping it out of the draft."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from deskhand.engine.secrecy import Secrets
from deskhand.jobs.placeholders import Reference
from deskhand.recording.draft import TYPED_KEYS, Draft, Spliced, Text, rewritten, spliced

# A shorter secret would be found inside ordinary words.
SHORTEST_INSIDE = 4
LONGEST_NAME = 3


class Keeper:
    def __init__(self) -> None:
        self._places: dict[str, Reference] = {}

    def placeholder(self, value: str, label: str) -> Spliced:
        """A password that is typed twice is one secret."""
        if value not in self._places:
            stem = "_".join(re.findall("[a-z]+", label.lower())[:LONGEST_NAME]) or "hidden"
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
