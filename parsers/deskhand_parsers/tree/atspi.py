"""Asks AT-SPI itself for what xa11y doesn't give: a table's rows in view, and places within a window.

xa11y can only list all of a table's children, and a sheet has a billion.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from deskhand_parsers.geometry import Box

_NOTHING = "/org/a11y/atspi/null"
_APPLICATION = "/org/a11y/atspi/accessible/root"
_EMBEDDED = "\ufffc"
_FIELD_ROLES = ("entry", "text", "combo box", "spin button")
_HEADER_ROLES = ("column header", "table column header", "row header", "table row header")
_MAX_COLUMNS = 64
"""Of a wider table, which is a spreadsheet as a rule, only the columns in view are read."""
_MAX_ROWS = 120
_MAX_DEPTH = 4
_PROBES = 6
_ON_SCREEN, _IN_WINDOW = 0, 1
_NOWHERE = -(2**30)
_CHECKED = 1 << 4


def describe_tables(tables: Sequence[tuple[Any, str]]) -> list[dict[str, Any]]:
    """Gives the fields of a TreeTable for each of xa11y's table nodes, given with its window's title."""
    if not tables:
        return []
    described = []
    with open_bus() as bus:
        for node, window in tables:
            with suppress(DBusErrorResponse):  # it has gone, or only calls itself a table
                table = _Table(_Object(bus, node.raw["bus_name"], node.raw["object_path"]))
                described.append(table.describe() | {"window": window})
    return described


def boxes_in_window(nodes: Sequence[Any]) -> list[Box]:
    """Where xa11y's nodes lie, counted from their window's corner."""
    with open_bus() as bus:
        return [_Object(bus, node.raw["bus_name"], node.raw["object_path"]).box(_IN_WINDOW) for node in nodes]


def open_bus() -> Any:
    with open_dbus_connection("SESSION") as session:
        ask = new_method_call(DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus"), "GetAddress")
        (address,) = unwrap_msg(session.send_and_get_reply(ask))
    return open_dbus_connection(address)


class _Object:
    """One accessible object."""

    def __init__(self, bus: Any, name: str, path: str) -> None:
        self._bus, self._name, self.path = bus, name, path

    def call(self, member: str, signature: str | None = None, *arguments: object) -> Any:
        interface, method = member.split(".")
        message = new_method_call(self._address(interface), method, signature, arguments)
        return unwrap_msg(self._bus.send_and_get_reply(message))[0]

    def get(self, member: str) -> Any:
        interface, name = member.split(".")
        return unwrap_msg(self._bus.send_and_get_reply(Properties(self._address(interface)).get(name)))[0][1]

    def follow(self, member: str, signature: str | None = None, *arguments: object) -> _Object | None:
        """The object that a method answers with."""
        with suppress(DBusErrorResponse):
            if (path := self.call(member, signature, *arguments)[1]) != _NOTHING:
                return _Object(self._bus, self._name, path)
        return None

    def parent(self) -> _Object | None:
        path = self.get("Accessible.Parent")[1]
        return None if path in (_NOTHING, _APPLICATION) else _Object(self._bus, self._name, path)

    def children(self) -> list[_Object]:
        return [_Object(self._bus, self._name, path) for _, path in self.call("Accessible.GetChildren")]

    def box(self, origin: int = _ON_SCREEN) -> Box:
        x, y, width, height = self.call("Component.GetExtents", "u", origin)
        return Box(x, y, x + width, y + height)

    def content(self, depth: int = 0) -> tuple[str, str]:
        """Its text, and its kind: `header`, `field` (it is or holds one), `toggle`, `password` or nothing."""
        role = self.call("Accessible.GetRoleName")
        if "password" in role:
            return "", "password"
        kind = "header" if role in _HEADER_ROLES else "field" if role in _FIELD_ROLES else ""
        if role in ("check box", "radio button", "toggle button"):
            return "checked" if self.call("Accessible.GetState")[0] & _CHECKED else "unchecked", "toggle"
        has_text = "org.a11y.atspi.Text" in self.call("Accessible.GetInterfaces")
        text = self.call("Text.GetText", "ii", 0, -1) if has_text else ""
        if depth < _MAX_DEPTH and (_EMBEDDED in text or not (text or kind == "field")):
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
        first, *rest = text.split(_EMBEDDED)
        if len(parts) != len(rest):  # browsers list the runs of plain text among the children too
            return first + "".join(self._embedded(index) + after for index, after in enumerate(rest))
        return first + "".join(part + after for part, after in zip(parts, rest, strict=True))

    def _embedded(self, index: int) -> str:
        link = self.follow("Hypertext.GetLink", "i", index)
        child = link and link.follow("Hyperlink.GetObject", "i", 0)
        return child.content(_MAX_DEPTH - 1)[0] if child else _EMBEDDED

    def _address(self, interface: str) -> Any:
        return DBusAddress(self.path, self._name, f"org.a11y.atspi.{interface}")


class _Table:
    def __init__(self, table: _Object) -> None:
        self._table, self._box = table, table.box()
        self._rows, self._columns = table.get("Table.NRows"), table.get("Table.NColumns")
        self._pane = self._shown_part()

    def describe(self) -> dict[str, Any]:
        row, column = self._cell_in_view()
        rows = self._around(row, self._rows, lambda other: self._is_in_view(other, column))
        columns = list(range(self._columns))
        if is_sheet := self._columns > _MAX_COLUMNS:
            columns = self._around(column, self._columns, lambda other: self._is_in_view(row, other))

        def content(cell: _Object | None) -> tuple[str, str]:
            if cell is None:
                return "", ""
            # A sheet shows hundreds of cells, and holds nothing but text.
            text, kind = (cell.call("Text.GetText", "ii", 0, -1), "") if is_sheet else cell.content()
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
            "cells": [[content(self._cell(r, c)) for c in columns] for r in rows],
        }

    def _cell(self, row: int, column: int) -> _Object | None:
        return self._table.follow("Table.GetAccessibleAt", "ii", row, column)

    def _shown_part(self) -> Box:
        """A web page's table is as tall as all its rows, and what holds it cuts it."""
        box, node = self._box, self._table.parent()
        while node:
            with suppress(DBusErrorResponse):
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
