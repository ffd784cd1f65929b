"""The driver for checkboxes, switches and options: clicks one only if it is wrong, and looks again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.run import Filled
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.switches import with_switches
from deskhand.core.errors import NotFoundError
from deskhand.core.text import same_caption, words_of
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.screen import TOGGLE_TAGS, Element

LEAST_CONTRAST = 160  # grey levels
STATES = {True: "ticked", False: "unticked"}


def set_checked(runner: StepRunner, locator: Locator, wanted: bool) -> None:
    step, state = Input.of(runner.command), STATES[wanted]

    def find(view: View) -> Proposal:
        view = _trusting_captions(with_switches(view))
        if (target := runner.command.target) and not runner.matcher(view).find(target, "toggle"):
            _step_aside(runner, view, runner.matcher(view).find(target, "see"))
        return locator.proposal(step, view)

    def check(view: View) -> Proposal:
        box = (found := find(view)).target
        assert box is not None
        if box.tag not in TOGGLE_TAGS or ("checked" in box.state) != wanted:
            _step_aside(runner, view, [box])
            problem = f"The {first.name} isn't {state}"
            raise Miss(problem, "Check that the app lets it change.", marks=runner.run.marks)
        return found

    first = proven = runner.wait_for(find, seen=locator.seen)
    assert first.target is not None
    if ("checked" in first.target.state) == wanted:
        runner.said.append(f"The {first.name} is {state} already.")
    elif "disabled" in first.target.state:
        raise NotFoundError(f"The {first.name} is disabled.", fix="Do what the app needs first.")
    elif first.target.tag == "radio" and not wanted:
        raise NotFoundError(f"The {first.name} goes off only when another is chosen.", fix="Name that one.")
    else:
        with runner.sending(step, replace(locator, offer=lambda _, view: ([find(view)], False))) as (
            result,
            done,
            _,
        ):
            locator = locator.after(done)
            proven = runner.prove(check)
            result.verified = True
    runner.read_back = state
    runner.run.filled = [earlier for earlier in runner.run.filled if not _follows(earlier, proven, state)]
    runner.run.note_setting(proven, state, partial(_with_state, locator.after(proven), proven))


def _with_state(locator: Locator, proven: Proposal, view: View) -> Element:
    """Finds the box on a later look, with its state as its text."""
    old = proven.target
    assert old is not None
    named = [e.box for e in proven.view.screen.elements if e.text == old.name and e.box.same_line(old.box)]
    middle = old.box.grown(-(min(old.box.width, old.box.height) // 4))  # the pointer may have lit its rim
    crops = [(proven.view.snapshot.crop(box), view.snapshot.crop(box)) for box in (middle, *named)]
    # The same pixels may be parsed otherwise once their neighbours have changed.
    if named and all(was.shape == now.shape and not changed_pixels(was, now).any() for was, now in crops):
        return replace(old, text=STATES["checked" in old.state])
    box = locator.element(_trusting_captions(with_switches(view)))
    if box.tag not in TOGGLE_TAGS or not same_caption(box.name, old.name):
        raise Miss(f"The {proven.name} is out of sight", "Bring it into view.")
    return replace(box, text=STATES["checked" in box.state])


def _follows(earlier: Filled, proven: Proposal, state: str) -> bool:
    """Whether an earlier box has rightly changed with this one, as an option or a Select All does."""
    with suppress(Miss):
        if earlier.text in STATES.values() and earlier.is_setting:
            now = earlier.find(proven.view)
            return now.text != earlier.text and (now.tag == "radio" or now.text == state)
    return False


def _trusting_captions(view: View) -> View:
    """Enables a pale box whose caption is as dark as any text. A click on one that isn't does no harm."""

    def contrast(element: Element) -> float:
        return float(np.ptp(view.snapshot.crop(element.box).mean(axis=2)))

    pale = [
        e
        for e in view.screen.elements
        if e.tag in TOGGLE_TAGS and "disabled" in e.state and e.source != "tree"
    ]
    texts = [e for e in view.screen.elements if e.tag == "text" and e.box.area] if pale else []
    strongest = max(map(contrast, texts), default=0)
    dark = {e.text for e in texts if contrast(e) >= max(LEAST_CONTRAST, 0.85 * strongest)}
    enabled = {e: replace(e, state=e.state - {"disabled"}) for e in pale if e.label in dark}
    return view.only(enabled.get(e, e) for e in view.screen.elements) if enabled else view


def _step_aside(runner: StepRunner, view: View, elements: Sequence[Element]) -> None:
    """Moves the pointer off them. Lit up by it, a checkbox and its caption can look like one button."""
    snapshot = view.snapshot
    for element in elements:
        lit = snapshot.frame.box_to_pointer(element.box.grown(2 * element.box.height))
        window = snapshot.window_at(element.box.centre)
        if lit.holds(runner.engine.sender.pointer()) and window and window.kind != "menu":
            spot = window.box.centre[0], window.box.y1 + max(2, window.title_bar // 2)
            runner.navigate(Proposal(Input("hover"), view, window, None, spot=spot))


def is_ticked(row: Element, view: View) -> bool:
    """Whether a menu's entry has a tick or a dot. On Apply or Record, such an icon is only a picture."""
    gutter = row.box._replace(x1=row.box.x1 - 3 * row.box.height, x2=row.box.x1)
    looks = (
        set(words_of(e.label)) for e in view.screen.elements if e.tag == "icon" and gutter.holds(e.box.centre)
    )
    return "checked" in row.state or any(
        look & {"check", "record"} and not look.issuperset(words_of(row.text)) for look in looks
    )
