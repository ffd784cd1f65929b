"""Intents to select options, or to expand a section."""

from __future__ import annotations

from collections.abc import Callable

from deskhand.actions.captions import heads_of
from deskhand.actions.execute import locator_for
from deskhand.actions.locator import Locator
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.trees import is_expanded
from deskhand.actions.wording import group, stripped_of
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.keys import EDITING
from deskhand.core.text import quote, same_caption, stems, words_of
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.clauses import listed, unquoted
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import is_called
from deskhand.language.values import Value
from deskhand.tasks.dialogs import await_effect, unseen
from deskhand.tasks.pointing import point
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import (
    Handler,
    choose_option,
    click,
    drop_downs,
    is_in_toolbar,
    matcher_for,
    set_toggle,
    take,
    toggles_called,
    write_into,
)
from deskhand_parsers.screen import TOGGLE_TAGS, Element

ROW_TIMEOUT = 0.6
SHEET_TABS = 5  # in heights of their text
_ASIDES = ("glue", "refusing", "verbs")
_TURNING = ("command", "on", "open", "go_to", "switch_to", "choose", "select")


def choose(runner: StepRunner, intent: Intent) -> bool:
    values, view = intent.values, runner.settled()
    said = [*(_as_said(value, intent) for value in values), *_rest_of_list(intent)] or [intent.name]
    whole = (
        intent.words[values[0].start : values[-1].end] if len(said) == len(values) > 1 else ", ".join(said)
    )
    parts = [part for each in said for part in ([each] if _is_on_view(each, view) else listed(each))]
    boxes = [e for e in in_front(view) if e.tag == "checkbox"]
    if boxes and is_called("nothing", whole) and not toggles_called(whole, view):
        for box in (box for box in boxes if "checked" in box.state):
            set_toggle(runner, now := runner.settled(), toggles_called(box.name, now) or [box], False)
        runner.said.append("Nothing is ticked.")
        return True
    # "Bosnia and Herzegovina" is one option, so the whole comes first unless a part is on view.
    are_several = len(parts) > 1 and not _is_on_view(whole, view) and any(_is_on_view(p, view) for p in parts)
    if not are_several and _choose_one(runner, intent, whole):
        return True
    if len(parts) > 1:
        _each(runner, parts, lambda part: _choose_one(runner, intent, part, adding=part != parts[0]))
    return len(parts) > 1


def _as_said(value: Value, intent: Intent) -> str:
    """Returns it with its quotes, which keep the ranker from reading it as grammar."""
    return f'"{value.text}"' if intent.words[: value.start].endswith(tuple("\"'“„«")) else value.text


def _rest_of_list(intent: Intent) -> list[str]:
    """Returns the options after the last that the reader marked. An aside, such as "not Screen", is none."""
    if not intent.values:
        return []
    rest = intent.words[intent.values[-1].end :].lstrip("\"'”“»")
    before, *items = listed(rest.partition(intent.place)[0] if intent.place else rest)
    items = [heads_of(item)[-1] for item in items if heads_of(item)]
    has_an_aside = any(group(name).occur_in(item) for item in items for name in _ASIDES)
    return [] if before or has_an_aside else items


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


def _with_their_group(words: str, view: View) -> list[tuple[str, str]]:
    """Cuts "express delivery" or "4 people" into a label on view and the option that is meant of it."""
    said = words.split()
    cuts = [(" ".join(said[:at]), " ".join(said[at:])) for at in range(1, len(said))]
    return [
        (label, option)
        for label in dict.fromkeys(e.text if e.tag == "text" else e.label for e in in_front(view))
        for name, option in (*cuts, *(cut[::-1] for cut in cuts))
        if label and same_caption(label, name)
    ]


