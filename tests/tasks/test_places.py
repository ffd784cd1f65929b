"""Words that say where something goes, or that list more than the reader marked. None may be dropped."""

from dataclasses import replace

import pytest

from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.language.content import (
    PAGES,
    SLIDES,
    Insertion,
    Span,
    insertion_in,
    numbered_within,
    phrases_within,
)
from deskhand.language.intents import Intent, read_intents
from deskhand.language.spans import SpanRanker
from deskhand.language.values import Value
from deskhand.tasks import choosing, criteria, pages, windows
from tests.support.in_memory import App, Still, run_on
from tests.support.painted import at, painted


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    for name in ("STILL_FOR", "PLANNER_STILL_FOR", "EFFECT_TIMEOUT", "PROOF_TIMEOUT"):
        monkeypatch.setattr(f"deskhand.actions.runner.{name}", 0)
    monkeypatch.setattr(pages, "PROOF_TIMEOUT", 0)


def runner_on(app):
    return StepRunner(run_on(app, look_seconds=0), Command(action="do", timeout=0))


class Boxes(App):
    def __init__(self):
        super().__init__()
        self.ticked = set()

    def view(self):
        boxes = [
            at(
                "checkbox",
                "",
                20,
                60 + 40 * n,
                label=name,
                state=frozenset({"checked"} if name in self.ticked else ()),
            )
            for n, name in enumerate(["Tea", "Milk", "Sugar", "Express"])
        ]
        return painted(at("text", "Delivery", 20, 20), *boxes)

    def receive(self, proposal):
        self.ticked ^= {proposal.target.label}


def choice(words, value):
    start = words.index(value)
    return Intent("choose", words, goal="choose", values=(Value(value, start, start + len(value), "other"),))


@pytest.mark.parametrize(
    ("words", "value", "ticked"),
    [
        ("select Tea, Milk and Sugar", "Tea", {"Tea", "Milk", "Sugar"}),
        ("select Tea, Milk", "Tea, Milk", {"Tea", "Milk"}),
        ("select Tea, not Milk", "Tea", {"Tea"}),
        ("select Tea, the box at the top", "Tea", {"Tea"}),
        ("choose express delivery", "express delivery", {"Express"}),
    ],
)
def test_each_option_of_a_list_is_chosen(words, value, ticked):
    assert choosing.choose(runner_on(app := Boxes()), choice(words, value))
    assert app.ticked == ticked


def test_an_option_that_is_missing_is_not_passed_over():
    with pytest.raises(NotFoundError, match="Honey"):
        choosing.choose(runner_on(Boxes()), choice("select Tea, Honey", "Tea"))


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("add a last line saying feed the cat", ["ctrl+end", "\nfeed the cat"]),
        ("add feed the cat as the last line", ["ctrl+end", "\nfeed the cat"]),
        ("write Monday as the first line", ["ctrl+home", "Monday\n"]),
        ("enter Smith as the last name", ["Smith"]),
    ],
)
def test_a_text_for_an_end_of_the_document_goes_there(words, steps):
    assert [intent.command.text for intent in read_intents(words)] == steps


@pytest.mark.parametrize(
    ("words", "insertion"),
    [
        ("add butter after eggs", Insertion("butter", "eggs", True, False)),
        ('write "before noon" above Sam', Insertion("before noon", "Sam", False, True)),
        ("füge Butter vor Eier ein", Insertion("Butter", "Eier", False, False)),
        ('add "call me after lunch"', None),
    ],
)
def test_a_text_beside_other_words(words, insertion):
    assert insertion_in(words) == insertion


def test_a_document_s_own_words_are_cut_out_of_a_command():
    assert ("Annual Report", "make a Heading 1") in phrases_within("make Annual Report a Heading 1")
    assert phrases_within('centre "the end" please') == [("the end", "centre please")]
    assert phrases_within("insert a Table") == []


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("delete the last slide", (Span(-1, -1), "slide", "delete the slide")),
        ("go to page 3", (Span(3, 3), "page", "go to page")),
        ("make this the last slide", None),
        ("move it after slide 2", None),
    ],
)
def test_a_slide_or_a_page_by_its_place(words, parts):
    assert numbered_within(words, "en", SLIDES | PAGES) == parts


class Slides(App):
    shown, deaf = 1, False

    def view(self):
        numbers = [at("text", str(n), 10, 70 * n, 20) for n in (1, 2, 3)]
        return painted(*numbers, at("text", f"Slide {self.shown} of 3", 10, 360))

    def receive(self, proposal):
        self.shown = self.shown if self.deaf else proposal.box.y1 // 70


def test_a_command_for_a_slide_is_given_only_once_that_is_on_view():
    intent = Intent("command", "duplicate the last slide")
    app = Slides()
    assert pages.with_page_shown(runner_on(app), intent).words == "duplicate the slide"
    assert app.shown == 3
    assert pages.with_page_shown(runner_on(app), replace(intent, words="go to slide 2")) is None
    app.deaf = True
    with pytest.raises(DeskhandError, match="nothing was seen to change"):
        pages.with_page_shown(runner_on(app), intent)


def search_form(*labels):
    return painted(*(at("input", "", 120, 20 + 40 * n, label=label) for n, label in enumerate(labels)))


def test_a_search_s_criteria_go_to_their_fields():
    found = criteria.criteria(
        "find trains from Lille to Ghent on 8 March", search_form("To", "From", "Date"), SpanRanker()
    )
    assert [(value.label, value.text) for value in found] == [
        ("From", "Lille"),
        ("To", "Ghent"),
        ("Date", "8 March"),
    ]


def test_a_criterion_without_a_field_stops_the_search():
    app, intent = (
        Still(search_form("From", "To")),
        Intent("command", "find trains from Lille to Ghent on 8 March"),
    )
    with pytest.raises(NotFoundError, match="8 march"):
        criteria.search_by_form(runner_on(app), intent, app.view())
    assert app.received == []


def test_a_name_takes_no_word_of_the_place_after_it():
    assert read_intents("create a folder named Scans in here")[0].value == "Scans"


def test_a_reason_is_no_step():
    assert [intent.words for intent in read_intents("freeze the top row so it stays put when I scroll")] == [
        "freeze the top row"
    ]


def test_raising_a_window_does_not_keep_it_on_top():
    intent = Intent("command", "keep Office on top", name="Office", goal="switch_to")
    assert not windows.bring_up(runner_on(Still(painted())), intent)
