"""The driver for a drag from one control onto another."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from rapidfuzz import fuzz

from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape, new_menus, opened_by
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.wording import group
from deskhand.core.errors import BadInputError
from deskhand.core.text import other_number, squashed
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import same_ink
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box

NEAR = 200
SAME_ENOUGH = 80


def drag(runner: StepRunner, source: Locator, end: Locator, end_step: Input) -> None:
    """Drags. In words, that is done once the thing was seen to move; a job says what it expects."""

    def with_end(start: Proposal) -> Proposal:
        step = replace(start.step, target=end_step.target)
        return replace(start, destination=end.proposal(step, start.view))

    step, both = Input.of(runner.command), source.changed(with_end)
    if runner.command.to_words is None or runner.command.then:
        runner.send(step, both)
        return
    with runner.sending(step, both) as (result, done, _):
        has_moved = partial(_has_moved, runner.reader, done)
        if new_menus((view := runner.settled()).snapshot, done.view):
            _answer_drop(runner, done, view)
        result.verified = has_moved(runner.await_view(has_moved, PROOF_TIMEOUT))
        if not result.verified:
            raise StuckError(f"the {done.name} was dragged, but it is still where it was. Check both places.")


def _answer_drop(runner: StepRunner, done: Proposal, view: View) -> None:
    """Some file managers ask what a drop is to do. To drag a thing is to move it."""
    entries = [entry for entry in opened_by(done, view) if group("moving_here").begin(entry.text)]
    if len(entries) != 1:
        escape(runner)
        raise StuckError(f"the app asked what to do with the {done.name}, and offered no move.")
    runner.send(Input("click", entries[0].text), Locator.picked(view, entries[0]))


def with_its_end(start: Proposal) -> Proposal:
    if start.destination is None:
        raise BadInputError("The drag has nowhere to end. Say where, as in “drag notes.txt onto Archive”.")
    return start


def _has_moved(reader: ScreenReader, done: Proposal, now: View) -> bool:
    """Whether it has left its place or got a twin. A failed drag still selects it, and much around it."""
    thing, before = done.target, done.view
    assert thing is not None and done.destination is not None

    def is_redrawn(box: Box) -> bool:
        return not same_ink(before.snapshot.crop(box), now.snapshot.crop(box))

    if not thing.text:
        return is_redrawn(thing.box)
    alike = [[e.box for e in view.screen.elements if _says(e.text, thing.text)] for view in (before, now)]
    # Only by the destination, since a status bar or a side pane may name whatever is selected.
    near = done.destination.box.grown(NEAR)
    arrived = [box for box in alike[1] if near.overlap(box).area and is_redrawn(box)]
    if any(not any(box.overlap(old).area for old in alike[0]) for box in arrived):
        return True
    # A parse may miss highlighted text, so the place is read again by itself.
    is_there = any(box.overlap(thing.box).area for box in alike[1])
    return is_redrawn(thing.box) and not (
        is_there or _says(reader.read(now.snapshot, thing.box).text, thing.text)
    )


def _says(seen: str, name: str) -> bool:
    """Whether it is that name, however a highlight has blurred it. Another number makes another name."""
    return fuzz.ratio(squashed(name), squashed(seen)) >= SAME_ENOUGH and not other_number(name, seen)
