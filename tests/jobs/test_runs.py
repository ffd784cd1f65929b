"""Retries, choosing rows, stepping, and the faults that end or refuse a run."""

import io
import sqlite3

import pytest

from deskhand.core.errors import BadInputError, DeclinedError, DeskhandError, StoppedError
from deskhand.core.paths import Paths
from deskhand.core.sqlite import Database
from deskhand.jobs.plan import Draft
from deskhand.jobs.run.history import mark_done
from tests.jobs.memory import ENTER
from tests.jobs.test_data import prepared

RETRY = "retries: {max: 2, wait: 0}"
TELL = """on_failure: [sh, -c, 'echo "$DESKHAND_STATUS $DESKHAND_MESSAGE $DESKHAND_SECRET_X" >> told']"""


@pytest.mark.parametrize(("failures", "status"), [(2, "done"), (3, "failed")])
def test_a_row_that_fails_before_its_commit_is_reset_and_retried(bench, app, failures, status):
    bench.job(ENTER, RETRY)
    bench.rows("1")
    app.fail("Post")
    app.after.append(lambda _: app.inputs.count("Discard") == failures and app.mend())
    bench.run()
    assert (bench.statuses, len(app.posted)) == ([status], status == "done")
    assert app.inputs[:8] == ["New", "Invoice", "Discard"] * 2 + ["New", "Invoice"]
    assert app.inputs.count("New") == 3


@pytest.mark.parametrize("rows", [["1"], []])
@pytest.mark.parametrize("marked", ["commit: true", ""])
@pytest.mark.parametrize(("step", "after_input"), [("Post", True), ("Reference", False)])
def test_a_row_is_never_retried_after_its_commit(bench, app, rows, marked, step, after_input):
    bench.job(ENTER.replace("commit: true", marked).replace("${row.Invoice}", "1"), RETRY)
    if rows:
        bench.rows(*rows)
    app.fail(step, after_input=after_input)
    bench.run()
    assert (app.invoices, bench.statuses) == (["1"], ["uncertain" if rows else "failed"])


@pytest.mark.parametrize("kind", [StoppedError, DeclinedError])
def test_a_row_is_not_retried_against_the_user(bench, app, kind):
    bench.job(ENTER, RETRY)
    bench.rows("1")
    app.fail("Post", kind=kind)
    assert (bench.run().exit_code, app.inputs) == (4, ["New", "Invoice"])


def test_the_wait_before_a_retry_can_be_stopped(bench, app):
    def stopped(_):
        raise StoppedError("Stopped on request.")

    bench.job(ENTER, "retries: {max: 1, wait: 5m}")
    bench.rows("1")
    app.fail("Post")
    app.preview = stopped
    assert (bench.run().exit_code, bench.statuses) == (4, ["failed"])
    assert "It is not there" in bench.results[0]["problem"]


def test_only_and_limit(bench, app):
    bench.rows(*"123456")
    assert bench.run(only=("4", "2")).exit_code == 0
    assert bench.run(limit=2).run.counts["waiting"] == 2
    assert bench.run(only=("2",)).exit_code == 0
    assert app.invoices == ["2", "4", "1", "3"]
    bench.run(only=("2",), again=True)
    assert app.invoices[4:] == ["2"]
    with pytest.raises(BadInputError, match="has no row “7”"):
        bench.run(only=("7",))


def test_without_a_key_only_takes_row_numbers(bench, app):
    bench.job(ENTER.replace("rows: {key: Invoice}", ""))
    bench.rows("a", "b")
    bench.run(only=("3",))
    assert app.invoices == ["b"]


@pytest.mark.parametrize("choice", [{"limit": 3}, {"only": ("1", "2", "3")}])
def test_a_resumed_run_keeps_to_the_rows_that_it_was_to_do(bench, app, choice):
    bench.rows(*"12345")
    app.fail("Post", "2", kind=StoppedError)
    bench.run(**choice)
    app.mend()
    assert bench.run(resume=True).exit_code == 0
    assert app.invoices == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("answers", "inputs", "statuses"),
    [
        ("\n\nq\n", 2, ["failed", "waiting"]),
        ("what\n\n", 1, ["failed", "waiting"]),
        ("\nc\n", 6, ["done", "done"]),
    ],
)
def test_step_waits_for_the_terminal_before_each_step(
    bench, app, monkeypatch, capsys, answers, inputs, statuses
):
    bench.rows("1", "2")
    monkeypatch.setattr("sys.stdin", io.StringIO(answers))
    bench.run(step=True)
    assert (len(app.inputs), bench.statuses) == (inputs, statuses)
    assert "Next: job.yaml:7 fill: the Invoice" in capsys.readouterr().err


