"""Ending a dialog that the task opened."""

from __future__ import annotations

import re

from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.view import View, front, in_front
from deskhand.language.intents import Intent
from deskhand.risk.words import group
from deskhand.tasks.effects import new_dialog, require_no_complaint, waiting_dialog
from deskhand.tasks.fitting import fit
from deskhand.tasks.moves import fields_of
from deskhand.tasks.sight import named
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.screen import FIELD_TAGS, Element

DIALOG_TIMEOUT = 8.0
NEXT_DIALOG_TIMEOUT = 3.0
MAX_DIALOGS = 3
_FILE_NAME = re.compile(r"(?:file ?)?name", re.I)


def names_a_control(intent: Intent, view: View) -> bool:
    """One of the front window's."""
    controls = [element for element in in_front(view) if element.interactive]
    if (
        intent.step
        and intent.step.target
        and any(element in controls for element in named(intent.step, view))
    ):
        return True
    return any(e.tag == "button" and fit(intent.name or intent.words, [e.name]).sure for e in controls)


def is_answered_by(intent: Intent | None, view: View) -> bool:
    """Whether that wish can be meant for the dialog in front, and not for the window behind it."""
    if intent is None:
        return False
    if intent.kind == "step" and intent.step and not intent.step.writes:
        return True
    return names_a_control(intent, view) or not (intent.kind == "command" or is_a_message(view))


def is_a_message(view: View) -> bool:
    """An error or a question: a sentence, and nothing to do but answer it."""
    elements = in_front(view)
    has_a_form = any(e.tag in FIELD_TAGS or e.tag == "tab" for e in elements)
    return not has_a_form and any(e.tag in ("text", "td") and e.text.endswith(tuple(".?!")) for e in elements)


def leave_dialog(walk: Walk, *, keep: bool) -> None:
    """`keep` says whether what was changed in it is to hold."""
    view = walk.settled()
    button = _button(view, ("ok", "save", "done", "apply", "close") if keep else ("cancel", "close"))
    kind = group("saving" if keep else "cancelling")
    button = button or next((e for e in in_front(view) if e.tag == "button" and kind.are(e.name)), None)
    if button is None and not keep:
        raise StuckError(f"the dialog {quote(front(view).title)} has no Close or Cancel. Close it by hand.")
    if button is None:  # such a dialog applies each change at once
        return
    if button.name.casefold() == "apply":
        walk.act_on(Input("click", button.name), view, button)
    elif (now := _press(walk, view, button)).snapshot.window(front(view).id):
        raise waiting_dialog(front(now), now)


def accept_suggestions(walk: Walk) -> None:
    """An export isn't done until its file is written, with the options and the name that the app suggests."""
    for _ in range(MAX_DIALOGS):
        view = walk.settled()
        unnamed = any(not field.text and _FILE_NAME.match(field.label) for field in fields_of(view))
        if unnamed or (button := _button(view, ("export", "save", "ok"))) is None:
            break
        if _ends_with(walk, view, button):
            return
    raise waiting_dialog(front(now := walk.look()), now)


def _ends_with(walk: Walk, view: View, button: Element) -> bool:
    _press(walk, view, button)
    now = walk.await_view(lambda now: new_dialog(view, now), NEXT_DIALOG_TIMEOUT)
    if front(now).kind == "dialog" or new_dialog(view, now):
        require_no_complaint(view, now)
        return False
    return now.snapshot.window(front(view).id) is None or _button(now, (button.name.casefold(),)) is None


def _press(walk: Walk, view: View, button: Element) -> View:
    walk.act_on(Input("click", button.name), view, button)
    return walk.await_view(lambda now: front(now).id != front(view).id, DIALOG_TIMEOUT)


def _button(view: View, names: tuple[str, ...]) -> Element | None:
    buttons = {
        e.name.casefold(): e for e in in_front(view) if e.tag == "button" and "disabled" not in e.state
    }
    return next((buttons[name] for name in names if name in buttons), None)
