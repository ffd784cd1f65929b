from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError
from deskhand.engine.inputs import Input
from deskhand.language.intents import commands_in
from deskhand.server.prompt_session import PromptMatcher
from deskhand.server.suggestions import naming, suggest
from tests.support.painted import at, painted

VIEW = painted(
    at("text", "Saved at noon", 300, 10),
    at("input", "hunter2", 10, 10, label="Name:"),
    at("button", "Save as", 10, 60),
    at("button", "Save", 150, 60),
    at("button", "Numbers", 300, 60),
    at("icon", "", 10, 110),
    at("button", "Sale", 150, 110, state=frozenset({"disabled"})),
)
AIMER = PromptMatcher(None, VIEW)
RECENT = ["click Save", "save the report", "scroll down"]


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("", [*RECENT, "numbers"]),
        ("save", ["click Save", "click Save as", "save the report"]),
        ("right-click sa as", ["right-click Save as"]),
        ("nunbers", ["click Numbers"]),
        ("numbers", ["numbers", "click Numbers"]),
        ("ag", ["again"]),
        ('type "n" into', ['type "n" into Name']),
        ('fill n with "n"', ['fill Name with "n"']),
        ("hunt", []),
        ("sal", []),
    ],
)
def test_suggestions_complete_the_words(words, offered):
    assert [row["words"] for row in suggest(words, RECENT, VIEW, AIMER.controls)] == offered


pieces = st.sampled_from(
    ["Save", ", then ", " and click ", '"', "on ", "enter", " into ", "\\", "'", " with "]
)


@given(
    st.sampled_from(["sa", "press sa", 'type "sa" into sa', 'fill sa with "x"']),
    st.lists(pieces).map("".join),
)
def test_a_name_from_the_screen_never_becomes_an_instruction(words, name):
    (command,) = commands_in(words)
    step = Input.of(command)
    if named := naming(words, command, name):
        assert [*map(Input.of, commands_in(named))] in (
            [replace(step, target=name)],
            [replace(step, target=f'"{name}"')],
        )


@pytest.mark.parametrize(
    ("words", "summary", "repeated_as"),
    [
        ("3", "Click button “Save”", "click Save"),
        ("4", "Click button “Numbers”", "click Numbers"),
        ("right-click 2", "Right-click button “Save as”", "right-click Save as"),
        ('type "1" into 1', "Type “1” into field “Name:”", 'type "1" into Name'),
        ("5", "Click the unnamed icon", ""),
    ],
)
def test_a_number_stands_for_its_control(words, summary, repeated_as):
    aim = AIMER.at_number(words)
    assert (aim.best.summary, aim.words) == (summary, repeated_as)
    assert bool(aim.best.risk) == (not repeated_as)


@pytest.mark.parametrize(
    ("words", "problem"),
    [("0", "1 to 6"), ("7", "1 to 6"), ('type "x" into 3', "no text"), ("click 2 then click 3", "one step")],
)
def test_a_number_that_cannot_be_meant_is_refused(words, problem):
    with pytest.raises(BadInputError, match=problem):
        AIMER.at_number(words)


@pytest.mark.parametrize("words", ['click "3"', "press 3", "Save", 'type "3"'])
def test_other_words_keep_their_meaning_among_the_numbers(words):
    assert AIMER.at_number(words) is None
