"""What became of a command: its effect, a complaint, or a dialog that has to be ended."""

from __future__ import annotations

import re

from deskhand.actions.captions import fit
from deskhand.actions.execute import locator_for
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group as wording
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import quote
from deskhand.engine.recheck import RIM
from deskhand.engine.view import View, front, in_front, without_clocks
from deskhand.language.intents import Intent
from deskhand.language.usual import is_called
from deskhand.risk.words import group
from deskhand.tasks.steps import click, take
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

EFFECT_TIMEOUT = 3.0
BUSY_TIMEOUT = 30.0
_BUSY = re.compile(r"\w+ing(?: \S+){0,2} ?(?:…|\.\.\.?)|.*\bplease wait\b.*", re.I)
DIALOG_TIMEOUT = 8.0


def await_effect(
    runner: StepRunner, before: View, pressed: Box | None, seconds: float = EFFECT_TIMEOUT
) -> View | None:
    """Returns the screen once more has changed than the control itself, which hovering redraws; or None."""
    window = front(before)
    # Opening a menu is enough to clear a status bar.
    last = runner.steps[-1].proposal
    with_menu = last.view.snapshot if last and last.window.kind == "menu" else None
    apart = [pressed.grown(2 * RIM)] if pressed else []

    def changed(now: View) -> bool:
        if any(w.kind == "menu" and not before.snapshot.window(w.id) for w in now.snapshot.windows):
            return False
        lasting = [[w for w in view.snapshot.windows if w.kind != "menu"] for view in (before, now)]
        owner = before.snapshot.window(window.owner)
        areas = [each.box for each in (window, owner) if each]
        moved = any(runner.differs(before.snapshot, now.snapshot, area, apart, with_menu) for area in areas)
        return moved or lasting[0] != lasting[1]

    now = runner.await_view(changed, seconds)
    return await_rest(runner, before, now) if changed(now) else None


def await_rest(runner: StepRunner, before: View, now: View) -> View:
    """Waits while the app says "Saving…" or the like: it hasn't saved yet, and may still fail."""

    def busy(view: View) -> list[str]:
        return [e.text for e in _news(view, before) if e.tag != "td" and _BUSY.fullmatch(e.text)]

    if busy(now):
        dialog = front(now).id
        now = runner.await_view(lambda view: not busy(view) or front(view).id != dialog, BUSY_TIMEOUT)
        if texts := busy(now):
            raise StuckError(f"the app still says {quote(texts[0])}. Check later whether it finished.")
        now = runner.settled()
    return now


def new_dialog(before: View, now: View) -> Window | None:
    """Returns the front window, if it has come to ask something. In a page, only new buttons show that."""
    window = front(now)
    is_new = before.snapshot.window(window.id) is None
    if is_new and window.kind == "dialog":
        return window
    old = [] if is_new else [e.name for e in before.screen.elements if e.tag == "button"]
    answers = [e for e in in_front(now) if e.tag == "button" and e.name not in old]
    asks = any(
        group("cancelling").are(e.name) or is_called("ok", e.name) or is_called("yes", e.name)
        for e in answers
    )
    return window if asks else None


def require_no_complaint(before: View, now: View, *earlier: View, searched: bool = False) -> None:
    """Raises if new text reads as an error. A search's results may say anything."""
    for element in _news(now, before, *earlier):
        # A reading may lack the space in "Error: disk full".
        text = wording("no_complaints").taken_from(re.sub(r"[.,:;!(]", " ", element.text))
        if wording("nothing_found").occur_in(text) or (not searched and wording("complaints").occur_in(text)):
            raise StuckError(f"the app says {quote(element.text)}. Mend that, and try again.")


def _news(now: View, *earlier: View) -> list[Element]:
    """Returns what the front window says, outside its documents, that no earlier view had."""
    old = {element.text for view in earlier for element in view.screen.elements}
    documents = [e.box for e in in_front(now) if e.tag == "textarea" and front(now).kind != "dialog"]
    bottom = front(now).box.y2
    texts = (
        e
        for e in in_front(without_clocks(now))
        # A status bar looks like a field without a label.
        if e.tag in ("text", "td", "a")
        or (e.tag == "input" and not e.label and bottom - e.box.y2 < e.box.height)
    )
    return [e for e in texts if e.text not in old and not any(box.holds(e.box.centre) for box in documents)]


def waiting_dialog(window: Window, now: View) -> StuckError:
    lines = [e.text for e in in_front(now) if e.tag == "text" and len(e.text.split()) > 2]
    name = f"the dialog {quote(window.title)}" if window.title else "a dialog"
    saying = f" ({quote(' '.join(lines[:2]))})" if lines else ""
    return StuckError(
        f"{name} is open{saying}, and the words don't say how to answer it. Answer it, or say more."
    )


def unseen(what: str) -> StuckError:
    return StuckError(f"{what} was sent, but nothing was seen to change. Check whether it took effect.")


def names_a_control(intent: Intent, view: View) -> bool:
    """Whether the intent names a control of the front window."""
    controls = [element for element in in_front(view) if element.interactive]
    if intent.command and intent.command.words and set(controls) & set(named(intent.command, view)):
        return True
    return any(e.tag == "button" and fit(intent.name or intent.words, [e.name]).sure for e in controls)


def is_answered_by(intent: Intent | None, view: View) -> bool:
    """Whether that intent can be meant for the dialog in front, and not for the window behind it."""
    if intent is None:
        return False
    if intent.kind == "step" and intent.command and not intent.command.writes:
        return True
    return names_a_control(intent, view) or not (intent.kind == "command" or is_a_message(view))


def is_a_message(view: View) -> bool:
    """Whether the front window is an error or a question: a sentence, and nothing to do but answer it."""
    elements = in_front(view)
    has_a_form = any(e.tag in FIELD_TAGS or e.tag == "tab" for e in elements)
    return not has_a_form and any(e.tag in ("text", "td") and e.text.endswith(tuple(".?!")) for e in elements)


def leave_dialog(runner: StepRunner, *, keep: bool) -> None:
    """Closes the dialog in front. `keep` says whether what was changed in it is to hold."""
    view = runner.settled()
    dialog, keys = front(view), ("ok", "save", "apply", "close") if keep else ("cancel", "close")
    buttons = [e for e in in_front(view) if e.tag == "button" and "disabled" not in e.state]
    key, button = next(((key, e) for key in keys for e in buttons if is_called(key, e.name)), ("", None))
    if button and key == "apply":
        click(runner, view, button)
        return
    if button:
        click(runner, view, button)
    else:  # such a dialog applies each change at once
        escape = Command(action="press", text="escape")
        take(runner, escape, locator_for(runner, escape, view))
    if (now := runner.await_view(lambda now: front(now).id != dialog.id, DIALOG_TIMEOUT)).snapshot.window(
        dialog.id
    ):
        raise waiting_dialog(front(now), now)
