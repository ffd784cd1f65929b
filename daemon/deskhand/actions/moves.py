"""The single steps that commands are made of."""

from __future__ import annotations

from collections.abc import Callable

from deskhand.actions.attempt import Attempt
from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.scope import windows_in_scope
from deskhand.core.errors import NotFoundError
from deskhand.core.targets import Target
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.verify import verify

Propose = Callable[[Input, Matcher], Proposal]


def on(target: Target, purpose: Purpose = "press") -> Propose:
    return lambda step, now: Proposal.at(step, now.view, the_one(now, target, purpose))


def on_focus(attempt: Attempt) -> Propose:
    """Keys never go to a window outside the command's, whoever has taken the focus."""

    def propose(step: Input, now: Matcher) -> Proposal:
        snapshot = now.view.snapshot
        windows = [w for w in windows_in_scope(snapshot, attempt.command.window) if w.kind != "menu"]
        if snapshot.window(snapshot.focus) in windows:
            return Proposal.at_focus(step, now.view)
        mains = [window for window in windows if window.kind == "window"]
        if attempt.command.window and windows and len(mains) <= 1:
            attempt.reader.activate(windows[0])
        raise Miss(
            "The window doesn't have the keyboard", "Add a `focus` step before this one.", NotFoundError
        )

    return propose


def send(attempt: Attempt, step: Input, propose: Propose, *, last: bool = True) -> Proposal:
    """Gives the app a moment to react, unless a `then` says what to wait for."""
    with attempt.sending(step, propose, last=last) as (result, proposal, before):
        if not (last and attempt.command.then):
            result.verified = verify(attempt.reader, proposal, before, attempt.run.task.checkpoint)
    return proposal


def words_of(target: Target | None) -> str | None:
    """What the risk policy reads. An anchor's text is data: a row about a payment doesn't make Edit risky."""
    return (target.text or target.contains or target.describe) if target else None
