"""Opens the files in home/ and jobs/, which the released commit wrote or ran (see make_home.py)."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.core.settings import Settings, load_settings
from deskhand.engine.inputs import Input
from deskhand.engine.store.icon_names import LearntIcons
from deskhand.engine.store.journal import Journal
from deskhand.engine.store.menus import MenuMemory
from deskhand.engine.store.picks import Picks
from deskhand.engine.store.recent import RecentTasks
from deskhand.engine.task import StepResult
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.saved import saved_jobs
from tests.jobs.memory import Bench

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def paths(home):
    shutil.copytree(HERE / "home", home)
    return Paths.current()


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path / "work")
    bench.app.visible.add("Posted")
    return bench


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_every_setting_keeps_its_value(paths, home):
    assert holds(load_settings(paths.settings).model_dump(), tomllib.loads(paths.settings.read_text()))
    assert load_settings(home / "template.toml") == Settings()


def test_a_saved_job_keeps_its_options():
    (job,) = saved_jobs()
    assert (job.name, job.job, job.cron, job.hotkey) == ("Morning", "Enter", "30 6 * * mon-fri", "ctrl+alt+i")
    files = (Path("/tmp/books", name) for name in ("job.yaml", "rows.csv", "out.csv"))
    assert job.request == Request(*files, {"month": "May"}, yes=True, workers=2)


def test_a_run_is_resumed_from_the_ledger_and_repeats_nothing(bench, home):
    for name in ("job.yaml", "rows.csv"):
        shutil.copy(home / name, bench.folder)
    (run,) = bench.history()
    assert (run.name, run.status, run.choices.variables) == ("Enter", "failed", {"month": "May"})
    assert holds(run.counts, {"done": 2, "uncertain": 1, "waiting": 1})
    assert [(row.label, row.row) for row in bench.uncertain()] == [("A3", 4)]
    assert bench.run(resume=True).run.id == run.id
    assert bench.app.invoices == ["A4"]
    assert [(row["status"], row["reference"]) for row in bench.results] == [
        ("done", "R-1"),
        ("done", "R-2"),
        ("uncertain", ""),
        ("done", "R-1"),
    ]


def test_a_job_with_every_step_makes_the_same_commands(bench):
    shutil.copy(HERE / "jobs/every-step.yaml", bench.file)
    bench.rows("A1,10", "A1,20", header="Invoice,Amount")
    assert bench.run().run.status == "done"
    released = map(json.loads, (HERE / "jobs/every-step.jsonl").read_text().splitlines())
    for today, then in zip(bench.app.commands, released, strict=True):
        assert holds(today.model_dump(mode="json"), then), then


@pytest.mark.parametrize("name", ["enter-invoices", "export-note", "read-orders"])
def test_the_released_examples_have_no_mistakes(name):
    assert Draft(HERE / f"jobs/{name}.yaml").checked(None, {"folder": "/tmp"}).job.steps


def test_learnt_icons_and_picks(paths):
    (icon,) = LearntIcons(paths.learnt).listed()
    assert (icon.app, icon.name, icon.place) == ("mousepad", "Zoom in", (18, 18))
    assert (icon.look == np.arange(60_000).astype(np.uint8).reshape(100, 200, 3)[10:26, 10:26]).all()
    (pick,) = Picks(paths.learnt).listed("keep it")
    assert pick.control == ("mousepad", "button", "Save", "")


def test_menus(paths):
    entries = [("Open…", False, ""), ("Recent", True, "")]  # no shortcuts were stored then
    assert MenuMemory(paths.menus).recall("mousepad") == {("File",): entries}


def test_recent_tasks(paths):
    assert RecentTasks(paths.recent).listed() == ["open Zoë's notes", "click Save"]


def test_the_journal_keeps_its_steps_and_takes_more(paths):
    Journal(paths.journal).record(StepResult(Input("scroll")), "failed", Secrets())
    with closing(sqlite3.connect(paths.journal)) as database:
        steps = database.execute("SELECT app, action, target, status, input_sent, verified FROM steps")
        assert steps.fetchall() == [
            ("mousepad", "click", "button “Save”", "done", 1, 1),
            ("", "scroll", "", "failed", 0, 0),
        ]
