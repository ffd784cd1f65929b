"""Checkboxes and options, which are clicked only if they aren't as wanted, and then looked at again."""

from __future__ import annotations

from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, in_front
from deskhand.language.clauses import unquoted
from deskhand.tasks.fitting import fit
from deskhand.tasks.sight import is_called, narrowed
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.screen import TOGGLE_TAGS, Element

TICK_TIMEOUT = 2.0


def toggles_called(words: str, view: View) -> list[Element]:
    name, toggles = unquoted(words), [e for e in in_front(view) if e.tag in TOGGLE_TAGS and e.name]
    if exact := [toggle for toggle in toggles if is_called(toggle.name, name)]:
        return narrowed(exact, Input("click", f'"{name}"'), view)
    return [toggle for toggle in toggles if fit(name, [toggle.name]).sure]


def set_toggle(walk: Walk, view: View, toggles: list[Element], on: bool) -> None:
    if len(toggles) > 1:
        raise AmbiguousError(
            f"{len(toggles)} boxes are called {quote(toggles[0].name)}. Say which: “click the second …”."
        )
    (toggle,) = toggles
    step, state = Input("click", toggle.name), "ticked" if on else "unticked"
    name = Proposal.at(step, view, toggle).name
    if ("checked" in toggle.state) == on:
        walk.said.append(f"The {name} is {state} already.")
        return
    if "disabled" in toggle.state:
        raise NotFoundError(f"The {name} is disabled. Do what the app needs first.")
    if toggle.tag == "radio" and not on:
        raise NotFoundError(f"The {name} goes off only when another is chosen. Name that one.")
    result = walk.act_on(step, view, toggle)
    assert result.proposal is not None
    place = result.proposal.box.centre

    def is_right(now: View) -> bool:
        there = [e for e in now.screen.elements if e.tag in TOGGLE_TAGS]
        there = [e for e in there if e.box.holds(place)] or [e for e in there if e.name == toggle.name]
        # A focus ring can hide a box from the parser, and the pixels then have to do.
        return all(("checked" in e.state) == on for e in there) if there else result.verified

    result.verified = is_right(walk.await_view(is_right, TICK_TIMEOUT))
    if not result.verified:
        raise StuckError(f"the {name} was clicked, but isn't {state}. Check that the app lets it change.")
    walk.said[-1] = result.report
