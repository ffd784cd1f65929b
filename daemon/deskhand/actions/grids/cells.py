"""Reads the cells of a grid, and turns the tree's tables into grids."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

from deskhand.actions.grids.layout import Column, Grid, Row, as_text, without_filter_row
from deskhand.actions.reading import Value, exact, read_value, settle
from deskhand.actions.scope import windows_over
from deskhand.core.text import same_literal
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.rules import upright_edges
from deskhand_parsers.ocr.doubts import Examined, Font
from deskhand_parsers.ocr.readback import ink_lines
from deskhand_parsers.screen import FIELD_TAGS, Element, Window
from deskhand_parsers.tree.alignment import find_placement
from deskhand_parsers.tree.reader import TreeTable

Cells = dict[tuple[Row, Column], Value]

# Tk leaves out a character that would not fit, so text that leaves less of its column free may be cut.
LEAST_ROOM = 13
SMALLEST_ICON = 12
FONT_SAMPLES = 8


def read_cells(
    reader: ScreenReader,
    grid: Grid,
    rows: Sequence[Row],
    columns: Mapping[Column, str | None],
) -> Cells:
    """Reads those rows in those columns, each of which may have a pattern."""
    places = [(row, column) for row in rows for column in columns]
    if grid.texts is not None:
        masked = Value("", doubt="masked")
        return {
            at: exact(grid.texts[at], "tree", _pattern(grid.texts[at], columns[at[1]]))
            if at in grid.texts
            else masked
            for at in places
        }
    font = _font(reader, grid, list(columns))
    return {at: _read_cell(reader, grid, *at, font, columns[at[1]]) for at in places}


def is_cut_by_pane(grid: Grid, column: Column) -> bool:
    """Whether a side of the pane runs through the text of the first or the last column."""
    named = [each for each in grid.columns if each.name]
    if grid.texts is not None or grid.is_sheet or column not in (named[0], named[-1]):
        return False
    image, rows = grid.view.snapshot.frame.image, [row for row in grid.rows if not row.sliced]
    inks = [
        ink
        for row in rows
        for ink in ink_lines(image, grid.box(row, column)._replace(y1=row.top + 3, y2=row.bottom - 3))
    ]
    at_left = column == named[0] and sum(ink.x1 <= column.left for ink in inks) > 1
    return at_left or (
        column == named[-1] and grid.may_go_on and any(ink.x2 >= column.right - 1 for ink in inks)
    )


def with_row_numbers(reader: ScreenReader, grid: Grid) -> Grid:
    """Numbers the rows by the unnamed first column, if it counts upwards."""
    if grid.texts is not None or not grid.rows or grid.columns[0].name:
        return grid
    snapshot, first = grid.view.snapshot, grid.columns[0]
    texts = [reader.examine_cell(snapshot, grid.box(row, first).grown(-1)).text for row in grid.rows]
    numbers = in_sequence([int(text) if text.isdecimal() else None for text in texts])
    if numbers[:2] == [None, 1] and not texts[0]:  # what stands above row 1 without a number is no data
        grid, numbers = replace(grid, rows=grid.rows[1:]), numbers[1:]
    return replace(
        grid, rows=tuple(row._replace(number=n) for row, n in zip(grid.rows, numbers, strict=True))
    )


def in_sequence(numbers: Sequence[int | None]) -> list[int | None]:
    """Keeps the numbers that their neighbours bear out, and mends one that was misread between two of them.

    Rows and columns may be hidden, so a number is never guessed across a jump.
    """
    offsets = [None if number is None else number - index for index, number in enumerate(numbers)]
    counts = Counter(offset for offset in offsets if offset is not None)
    rising = [
        number
        if number is not None
        and (counts[number - index] > 1 or _lies_between(numbers[max(0, index - 1) : index + 2], number))
        else None
        for index, number in enumerate(numbers)
    ]
    mended = []
    for index, number in enumerate(rising):
        before = [n - at for at, n in enumerate(rising[:index]) if n is not None][-1:]
        after = [n - at for at, n in enumerate(rising) if n is not None and at > index][:1]
        mended.append(
            index + before[0] if before and before == after else index + 1 if after == [1] else number
        )
    return mended


def grids_in_tree(reader: ScreenReader, view: View, window: Window) -> list[Grid]:
    """The window's tables as the accessibility tree has them. Only those with a text on the screen count."""
    tables = reader.tables(window)
    own = [table for table in tables if table.window == window.title] or tables
    grids = (_grid_of(table, view, window) for table in own if table.rows and table.columns)
    return [grid for grid in grids if grid]


