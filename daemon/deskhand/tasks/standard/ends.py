"""Turns the wheel to the very top or bottom, and knows that it is there once nothing moves any more."""

from __future__ import annotations

from dataclasses import replace

from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.keys import Direction
from deskhand.core.polling import poll
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View, front, in_front
from deskhand.language.goals import Goal
from deskhand.tasks.steps import take
from deskhand_parsers.geometry import Point
from deskhand_parsers.screen import Element

DIRECTIONS: dict[Goal, Direction] = {"top": "up", "bottom": "down"}
NOTCHES = 100
MAX_TURNS = 20
MOVE_TIMEOUT = 0.3
BUSY_TIMEOUT = 5.0
STEP_ASIDE = 20
# The wheel changes the value of these, or picks the next.
_TOUCHY = ("select", "input", "slider", "tab")


def scroll_to_end(runner: StepRunner, direction: Direction, caption: str, pane: Element | None) -> None:
    """Scrolls what lies around `pane`, or else in the middle of the front window."""

    def offer(step: Input, view: View) -> Offer:
        return [Proposal(step, view, front(view), None, _spot(view, pane))], False

    command = Command(action="scroll", direction=direction, notches=NOTCHES, caption=caption)
    result = take(runner, command, Locator(offer, runner.plan.earlier))
    turn = result.proposal
    assert turn is not None
    has_moved = result.verified or _moves(runner, turn.view.snapshot, turn)
    for _ in range(MAX_TURNS):
        if not has_moved:
            result.verified = True
            runner.said[-1] = result.report
            return
        before = runner.still_snapshot(turn.window.box)
        if (window := before.window(turn.window.id)) is None:
            break
        turn = replace(turn, view=View(before, replace(turn.view.screen, elements=())), window=window)
        # A turn that wasn't sent, since the screen was changing, says nothing of the end.
        has_moved = not runner.navigate(turn, retry=False) or _moves(runner, before, turn)
    result.verified = False
    raise StuckError("the wheel was turned, but it never came to rest. It may have no end.")


def _moves(runner: StepRunner, before: Snapshot, turn: Proposal) -> bool:
    area = turn.window.box
    runner.engine.sender.apps.await_idle(turn.window, before, runner.task.checkpoint, BUSY_TIMEOUT)
    return poll(lambda: runner.differs(before, runner.still_snapshot(area), area), MOVE_TIMEOUT)


def _spot(view: View, pane: Element | None) -> Point:
    """Returns a place in a column through which no control would pass that the wheel changes."""
    window = front(view)
    x, y = (
        (pane.box.centre[0], pane.box.y2 + pane.box.height)
        if pane and pane.tag != "textarea"
        else ((pane or window).box.centre)
    )
    toolbars = window.box.y1 + window.box.height // 5
    touchy = [e.box.grown(4) for e in in_front(view) if e.tag in _TOUCHY and e.box.y1 > toolbars]
    columns = sorted(range(window.box.x1 + STEP_ASIDE, window.box.x2, STEP_ASIDE), key=lambda at: abs(at - x))
    return next((at for at in (x, *columns) if not any(box.x1 <= at < box.x2 for box in touchy)), x), y
