"""Intents to sort a sheet or a list by one of its columns."""

from __future__ import annotations

from contextlib import suppress

from deskhand.actions.grids.cells import read_cells
from deskhand.actions.grids.finder import TableFinder
from deskhand.actions.grids.layout import Grid
from deskhand.actions.grids.order import is_sorted
from deskhand.actions.grids.selection import current_cell, filled_cells, sheet_in_front, texts_in, the_sheet
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss, StuckError
from deskhand.actions.runner import StepRunner
from deskhand.core.cells import Address
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.core.text import likeness, mentions, quote, same_caption, same_glyphs
from deskhand.engine.view import View, in_front
from deskhand.language.cells import CELLS, NOUNS, Area
from deskhand.language.content import without
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of
from deskhand.tasks import cells, editing
from deskhand.tasks.invoking import invoke_entry
from deskhand.tasks.steps import Handler, take
from deskhand_parsers.screen import Element

SORT_TIMEOUT = 0.5


def sort(runner: StepRunner, intent: Intent) -> bool:
    view = runner.plan.earlier or runner.settled()
    name, rising = without(intent.name, NOUNS["column"] | CELLS), intent.goal == "sort_up"
    if sheet := sheet_in_front(runner, view):
        sheet = cells.from_the_top(runner, sheet)
        _sort_sheet(runner, sheet, _heading(runner, sheet, intent, name), rising)
        return True
    return bool(name) and _sort_list(runner, view, name, rising)


def _heading(runner: StepRunner, sheet: Grid, intent: Intent, name: str) -> Address:
    """Returns the top cell of the column to sort by. Without a name, that is the current cell's column."""
    row = cells.headings(runner, sheet)
    columns = [cell.column for cell in cells.headed(row, name)] if name else []
    if not columns and intent.name:
        words = f"column {name}" if len(name) == 1 else intent.name
        areas = cells.areas_named(runner, sheet, words, intent.language)
        columns = [area.columns[0] for area in areas if area.columns and len(area.columns) == 1]
        if any(_leaves_out_rows(sheet, area, min(row, default=None)) for area in areas):
            raise BadInputError(
                "Only a whole table can be sorted.", fix="Name a column, or use the Sort dialog."
            )
    elif not intent.name and (current := current_cell(runner.reader, sheet)):
        columns = [current.column]
    for cell in row:
        if [cell.column] == columns:
            return cell
    fix, shown = "Name one of these, as in “sort by …”.", [*map(quote, row.values())]
    raise NotFoundError("It isn't clear which column to sort by.", fix=fix, candidates=shown)


def _leaves_out_rows(sheet: Grid, area: Area, heading: Address | None) -> bool:
    filled = {row.number or 0 for row, _ in filled_cells(sheet, area._replace(rows=None))}
    body = {number for number in filled if heading and number > heading.row}
    return area.rows is not None and len(area.rows) > 1 and not body <= set(area.rows)


def _sort_sheet(runner: StepRunner, sheet: Grid, heading: Address, rising: bool) -> None:
    """With one cell selected, a spreadsheet sorts the whole table around it, and keeps its rows together."""
    column = Area(None, range(heading.column, heading.column + 1))
    title = texts_in(runner.reader, sheet, column)[heading]
    first = heading._replace(row=heading.row + 1)
    before = cells.select(runner, sheet, Area.between(first, first)).view
    if not invoke_entry(runner, captions_of("sort_up" if rising else "sort_down")):
        raise NotFoundError("The app's menus have no command to sort that way.", fix="Use its own words.")
    result = runner.steps[-1]

    def probe(view: View) -> bool:
        editing.require_no_dialog(before, view)
        texts = texts_in(runner.reader, the_sheet(runner, view), column)
        if not same_glyphs(texts.get(heading, ""), title):
            return False
        if not is_sorted([text for cell, text in texts.items() if cell.row > heading.row], rising=rising):
            raise Miss(f"The column {quote(title)} isn't seen to be in that order", "Check the table.")
        return True

    if not runner.prove(probe):
        editing.give(runner, "undo")
        raise StuckError("the app sorted the headings too, so Undo was sent. Use its Sort dialog.")
    editing.proven(runner, result)


def _sort_list(runner: StepRunner, view: View, name: str, rising: bool) -> bool:
    """Clicks the column's header, and once more if that sorted it the other way."""
    if (found := _list_headed(runner, view, name)) is None:
        return False
    finder, header = found

    def is_in_order(now: View) -> bool:
        with suppress(Miss):
            grid = finder.find(now)
            for column in finder.columns(grid).values():
                rows = [row for row in grid.rows if not row.sliced]
                texts = [
                    value.text for value in read_cells(runner.reader, grid, rows, {column: None}).values()
                ]
                return is_sorted(texts, rising=rising, breaks=1)
        return False

    for _ in range(2):
        locator = Locator.by(lambda _: header, runner.settled())
        result = take(runner, Command.click(header.text, after_verb=True), locator)
        if is_in_order(runner.await_view(is_in_order, SORT_TIMEOUT)):
            editing.proven(runner, result)
            return True
    raise StuckError(f"{quote(header.text)} was clicked twice, but the list isn't seen to be in that order.")


def _list_headed(runner: StepRunner, view: View, name: str) -> tuple[TableFinder, Element] | None:
    texts = [e for e in in_front(view) if e.text and e.tag in ("td", "text", "button", "tab", "a")]
    exact = [e for e in texts if same_caption(e.text, name)]
    alike = [
        e for e in texts if mentions(e.text, name) or mentions(name, e.text) or likeness(name, e.text) > 0.8
    ]
    for element in exact or alike:
        finder = TableFinder(runner, [element.text])
        with suppress(Miss):
            grid = finder.find(view)
            if len(grid.rows) > 1 and len(grid.columns) > 1 and grid.header.same_line(element.box):
                return finder, element
    return None


HANDLERS: dict[Goal, Handler] = {"sort_up": sort, "sort_down": sort}
