"""Turns the values that match one row of a rows file into its columns."""

from __future__ import annotations

from dataclasses import dataclass, replace

from deskhand.actions.selectors import MIN_VALUE_LENGTH
from deskhand.core.diagnostics import quoted
from deskhand.core.targets import RELATIONS
from deskhand.core.text import mentions, same_glyphs, same_literal, text_key
from deskhand.jobs.file.placeholders import Reference, column_id
from deskhand.jobs.rows.table import Record, Table
from deskhand.recorder.conversions import conversion, tick_test
from deskhand.recorder.draft import Draft, Entry, KeyPath, escaped, with_placeholders

# A dollar sign before a placeholder would make it plain text.
WHOLE_WORDS = r"(?<![^\W_])(?<!\$){}(?![^\W_])"
MAX_ROWS_SEARCHED_INSIDE, MAX_ROWS_CONVERTED = 20_000, 200
GIVING_UP = ("Cancel", "Discard", "Don't Save")
DIFFERS = "some of what was entered differs from it"
UNPROVEN = "Nothing was seen that shows the row was stored. Add a `then`, or the row counts as done at once."


@dataclass(frozen=True)
class Bound:
    draft: Draft
    told: str
    """A sentence on what was matched."""
    row: int | None = None
    doubt: str = ""
    """Why that row may not have been stored."""


def with_columns(draft: Draft, table: Table) -> Bound:
    """Puts placeholders for one row's values, and makes the steps fit to run for row after row."""
    record = _best_row(draft, table)
    binder = _Binder(table, record) if record else None
    entries = [binder.bind(entry) for entry in draft.entries] if binder else []
    if not (record and binder and binder.used):
        told = f"Nothing that was entered is in a row of {table.file.name}, so the job uses no column."
        return Bound(draft, told)
    pairs = zip(draft.entries, entries, strict=True)
    first = next(at for at, (old, new) in enumerate(pairs) if new.test or new.command != old.command)
    for entry in entries:
        if entry.then_lasts:
            entry.update(then=None)
    # The earliest step that may store the row: a commit that came too late could enter it twice.
    if commit := next((entry for entry in entries[first:] if entry.may_store), None):
        commit.commit = True
        if not any(entry.command.then for entry in entries[entries.index(commit) :]):
            commit.notes.append(UNPROVEN)
    unused = [name for name in table.columns if name not in binder.used]
    told = f"The values are those of row {record.number} of {table.file.name}."
    told += f" Not used: {', '.join(unused)}." if unused else ""
    astray = [e for e in entries if _is_fixed(e) and column_id(e.label) in map(column_id, unused)]
    for entry in astray:
        entry.notes.append(
            f"Every row gets this text, as it wasn't found in the column {quoted(entry.label)}."
        )
    doubt = DIFFERS if astray else _doubt(entries, commit, table, record, unused)
    return Bound(replace(draft, entries=entries), told, record.number, doubt)


def _doubt(
    entries: list[Entry], commit: Entry | None, table: Table, record: Record, unused: list[str]
) -> str:
    """Says why the row may not be in the app. Marked as done by mistake, it would be lost."""
    used = [at for at, name in enumerate(table.columns) if name not in unused]
    twins = (r for r in table.records if all(r.cells[at] == record.cells[at] for at in used))
    if twin := next((other for other in twins if other.cells != record.cells), None):
        return f"what was entered fits row {twin.number} as well"
    if unused and sum(map(_is_fixed, entries)) >= len(used):
        return DIFFERS
    last = next((entry.command for entry in reversed(entries) if entry.may_store), None)
    pressed = (last and last.target and last.target.text) or ""
    if not (commit and last) or last.text == "escape" or any(same_literal(pressed, w) for w in GIVING_UP):
        return "no step was seen to store it"
    return ""


def _is_fixed(entry: Entry) -> bool:
    return entry.command.action in ("fill", "type", "select") and "${" not in entry.command.text


def _best_row(draft: Draft, table: Table) -> Record | None:
    """Returns the row that has most of what was entered."""
    values = [text for entry in draft.entries for text in _values_of(entry)]
    whole, together = {text_key(value).casefold() for value in values}, "\0".join(values)
    formatted = [e.command for e in draft.entries if e.command.verify in ("date", "number")]

    def fit(record: Record) -> tuple[int, int]:
        found = {cell for cell in record.cells if cell and text_key(cell).casefold() in whole}
        if record.number < MAX_ROWS_SEARCHED_INSIDE:
            found |= {cell for cell in record.cells if len(cell) >= MIN_VALUE_LENGTH and cell in together}
        if record.number < MAX_ROWS_CONVERTED:
            found |= {cell for cell in record.cells for c in formatted if conversion("", cell, c.text)}
        return len(found), sum(map(len, found))

    return max(table.records, key=fit, default=None)


class _Binder:
    def __init__(self, table: Table, record: Record) -> None:
        self._table = table
        self._row = {
            name: cell for name, cell in zip(table.columns, record.cells, strict=True) if "}" not in name
        }
        self._cells = {name: cell for name, cell in self._row.items() if cell.strip()}
        self.used: set[str] = set()

    def bind(self, entry: Entry) -> Entry:
        entry = replace(entry, notes=list(entry.notes))

        def change(text: str, path: KeyPath) -> str:
            if not _is_value(entry, path):
                return self._inside(text) if path[0] == "then" else text
            whole = self._whole(text, entry, entry.is_typed(path))
            entry.from_screen &= not whole
            return whole or self._inside(text)

        if entry.command.action in ("check", "uncheck") and not entry.picks_data:
            entry.test = self._tick_test(entry)
        return entry.rewritten(change)

    def _whole(self, text: str, entry: Entry, typed: bool) -> str | None:
        def is_same(cell: str) -> bool:
            if typed:
                return same_glyphs(text, cell) if entry.from_screen else cell.strip() == text.strip()
            return same_literal(text, cell)

        forms = {n: str(Reference("row", n)) for n, cell in self._cells.items() if is_same(escaped(cell))}
        if typed and not forms:
            forms = {n: form for n, cell in self._cells.items() if (form := conversion(n, cell, text))}
        if not forms:
            return None
        called = [name for name in forms if column_id(name) == column_id(entry.label)]
        name = (called or [name for name in forms if name not in self.used] or [*forms])[0]
        if len(forms) > 1 and not called:
            entry.notes.append(
                f"The columns {' and '.join(map(quoted, forms))} hold the same here. Check which is meant."
            )
        self.used.add(name)
        return forms[name]

    def _inside(self, text: str) -> str:
        cells = reversed(self._cells.items())
        places = {cell: Reference("row", name) for name, cell in cells if len(cell) >= MIN_VALUE_LENGTH}
        result = with_placeholders(text, places, WHOLE_WORDS)
        self.used |= {place.name for place in places.values() if str(place) in result}
        return result

    def _tick_test(self, entry: Entry) -> str:
        """Returns the test of a yes-or-no column that is named in the box's caption, if there is one."""
        for name in sorted((n for n in self._row if mentions(entry.label, n)), key=len, reverse=True):
            column = [record.cells[self._table.columns.index(name)] for record in self._table.records]
            if test := tick_test(name, column, self._row[name], entry.command.action == "check"):
                self.used.add(name)
                return test
        return ""


def _is_value(entry: Entry, path: KeyPath) -> bool:
    """Whether that text may come from the rows: what is typed or chosen, a row's anchor, a clicked cell."""
    action = entry.command.action
    if path[0] == "then" or action in ("confirm", "focus"):
        return False
    if path[0] == "path" or (action == "scroll" and path[0] == "target"):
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
