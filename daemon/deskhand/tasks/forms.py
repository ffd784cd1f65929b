"""Pairs a goal's values with a form's fields, fills them one look at a time, and sends the form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from deskhand.actions.captions import fit
from deskhand.actions.execute import locator_for
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group as wording
from deskhand.actions.words import is_the_browsers_field
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote, same_stem, stems, words_of
from deskhand.engine.proposal import Proposal, is_secret_field
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, has_open_menu, in_front
from deskhand.language.clauses import unquoted
from deskhand.language.spans import Role, ScoredSpan, SpanRanker
from deskhand.language.values import Value
from deskhand.risk.words import group
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import (
    click,
    require_option,
    take,
    write_into,
)
from deskhand_parsers.screen import FIELD_TAGS, Element

ENOUGH = 0.45
SURER_CUT = 0.8
NAMED_BUTTON = 0.75
IN_ORDER = 0.46  # for a value that has only its place in the sentence to go by
_LABELS: dict[Role, str] = {
    "user": "user_field",
    "email": "email_field",
    "search": "search_field",
    "replacement": "replacement_field",
    "date": "date_field",
}
LONGEST_CAPTION = 3  # words
PAGE_TIMEOUT = 4.0
CLEARLY_BETTER = 0.01


@dataclass(frozen=True)
class Move:
    operation: Literal["fill", "select", "submit"]
    element: Element
    score: float
    value: Value | None = None
    text: str = ""


@dataclass(frozen=True)
class Form:
    """A goal's values, and how far they have come."""

    goal: str
    commands: Sequence[str]
    """Wordings for the button that sends it."""
    pending: Sequence[Value]
    used: Sequence[Element] = ()
    invited: bool = False
    """The words asked for typing, or their command opened this form, so that labels need not say so."""
    only_sends: bool = False
    """The words ask for no more than to send it, by whichever verb its button has."""

    @property
    def is_for_any_button(self) -> bool:
        """Whether a plain OK or Save can be what the goal asks for. It can't be for a deletion."""
        return wording("storing").begin(self.goal)

    def is_asked_again(self, view: View) -> bool:
        """Whether a filled field is back, as when a login that is turned down returns to its first page."""
        return any(
            abs(field.box.x1 - old.box.x1) < 8
            and (
                is_secret_field(field)
                if is_secret_field(old)
                else bool(old.label) and field.label == old.label
            )
            for field in fields_of(view)
            for old in self.used
        )


def fields_of(view: View) -> list[Element]:
    fields = (e for e in in_front(view) if e.tag in FIELD_TAGS and "disabled" not in e.state)
    return [field for field in fields if not is_the_browsers_field(field, view)]


def entries(form: Form, view: View, spans: SpanRanker) -> list[Move]:
    """Pairs each value with one field at most, the best pairs first. Returns them in the form's order."""
    fields = [
        f
        for f in fields_of(view)
        if not any(f.box.iou(used.box) > 0.5 and f.label == used.label for used in form.used)
    ]
    places = [f for f in fields if f.tag != "textarea" or len(fields) == 1]
    places = [f for f in places if f.tag == "input"] or places
    in_order = (
        dict(zip(form.pending, places, strict=True))
        if form.invited and len(places) == len(form.pending)
        else {}
    )
    moves = []
    for field in fields:
        secret = is_secret_field(field)
        chances = spans.rank(form.goal, field.label, secret=secret) if field.label or secret else []
        for value in form.pending:
            chance = sum(span.chance for span in chances if span.start < value.end and value.start < span.end)
            score = max(_fitness(form, value, field, chance), IN_ORDER * (in_order.get(value) == field))
            # A password goes into no field that would show it, and no other text into one for a password.
            if (value.role == "password") != secret and not _is_introduced(form.goal, value, field.label):
                score = 0
            takes_text = field.tag != "select" or value.role in ("search", "replacement", "file")
            moves.append(Move("fill" if takes_text else "select", field, score, value, _text(value, chances)))
    chosen: list[Move] = []
    for move in sorted(moves, key=lambda move: -move.score):
        if move.score >= ENOUGH and all(m.element != move.element and m.value != move.value for m in chosen):
            chosen.append(move)
    return sorted(chosen, key=lambda move: fields.index(move.element))


