"""No row is lost or entered twice, whatever happens to a run or its file."""

import sqlite3
from contextlib import closing

import pytest

from deskhand.core.errors import BadInputError, DeclinedError, DeskhandError, StoppedError
from deskhand.core.paths import Paths
from deskhand.jobs.run.runs import only_run_of
from tests.jobs.memory import ENTER

BY_CONTENT = ENTER.replace("rows: {key: Invoice}", "")
GO_ON = "on_row_failure: continue"
DONE_IF = 'done_if: {visible: "Listed ${row.Invoice}"}'


@pytest.mark.parametrize("job", [ENTER, BY_CONTENT])
def test_sorting_and_appending_repeats_nothing(bench, app, job, capsys):
    bench.job(job)
    bench.rows("3", "1", "2")
    assert bench.run().exit_code == 0
    new = [str(number) for number in range(10, 20)]
    bench.rows(*sorted(["1", "2", "3", *new]))
    assert bench.run().run.counts == {"done": 10, "skipped": 3, "failed": 0, "uncertain": 0, "waiting": 0}
    assert app.invoices == ["3", "1", "2", *new]
    assert "Skipping 3 finished rows" in capsys.readouterr().err
    assert bench.results[0] == {"Invoice": "1", "reference": "R-2", "status": "done", "problem": ""}


def test_identical_rows_are_counted(bench, app):
    bench.job(BY_CONTENT)
    bench.rows("7", "7")
    bench.run()
    bench.rows("7", "8", "7", "7")
    bench.run()
    assert app.invoices == ["7", "7", "8", "7"]


def test_a_failure_before_the_commit_stops_the_run_and_is_done_again(bench, app):
    bench.rows("1", "2", "3")
    app.fail("Post", "2")
    ending = bench.run()
    assert (ending.exit_code, bench.statuses) == (3, ["done", "failed", "waiting"])
    assert ending.run.message == f"{bench.file}:9, row 3: It is not there. This step sent no input."
    assert app.inputs[-1] == "Discard"
    app.mend()
    assert bench.run().exit_code == 0
    assert app.invoices == ["1", "2", "3"]


@pytest.mark.parametrize(("done", "invoices"), [(True, ["1", "2", "3"]), (False, ["1", "2", "3", "2"])])
def test_an_uncertain_row_waits_for_the_user(bench, app, done, invoices):
    bench.rows("1", "2", "3")
    app.fail("Post", "2", after_input=True)
    assert bench.run().exit_code == 1
    app.mend()
    assert bench.run().exit_code == 1
    assert bench.statuses == ["done", "uncertain", "done"]
    [row] = bench.uncertain()
    assert (row.row, row.label) == (3, "2")
    bench.settle(row, done)
    assert bench.run().exit_code == 0
    assert app.invoices == invoices


def test_the_ledger_holds_the_row_before_the_commit_input(bench, app):
    bench.rows("1")
    states = []

    def look(_):
        with closing(sqlite3.connect(Paths.current().ledger)) as ledger:
            states.append(ledger.execute("SELECT state FROM rows").fetchall())

    app.after.append(look)
    bench.run()
    assert states == [[], [], [("uncertain",)]]


def test_without_a_commit_step_the_first_input_commits(bench, app):
    bench.job(ENTER.replace("commit: true", ""), GO_ON)
    bench.rows("1")
    app.fail("New")
    bench.run()
    assert bench.statuses == ["failed"]
    app.mend()
    app.fail("Invoice")
    bench.run()
    assert bench.statuses == ["uncertain"]


@pytest.mark.parametrize(("kind", "status"), [(DeskhandError, "failed"), (StoppedError, "uncertain")])
def test_a_commit_is_taken_back_only_if_its_input_surely_never_went(bench, app, kind, status):
    def recheck_fails(command):
        if command.then:
            raise kind("The screen keeps changing.")

    bench.rows("1")
    app.after.append(recheck_fails)
    bench.run()
    assert bench.statuses == [status]


