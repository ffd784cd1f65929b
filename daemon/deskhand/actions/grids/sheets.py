"""Finds a spreadsheet by its two strips of headers, so that no border, colour or long text can mislead."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from deskhand.actions.grids.cells import in_sequence
from deskhand.actions.grids.layout import LOWEST_ROW, NARROWEST_COLUMN, Column, Grid, Row
from deskhand.core.cells import column_index, column_letters
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.rules import level_edges, upright_edges
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

WHOLE = 0.85
"""The share of a strip that a rule crosses, and a letter's or a digit's stroke doesn't."""
_AS_LETTERS = str.maketrans("01l|", "OIII")


def find_sheet(reader: ScreenReader, view: View, window: Window) -> Grid | None:
    """Finds a grid whose columns have letters and whose rows have numbers."""
    texts = [e for e in view.elements_in(window) if e.text and e.tag not in FIELD_TAGS]
    for letters in in_lines((e for e in texts if re.fullmatch("[A-Z]{1,3}", e.text)), lambda e: e.box):
        if _counts_up([column_index(e.text) for e in letters]) and (
            numbers := _numbers_beside(texts, letters)
        ):
            return _sheet(reader, view, window, texts, letters, numbers)
    return None


def _counts_up(places: Sequence[int]) -> bool:
    steps = [later - earlier for earlier, later in pairwise(places)]
    return steps.count(1) >= max(2, len(steps) / 2)


def _numbers_beside(texts: Sequence[Element], letters: Sequence[Element]) -> list[Element]:
    """Returns the leftmost column of rising numbers before the letters. A filter leaves gaps in it."""
    x, y = letters[0].box.centre
    digits = [e for e in texts if e.text.isdecimal() and e.box.y1 > y and e.box.centre[0] < x]
    for one in sorted(digits, key=lambda e: e.box.centre[0]):
        own = [e for e in digits if abs(e.box.centre[0] - one.box.centre[0]) < one.box.height]
        own.sort(key=lambda e: e.box.y1)
        if _counts_up([int(e.text) for e in own]):
            return own
    return []


def _sheet(
    reader: ScreenReader,
    view: View,
    window: Window,
    texts: Sequence[Element],
    letters: Sequence[Element],
    numbers: Sequence[Element],
) -> Grid | None:
    image, middle = view.snapshot.frame.image, int(median(e.box.centre[1] for e in letters))
    ink = Box.around(e.lines[0].box if e.lines else e.box for e in numbers)
    levels = level_edges(image, Box(ink.x1 - 3, middle, ink.x2 + 3, window.box.y2).overlap(window.box), WHOLE)
    if not levels:
        return None
    top, bottom = 2 * middle - levels[0][0], levels[0][0]
    uprights = upright_edges(image, Box(ink.x2, top + 2, window.box.x2, bottom - 1), WHOLE)
    if not uprights:
        return None
    left = max(window.box.x1, 2 * ink.centre[0] - uprights[0][0])
    heads = [Box(a[1], top, b[0], bottom) for a, b in pairwise(uprights) if b[0] - a[1] >= NARROWEST_COLUMN]
    sides = [Box(left, a[1], uprights[0][0], b[0]) for a, b in pairwise(levels) if b[0] - a[1] >= LOWEST_ROW]

    def places(boxes: list[Box], last: Element, place_of: Callable[[str], int | None]) -> dict[Box, int]:
        """Takes the parse's readings where their neighbours bear them out, and reads the others again."""
        boxes = [box for box in boxes if box.x1 <= last.box.x2 + 4 and box.y1 <= last.box.y2 + 4]
        found = in_sequence(
            [place_of("".join(e.text for e in texts if b.holds(e.box.centre))) for b in boxes]
        )
        if None in found:
            again = (
                place or place_of(reader.examine_cell(view.snapshot, box.grown(-1)).text)
                for box, place in zip(boxes, found, strict=True)
            )
            found = in_sequence(list(again))
        return {box: place for box, place in zip(boxes, found, strict=True) if place}

    columns = [
        Column(column_letters(place - 1), box.x1, box.x2, True, place - 1)
        for box, place in places(heads, letters[-1], _column_number).items()
    ]
    rows = [Row(box.y1, box.y2, False, n) for box, n in places(sides, numbers[-1], _row_number).items()]
    if len(columns) < 2 or len(rows) < 2:
        return None
    usual = median(row.bottom - row.top for row in rows)
    rows = [r._replace(sliced=r in (rows[0], rows[-1]) and r.bottom - r.top < usual - 3) for r in rows]
    header = Box(left, top, columns[-1].right, bottom)
    # The last column may be cut by the pane's edge, unless there is room after it.
    may_go_on = window.box.x2 - header.x2 < 2 * max(column.right - column.left for column in columns)
    return Grid(view, window, header, tuple(columns), tuple(rows), may_go_on, is_sheet=True)


def _column_number(text: str) -> int | None:
    letters = text.translate(_AS_LETTERS).upper()
    return column_index(letters) + 1 if re.fullmatch("[A-Z]{1,3}", letters) else None


def _row_number(text: str) -> int | None:
    return int(text) if text.isdecimal() else None


def with_texts(reader: ScreenReader, sheet: Grid) -> Grid:
    """Adds a spreadsheet's exact texts, if the accessibility tree has the same cells in view."""
    rows = [row for row in sheet.rows if row.number]
    for table in reader.tables(sheet.window):
        by_address = {
            (row.place + 1, column.place): cell.text
            for row, cells in zip(table.rows, table.cells, strict=True)
            for column, cell in zip(table.columns, cells, strict=True)
            if cell.kind != "header"
        }
        addresses = {
            (row, column): (row.number or 0, column.place or 0) for row in rows for column in sheet.columns
        }
        is_same = table.window == sheet.window.title and all(
            str(line.place + 1) == line.heading for line in table.rows if line.heading
        )
        if is_same and all(address in by_address for address in addresses.values()):
            texts = {cell: by_address[address] for cell, address in addresses.items()}
            return replace(sheet, rows=tuple(rows), texts=texts)
    return sheet
