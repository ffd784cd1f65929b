"""A screen that changes under a command, in memory."""

from dataclasses import replace

import pytest

from deskhand.actions.conditions import ConditionWatcher
from deskhand.actions.matching import Matcher
from deskhand.actions.popups import opened_by
from deskhand.actions.reading import is_cut_off
from deskhand.actions.scope import is_covered
from deskhand.core.errors import DeskhandError
from deskhand.core.targets import Condition, Target, WindowTitle
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import WINDOW, at, painted

SAVED = at("text", "Saved", 10, 10)
POPUP = Window(2, Box(0, 0, 200, 99), "Chat")


def clicked(view):
    return Proposal(Input("click"), view, WINDOW, None)


def showing(*elements, **details):
    return Matcher(painted(*elements, **details), None)


@pytest.mark.parametrize(
    "restyled", [showing(at("text", "Saved", 13, 12)), showing(SAVED, paper="black", ink="white")]
)
def test_old_words_drawn_anew_are_no_news_until_they_lapse(restyled):
    becoming = ConditionWatcher(Condition(visible="Saved"), showing(SAVED), 0)
    becoming.glimpse(showing().view.snapshot)
    assert not becoming.reached(restyled)
    assert not becoming.reached(restyled)
    becoming.glimpse(showing(replace(SAVED, text="Working")).view.snapshot)
    assert becoming.reached(restyled)


def test_a_lapse_that_was_read_counts_whatever_the_style_after_it():
    becoming = ConditionWatcher(Condition(visible="Saved"), showing(SAVED), 0)
    assert not becoming.reached(showing(replace(SAVED, text="Working")))
    assert becoming.reached(showing(SAVED, paper="black", ink="white"))


def test_the_hole_that_a_popup_leaves_is_no_lapse():
    becoming = ConditionWatcher(Condition(visible="Saved"), showing(SAVED), 0)
    for now in (showing(windows=[POPUP, WINDOW]), showing(), showing(SAVED)):
        assert not becoming.reached(now)


def test_in_a_resized_window_any_cover_may_hide_what_should_go():
    becoming = ConditionWatcher(Condition(gone="Draft"), showing(at("text", "Draft", 300, 200)), 0)
    assert not becoming.reached(showing(windows=[POPUP, replace(WINDOW, box=Box(0, 0, 300, 200))]))


@pytest.mark.parametrize(("edge", "whole"), [(100, False), (108, False), (160, True)])
def test_words_at_the_edge_of_a_cover_may_go_on_under_it(edge, whole):
    save = at("text", "Save", 50, 10, width=50)
    now = showing(save, windows=[Window(2, Box(edge, 0, 400, 99)), WINDOW])
    assert bool(now.find(Target(text="Save"), "press")) == whole
    assert is_cut_off(now.view.snapshot, save, "Save") != whole


def test_only_another_window_with_the_keyboard_buries_ours():
    def buried(other, focus):
        return is_covered(
            painted(windows=[other, WINDOW], focus=focus).snapshot, WindowTitle(contains="Office")
        )

    assert buried(POPUP, focus=2)
    assert not buried(POPUP, focus=1)
    assert not buried(replace(POPUP, kind="dialog", owner=1), focus=2)


def test_words_that_only_moved_are_no_open_list():
    before = clicked(painted(at("text", "Rail", 10, 100), at("text", "Air", 10, 140)))
    moved = [at("text", "Rail", 10, 140), at("text", "Air", 10, 180)]
    assert not opened_by(before, painted(*moved))
    listed = (at("text", "Rail", 300, 40), at("text", "Sea", 300, 70))
    assert opened_by(before, painted(*listed)) == list(listed)


def test_a_title_bar_is_no_open_list():
    now = showing(at("text", "Office", 200, 0), windows=[replace(WINDOW, title_bar=24)])
    assert not opened_by(clicked(painted()), now.view)


def test_news_in_another_window_is_no_open_list_unless_the_window_is_new_too():
    now = showing(SAVED, windows=[POPUP, WINDOW])
    assert not opened_by(clicked(painted(windows=[POPUP, WINDOW])), now.view)
    assert opened_by(clicked(painted()), now.view)


class Carrier(App):
    """Its list is seen open, and then closes by itself that many times."""

    def __init__(self, closings):
        super().__init__()
        self.closings, self.shown, self.looks_left = closings, "Road", 0

    def view(self):
        field = at("select", self.shown, 10, 100, label="Carrier")
        if self.looks_left <= 0:
            return painted(field)
        menu = Window(3, Box(0, 130, 200, 200), kind="menu")
        return painted(field, at("menuitem", "Rail", 10, 140), windows=(menu, WINDOW))

    def receive(self, proposal):
        self.looks_left = proposal.target is not None and proposal.target.tag == "select"
        self.shown = proposal.target.text if proposal.target else self.shown


def choose_rail(closings):
    app = Carrier(closings)
    run = run_on(app)
    parse = run.engine.reader.parse

    def parse_and_close(snapshot):
        if app.looks_left and app.closings:
            app.looks_left, app.closings = 0, app.closings - 1
        return parse(snapshot)

    run.engine.reader.parse = parse_and_close
    assert perform(run, "select", target="Carrier", text="Rail").read_back == "Rail"
    return [proposal.target.text for proposal in app.received]


def test_a_list_that_closes_just_before_the_choice_is_opened_again():
    assert choose_rail(closings=1) == ["Road", "Road", "Rail"]


def test_a_list_that_always_closes_is_given_up():
    with pytest.raises(DeskhandError, match="closed the drop-down 4 times"):
        choose_rail(closings=9)


def test_a_list_without_the_option_says_that_it_was_clicked():
    with pytest.raises(DeskhandError, match=r"has no “Air” .*; input was sent"):
        perform(run_on(Carrier(closings=0)), "select", target="Carrier", text="Air")
