"""The driver for `read_table`: reads the rows in view, or all of them, by their headings."""

from __future__ import annotations

from collections.abc import Mapping

from rapidfuzz import fuzz

from deskhand.actions.copying import copy_selection
from deskhand.actions.grids.cells import is_cut_by_pane, read_cells
from deskhand.actions.grids.finder import MOVE_TIMEOUT, TableFinder, no_headers
from deskhand.actions.grids.layout import Column, Grid, Row
from deskhand.actions.grids.pages import follows_on, joined, overlap
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.reading import Value, exact
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.core.command import TableRow
from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Direction
from deskhand.core.targets import Target
from deskhand.core.text import shapes
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.screen import Element

MAX_ROWS = 100_000
MAX_TURNS_SIDEWAYS = 60
SIDEWAYS_NOTCHES = 2
# A list that fetches more rows on reaching its end gets this long to do so.
END_TIMEOUT = 1.5
SHARE_OF_A_PAGE = 0.7


def read_table(runner: StepRunner) -> tuple[TableRow, ...]:
    return tuple(_Reader(runner).read())


def rows_in_view(runner: StepRunner, view: View) -> int:
    """Counts the rows of the command's table, without reading or scrolling it."""
    return len(TableFinder(runner, runner.command.columns).find(view).rows)


def copied(
    runner: StepRunner, grid: Grid, row: Row, column: Column, seen: Value, pattern: str | None
) -> Value:
    """Clicks a cell and copies it. Keeps what was `seen` unless the app copied a text that looks like it."""
    cell, view = Element("td", grid.box(row, column), seen.text), runner.settled()
    if grid.is_sheet:  # there, a click only selects
        if not runner.navigate(Proposal.at(Input("click", follows_up=True), view, cell)):
            return seen
    else:
        runner.send(Input("click"), Locator.by(lambda _: cell, view), last=False)
    before = runner.still_snapshot()
    text = (copy_selection(runner, grid.window) or "").removesuffix("\n")
    if grid.is_sheet and runner.differs(before, runner.still_snapshot(), cell.box.grown(3)):
        runner.follow_up(grid.window, ("escape",))  # while a sheet marks a copied cell, Enter pastes
    is_alike = seen.doubt == "script" or fuzz.partial_ratio(shapes(seen.text), shapes(text)) >= 60
    return exact(text, "clipboard", pattern) if text and is_alike and "\t" not in text else seen


