"""Finds a table by its headings, or a spreadsheet by its letters, again on each look, and scrolls it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deskhand.actions.grids.cells import grids_in_tree, read_cells, with_row_numbers
from deskhand.actions.grids.layout import Column, Grid, Line, find_grid, find_rows
from deskhand.actions.grids.sheets import find_sheet, with_texts
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_in_scope
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError
from deskhand.core.keys import Direction
from deskhand.core.polling import poll
from deskhand.core.text import contains_literal, quote, same_literal
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box, Point, in_lines
from deskhand_parsers.ocr.strokes import bounds
from deskhand_parsers.screen import FIELD_TAGS, Window

MOVE_TIMEOUT = 0.5
MAX_TRIES = 3
_SORT_MARKS = " ▲▼△▽▴▾↑↓⇅↕^˄˅"


class TableFinder:
    """Remembers where the table was, so that it is still found once its headings have scrolled away."""

    def __init__(self, runner: StepRunner, names: Sequence[str]) -> None:
        self._runner, self._names = runner, names
        self._last: Grid | None = None
        self._sheet_names: dict[int | None, str] = {}
        self._heading_row = 0

    def find(self, view: View, *, sideways: bool = False) -> Grid:
        """Finds the table with most of the names. After a move `sideways`, its rows are where they were."""
        found = [grid for window in self._windows(view) for grid in self._grids(view, window, sideways)]
        found = [self._with_headings_read_again(grid) for grid in found]
        most = max((len(self.columns(grid)) for grid in found), default=0)
        best = [grid for grid in found if len(self.columns(grid)) == most and (most or self._last)]
        if len(best) > 1:
            fix = "Name a column that only one has."
            marks = [grid.header for grid in best]
            raise Miss("Several tables have those headers", fix, AmbiguousError, marks=marks)
        if not best:
            raise no_headers(self._names)
        self._last = best[0]
        return best[0]

    def columns(self, grid: Grid) -> dict[str, Column]:
        """The wanted columns that the grid shows. A name that two of them have fits neither."""
        fitting = {name: [c for c in grid.columns if is_called(c.name, name)] for name in self._names}
        return {name: own[0] for name, own in fitting.items() if len(own) == 1}

    def scroll(self, grid: Grid, direction: Direction, notches: int, patience: float = MOVE_TIMEOUT) -> Grid:
        """Turns the wheel over the table, and finds it again. Returns the same grid if nothing changed."""
        runner, sideways = self._runner, direction in ("left", "right")
        if not turn(runner, grid, direction, notches, patience):
            return grid
        return runner.prove(lambda view: self.find(view, sideways=sideways))

    def _with_headings_read_again(self, grid: Grid) -> Grid:
        """Where a wanted heading is missing, reads the others carefully: the parse may have misread it."""
        found = self.columns(grid)
        if (
            grid.texts is not None
            or grid.is_sheet
            or not grid.header.height
            or len(found) == len(self._names)
        ):
            return grid

        def named(column: Column) -> Column:
            if column in found.values():
                return column
            text = self._runner.reader.examine_cell(grid.view.snapshot, _heading_box(grid, column)).text
            is_wanted = any(is_called(text, name) for name in self._names if name not in found)
            return column._replace(name=text) if is_wanted else column

        return replace(grid, columns=tuple(map(named, grid.columns)))

    def _windows(self, view: View) -> list[Window]:
        snapshot = view.snapshot
        if self._last:
            return [window for window in snapshot.windows if window.id == self._last.window.id]
        showing = {
            snapshot.window_at(element.box.centre)
            for element in view.screen.elements
            if any(contains_literal(element.text, name) for name in self._names)
        }
        windows = [w for w in windows_in_scope(snapshot, self._runner.command.window) if w.kind != "menu"]
        return [w for w in windows if w in showing] or windows[:1] or [Window(0, snapshot.frame.box)]

    def _grids(self, view: View, window: Window, sideways: bool) -> list[Grid]:
        reader, last = self._runner.reader, self._last
        if sheet := find_sheet(reader, view, window):
            return [self._named_by_its_row(with_texts(reader, sheet))]
        exact = [self._named_by_its_row(grid) for grid in grids_in_tree(reader, view, window)]
        if exact := [grid for grid in exact if self.columns(grid)]:
            return exact
        texts = [
            e for e in view.elements_in(window) or view.screen.elements if e.text and e.tag not in FIELD_TAGS
        ]
        if last and sideways:
            line = [e for e in texts if last.header.holds(e.box.centre)]
            return [find_grid(view, window, line[1:-1] or line, last.rows)] if line else []
        named = [e for e in texts if any(is_called(e.text, name) for name in self._names)]
        lines: list[Line] = in_lines(named, lambda element: element.box)
        most = max(map(len, lines), default=0)
        if last and 2 * most <= len(self.columns(last)):
            return [with_row_numbers(reader, _without_header(view, last))]
        grids = [find_grid(view, window, line) for line in lines if len(line) == most]
        # A lone heading may as well be a title, or the text of a cell under the real one.
        grids = [grid for grid in grids if grid.rows] or grids
        grids = [g for g in grids if most > 1 or not any(o.body.holds(g.header.centre) for o in grids)]
        return [with_row_numbers(reader, grid) for grid in grids]

    def _named_by_its_row(self, grid: Grid) -> Grid:
        """A spreadsheet's headings, and those of a plain web table, are a row of cells like any other."""
        if self.columns(grid) and not self._sheet_names:
            return grid
        for row in (row for row in grid.rows if self._heading_row in (0, row.number)):
            band = Box(grid.header.x1, row.top, grid.header.x2, row.bottom)
            shown = [e.text for e in grid.elements if band.holds(e.box.centre)]
            shown += [(grid.texts or {}).get((row, column), "") for column in grid.columns]
            if self._heading_row or any(contains_literal(text, n) for text in shown for n in self._names):
                cells = read_cells(self._runner.reader, grid, [row], dict.fromkeys(grid.columns))
                names = {column.place: value.text for (_, column), value in cells.items() if value.text}
                known = sum(is_called(text, name) for text in names.values() for name in self._names)
                if self._heading_row or known >= min(2, len(self._names)):
                    self._sheet_names |= names
                    self._heading_row = row.number or 0
                    break
        columns = tuple(c._replace(name=self._sheet_names.get(c.place, "")) for c in grid.columns)
        renamed = dict(zip(grid.columns, columns, strict=True))
        return replace(
            grid,
            columns=columns,
            rows=tuple(row for row in grid.rows if row.number is None or row.number > self._heading_row),
            texts=grid.texts
            and {(row, renamed[c]): text for (row, c), text in grid.texts.items() if c in renamed},
        )


