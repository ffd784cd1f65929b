"""Words that limit a request, or turn it round, are never dropped."""

from unittest import mock

import pytest

from deskhand.actions.run import Plan
from deskhand.core.errors import BadInputError
from deskhand.language.intents import Intent, read_intents
from deskhand.tasks import files
from deskhand.tasks.passages import insert_beside
from deskhand.tasks.qualifiers import qualifier_in, require_no_qualifier
from deskhand.tasks.routes import follow_route
from deskhand.tasks.standard.aims import wants_the_style
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.painted import at, painted


@pytest.mark.parametrize(
    ("words", "qualifier"),
    [
        ("delete everything after Regards", "after Regards"),
        ("delete the text before Dear Anna", "before Dear Anna"),
        ("delete the row below Total", "below Total"),
        ("delete the files older than notes.txt", "older than notes.txt"),
        ("make everything except Budget bold", "except Budget bold"),
        ("lösche alles außer Miete", "außer Miete"),
        ("supprime tout sauf Budget", "sauf Budget"),
        ("replace the second cat with dog", "second"),
        ("replace the last cat with dog", "last"),
        ("replace cat with dog in column B", "in column B"),
        ("replace cat with dog in the selection", "in the selection"),
        ("paste it after eggs", "after eggs"),
        ("export pages 2 to 3 as a PDF", "pages 2"),
        ("export only the first page as PDF", "first page"),
        ("export the page as a PDF", ""),
        ("paste it below", ""),
        ("delete the word very before good", ""),
        ("delete the word after", ""),
        ('delete "all except one"', ""),
        ("type all except one into Notes", ""),
        ("put the cursor after Friday", ""),
        ("insert a row below Total", ""),
        ("tick Name and Balance but not Address", ""),
        ("replace the first cat with dog", ""),
        ("replace 1 with 2", ""),
        ("replace cat with dog in the whole document", ""),
        ("set the volume to 10", ""),
    ],
)
def test_what_no_handler_would_keep_to(words, qualifier):
    assert qualifier_in(read_intents(words)[0]) == qualifier


def runner_on(*elements):
    return mock.Mock(plan=Plan(earlier=painted(*elements)))


@pytest.mark.parametrize(
    ("words", "qualifier"), [("delete all files", "except notes"), ("delete report.txt", "if it is empty")]
)
def test_such_a_request_stops_before_any_step(words, qualifier):
    runner = runner_on(at("button", "Delete", 0, 0))
    runner.plan.goal = f"{words} {qualifier}"
    with pytest.raises(BadInputError, match=f"can't keep to “{qualifier}”"):
        follow_route(runner, read_intents(runner.plan.goal)[0], checked=True)
    assert runner.method_calls == []


def test_a_text_before_some_words_is_not_taken_for_the_caret():
    with pytest.raises(BadInputError, match="which words are to be entered"):
        insert_beside(runner_on(), read_intents("put a dash in front of eggs")[0])
    assert not insert_beside(runner_on(), read_intents("put the cursor in front of eggs")[0])


def test_a_caption_may_have_such_words():
    intent = Intent("choose", "select files older than a week", goal="choose")
    require_no_qualifier(runner_on(at("radio", "Files older than a week", 0, 0)), intent)
    with pytest.raises(BadInputError):
        require_no_qualifier(runner_on(at("radio", "A week", 0, 0)), intent)


@pytest.mark.parametrize(
    ("words", "is_wanted"),
    [
        ("unbold the title", False),
        ("make the title not bold", False),
        ("remove the bold from the title", False),
        ("turn bold off", False),
        ("mach das nicht mehr fett", False),
        ("make the title bold", True),
        ("make it bold so that it stands out", True),
        ("make it bold, not italic", True),
    ],
)
def test_whether_a_style_is_to_go(words, is_wanted):
    assert wants_the_style(Intent("command", words, name="the title", goal="bold")) == is_wanted


def test_a_word_of_the_text_takes_no_style_off():
    assert wants_the_style(Intent("command", "make the word not bold", value="not", goal="bold"))


def test_a_file_of_another_folder_is_not_the_one_on_view():
    view = painted(windows=(Window(1, Box(0, 0, 600, 400), "Downloads"),))
    for place in ("", "here", "this folder", "my downloads", "the trash"):
        files._require_here(place, view)
    with pytest.raises(BadInputError, match="Open that folder first"):
        files._require_here("the Archive folder", view)
