"""Intents about a spreadsheet's cells, rows and columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from deskhand.actions.execute import execute
from deskhand.actions.grids.addresses import CellFinder
from deskhand.actions.grids.finder import turn
from deskhand.actions.grids.layout import Grid
from deskhand.actions.grids.selection import (
    address_of,
    filled_cells,
    header,
    sheet_in_front,
    shows_selection,
    texts_in,
    the_sheet,
)
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.documents import occurrences
from deskhand.actions.wording import group
from deskhand.core.cells import Address, column_letters
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, BadInputError, NotFoundError
from deskhand.core.targets import Target
from deskhand.core.text import likeness, mentions, quote, same_caption, same_glyphs
from deskhand.core.values import same_value
from deskhand.desktop.clipboard import Clipboard
from deskhand.engine.view import View, has_open_menu
from deskhand.language.cells import (
    CELLS,
    NOUNS,
    Area,
    Axis,
    Lines,
    areas_in,
    cell_command,
    lines_in,
    place_in,
)
from deskhand.language.clauses import QUOTED, unquoted
from deskhand.language.content import parts_of, tokens, without
from deskhand.language.goals import Goal, Language
from deskhand.language.intents import Intent, intent_for
from deskhand.language.usual import captions_of
from deskhand.tasks import editing
from deskhand.tasks.invoking import invoke_on
from deskhand.tasks.menus import listed
from deskhand.tasks.standard import aims
from deskhand.tasks.steps import Handler, take

Action = Callable[[StepRunner, Intent, Grid, Area], None]

EVERYTHING = Area(None, None)
SAME_NAME = 0.85
MAX_PAGES = 30
EMPTY_ROWS = 3
"""So many under the last filled one are taken for the table's end."""
_NAMED_LINE = re.compile(r"\bthe (?P<name>\w+ )(?:column|row)\b", re.I)
_ON_THE_SELECTION = ("bold", "italic", "underline", "copy", "cut", "command")
_GOALS: dict[str, Goal] = {
    "fill": "set",
    "click": "click",
    "double_click": "double_click",
    "right_click": "right_click",
}


def by_exact_words(runner: StepRunner, intent: Intent) -> bool:
    """Carries out the manual's own wordings, such as "put 250 in C4", whatever the reader made of them."""
    if (command := cell_command(intent.words)) is None or command.target is None:
        return False
    goal = _GOALS[command.action] if command.action != "fill" or command.text else "clear"
    meant = replace(intent, goal=goal, name=str(command.target.cell), place="", value=command.text)
    return HANDLERS[goal](runner, meant)


def with_place_selected(runner: StepRunner, intent: Intent) -> Intent:
    """Selects the cells that some other command is for, and returns that command without them."""
    if not (intent.goal in ("command", "on", "off") or _asks_for_a_look(intent)) or intent.kind == "path":
        return intent
    by_name = _NAMED_LINE.search(intent.words)
    parts = place_in(intent.words) or (by_name and (by_name[0], intent.words.replace(by_name["name"], "")))
    if not parts or any(value.text == parts[0] for value in intent.values):  # such as the paper size A4
        return intent
    if (sheet := sheet_in_front(runner, runner.plan.earlier or runner.settled())) is None:
        return intent
    if listed(runner, sheet.view, [intent.words]):  # such as Freeze First Row, which needs no selection
        return intent
    place, words = parts
    names = bool(by_name and place == by_name[0] and _saying(sheet, by_name["name"]))
    if len(areas := areas_named(runner, sheet, place, intent.language, names=names)) != 1:
        return intent
    select(runner, sheet, areas[0])
    return intent_for(words, intent.language)


def _asks_for_a_look(intent: Intent) -> bool:
    """Whether it is such as "make B2 red", whose value must not take the place of the cell's own."""
    if intent.goal != "set" or not intent.value or QUOTED.search(intent.words):
        return False
    rest = intent.words.replace(intent.value, " ").replace(intent.name or " ", " ")
    is_a_look = group("formatting").occur_in(rest) or group("looks").are(intent.value.lower())
    is_a_text = group("writing").occur_in(rest) or (intent.value.istitle() and intent.language != "de")
    return group("formatting").begin(rest) or (
        is_a_look and not is_a_text and not intent.value[0].isdecimal()
    )