class _Reader:
    def __init__(self, runner: StepRunner) -> None:
        self._runner, self._options = runner, runner.command.table
        self._names = runner.command.columns
        self._finder = TableFinder(runner, self._names)
        self._grid = runner.wait_for(self._finder.find)
        self._is_all_in_view = False
        """Whether it was found not to scroll to the right."""

    def read(self) -> list[TableRow]:
        rows = self._to_end() if self._options.to_end else self._page()
        while self._options.next_page and self._turn_page(self._options.next_page):
            page = self._to_end() if self._options.to_end else self._page()
            if (size := overlap(rows, page)) == len(page) > 0:
                raise DeskhandError(
                    "The next page shows the same rows as the last.",
                    fix="Check `next_page`. If its button is never disabled, turn the pages in a `repeat`.",
                )
            rows = _within_limit(joined(rows, page, size))
        return rows

    def _to_end(self) -> list[TableRow]:
        """Scrolls to the top, and then down by less than a page, so that each page overlaps the last."""
        rows, notches, idle = self._from_top(), 1, 0
        while idle < 2:
            if not self._scroll("down", notches, END_TIMEOUT if idle else MOVE_TIMEOUT):
                idle += 1
                continue
            page = self._page()
            if not (size := overlap(rows, page)) and page and rows and not follows_on(rows, page):
                if notches == 1:
                    problem = (
                        "One turn of the wheel moves the table by more than it shows, so rows would be lost."
                    )
                    raise DeskhandError(problem, fix="Make its window taller.")
                self._scroll("up", notches)
                notches //= 2
                continue
            rows, new = _within_limit(joined(rows, page, size)), len(page) - size
            idle = 0 if new else idle + 1
            if new:
                notches = max(1, min(2 * notches + 1, 20, int(SHARE_OF_A_PAGE * len(page) * notches / new)))
        return rows

    def _from_top(self) -> list[TableRow]:
        """Scrolls up until the first row stays the same, and reads that page."""
        page, notches = self._page(), 1
        while not (page and page[0].number == 1 and not page[0].clipped) and self._scroll("up", notches):
            page, below = self._page(), page
            if [row.cells for row in page[:3]] == [row.cells for row in below[:3]] and (page or notches == 1):
                break
            notches = min(2 * notches, 4)
        return page

    def _turn_page(self, button: Target) -> bool:
        """Clicks it and waits for other rows. False if it is disabled or gone."""
        runner, old = self._runner, self._grid
        view = runner.settled()
        if all("disabled" in element.state for element in runner.matcher(view).find(button, "press")):
            return False
        locator = Locator.by(lambda now: the_one(runner.matcher(now), button, "press"), view)
        runner.send(Input("click", button.text or button.contains or button.describe), locator, last=False)

        def turned(now: View) -> Grid:
            grid = self._finder.find(now)
            if not grid.rows or not runner.differs(view.snapshot, now.snapshot, old.body):
                raise Miss(
                    "The table hasn't gone to its next page", "If the app is only slow, raise `timeout`."
                )
            return grid

        self._grid = runner.wait_for(turned, max(runner.command.timeout, PROOF_TIMEOUT))
        return True

    def _page(self) -> list[TableRow]:
        """Reads the rows in view, and scrolls sideways and back for columns that are not wholly in view."""
        rows, values = self._grid.rows, dict[str, list[Value]]()
        self._take(values, at_end="right" if self._is_all_in_view else None)
        ways: tuple[tuple[Direction, Direction], ...] = (("right", "left"), ("left", "right"))
        for direction, back in ways:
            turns = 0
            while len(values) < len(self._names) and turns < MAX_TURNS_SIDEWAYS:
                before = self._grid.columns
                self._scroll(direction, SIDEWAYS_NOTCHES)
                if [row.number for row in self._grid.rows] != [row.number for row in rows]:
                    raise DeskhandError(
                        "The table's rows moved while it was read.", fix="Let it settle first."
                    )
                if not _has_moved(before, self._grid.columns):
                    self._take(values, at_end=direction)
                    self._is_all_in_view |= direction == "right" and not turns
                    break
                turns += 1
                self._take(values, at_end=None, after_move=True)
            if turns:
                self._scroll(back, min(100, turns * SIDEWAYS_NOTCHES))
        # What no place shows whole is wider than the pane, or the pane doesn't scroll.
        for name, column in self._finder.columns(self._grid).items():
            if name not in values:
                values[name] = [
                    Value(value.text, doubt="cut_off") for value in self._read({name: column})[name]
                ]
        if missing := [name for name in self._names if name not in values]:
            raise no_headers(missing).error(0, None)
        table = [
            _table_row({name: values[name][at] for name in self._names}, row) for at, row in enumerate(rows)
        ]
        return [each for each, row in zip(table, rows, strict=True) if self._is_data(each, row)]

    def _take(
        self, values: dict[str, list[Value]], at_end: Direction | None, after_move: bool = False
    ) -> None:
        """Reads the columns that are still missing and surely whole."""
        grid = self._grid
        named = [column for column in grid.columns if column.name or grid.is_sheet]

        def is_whole(column: Column) -> bool:
            at_left = column == named[0] and after_move and not grid.is_sheet
            at_right = column == named[-1] and grid.may_go_on and at_end != "right"
            return grid.texts is not None or not (at_left or at_right or is_cut_by_pane(grid, column))

        found = self._finder.columns(grid).items()
        values |= self._read(
            {name: column for name, column in found if name not in values and is_whole(column)}
        )

    def _read(self, columns: Mapping[str, Column]) -> dict[str, list[Value]]:
        runner, grid = self._runner, self._grid
        patterns = {column: self._options.patterns.get(name) for name, column in columns.items()}
        cells = read_cells(runner.reader, grid, grid.rows, patterns) if columns else {}
        may_copy = grid.is_sheet if self._options.clipboard is None else self._options.clipboard
        for (row, column), value in cells.items():
            if may_copy and value.source == "pixels" and value.doubt not in ("", "masked") and not row.sliced:
                cells[row, column] = copied(runner, grid, row, column, value, patterns[column])
        return {name: [cells[row, column] for row in grid.rows] for name, column in columns.items()}

    def _is_data(self, read: TableRow, row: Row) -> bool:
        """A row whose wanted cells are all empty counts only if something else stands in it.

        One that has half gone under the header doesn't: it was on the page before, and may be the filters.
        """
        if row.sliced and read.clipped and row.top < self._grid.body.centre[1]:
            return False
        if any(read.cells.values()) or read.doubtful:
            return True
        grid = self._grid
        named = [column for column in grid.columns if column.name]
        if grid.texts is not None:
            return any(grid.texts.get((row, column)) for column in named)
        boxes = [grid.box(row, column) for column in named]
        return any(box.holds(e.box.centre) for e in grid.elements if e.text for box in boxes)

    def _scroll(self, direction: Direction, notches: int, patience: float = MOVE_TIMEOUT) -> bool:
        """False if nothing changed."""
        before, self._grid = self._grid, self._finder.scroll(self._grid, direction, notches, patience)
        return self._grid is not before


def _table_row(values: Mapping[str, Value], row: Row) -> TableRow:
    return TableRow(
        cells={name: value.text for name, value in values.items()},
        clipped=tuple(name for name, value in values.items() if value.doubt == "cut_off"),
        doubtful=tuple(name for name, value in values.items() if value.doubt not in ("", "cut_off")),
        number=row.number,
    )


def _has_moved(before: tuple[Column, ...], now: tuple[Column, ...]) -> bool:
    if any(column.place for column in before) and before[0].place != now[0].place:
        return True
    places = {column.name: column for column in before if column.name}
    same = [c for c in now if c.name in places and c.place == places[c.name].place]
    return 2 * len(same) < len(places) or any(
        abs(c.left - places[c.name].left) > 12 for c in same[1:] or same
    )


def _within_limit(rows: list[TableRow]) -> list[TableRow]:
    if len(rows) > MAX_ROWS:
        raise DeskhandError(
            f"The table has over {MAX_ROWS:,} rows.", fix="Filter it, or export it from the app."
        )
    return rows
