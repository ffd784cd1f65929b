"""Answering what is in front: filling in its form, sending it, or sending it away."""

from __future__ import annotations

from deskhand.actions.close_button import with_close_buttons
from deskhand.actions.runner import StepRunner
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.risk.words import group
from deskhand.tasks import forms
from deskhand.tasks.dialogs import (
    await_effect,
    is_answered_by,
    leave_dialog,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.forms import Form
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import Handler, click


def write(runner: StepRunner, intent: Intent) -> bool:
    forms.fill(runner, Form(intent.words, (), intent.values, invited=True))
    return True


def submit(runner: StepRunner, intent: Intent) -> bool:
    """Presses the button that sends the form, wherever on the page that is."""
    form = Form(intent.words, [intent.words, intent.words.split()[0]], (), only_sends=True)
    view = runner.settled()

    def has_button(now: View) -> bool:
        return bool(forms.submissions(form, now))

    if not (has_button(view) or (forms.fields_of(view) and bring_into_view(runner, view, has_button))):
        return False
    proposal = forms.send(runner, form).proposal
    assert proposal is not None
    if (now := await_effect(runner, proposal.view, proposal.box)) is None:
        runner.steps[-1].verified = False
        raise unseen(proposal.summary)
    require_no_complaint(proposal.view, now)
    question = new_dialog(proposal.view, now)
    if question and not is_answered_by(runner.plan.next_intent, now):
        raise waiting_dialog(question, now)
    return True


def dismiss(runner: StepRunner, intent: Intent) -> bool:
    """Closes the dialog in front, or the one box in a page that has a cross or a button to back out."""
    view = runner.settled()
    if front(view).kind == "dialog":
        leave_dialog(runner, keep=False)
        return True
    closer, bar = with_close_buttons(view), front(view).box.y1 + front(view).title_bar
    crosses = [e for e in in_front(closer) if e not in view.screen.elements and e.box.y1 >= bar]
    buttons = [e for e in in_front(view) if e.tag == "button" and group("cancelling").are(e.text)]
    # A window that draws its own title bar has its cross in just such a corner.
    crosses = [e for e in crosses if e.box.y1 > bar + e.box.height or front(view).title_bar]
    if len(ways := crosses or buttons) != 1:
        return False
    result = click(runner, closer, ways[0])
    if await_effect(runner, view, ways[0].box) is None:
        result.verified = False
        raise unseen("the click that was to close it")
    return True


HANDLERS: dict[Goal, Handler] = {"write": write, "submit": submit, "dismiss": dismiss}