def are_named(runner: StepRunner, intents: Sequence[Intent]) -> bool:
    """Whether one of the intents has the address of a cell in the sheet in front."""
    has_address = any(cell_command(each.words) or areas_in(each.name or each.place) for each in intents)
    return has_address and sheet_in_front(runner, runner.settled()) is not None


def _on_areas(action: Action, *, by_text: bool = False, may_be_a_control: bool = False) -> Handler:
    """Makes the handler that does this to each area that an intent names.

    With `by_text`, a cell's own text names it. `may_be_a_control` leaves a name such as Row Height alone.
    """

    def handle(runner: StepRunner, intent: Intent) -> bool:
        words = intent.place if intent.goal == "paste" else intent.name or intent.place
        if intent.goal not in ("set", "type") and (not words or intent.goal == "go_to"):
            words = f"{words} {intent.value}".strip()
        lines = lines_in(words, intent.language)
        if not words or (action is _point and not areas_in(words) and not (lines and lines.spans)):
            return False
        view = runner.plan.earlier or runner.settled()
        if has_open_menu(view) or (sheet := sheet_in_front(runner, view)) is None:
            return False
        areas = areas_named(runner, sheet, words, intent.language, names=not may_be_a_control)
        if by_text and not areas:
            areas = [Area.between(cell, cell) for cell in _only(_saying(sheet, words), words)]
        if len(areas) > 1 and intent.goal in ("select", "go_to", "cut", "copy", "paste"):
            raise BadInputError("Those cells lie apart.", fix="Name one block of them at a time.")
        # From the end, since deleting a row moves those below it.
        for area in sorted(areas, key=lambda each: (each.rows or each.columns or [0])[0], reverse=True):
            action(runner, intent, sheet, area)
        return bool(areas)

    return handle


def areas_named(
    runner: StepRunner, sheet: Grid, words: str, language: Language, *, names: bool = True
) -> list[Area]:
    """Returns what the words name by an address, a place or, with `names`, a row's or a column's name."""
    if areas := areas_in(words):
        return areas
    if cell := _crossing(runner, sheet, words, language):
        return [Area.between(cell, cell)]
    if (lines := lines_in(words, language)) is None or not (names or lines.spans):
        return []
    numbers = _numbers(runner, sheet, lines)
    if lines.axis == "row":
        return [Area(each, None) for each in numbers]
    return [Area(None, range(each.start - 1, each.stop - 1)) for each in numbers]


def headings(runner: StepRunner, sheet: Grid) -> dict[Address, str]:
    """Returns the first row in view that has several texts. A row with one is a title."""
    rows = [row.number or 0 for row, _ in filled_cells(sheet, EVERYTHING)]
    number = next((row for row in rows if rows.count(row) > 1), rows[0] if rows else 0)
    return texts_in(runner.reader, sheet, Area(range(number, number + 1), None))


def headed(headings: dict[Address, str], name: str) -> list[Address]:
    """Returns the heading that a name stands for, if there is one."""
    tests: list[Callable[[str], bool]] = [
        lambda text: same_caption(text, name),
        lambda text: likeness(name, text) >= SAME_NAME,
        lambda text: mentions(text, name),
    ]
    fitting = ([cell for cell, text in headings.items() if test(text)] for test in tests)
    return _only(next(filter(None, fitting), []), name)


def from_the_top(runner: StepRunner, sheet: Grid) -> Grid:
    if sheet.rows[0].number == 1:
        return sheet
    return CellFinder(runner, Address(sheet.columns[0].place or 0, 1)).bring_into_view().grid


