"""Places in files, and the mistakes found at them."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.errors import BadInputError
from deskhand.core.text import quote

MAX_SHOWN = 30
MAX_QUOTE_LENGTH = 60


@dataclass(frozen=True)
class SourceLocation:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Mistakes:
    """Gathers them, so that one check reports several."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def add(self, place: object, problem: str) -> None:
        self._found[f"{place}: {problem}"] = None

    def refuse(self) -> None:
        lines = list(self._found)
        if len(lines) > MAX_SHOWN:
            lines[MAX_SHOWN:] = [f"…and {len(lines) - MAX_SHOWN:,} more."]
        if len(lines) > 1:
            raise BadInputError("\n".join([f"{len(self._found):,} mistakes:", *lines]))
        if lines:
            raise BadInputError(lines[0])


def quoted(text: object) -> str:
    """Quotes a part of a user's file, which is kept shorter than a caption."""
    return quote(text, MAX_QUOTE_LENGTH)


def suggestion(name: str, known: Iterable[str]) -> str:
    by_lower = {candidate.casefold(): candidate for candidate in known}
    if close := difflib.get_close_matches(name.casefold()[:MAX_QUOTE_LENGTH], by_lower, 1):
        return f"Did you mean {quoted(by_lower[close[0]])}?"
    return f"Use one of: {', '.join(list(by_lower.values())[:MAX_SHOWN])}." if by_lower else "Remove it."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tell(text: str) -> None:
    """To stderr. Cells and window titles may hold escape sequences, which a terminal would obey."""
    print("".join(c if c.isprintable() or c in "\n\t" else " " for c in text), file=sys.stderr)
