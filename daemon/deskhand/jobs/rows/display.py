"""Where a sheet shows other than it holds: hidden rows, merged cells, and numbers that lose digits or a sign.

The job's `rows` chooses what to do with each. Until it does, the display counts, and a note says so.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from deskhand.core.diagnostics import counted, quoted
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.file.placeholders import column_id
from deskhand.jobs.rows.table import Cell, Covered, Record, Table

MAX_NAMED = 5
NEGATIVE = re.compile(r"[-−–(<▲△]|(?<![a-z])(cr|dr)(?![a-z])", re.I)


def left_out(table: Table, options: RowOptions) -> Collection[int]:
    """Returns the numbers of the rows that the job doesn't want."""
    return table.hidden if options.hidden == "skip" else ()


def as_chosen(table: Table, options: RowOptions) -> Table:
    """Fills merged cells and takes raw numbers, if the job asks for that."""
    if options.merged != "fill" and options.numbers != "raw":
        return table

    def chosen(cell: str, raw: bool) -> str:
        if isinstance(cell, Covered) and options.merged == "fill":
            cell = cell.above
        if not (raw and isinstance(cell, Cell) and cell.kind == "number"):
            return cell
        is_padded = cell.isdecimal() and cell.lstrip("0") == cell.raw  # a code such as 007
        return Cell(cell if is_padded else cell.raw, cell.raw, kind=cell.kind)

    raws = _raw_columns(table, options)
    return table._replace(records=[Record(n, tuple(map(chosen, cells, raws))) for n, cells in table.records])


def _raw_columns(table: Table, options: RowOptions) -> list[bool]:
    """The columns that name rows stay as displayed, or the ledger would lose track of finished ones."""
    names = {column_id(name) for name in (options.key, options.group_by) if name}
    return [options.numbers == "raw" and column_id(name) not in names for name in table.columns]


def notes_on(
    table: Table, options: RowOptions, used: Collection[str], as_text: Collection[str]
) -> Iterator[str]:
    """Yields the notes. `used` are the ids of the job's columns, `as_text` those whose display it uses."""
    skipped = left_out(table, options)
    if skipped:
        yield f"Leaving out {counted(len(skipped), 'hidden row')} of {table.file}."
    elif table.hidden and options.hidden is None:
        yield (
            f"{table.file}, {_rows(sorted(table.hidden))}: hidden or filtered out, and will be entered too. "
            "Choose with `rows: {hidden: skip}` or `include`."
        )
    records = [record for record in table.records if record.number not in skipped]
    for at, (name, raw) in enumerate(zip(table.columns, _raw_columns(table, options), strict=True)):
        if column_id(name) not in used:
            continue
        merged = [number for number, cells in records if isinstance(cells[at], Covered)]
        if merged and options.merged is None:
            yield (
                f"{table.file}, {_rows(merged)}: {quoted(name)} is merged into another cell, and doesn't get "
                "its value. `rows: {merged: fill}` repeats it downwards; `first` leaves it so."
            )
        if column_id(name) in as_text and options.numbers != "displayed" and not raw:
            yield from _number_notes(table, name, [(number, cells[at]) for number, cells in records])


def _number_notes(table: Table, name: str, cells: Sequence[tuple[int, str]]) -> Iterator[str]:
    losses: dict[str, dict[int, Cell]] = {}
    for number, cell in cells:
        if isinstance(cell, Cell) and (loss := loss_in(cell)):
            losses.setdefault(loss, {})[number] = cell
    for loss, found in losses.items():
        first = next(iter(found.values()))
        yield (
            f"{table.file}, {_rows(list(found))}: the display of {quoted(name)} {loss}, so {first.raw} "
            f"will be entered as {quoted(first)}. Choose with `rows: {{numbers: raw}}` or `displayed`."
        )


def loss_in(cell: Cell) -> str:
    """Says what a number's display loses. It compares digits, so it holds for any region's separators."""
    if cell.kind != "number" or cell.problem or cell == cell.raw:
        return ""
    shown = re.sub(r"E[+-]?\d+", "", cell)
    digits = re.sub(r"\D", "", shown)
    if cell.raw.startswith("-") and digits.strip("0") and not NEGATIVE.search(shown):
        return "hides the sign"
    return "" if re.sub(r"\D", "", cell.raw).strip("0") in digits else "rounds the value"


def _rows(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - MAX_NAMED:,} more" if numbers[MAX_NAMED:] else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:MAX_NAMED]))}{more}"
