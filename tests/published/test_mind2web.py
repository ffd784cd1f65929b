import json
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from benchmarks.mind2web import __main__ as command
from benchmarks.mind2web import records
from benchmarks.mind2web.measure import measure
from benchmarks.mind2web.page import nodes_of
from benchmarks.mind2web.reader import Step, read_steps
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.ranking.results import Listed
from deskhand_parsers.geometry import Box
from tests.published import tiny

PAGE = """<html backend_node_id="1"><body><iframe>
  <a backend_node_id="30"><text backend_node_id="31">Help &amp;
     contact</text></a></iframe>
  <input backend_node_id="20" aria_label="From" placeholder="City"/>
  <button backend_node_id="10"><span><text>Find</text></span><text>trains</text></button>
</body></html>"""
ACTIONS = ["[textbox]  From -> TYPE: Oslo", "[button]  Find trains -> CLICK", "[link]  09:10 -> CLICK"]


def candidate(tag, name, **attributes):
    return {
        "tag": tag,
        "backend_node_id": name,
        "attributes": json.dumps({"backend_node_id": name, **attributes}),
    }


def task():
    link = candidate("a", "30", bounding_box_rect="-1,-1,-1,-1")
    field = candidate(
        "input", "20", bounding_box_rect="10,20.25,100,30", data_pw_testid_buckeye_candidate="1"
    )
    button = candidate("button", "10", is_clickable="true")
    sides = [([field], [button, link]), ([button], [link, field]), ([], [link, field, button])]
    return {
        "annotation_id": "a1",
        "website": "trains",
        "confirmed_task": "Find trains from Oslo",
        "action_reprs": ACTIONS,
        "actions": [
            {"cleaned_html": PAGE, "raw_html": PAGE, "pos_candidates": right, "neg_candidates": wrong}
            for right, wrong in sides
        ],
    }


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "test_task_0.json"
    path.write_text(json.dumps([task(), task()], indent=1), encoding="utf-8-sig")
    return path


def test_steps_have_the_true_history_and_hide_the_answer(file):
    steps = list(read_steps([file.parent]))
    assert [(step.history, step.positives) for step in steps] == [
        ([], [1]),
        (ACTIONS[:1], [2]),
        (ACTIONS[:2], []),
    ] * 2
    field = {"aria_label": "From", "placeholder": "City", "bounding_box_rect": "10,20.25,100,30"}
    for step in steps:
        assert step.task == "Find trains from Oslo"
        assert step.candidates == [
            Listed("a", "", "Help & contact", None, {"bounding_box_rect": "-1,-1,-1,-1"}),
            Listed("input", "From", "", Box(10, 20, 110, 50), field),
            Listed("button", "", "Find trains", None, {"is_clickable": "true"}),
        ]


def test_plain_html_and_long_text():
    nodes = nodes_of(
        f"<p backend_node_id=1><input backend_node_id=2>Name</b></p><p backend_node_id=3>{'x ' * 999}"
    )
    assert [node.text for node in nodes.values()] == ["Name", "", " ".join("x" * 100)]


@given(st.lists(st.dictionaries(st.text(max_size=3), st.text('[]{},"\\ é\n')), max_size=4), st.integers(1, 9))
def test_records_may_be_cut_anywhere_between_reads(tmp_path_factory, objects, chunk):
    path = tmp_path_factory.getbasetemp() / "records.json"
    for text in (json.dumps(objects, indent=1), "\r\n".join(map(json.dumps, objects))):
        path.write_text(text)
        with mock.patch.object(records, "CHUNK", chunk):
            assert list(records.read_records(path)) == objects


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps([task()])[:-1].encode(), "ends before its closing bracket"),
        (json.dumps([task()])[:-99].encode(), "no whole JSON file"),
        (b"version https://git-lfs", "a task should begin at 'version"),
        (json.dumps([task()]).encode("utf-16"), "not UTF-8"),
        (json.dumps([task(), {"task": "x"}]).encode(), "task 2: confirmed_task: Field required"),
        (json.dumps(task() | {"action_reprs": []}).encode(), "differ in length"),
        (json.dumps(task()).replace('"{', '"').encode(), r"actions\.0\.pos_candidates\.0\.attributes"),
    ],
    ids=range(7),
)
def test_bad_files(file, content, message):
    file.write_bytes(content)
    with pytest.raises(BadInputError, match=message):
        list(read_steps([file]))


def step(scores, *positives):
    return Step("", [], [Listed("a", text=str(score)) for score in scores], list(positives))


def by_text(task, history, candidates):
    return [float(candidate.text) for candidate in candidates]


def test_figures_worked_out_by_hand():
    steps = [
        step([9, *[1] * 9], 0),  # first
        step([5, 5, 1], 1),  # second: the tie goes to the earlier one
        step([0, 6, 7, 8, 9], 0, 1),  # fourth: the better of its positives counts
        step([*[5] * 11, 1], 11),  # twelfth
        step([1, 2]),  # lost by the data set
    ]
    assert measure(steps, by_text) == {
        "steps": 5,
        "steps_without_positive": 1,
        "element_accuracy": 0.2,
        **{"recall@1": 0.2, "recall@3": 0.4, "recall@5": 0.6, "recall@10": 0.6},
        **{"recall@20": 0.8, "recall@50": 0.8},
        "mrr": 0.3667,  # (1 + 1/2 + 1/4 + 1/12 + 0) / 5
        "one_in_eight": 0.5,
        "one_in_eight_steps": 2,
    }
    assert measure(steps[3:4], by_text, negatives=3)["mrr"] == 0.25


def test_one_in_eight_is_seeded_and_fair():
    # One of the 14 wrong candidates beats the right one, and is among 7 drawn ones half of the time.
    steps = [step([5, 9, *[1] * 13], 0)] * 400
    first, again, other = (measure(steps, by_text, seed=seed)["one_in_eight"] for seed in (0, 0, 1))
    assert first == again != other
    assert first == pytest.approx(0.5, abs=0.08)
    assert measure(steps, by_text, negatives=2)["one_in_eight"] == first


@pytest.mark.parametrize("scores", [[1.0], [float("nan"), 1.0]])
def test_a_broken_scorer_gets_no_figures(scores):
    with pytest.raises(DeskhandError, match="a number for each of the 2"):
        measure([step([1, 2], 0)], lambda *_: scores)


def test_the_command(file, tmp_path_factory, choose, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(command.app, list(map(str, arguments)))

    monkeypatch.setattr(command, "log_to_stderr", lambda: None)
    choose()
    tiny.ranker(folder := tmp_path_factory.mktemp("deberta"), "deberta-v2")
    for ranker in ("builtin", str(folder)):
        figures = json.loads(run(file, "--ranker", ranker, "--limit", 4).stdout)
        assert [figures[key] for key in ("ranker", "steps", "recall@3", "one_in_eight")] == [
            ranker,
            4,
            0.75,
            None,
        ]
    done = run(file, Path(file.parent, "gone.json"))
    assert (done.exit_code, done.stdout) == (2, "")
    assert "no task file at" in done.stderr
