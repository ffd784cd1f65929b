"""Intents to select options, or to expand a section."""

from __future__ import annotations

import re
from collections.abc import Callable

from deskhand.actions.execute import locator_for
from deskhand.actions.locator import Locator
from deskhand.actions.runner import StepRunner
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.keys import EDITING
from deskhand.core.text import quote, words_of
from deskhand.engine.view import View, in_front
from deskhand.language.clauses import listed, unquoted
from deskhand.language.intents import Intent
from deskhand.tasks import commands
from deskhand.tasks.dialogs import await_effect, unseen
from deskhand.tasks.pointing import point
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import (
    choose_option,
    click,
    drop_downs,
    matcher_for,
    set_toggle,
    take,
    toggles_called,
)
from deskhand_parsers.screen import TOGGLE_TAGS, Element

ROW_TIMEOUT = 0.6
_NOTHING = re.compile(r"nothing|none(?: of them)?|no (?:option|box)\w*", re.I)
_EVERYTHING = re.compile(r"(?:all|everything)\b.*", re.I)
_WHEREABOUTS = re.compile(r"^the | (?:below|above)$", re.I)


def choose(runner: StepRunner, intent: Intent) -> None:
    view, parts = runner.settled(), listed(intent.name)
    boxes = [e for e in in_front(view) if e.tag == "checkbox"]
    if boxes and _NOTHING.fullmatch(intent.name) and not toggles_called(intent.name, view):
        for box in (box for box in boxes if "checked" in box.state):
            set_toggle(runner, now := runner.settled(), toggles_called(box.name, now) or [box], False)
        runner.said.append("Nothing is ticked.")
    elif _EVERYTHING.fullmatch(intent.name) and not toggles_called(intent.name, view):
        commands.run(runner, intent, [])
    # "Bosnia and Herzegovina" is one option, so the whole comes first unless a part is on view.
    elif len(parts) > 1 and not _is_on_view(intent.name, view) and any(_is_on_view(p, view) for p in parts):
        _each(runner, parts, lambda part: _choose_one(runner, intent, part, adding=part != parts[0]))
    elif not _choose_one(runner, intent, intent.name):
        if len(parts) > 1:
            _each(runner, parts, lambda part: _choose_one(runner, intent, part, adding=part != parts[0]))
        else:
            commands.run(runner, intent, [])


def _each(runner: StepRunner, parts: list[str], attempt: Callable[[str], bool]) -> None:
    later = runner.plan.upcoming
    for number, part in enumerate(parts, 1):
        runner.plan.upcoming = (*parts[number:], *later)
        if not attempt(part):
            raise NotFoundError(f"No option is called {quote(unquoted(part))}. Use its own words.")
    runner.plan.upcoming = later


def _is_on_view(words: str, view: View) -> bool:
    others = named(Command.click(words, after_verb=True), view)
    return bool(toggles_called(words, view)) or any(element.tag != "select" for element in others)


def _choose_one(runner: StepRunner, intent: Intent, words: str, *, adding: bool = False) -> bool:
    view, step = runner.settled(), Command.click(words, after_verb=True)
    selects = [] if adding else drop_downs(view)
    if intent.place and (meant := [s for s in named(Command.click(intent.place), view) if s in selects]):
        return choose_option(runner, view, meant, unquoted(words))
    if not _is_on_view(words, view):
        if choose_option(runner, view, selects, unquoted(words)):
            return True
        if (shown := bring_into_view(runner, runner.look(), lambda now: _is_on_view(words, now))) is None:
            return False
        view = shown
    toggles = toggles_called(words, view) or [e for e in named(step, view) if e.tag in TOGGLE_TAGS]
    if len(toggles) == 1:
        if adding and toggles[0].tag == "radio":
            raise NotFoundError(f"{quote(toggles[0].name)} may undo the option before it. Choose it alone.")
        set_toggle(runner, view, toggles, True)
        return True
    # In a list, a plain click would drop the lines that are selected.
    step = step.model_copy(update={"held": EDITING.paste[:-1] if adding else ()})
    if not take(runner, step, locator_for(runner, step, view)).verified:
        raise unseen(f"the click on {quote(unquoted(words))}")
    return True


def expand(runner: StepRunner, intent: Intent) -> None:
    view, name = runner.settled(), _WHEREABOUTS.sub("", intent.name)
    assert intent.command is not None
    if len(sections := headings(view, name)) == 1:
        result = click(runner, view, sections[0], words=name)
    elif matcher_for(runner, intent.command).best(view):
        result = point(runner, intent.command)
    else:
        result = point(runner, Command.click(intent.name, after_verb=True))
    assert result.proposal is not None
    done, window = result.proposal, result.proposal.window.box
    row = done.box._replace(x1=window.x1, x2=window.x2)
    if (
        done.target
        and done.target.tag in ("td", "text")
        and not await_effect(runner, done.view, row, ROW_TIMEOUT)
    ):
        # A click only selects a tree's row.
        runner.follow_up(done.window, ("right",))
        if not await_effect(runner, done.view, row, ROW_TIMEOUT):
            take(runner, Command(action="double_click", words=name), Locator.picked(done.view, done.target))
    if not await_effect(runner, done.view, row):
        runner.steps[-1].verified = False
        raise unseen(done.summary)


def headings(view: View, noun: str) -> list[Element]:
    """Returns the headings of that kind, such as "Section 2" or "Billing section"."""
    key = noun.casefold()
    short = [e for e in in_front(view) if 1 < len(words_of(e.text)) <= 3 and e.tag != "textarea"]
    return [e for e in short if key in (words_of(e.text)[0], words_of(e.text)[-1]) and e.text[0].isupper()]
