"""The driver for a grid's cells: clicking, reading and filling them, whether they are empty or not."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from deskhand.actions.grids.addresses import CellFinder, Place
from deskhand.actions.grids.cells import read_cells
from deskhand.actions.grids.selection import current_cell, sheet_in_front
from deskhand.actions.grids.sheets import with_texts
from deskhand.actions.grids.tables import copied
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.reading import Value
from deskhand.actions.run import Filled
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.core.cells import Address, addresses
from deskhand.core.command import Command, Reply
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.keys import EDITING, typable
from deskhand.core.polling import tries
from deskhand.core.targets import CellName
from deskhand.core.text import quote, same_glyphs
from deskhand.core.values import agrees, same_value
from deskhand.desktop.apps import kinds_of
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import SHORTEST_CARET, WIDEST_CARET, changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.ocr.strokes import bounds
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

CLICKS = ("click", "double_click", "right_click", "middle_click", "hover")
_OWN_CONTROLS = ("button", "a", "checkbox", "radio", "select")


def handles(runner: StepRunner, command: Command) -> bool:
    """Whether the command names a cell, or types a row of values into a spreadsheet."""
    if command.target:
        return command.target.cell is not None
    is_row = command.action == "type" and command.words is None and "\t" in command.text
    return is_row and sheet_in_front(runner, runner.settled()) is not None


def execute(runner: StepRunner) -> Reply:
    command = runner.command
    for filled in runner.run.filled if command.action != "read" else ():
        filled.has_caret = False
    if command.target is None:
        _type_row(runner)
        return Reply()
    finders = [[CellFinder(runner, cell) for cell in row] for row in _cells(command)]
    if command.action == "read":
        return Reply(text="\n".join("\t".join(_read(runner, finder) for finder in row) for row in finders))
    if command.action == "fill":
        values = [line.split("\t") for line in typable(command.text).removesuffix("\n").split("\n")]
        if not command.text:
            values = [[""] * len(row) for row in finders]
        if [*map(len, values)] != [*map(len, finders)]:
            raise BadInputError(
                f"The value doesn't have the shape of its cells, {len(finders)} by {len(finders[0])}.",
                fix="Part a row's cells with tabs and the rows with line breaks, or change the range.",
            )
        _fill_all(
            runner, [pair for row in zip(finders, values, strict=True) for pair in zip(*row, strict=True)]
        )
    elif command.action in CLICKS and (command.action == "click" or finders[0][0] is finders[-1][-1]):
        first, last = finders[0][0], finders[-1][-1]
        _press(runner, first, Input.of(command), last=first is last)
        if last is not first:
            _press(runner, last, Input("click", keys=("shift",)), last=True)
    else:
        fix = "Use click, fill or read, or for one cell double_click, right_click or hover."
        raise BadInputError(f"`{command.action}` doesn't work on these cells.", fix=fix)
    return Reply()


def preview(runner: StepRunner, command: Command, view: View) -> str:
    """Names the command's first cell, or raises Miss unless that is in view."""
    (finder := CellFinder(runner, _cells(command)[0][0])).find(view)
    return f"cell {quote(finder.name)}"


def _cells(command: Command) -> list[list[Address]] | list[list[CellName]]:
    assert command.target is not None and command.target.cell is not None
    return [[cell]] if isinstance(cell := command.target.cell, CellName) else addresses(cell)


def _locator(finder: CellFinder, place: Place) -> Locator:
    """Aims at the cell, or at the one control that it holds."""

    def find(view: View) -> Element:
        now = place if view is place.grid.view else finder.find(view)
        inside = _inside(now)
        controls = [
            e for e in inside if e.tag in (*_OWN_CONTROLS, "input") and e.box.width < now.box.width - 8
        ]
        words = " ".join(element.text for element in inside if element.text)
        cell = Element("td", now.box, words, finder.name, role="sheet_cell" if now.grid.is_sheet else "")
        return controls[0] if len(controls) == 1 else cell

    return Locator.by(find, place.grid.view)


def _inside(place: Place) -> list[Element]:
    return [element for element in place.grid.elements if element.box.share_inside(place.box.grown(2)) > 0.7]


def _press(runner: StepRunner, finder: CellFinder, step: Input, *, last: bool) -> None:
    runner.send(step, _locator(finder, finder.bring_into_view()), last=last)


