"""Checks a table's rows against a job, groups them, and gives them their keys."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from deskhand.core.diagnostics import Mistakes, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.core.keys import typable
from deskhand.jobs.file.analysis import ColumnUse
from deskhand.jobs.file.grammar import MAX_TEXT_LENGTH, RowOptions
from deskhand.jobs.file.job import Job
from deskhand.jobs.file.placeholders import PLACEHOLDER, column_id
from deskhand.jobs.file.values import value_of
from deskhand.jobs.rows.display import as_chosen, left_out, notes_on
from deskhand.jobs.rows.reader import read_rows
from deskhand.jobs.rows.table import Cell, Covered, Record, Table, problem_of

MAY_BE_EMPTY = ("with", "type", "value", "launch")


@dataclass(frozen=True, slots=True)
class Entry:
    """What the steps run once for: a row, or a group of rows."""

    key: str
    label: str
    """What a person knows it by."""
    records: tuple[Record, ...]
    content: str
    """A digest that tells whether a finished row was edited later."""
    parts: tuple[str, ...] = ()
    """Its rows' own keys, where they differ."""

    @property
    def number(self) -> int:
        return self.records[0].number

    @property
    def cells(self) -> Sequence[str]:
        """The first filled cell of each column: a group's shared cells are often on one row only."""
        columns = zip(*(record.cells for record in self.records), strict=True)
        return [next((cell for cell in column if cell.strip()), column[0]) for column in columns]

    def line_keys(self, ids: Sequence[str]) -> list[str]:
        """Returns a key for each record, which stays the same however rows and columns are sorted."""
        occurrences: Counter[str] = Counter()
        keys = []
        for record in self.records:
            content = _digest(sorted(zip(ids, map(_plain, record.cells), strict=True)))
            occurrences[content] += 1
            keys.append(f"{content}#{occurrences[content]}")
        return keys


@dataclass(frozen=True)
class Batch:
    file: Path
    columns: tuple[str, ...]
    entries: list[Entry]
    keying: str
    """How the keys were made. Keys made in another way would not find their rows in the ledger."""
    origin: str = ""
    notes: tuple[str, ...] = ()
    """Where the sheet's display and its content differ, and the job hasn't chosen between them."""

    @cached_property
    def ids(self) -> list[str]:
        return [column_id(name) for name in self.columns]

    def told_apart_by(self, columns: Iterable[str]) -> set[str]:
        """The keys of the entries that no other looks like in these columns, as a target sees them."""
        positions = [self.ids.index(column_id(name)) for name in columns]
        looks = [
            tuple(column_id(cells[at]).replace(" ", "") for at in positions)
            for cells in (entry.cells for entry in self.entries)
        ]
        counts = Counter(looks)
        return {entry.key for entry, look in zip(self.entries, looks, strict=True) if counts[look] == 1}


def read_batch(file: Path, job: Job, uses: Sequence[ColumnUse], mistakes: Mistakes) -> Batch | None:
    wanted: dict[str, tuple[str, object]] = {column_id(use.column): (use.column, use.place) for use in uses}
    for name in filter(None, (job.rows.key, job.rows.group_by)):
        wanted.setdefault(column_id(name), (name, job.file))
    table = read_rows(file, job.rows, wanted)
    index = {column_id(name): position for position, name in enumerate(table.columns)}
    missing = [wanted[name_id] for name_id in wanted if name_id not in index]
    for name, place in missing:
        mistakes.add(place, f"{file} has no column {quoted(name)}. {suggestion(name, table.columns)}")
    if missing:
        return None
    as_text = {column_id(use.column) for use in uses if not use.raw}
    as_text |= {column_id(name) for name in (job.rows.key, job.rows.group_by) if name}
    batch = batch_of(table, job.rows, mistakes)
    skipped = left_out(table, job.rows)
    records = [record for record in as_chosen(table, job.rows).records if record.number not in skipped]
    for name_id in wanted:
        at, raw = index[name_id], name_id not in as_text
        doubts = {problem_of(record.cells[at], raw=raw): record.number for record in reversed(records)}
        for problem in filter(None, doubts):
            mistakes.add(f"{file}, row {doubts[problem]}", f"{quoted(table.columns[at])} {problem}.")
    for use in {(use.column, use.key, use.text, use.of_line, use.always): use for use in uses}.values():
        _check_cells(file, batch.entries, use, index[column_id(use.column)], mistakes)
    return replace(batch, notes=tuple(notes_on(table, job.rows, wanted, as_text)))


