"""Joining the pages that `read_table` reads, so that a row on two of them counts once."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand.core.command import TableRow
from deskhand.core.diagnostics import quoted
from deskhand.core.errors import DeskhandError
from deskhand.jobs.file.grammar import TableSpec


class Gathered:
    def __init__(self) -> None:
        self._tables: dict[tuple[str | None, ...], dict[object, TableRow]] = {}

    @property
    def rows(self) -> list[TableRow]:
        return [row for table in self._tables.values() for row in table.values()]

    def add(self, spec: TableSpec, page: Sequence[TableRow]) -> None:
        table = self._tables.setdefault((spec.key, *spec.columns), {})
        if spec.key is None:
            start = len(table) - _overlap(table, page)
            keys: list[object] = list(range(start, start + len(page)))
        else:
            keys = [row.cells[spec.key] for row in page]
        for position, (key, row) in enumerate(zip(keys, page, strict=True)):
            earlier = table.get(key, row)
            if key in keys[:position] or not _agree(earlier, row):
                raise DeskhandError(
                    f"Two rows of the table have the {spec.key} {quoted(key)}, so one would be lost.\n"
                    "Choose a `key` that is unique, or leave `key` out."
                )
            table[key] = min(earlier, row, key=lambda reading: len(reading.clipped))


def _overlap(table: dict[object, TableRow], page: Sequence[TableRow]) -> int:
    """How many of the page's first rows are the table's last."""
    for size in range(min(len(table), len(page)), 0, -1):
        pairs = [(table[len(table) - size + n], page[n]) for n in range(size)]
        if all(_agree(*pair) for pair in pairs) and any(_comparable(*pair) for pair in pairs):
            return size
    return 0


def _comparable(first: TableRow, second: TableRow) -> set[str]:
    return first.cells.keys() - {*first.clipped, *second.clipped}


def _agree(first: TableRow, second: TableRow) -> bool:
    """A cell that was cut off is no evidence either way, unless it reads differently at both sightings."""
    both_clipped = set(first.clipped) & set(second.clipped)
    return all(first.cells[name] == second.cells[name] for name in _comparable(first, second) | both_clipped)
