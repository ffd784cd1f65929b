"""The commands that the planner gives for a control that it has already found."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from deskhand.actions.captions import fit
from deskhand.actions.execute import execute
from deskhand.actions.locator import Locator
from deskhand.actions.popups import escape, new_menus
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.choices import NoOptionError, has_option
from deskhand.actions.words import WordMatcher, narrowed
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError
from deskhand.core.text import quote, same_caption
from deskhand.engine.input_sender import NoCaretError
from deskhand.engine.task import StepResult
from deskhand.engine.tooltips import TOOLTIP_TIMEOUT
from deskhand.engine.view import View, front, in_front, same_place
from deskhand.language.clauses import unquoted
from deskhand.language.intents import Intent
from deskhand.language.numbers import for_field
from deskhand_parsers.screen import TOGGLE_TAGS, Element

Handler = Callable[[StepRunner, Intent], bool]
"""Carries out an intent. Returns False, having sent nothing, if the screen isn't of its kind."""

MAX_OPENED = 6


def take(runner: StepRunner, command: Command, locator: Locator, ahead: Sequence[str] = ()) -> StepResult:
    """Executes a command that is sure to send input, and returns its last step."""
    execute(runner, command, locator, ahead)
    return runner.steps[-1]


def click(
    runner: StepRunner, view: View, element: Element, ahead: Sequence[str] = (), words: str | None = None
) -> StepResult:
    return take(runner, Command.click(words or element.name), Locator.picked(view, element), ahead)


def matcher_for(runner: StepRunner, command: Command) -> WordMatcher:
    return WordMatcher(runner.run, command, runner.plan.goal)


def with_tooltips(runner: StepRunner, words: WordMatcher, view: View) -> View:
    """Returns the view, or a new one if tooltips have named some icons."""
    seconds = runner.search_seconds() - TOOLTIP_TIMEOUT / 2  # the last one is waited for past the end
    return runner.look() if words.read_tooltips(view, seconds) else view


def write_into(runner: StepRunner, view: View, field: Element, text: str, ahead: Sequence[str] = ()) -> None:
    text = for_field(text, runner.plan.language, field.text)
    command = Command(action="fill", words=field.label or "the field", text=text)
    try:
        execute(runner, command, Locator.picked(view, field), ahead)
    except NoCaretError:
        if not new_menus(runner.snapshot(), view):
            raise
        # It only looked like a field, and the click has opened its list.
        del runner.steps[-1]
        escape(runner)
        now = runner.settled()
        require_option(runner, now, next(iter(same_place(field, view, now)), field), text)


def toggles_called(words: str, view: View) -> list[Element]:
    name, toggles = unquoted(words), [e for e in in_front(view) if e.tag in TOGGLE_TAGS and e.name]
    if exact := [toggle for toggle in toggles if same_caption(toggle.name, name)]:
        return narrowed(exact, f'"{name}"', view)
    return [toggle for toggle in toggles if fit(name, [toggle.name]).sure]


def set_toggle(runner: StepRunner, view: View, toggles: list[Element], on: bool) -> None:
    if len(toggles) > 1:
        problem = f"{len(toggles)} boxes are called {quote(toggles[0].name)}."
        raise AmbiguousError(problem, fix="Say which: “click the second …”.")
    command = Command(action="check" if on else "uncheck", words=toggles[0].name)
    execute(runner, command, Locator.picked(view, toggles[0]))


def drop_downs(view: View) -> list[Element]:
    """Returns the drop-downs, and the fields that end in an arrow. With an arrow up too, it's a spin box."""
    elements = [e for e in in_front(view) if "disabled" not in e.state]

    def has_arrow(field: Element, way: str) -> bool:
        arrows = (e.box.centre for e in elements if e.tag == "icon" and e.label.startswith(way))
        return any(field.box.holds(at) and at > field.box.centre for at in arrows)

    fields = (e for e in elements if e.tag == "select" or (e.tag == "input" and has_arrow(e, "down")))
    return [replace(field, tag="select") for field in fields if not has_arrow(field, "up")]


def is_in_toolbar(field: Element, view: View) -> bool:
    """Whether it stands among icons, at the top or the foot of a main window."""
    window = front(view)
    icons = sum(e.tag == "icon" and e.box.same_line(field.box) for e in in_front(view))
    edge = min(field.box.y2 - window.box.y1, window.box.y2 - field.box.y1)
    return window.kind != "dialog" and field.tag != "textarea" and icons > 2 and edge < 7 * field.box.height


def choose_option(runner: StepRunner, view: View, selects: Sequence[Element], option: str) -> bool:
    """Chooses the option from the only one of these that has it. False if none has."""
    if len(selects) > 1:
        selects = [s for s in selects[:MAX_OPENED] if has_option(runner, Locator.picked(view, s), option)]
    if len(selects) > 1:
        names = " and ".join(quote(select.label or select.text) for select in selects)
        raise AmbiguousError(f"{names} each have {quote(option)}. Say which, as in “set … to {option}”.")
    with suppress(NoOptionError):
        for select in selects:
            require_option(runner, view, select, option)
            return True
    return False


def require_option(runner: StepRunner, view: View, select: Element, option: str) -> None:
    execute(runner, Command(action="select", words=select.name, text=option), Locator.picked(view, select))
