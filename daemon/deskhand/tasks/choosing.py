"""Wishes to select options, or to expand a section."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from deskhand.core.errors import NotFoundError
from deskhand.core.keys import EDITING
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.view import View, in_front
from deskhand.language.clauses import listed, unquoted
from deskhand.language.intents import Intent
from deskhand.tasks import commands
from deskhand.tasks.drop_downs import choose_option, drop_downs
from deskhand.tasks.effects import await_effect, unseen
from deskhand.tasks.hiding_places import bring_into_view, headings
from deskhand.tasks.pointing import Aim, is_settled, point
from deskhand.tasks.sight import named
from deskhand.tasks.toggles import set_toggle, toggles_called
from deskhand.tasks.walk import Walk
from deskhand_parsers.screen import TOGGLE_TAGS

_NOTHING = re.compile(r"nothing|none(?: of them)?|no (?:option|box)\w*", re.I)
_EVERYTHING = re.compile(r"(?:all|everything)\b.*", re.I)
_WHEREABOUTS = re.compile(r"^the | (?:below|above)$", re.I)


def choose(walk: Walk, intent: Intent) -> None:
    view, parts = walk.settled(), listed(intent.name)
    boxes = [e for e in in_front(view) if e.tag == "checkbox"]
    if boxes and _NOTHING.fullmatch(intent.name) and not toggles_called(intent.name, view):
        for box in (box for box in boxes if "checked" in box.state):
            set_toggle(walk, now := walk.settled(), toggles_called(box.name, now) or [box], False)
        walk.said.append("Nothing is ticked.")
    elif _EVERYTHING.fullmatch(intent.name) and not toggles_called(intent.name, view):
        commands.run(walk, intent, [])
    # "Bosnia and Herzegovina" is one option, so the whole comes first unless a part is on view.
    elif len(parts) > 1 and not _is_on_view(intent.name, view) and any(_is_on_view(p, view) for p in parts):
        _each(walk, parts, lambda part: _choose_one(walk, intent, part, adding=part != parts[0]))
    elif not _choose_one(walk, intent, intent.name):
        if len(parts) > 1:
            _each(walk, parts, lambda part: _choose_one(walk, intent, part, adding=part != parts[0]))
        else:
            commands.run(walk, intent, [])


def _each(walk: Walk, parts: list[str], attempt: Callable[[str], bool]) -> None:
    later = walk.upcoming
    for number, part in enumerate(parts, 1):
        walk.upcoming = (*parts[number:], *later)
        if not attempt(part):
            raise NotFoundError(f"No option is called {quote(unquoted(part))}. Use its own words.")
    walk.upcoming = later


def _is_on_view(words: str, view: View) -> bool:
    others = named(Input("click", words, after_verb=True), view)
    return bool(toggles_called(words, view)) or any(element.tag != "select" for element in others)


def _choose_one(walk: Walk, intent: Intent, words: str, *, adding: bool = False) -> bool:
    view, step = walk.settled(), Input("click", words, after_verb=True)
    selects = [] if adding else drop_downs(view)
    if intent.place and (meant := [s for s in named(Input("click", intent.place), view) if s in selects]):
        return choose_option(walk, view, meant, unquoted(words))
    if not _is_on_view(words, view):
        if choose_option(walk, view, selects, unquoted(words)):
            return True
        if (shown := bring_into_view(walk, walk.look(), lambda now: _is_on_view(words, now))) is None:
            return False
        view = shown
    toggles = toggles_called(words, view) or [e for e in named(step, view) if e.tag in TOGGLE_TAGS]
    if len(toggles) == 1:
        if adding and toggles[0].tag == "radio":
            raise NotFoundError(f"{quote(toggles[0].name)} may undo the option before it. Choose it alone.")
        set_toggle(walk, view, toggles, True)
        return True
    # In a list, a plain click would drop the lines that are selected.
    step = replace(step, keys=EDITING.paste[:-1]) if adding else step
    if not walk.act(step, Aim(walk, step).offer, view).verified:
        raise unseen(f"the click on {quote(unquoted(words))}")
    return True


def expand(walk: Walk, intent: Intent) -> None:
    view, name = walk.settled(), _WHEREABOUTS.sub("", intent.name)
    assert intent.step is not None
    if len(sections := headings(view, name)) == 1:
        result = walk.act_on(Input("click", name), view, sections[0])
    elif is_settled(Aim(walk, intent.step).rank(view)[1]):
        result = point(walk, intent.step)
    else:
        result = point(walk, Input("click", intent.name, after_verb=True))
    assert result.proposal is not None
    if not await_effect(walk, result.proposal.view, result.proposal.box):
        raise unseen(result.proposal.summary)
