import json
from itertools import islice

import pytest

from benchmarks.mind2web.acting import Actor, operation_f1
from benchmarks.mind2web.measure import measure
from benchmarks.mind2web.operations import score_actions
from benchmarks.mind2web.page import nodes_of
from benchmarks.mind2web.reader import read_steps
from deskhand.language.spans import SpanRanker
from deskhand.ranking.llm import Chooser
from deskhand.ranking.results import Listed

PAGE = """<input backend_node_id="0" aria_label="From"/><input backend_node_id="1" aria_label="To"/>
<select backend_node_id="2" aria_label="Passengers"><option><text>1 adult</text></option>
<option><text>2 adults</text></option></select><button backend_node_id="3"><text>Find</text></button>"""
TAGS = ["input", "input", "select", "button"]
SPANS = SpanRanker()


def task(goal, *steps):
    """Each step is the right candidate, its name, the operation and the value."""
    everything = [{"tag": tag, "backend_node_id": str(place)} for place, tag in enumerate(TAGS)]
    return {
        "confirmed_task": goal,
        "action_reprs": [f"[x]  {name} -> {op}" + f": {value}" * bool(value) for _, name, op, value in steps],
        "actions": [
            {
                "cleaned_html": PAGE,
                "operation": {"op": op, "original_op": op, "value": value},
                "pos_candidates": [each for place, each in enumerate(everything) if place == right],
                "neg_candidates": [each for place, each in enumerate(everything) if place != right],
            }
            for right, _, op, value in steps
        ],
    }


TASKS = [
    task(
        "Find a train from Oslo to Rome for two adults",
        (0, "From", "TYPE", "Oslo"),
        (1, "To", "TYPE", "Rome"),
        (2, "Passengers", "SELECT", "2 adults"),
        (3, "Find", "CLICK", ""),
    ),
    task(
        "Find a train from Paris to Milan",
        (0, "From", "TYPE", "Paris Nord"),  # TYPE Paris: the right element, F1 = 2 * 2 / (2 + 3)
        (3, "Find", "CLICK", ""),  # TYPE Milan: the wrong element, F1 = 0
        (None, "Passengers", "SELECT", "1 adult"),  # an element that the data set lost, F1 = 1
    ),
]


@pytest.fixture
def steps(tmp_path):
    (tmp_path / "tasks.json").write_text(json.dumps(TASKS))
    return list(read_steps([tmp_path]))


def in_turn(task, history, candidates):
    return [20.0 * (place == len(history)) for place in range(len(candidates))]


def action_figures(steps, sender):
    figures = measure(steps, in_turn, act=sender)
    names = ("action_element_accuracy", "operation_f1", "step_success", "task_success", "tasks")
    return [figures[name] for name in names]


def test_figures_worked_out_by_hand(steps):
    # 5 of 7 elements; (4 + 0.8 + 0 + 1) / 7; 4 of 7 steps; 1 of 2 tasks
    assert action_figures(steps, Actor()) == [0.7143, 0.8286, 0.5714, 0.5, 2]
    assert action_figures(islice(steps, 5), Actor()) == [1, 0.96, 0.8, 1, 1]
    assert action_figures(islice(steps, 3), Actor())[3:] == [None, 0]
    assert measure(steps, in_turn).items() <= measure(steps, in_turn, act=Actor()).items()


def test_the_second_stage_picks_the_element_and_none_leaves_the_first(steps):
    # Always Find: right, with its CLICK, in 2 of 7 steps
    assert action_figures(steps, Actor(Chooser(lambda *_: "D", 10))) == [0.2857, 0.2857, 0.2857, 0, 2]
    assert action_figures(steps, Actor(Chooser(lambda *_: "E", 10))) == action_figures(steps, Actor())


def test_operation_f1_is_over_sets_of_words():
    assert operation_f1("TYPE York New New", "TYPE New York") == 1
    assert operation_f1("TYPE Oslo", "SELECT Oslo") == 0.5


def test_options_of_plain_html():
    [select] = nodes_of("<select backend_node_id=1><optgroup><option>Two<option>Six</select>").values()
    assert [option.text for option in select.options] == ["Two", "Six"]


def best(goal, history, *candidates):
    action = score_actions(goal, history, candidates, [0] * len(candidates), {}, SPANS)[0]
    return action.index, action.operation, action.value


def test_operation_and_element_are_scored_together():
    goal, typed = (
        "log in as ada with password x1",
        ["[input] User -> TYPE: ada", "[input] Password -> TYPE: x1"],
    )
    user, password, again = (
        Listed("input", name, attributes={"type": kind})
        for name, kind in (("User", "text"), ("Password", "password"), ("Repeat password", "password"))
    )
    assert best(goal, [], Listed("input", "Search"), user) == (1, "TYPE", "ada")
    assert best(goal, typed[:1], user, password) == (1, "TYPE", "x1")
    assert best(goal, typed, password, again) == (1, "TYPE", "x1")
    assert best(goal, typed, user, password, Listed("button", text="Go")) == (2, "CLICK", "")
    assert best(goal, [], Listed("input", "User", attributes={"role": "combobox"})) == (0, "TYPE", "ada")
    assert best(goal, [], Listed("input", "User", attributes={"type": "checkbox"})) == (0, "CLICK", "")
