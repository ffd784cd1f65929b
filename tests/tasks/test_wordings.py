"""Everyday words that once led to a wrong click, a wrong text or a shown password."""

import pytest

from deskhand.actions.captions import differs_in_weight
from deskhand.language.intents import commands_in, read_intents


@pytest.mark.parametrize(
    ("words", "goals"),
    [
        ("replace cat with dog and mat with rug", "replace replace"),
        ("undo twice", "undo undo"),
        ("oops, undo that", "undo"),
        ("click Next twice", "click click"),
        ("show the grid and archive orders", "on command"),
        ("open the File menu and click Save", "click click"),
        ("now save the file, thanks", "save"),
        ('set the title to "A to B and C to D"', "set"),
        ("print 3 copies", "command"),
        ("don't make the title bold, make it italic", "none italic"),
        ("sort by Amount", "sort_up"),
        ("sort the table by Amount", "sort_up"),
        ("ordena por importe", "sort_up"),
        ("reverse sort by Amount", "sort_down"),
    ],
)
def test_each_thing_that_is_asked_is_an_intent(words, goals):
    assert [intent.goal for intent in read_intents(words)] == goals.split()


def test_no_value_keeps_the_and_before_the_next_clause():
    assert [value.text for value in read_intents("change the line ending to DOS and save")[0].values] == [
        "DOS"
    ]


@pytest.mark.parametrize("words", ["First name", "Now playing", "in stock"])
def test_a_caption_stays_whole(words):
    assert [intent.command for intent in read_intents(words)] == commands_in(words)


def test_one_click_verb_goes_for_the_captions_after_it():
    assert [intent.kind for intent in read_intents("click 7, then +, then Enter")] == ["step"] * 3
    assert read_intents("click OK, then Save as a.txt")[1].kind == "command"


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("login ada hunter2", {"user": "ada", "password": "hunter2"}),
        ("unlock with passphrase correct horse battery", {"password": "correct horse battery"}),
        ("save as my report", {"file": "my report"}),
        ("replace mat with rug", {"search": "mat", "replacement": "rug"}),
    ],
)
def test_values(words, values):
    assert {value.role: value.text for value in read_intents(words)[0].values} == values


@pytest.mark.parametrize(
    ("words", "passwords"),
    [
        ("Log in as ada with password a>b", {"a>b"}),
        ("change the password from hunter2 to hunter3", {"hunter2", "hunter3"}),
        ("set the api key to sk-12345", {"sk-12345"}),
        ("select Work and password hunter2", {"hunter2"}),
        ("show the Password Manager", set()),
    ],
)
def test_passwords_are_known_before_anything_is_shown(words, passwords):
    assert {text for intent in read_intents(words) for text in intent.passwords} == passwords


def test_a_match_by_meaning_drops_nothing_weighty():
    for words in ("don't save", "save and mail it", "save without a backup", "save 3 copies"):
        assert differs_in_weight(words, ["File", "Save"])
    assert not differs_in_weight("keep my work", ["File", "Save"])
