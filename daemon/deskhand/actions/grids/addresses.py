"""Finds one cell of a grid, by its address or by its row and column, and scrolls it into view."""

from __future__ import annotations

from typing import NamedTuple

from deskhand.actions.grids.cells import grids_in_tree, is_cut_by_pane, read_cells
from deskhand.actions.grids.finder import TableFinder, turn
from deskhand.actions.grids.layout import Column, Grid, Row
from deskhand.actions.grids.sheets import find_sheet
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_in_scope
from deskhand.core.cells import Address
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.keys import Direction
from deskhand.core.targets import CellName
from deskhand.core.text import quote, same_glyphs, same_literal, shapes
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box

MAX_TURNS = 2000
ROWS_A_NOTCH = 3


class Place(NamedTuple):
    grid: Grid
    row: Row
    column: Column

    @property
    def box(self) -> Box:
        return self.grid.box(self.row, self.column)


class _OutOfView(Miss):
    """The grid is there, and the cell isn't wholly in view."""

    def __init__(self, name: str, grid: Grid, direction: Direction | None, notches: int = 1) -> None:
        super().__init__(
            f"The cell {name} is not in the grid", "Check its name, or unhide it.", NotFoundError
        )
        self.grid, self.direction, self.notches = grid, direction, notches


class CellFinder:
    def __init__(self, runner: StepRunner, cell: Address | CellName) -> None:
        self._runner, self._cell = runner, cell
        self._table = TableFinder(runner, [cell.column]) if isinstance(cell, CellName) else None
        self.name = str(cell) if isinstance(cell, Address) else f"{cell.column} of {cell.row}"

    def find(self, view: View) -> Place:
        """Raises Miss unless the cell is wholly in view."""
        cell = self._cell
        place = self._by_address(view, cell) if isinstance(cell, Address) else self._by_names(view, cell)
        grid, row, column = place
        if not grid.is_aligned:
            problem = "The grid isn't where its accessibility tree says"
            raise Miss(problem, "Set accessibility.enabled = false in the settings, so that pixels decide.")
        is_last = column == next((c for c in reversed(grid.columns) if c.name or grid.is_sheet), column)
        if row.sliced:
            raise _OutOfView(quote(self.name), grid, "up" if row.top < grid.body.centre[1] else "down")
        if column.left < grid.header.x1 or (not is_last and is_cut_by_pane(grid, column)):
            raise _OutOfView(quote(self.name), grid, "left")
        if column.right > grid.header.x2 or (
            is_last and (is_cut_by_pane(grid, column) or (grid.is_sheet and grid.may_go_on))
        ):
            raise _OutOfView(quote(self.name), grid, "right")
        return place

    def bring_into_view(self) -> Place:
        """Waits for the grid, and scrolls it until it shows the cell. A named row is sought down, then up."""
        runner, seen, most = self._runner, set[object](), 100
        way: Direction = "down"

        def probe(view: View) -> Place | _OutOfView:
            try:
                return self.find(view)
            except _OutOfView as miss:
                return miss

        for _ in range(MAX_TURNS):
            if isinstance(found := runner.wait_for(probe), Place):
                return found
            grid = found.grid
            if (state := (found.direction or way, grid.columns, _contents(grid))) in seen:
                if found.direction and most > 1:  # it may be jumping over the cell
                    most, seen = 1, set()
                elif found.direction or way == "up":
                    break
                else:
                    way = "up"
            seen.add(state)
            turn(runner, grid, found.direction or way, min(most, found.notches))
        return runner.wait_for(self.find)

    def after_filling(self, place: Place, text: str) -> CellFinder:
        """The finder for this cell once it holds that text, which may be its row's new name."""
        cell = self._cell
        if isinstance(cell, CellName) and text.strip() and self._table:
            first = min(
                self._cells_showing(place.grid, cell.row), key=lambda each: each[1].left, default=None
            )
            if first == (place.row, place.column):
                self._cell = CellName(row=text, column=cell.column)
        return self

    def _by_address(self, view: View, cell: Address) -> Place:
        grid, name = addressed_grid(self._runner, view), quote(self.name)
        # A web table's column of row numbers has no letter.
        first = 0 if grid.is_sheet else min(column.place or 0 for column in grid.columns)
        columns = {(column.place or 0) - first: column for column in grid.columns}
        rows = {row.number: row for row in grid.rows if row.number}
        if not rows or min(rows) <= cell.row <= max(rows):
            if cell.row in rows and cell.column in columns:
                return Place(grid, rows[cell.row], columns[cell.column])
            if cell.row not in rows or min(columns) < cell.column < max(columns) or not grid.is_sheet:
                raise Miss(
                    f"The cell {name} is not in the grid", "Check its address, or unhide it.", NotFoundError
                )
            away = cell.column - (min(columns) + max(columns)) // 2
            raise _OutOfView(name, grid, "right" if away > 0 else "left", max(1, abs(away) // 2))
        away = cell.row - (min(rows) + max(rows)) // 2
        raise _OutOfView(name, grid, "down" if away > 0 else "up", max(1, abs(away) // ROWS_A_NOTCH))

    def _by_names(self, view: View, cell: CellName) -> Place:
        assert self._table is not None
        grid = self._table.find(view)
        if (column := self._table.columns(grid).get(cell.column)) is None:
            raise _OutOfView(quote(self.name), grid, "right")
        named = self._cells_showing(grid, cell.row)
        # A row goes by the first column in which any has the name.
        rows = [row for row, own in named if own.left == min(other.left for _, other in named)]
        if len(rows) > 1:
            marks = [grid.box(row, column) for row in rows]
            raise Miss(
                f"Several rows have {quote(cell.row)}",
                "Name it by a text that only it has.",
                AmbiguousError,
                marks=marks,
            )
        if not rows:
            raise _OutOfView(quote(self.name), grid, None, max(1, len(grid.rows) // (2 * ROWS_A_NOTCH)))
        return Place(grid, rows[0], column)

    def _cells_showing(self, grid: Grid, text: str) -> list[tuple[Row, Column]]:
        cells = [(row, column) for row in grid.rows for column in grid.columns if column.name]
        if grid.texts is not None:
            return [
                cell
                for cell in cells
                if grid.texts.get(cell, "").casefold().split() == text.casefold().split()
            ]
        likely = [e.box for e in grid.elements if shapes(text) in shapes(e.text)]
        found = []
        for row, column in cells:
            if any(
                grid.box(row, column).holds((box.x1 + 3, box.centre[1]))
                or grid.box(row, column).holds(box.centre)
                for box in likely
            ):
                value = read_cells(self._runner.reader, grid, [row], {column: None})[row, column]
                may_be = value.doubt == "look_alikes" and same_glyphs(value.text, text)
                if may_be or ((not value.doubt or row.sliced) and same_literal(value.text, text)):
                    found.append((row, column))
        return found


def addressed_grid(runner: StepRunner, view: View) -> Grid:
    """The frontmost spreadsheet, or else the front window's only table, if the accessibility tree has it."""
    windows = [w for w in windows_in_scope(view.snapshot, runner.command.window) if w.kind != "menu"][:1]
    for window in windows:
        if sheet := find_sheet(runner.reader, view, window):
            return sheet
        if len(grids := grids_in_tree(runner.reader, view, window)) == 1:
            return grids[0]
    fix = "Bring it to the front, or name the cell by its row and its column."
    raise Miss("No grid in the front window has lettered columns and numbered rows", fix, NotFoundError)


def _contents(grid: Grid) -> tuple[object, ...]:
    """What tells one scrolled position from another."""
    numbers = tuple(row.number for row in grid.rows)
    return numbers if any(numbers) else tuple(e.text for e in grid.elements if grid.body.holds(e.box.centre))
