"""Cells, rows and columns as targets, in a spreadsheet that lives in memory."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.actions.run import Plan
from deskhand.actions.runner import StepRunner
from deskhand.core.cells import Address
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.desktop.frame import Frame
from deskhand.engine.view import Snapshot, View
from deskhand.language.cells import Area
from deskhand.language.intents import Intent
from deskhand.tasks import standard
from deskhand.tasks.content import HANDLERS
from deskhand.tasks.totals import add_up
from deskhand_parsers.geometry import Box
from deskhand_parsers.lines import Line
from deskhand_parsers.ocr.doubts import Examined
from deskhand_parsers.screen import Element, Screen, Window
from tests.support.in_memory import App, handle, perform, run_on

WINDOW = Window(1, Box(0, 0, 520, 300), "Stock", "soffice")
ROWS = [["Item", "Amount"], ["Pears", "120"], ["Plums", "900"], ["Figs", "7"]]
COLUMNS, LINES = range(5), range(1, 11)


def box_of(column, row):
    """Column -1 and row 0 are the headers."""
    return Box(max(0, 40 + 80 * column), 40 + 20 * row, 119 + 80 * column, 59 + 20 * row)


class Sheet(App):
    result = "1027"

    def __init__(self, deaf=False):
        super().__init__()
        self.cells = {Address(c, r): text for r, row in enumerate(ROWS, 1) for c, text in enumerate(row)}
        self.anchor = self.end = Address(0, 1)
        self.bold, self.deaf, self.on_edit = set(), deaf, lambda: None

    @property
    def selected(self):
        area = Area.between(self.anchor, self.end)
        return Area(None if 0 in area.rows else area.rows, None if -1 in area.columns else area.columns)

    def inside(self, column, row):
        rows, columns = self.selected
        return (row == 0 or row in (rows or LINES)) and (column < 0 or column in (columns or COLUMNS))

    def view(self):
        picture, elements = Image.new("RGB", WINDOW.box[2:], "#a0a0a0"), []
        pen = ImageDraw.Draw(picture)
        for column in (-1, *COLUMNS):
            for row in (0, *LINES):
                box, is_header = box_of(column, row), column < 0 or row == 0
                paper = "#70a0f0" if self.inside(column, row) and is_header else "white"
                pen.rectangle((box.x1, box.y1, box.x2 - 1, box.y2 - 1), paper)
                text = " ABCDE"[column + 1].strip() if row == 0 else str(row) if column < 0 else ""
                if text := text or self.cells.get((column, row), ""):
                    face = "Bold" if (column, row) in self.bold else "Regular"
                    font = ImageFont.truetype(f"LiberationSans-{face}.ttf", 13)
                    pen.text(box.centre, text, "black", font, "mm")
                    ink = Box(*map(round, pen.textbbox(box.centre, text, font, "mm")))
                    elements.append(Element("td", ink.grown(1), text, lines=(Line(text, ink),)))
        frame = Frame.of([(WINDOW.box, np.array(picture))])
        return View(Snapshot(frame, (WINDOW,), 1), Screen(WINDOW.box[2:], tuple(elements)))

    def receive(self, proposal):
        step, chosen = proposal.step, {cell for cell in self.cells if self.inside(*cell)}
        if self.deaf:
            return
        if proposal.target:
            x, y = proposal.box.centre
            self.end = Address((x - 40) // 80, (y - 40) // 20)
            self.anchor = self.anchor if step.keys else self.end
        elif step.action == "type":
            self.typed = step.text
            self.cells[self.end] = self.result if step.text.startswith("=") else step.text
            self.on_edit()
        elif step.caption == "Delete":
            self.cells = {cell: text for cell, text in self.cells.items() if cell not in chosen}
        elif step.caption == "Bold":
            self.bold = self.bold - chosen if chosen <= self.bold else self.bold | chosen


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    for name in ("STILL_FOR", "PLANNER_STILL_FOR", "EFFECT_TIMEOUT", "PROOF_TIMEOUT"):
        monkeypatch.setattr(f"deskhand.actions.runner.{name}", 0)
    monkeypatch.setattr("deskhand.actions.grids.driver._has_caret", lambda *_: True)


def run_in(sheet):
    run = run_on(sheet)
    reader = run.engine.reader

    def examine(snapshot, box, font=None):
        return Examined(text := reader.read(snapshot, box).text, tuple(text))

    reader.examine = reader.examine_cell = examine
    reader.tables = lambda window: []
    return run


@pytest.mark.parametrize(
    ("name", "language", "rows", "columns"),
    [
        ("cell B2", "en", [2], [1]),
        ("A2 bis B3", "de", [2, 3], [0, 1]),
        ("the last two rows", "en", [3, 4], None),
        ("la fila de Plums", "es", [3], None),
        ("the headings", "en", [1], None),
        ("the Amount column", "en", None, [1]),
        ("les colonnes B à D", "fr", None, [1, 2, 3]),
        ("the amount for Figs", "en", [4], [1]),
        ("Amount in row 3", "en", [3], [1]),
    ],
)
def test_what_is_selected(name, language, rows, columns):
    assert handle(run_in(sheet := Sheet()), HANDLERS, "select", name=name, language=language)[0]
    assert [part and list(part) for part in sheet.selected] == [rows, columns]


@pytest.mark.parametrize(
    ("words", "value"), [("format B2 as euros", "euros"), ("make B2 red", "red"), ("set B2 to bold", "bold")]
)
def test_a_look_is_not_typed_over_a_cell(words, value):
    with pytest.raises(DeskhandError, match="a text or a look"):
        handle(run_in(sheet := Sheet()), HANDLERS, "set", words, name="B2", value=value)
    assert sheet.received == []


@pytest.mark.parametrize("words", ["put red in B2", 'make B2 "red"', "B2 should say red"])
def test_a_look_s_word_can_still_be_entered(words):
    handle(run_in(sheet := Sheet()), HANDLERS, "set", words, name="B2", value="red")
    assert sheet.cells[1, 2] == "red"


def test_a_filled_cell_is_selected_again_for_the_next_clause():
    sheet = Sheet()
    sheet.on_edit = lambda: vars(sheet).update(anchor=Address(1, 3), end=Address(1, 3))
    runner = StepRunner(run_in(sheet), Command(action="do", timeout=0))
    runner.plan = Plan("…", next_intent=Intent("command", "make it bold", goal="bold"))
    HANDLERS["set"](runner, Intent("set", "put 5 in B2", name="B2", value="5", goal="set"))
    assert (sheet.cells[1, 2], sheet.anchor) == ("5", Address(1, 2))


def test_a_cell_s_text_makes_no_click_on_it_risky():
    sheet = Sheet()
    sheet.cells[Address(0, 2)] = "Pay rent"
    handle(run_in(sheet), HANDLERS, "select", name="A2")
    assert [proposal.risk for proposal in sheet.received] == [""]


def test_a_click_that_selects_nothing_is_not_done():
    with pytest.raises(DeskhandError, match="doesn't show row 3 as selected"):
        handle(run_in(Sheet(deaf=True)), HANDLERS, "bold", name="row 3")


@pytest.mark.parametrize("bold", [set(), {(0, 1), (1, 1)}])
def test_a_row_ends_up_bold_even_if_it_was_so(bold):
    (sheet := Sheet()).bold = bold
    handle(run_in(sheet), HANDLERS, "bold", name="the first row")
    assert sheet.bold == {(0, 1), (1, 1)}


@pytest.mark.parametrize("bold", [set(), {(0, 1), (1, 1)}])
def test_a_row_ends_up_plain_even_if_it_was_so(bold):
    (sheet := Sheet()).bold = bold
    handle(run_in(sheet), HANDLERS, "bold", "unbold the first row", name="the first row")
    assert sheet.bold == set()


@pytest.mark.parametrize(("words", "ends_bold"), [("make it bold", True), ("unbold it", False)])
@pytest.mark.parametrize("bold", [set(), {(0, 1)}])
def test_the_selection_ends_up_as_asked_whatever_it_was(words, ends_bold, bold):
    (sheet := Sheet()).bold = bold
    handle(run_in(sheet), standard.HANDLERS, "bold", words)
    assert bool(sheet.bold) == ends_bold


@pytest.mark.parametrize(
    ("words", "value", "problem"),
    [("add 50 to B2", "50", "would be lost"), ("set B2 to the same as B3", "the same as B3", "very words")],
)
def test_a_cell_is_not_overwritten_with_words_that_go_by_another_value(words, value, problem):
    with pytest.raises(DeskhandError, match=problem):
        handle(run_in(sheet := Sheet()), HANDLERS, "set", words, name="B2", value=value)
    assert sheet.received == []


def test_some_rows_are_not_sorted_along_with_all_the_others():
    with pytest.raises(DeskhandError, match="Only a whole table"):
        handle(run_in(Sheet()), HANDLERS, "sort_up", name="A2:A3")


def test_a_range_is_emptied():
    handle(run_in(sheet := Sheet()), HANDLERS, "clear", name="B2:B3")
    assert sorted(sheet.cells.values()) == ["7", "Amount", "Figs", "Item", "Pears", "Plums"]


def test_a_typed_row_goes_into_its_cells_one_by_one():
    (sheet := Sheet()).anchor = sheet.end = Address(1, 5)
    perform(run_in(sheet), "type", text="Limes\t\t12")
    assert {cell: text for cell, text in sheet.cells.items() if cell.row == 5} == {
        (1, 5): "Limes",
        (3, 5): "12",
    }


def test_a_list_of_values_fills_a_range():
    handle(run_in(sheet := Sheet()), HANDLERS, "set", name="C1 to D1", value="Town and Zip")
    assert [sheet.cells[2, 1], sheet.cells[3, 1]] == ["Town", "Zip"]


@pytest.mark.parametrize(("goal", "name"), [("set", "the row height"), ("click", "Delete Rows")])
def test_a_controls_name_is_left_alone(goal, name):
    assert not handle(run_in(sheet := Sheet()), HANDLERS, goal, name=name, value="2")[0]
    assert not sheet.received


def test_a_column_that_is_not_there_lists_the_headings():
    with pytest.raises(NotFoundError) as caught:
        handle(run_in(Sheet()), HANDLERS, "bold", name="the Price column")
    assert caught.value.candidates == ("“Item”", "“Amount”")


@pytest.mark.parametrize("is_reset", [True, False])
def test_a_filled_cell_is_read_again_before_the_commit(is_reset):
    run = run_in(sheet := Sheet())
    for text in ("5", "6"):
        perform(run, "fill", target={"cell": "B2"}, text=text)
    sheet.on_edit = lambda: sheet.cells.update({Address(1, 2): "0"} if is_reset else {})
    perform(run, "fill", target={"cell": "B3"}, text="8")
    if is_reset:
        with pytest.raises(DeskhandError, match="changed the cell “B2”: it shows “0” and not “6”"):
            perform(run, "press", text="ctrl+s", confirms_fields=True)
    else:
        assert not perform(run, "press", text="ctrl+s", confirms_fields=True).unproven


@pytest.mark.parametrize(
    ("words", "cell", "formula"),
    [
        ("add up the amounts in B5", (1, 5), "=SUM(B2:B4)"),
        ("put the sum of B1 to B4 in D1", (3, 1), "=SUM(B1:B4)"),
        ("total the Amount column", (1, 5), "=SUM(B2:B4)"),
    ],
)
def test_numbers_are_added_up(words, cell, formula):
    assert handle(run_in(sheet := Sheet()), {"command": add_up}, "command", words)[0]
    assert (sheet.end, sheet.typed) == (cell, formula)


@pytest.mark.parametrize("words", ["put Total in A5", "change the total in B4 to 5"])
def test_a_total_may_be_only_a_text_or_a_name(words):
    assert not handle(run_in(Sheet()), {"set": add_up}, "set", words)[0]


def test_a_formula_that_shows_another_number_is_not_done():
    (sheet := Sheet()).result = "1020"
    with pytest.raises(DeskhandError, match="shows “1020” and not 1027"):
        handle(run_in(sheet), {"command": add_up}, "command", "add up column B")