def test_again_repeats_finished_rows_once_and_uncertain_ones_never(bench, app):
    bench.job(ENTER, GO_ON)
    bench.rows("1", "2", "3")
    app.fail("Reference", "1")
    bench.run()
    app.mend()
    app.fail("Post", "3")
    bench.run(again=True)
    assert bench.statuses == ["uncertain", "done", "failed"]
    app.mend()
    bench.run(resume=True)
    assert app.invoices == ["1", "2", "3", "2", "3"]


def test_giving_up_an_again_run_leaves_its_rows_finished(bench, app):
    bench.rows("1")
    bench.run()
    app.fail("Post")
    bench.run(again=True)
    app.mend()
    assert bench.run().exit_code == 0
    assert app.invoices == ["1"]


def test_done_if_settles_at_once_or_in_a_later_run(bench, app):
    bench.rows("1", "2", "3")
    app.fail("Post", after_input=True)
    bench.run()
    bench.job(ENTER, DONE_IF)
    assert bench.run().exit_code == 0
    assert app.invoices == ["1", "2", "3"]


def test_a_done_if_that_fails_or_sees_a_closed_app_settles_nothing(bench, app):
    bench.rows("1")
    app.fail("Post", after_input=True)
    app.is_open = False
    for condition in ('{visible: "Paid ${row.Invoice}"}', '{gone: "Due ${row.Invoice}"}'):
        bench.job(ENTER, "window: Ledger", f"done_if: {condition}")
        bench.run()
        assert bench.statuses == ["uncertain"]


def test_a_broken_check_does_not_leave_every_row_uncertain(bench, app):
    bench.job(ENTER, GO_ON)
    bench.rows(*"12345678")
    app.fail("Reference")
    assert bench.run().run.counts["waiting"] == 3


@pytest.mark.parametrize("kind", [StoppedError, DeclinedError])
def test_nothing_is_sent_after_a_stop(bench, app, kind):
    bench.job(ENTER, GO_ON)
    bench.rows("1", "2")
    app.fail("Post", kind=kind)
    assert bench.run().exit_code == 4
    assert app.inputs == ["New", "Invoice"]


def test_resume_keeps_the_files_variables_and_date_and_resets_before_setup(bench, app):
    setup = """
        setup:
          - fill: Stamp
            with: ${var.month} ${run.date:%H%M%S%f}
    """
    bench.job(ENTER, setup)
    bench.rows("1", "2")
    app.fail("Post", "2", kind=StoppedError)
    first = bench.run(variables={"month": "May"}).run
    app.mend()
    app.inputs.clear()
    second = bench.run(resume=True, rows=None, results=None).run
    assert (second.id, second.status, bench.statuses) == (first.id, "done", ["done", "done"])
    assert app.inputs[:2] == ["Discard", "Stamp"]
    [stamp] = {command.text for command in app.commands if command.target.text == "Stamp"}
    assert stamp.startswith("May ")
    with pytest.raises(BadInputError, match="no unfinished run"):
        bench.run(resume=True, again=True)


def test_on_resume_a_closed_app_needs_no_reset(bench, app):
    bench.job(ENTER, "window: Ledger")
    bench.rows("1")
    app.fail("New", kind=StoppedError)
    bench.run()
    app.mend()
    app.fail("Discard")
    assert bench.run(resume=True).exit_code == 3
    app.is_open = False
    assert bench.run(resume=True).exit_code == 0


def test_rows_under_another_kind_of_key_are_refused(bench, app):
    bench.job(BY_CONTENT)
    bench.rows("1")
    bench.run()
    bench.rows("1,x", header="Invoice,Remark")
    with pytest.raises(BadInputError, match="could be entered again"):
        bench.run()
    assert app.invoices == ["1"]