def is_called(heading: str, name: str) -> bool:
    return bool(heading) and (same_literal(heading, name) or same_literal(heading.strip(_SORT_MARKS), name))


def no_headers(names: Sequence[str]) -> Miss:
    fix = "Write them as the screen does, and make sure that they are in view."
    return Miss(f"No table shows the headers {', '.join(map(quote, names))}", fix, NotFoundError)


def turn(
    runner: StepRunner, grid: Grid, direction: Direction, notches: int, patience: float = MOVE_TIMEOUT
) -> bool:
    """Turns the wheel over a grid, and says whether it soon looked different."""
    step, view = Input("scroll", direction=direction, notches=notches), grid.view
    for _ in range(MAX_TRIES):
        if runner.navigate(Proposal(step, view, grid.window, None, _wheel_spot(grid)), retry=False):
            break
        view = runner.settled()
    else:
        raise DeskhandError("The table keeps changing, so it wasn't scrolled.", fix="Let it settle first.")
    # A busy app has the turn still to come.
    runner.engine.sender.apps.await_idle(
        grid.window, view.snapshot, runner.task.checkpoint, runner.command.timeout
    )
    area, seconds = Box.around([grid.header, grid.body]), patience + 2 * runner.command.settle
    return poll(lambda: runner.differs(grid.view.snapshot, runner.snapshot(), area), seconds)


def _wheel_spot(grid: Grid) -> Point:
    """A place where no drop-down or spin box would pass under the wheel and change."""
    body = grid.body.overlap(grid.window.box)
    fields = [e.box for e in grid.elements if e.tag in FIELD_TAGS and e.box.share_inside(body) > 0.5]
    places = [x for column in grid.columns for x in ((column.left + column.right) // 2, column.left + 1)]
    free = (x for x in places if body.x1 <= x < body.x2 and not any(box.x1 <= x < box.x2 for box in fields))
    return next(free, body.x1 + 1), body.centre[1]


def _heading_box(grid: Grid, column: Column) -> Box:
    return Box(column.left + 1, grid.header.y1 - 1, column.right - 1, grid.header.y2 - 2)


def _without_header(view: View, last: Grid) -> Grid:
    """The rows of a table whose header has scrolled away. They begin where the pixels changed."""
    area = Box(last.header.x1, last.window.box.y1 + last.window.title_bar, last.header.x2, last.body.y2)
    moved = bounds(changed_pixels(last.view.snapshot.crop(area), view.snapshot.crop(area)))
    top = area.y1 + moved.y1 if last.header.height else last.header.y2
    header = last.header._replace(y1=top, y2=top)
    rows = find_rows(view, last.window, header)
    first = [rows[0]._replace(sliced=True)] if rows and rows[0].top <= top + 2 else rows[:1]
    return replace(last, view=view, header=header, rows=(*first, *rows[1:]))