def test_without_yes_step_asks_on_the_overlay(bench, app):
    bench.rows("1")
    bench.run(step=True, yes=False)
    assert [command.action for command in app.commands[::2]] == ["confirm"] * 4
    assert app.commands[4].text == "Next: job.yaml:9 click (commit): the Post"
    assert bench.statuses == ["done"]


@pytest.mark.parametrize("loss", ["deleted", "emptied", "older"])
def test_a_lost_ledger_is_refused(bench, app, loss):
    ledger = Paths.current().ledger
    bench.rows("1")
    bench.run()
    older = ledger.read_bytes()
    bench.rows("1", "2")
    report = bench.run().run.report.read_bytes()
    ledger.unlink() if loss == "deleted" else ledger.write_bytes(older if loss == "older" else b"")
    for _ in range(2):
        with pytest.raises(DeskhandError, match="lacks run 2"):
            bench.run()
    assert app.invoices == ["1", "2"] and (Paths.current().runs / "0002/report.html").read_bytes() == report
    Paths.current().runs.rename(bench.folder / "aside")
    bench.rows("3")
    assert bench.run().exit_code == 0


def test_old_results_do_not_survive_a_full_ledger(bench, app, monkeypatch):
    def full(*_):
        raise DeskhandError("Can't use the ledger: database or disk is full.") from sqlite3.Error()

    bench.job(ENTER, TELL)
    bench.rows(*"1234")
    bench.results_file.write_text("Invoice,status\n" + "".join(f"{n},done\n" for n in "1234"))
    seen = []
    app.before.append(lambda _: seen.append(bench.statuses))
    app.after.append(lambda _: len(app.posted) == 2 and monkeypatch.setattr(Database, "execute", full))
    ending = bench.run()
    assert seen[0] == ["waiting"] * 4
    assert (ending.exit_code, bench.statuses) == (1, ["done", "uncertain", "waiting", "waiting"])
    assert ending.run.report.exists() and "disk is full" in (bench.folder / "told").read_text()


@pytest.mark.parametrize("steps", [ENTER.replace("row.Invoice", "row.Number"), "steps: [clik: A]"])
def test_on_failure_hears_of_a_run_that_is_refused(bench, monkeypatch, steps):
    monkeypatch.setenv("DESKHAND_SECRET_X", "hunter2")
    bench.job(steps, TELL)
    bench.rows("1")
    with pytest.raises(BadInputError) as caught:
        bench.run()
    assert (bench.folder / "told").read_text() == f"invalid {caught.value} \n"


@pytest.mark.parametrize(
    ("steps", "warning"),
    [
        (
            "{if: {gone: A}, steps: [click: OK]}, {if: {gone: B}, steps: [{click: OK, commit: true}]}",
            "pass every",
        ),
        ("click: Save, {click: Close, commit: true}", "looks as if it stores"),
        ("{if: {gone: A}, steps: [menu: [File, Save]]}, {click: OK, commit: true}", "looks as if it stores"),
        ("click: New, {fill: Post code, with: x}, {click: Post, commit: true}, click: Save", ""),
        (
            "click: N, {if: {gone: A}, steps: [{click: A, commit: true}], else: [{click: B, commit: true}]}",
            "",
        ),
        ("click: New, click: Save", ""),
    ],
)
def test_check_warns_of_a_way_to_store_without_a_commit(bench, steps, warning):
    bench.job(f"steps: [{steps}]")
    bench.rows("1")
    notes = prepared(bench).notes()
    assert warning in notes[0] and f"{bench.file}:3" in notes[0] if warning else not notes


def test_a_line_added_to_a_finished_group_does_not_read_as_done(bench):
    bench.job(ENTER.replace("{key: Invoice}", "{key: Invoice, group_by: Invoice}"))
    bench.rows("A,1", "A,2", "B,3", header="Invoice,Amount")
    bench.run()
    bench.rows("A,2", "A,2", "A,1", "B,3", "B,4", header="Invoice,Amount")
    bench.run()
    assert bench.statuses == ["done", "failed", "done", "done", "failed"]
    assert "was not entered" in bench.results[1]["problem"]
    with sqlite3.connect(Paths.current().ledger) as ledger:  # as a release without the lines' keys wrote it
        ledger.execute("UPDATE rows SET output = json_remove(output, '$.entered')")
    ledger.close()
    bench.run()
    assert bench.statuses == ["uncertain"] * 5


def test_a_row_that_a_person_entered_is_not_entered_again(bench, app):
    bench.rows("1", "2")
    for _ in range(2):
        mark_done(Draft(bench.file).checked(bench.rows_file, {}), 2, "Entered during the recording.")
    assert bench.run().run.id == 2
    assert (app.invoices, bench.statuses) == (["2"], ["done", "done"])
