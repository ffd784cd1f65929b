"""Remember that as …"""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from deskhand.actions.run import Plan
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, DeclinedError, DeskhandError, NotFoundError
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.lessons import Lesson, Lessons
from deskhand.engine.store.picks import Picks
from deskhand.engine.store.recent import RecentTasks
from deskhand.engine.task import Outcome, StepResult
from deskhand.language.intents import Intent
from deskhand.tasks import teaching
from tests.support.in_memory import Still, handle, run_on
from tests.support.painted import WINDOW, at, painted
from tests.support.person import deskhand

SAVE, NAME = at("button", "Save", 20, 20), at("input", "", 20, 60, label="Name")


def screen(*elements, app="Ledger"):
    return painted(*elements, windows=[replace(WINDOW, app=app)])


def sent(view, element, step=None):
    step = step or Input("click", element.name)
    return StepResult(step, Proposal.at(step, view, element), True, True)


def finish(words, *steps, status="done"):
    RecentTasks(Paths.current().recent).note(words, Outcome(status, "", list(steps)), Secrets())


def teach(phrase):
    return handle(
        run_on(Still(screen(SAVE))), teaching.HANDLERS, "remember", f"remember that as {phrase}", value=phrase
    )[1].said


def runner_on(app, goal="words"):
    runner = StepRunner(run_on(app), Command(action="do", text=goal, timeout=0))
    runner.plan = Plan(goal)
    return runner


def recall(words, view):
    intents = teaching.recall(runner_on(app := Still(view)), words)
    return intents and [intent.words for intent in intents], app.received


def test_taught_words_stand_for_the_last_task_in_its_app_alone():
    view = screen(SAVE)
    finish("click Save, then press enter", sent(view, SAVE), sent(view, SAVE))
    assert teach("Tidy up") == ["In Ledger, “Tidy up” now means “click Save, then press enter”."]
    assert recall("tidy up!", view) == (["click Save", "press enter"], [])
    assert recall("tidy up", screen(SAVE, app="Mail")) == recall("tidy", view) == (None, [])


def test_the_earlier_clauses_of_the_same_task_are_what_is_remembered():
    runner = runner_on(Still(view := screen(SAVE)), "click Save and then remember that as store")
    runner.steps.append(sent(view, SAVE))
    teaching.remember(runner, Intent("command", "remember that as store", goal="remember", value="store"))
    assert [t.lesson.words for t in Lessons(Paths.current().learnt).listed()] == ["click Save"]


def test_a_picked_twin_is_followed_to_its_row_and_stays_risky():
    def rows(*names):
        cells = [
            (at("td", name, 20, 40 * n), at("button", "Delete", 200, 40 * n)) for n, name in enumerate(names)
        ]
        return screen(*(element for row in cells for element in row))

    view = rows("Alder", "Birch")
    finish("click Delete", sent(view, view.screen.elements[3]))
    teach("drop it")
    with pytest.raises(DeclinedError, match="needs a person"):
        recall("drop it", rows("Birch", "Alder"))
    runner = runner_on(app := Still(rows("Birch", "Alder")))
    runner.task.consent.allow_risky = True
    assert teaching.recall(runner, "drop it") == [] and app.received[0].box.y1 == 0
    with pytest.raises(NotFoundError, match="isn't on view"):
        recall("drop it", rows("Alder", "Cedar"))


def test_an_icon_without_a_name_is_found_by_its_picture():
    def with_icon(x):
        drawn = screen(at("text", "§¶", x, 100, 34), at("text", "@", 400, 100, 34))
        return drawn.only(replace(e, tag="icon", text="") for e in drawn.screen.elements)

    finish("", sent(view := with_icon(50), view.screen.elements[0]))
    assert teach("crop") == ["In Ledger, “crop” now means a click on an icon."]
    runner = runner_on(app := Still(with_icon(200)))
    runner.task.consent.allow_risky = True
    assert teaching.recall(runner, "crop") == [] and 200 < app.received[0].point[0] < 234


def test_a_password_and_an_unfinished_task_teach_nothing(home):
    view, hidden = screen(SAVE, NAME), replace(NAME, state=frozenset({"password"}))
    for words, step, status in [
        ('type "hunter22" into Name', sent(view, hidden, Input("type", "Name", "hunter22")), "done"),
        ("click Save, then click Post", sent(view, SAVE), "not_found"),
    ]:
        finish("click Save", sent(view, SAVE))
        finish(words, step, status=status)
        with pytest.raises(BadInputError, match="nothing to remember"):
            teach("sign me in")
    assert not any(b"hunter22" in path.read_bytes() for path in home.rglob("*.sqlite"))


def test_words_that_lead_back_to_themselves_end():
    Lessons(Paths.current().learnt).teach("loop", Lesson(app="", words="loop"))
    runner = runner_on(Still(screen(SAVE)))
    with pytest.raises(DeskhandError, match="mean itself"):
        while teaching.recall(runner, "loop"):
            pass


def test_a_released_store_takes_lessons_and_learnt_lists_and_forgets_them():
    paths = Paths.current()
    for path in (paths.learnt, paths.recent):
        shutil.copy(Path(__file__).parents[1] / "released/home" / path.name, path)
    picks = Picks(paths.learnt).listed()
    finish("click Save", sent(screen(SAVE), SAVE))
    teach("store")
    assert "taught-1    Ledger            “store” means “click Save”" in deskhand("learnt").stdout
    assert deskhand("learnt", "forget", "taught-1").stdout == "Forgot 1.\n"
    assert Lessons(paths.learnt).listed() == [] and Picks(paths.learnt).listed() == picks != []
    with closing(sqlite3.connect(paths.learnt)) as database:
        assert database.execute("PRAGMA user_version").fetchall() == [(1,)]
