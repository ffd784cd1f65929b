"""A screen that changes under a command, in memory."""

from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import pytest

from deskhand.actions import moves
from deskhand.actions.attempt import Attempt, Callbacks, Run
from deskhand.actions.choices import _new_part, select
from deskhand.actions.conditions import ConditionWatcher
from deskhand.actions.fields import is_cut_off
from deskhand.actions.matching import Matcher
from deskhand.actions.scope import is_covered
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.core.targets import Condition, Target, WindowTitle
from deskhand.engine.engine import Engine
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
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
    assert not _new_part(showing(*moved), before).view.screen.elements
    listed = (at("text", "Rail", 300, 40), at("text", "Sea", 300, 70))
    assert _new_part(showing(*listed), before).view.screen.elements == listed


def test_a_title_bar_is_no_open_list():
    now = showing(at("text", "Office", 200, 0), windows=[replace(WINDOW, title_bar=24)])
    assert not _new_part(now, clicked(painted())).view.screen.elements


def test_news_in_another_window_is_no_open_list_unless_the_window_is_new_too():
    now = showing(SAVED, windows=[POPUP, WINDOW])
    assert not _new_part(now, clicked(painted(windows=[POPUP, WINDOW]))).view.screen.elements
    assert _new_part(now, clicked(painted())).view.screen.elements


def choose_rail(monkeypatch, closings):
    """The list is seen open, and is gone when its option is about to be clicked. Gives the clicks."""
    menu = Window(3, Box(0, 130, 200, 200), kind="menu")

    def carrier(text, *options):
        field = at("select", text, 10, 100, label="Carrier")
        return showing(field, *options, windows=(menu, WINDOW) if options else (WINDOW,))

    shut, listed = carrier("Road"), carrier("Road", at("menuitem", "Rail", 10, 140))
    looks = iter([shut, shut, listed, shut] * closings + [shut, shut, listed, listed, carrier("Rail")])
    engine, clicks = Mock(), []

    def send(result, task, propose, **_):
        (proposal,), _ = propose()
        clicks.append(proposal.target.text)
        return proposal, proposal.view.snapshot

    engine.send, engine.recording = send, partial(Engine.recording, engine)
    monkeypatch.setattr(moves, "verify", lambda *_: True)
    command = Command(action="select", target=Target(text="Carrier"), text="Rail")
    attempt = Attempt(Run(Mock(engine=engine), Mock(), 0), command, Callbacks(Mock(), Mock(), ()))
    attempt.look = partial(next, looks)
    select(attempt, command.target, "Rail")
    return clicks


def test_a_list_that_closes_just_before_the_choice_is_opened_again(monkeypatch):
    assert choose_rail(monkeypatch, closings=1) == ["Road", "Road", "Rail"]


def test_a_list_that_always_closes_is_given_up(monkeypatch):
    with pytest.raises(DeskhandError, match="closed the drop-down 3 times"):
        choose_rail(monkeypatch, closings=3)