def _choose_one(runner: StepRunner, intent: Intent, words: str, *, adding: bool = False) -> bool:
    view = runner.settled()
    selects = [] if adding else drop_downs(view)
    if not _is_on_view(words, view):
        for label, option in _with_their_group(words, view):
            if toggles_called(option, view):
                words = option
            elif choose_option(runner, view, [s for s in selects if s.label == label], option):
                return True
    step = Command.click(words, after_verb=True)
    if intent.place and (meant := [s for s in named(Command.click(intent.place), view) if s in selects]):
        return choose_option(runner, view, meant, unquoted(words))
    if not _is_on_view(words, view):
        selects = [s for s in selects if not is_in_toolbar(s, view)]  # a list of fonts takes a minute to read
        if _into_its_field(runner, intent, view, words) or choose_option(
            runner, view, selects, unquoted(words)
        ):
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


def _into_its_field(runner: StepRunner, intent: Intent, view: View, option: str) -> bool:
    """Gives the option to the filled field that the words name, since a drop-down may pass for one."""
    where = intent.place or intent.name
    fields = named(Command(action="fill", words=where), view) if where and len(intent.values) == 1 else []
    if is_there := len(fields) == 1 and bool(fields[0].text):
        write_into(runner, view, fields[0], unquoted(option))
    return is_there


def show_tab(runner: StepRunner, intent: Intent) -> bool:
    """Turns to the one tab or sheet on view that the words name with its kind, and ask no more of."""
    words = intent.words
    if intent.exact or intent.goal not in _TURNING or not group("views").occur_in(words):
        return False
    name = stripped_of(words, "views", "opening", "turning", "glue", "linking")
    view = runner.plan.earlier or runner.settled()
    called = [e for e in in_front(view) if name and same_caption(e.text, name)]
    tabs = [e for e in called if e.tag == "tab" or view.screen.node_at(e.box.centre, "tab")]
    # A sheet's tabs lie at the foot of its window, where they are often taken for buttons or text.
    if not tabs and "spreadsheet" in kinds_of(window := front(view)):
        tabs = [e for e in called if window.box.y2 - e.box.y2 < SHEET_TABS * e.box.height]
    # A site's link may look like a tab of the same name. The browser's own comes first.
    if len(tabs := tabs[:1] if "browser" in kinds_of(front(view)) else tabs) != 1:
        return False
    if not click(runner, view, tabs[0]).verified:
        raise unseen(f"the click on {quote(tabs[0].text)}")
    return True


def expand(runner: StepRunner, intent: Intent) -> bool:
    """Unfolds or folds a section or a tree's row. False if none of that name is on view."""
    view, name = runner.settled(), intent.name
    step = Command.click(name, after_verb=True)
    found = matcher_for(runner, step).surely(view)[1]
    if len(found) == 1 and is_expanded(view, found[0]) == intent.on:
        runner.said.append(f"{quote(found[0].name)} is {'open' if intent.on else 'closed'} already.")
        return True
    if found:
        result = point(runner, step)
    elif len(sections := headings(view, name)) == 1:
        result = click(runner, view, sections[0], words=name)
    else:
        return False
    assert result.proposal is not None
    done, window = result.proposal, result.proposal.window.box
    row = done.box._replace(x1=window.x1, x2=window.x2)
    if (
        done.target
        and done.target.tag in ("td", "text")
        and not await_effect(runner, done.view, row, ROW_TIMEOUT)
    ):
        # A click only selects a tree's row.
        runner.follow_up(done.window, ("right" if intent.on else "left",))
        if not await_effect(runner, done.view, row, ROW_TIMEOUT):
            take(runner, Command(action="double_click", words=name), Locator.picked(done.view, done.target))
    if not await_effect(runner, done.view, row):
        runner.steps[-1].verified = False
        raise unseen(done.summary)
    return True


def headings(view: View, noun: str) -> list[Element]:
    """Returns the headings of that kind, such as "Section 2" or "Billing section"."""
    keys = set(stems(noun))
    short = [e for e in in_front(view) if 1 < len(words_of(e.text)) <= 3 and e.tag != "textarea"]
    return [e for e in short if keys & {words_of(e.text)[0], words_of(e.text)[-1]} and e.text[0].isupper()]


HANDLERS: dict[Goal, Handler] = {"choose": choose, "select": choose, "expand": expand, "collapse": expand}
