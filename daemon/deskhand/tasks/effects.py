"""Whether a command that was given has done what the words ask, with the dialog that it may bring up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from deskhand.actions.captions import fit
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import LEAST_INK, TALLER_THAN_A_TOOLTIP, escape, new_menus
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.toggles import is_ticked
from deskhand.actions.wording import group
from deskhand.core.command import Command
from deskhand.core.text import Match, match, quote
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.intents import Intent
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_effect,
    is_a_message,
    is_answered_by,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.forms import fields_of
from deskhand.tasks.invoking import Invoked
from deskhand.tasks.menu_index import Found
from deskhand.tasks.menus import menus_of
from deskhand.tasks.pointing import point
from deskhand.tasks.steps import click
from deskhand_parsers.screen import Element, Window

QUESTION_TIMEOUT = 0.6
LEAST_TICK = 8  # pixels
_ELLIPSIS = ("…", "..")
_OPENING = ("open", "preferences", "visit", "print", "find", "replace", "save_as", "go_to")
"""Without a text to enter, these ask for no more than their dialog."""


def conclude(runner: StepRunner, intent: Intent, invoked: Invoked) -> None:
    """Checks a command's effect. A dialog is one only if it was asked for, or the next clause answers it."""
    before, caption = invoked.before, invoked.caption
    lists = [] if invoked.entry else new_menus(runner.snapshot(), before)
    if any(menu.box.height >= TALLER_THAN_A_TOOLTIP for menu in lists):
        _require_a_list_was_meant(runner, intent, caption)
        return
    if promises_dialog := caption.endswith(_ELLIPSIS):
        runner.await_view(lambda now: new_dialog(before, now) or _has_new_field(before, now), DIALOG_TIMEOUT)
    if await_effect(runner, before, invoked.button) is None:
        if not (invoked.entry and (group("copying").begin(caption) or shows_tick(runner, invoked.entry))):
            runner.steps[-1].verified = False
            raise unseen(f"the click on {quote(caption)}")
        return
    may_ask = group("finishing").begin(caption)
    now = runner.await_view(lambda now: new_dialog(before, now), QUESTION_TIMEOUT * may_ask)
    if not (promises_dialog or _opens(intent)):
        require_no_complaint(before, now)
    if (dialog := new_dialog(before, now)) is None:
        return
    following = runner.plan.next_intent
    if _takes_defaults(intent, invoked, now) and not _goes_on_in(following, now):
        accept(runner, before, now)
    elif not is_answered_by(following, now):
        if not _asks_for_it(intent, caption, now):
            raise waiting_dialog(dialog, now)
        runner.said.append(
            f"The dialog {quote(dialog.title)} is open." if dialog.title else "A dialog is open."
        )


def _require_a_list_was_meant(runner: StepRunner, intent: Intent, caption: str) -> None:
    """A control that was chosen by meaning, and only opens a menu or a drop-down, has done nothing yet."""
    if not (_opens(intent) or match(intent.words, caption)):
        runner.steps[-1].verified = False
        escape(runner)
        raise StuckError(f"{quote(caption)} only opened a list. Name its entry, as in “… > …”.")


def shows_tick(runner: StepRunner, entry: Found, ink_before: int | None = None) -> bool | None:
    """Opens the entry's menu to see its tick. None if it has gone or shows no sign of taking one.

    A mark that came or went since `ink_before` tells more than a reading of the mark itself.
    """
    with menus_of(runner, runner.settled()) as menus:
        if (told := menus.index.with_state(entry).ticked) is not None:
            return told
        if entry.path[0] not in menus.bar.titles or not menus.show(entry):
            return None
        row = menus.item(entry, view := menus.bar.levels[-1].view)
    if ink_before is not None and abs((ink := ink_beside(row, view)) - ink_before) > LEAST_TICK:
        return ink > ink_before
    return has_tick(row, view) or None