def batch_of(table: Table, options: RowOptions, mistakes: Mistakes) -> Batch:
    """Groups the rows and gives them keys. The table must have the columns that `options` names."""
    index = {column_id(name): position for position, name in enumerate(table.columns)}
    content = f"the content of {', '.join(sorted(index))}"
    keying = f"the column “{column_id(options.key)}”" if options.key else content
    if not options.key:  # these settings change the content
        keying += " with raw numbers" * (options.numbers == "raw")
        keying += " with merged cells filled" * (options.merged == "fill")
    entries = _entries(as_chosen(table, options), options, index, mistakes)
    return Batch(table.file, table.columns, entries, keying, table.origin)


def _plain(cell: str) -> str:
    """Normalizes what saving a file again may change: outer spaces, line ends and accents' form."""
    cell = cell.in_key if isinstance(cell, Cell) and cell.in_key is not None else cell
    return unicodedata.normalize("NFC", cell.strip().replace("\r\n", "\n").replace("\r", "\n"))


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(parts)).encode()).hexdigest()[:32]


def _entries(table: Table, options: RowOptions, index: dict[str, int], mistakes: Mistakes) -> list[Entry]:
    key_at, group_at = (index[column_id(name)] if name else None for name in (options.key, options.group_by))
    order = [index[name_id] for name_id in sorted(index)]
    occurrences: Counter[str] = Counter()
    first_with_key: dict[str, tuple[object, int]] = {}
    groups: dict[object, list[Entry]] = {}
    skipped = left_out(table, options)
    for record in table.records:
        place = f"{table.file}, row {record.number}"
        cells = [_plain(cell) for cell in record.cells]
        content = _digest(cells[position] for position in order)
        occurrences[content] += 1  # hidden twins count too, so that another filter gives the same keys
        if record.number in skipped:
            continue
        group = record.number if group_at is None else cells[group_at]
        if blank := [table.columns[at] for at in (key_at, group_at) if at is not None and not cells[at]]:
            fix = _how_to_fill(record.cells[table.columns.index(blank[0])])
            mistakes.add(place, f"{quoted(blank[0])} is empty, and it names the row. {fix}")
            continue
        if key_at is None:
            key, label = f"{content}#{occurrences[content]}", ", ".join(filter(None, cells[:3]))
        else:
            key, label = _digest([cells[key_at]]), cells[key_at]
            if (first := first_with_key.setdefault(key, (group, record.number)))[0] != group:
                mistakes.add(
                    place,
                    f"the key {quoted(label)} is also in row {first[1]}. Remove one of them, choose another "
                    "`key`, or take them together with `group_by`.",
                )
        groups.setdefault(group, []).append(
            Entry(key, group if isinstance(group, str) else label, (record,), content)
        )
    return [members[0] if len(members) == 1 else _group(members) for members in groups.values()]


def _group(members: list[Entry]) -> Entry:
    keys = sorted({member.key for member in members})
    records = tuple(member.records[0] for member in members)
    content = _digest(sorted(member.content for member in members))
    if len(keys) == 1:
        return Entry(keys[0], members[0].label, records, content)
    return Entry(_digest(keys), members[0].label, records, content, tuple(keys))


def _check_cells(file: Path, entries: list[Entry], use: ColumnUse, position: int, mistakes: Mistakes) -> None:
    alone = bool(PLACEHOLDER.fullmatch(use.text))
    for entry in entries:
        cells = [(record.number, record.cells[position]) for record in entry.records]
        if not use.of_line and len(cells) > 1:
            cells = [(number, cell) for number, cell in cells if cell.strip()] or cells
            if other := next((number for number, cell in cells if _plain(cell) != _plain(cells[0][1])), None):
                mistakes.add(
                    f"{file}, row {other}",
                    f"{quoted(use.column)} differs from row {cells[0][0]} of the same group, and {use.place} "
                    "takes one value for the group. Make them agree, or use `for_each`.",
                )
        for number, cell in cells:
            if problem := _unusable(cell, use, alone):
                mistakes.add(f"{file}, row {number}", f"{quoted(use.column)}, for {use.place}: {problem}")


def _how_to_fill(cell: str) -> str:
    if isinstance(cell, Covered) and cell.above:
        return "It is merged with the cell above: write `rows: {merged: fill}` in the job."
    return "Fill it in, or remove the row."


def _unusable(cell: str, use: ColumnUse, alone: bool) -> str | None:
    if len(cell) > MAX_TEXT_LENGTH:
        return f"it is over {MAX_TEXT_LENGTH:,} characters. Shorten it."
    if alone and use.always and use.key not in MAY_BE_EMPTY and not cell.strip():
        return f"it is empty, and `{use.key}` needs a value. {_how_to_fill(cell)}"
    if use.always and use.key == "with" and "\t" in cell:
        return "it holds a tab, which would leave the field. Remove it."
    try:
        if re.search(r"[\x00-\x1f\x7f-\x9f]", cell):
            typable(cell)
        if use.key == "press" and use.always and alone:
            value_of(use.key, use.text, lambda _: cell)
    except BadInputError as error:
        return str(error)
    return None
