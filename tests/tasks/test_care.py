"""What a task leaves alone, puts back, or refuses to call done."""

from dataclasses import replace
from unittest import mock

import pytest

from deskhand.actions import menu_bar
from deskhand.actions.reopening import same_entry, way_into_menu
from deskhand.actions.run import Plan
from deskhand.core.errors import AmbiguousError, DeskhandError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.language.intents import Intent, read_intents
from deskhand.tasks import settings, steps
from deskhand.tasks.dialogs import await_rest, is_answered_by
from deskhand.tasks.forms import Form
from deskhand.tasks.planner import _with_captions_whole
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.painted import WINDOW, at, painted

DIALOG = Window(2, Box(0, 0, 500, 300), "Settings", kind="dialog")


def runner_on(view, **more):
    return mock.Mock(look=lambda: view, settled=lambda: view, await_view=lambda *_: view, plan=Plan(**more))


def in_dialog(*elements):
    return painted(*elements, windows=(DIALOG, WINDOW), focus=2)


def test_a_command_in_the_menu_bar_is_never_clicked_to_look(monkeypatch):
    view = painted(
        *(at("menuitem", name, 70 * n, 0, 60) for n, name in enumerate(["File", "Edit", "Publish"]))
    )
    monkeypatch.setattr(menu_bar, "await_popup", lambda *_, **__: (mock.MagicMock(), view))
    runner = runner_on(view)
    menu_bar.MenuBar(runner, view).open(("Publish",))
    sent = [call.args[0].summary for call in runner.navigate.call_args_list]
    assert sent == ["Click menu item “File”", "Point at menu item “Publish”"]


def test_a_menu_is_opened_again_without_running_anything():
    title, entry, button = (
        at("menuitem", "File", 0, 0),
        at("menuitem", "Export", 0, 40),
        at("button", "Go", 0, 99),
    )
    view, menu = painted(title, entry, button), replace(DIALOG, kind="menu")
    in_menu = Proposal(Input("click"), view, menu, entry)
    way = way_into_menu([Proposal.at(Input("click"), view, title), in_menu])
    assert [proposal.step.action for proposal in way] == ["click", "hover"]
    assert not way_into_menu([Proposal.at(Input("click"), view, button), in_menu])


def test_an_option_of_two_drop_downs_is_ambiguous(monkeypatch):
    selects = [at("select", "0", 0, 40 * n, label=label) for n, label in enumerate(["Adults", "Children"])]
    monkeypatch.setattr(steps, "has_option", lambda *_: True)
    with pytest.raises(AmbiguousError, match="“Adults” and “Children”"):
        steps.choose_option(mock.Mock(), painted(*selects), selects, "2")


@pytest.mark.parametrize(
    ("words", "goal", "ticked"),
    [
        ("enable sounds", "on", False),
        ("disable sounds", "off", True),
        ("untick Disable sounds", "off", False),
    ],
)
def test_a_box_with_a_negative_name(words, goal, ticked, monkeypatch):
    monkeypatch.setattr(settings, "set_toggle", toggle := mock.Mock())
    intent = Intent("switch", words, name=words.split(" ", 1)[1], goal=goal)
    settings.switch(runner_on(painted(at("checkbox", "Disable sounds", 0, 0))), intent)
    assert toggle.call_args.args[-1] is ticked


def test_a_button_that_says_two_clauses_is_one_click():
    runner = runner_on(
        painted(at("button", "Save", 0, 0), at("button", "Save and close", 150, 0)), earlier=None
    )
    clauses = [Intent("command", "Save", goal="save"), Intent("command", "close", goal="close_window")]
    assert [intent.command.words for intent in _with_captions_whole(runner, clauses)] == ["Save and close"]


@pytest.mark.parametrize(
    ("words", "answers"),
    [("replace it", True), ("click No", True), ('type "hello"', False), ("hide the grid", False)],
)
def test_only_an_answer_goes_into_a_question(words, answers):
    question = in_dialog(at("text", "It exists. Replace it?", 0, 40), at("button", "Replace", 0, 99))
    assert is_answered_by(*read_intents(words), question) is answers


@pytest.mark.parametrize(
    ("then", "accepted"),
    [("", True), (', then type "x"', True), (" and click OK", False), (" and hide the grid", False)],
)
def test_preferences_that_the_task_opened_are_accepted_before_it_goes_on(then, accepted, monkeypatch):
    monkeypatch.setattr(settings, "leave_dialog", leave := mock.Mock())
    runner = runner_on(in_dialog(at("button", "OK", 0, 99)), earlier=painted(), own_dialog=DIALOG.id)
    first, *rest = read_intents(f"enable sounds{then}")
    settings.PendingChanges(runner).after(first, rest)
    assert leave.called is accepted


def test_an_app_that_is_still_at_work_is_not_done():
    busy = painted(at("text", "Backing up...", 0, 0))
    with pytest.raises(DeskhandError, match="still says “Backing up"):
        await_rest(runner_on(busy), painted(), busy)


def test_a_login_that_is_back_at_its_first_page_was_turned_down():
    email, password = at("input", "", 99, 0, label="Email"), at("input", "", 120, 0, label="Password")
    form = Form("log in", (), (), used=[email, password])
    assert form.is_asked_again(painted(email))
    assert not form.is_asked_again(painted(replace(email, label="Search")))


def test_an_approval_carries_over_to_the_same_entry_alone():
    entry, menu = at("menuitem", "Export", 0, 40), replace(DIALOG, kind="menu")
    approved = Proposal.at(Input("click"), painted(entry, windows=[menu]), entry)
    assert same_entry(approved, painted(entry, windows=[replace(menu, id=9)]))[0][0].window.id == 9
    for now in (painted(replace(entry, text="Erase"), windows=[menu]), painted(entry)):
        with pytest.raises(DeskhandError, match="menu closed"):
            same_entry(approved, now)