def ink_beside(row: Element, view: View) -> int:
    """Returns how many pixels are drawn in the place of an entry's tick."""
    left = row.lines[0].box.x1 if row.lines else row.box.x1
    grey = view.snapshot.crop(row.box._replace(x1=left - 3 * row.box.height // 2, x2=left - 2)).mean(axis=2)
    return int((np.abs(grey - np.median(grey[[0, -1]])) > LEAST_INK).sum()) if grey.size else 0


def has_tick(row: Element, view: View) -> bool:
    """Whether a menu's entry is ticked: before its caption or, as in a popover, by a box after it."""
    window, node = view.snapshot.window_at(row.box.centre), view.screen.node_at(row.box.centre)
    line = row.box._replace(x1=row.box.x1 - 3 * row.box.height, x2=row.box.x1 + 16 * row.box.height)
    beside = (e for e in view.screen.elements if line.holds(e.box.centre))
    boxes = [e for e in beside if view.snapshot.window_at(e.box.centre) == window]
    is_told = node is not None and "checked" in node.state
    return is_told or is_ticked(row, view) or any("checked" in box.state for box in boxes)


def accepting_button(view: View) -> Element | None:
    """Returns the front dialog's OK, or the button that stands in its place."""
    buttons = [e for e in in_front(view) if e.tag == "button" and "disabled" not in e.state]
    fitting = ([b for b in buttons if match(name, b.name)] for name in group("accepting").all)
    return next((found[0] for found in fitting if len(found) == 1), None)


def send_dialog(runner: StepRunner, view: View, ahead: Sequence[str] = ()) -> View:
    """Presses the front dialog's OK, or else Enter. Returns the screen once another window is in front."""
    if button := accepting_button(view):
        click(runner, view, button, ahead)
    else:
        press_enter(runner)
    return runner.await_view(lambda now: front(now).id != front(view).id, DIALOG_TIMEOUT)


def press_enter(runner: StepRunner) -> StepResult:
    return point(runner, Command(action="press", text="enter"))


def accept(runner: StepRunner, start: View, filled: View) -> View:
    """Sends the dialog in front, and requires it to close without a complaint or a question."""
    dialog = front(filled)
    now = send_dialog(runner, filled)
    require_no_complaint(filled, now, start)
    if waiting := now.snapshot.window(dialog.id) if dialog.id != front(start).id else None:
        raise waiting_dialog(front(now) or waiting, now)
    if (question := _question(start, now)) and not is_answered_by(runner.plan.next_intent, now):
        raise waiting_dialog(question, now)
    return now


def new_fields(before: View, now: View) -> list[Element]:
    """Returns the front window's one-line fields that weren't there before. Those are a command's own."""
    old = fields_of(before) if front(before).id == front(now).id else []
    fields = [field for field in fields_of(now) if field.tag != "textarea"]
    return [field for field in fields if not any(_is_same(field, other) for other in old)]


def _is_same(field: Element, old: Element) -> bool:
    """A bar that opens may push the others aside."""
    has_moved = (field.box.x1, field.box.width, field.text) == (old.box.x1, old.box.width, old.text)
    return field.box.iou(old.box) > 0.7 or (has_moved and bool(field.text) and field.label == old.label)


def _has_new_field(before: View, now: View) -> bool:
    return bool(new_fields(before, now)) or before.snapshot.window(front(now).id) is None


def _question(before: View, now: View) -> Window | None:
    return new_dialog(before, now) if front(now).id != front(before).id else None


def _opens(intent: Intent) -> bool:
    return intent.goal in _OPENING or group("opening").begin(intent.words)


def _goes_on_in(following: Intent | None, dialog: View) -> bool:
    """Whether the next clause is for this dialog. A command such as "save" is for the window behind it."""
    return following is not None and following.kind != "command" and is_answered_by(following, dialog)


def _takes_defaults(intent: Intent, invoked: Invoked, dialog: View) -> bool:
    """Whether the words ask for the deed, and have nothing to add to what its dialog suggests."""
    words = intent.words
    says_no_more = intent.goal == "create" or fit(words, invoked.path).sure
    is_its_name = match(words, invoked.caption) == Match.EXACT
    has_all = all(field.text for field in fields_of(dialog) if field.tag == "input")
    is_plain = has_all and not is_a_message(dialog) and not any(e.tag == "tab" for e in in_front(dialog))
    is_a_deed = intent.goal in ("command", "create") and not (_opens(intent) or is_its_name)
    return is_a_deed and says_no_more and is_plain and accepting_button(dialog) is not None


def _asks_for_it(intent: Intent, caption: str, dialog: View) -> bool:
    if group("informing").occur_in(caption):
        return True
    if is_a_message(dialog):
        return False
    only_opens = caption.endswith(_ELLIPSIS) or not group("finishing").begin(caption)
    return _opens(intent) or (only_opens and match(intent.words, caption) == Match.EXACT)
