"""Reads a table's rows in view from AT-SPI. xa11y can only list all cells, and a sheet has a billion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from deskhand_parsers.geometry import Box
from deskhand_parsers.tree.bus import CHECKED, ON_SCREEN, App
from deskhand_parsers.tree.nodes import EMBEDDED

_NOTHING = "/org/a11y/atspi/null"
_APPLICATION = "/org/a11y/atspi/accessible/root"
_FIELD_ROLES = ("entry", "text", "combo box", "spin button")
_HEADER_ROLES = ("column header", "table column header", "row header", "table row header")
_MAX_COLUMNS = 64
"""Of a wider table, which is a spreadsheet as a rule, only the columns in view are read."""
_MAX_ROWS = 120
_MAX_DEPTH = 4
_PROBES = 6
_NOWHERE = -(2**30)


class _NoAnswerError(Exception):
    """An object has gone, or lacks what it was asked for."""


def describe_tables(app: App, tables: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """Gives the fields of a TreeTable for each table, given by its path and its window's title."""
    described = []
    for path, window in tables:
        with suppress(_NoAnswerError):
            described.append(_Table(app, path).describe() | {"window": window})
    return described


def _answered(answer: Any) -> Any:
    if answer is None:
        raise _NoAnswerError
    return answer


class _Object:
    """One accessible object."""

    def __init__(self, app: App, path: str) -> None:
        self._app, self.path = app, path

    def call(self, member: str, signature: str | None = None, *arguments: object) -> Any:
        return _answered(self._app.call([self.path], member, signature, *arguments)[0])

    def get(self, member: str) -> Any:
        return _answered(self._app.get([self.path], member)[0])

    def follow(self, member: str, signature: str | None = None, *arguments: object) -> _Object | None:
        """The object that a method answers with."""
        with suppress(_NoAnswerError):
            if (path := self.call(member, signature, *arguments)[1]) != _NOTHING:
                return _Object(self._app, path)
        return None

    def parent(self) -> _Object | None:
        path = self.get("Accessible.Parent")[1]
        return None if path in (_NOTHING, _APPLICATION) else _Object(self._app, path)

    def children(self) -> list[_Object]:
        return [_Object(self._app, path) for _, path in self.call("Accessible.GetChildren")]

    def box(self) -> Box:
        x, y, width, height = self.call("Component.GetExtents", "u", ON_SCREEN)
        return Box(x, y, x + width, y + height)

    def content(self, depth: int = 0) -> tuple[str, str]:
        """Its text, and its kind: `header`, `field` (it is or holds one), `toggle`, `password` or nothing."""
        role = self.call("Accessible.GetRoleName")
        if "password" in role:
            return "", "password"
        kind = "header" if role in _HEADER_ROLES else "field" if role in _FIELD_ROLES else ""
        if role in ("check box", "radio button", "toggle button"):
            return "checked" if self.call("Accessible.GetState")[0] & CHECKED else "unchecked", "toggle"
        has_text = "org.a11y.atspi.Text" in self.call("Accessible.GetInterfaces")
        text = self.call("Text.GetText", "ii", 0, -1) if has_text else ""
        if depth < _MAX_DEPTH and (EMBEDDED in text or not (text or kind == "field")):
            parts = [child.content(depth + 1) for child in self.children()]
            kind = kind or next((own for _, own in parts if own), "")
            if parts:
                return self._with_parts(text, [own for own, _ in parts]), kind
        # A field's name is its label or placeholder, and a sheet's cell is named after its address.
        return text if has_text or kind == "field" else self.get("Accessible.Name"), kind

    def _with_parts(self, text: str, parts: list[str]) -> str:
        """The text with each embedded child's own text in its place."""
        if not text:
            return " ".join(filter(None, parts))
        first, *rest = text.split(EMBEDDED)
        if len(parts) != len(rest):  # browsers list the runs of plain text among the children too
            return first + "".join(self._embedded(index) + after for index, after in enumerate(rest))
        return first + "".join(part + after for part, after in zip(parts, rest, strict=True))

    def _embedded(self, index: int) -> str:
        link = self.follow("Hypertext.GetLink", "i", index)
        child = link and link.follow("Hyperlink.GetObject", "i", 0)
        return child.content(_MAX_DEPTH - 1)[0] if child else EMBEDDED


