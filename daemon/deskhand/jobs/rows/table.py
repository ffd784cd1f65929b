"""Finds the header among a file's rows, and makes a table of the rows under it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from deskhand.core.diagnostics import Mistakes, quoted
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.placeholders import column_id

MAX_ROWS = 1_000_000
HEADER_SEARCH = 50
TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum(me)?:?", re.I)
UNIT = re.compile(r"[(\[]?[$€£¥%][)\]]?|[(\[][^\W\d]{1,4}[)\]]")
Option = TypeVar("Option")


class Cell(str):
    """A cell's displayed text, with the value that is stored behind it."""

    raw: str
    problem: str
    """Why the text can't be trusted. That matters only if the job uses its column."""
    kind: str
    """`number` or `date`, where `raw` is one."""
    in_key: str | None = None
    """The text that ledgers know it by, where an earlier release displayed it otherwise."""

    def __new__(cls, text: str, raw: str | None = None, problem: str = "", kind: str = "") -> Cell:
        cell = super().__new__(cls, text)
        cell.raw, cell.problem, cell.kind = text if raw is None else raw, problem, kind
        return cell


class Covered(str):
    """A cell that was merged into another."""

    above: str
    """The merged cell, if that is in the same column."""


def raw_of(cell: str) -> str:
    return cell.raw if isinstance(cell, Cell) else cell


def problem_of(cell: str, *, raw: bool = False) -> str:
    """Says why its text, or with `raw` its stored value, can't be used."""
    return cell.problem if isinstance(cell, Cell) and not (raw and cell.kind) else ""


class Record(NamedTuple):
    number: int
    """As a spreadsheet numbers it, header and blank rows included."""
    cells: Sequence[str]


class Table(NamedTuple):
    file: Path
    columns: tuple[str, ...]
    records: list[Record]
    origin: str = ""
    """Where in the file it was found, in words."""
    hidden: frozenset[int] = frozenset()
    """The numbers of the rows that a spreadsheet doesn't show."""


class Heading(NamedTuple):
    """A row that might be the header. The greater is the likelier."""

    wanted: int
    width: int
    earliness: int

    @property
    def number(self) -> int:
        return -self.earliness


def find_headings(
    file: Path, readings: Mapping[Option, Iterable[Record]], wanted: Collection[str], given: int | None
) -> dict[Option, Heading]:
    """Returns the likeliest header of each way to read the file: a separator, or a sheet."""
    if found := {way: best for way, rows in readings.items() if (best := _heading(rows, wanted, given))}:
        return found
    raise BadInputError(f"{file} has no header. Put the columns' names in a row above the data.")


def _heading(records: Iterable[Record], wanted: Collection[str], given: int | None) -> Heading | None:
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
    """Makes the table. `named` says that the job gave the header's number, so no row above can be one."""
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
        if not "".join(cells).strip() and not any(map(problem_of, cells)):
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
    if found[1:]:
        _check_ends(file, found[0], found[-1], mistakes)
    mistakes.refuse()
    return Table(file, columns, found, f"header in row {header}")


def _is_header(cells: Sequence[str], known: set[str]) -> bool:
    """Whether it starts with two of the columns' names: another export may have other columns besides."""
    names = filter(None, map(column_id, cells))
    return (first := next(names, "")) in known and next(names, "") in known - {first}


def _check_ends(file: Path, first: Record, last: Record, mistakes: Mistakes) -> None:
    """Refuses a row of units under the header, and one of totals at the end. Both leave some cells empty."""
    top, bottom = ([cell.strip() for cell in record.cells if cell.strip()] for record in (first, last))
    if 0 < len(top) < len(first.cells) and all(map(UNIT.fullmatch, top)):
        mistakes.add(
            f"{file}, row {first.number}",
            "this looks like a row of units. Remove it, or, if it is data, move it below another row.",
        )
    if 0 < len(bottom) < len(last.cells) and TOTAL.fullmatch(bottom[0]):
        mistakes.add(
            f"{file}, row {last.number}",
            "this looks like a row of totals. Remove it, or, if it is data, move it above another row.",
        )


def require_few_enough(file: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise BadInputError(f"{file} has over {MAX_ROWS:,} rows. Split it; the ledger spans the parts.")
