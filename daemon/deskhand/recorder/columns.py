"""Turns the values that match one row of a rows file into its columns."""

from __future__ import annotations

from dataclasses import replace

from deskhand.actions.selectors import MIN_VALUE_LENGTH
from deskhand.core.diagnostics import quoted
from deskhand.core.targets import RELATIONS
from deskhand.core.text import same_literal, text_key
from deskhand.jobs.file.placeholders import Reference, column_id
from deskhand.jobs.rows.table import Record, Table
from deskhand.recorder.draft import Draft, Entry, KeyPath, escaped, with_placeholders

# A dollar sign before a placeholder would make it plain text.
WHOLE_WORDS = r"(?<![^\W_])(?<!\$){}(?![^\W_])"
MAX_ROWS_SEARCHED_INSIDE = 20_000


def with_columns(draft: Draft, table: Table) -> tuple[Draft, str]:
    """Returns the draft with placeholders for the columns, and a sentence on what was matched."""
    record = _best_row(draft, table)
    pairs = zip(table.columns, record.cells, strict=True) if record else ()
    binder = _Binder({name: cell for name, cell in pairs if cell.strip() and "}" not in name})
    entries = [binder.bind(entry) for entry in draft.entries]
    if not (record and binder.used):
        return draft, f"Nothing that was entered is in a row of {table.file.name}, so the job uses no column."
    unused = [name for name in table.columns if name not in binder.used]
    told = f"The values are those of row {record.number} of {table.file.name}."
    return replace(draft, entries=entries), told + (f" Not used: {', '.join(unused)}." if unused else "")


def _best_row(draft: Draft, table: Table) -> Record | None:
    """Returns the row that has most of what was entered."""
    values = [text for entry in draft.entries for text in _values_of(entry)]
    whole, together = {text_key(value).casefold() for value in values}, "\0".join(values)

    def fit(record: Record) -> tuple[int, int]:
        found = {cell for cell in record.cells if cell and text_key(cell).casefold() in whole}
        if record.number < MAX_ROWS_SEARCHED_INSIDE:
            found |= {cell for cell in record.cells if len(cell) >= MIN_VALUE_LENGTH and cell in together}
        return len(found), sum(map(len, found))

    return max(table.records, key=fit, default=None)


class _Binder:
    def __init__(self, cells: dict[str, str]) -> None:
        self._cells = cells
        self.used: set[str] = set()

    def bind(self, entry: Entry) -> Entry:
        entry = replace(entry, notes=list(entry.notes))

        def change(text: str, path: KeyPath) -> str:
            if _is_value(entry, path):
                return self._whole(text, entry, entry.is_typed(path)) or self._inside(text)
            return self._inside(text) if path[0] == "then" else text

        return entry.rewritten(change)

    def _whole(self, text: str, entry: Entry, typed: bool) -> str | None:
        names = [
            name
            for name, cell in self._cells.items()
            if (escaped(cell).strip() == text.strip() if typed else same_literal(text, escaped(cell)))
        ]
        if not names:
            return None
        called = [name for name in names if column_id(name) == column_id(entry.label)]
        name = (called or [name for name in names if name not in self.used] or names)[0]
        if len(names) > 1 and not called:
            entry.notes.append(
                f"The columns {' and '.join(map(quoted, names))} hold the same here. Check which is meant."
            )
        self.used.add(name)
        return str(Reference("row", name))

    def _inside(self, text: str) -> str:
        cells = reversed(self._cells.items())
        places = {cell: Reference("row", name) for name, cell in cells if len(cell) >= MIN_VALUE_LENGTH}
        result = with_placeholders(text, places, WHOLE_WORDS)
        self.used |= {place.name for place in places.values() if str(place) in result}
        return result


def _is_value(entry: Entry, path: KeyPath) -> bool:
    """Whether that text may come from the rows: what is typed or chosen, a row's anchor, a clicked cell."""
    action = entry.command.action
    if path[0] == "then" or action in ("confirm", "menu", "focus"):
        return False
    if action == "scroll" and path[0] == "target":
        return False
    own_text = path[-1] == "text" and not set(path) & set(RELATIONS)
    return path == ("text",) or "row_with" in path or (entry.picks_data and own_text)


def _values_of(entry: Entry) -> list[str]:
    values = []

    def collect(text: str, path: KeyPath) -> str:
        if _is_value(entry, path):
            values.append(text)
        return text

    entry.rewritten(collect)
    return values
