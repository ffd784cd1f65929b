"""Sections, and the dialog or form in front."""

from dataclasses import replace

import pytest

from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.language.intents import Intent
from deskhand.tasks import answers, choosing
from deskhand_parsers.screen import TreeNode
from tests.support.in_memory import App, Still, run_on
from tests.support.painted import WINDOW, at, painted


def runner_on(app):
    return StepRunner(run_on(app), Command(action="do", timeout=0))


@pytest.mark.parametrize("is_open", [True, False])
def test_a_section_that_is_as_wanted_is_left_alone(is_open):
    view = painted(heading := at("button", "Details", 20, 20))
    node = TreeNode("button", "Details", heading.box, expanded=is_open)
    app = Still(replace(view, screen=replace(view.screen, nodes=(node,))))
    assert choosing.expand(runner_on(app), Intent("expand", "…", name="Details", on=is_open))
    assert app.received == []


class Form(App):
    def __init__(self, answer):
        super().__init__()
        self.answer, self.pressed = answer, []

    def view(self):
        buttons = at("button", "Cancel", 20, 80), at("button", "Submit", 200, 80)
        return painted(*buttons, *[at("text", self.answer, 20, 200)] * len(self.pressed))

    def receive(self, proposal):
        self.pressed.append(proposal.target.text)


def test_a_form_is_sent_by_its_button_and_a_complaint_is_no_success():
    send = Intent("command", "send the form", goal="submit")
    assert answers.submit(runner_on(app := Form("Thank you very much")), send)
    assert app.pressed == ["Submit"]
    with pytest.raises(StuckError, match="Name is required"):
        answers.submit(runner_on(Form("Name is required")), send)


def test_a_dialog_that_stays_is_not_dismissed(monkeypatch):
    monkeypatch.setattr("deskhand.tasks.dialogs.DIALOG_TIMEOUT", 0)
    app = Still(painted(at("button", "Abbrechen", 20, 80), windows=(replace(WINDOW, kind="dialog"),)))
    with pytest.raises(StuckError, match="is open"):
        answers.dismiss(runner_on(app), Intent("command", "close the dialog", goal="dismiss"))
    assert [proposal.target.text for proposal in app.received] == ["Abbrechen"]
