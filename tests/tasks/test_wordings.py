"""Everyday words that once led to a wrong click, a wrong text or a shown password."""

import pytest

from deskhand.actions.captions import differs_in_weight
from deskhand.language.intents import commands_in, read_intents
from deskhand.language.spans import SpanRanker
from deskhand.language.values import passwords_in, values_of

SPANS = SpanRanker()


@pytest.mark.parametrize(
    ("words", "clauses"),
    [
        ("set the width to 5 and the height to 7", "set the width to 5|set the height to 7"),
        ("replace cat with dog and mat with rug", "replace cat with dog|replace mat with rug"),
        ("tick Tea but not Milk", "tick Tea|turn off Milk"),
        ("undo twice", "undo|undo"),
        ("show the grid and archive orders", "show the grid|archive orders"),
        ("open the File menu and click Save", "click the File menu|click Save"),
        ("now save the file, thanks", "save the file"),
        ('set the title to "A to B and C to D"', 'set the title to "A to B and C to D"'),
    ],
)
def test_each_thing_that_is_asked_is_a_wish(words, clauses):
    assert [intent.words for intent in read_intents(words)] == clauses.split("|")


@pytest.mark.parametrize("words", ["First name", "Now playing", "in stock", "click Next twice"])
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
    assert {value.role: value.text for value in values_of(words, SPANS)} == values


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
    (intent,) = read_intents(words)
    values = values_of(words, SPANS) if intent.kind == "command" else []
    assert set(passwords_in(intent, values)) == passwords


def test_a_match_by_meaning_drops_nothing_weighty():
    for words in ("don't save", "save and mail it", "save without a backup", "save 3 copies"):
        assert differs_in_weight(words, ["File", "Save"])
    assert not differs_in_weight("keep my work", ["File", "Save"])
