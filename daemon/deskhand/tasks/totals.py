"""The intent to have a spreadsheet add up or average some cells, as in "add up the amounts in B7"."""

from __future__ import annotations

import math
from decimal import Decimal

from deskhand.actions.execute import execute
from deskhand.actions.grids.layout import Grid
from deskhand.actions.grids.selection import sheet_in_front, texts_in, the_sheet
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.core.cells import Address
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.targets import Target
from deskhand.core.text import mentions, quote
from deskhand.core.values import number_in
from deskhand.engine.view import View, in_front
from deskhand.language.cells import Area, Total, total_in
from deskhand.language.intents import Intent
from deskhand.tasks import cells, editing

_GOALS = ("calculate", "command", "create", "set", "type", "write")
# An app's functions are in the language of its first menu.
_FUNCTIONS = {
    "Datei": ("SUMME", "MITTELWERT"),
    "Archivo": ("SUMA", "PROMEDIO"),
    "Fichier": ("SOMME", "MOYENNE"),
    "Arquivo": ("SOMA", "MÉDIA"),
    "Ficheiro": ("SOMA", "MÉDIA"),
}


def add_up(runner: StepRunner, intent: Intent) -> bool:
    """Writes the formula, and is done once its cell shows what the numbers in view come to."""
    if intent.goal not in _GOALS or (total := total_in(intent.words)) is None:
        return False
    if (sheet := sheet_in_front(runner, runner.plan.earlier or runner.settled())) is None:
        return False
    if total.cell and texts_in(runner.reader, sheet, Area.between(total.cell, total.cell)):
        return False  # the words speak of a total that is there
    if not (numbers := _numbers(runner, sheet, intent.words, total)):
        if total.cell is None:
            return False
        fix = "Bring them into view, or give the formula: set B7 to =SUM(B2:B6)."
        raise NotFoundError("It isn't clear which numbers are meant.", fix=fix)
    first, last = min(numbers), max(numbers)
    if total.source and total.source.rows and total.source.columns:
        first, last = (Address(total.source.columns[at], total.source.rows[at]) for at in (0, -1))
    cell = total.cell or last._replace(row=last.row + 1)
    names = next(
        (_FUNCTIONS[e.text] for e in in_front(sheet.view) if e.text in _FUNCTIONS), ("SUM", "AVERAGE")
    )
    formula = f"={names[total.is_average]}({first}:{last})"
    execute(runner, Command(action="fill", target=Target(cell=str(cell)), text=formula, verify="none"))
    result, wanted = (
        runner.steps[-1],
        sum(numbers.values()) / Decimal(len(numbers) if total.is_average else 1),
    )

    def probe(view: View) -> None:
        shown = texts_in(runner.reader, the_sheet(runner, view), Area.between(cell, cell)).get(cell, "")
        if (number := number_in(shown)) is None or not math.isclose(
            number, wanted, abs_tol=0.01 * len(numbers)
        ):
            raise Miss(f"The cell {cell} shows {quote(shown)} and not {wanted:.10g}", "Check its formula.")

    runner.prove(probe)
    editing.proven(runner, result)
    return True


def _numbers(runner: StepRunner, sheet: Grid, words: str, total: Total) -> dict[Address, Decimal]:
    """Returns those of the range or the column that is named, or else those above the cell or before it."""
    headed = [cell for cell, text in cells.headings(runner, sheet).items() if mentions(words, text)]
    column = total.column if total.column is not None else headed[0].column if len(headed) == 1 else None
    shown = range(sheet.rows[0].number or 1, (sheet.rows[-1].number or 1) + 1)
    if total.source:
        rows = total.source.rows or shown
        areas = [total.source] if rows[0] in shown and rows[-1] in shown else []
    elif shown[0] > 1:
        areas = []
    elif column is not None:
        end = total.cell.row if total.cell and total.cell.column == column else shown.stop
        areas = [Area(range(1, end), range(column, column + 1))]
    elif cell := total.cell:
        above = Area(range(1, cell.row), range(cell.column, cell.column + 1))
        areas = [above, Area(range(cell.row, cell.row + 1), range(cell.column))]
    else:
        areas = []
    for area in areas:
        texts = texts_in(runner.reader, sheet, area)
        found = {
            at: n
            for at, text in texts.items()
            if not text[0].isalpha() and (n := number_in(text)) is not None
        }
        # Numbers that reach the view's end may go on below it.
        if len(found) > 1 and (total.source or max(found).row < shown[-1] - 1):
            return found
    return {}