class _Table:
    def __init__(self, app: App, path: str) -> None:
        self._app, self._table = app, (table := _Object(app, path))
        self._box = table.box()
        self._rows, self._columns = table.get("Table.NRows"), table.get("Table.NColumns")
        self._pane = self._shown_part()

    def describe(self) -> dict[str, Any]:
        row, column = self._cell_in_view()
        rows = self._around(row, self._rows, lambda other: self._is_in_view(other, column))
        columns = list(range(self._columns))
        if is_sheet := self._columns > _MAX_COLUMNS:
            columns = self._around(column, self._columns, lambda other: self._is_in_view(row, other))

        def content(cell: _Object | None) -> tuple[str, str]:
            text, kind = cell.content() if cell else ("", "")
            return text.strip(), kind

        def heading(of: str, index: int) -> str:
            return "" if is_sheet else content(self._table.follow(f"Table.Get{of}Header", "i", index))[0]

        def span(header: _Object | None, cell: _Object | None) -> Box:
            # GTK gives no place for a cell that is out of view, but does for its header.
            boxes = (each.box() for each in (cell, header) if each)
            return next((box for box in boxes if box.x1 > _NOWHERE), Box(0, 0, 0, 0))

        spans = [
            span(self._table.follow("Table.GetColumnHeader", "i", c), self._cell(row, c)) for c in columns
        ]
        bands = [span(None, self._cell(r, column)) for r in rows]
        return {
            "box": self._pane,
            "columns": [[c, heading("Column", c), b.x1, b.x2] for c, b in zip(columns, spans, strict=True)],
            "rows": [[r, heading("Row", r), b.y1, b.y2] for r, b in zip(rows, bands, strict=True)],
            "cells": [
                self._texts(r, columns) if is_sheet else [content(self._cell(r, c)) for c in columns]
                for r in rows
            ],
        }

    def _texts(self, row: int, columns: Sequence[int]) -> list[tuple[str, str]]:
        """A sheet shows hundreds of cells, which hold nothing but text, so a row is asked for at once."""
        places = [(self._table.path, row, column) for column in columns]
        cells = self._app.call_each("Table.GetAccessibleAt", "ii", places)
        texts = self._app.call([_answered(cell)[1] for cell in cells], "Text.GetText", "ii", 0, -1)
        return [(_answered(text).strip(), "") for text in texts]

    def _cell(self, row: int, column: int) -> _Object | None:
        return self._table.follow("Table.GetAccessibleAt", "ii", row, column)

    def _shown_part(self) -> Box:
        """A web page's table is as tall as all its rows, and what holds it cuts it."""
        box, node = self._box, self._table.parent()
        while node:
            with suppress(_NoAnswerError):
                box = box.overlap(outer) if (outer := node.box()).area else box
            node = node.parent()
        return box

    def _is_in_view(self, row: int, column: int) -> bool:
        cell = self._cell(row, column)
        if cell is None:
            return False
        # A hidden row or column has no size, and the ones after it may show.
        box = cell.box()
        return bool(box.overlap(self._pane).area) or (not box.area and self._pane.holds(box[:2]))

    def _cell_in_view(self) -> tuple[int, int]:
        """The row and column of any cell in view, found at a point of the pane or else by bisection."""
        for step in range(1, _PROBES):
            x, y = self._pane.x1 + self._pane.width // 4, self._pane.y2 - step * self._pane.height // _PROBES
            if cell := self._table.follow("Component.GetAccessibleAtPoint", "iiu", x, y, 0):
                index = cell.call("Accessible.GetIndexInParent")
                row, column = (
                    self._table.call(f"Table.Get{of}AtIndex", "i", index) for of in ("Row", "Column")
                )
                found = min(row, column) >= 0 and self._cell(row, column)
                if found and found.box().grown(3).holds((x, y)):
                    return row, column
        low, high = 0, self._rows - 1
        while low < high:
            cell = self._cell(middle := (low + high) // 2, 0)
            low, high = (
                (middle + 1, high) if cell and cell.box().y2 <= self._pane.centre[1] else (low, middle)
            )
        first = (c for c in range(min(self._columns, _MAX_COLUMNS)) if self._is_in_view(low, c))
        return low, next(first, 0)

    @staticmethod
    def _around(start: int, total: int, shows: Callable[[int], bool]) -> list[int]:
        before = takewhile(shows, range(start - 1, max(-1, start - _MAX_ROWS), -1))
        after = takewhile(shows, range(start, min(total, start + _MAX_ROWS)))
        return sorted([*before, *after])