def with_cell_text(reader: ScreenReader, found: Proposal) -> Proposal:
    """Gives a text in a table its exact value. A parse leaves that out, since tables can be huge."""
    text, view = found.target, found.view
    if not text or text.value is not None or not view.screen.node_at(text.box.centre, "table"):
        return found
    for grid in grids_in_tree(reader, view, found.window):
        for cell, value in (grid.texts or {}).items() if grid.is_aligned else ():
            inside = [e for e in grid.elements if e.text and grid.box(*cell).holds(e.box.centre)]
            if inside == [as_text(text)] and value and not cell[0].sliced:
                return replace(found, target=replace(text, value=value))
    return found


def _lies_between(three: Sequence[int | None], number: int) -> bool:
    return len(three) == 3 and (three[0] or number) < number < (three[2] or number)


def _pattern(text: str, pattern: str | None) -> str | None:
    """A column's pattern says nothing about its empty cells."""
    return pattern if text else None


def _font(reader: ScreenReader, grid: Grid, columns: Sequence[Column]) -> Font:
    """What the cells with digits show of the font, those in the wanted columns first."""
    inside = [e for e in grid.elements if e.tag in ("td", "text") and grid.body.holds(e.box.centre)]
    wanted = [e for e in inside if any(c.left <= e.box.centre[0] < c.right for c in columns)]
    samples = sorted(dict.fromkeys([*wanted, *inside]), key=lambda e: "0" not in e.text)[:FONT_SAMPLES]
    seen: list[Examined] = [reader.examine_cell(grid.view.snapshot, element.box) for element in samples]
    heights = [each.font.cap_height for each in seen if each.font.cap_height and not each.flaw]
    zeros = [each.font.marks_zero for each in seen if "0" in each.text]
    return Font(
        median(heights) if heights else None,
        2 * sum(map(bool, zeros)) > len(zeros) if len(zeros) > 2 else None,
    )


def _read_cell(
    reader: ScreenReader, grid: Grid, row: Row, column: Column, font: Font, pattern: str | None
) -> Value:
    snapshot, whole = grid.view.snapshot, grid.box(row, column)
    parts = [
        e for e in grid.elements if whole.holds(e.box.centre) and e.box.share_inside(whole.grown(3)) > 0.8
    ]
    words = [element for element in parts if element.text]
    if fields := [e for e in parts if e.tag in FIELD_TAGS and e.box.width < whole.width - 4]:
        return read_value(reader, snapshot, fields[0], _pattern(fields[0].text, pattern))
    if not words and (toggles := [e for e in parts if _is_tick_box(e, whole)]):
        return Value("checked" if "checked" in toggles[0].state else "unchecked")
    box = _beside_icons(whole.grown(-1), parts, words)
    examined = reader.examine_cell(snapshot, box, font)
    inks = ink_lines(snapshot.frame.image, box)
    if (
        row.sliced
        or examined.text.endswith(("…", "..."))
        or (column.ruled and any(_may_go_on(grid, whole, ink) for ink in inks))
        or windows_over(snapshot, grid.window, box)
    ):
        return Value(examined.text, doubt="cut_off")
    if words and not examined.text:  # too faint for a careful reading
        return Value(" ".join(word.text for word in words), doubt="unclear")
    return settle(examined, _pattern(examined.text, pattern))


