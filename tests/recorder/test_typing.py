from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.keys import parse_chord
from deskhand.recorder.gestures import BACKSPACE, text_left_by, tidied
from tests.recorder.stage import Stage
from tests.support.painted import at

NAME, OTHER = at("input", "", 100, 20, label="Name"), at("input", "", 100, 60, label="Other")
FILLED = {"fill": "Name", "with": "ada"}


def holding(field, text):
    return replace(field, text=text)


def after_the_name(other=OTHER):
    stage = Stage(NAME, other)
    stage.click(NAME)
    stage.type("adx")
    stage.press("backspace")
    stage.type("a")
    stage.show(holding(NAME, "ada"), other)
    stage.press("tab")
    return stage


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("ac <left b", "abc"),
        ("bc <home a <end d", "abcd"),
        ("old <ctrl+a new", "new"),
        ("one,two <ctrl+backspace 2", "one,2"),
        ("abc <shift+left <shift+left x", "ax"),
        ("abc <home <delete <backspace", "bc"),
    ],
)
def test_editing_keys(keys, text):
    assert text_left_by([parse_chord(key[1:]) if key[0] == "<" else key for key in keys.split()]) == text


@given(st.lists(st.sampled_from(["a", "bc", BACKSPACE, ("left",), ("home",), ("delete",)])))
def test_tidying_changes_nothing(keys):
    assert text_left_by(tidied(keys)) == text_left_by(keys)


def test_tab_and_paste_become_a_fill():
    stage = after_the_name()
    stage.clipboard = "Łódź"
    stage.press("ctrl+v")
    stage.show(holding(NAME, "ada"), holding(OTHER, "Łódź"))
    assert stage.finish() == [FILLED, {"fill": "Other", "with": "Łódź"}]


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        (OTHER, "*******"),
        (replace(OTHER, label="Password"), "ada2024"),
        (OTHER, ""),
    ],
    ids=["masked", "revealed", "no echo"],
)
def test_a_password_reached_by_tab_is_a_secret(field, shown):
    stage = after_the_name(field)
    stage.type("ada2024")
    stage.show(holding(NAME, "ada"), holding(field, shown))
    steps = stage.finish()
    assert steps[0] == FILLED
    assert steps[-1].get("with", steps[-1].get("type")).startswith("${secret.")
    assert "2024" not in stage.text


def test_a_password_that_first_went_into_the_wrong_field_is_hidden_there_too():
    stage = Stage(NAME, OTHER)
    for field, shown in ((NAME, ""), (OTHER, "********")):
        stage.click(field)
        stage.type("hunter22")
        stage.show(holding(NAME, "hunter22"), holding(OTHER, shown))
    assert [step["with"] for step in stage.finish()] == ["${secret.other}"] * 2


def test_a_terminal_that_prints_after_a_password_does_not_reveal_it():
    terminal = at("textarea", "ada@host", 20, 20, width=400)
    stage = Stage(terminal)
    stage.type("ada")
    stage.show(holding(terminal, "ada@host Sorry, try again"))
    assert stage.finish()[-1] == {"type": "${secret.hidden}"}


def test_adding_to_old_text_is_no_fill():
    stage = Stage(holding(NAME, "Countess"))
    stage.click(NAME)
    stage.type(" Ada")
    stage.show(holding(NAME, "Countess Ada"))
    assert stage.finish() == [{"focus": "Name"}, {"type": " Ada"}]


def test_what_the_job_copies_it_pastes():
    stage = Stage(NAME)
    stage.press("ctrl+c", "ctrl+alt+x", "alt+tab", "ctrl+v")
    assert stage.finish() == [{"press": "ctrl+c"}, {"press": "ctrl+v"}]