def select(runner: StepRunner, sheet: Grid, area: Area) -> Grid:
    """Clicks its first cell or header, and its last with Shift held. Returns the sheet as it is then."""
    held: tuple[str, ...] = ()
    if area.rows and area.columns:
        for cell in dict.fromkeys(Address(area.columns[at], area.rows[at]) for at in (0, -1)):
            execute(runner, Command(action="click", target=Target(cell=str(cell)), held=held))
            held = ("shift",)
    else:
        axis, numbers = _lines_of(area)
        for number in dict.fromkeys((numbers[0], numbers[-1])):
            take(runner, Command(action="click", words=axis, held=held), header(runner, sheet, axis, number))
            held = ("shift",)

    def probe(view: View) -> Grid:
        if not shows_selection(runner.reader, now := the_sheet(runner, view), area):
            raise Miss(f"The sheet doesn't show {_name(area)} as selected", "Check for merged cells.")
        return now

    now = runner.prove(probe)
    editing.proven(runner, runner.steps[-1])
    return now


def _select(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    select(runner, sheet, area)


def _point(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    if intent.goal == "click":
        select(runner, sheet, area)
    elif area.rows and area.columns:
        execute(runner, Command.model_validate({"action": intent.goal, "target": _target(area)}))
    else:
        axis, numbers = _lines_of(area)
        command = Command.model_validate({"action": intent.goal, "words": axis})
        take(runner, command, header(runner, sheet, axis, numbers[0]))


def _fill(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    """Puts one value into each cell, or a list of them into as many cells."""
    if _asks_for_a_look(intent):
        problem = f"It isn't clear whether {quote(intent.value)} is a text or a look."
        raise BadInputError(problem, fix="Put a text in quotes, or select the cells and name the command.")
    values = [unquoted(part) for part in parts_of(intent.value)]
    values = re.split("[\t\n]", intent.value) if re.search("[\t\n]", intent.value) else values
    if not intent.value or not area.rows or not (area.columns or len(values) > 1):
        raise BadInputError(f"It isn't clear what to put into {_name(area)}.", fix="Say: put 250 in C4.")
    if (
        intent.value[0].islower()
        and group("descriptions").begin(intent.value)
        and not QUOTED.search(intent.words)
    ):
        problem = f"{quote(intent.value)} would be entered as those very words."
        raise BadInputError(problem, fix="Give the value itself, or put the words in quotes.")
    if group("adding").begin(intent.words) and filled_cells(sheet, area):
        problem = f"There is a value in {_name(area)} already, which would be lost."
        raise BadInputError(problem, fix="Give the whole new value, as in: put 250 in C4.")
    columns = area.columns or range(len(values))
    count = len(area.rows) * len(columns)
    if count == 1 or len(values) == 1:
        values = [intent.value] * count
    elif len(values) != count:
        raise BadInputError(f"There are {len(values)} values for {count} cells.", fix="Give one for each.")
    lines = ("\t".join(values[at : at + len(columns)]) for at in range(0, count, len(columns)))
    execute(runner, Command(action="fill", target=_target(Area(area.rows, columns)), text="\n".join(lines)))
    following = runner.plan.next_intent
    # Enter has moved the selection on, but the "it" of the next clause means these cells.
    if following and following.goal in _ON_THE_SELECTION and aims.names_only(aims.SELECTION, following.name):
        select(runner, runner.prove(partial(the_sheet, runner)), Area(area.rows, columns))


def _clear(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    before = select(runner, sheet, area)
    result = editing.give(runner, "delete")

    def probe(view: View) -> None:
        editing.require_no_dialog(before.view, view)
        if left := texts_in(runner.reader, the_sheet(runner, view), area):
            raise Miss(f"The cell {min(left)} isn't empty", "Check that the sheet isn't protected.")

    runner.prove(probe)
    editing.proven(runner, result)


def _delete(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    """Removes whole rows or columns, and sees that the next ones have moved up. Cells are only emptied."""
    if area.rows and area.columns:
        _clear(runner, intent, sheet, area)
        return
    axis, numbers = _lines_of(area)
    sheet = select(runner, sheet, area)
    element = (locator := header(runner, sheet, axis, numbers[0])).element(view := locator.seen or sheet.view)

    def line(grid: Grid, number: int) -> set[str]:
        one = range(number, number + 1)
        return {*texts_in(runner.reader, grid, Area(one, None) if area.rows else Area(None, one)).values()}

    old, following = line(the_sheet(runner, view), numbers[0]), line(sheet, numbers[-1] + 1)
    if not invoke_on(runner, view, element, captions_of(f"delete_{axis}s")):
        raise NotFoundError(f"The menu of {_name(area)} has no entry to delete it.", fix="Name the command.")

    def probe(now: View) -> None:
        editing.require_no_dialog(view, now)
        shown = line(the_sheet(runner, now), numbers[0])
        # Formulas may have other results now.
        if len(shown & (following - old)) < len(shown & (old - following)) or (shown == old != following):
            raise Miss(f"The sheet still shows {_name(area)}", "Check that it isn't protected.")

    runner.prove(probe)
    editing.proven(runner, runner.steps[-1])


def _restyle(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    sheet = select(runner, sheet, area)
    if filled_cells(sheet, area):
        editing.restyle(runner, intent, sheet.body, _name(area))
    else:
        editing.give(runner, intent.goal)
        runner.unproven.append(f"No text shows in {_name(area)}, so its style can't be seen.")


def _copy(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    select(runner, sheet, area)
    editing.to_clipboard(runner, intent.goal, _name(area))


def _paste(runner: StepRunner, intent: Intent, sheet: Grid, area: Area) -> None:
    first = Clipboard().text().split("\n")[0].split("\t")[0].strip()
    before = select(runner, sheet, area)
    result = editing.give(runner, "paste")
    cell = Address((area.columns or [0])[0], (area.rows or [1])[0])

    def probe(view: View) -> None:
        editing.require_no_dialog(before.view, view)
        corner = Area.between(cell, cell)
        old, new = (
            texts_in(runner.reader, g, corner).get(cell, "") for g in (before, the_sheet(runner, view))
        )
        # A formula has another result there, and a long text is cut off.
        if not (same_glyphs(new, first) or same_value(new, first) or new not in ("", old)):
            raise Miss(f"Nothing has arrived in the cell {cell}", "Copy something first.")

    runner.prove(probe)
    editing.proven(runner, result)


def _numbers(runner: StepRunner, sheet: Grid, lines: Lines) -> list[range]:
    """Returns the lines' numbers, counted from 1 for columns too."""
    if lines.spans:
        count = _count(runner, sheet, lines.axis) if any(span.first < 0 for span in lines.spans) else 0
        return [numbers for span in lines.spans if (numbers := span.among(count))]
    if lines.axis == "row" and lines.name:
        rows = [cell.row for cell in _only(_saying(sheet, lines.name), lines.name)]
        if not rows:
            raise NotFoundError(f"No row in view has {quote(lines.name)}.", fix="Give the row's number.")
        return [range(rows[0], rows[0] + 1)]
    row = headings(runner, from_the_top(runner, sheet))
    if lines.axis == "row":
        return [range(cell.row, cell.row + 1) for cell in list(row)[:1]]
    if not (cells := headed(row, lines.name)):
        fix, shown = "Use its heading or its letter.", [*map(quote, row.values())]
        raise NotFoundError(f"No column in view is headed {quote(lines.name)}.", fix=fix, candidates=shown)
    return [range(cell.column + 1, cell.column + 2) for cell in cells]


def _count(runner: StepRunner, sheet: Grid, axis: Axis) -> int:
    """Returns how many rows or columns are in use, scrolling on until some empty ones follow."""
    sheet, count = from_the_top(runner, sheet), 0
    for _ in range(MAX_PAGES):
        cells = [address_of(*cell) for cell in filled_cells(sheet, EVERYTHING)]
        count = max([count, *(cell.row if axis == "row" else cell.column + 1 for cell in cells)])
        shown = [row.number or 0 for row in sheet.rows] if axis == "row" else [sheet.columns[-1].place or 0]
        if max(shown) - count > EMPTY_ROWS:
            return count
        notches = len(sheet.rows) // 4 if axis == "row" else len(sheet.columns) // 4
        turn(runner, sheet, "down" if axis == "row" else "right", max(1, notches))
        sheet = runner.prove(partial(the_sheet, runner))
    raise NotFoundError(f"The last {axis} is too far away to be sought.", fix="Give its number or letter.")


def _crossing(runner: StepRunner, sheet: Grid, words: str, language: Language) -> Address | None:
    """Returns the cell for "the price of Plums" or "Amount in row 3"."""
    if len(tokens(words)) < 2 or sheet.rows[0].number != 1:
        return None
    for heading, text in headings(runner, sheet).items():
        if mentions(words, text):
            rest = " ".join(word for word in words.split() if not mentions(text, word)).replace("'s", "")
            lines = lines_in(rest, language)
            if lines and lines.axis == "row" and len(lines.spans) == 1 and lines.spans[0].last > 0:
                return heading._replace(row=lines.spans[0].last)
            name = without(rest, CELLS | NOUNS["row"] | NOUNS["column"])
            for cell in _only([cell for cell in _saying(sheet, name) if cell.row > heading.row], name):
                return heading._replace(row=cell.row)
    return None


def _saying(sheet: Grid, name: str) -> list[Address]:
    """Returns the cells in view that have those words, in the singular or the plural."""
    lines = [
        e.words for e in sheet.elements if sheet.body.holds(e.box.centre) and e.box.x2 > sheet.columns[0].left
    ]
    for phrase in (name := without(name, CELLS), name.removesuffix("s"), f"{name}s") if name else ():
        spots = [found.words[0].box.centre for words in lines for found in occurrences(words, phrase)]
        cells = [(r, c) for r in sheet.rows for c in sheet.columns if any(map(sheet.box(r, c).holds, spots))]
        if cells:
            return [address_of(*cell) for cell in cells]
    return []


def _only(cells: list[Address], name: str) -> list[Address]:
    if len(cells) > 1:
        fix = "Give an address, a row's number or a column's letter."
        raise AmbiguousError(f"Several cells have {quote(name)}:", fix=fix, candidates=[*map(str, cells[:9])])
    return cells


def _lines_of(area: Area) -> tuple[Axis, Sequence[int]]:
    return ("row", area.rows) if area.rows else ("column", area.columns or ())


def _target(area: Area) -> Target:
    try:
        return Target(cell=_name(area))
    except ValueError:
        raise BadInputError(f"{_name(area)} has too many cells.", fix="Split it up.") from None


def _name(area: Area) -> str:
    if area.rows and area.columns:
        return ":".join(dict.fromkeys(str(Address(area.columns[at], area.rows[at])) for at in (0, -1)))
    axis, numbers = _lines_of(area)
    ends = dict.fromkeys(str(n) if axis == "row" else column_letters(n) for n in (numbers[0], numbers[-1]))
    return f"{axis}{'s' * (len(ends) > 1)} {' to '.join(ends)}"


HANDLERS: dict[Goal, Handler] = {
    **dict.fromkeys(("set", "type"), _on_areas(_fill, may_be_a_control=True)),
    **dict.fromkeys(("focus", "choose"), _on_areas(_select, may_be_a_control=True)),
    **dict.fromkeys(
        ("click", "double_click", "right_click", "hover"), _on_areas(_point, may_be_a_control=True)
    ),
    **dict.fromkeys(("bold", "italic", "underline"), _on_areas(_restyle, by_text=True)),
    **dict.fromkeys(("cut", "copy"), _on_areas(_copy, by_text=True)),
    "go_to": _on_areas(_select),
    "select": _on_areas(_select, by_text=True),
    "clear": _on_areas(_clear),
    "delete": _on_areas(_delete),
    "paste": _on_areas(_paste),
}
