import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.language.intents import commands_in, read_intents, single_step
from deskhand.tasks.results import result_number


@pytest.mark.parametrize(
    ("words", "intents"),
    [
        ("select all, change to upper case and save the file", "command command command"),
        ("Pick Tea, Milk and Sugar and click Order.", "choose step"),
        ("in the options, turn Sounds off", "visit switch"),
        ("Find and Replace", "command"),
        ('Enter the name "Ada" and the city "Lyon", then press enter', "write step"),
        ("set the margin to 2 cm. Expand Details", "set expand"),
        ('search for "stop and save. Then quit"', "command"),
        ("File > Export > PDF", "path"),
    ],
)
def test_clauses(words, intents):
    assert " ".join(intent.kind for intent in read_intents(words)) == intents


@pytest.mark.parametrize(
    "words",
    [
        "click Save and close",
        "click Save As...",
        "type stop and go into Note",
        "type See you. Call me.",
        "fill Note with copy and paste",
        'click File, then Open and type "a, b"; press enter',
        "press ctrl+.",
        "click 1.",
        "click a > b",
        "Find and Replace",
        "find and replace",
        "In Progress",
    ],
)
def test_exact_steps_mean_the_same_in_a_task_as_in_a_job(words):
    assert [intent.command for intent in read_intents(words)] == commands_in(words)


@pytest.mark.parametrize(
    "words", ["log in as ada with password x1", "select Tea", "hide the sidebar", "a, then b", ""]
)
def test_a_goal_is_no_single_step(words):
    assert single_step(words) is None


def test_result_numbers():
    wordings = (
        "open the second result",
        "click the 12th search result",
        "open the last result",
        "click Result",
    )
    assert [result_number(read_intents(words)[0]) for words in wordings] == [2, 12, None, None]


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Co", "Cn"]), min_size=1))
def test_quoted_text_is_only_ever_text(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    first, second = read_intents(f'type "{escaped}" into Name, then save')
    assert (first.command, second.words) == (Command(action="type", words="Name", text=text), "save")


WORDS = """click type then into " ' and , . select from use to enter by clicking find in the set > x"""


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_words_give_intents_or_a_clear_error(pieces):
    with contextlib.suppress(BadInputError):
        assert read_intents(" ".join(pieces))