def _read(runner: StepRunner, finder: CellFinder) -> str:
    place = finder.bring_into_view()
    if (value := _value(runner, place, runner.command.pattern)).doubt:
        runner.run.marks = [place.box]
        raise DeskhandError(f"{value.problem}, in the cell {quote(finder.name)}.", fix=value.fix)
    return value.text


def _value(
    runner: StepRunner, place: Place, pattern: str | None = None, expected: str | None = None
) -> Value:
    """Reads from the tree, or else from pixels. A sheet's cell that they leave in doubt is copied."""
    grid, row, column = place
    if grid.is_sheet and grid.texts is None:
        grid = with_texts(runner.reader, grid)
    value = read_cells(runner.reader, grid, [row], {column: pattern})[row, column]
    is_plain = not value.doubt or (expected is not None and _holds(runner, value, expected))
    if grid.is_sheet and value.source == "pixels" and not is_plain:
        return copied(runner, grid, row, column, value, pattern)
    return value


def _holds(runner: StepRunner, value: Value, typed: str) -> bool:
    if value.source != "pixels" and same_glyphs(value.text, typed):
        return value.text.split() == typed.split()
    # A sheet writes 1.50 as 1.5, which is the same, and 007 as 7, which isn't.
    is_reformatted = not re.match(r"0\d", typed) and same_value(value.text, typed)
    is_same = is_reformatted or agrees(value.text, typed, runner.command.verify)
    return is_same and value.doubt in ("", "look_alikes", "unclear")


def _fill_all(runner: StepRunner, cells: list[tuple[CellFinder, str]]) -> None:
    for index, (finder, text) in enumerate(cells):
        _fill(runner, finder, text, last=index == len(cells) - 1)


def _fill(runner: StepRunner, finder: CellFinder, text: str, *, last: bool) -> None:
    """Opens the cell's editor, and types only once a caret is seen in that cell."""
    command, place, name = runner.command, finder.bring_into_view(), quote(finder.name)
    window, inside = place.grid.window, _inside(place)
    if not place.grid.is_sheet and any(
        e.tag in _OWN_CONTROLS and e.box.width < place.box.width - 8 for e in inside
    ):
        fix = "Use click on the cell, or check or select with `row_with`."
        raise DeskhandError(f"The cell {name} holds a control that takes no text.", fix=fix)
    _open_editor(runner, finder, place)
    *reach, end = EDITING.line_end
    _keys(runner, place, name, (*reach, "shift", end))
    secret = any(value in text for value in runner.task.secrets.values)
    # In a web page, Enter may send a form, or start a new line.
    leave = (
        ("tab",) if "browser" in kinds_of(window) or any(e.tag in FIELD_TAGS for e in inside) else ("enter",)
    )
    with runner.sending(
        Input("type", text=text, secret=secret, paste=command.input == "paste")
        if text
        else Input("press", keys=("backspace",)),
        Locator.at_focus(command.window, runner.reader).changed(
            lambda proposal: _same_window(proposal, place)
        ),
        last=last,
    ) as (result, done, _):
        _keys(runner, place, name, ("delete",), leave)  # Delete drops a completion that the app has added
        _forget(runner, window, finder.name)
        if command.verify == "none":
            return
        if text.startswith("=") and place.grid.is_sheet:
            runner.unproven.append(f"The cell {name} shows a result, so its formula wasn't read back.")
            return
        runner.read_back = _await_value(runner, finder.after_filling(place, text), text, secret)
        result.verified = True
    cell = replace(done, target=Element("td", place.box, label=finder.name))
    again = partial(_read_again, runner, finder, runner.read_back)
    runner.run.note_filled(Filled(cell, runner.read_back, again, has_caret=False, was_left=True))


def _forget(runner: StepRunner, window: Window, name: str) -> None:
    """Drops from the last reading what that cell was filled with before."""
    for filled in list(runner.run.filled):
        if filled.done.window.id == window.id and filled.done.target and filled.done.target.label == name:
            runner.run.filled.remove(filled)