def submissions(form: Form, view: View) -> list[Move]:
    """Returns the buttons that may send it, best first. With values left, only those that lead on."""
    top = min((field.box.y1 for field in form.used), default=0) if front(view).kind != "dialog" else 0
    buttons = [e for e in in_front(view) if e.tag in ("button", "a") and e.name and e.box.y2 > top]
    buttons = [button for button in buttons if not _acts_on_a_row(button, view)]
    moves = [
        Move("submit", button, _sends(form, button.name) - 0.05 * (button.tag == "a")) for button in buttons
    ]
    return sorted((move for move in moves if move.score >= ENOUGH), key=lambda move: -move.score)


def _acts_on_a_row(button: Element, view: View) -> bool:
    """Whether it belongs to a table's row, and so takes no notice of the form."""
    line = [e for e in in_front(view) if e.box.same_line(button.box) and e is not button]
    if any(e.tag in FIELD_TAGS for e in line):
        return False
    has_twin = any(
        e is not button and e.name == button.name and abs(e.box.x1 - button.box.x1) < 5
        for e in in_front(view)
        if e.tag == button.tag
    )
    return sum(e.tag == "td" for e in line) > 1 or (has_twin and any(e.tag in ("td", "text") for e in line))


def _text(value: Value, chances: Sequence[ScoredSpan]) -> str:
    """Returns the value, cut for this field where the span ranker is sure: "1995" and not "year 1995"."""
    if not chances:
        return value.text
    best = chances[0]
    overlaps = best.start < value.end and value.start < best.end
    return best.text if overlaps and best.chance > SURER_CUT and value.role != "password" else value.text


def _fitness(form: Form, value: Value, field: Element, chance: float) -> float:
    return (
        0.6 * min(chance, 1)
        + 0.5 * _is_for(value.role, field)
        + 0.7 * _is_introduced(form.goal, value, field.label)
    )


def _is_for(role: Role, field: Element) -> bool:
    if role == "password":
        return is_secret_field(field)
    if role == "file":
        return wording("name_field").begin(field.label)
    if role == "search" and _is_for("replacement", field):
        return False
    return role in _LABELS and wording(_LABELS[role]).occur_in(field.label)


def _is_introduced(goal: str, value: Value, label: str) -> bool:
    """Whether the goal names the label beside the value, as in "with city Lyon" or "Lyon as the city"."""
    own = stems(label)
    if value.label and label and fit(unquoted(value.label), [label]).sure:
        return True
    if not own or len(own) > 4:
        return False
    before = [w for w in words_of(goal[: value.start]) if w not in ("to", "with", "as", "is", "of")][
        -len(own) :
    ]
    after = re.match(r"""["”']? (?:as|for|into|in) ((?:\S+ ?){1,%d})""" % (len(own) + 1), goal[value.end :])  # noqa: UP031
    return any(
        all(any(same_stem(word, other) for other in near) for word in own)
        for near in (before, words_of(after[1]) if after else ())
    )


def _sends(form: Form, caption: str) -> float:
    if form.pending:
        return 0.5 * bool(form.used and wording("onward").are(caption))
    for place, words in enumerate(form.commands):
        if fit(words, [caption]).sure:
            return 1.0 - place * min(0.05, (1 - NAMED_BUTTON) / len(form.commands))
    own = words_of(caption)
    if not own or group("dismissing").are(caption) or len(own) > LONGEST_CAPTION:
        return 0
    # "Send message" for "send it", and "Scale" for "Scale Image".
    if any(same_stem(own[0], verb) for words in form.commands for verb in words_of(words)[:1]):
        return 0.65
    if caption.casefold() in ("ok", "submit"):
        return 0.6
    if group("confirming").are(caption) or group("saving").are(caption):
        return 0.55
    is_usual = wording("accepting").are(caption) or wording("also_accepting").are(caption)
    return 0.5 * bool((is_usual and form.invited) or (form.only_sends and wording("sending").begin(caption)))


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
    field = next(below, None)
    if field and is_secret_field(field) and wording("once_more").occur_in(field.label):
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
    if not (moves := submissions(form, view)):
        enter = Command(action="press", text="enter", confirms_fields=True)
        return take(runner, enter, locator_for(runner, enter, view).changed(partial(_in_window, view)))
    _require_one(moves)
    return click(runner, view, moves[0].element)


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
