"""Spreadsheet addresses, such as C4 and A1:C1."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_CELLS = 1000
ADDRESS = r"\$?([A-Za-z]{1,3})\$?([1-9]\d{0,6})"


class Address(NamedTuple):
    column: int
    """Counted from 0."""
    row: int
    """Counted from 1, as the sheet shows it."""

    def __str__(self) -> str:
        return f"{column_letters(self.column)}{self.row}"


def column_index(letters: str) -> int:
    """A is 0, and AA is 26."""
    return sum((ord(c) - ord("A") + 1) * 26**power for power, c in enumerate(reversed(letters.upper()))) - 1


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def addresses(text: str) -> list[list[Address]]:
    """The cells of an address or a range, row by row. Raises ValueError for anything else."""
    if not (match := re.fullmatch(rf"{ADDRESS}(?::{ADDRESS})?", text.strip())):
        raise ValueError("a cell is an address such as C4, a range such as A1:C1, or {row: ..., column: ...}")
    left, right = sorted((column_index(match[1]), column_index(match[3] or match[1])))
    top, bottom = sorted((int(match[2]), int(match[4] or match[2])))
    if (right - left + 1) * (bottom - top + 1) > MAX_CELLS:
        raise ValueError(f"a range has at most {MAX_CELLS} cells. Split it up")
    return [[Address(column, row) for column in range(left, right + 1)] for row in range(top, bottom + 1)]
