"""What a spreadsheet shows of its contents and of its selection, and its headers as things to click."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from deskhand.actions.grids.addresses import CellFinder
from deskhand.actions.grids.layout import Column, Grid, Row
from deskhand.actions.grids.sheets import find_sheet
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.reading import read_value
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_in_scope
from deskhand.core.cells import Address, addresses, column_letters
from deskhand.core.errors import NotFoundError
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View
from deskhand.language.cells import Area, Axis
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.readback import ink_lines
from deskhand_parsers.screen import Element

LEAST_STEP = 12  # levels between a lit header and the others
LOWEST_TEXT = 4


def sheet_in_front(runner: StepRunner, view: View) -> Grid | None:
    """The spreadsheet in the window that has the keyboard, if the command may act there."""
    window = view.snapshot.window(view.snapshot.focus)
    in_scope = window in windows_in_scope(view.snapshot, runner.command.window)
    return find_sheet(runner.reader, view, window) if window and in_scope else None


def the_sheet(runner: StepRunner, view: View) -> Grid:
    """As `sheet_in_front`, for a probe."""
    if sheet := sheet_in_front(runner, view):
        return sheet
    raise Miss("The sheet is no longer in front", "See what the app asks.", NotFoundError)


def filled_cells(sheet: Grid, area: Area) -> list[tuple[Row, Column]]:
    """Returns the area's cells that are in view and show something, row by row."""
    image = sheet.view.snapshot.frame.image
    rows = [row for row in _whole_rows(sheet) if area.rows is None or row.number in area.rows]
    columns = [column for column in sheet.columns if area.columns is None or column.place in area.columns]
    return [
        (row, column)
        for row in rows
        for column in columns
        if any(ink.height >= LOWEST_TEXT for ink in ink_lines(image, sheet.box(row, column).grown(-2)))
    ]


def texts_in(reader: ScreenReader, sheet: Grid, area: Area) -> dict[Address, str]:
    """Returns the best reading of each of those cells. It is the parse's, where that keeps them apart."""
    texts = {}
    for cell in filled_cells(sheet, area):
        box = sheet.box(*cell)
        near = [
            w for e in sheet.elements if e.box.overlap(box).area for w in e.words if w.box.overlap(box).area
        ]
        words = [word for word in near if word.box.share_inside(box) > 0.2]
        if words and all(word.box.share_inside(box.grown(2)) > 0.8 for word in words):
            texts[address_of(*cell)] = " ".join(word.text for word in words)
        elif text := reader.examine_cell(sheet.view.snapshot, box.grown(-1)).text:
            texts[address_of(*cell)] = text
    return texts


def address_of(row: Row, column: Column) -> Address:
    return Address(column.place or 0, row.number or 0)


def header(runner: StepRunner, sheet: Grid, axis: Axis, number: int) -> Locator:
    """Scrolls a row or a column into view, and returns the locator for its header."""
    near = address_of(_whole_rows(sheet)[1], sheet.columns[1])
    finder = CellFinder(runner, near._replace(row=number) if axis == "row" else near._replace(column=number))
    place, name = finder.bring_into_view(), number if axis == "row" else column_letters(number)

    def find(view: View) -> Element:
        grid, row, column = place if view is place.grid.view else finder.find(view)
        box = _row_header(grid, row) if axis == "row" else _column_header(grid, column)
        return Element("td", box, label=f"{axis} {name}", role="header")

    return Locator.by(find, place.grid.view)


def shows_selection(reader: ScreenReader, sheet: Grid, area: Area) -> bool:
    """Whether just the area's headers are lit, or the name box names its only cell."""
    rows, columns = _headers(sheet)
    if _are_lit(sheet, rows, area.rows) and _are_lit(sheet, columns, area.columns):
        return True
    cell = current_cell(reader, sheet)
    return cell is not None and area == Area.between(cell, cell)


def current_cell(reader: ScreenReader, sheet: Grid) -> Address | None:
    """Reads the name box, which stands above the first columns, or else the two headers that are lit."""
    above = [e for e in sheet.elements if 0 < sheet.header.y1 - e.box.centre[1] < 5 * sheet.header.height]
    above.sort(key=lambda e: (e.box.x1 > sheet.columns[0].right, -e.box.y1, e.box.x1))
    for element in above[:1]:
        value = read_value(reader, sheet.view.snapshot, element, r"[A-Z]{1,3}[1-9]\d{0,6}")
        with suppress(ValueError):
            if not value.doubt:
                return addresses(value.text)[0][0]
    row, column = ([n for n in each if _are_lit(sheet, each, [n])] for each in _headers(sheet))
    return Address(column[0], row[0]) if len(row) == len(column) == 1 else None


def _headers(sheet: Grid) -> tuple[dict[int, Box], dict[int, Box]]:
    """Those of the whole rows, and of the whole columns."""
    return (
        {row.number or 0: _row_header(sheet, row) for row in _whole_rows(sheet)},
        {column.place or 0: _column_header(sheet, column) for column in sheet.columns[:-1]},
    )


def _are_lit(sheet: Grid, headers: Mapping[int, Box], wanted: Sequence[int] | None) -> bool:
    """Whether the wanted headers have one colour, and all others another. None wants them all."""
    crop = sheet.view.snapshot.crop
    colours = {n: np.median(crop(box.grown(-2)).reshape(-1, 3), axis=0) for n, box in headers.items()}
    inside = [colour for number, colour in colours.items() if wanted is None or number in wanted]
    outside = [colour for number, colour in colours.items() if wanted is not None and number not in wanted]
    if not inside:
        return False
    if not outside:
        return bool(np.ptp(inside, axis=0).max() <= LEAST_STEP)
    plain = np.median(outside, axis=0)
    lit = [bool(np.abs(colour - plain).max() > LEAST_STEP) for colour in (*inside, *outside)]
    return lit == [True] * len(inside) + [False] * len(outside)


def _whole_rows(sheet: Grid) -> list[Row]:
    return [row for row in sheet.rows if row.number and not row.sliced]


def _row_header(sheet: Grid, row: Row) -> Box:
    return Box(sheet.header.x1, row.top, sheet.columns[0].left, row.bottom)


def _column_header(sheet: Grid, column: Column) -> Box:
    return Box(column.left, sheet.header.y1, column.right, sheet.header.y2)