def _read_again(runner: StepRunner, finder: CellFinder, proven: str, view: View) -> Element:
    """Returns the cell with the proven text if it still holds that, and else with its own. Sends no input."""
    grid, row, column = place = finder.find(view)
    if grid.is_sheet:
        grid = with_texts(runner.reader, grid)
    value = read_cells(runner.reader, grid, [row], {column: None})[row, column]
    if _holds(runner, value, proven) or (value.doubt and same_glyphs(value.text, proven)):
        return Element("td", place.box, proven)
    if value.doubt not in ("", "look_alikes"):
        raise Miss(value.problem, value.fix)
    return Element("td", place.box, value.text)


def _open_editor(runner: StepRunner, finder: CellFinder, place: Place) -> None:
    name = quote(finder.name)
    with runner.sending(Input("double_click"), _locator(finder, place), last=False) as (result, done, before):
        known = {window.id for window in before.windows}
        if any(w.kind != "menu" and w.id not in known for w in runner.still_snapshot().windows):
            problem = f"A double click on the cell {name} opened a window, so nothing was typed."
            raise DeskhandError(problem, fix="Fill the field in that window instead.")
        _keys(runner, place, name, EDITING.line_start)  # some carets hide while text is selected
        if not _has_caret(runner, done):
            problem = f"No caret came into the cell {name}, so nothing was typed."
            raise DeskhandError(problem, fix="Check that the cell can be edited, and that carets blink.")
        result.verified = True


def _has_caret(runner: StepRunner, clicked: Proposal) -> bool:
    """Whether a caret blinks in the cell that was clicked."""
    box = clicked.box.grown(1)
    earlier = runner.still_snapshot(box).crop(box)
    for _ in tries(PROOF_TIMEOUT + runner.command.settle):
        # Only its outline counts, since it may cross a letter.
        changed = bounds(changed_pixels(earlier, now := runner.snapshot().crop(box)))
        if changed.height >= SHORTEST_CARET and changed.width <= max(WIDEST_CARET, changed.height // 8):
            return True
        earlier = now
    return False


def _keys(runner: StepRunner, place: Place, name: str, *chords: tuple[str, ...]) -> None:
    if not runner.follow_up(place.grid.window, *chords):
        raise DeskhandError(
            f"The window lost the keyboard while the cell {name} was open.", fix="Check that cell."
        )


def _same_window(proposal: Proposal, place: Place) -> Proposal:
    if proposal.window.id != place.grid.window.id:
        raise Miss("Another window has taken the keyboard from the grid", "Close it, and check the cell.")
    return proposal


def _await_value(runner: StepRunner, finder: CellFinder, text: str, secret: bool) -> str:
    """Waits until the cell is seen to hold the text, with its editor closed."""
    typed = "the secret" if secret else quote(text)

    def probe(view: View) -> str:
        try:
            place = finder.find(view)
        except Miss:
            place = finder.bring_into_view()  # the grid may have scrolled on, or sorted its rows anew
        value = _value(runner, place, expected=text)
        if _holds(runner, value, text):
            return value.text
        shown = "other text" if secret else quote(value.text)
        problem = (
            f"can't be read back, as {value.problem[0].lower()}{value.problem[1:]},"
            if value.doubt and not secret
            else f"shows {shown}"
        )
        raise Miss(
            f"The cell {quote(finder.name)} {problem} after typing {typed},",
            value.fix or "If the app reformats it, set `verify`.",
            marks=[place.box],
        )

    return runner.wait_for(probe, PROOF_TIMEOUT + 4 * runner.command.settle)


def _type_row(runner: StepRunner) -> None:
    """Fills the cells that the keys would reach from the current one, and ends where they would."""
    start = runner.wait_for(lambda view: _current_cell(runner, view))
    lines = [line.split("\t") for line in typable(runner.command.text).split("\n")]
    cells = [
        (CellFinder(runner, Address(start.column + across, start.row + down)), text)
        for down, line in enumerate(lines)
        for across, text in enumerate(line)
    ]
    _fill_all(runner, [(finder, text) for finder, text in cells if text])
    _press(runner, cells[-1][0], Input("click"), last=False)


def _current_cell(runner: StepRunner, view: View) -> Address:
    if (sheet := sheet_in_front(runner, view)) and (cell := current_cell(runner.reader, sheet)):
        return cell
    raise Miss(
        "It isn't clear which cell of the sheet is the current one", "Use `fill: {cell: A1:C1}` instead."
    )
