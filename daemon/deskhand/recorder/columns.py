"""Turning the values that match one row of a rows file into its columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deskhand.core.diagnostics import quoted
from deskhand.core.text import same_literal
from deskhand.jobs.file.placeholders import Reference, column_id
from deskhand.jobs.rows.table import Table
from deskhand.recorder.draft import TYPED_KEYS, Draft, Entry, Spliced, Text, rewritten, spliced

# Inside longer text, a shorter value would be found by chance.
SHORTEST_INSIDE = 3
# A dollar sign before a placeholder would make it plain text.
WHOLE_WORDS = r"(?<![^\W_])(?<!\$){}(?![^\W_])"
MAX_SEARCH = 20_000


def bound(draft: Draft, table: Table) -> tuple[Draft, str]:
    """With a sentence on what was matched."""
    values = [text for entry in draft.entries for text in _values_of(entry)]
    whole, together = {_key(value) for value in values}, "\0".join(values)

    def fit(cells: Sequence[str], deep: bool) -> tuple[int, int]:
        found = {cell for cell in cells if cell and _key(cell) in whole}
        if deep:
            found |= {cell for cell in cells if len(cell) >= SHORTEST_INSIDE and cell in together}
        return len(found), sum(map(len, found))

    numbered = enumerate(table.records)
    _, record = max(numbered, key=lambda pair: fit(pair[1].cells, pair[0] < MAX_SEARCH), default=(0, None))
    pairs = zip(table.columns, record.cells, strict=True) if record else ()
    binder = _Binder({name: cell for name, cell in pairs if cell.strip() and "}" not in name})
    entries = [binder.bind(entry) for entry in draft.entries]
    if not (record and binder.used):
        return draft, f"Nothing that was entered is in a row of {table.file.name}, so the job uses no column."
    unused = [name for name in table.columns if name not in binder.used]
    told = f"The values are those of row {record.number} of {table.file.name}."
    return replace(draft, entries=entries), told + (f" Not used: {', '.join(unused)}." if unused else "")


class _Binder:
    def __init__(self, cells: dict[str, str]) -> None:
        self._cells = cells
        self.used: set[str] = set()

    def bind(self, entry: Entry) -> Entry:
        notes = list(entry.notes)

        def change(text: Text, path: tuple[str, ...]) -> Text:
            if _is_value(entry, path):
                text = self._whole(text, path[0] in TYPED_KEYS, entry.label, notes)
            elif path[:1] != ("then",):
                return text
            return self._inside(text)

        return replace(entry, keys=rewritten(entry.keys, change), notes=notes)

    def _whole(self, text: Text, typed: bool, label: str, notes: list[str]) -> Text:
        if not isinstance(text, str):
            return text
        names = [
            n
            for n, cell in self._cells.items()
            if (cell.strip() == text.strip() if typed else same_literal(text, cell))
        ]
        called = [name for name in names if column_id(name) == column_id(label)]
        if not names:
            return text
        name = (called or [name for name in names if name not in self.used] or names)[0]
        if len(names) > 1 and not called:
            notes.append(
                f"The columns {' and '.join(map(quoted, names))} hold the same here. Check which is meant."
            )
        self.used.add(name)
        return Spliced((Reference("row", name),))

    def _inside(self, text: Text) -> Text:
        cells = reversed(self._cells.items())
        places = {cell: Reference("row", name) for name, cell in cells if len(cell) >= SHORTEST_INSIDE}
        result = spliced(text, places, WHOLE_WORDS)
        if isinstance(result, Spliced):
            self.used |= {
                part.name for part in result.parts if isinstance(part, Reference) and part.space == "row"
            }
        return result


def _is_value(entry: Entry, path: tuple[str, ...]) -> bool:
    if path[0] in ("then", "over", "confirm", "menu", "focus"):
        return False
    own_text = path[-1] in (path[0], "text", "visible") and not set(path) & {
        "inside",
        "right_of",
        "left_of",
        "above",
        "below",
    }
    return path[0] in (*TYPED_KEYS, "option") or "row_with" in path or (entry.picks_data and own_text)


def _values_of(entry: Entry) -> list[str]:
    values = []

    def collect(text: Text, path: tuple[str, ...]) -> Text:
        if isinstance(text, str) and _is_value(entry, path):
            values.append(text)
        return text

    rewritten(entry.keys, collect)
    return values


def _key(text: str) -> str:
    return "".join(text.split()).casefold()