def _may_go_on(grid: Grid, cell: Box, ink: Box) -> bool:
    """Whether text leaves too little of its cell free. In a sheet, it runs on over the rule."""
    if not grid.is_sheet:
        return ink.width > cell.width - LEAST_ROOM
    image, inner = grid.view.snapshot.frame.image, cell.grown(-3)
    near = [x for x, room in ((cell.x1, ink.x1 - cell.x1), (cell.x2, cell.x2 - ink.x2)) if room < LEAST_ROOM]
    return ink.x2 >= cell.x2 - 1 or not all(
        upright_edges(image, inner._replace(x1=x - 3, x2=x + 3), 1) for x in near
    )


def _is_tick_box(element: Element, cell: Box) -> bool:
    """A lone 0 or x may be parsed as one, but is smaller or narrower."""
    box = element.box
    return (
        element.tag == "checkbox"
        and SMALLEST_ICON <= box.height < cell.height
        and abs(box.width - box.height) <= 2
    )


def _beside_icons(box: Box, parts: list[Element], words: list[Element]) -> Box:
    """The cell's box without the icons and tick boxes before and after its text."""
    if not words:
        return box
    text = Box.around(word.box for word in words)
    icons = [e.box for e in parts if not e.text and min(e.box.width, e.box.height) >= SMALLEST_ICON]
    left = max([box.x1, *(min(icon.x2, text.x1) for icon in icons if icon.centre[0] < text.x1)])
    right = min([box.x2, *(max(icon.x1, text.x2) for icon in icons if icon.centre[0] > text.x2)])
    return box._replace(x1=left, x2=right)


def _grid_of(table: TreeTable, view: View, window: Window) -> Grid | None:
    elements = view.elements_in(window)
    captions = [
        (cell.text, Box(column.start, row.start, column.end, row.end))
        for row, cells in zip(table.rows, table.cells, strict=True)
        for column, cell in zip(table.columns, cells, strict=True)
    ]
    place = find_placement(captions, [], elements, window).apply
    pane = place(table.box).overlap(window.box)
    shown = [e for e in elements if e.text and pane.holds(e.box.centre)]
    headings = [
        e.box for e in shown if any(c.heading and same_literal(e.text, c.heading) for c in table.columns)
    ]
    twins = [(place(box), [e.box for e in shown if e.text == text]) for text, box in captions if text]
    met = [
        any(box.holds(twin.centre) for twin in own) for box, own in twins if own and pane.holds(box.centre)
    ]
    if not met and not headings:
        return None
    # Browsers have the header and the row numbers among the cells.
    header_rows = [
        row.place
        for row, cells in zip(table.rows, table.cells, strict=True)
        if all(c.kind == "header" or not c.text for c in cells) and any(c.kind == "header" for c in cells[1:])
    ]
    has_numbers = not table.columns[0].heading and any(cells[0].kind == "header" for cells in table.cells)
    top = min((box.y2 for box in headings), default=pane.y1)
    columns = [
        Column(c.heading, *place(Box(c.start, 0, c.end, 0))[::2], True, c.place) for c in table.columns
    ]
    rows, texts = [], dict[tuple[Row, Column], str]()
    for line, cells in zip(table.rows, table.cells, strict=True):
        _, start, _, end = place(Box(0, line.start, 0, line.end))
        if line.place in header_rows or end <= max(start, top + 3):
            continue
        label = cells[0].text if has_numbers else line.heading
        number = (
            int(label)
            if label.isdecimal()
            else line.place + 1 - any(c.kind == "header" for c in table.cells[0][1:])
        )
        rows.append(row := Row(start, end, start < top or end > pane.y2, number))
        texts |= {
            (row, c): cell.text for c, cell in zip(columns, cells, strict=True) if cell.kind != "password"
        }
    columns = [column for column in columns[has_numbers:] if column.right > column.left]
    header = Box(pane.x1, min((box.y1 for box in headings), default=top), pane.x2, top)
    is_aligned = sum(met) >= 0.8 * len(met)
    return without_filter_row(
        Grid(view, window, header, tuple(columns), tuple(rows), texts=texts, is_aligned=is_aligned)
    )
