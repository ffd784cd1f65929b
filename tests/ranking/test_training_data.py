from itertools import islice
from random import Random

import pytest

from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError
from deskhand.ranking.results import Listed
from training.ranker.actions import written_actions
from training.ranker.cases import goal_cases, labelled_cases, mind2web_case, screen_cases, trimmed
from training.ranker.lessons import batches

ACTIONS = written_actions()
STEP = Step("Buy socks", ["[link] Men -> CLICK"], [Listed("a", text=f"Link {n}") for n in range(600)], [300])


def test_the_adapter_never_sees_a_held_out_saying():
    taught = {saying for action in ACTIONS for saying in action.taught}
    held_out = {saying for action in ACTIONS for saying in action.held_out} - taught
    requests = {text for batch in batches(ACTIONS, [], Random(0)) for one in batch for text in one.requests}
    assert len(held_out) > 500
    assert {saying for saying in requests & held_out if " " in saying} == set()


def test_only_the_cases_of_an_absent_target_have_no_answer():
    cases = [*islice(screen_cases(ACTIONS, Random(0)), 150), *goal_cases(ACTIONS, 20, Random(0))]
    assert {case.source for case in cases} == {"purpose", "absent", "sentence", "position", "goal"}
    assert {case.source for case in cases if not case.right} == {"absent"}


def test_a_mind2web_step_teaches_the_adapter_and_the_scorer():
    step = trimmed(STEP, Random(0))
    case = mind2web_case(step)
    assert len(step.candidates) <= 80
    assert [case.scene.items[index].names for index in case.right] == [("Link 300",)]
    lessons = [one for one in next(batches(ACTIONS, [step], Random(0))) if "<link> link" in one.candidate]
    assert len(lessons) > 3
    assert [(one.requests, one.candidate) for one in lessons if one.requests] == [
        (["Buy socks | after [link] Men -> CLICK"], "<link> link 300")
    ]


@pytest.mark.parametrize("line", ["{", "[]", '{"task": "x", "candidates": [], "target": 0}'])
def test_a_bad_labelled_file(tmp_path, line):
    (tmp_path / "cases.jsonl").write_text(line)
    with pytest.raises(BadInputError, match="Give JSON lines"):
        labelled_cases(tmp_path / "cases.jsonl")