@pytest.mark.parametrize("lines", [["A,1", "A,2", "A,3"], ["A,2"]])
def test_a_finished_group_with_other_rows_is_refused(bench, lines):
    bench.job(BY_CONTENT, "rows: {group_by: Invoice}")
    bench.rows("A,1", "A,2", header="Invoice,Amount")
    bench.run()
    bench.rows(*lines, header="Invoice,Amount")
    with pytest.raises(BadInputError, match="had other rows when run 1 entered it"):
        bench.run()


def test_an_edit_to_a_finished_row_is_pointed_out(bench, app, capsys):
    for amount in "56":
        bench.rows(f"1,{amount}", header="Invoice,Amount")
        bench.run()
    assert app.invoices == ["1"]
    assert "Edited after being entered, and not entered again: row 2." in capsys.readouterr().err
    assert "edited" in bench.results[0]["problem"]


def test_one_run_of_a_job_at_a_time(bench, app):
    bench.rows("1")
    with only_run_of("ENTER"), pytest.raises(DeskhandError, match="is running"):
        bench.run()
    assert not app.inputs


def test_a_row_under_way_is_not_offered_for_settling(bench, app):
    bench.rows("1")
    seen = []
    app.after.append(lambda _: seen.append((bench.uncertain(), bench.history()[0].status)))
    bench.run()
    assert seen[-1] == ([], "running")


def test_a_damaged_or_newer_ledger_stops_the_run(bench, app):
    bench.rows("1")
    with closing(sqlite3.connect(Paths.current().ledger)) as ledger:
        ledger.execute("PRAGMA user_version = 2")
    with pytest.raises(DeskhandError, match="newer Deskhand"):
        bench.run()
    Paths.current().ledger.write_text("not a database" * 100)
    with pytest.raises(DeskhandError, match="Don't delete it"):
        bench.run()
    assert not app.inputs


@pytest.mark.parametrize("lines", [["7,a", "7,a"], ["7,a", "7,b"]])
def test_done_if_is_not_satisfied_by_a_row_that_looks_the_same(bench, app, lines):
    bench.job(BY_CONTENT, DONE_IF)
    bench.rows(lines[0], header="Invoice,Remark")
    bench.run()
    bench.rows(*lines, header="Invoice,Remark")
    app.fail("Post", after_input=True)
    for _ in range(2):
        bench.run()
        assert bench.statuses == ["done", "uncertain"]


def test_done_if_is_not_satisfied_by_the_entry_that_again_repeats(bench, app):
    bench.job(ENTER, DONE_IF)
    bench.rows("1")
    bench.run()
    app.fail("Post", after_input=True)
    for again in (True, False):
        bench.run(again=again)
        assert bench.statuses == ["uncertain"]


@pytest.mark.parametrize("reset_works", [True, False])
def test_done_if_is_not_satisfied_by_a_draft_that_was_left_open(bench, app, reset_works, capsys):
    bench.job(ENTER.replace("click: Post", "click: Dead"), 'done_if: {visible: "${row.Invoice}"}')
    bench.rows("1")
    app.holds = lambda condition, *_: condition.visible.text in app.form.values()
    app.fail("Dead", after_input=True, kind=StoppedError)
    bench.run()
    if not reset_works:
        app.fail("Discard")
    bench.run()
    assert bench.statuses == ["uncertain"]
    assert "Run 1 was cut short" in capsys.readouterr().err


def test_only_the_one_who_made_a_commit_takes_it_back(bench, app):
    def other_worker_commits(command):
        if command.then:
            with closing(sqlite3.connect(Paths.current().ledger)) as ledger, ledger:
                ledger.execute("UPDATE rows SET state = 'uncertain'")

    bench.rows("1")
    app.fail("Post", after_input=True)
    bench.run()
    bench.settle(bench.uncertain()[0], done=False)
    app.before.append(other_worker_commits)
    bench.run(resume=True)
    assert (bench.statuses, app.invoices) == (["uncertain"], ["1"])
