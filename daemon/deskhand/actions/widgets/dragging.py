"""The driver for a drag from one control onto another."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.core.errors import BadInputError
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import same_ink
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, same_place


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
        has_moved = partial(_has_moved, done)
        result.verified = has_moved(runner.await_view(has_moved, PROOF_TIMEOUT))
        if not result.verified:
            raise StuckError(f"the {done.name} was dragged, but it is still where it was. Check both places.")


def with_its_end(start: Proposal) -> Proposal:
    if start.destination is None:
        raise BadInputError("The drag has nowhere to end. Say where, as in “drag notes.txt onto Archive”.")
    return start


def _has_moved(done: Proposal, now: View) -> bool:
    """Whether it has left its place or got a twin. A failed drag still selects it, which changes colours."""
    thing, before = done.target, done.view
    assert thing is not None
    redrawn = not same_ink(before.snapshot.crop(thing.box), now.snapshot.crop(thing.box))
    if not thing.text:
        return redrawn
    old, new = (sum(e.text == thing.text for e in view.screen.elements) for view in (before, now))
    return new > old or (redrawn and all(e.text != thing.text for e in same_place(thing, before, now)))
