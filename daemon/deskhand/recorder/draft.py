"""A job in the making: Commands with notes. Of the screen it holds only words, and pictures of icons."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from deskhand.core.command import Command
from deskhand.core.secrets import Secrets
from deskhand.core.targets import WindowTitle
from deskhand.jobs.file.placeholders import PLACEHOLDER, Reference

KeyPath = tuple[str, ...]
"""The fields that lead from a Command to one of its texts."""

# A shorter secret would be found inside ordinary words.
MIN_SECRET_LENGTH = 4
MAX_NAME_WORDS = 3


@dataclass(eq=False)
class Entry:
    command: Command
    notes: list[str] = field(default_factory=list)
    label: str = ""
    """The name of the field that it fills."""
    picks_data: bool = False
    """Whether its target is a cell or the like, whose text may come from the rows."""
    from_screen: bool = False
    """Whether its text was read from the field, and not typed as it stands."""
    may_store: bool = False
    """Whether its input might make the app store a row."""
    then_lasts: bool = False
    """Whether its `then` still held when the recording ended, so that the next row couldn't make it true."""
    commit: bool = False
    test: str = ""
    """For a tick, the expression that says whether a row wants it."""

    @property
    def window(self) -> str | None:
        return self.command.window.contains if self.command.window else None

    def update(self, **fields: Any) -> None:
        self.command = self.command.model_copy(update=fields)

    def is_typed(self, path: KeyPath) -> bool:
        return path == ("text",) and self.command.action in ("fill", "type")

    def rewritten(self, change: Callable[[str, KeyPath], str]) -> Entry:
        """Returns a copy in which each text from the person or the app has gone through `change`."""

        def visit(value: Any, path: KeyPath) -> Any:
            if isinstance(value, dict):
                return {key: visit(item, (*path, key)) for key, item in value.items()}
            if isinstance(value, tuple):
                return [visit(item, path) for item in value]
            is_text = path[-1] in ("text", "contains") and path[0] != "window"
            return change(value, path) if value and is_text and self.command.action != "press" else value

        return replace(self, command=Command(**visit(self.command.model_dump(exclude_unset=True), ())))


@dataclass
class Draft:
    """Its texts are as a job file has them: with placeholders, and `$${` for the text `${`."""

    entries: list[Entry] = field(default_factory=list)
    remarks: list[tuple[int, str]] = field(default_factory=list)
    """What was left out, each with the number of entries before it."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    """Their names."""


def escaped(text: str) -> str:
    return text.replace("${", "$${")


def with_placeholders(text: str, places: Mapping[str, Reference], pattern: str = "{}") -> str:
    """Puts a placeholder for each value that stands in a job's text as `pattern` asks."""
    by_form = {escaped(value): str(place) for value, place in places.items()}
    values = "|".join(map(re.escape, sorted(by_form, key=len, reverse=True))) or "(?!)"
    finder = re.compile(f"{pattern.format(f'({values})')}|{PLACEHOLDER.pattern}")
    return finder.sub(lambda found: by_form[found[1]] if found[1] else found[0], text)


class SecretNames:
    """Names the secrets that were typed, and keeps them out of a draft."""

    def __init__(self) -> None:
        self.places: dict[str, Reference] = {}

    def add(self, value: str, label: str) -> None:
        """Names it after its field. A password that is typed twice is one secret."""
        stem = "_".join(re.findall("[a-z]+", label.lower())[:MAX_NAME_WORDS]) or "hidden"
        names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        taken = {place.name for place in self.places.values()}
        self.places.setdefault(value, Reference("secret", next(n for n in names if n not in taken)))

    def shows_in(self, text: str) -> bool:
        return text in self.places or Secrets(self._long).show_in(text)

    def cleaned(self, draft: Draft) -> Draft:
        """Replaces each secret, also where it was typed in the open or repeated on the screen."""
        entries = [self._cleaned(entry) for entry in draft.entries]
        used = "".join(entry.command.model_dump_json() for entry in entries)
        names = [place.name for place in self.places.values() if str(place) in used]
        return Draft(entries, [(at, self._masked(r)) for at, r in draft.remarks], dict(draft.pictures), names)

    def _cleaned(self, entry: Entry) -> Entry:
        def clean(text: str, path: KeyPath) -> str:
            whole = entry.is_typed(path) and self.places.get(text)
            return str(whole) if whole else with_placeholders(escaped(text), self._long)

        cleaned = replace(entry.rewritten(clean), notes=[*map(self._masked, entry.notes)])
        pieces = re.split("|".join(map(re.escape, self._long)) or "(?!)", entry.window or "")
        title = max((piece.strip() for piece in pieces), key=len)
        cleaned.update(window=WindowTitle(contains=escaped(title)) if title else None)
        return cleaned

    def _masked(self, note: str) -> str:
        return re.sub("“[^”]*”", lambda quoted: Secrets(self._long).conceal(quoted[0]), note)

    @property
    def _long(self) -> dict[str, Reference]:
        return {value: place for value, place in self.places.items() if len(value) >= MIN_SECRET_LENGTH}
