import sqlite3
from contextlib import closing

import pytest

from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.secrets import Secrets
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.recent import MAX_TASKS, RecentTasks
from deskhand.engine.task import Outcome, StepResult
from tests.support.painted import at, painted

NAME = at("input", "", 10, 10, label="Name")
DOTTED = at("input", "", 10, 60, label="Key", state=frozenset({"password"}))
VIEW = painted(NAME, DOTTED)


def typed(field, sent=True, target="Name"):
    step = Input("type", target, "hunter2")
    return StepResult(step, field and Proposal.at(step, VIEW, field), sent)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "recent.sqlite"


@pytest.mark.parametrize(
    ("words", "status", "steps"),
    [
        ('type "hunter2" into Key', "done", [typed(DOTTED, target="Key")]),
        ("log in as ada with password hunter2", "done", []),
        ("log in as ada, pw hunter2", "done", []),
        ("log in as ada hunter2", "done", [typed(NAME), typed(DOTTED)]),
        ("log in as ada hunter2", "stopped", [typed(NAME)]),
        ('type "hunter2" into Name', "not_found", [typed(None, sent=False)]),
        ('type "hunter2" into Name', "declined", [typed(NAME, sent=False)]),
        ('click Next, then type "hunter2" into Key', "declined", [StepResult(Input("click", "Next"))]),
        ("click Next and enter hunter2", "not_found", []),
        ("hunter2", "not_found", [StepResult(Input("click", "hunter2"))]),
        ('type "hunter2', "invalid", []),
    ],
)
def test_what_may_be_a_password_is_neither_stored_nor_skipped_by_again(path, words, status, steps):
    recent = RecentTasks(path)
    recent.note("click Save", Outcome(), Secrets())
    recent.note(words, Outcome(status, "", steps), Secrets())
    assert b"hunter2" not in path.read_bytes()
    assert recent.listed() == ["click Save"]
    with pytest.raises(BadInputError, match="wasn't kept"):
        recent.last()


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ('type "hunter2" into Name', Outcome(steps=[typed(NAME)])),
        ("click Print preview", Outcome("not_found")),
        ("export as pdf", Outcome()),
    ],
)
def test_a_harmless_task_is_the_one_to_repeat(path, words, outcome):
    RecentTasks(path).note(words, outcome, Secrets())
    assert RecentTasks(path).last() == words


def test_tasks_are_capped_listed_once_and_forgotten_without_a_trace(path):
    recent = RecentTasks(path)
    with pytest.raises(BadInputError, match="no task to repeat"):
        recent.last()
    for number in (*range(MAX_TASKS + 2), 7):
        recent.note(f"click Row {number}.", Outcome(), Secrets())
    assert recent.listed()[:2] == ["click Row 7.", f"click Row {MAX_TASKS + 1}."]
    assert len(set(recent.listed())) == len(recent.listed()) == MAX_TASKS
    recent.forget("click Row 7.")
    assert b"Row 7." not in path.read_bytes()
    with pytest.raises(BadInputError, match="forgotten"):
        recent.last()


def test_a_newer_file_is_left_alone_and_stops_only_again(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    recent, before = RecentTasks(path), path.read_bytes()
    recent.note("click Save", Outcome(), Secrets())
    assert (recent.listed(), path.read_bytes()) == ([], before)
    with pytest.raises(DeskhandError, match="newer Deskhand"):
        recent.last()
