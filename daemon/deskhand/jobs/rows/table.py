"""Rows as text under a header, whatever file they came from."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from deskhand.core.diagnostics import Mistakes, quoted
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.placeholders import column_id

MAX_ROWS = 1_000_000
HEADER_SEARCH = 50
TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum(me)?:?", re.I)


class Doubtful(str):
    """A cell whose text can't be known for sure. That matters only if the job uses its column."""

    problem: str

    @classmethod
    def of(cls, text: str, problem: str) -> Doubtful:
        cell = cls(text)
        cell.problem = problem
        return cell


class Record(NamedTuple):
    number: int
    """As a spreadsheet numbers it, header and blank rows included."""
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    file: Path
    columns: tuple[str, ...]
    records: list[Record]


class Heading(NamedTuple):
    """A row that might be the header. The greater is the likelier."""

    wanted: int
    width: int
    earliness: int

    @property
    def number(self) -> int:
        return -self.earliness


def find_heading(records: Iterable[Record], wanted: Collection[str], given: int | None) -> Heading | None:
    """A title above the header names fewer of the job's columns than the header does, or is narrower."""
    headings = []
    for number, cells in itertools.islice(records, given or HEADER_SEARCH):
        names = {column_id(cell) for cell in cells} - {""}
        if names and given in (None, number):
            headings.append(Heading(len(names.intersection(wanted)), len(names), -number))
    if given is None and not any(heading.wanted for heading in headings):
        return next((heading for heading in headings if heading.width > 1), max(headings, default=None))
    return max(headings, default=None)


def under_header(
    file: Path, records: Iterator[Record], header: int, wanted: Collection[str], named: bool
) -> Table:
    """`named` says that the job gave the header's number, so that no row above can be one."""
    above = []
    while (record := next(records)).number < header:
        above.append(record)
    names = [" ".join(cell.split()) for cell in record.cells]
    ids = [column_id(name) for name in names]
    known = set(ids) - {""}
    for name, name_id in zip(names, ids, strict=True):
        if name_id in wanted and ids.count(name_id) > 1:
            raise BadInputError(f"{file}, row {header}: two columns are called {quoted(name)}. Rename one.")
    kept = [index for index, name_id in enumerate(ids) if name_id]
    columns = tuple(
        f"{names[i]} ({ids[: i + 1].count(ids[i])})" if ids[i] in ids[:i] else names[i] for i in kept
    )
    mistakes = Mistakes()
    for number, cells in () if named else above:
        if _is_header(cells, known):
            mistakes.add(
                f"{file}, row {number}",
                f"the header could be this row or row {header}. If files were joined, run them one by one; "
                f"if this is a title, write `rows: {{header: {header}}}` in the job.",
            )
    found = []
    for number, cells in records:
        if not "".join(cells).strip() and not any(isinstance(cell, Doubtful) for cell in cells):
            continue
        if _is_header(cells, known):
            mistakes.add(
                f"{file}, row {number}",
                "the header comes again here. Remove this row, if the columns below have the same order.",
            )
        elif extra := next((cell for cell in cells[len(names) :] if cell.strip()), None):
            mistakes.add(
                f"{file}, row {number}",
                f"{quoted(extra)} is beyond the last column. "
                "Name its column, or quote the cell it belongs to.",
            )
        found.append(Record(number, tuple(cells[i] if i < len(cells) else "" for i in kept)))
        require_few_enough(file, len(found))
    if found[1:] and _is_sum(found[-1].cells):
        mistakes.add(
            f"{file}, row {found[-1].number}",
            "this looks like a row of totals. Remove it, or, if it is data, move it above another row.",
        )
    mistakes.refuse()
    return Table(file, columns, found)


def _is_header(cells: Sequence[str], known: set[str]) -> bool:
    """Whether it starts with two of the columns' names: another export may have other columns besides."""
    names = filter(None, map(column_id, cells))
    return (first := next(names, "")) in known and next(names, "") in known - {first}


def _is_sum(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and len(filled) < len(cells) and bool(TOTAL.fullmatch(filled[0]))


def require_few_enough(file: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise BadInputError(f"{file} has over {MAX_ROWS:,} rows. Split it; the ledger spans the parts.")
