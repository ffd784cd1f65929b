"""Sections, and the dialog or form in front."""

from dataclasses import replace

import pytest

from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.toggles import is_ticked
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.language.intents import Intent
from deskhand.language.values import Value
from deskhand.tasks import answers, choosing, finding, forms, routes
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


@pytest.mark.parametrize(
    ("commands", "captions", "sent"),
    [
        (["send it", "send"], ["Cancel", "Send message", "Help"], "Send message"),
        (["resize it", "Scale Image..."], ["Reset", "Cancel", "Scale"], "Scale"),
        (["send it", "send"], ["Cancel", "Help"], None),
        ([*(f"caption {n}" for n in range(20)), "scale"], ["Cancel", "Scale"], "Scale"),
    ],
)
def test_a_form_s_button_may_say_more_or_less_than_its_command(commands, captions, sent):
    view = painted(*(at("button", caption, 20 + 150 * n, 80) for n, caption in enumerate(captions)))
    moves = forms.submissions(forms.Form(commands[0], commands, ()), view)
    assert [move.element.text for move in moves] == [sent] * bool(sent)


class Sheets(App):
    def view(self):
        tabs = at("tab", "Budget", 20, 300), at("tab", "Savings", 200, 300)
        return painted(*tabs, *[at("text", "January", 20, 40)] * len(self.received))


@pytest.mark.parametrize(
    ("words", "is_shown"),
    [("go to the savings sheet", True), ("zeig das Blatt Savings", True), ("hide the Savings sheet", False)],
)
def test_a_tab_is_turned_to_if_the_words_ask_no_more(words, is_shown):
    assert choosing.show_tab(runner_on(app := Sheets()), Intent("command", words)) == is_shown
    assert [proposal.target.text for proposal in app.received] == ["Savings"] * is_shown


def test_a_caption_that_begins_with_check_can_be_ticked():
    tick, row = replace(at("icon", "", 30, 40, 12), label="ok / check / apply"), at("menuitem", "", 50, 40)
    assert is_ticked(replace(row, text="Check Spelling"), painted(tick, row))
    assert not is_ticked(replace(row, text="Apply"), painted(tick, row))


def test_a_search_never_drops_one_of_its_texts():
    values = Value("tea", 5, 8, "search"), Value("Assam", 14, 19, "search")
    intent = Intent("command", "find tea from Assam", goal="find", value="tea", values=values)
    with pytest.raises(BadInputError, match="in quotes"):
        finding.find(runner_on(app := Form("")), intent)
    assert app.received == []


def test_typing_that_showed_nowhere_stops_a_task(monkeypatch):
    monkeypatch.setattr("deskhand.actions.runner.PROOF_TIMEOUT", 0)
    intent = Intent("step", "write hello", Command(action="type", text="hello"), value="hello", goal="type")
    with pytest.raises(StuckError, match="nothing was seen to change"):
        routes.follow_route(runner_on(Still(painted())), intent, checked=True)
