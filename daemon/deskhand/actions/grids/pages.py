"""Joins the pages of a table, so that a row on two of them counts once."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from deskhand.core.command import TableRow
from deskhand.core.errors import DeskhandError

_FEWEST_FOR_ROUGH = 4


def overlap(rows: Sequence[TableRow], page: Sequence[TableRow]) -> int:
    """How many of the page's first rows are the table's last. Raises if like rows make that unknowable."""
    sizes = []
    for size in range(min(len(rows), len(page)), 0, -1):
        pairs = list(zip(rows[-size:], page, strict=False))
        numbers = [old.number == new.number for old, new in pairs if old.number and new.number]
        if all(agree(*pair) for pair in pairs) and (
            any(numbers) or any(_is_evidence(*pair) for pair in pairs)
        ):
            if numbers and all(numbers):
                return size
            sizes.append(size)
    if _gap(rows, page) == 0:
        return 0
    if len(sizes) > 1 and 2 * sizes[1] >= sizes[0]:
        raise DeskhandError(
            "Rows of the table are so alike that it isn't clear how far its pages overlap.",
            fix="Also read a column that tells them apart.",
        )
    return sizes[0] if sizes else _rough_overlap(rows, page)


def _rough_overlap(rows: Sequence[TableRow], page: Sequence[TableRow]) -> int:
    """An overlap in which a few rows were read differently the second time, if there is exactly one."""
    sizes = [
        size
        for size in range(_FEWEST_FOR_ROUGH, min(len(rows), len(page)) + 1)
        if sum(agree(*pair) and _is_evidence(*pair) for pair in zip(rows[-size:], page, strict=False))
        >= 0.7 * size
    ]
    return sizes[0] if len(sizes) == 1 else 0


def skips_rows(rows: Sequence[TableRow], page: Sequence[TableRow]) -> bool:
    """Whether the row numbers show that rows lie between the table's end and the page."""
    return (_gap(rows, page) or 0) > 0


def follows_on(rows: Sequence[TableRow], page: Sequence[TableRow]) -> bool:
    """Whether the row numbers show that the page begins right after the table's end."""
    return _gap(rows, page) == 0


def joined(rows: Sequence[TableRow], page: Sequence[TableRow], size: int) -> list[TableRow]:
    """The rows with the page after them, of which the first `size` are the rows' last."""
    start = len(rows) - size
    both = list(map(merged, rows[start:], page))
    # Where two sightings differ, the one at a page's edge may have been cut unnoticed.
    if size > 1 and not agree(rows[start], page[0]):
        both[0] = rows[start]
    if 1 < size < len(page) and not agree(rows[-1], page[size - 1]):
        both[-1] = page[size - 1]
    return [*rows[:start], *both, *page[size:]]


def merged(first: TableRow, second: TableRow) -> TableRow:
    """One row from two sightings, each cell from the better one. Sure readings that differ are in doubt."""

    def flaws(row: TableRow, name: str) -> int:
        return 2 * (name in row.clipped) + (name in row.doubtful)

    best = {name: second if flaws(second, name) < flaws(first, name) else first for name in first.cells}
    torn = {name for name in _comparable(first, second) if first.cells[name] != second.cells[name]}
    return TableRow(
        cells={name: row.cells[name] for name, row in best.items()},
        clipped=tuple(name for name, row in best.items() if name in row.clipped),
        doubtful=tuple(name for name, row in best.items() if name in (*row.doubtful, *torn)),
        number=second.number or first.number,
    )


def agree(first: TableRow, second: TableRow) -> bool:
    """Whether two sightings can be of one row. A flawed cell counts only if it is cut off in both."""
    is_sliced = any(len(row.clipped) == len(row.cells) for row in (first, second))
    both_clipped = set() if is_sliced else set(first.clipped) & set(second.clipped)
    return all(first.cells[name] == second.cells[name] for name in _comparable(first, second) | both_clipped)


def _comparable(first: TableRow, second: TableRow) -> set[str]:
    """The columns that were read surely both times, or else alike."""
    doubted = {
        name for name in (*first.doubtful, *second.doubtful) if first.cells[name] != second.cells[name]
    }
    return first.cells.keys() - {*first.clipped, *second.clipped, *doubted}


def _is_evidence(first: TableRow, second: TableRow) -> bool:
    return bool(_comparable(first, second)) or first.cells == second.cells


def _gap(rows: Sequence[TableRow], page: Sequence[TableRow]) -> int | None:
    """How many numbers lie between the two, or None unless both are numbered without a jump."""
    old, new = (
        [row.number - at for at, row in enumerate(part) if row.number] for part in (rows[-len(page) :], page)
    )
    if not (old and new) or any(a != b for part in (old, new) for a, b in pairwise(part)):
        return None
    return new[0] - old[0] - len(rows[-len(page) :])
