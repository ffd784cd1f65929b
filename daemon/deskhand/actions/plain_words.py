"""A `do` step. Words that name a control wait for it as any step does; a task goes to the task loop."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal

from deskhand.actions.attempt import Attempt
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss
from deskhand.actions.moves import on_focus, send
from deskhand.actions.scope import look_within, windows_in_scope
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError, error_for
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.language.intents import may_be_a_task, spelled_out
from deskhand.tasks.loop import carry_out
from deskhand.tasks.walk import Bounds

KEYBOARD_TIMEOUT = 2.0


def do(attempt: Attempt) -> None:
    if (steps := spelled_out(attempt.command.text)) is None:
        _do_task(attempt, attempt.command.text, attempt.command.timeout)
        return
    for number, step in enumerate(steps, 1):
        _do_step(attempt, step, last=number == len(steps))


def _do_step(attempt: Attempt, step: Input, *, last: bool) -> None:
    seen: list[Proposal] = []

    def propose(step: Input, now: Matcher) -> Proposal:
        if step.target is None:
            return on_focus(attempt)(step, now)
        try:
            seen.append(attempt.run.engine.propose(step, now.view))
        except DeskhandError as error:
            raise _miss(error.status, str(error)) from None
        return seen[-1]

    try:
        send(attempt, step, propose, last=last)
    except (NotFoundError, AmbiguousError):
        # Only after the whole wait, since a slow dialog's Save must win over the menu's. And not once the
        # control was there, since whatever covers it may have one of the same name.
        if seen or not may_be_a_task(step):
            raise
        _do_task(attempt, step.target or "", patience=0)


def _do_task(attempt: Attempt, words: str, patience: float) -> None:
    if attempt.command.window:  # a task works in the window that has the keyboard
        attempt.wait_for(partial(on_focus(attempt), Input("click")), KEYBOARD_TIMEOUT + patience)
    attempt.wait_for(partial(_pursue, attempt, words), patience)


def _pursue(attempt: Attempt, words: str, now: Matcher) -> None:
    """Raises Miss, and so is tried again, only if it did no more than look."""
    run, title, consent = attempt.run, attempt.command.window, attempt.run.task.consent
    attempt.baseline(now)

    def announce(state: Literal["looking", "acting"]) -> None:
        run.task.announce(state)
        if state == "acting":
            attempt.announce()

    bounds = Bounds(
        parse=lambda snapshot: look_within(attempt.reader, snapshot, title),
        admits=lambda p: title is None or p.window in windows_in_scope(p.view.snapshot, title),
    )
    task, allowed = replace(run.task, announce=announce), consent.allow_risky
    consent.allow_risky |= attempt.command.allow_risky
    try:
        outcome = carry_out(replace(run.services, bounds=bounds), words, task)
    finally:
        consent.allow_risky, run.task.secrets = allowed, task.secrets
    for done in (step.proposal for step in outcome.steps):
        if done and done.step.writes and done.secret:
            run.secret_fields[done.window.id, done.box] = done
    if sent := any(step.input_sent for step in outcome.steps):
        attempt.input_sent, run.before_last_input = True, now
    if outcome.status in (NotFoundError.status, AmbiguousError.status) and not sent:
        raise _miss(outcome.status, outcome.reason)
    if outcome.status != "done":
        raise error_for(outcome.status)(outcome.reason)


def _miss(status: str, message: str) -> Miss:
    problem, _, rest = message.partition("\n" if "\n" in message else ". ")
    return Miss(problem.rstrip(":"), rest, error_for(status))
