import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Outcome, StepResult
from deskhand.jobs.file.placeholders import Scope, filled
from deskhand.jobs.file.source import read_source
from deskhand.recorder.draft import Draft, Entry, SecretNames
from deskhand.recorder.finished import draft_of
from deskhand.recorder.saving import Saver, job_text
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.recorder.stage import steps_of
from tests.support.painted import WINDOW, at, painted

CLICK = Draft([Entry(Command(action="click", target="Save"))])
AWKWARD = st.sampled_from(
    ["${row.x}", "$${", "$", ": ", " #", "- ", "No", "\n", '"', "\\", "\x85", "a", "😀"]
)


def fills(**values):
    entries = [
        Entry(Command(action="fill", target=name, text=text), label=name) for name, text in values.items()
    ]
    return Draft([Entry(Command(action="focus", target="App")), *entries])


@settings(max_examples=60)
@given(st.lists(AWKWARD | st.text(max_size=3), max_size=5).map("".join))
def test_any_text_is_read_back_as_it_was(tmp_path_factory, text):
    job = tmp_path_factory.getbasetemp() / "awkward.yaml"
    entry = Entry(Command(action="fill", target=f"a{text}", text=text), notes=[text])
    job.write_text(job_text(SecretNames().cleaned(Draft([entry])), "job", [text], ""), "utf-8")
    read = filled(read_source(job)[0], "", Scope(datetime.now(), {}, {}))
    assert read["steps"] == [{"fill": f"a{text}", "with": text}]


def test_the_values_of_one_row_become_its_columns(tmp_path):
    (rows := tmp_path / "rows.csv").write_text("No,Name,Qty,Box,Town\n1001,Bob,7,2,Oslo\n1002,Ada,2,2,Rome\n")
    draft = fills(Who="Ada", Box="2", File="bill-1002.pdf", Price="$1002", Note="Adam in Oslo")
    saved = Saver(job := tmp_path / "job.yaml", rows, False).save(draft)
    wanted = ["${row.Name}", "${row.Box}", "bill-${row.No}.pdf", "$1002", "Adam in Oslo"]
    assert [step["with"] for step in steps_of(job.read_text())] == wanted
    assert saved["notes"][0] == "The values are those of row 3 of rows.csv. Not used: Qty, Town."


@pytest.mark.parametrize(
    "name", ["old.yaml", "", "missing/job.yaml", "rows.csv", "x" * 300 + ".yaml", "a\0.yaml"]
)
def test_a_bad_path_is_refused(tmp_path, name):
    (old := tmp_path / "old.yaml").write_text("mine")
    with pytest.raises(BadInputError):
        Saver(tmp_path / name, None, False)
    assert old.read_text() == "mine"


@pytest.mark.parametrize(
    "mishap", [lambda job: shutil.rmtree(job.parent), lambda job: job.write_text("mine")]
)
def test_a_job_that_cannot_go_to_its_place_is_kept_elsewhere(tmp_path, home, mishap):
    (tmp_path / "jobs").mkdir()
    saver = Saver(job := tmp_path / "jobs" / "job.yaml", None, False)
    mishap(job)
    kept = Path(saver.save(CLICK)["path"])
    assert kept.is_relative_to(home)
    assert "click: Save" in kept.read_text()
    assert not job.exists() or job.read_text() == "mine"


def test_a_finished_task_hides_what_could_not_be_read_back():
    name, code = at("input", "", 100, 20, label="Name"), at("input", "", 100, 60, label="Code")
    icon = at("icon", "%#", 20, 100, width=30)
    view = painted(name, code, icon)
    view = replace(view, screen=replace(view.screen, elements=(name, code, icon := replace(icon, text=""))))
    steps = (Input("type", text="ada"), name), (Input("fill", text="x1"), code), (Input("click"), icon)
    results = [StepResult(step, Proposal.at(step, view, on), True, on is name) for step, on in steps]
    draft = draft_of(Outcome(steps=results), None)
    (picture,) = draft.pictures
    assert steps_of(job_text(draft, "job", [], "pictures")) == [
        {"fill": "Name", "with": "ada"},
        {"fill": "Code", "with": "${secret.code}"},
        {"click": {"image": f"pictures/{picture}"}},
    ]


def test_a_task_s_way_through_menus_is_one_step_by_their_names():
    menu, submenu = (
        Window(2, Box(0, 30, 150, 130), kind="menu"),
        Window(3, Box(150, 70, 300, 130), kind="menu"),
    )
    edit, convert, upper = at("text", "Edit", 0, 0), at("text", "Convert", 10, 70), at("td", "Upper", 160, 80)
    way = [
        ("click", edit, painted(edit)),
        ("hover", convert, painted(edit, convert, windows=(menu, WINDOW))),
        ("click", upper, painted(edit, convert, upper, windows=(submenu, menu, WINDOW))),
    ]
    done = [Proposal.at(Input(how, e.text), view, replace(e, tag="menuitem")) for how, e, view in way]
    outcome = Outcome()
    outcome.steps += [StepResult(each.step, each, True, True) for each in done]
    assert steps_of(job_text(draft_of(outcome, None), "job", [], "")) == [
        {"menu": ["Edit", "Convert", "Upper"]}
    ]
