from itertools import islice
from random import Random

import numpy as np
import pytest

from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError
from deskhand.ranking.precedents import precedents
from deskhand.ranking.results import Listed
from deskhand_parsers.geometry import Box
from tests.ranking.screens import TABLE
from training.ranker.actions import written_actions
from training.ranker.app_texts import AppTexts, cleaned
from training.ranker.cases import goal_cases, labelled_cases, mind2web_case, screen_cases, trimmed
from training.ranker.harvested import Control
from training.ranker.lessons import Lessons
from training.ranker.pointing import Pointer
from training.ranker.precedents import precedents_without

ACTIONS = written_actions()
STEP = Step("Buy socks", ["[link] Men -> CLICK"], [Listed("a", text=f"Link {n}") for n in range(600)], [300])


def test_no_lesson_has_a_held_out_saying_or_app():
    helps = {"gimp": [("Crop", "Trim the image")], "planner": [("Indent", "Make it a subtask")]}
    lessons = Lessons(ACTIONS, AppTexts(helps, {"gimp": {}, "planner": {}}), Random(0))
    taught = {saying for action in ACTIONS for saying in action.taught}
    held_out = {saying for action in ACTIONS for saying in action.held_out} - taught
    groups = [*lessons.sayings(), *lessons.help_texts(20)]
    requests = {text for group in groups for one in group for text in one.requests}
    assert len(held_out) > 1000
    assert {saying for saying in requests & held_out if " " in saying} == set()
    assert requests & {"Trim the image", "Make it a subtask"} == {"Trim the image"}


def test_a_help_text_loses_its_markup_and_all_but_its_first_sentence():
    assert cleaned("<b>Sa_ve</b> the &amp;file. It keeps its name.") == "Save the file"


def test_only_the_cases_of_an_absent_target_have_no_answer():
    cases = [*islice(screen_cases(ACTIONS, Random(0)), 60), *goal_cases(ACTIONS, 20, Random(0))]
    assert {case.source for case in cases} == {"generated", "lacking", "goal"}
    assert {case.source for case in cases if not case.right} == {"lacking"}


def test_a_generated_position_means_what_the_strict_grammar_takes_it_for(ranker):
    pointer = Pointer(
        [Control(e, e.tag, e.text) for e in TABLE.elements[:2] + TABLE.elements[6:]],
        Box(0, 0, 1200, 800),
        Random(0),
    )
    screen = type(TABLE)(TABLE.size, TABLE.elements[:2] + TABLE.elements[6:])
    rankings = [
        (ranker.locate(words, screen), meant)
        for words, meant in filter(None, (pointer.draw() for _ in range(60)))
    ]
    sure = [
        (ranking.candidates[0].element, meant)
        for ranking, meant in rankings
        if ranking.literal and ranking.status == "found"
    ]
    assert len(sure) > 10
    assert [found for found, meant in sure if meant is None or found != meant.element] == []


def test_a_mind2web_step_keeps_its_answer_when_trimmed():
    case = mind2web_case(trimmed(STEP, Random(0)))
    assert len(case.scene.items) <= 80
    assert [case.scene.items[index].names for index in case.right] == [("Link 300",)]


@pytest.mark.parametrize("line", ["{", "[]", '{"task": "x", "candidates": [], "target": 0}'])
def test_a_bad_labelled_file(tmp_path, line):
    (tmp_path / "cases.jsonl").write_text(line)
    with pytest.raises(BadInputError, match="Give JSON lines"):
        labelled_cases(tmp_path / "cases.jsonl")


def test_the_shipped_precedents_are_the_written_errands():
    written, shipped = precedents_without(None), precedents()
    assert np.allclose(written.captions, shipped.captions, atol=0.03)
    assert np.allclose(written.before.unused, shipped.before.unused, atol=0.03)
    assert len(precedents_without(0).tags) < len(written.tags)
