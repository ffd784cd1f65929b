"""Filling a form from a goal's values, one look at a time, and sending it."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from deskhand.actions.execute import locator_for
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote
from deskhand.engine.proposal import Proposal, is_secret_field
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, has_open_menu, in_front
from deskhand.tasks.form_matching import Form, Move, entries, fields_of, submissions
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import (
    click,
    matcher_for,
    require_option,
    set_toggle,
    take,
    with_tooltips,
    write_into,
)

PAGE_TIMEOUT = 4.0
CLEARLY_BETTER = 0.01
_ONCE_MORE = re.compile(r"confirm|repeat|again|re-?(?:type|enter)|verify", re.I)


def fill(runner: StepRunner, form: Form) -> Form:
    """Puts each value into its field, page by page, and returns the form with none left."""
    spans = runner.services.spans
    while form.pending:
        view = _without_suggestions(runner) if form.used else runner.settled()
        if not entries(form, view, spans):
            view = _next_page(runner, form, view)
        move = entries(form, view, spans)[0]
        assert move.value is not None
        form = replace(
            form, pending=[v for v in form.pending if v != move.value], used=[*form.used, move.element]
        )
        ahead = ["Enter the next value"] * len(form.pending) + ["Send the form"] * bool(form.commands)
        if move.operation == "fill":
            write_into(runner, view, move.element, move.text, ahead)
            if is_secret_field(move.element) and not any(value.role == "password" for value in form.pending):
                _repeat(runner, move, ahead)
        else:
            require_option(runner, view, move.element, move.text)
    return form


def _without_suggestions(runner: StepRunner) -> View:
    """Closes a list that typing opened, which would swallow the next click."""
    if not has_open_menu(view := runner.settled()):
        return view
    escape(runner)
    return runner.settled()


def _repeat(runner: StepRunner, move: Move, ahead: list[str]) -> None:
    """Types a new password again, where the next field asks for that."""
    view = runner.settled()
    below = (field for field in fields_of(view) if field.box.y1 >= move.element.box.y2)
    if (field := next(below, None)) and is_secret_field(field) and _ONCE_MORE.search(field.label):
        write_into(runner, view, field, move.text, ahead)


def _next_page(runner: StepRunner, form: Form, view: View) -> View:
    def takes_a_value(now: View) -> bool:
        return bool(entries(form, now, runner.services.spans))

    if shown := bring_into_view(runner, view, takes_a_value):
        return shown
    if onward := submissions(form, view := runner.look()):
        click(runner, view, onward[0].element, ["Enter the next value"])
        if takes_a_value(view := runner.await_view(takes_a_value, PAGE_TIMEOUT)):
            return view
    value = form.pending[0]
    what = "the password" if value.role == "password" else quote(value.text)
    raise NotFoundError(
        f'No field on the screen is surely for {what}. Name it, as in: fill City with "Lyon".'
    )


def send(runner: StepRunner, form: Form) -> StepResult:
    """Sends the form by the button that says so, or else by Enter in the last field."""
    view = _without_suggestions(runner)
    if form.commands[0].endswith(" all"):
        return _send_for_all(runner, form, view)
    if not (moves := submissions(form, view)):
        enter = Command(action="press", text="enter")
        return take(runner, enter, locator_for(runner, enter, view).changed(partial(_in_window, view)))
    _require_one(moves)
    return click(runner, view, moves[0].element)


def _send_for_all(runner: StepRunner, form: Form, view: View) -> StepResult:
    """Sends by Replace All or its checkbox. The plain button would stop at the first, and only seem done."""
    for_all, *plain = form.commands
    boxes = [e for e in in_front(view) if e.tag == "checkbox" and e.name.casefold().startswith(for_all)]
    if boxes:
        set_toggle(runner, view, boxes, True)
        runner.settled()
    words = matcher_for(runner, Command.click(for_all, after_verb=True))
    view = runner.look() if boxes else with_tooltips(runner, words, view)
    if buttons := [e for e in words.surely(view)[1] if e.tag in ("button", "icon")]:
        return click(runner, view, buttons[0], words=for_all)
    if not boxes:
        raise StuckError(
            f"the form is filled, but it has no {quote(for_all)}. Click the button that you mean."
        )
    return send(runner, replace(form, commands=plain))


def _in_window(filled: View, proposal: Proposal) -> Proposal:
    if proposal.window.id != front(filled).id:
        raise StuckError("another window took the keyboard before the form was sent. Send it by hand.")
    return proposal


def _require_one(moves: list[Move]) -> None:
    if rivals := [move for move in moves[1:] if move.score > moves[0].score - CLEARLY_BETTER]:
        names = " or ".join(quote(move.element.name) for move in (moves[0], *rivals))
        raise AmbiguousError(
            f"The form is filled, but it may be sent by {names}. Say which, as in “click …”."
        )
