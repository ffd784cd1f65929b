"""Filling a form from a goal's values, one look at a time, and sending it."""

from __future__ import annotations

import re
from dataclasses import replace

from rapidfuzz import fuzz

from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, again, front, has_open_menu, in_front
from deskhand.language.intents import Intent
from deskhand.language.spans import Value
from deskhand.tasks.drop_downs import require_option
from deskhand.tasks.hiding_places import bring_into_view
from deskhand.tasks.moves import Form, Move, entries, fields_of, is_secret, submissions
from deskhand.tasks.pointing import Aim
from deskhand.tasks.popups import escape
from deskhand.tasks.toggles import set_toggle
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.screen import Element

PAGE_TIMEOUT = 4.0
CLEARLY_BETTER = 0.01
_ONCE_MORE = re.compile(r"confirm|repeat|again|re-?(?:type|enter)|verify", re.I)
_EVERY_FIELD = re.compile(r"\b(?:into|in) (?:both|all|each)\b", re.I)
_EMPTY_PARTS = re.compile(r"(?:mm|dd|yyyy) ?[/.-] ?(?:mm|dd)|-+ ?: ?-+", re.I)


def write(walk: Walk, intent: Intent, values: list[Value]) -> None:
    """Fills without sending."""
    if len(values) > 1 or not _EVERY_FIELD.search(intent.words, values[0].end):
        fill(walk, Form(intent.words, (), values, invited=True))
        return
    fields = [field for field in fields_of(walk.settled()) if field.tag != "select"]
    if values[0].role == "password":
        fields = [field for field in fields if is_secret(field)]
    if not fields:
        raise NotFoundError("No field for that text is on the screen. Bring the form into view.")
    for field in fields:
        now = walk.settled()
        there = next((e for e in fields_of(now) if e.box.iou(field.box) > 0.5), field)
        write_into(walk, now, there, values[0].text)


def fill(walk: Walk, form: Form) -> Form:
    """Until no value is left."""
    spans = walk.services.spans
    while form.pending:
        view = _without_suggestions(walk) if form.used else walk.settled()
        if not entries(form, view, spans):
            view = _next_page(walk, form, view)
        move = entries(form, view, spans)[0]
        assert move.value is not None
        form = replace(
            form, pending=[v for v in form.pending if v != move.value], used=[*form.used, move.element]
        )
        ahead = ["Enter the next value"] * len(form.pending) + ["Send the form"] * bool(form.commands)
        if move.operation == "fill":
            write_into(walk, view, move.element, move.text, ahead)
            if is_secret(move.element) and not any(value.role == "password" for value in form.pending):
                _repeat(walk, move, ahead)
        else:
            require_option(walk, view, move.element, move.text)
    return form


def _without_suggestions(walk: Walk) -> View:
    """A list that typing opened would swallow the next click."""
    if not has_open_menu(view := walk.settled()):
        return view
    escape(walk)
    return walk.settled()


def _repeat(walk: Walk, move: Move, ahead: list[str]) -> None:
    """A new password is asked for twice."""
    view = walk.settled()
    below = (field for field in fields_of(view) if field.box.y1 >= move.element.box.y2)
    if (field := next(below, None)) and is_secret(field) and _ONCE_MORE.search(field.label):
        write_into(walk, view, field, move.text, ahead)


def _next_page(walk: Walk, form: Form, view: View) -> View:
    def takes_a_value(now: View) -> bool:
        return bool(entries(form, now, walk.services.spans))

    if shown := bring_into_view(walk, view, takes_a_value):
        return shown
    if onward := submissions(form, view := walk.look()):
        walk.act_on(Input("click", onward[0].element.name), view, onward[0].element, ["Enter the next value"])
        if takes_a_value(view := walk.await_view(takes_a_value, PAGE_TIMEOUT)):
            return view
    value = form.pending[0]
    what = "the password" if value.role == "password" else quote(value.text)
    raise NotFoundError(
        f'No field on the screen is surely for {what}. Name it, as in: fill City with "Lyon".'
    )


def write_into(walk: Walk, view: View, field: Element, text: str, ahead: list[str] | None = None) -> None:
    # A date or a time is typed part by part, from its first one.
    in_parts = bool(_EMPTY_PARTS.match(field.text or field.label))
    secret = text in walk.task.secrets.values
    step = Input("type" if in_parts else "fill", field.label or "the field", text, secret=secret)

    def offer(now: View) -> Offer:
        proposal = Proposal.at(step, now, again(field, view, now))
        box = proposal.box
        return [
            replace(proposal, spot=(box.x1 + box.height // 2, box.centre[1])) if in_parts else proposal
        ], False

    result = walk.act(step, offer, view, ahead or ())
    assert result.proposal is not None
    if not (result.verified or result.proposal.secret or _ends_like(walk, result.proposal, text)):
        raise StuckError(f"the {result.proposal.name} doesn't show what was typed. Check what arrived.")


def _ends_like(walk: Walk, proposal: Proposal, text: str) -> bool:
    """A long text scrolls, and a reading may slip, but digits must agree."""
    reader = walk.engine.reader
    seen, typed = (
        "".join(each.split()).casefold() for each in (reader.read(reader.snapshot(), proposal.box).text, text)
    )
    end = typed[-len(seen) :] if len(seen) > 8 else typed
    digits = [re.sub(r"[^2-9]", "", each[1:]) for each in (seen, end)]
    return fuzz.ratio(seen, end) >= 80 and digits[0] == digits[1]


def send(walk: Walk, form: Form) -> StepResult:
    """By the button that says so, or else by Enter in the last field."""
    view = _without_suggestions(walk)
    if form.commands[0].endswith(" all"):
        return _send_for_all(walk, form, view)
    if not (moves := submissions(form, view)):
        step = Input("press", keys=("enter",))
        return walk.act(step, lambda now: ([_in_window(step, now, view)], False), view)
    _require_one(moves)
    return walk.act_on(Input("click", moves[0].element.name), view, moves[0].element)


def _send_for_all(walk: Walk, form: Form, view: View) -> StepResult:
    """The plain button alone would stop at the first, and the task would only seem done."""
    for_all, *plain = form.commands
    boxes = [e for e in in_front(view) if e.tag == "checkbox" and e.name.casefold().startswith(for_all)]
    if boxes:
        set_toggle(walk, view, boxes, True)
        walk.settled()
    aim = Aim(walk, Input("click", for_all, after_verb=True))
    view = walk.look() if boxes else aim.with_tooltips(view)
    if buttons := [e for e in aim.surely(view)[1] if e.tag in ("button", "icon")]:
        return walk.act_on(aim.step, view, buttons[0])
    if not boxes:
        raise StuckError(
            f"the form is filled, but it has no {quote(for_all)}. Click the button that you mean."
        )
    return send(walk, replace(form, commands=plain))


def _in_window(step: Input, now: View, filled: View) -> Proposal:
    if (proposal := Proposal.at_focus(step, now)).window.id != front(filled).id:
        raise StuckError("another window took the keyboard before the form was sent. Send it by hand.")
    return proposal


def _require_one(moves: list[Move]) -> None:
    if rivals := [move for move in moves[1:] if move.score > moves[0].score - CLEARLY_BETTER]:
        names = " or ".join(quote(move.element.name) for move in (moves[0], *rivals))
        raise AmbiguousError(
            f"The form is filled, but it may be sent by {names}. Say which, as in “click …”."
        )
