"""Gathers the pages that a job's `read_table` steps read, so that a row on two of them counts once."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand.actions.grids.pages import agree, joined, merged, overlap, skips_rows
from deskhand.core.command import TableRow
from deskhand.core.diagnostics import quoted
from deskhand.core.errors import DeskhandError
from deskhand.jobs.file.grammar import TableSpec


class Gathered:
    def __init__(self) -> None:
        self._tables: dict[tuple[str | None, ...], list[TableRow]] = {}

    @property
    def rows(self) -> list[TableRow]:
        return [row for table in self._tables.values() for row in table]

    def add(self, spec: TableSpec, page: Sequence[TableRow]) -> None:
        rows = self._tables.get(name := (spec.key, *spec.columns), [])
        if not (size := overlap(rows, page)) and skips_rows(rows, page):
            raise DeskhandError(
                "The row numbers jump between two pages of the table, so rows would be lost.",
                fix="Scroll by fewer `notches`, or write `to_end: true`.",
            )
        rows = joined(rows, page, size)
        self._tables[name] = _unique(rows, spec.key, len(rows) - len(page)) if spec.key else rows


def _unique(rows: Sequence[TableRow], key: str, page_start: int) -> list[TableRow]:
    """The rows without those of the last page that an earlier page had."""
    kept: list[TableRow] = []
    places: dict[str, tuple[int, bool]] = {}
    for index, row in enumerate(rows):
        value, is_new = row.cells[key], index >= page_start
        place, was_new = places.get(value, (len(kept), False))
        if place == len(kept) or key in row.clipped:
            kept.append(row)
        elif not was_new and agree(kept[place], row):
            kept[place] = merged(kept[place], row)
        else:
            raise DeskhandError(
                f"Two rows of the table have the {key} {quoted(value)}, so one would be lost.",
                fix="Choose a `key` that is unique, or leave `key` out.",
            )
        if key not in row.clipped:
            places[value] = place, is_new
    return kept
