"""A Python script's loop over rows has a job's ledger, results and report."""

import os
import signal

import pytest

import deskhand

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def desk(bench, app, monkeypatch):
    monkeypatch.setattr("deskhand.server.access.open_session", app.open)
    bench.rows("1", "2", "3")
    with deskhand.connect(yes=True, secrets=["hunter2pass"]) as desk:
        yield desk


def rows_of(bench, desk, **options):
    usual = {"name": "Enter", "key": "Invoice", "results": bench.results_file, "commit": "marked"}
    return desk.rows(bench.rows_file, reset=lambda: desk.click("Discard"), **usual | options)


def enter(desk, row):
    desk.fill("Invoice", row["invoice"])
    desk.click("Post", commit=True)
    row.results["reference"] = desk.read("Reference")


def run(bench, desk, body=enter, **options):
    for row in (rows := rows_of(bench, desk, **options)):
        with row:
            body(desk, row)
    return rows


def test_a_script_and_a_job_of_the_same_name_share_their_rows(bench, app, desk):
    rows = run(bench, desk, limit=2)
    assert (rows.counts["done"], rows.counts["waiting"], rows.report.exists()) == (2, 1, True)
    assert bench.run().exit_code == 0
    assert run(bench, desk).counts["skipped"] == 3
    assert app.invoices == ["1", "2", "3"]
    assert [(row["reference"], row["status"]) for row in bench.results] == [(f"R-{n}", "done") for n in "123"]


def test_a_failure_before_the_commit_is_reset_raised_and_resumed(bench, app, desk):
    app.fail("Post", "2")
    with pytest.raises(deskhand.NotFoundError, match=r"test_script.py:\d+, row 3: It is not there"):
        run(bench, desk)
    assert (bench.statuses, app.inputs[-1]) == (["done", "failed", "waiting"], "Discard")
    app.mend()
    run(bench, desk, resume=True)
    assert app.invoices == ["1", "2", "3"] and len(bench.history()) == 1


def test_a_failure_after_the_commit_is_uncertain_and_never_retried(bench, app, desk):
    app.fail("Reference", "2")
    for _ in range(2):
        with pytest.raises(deskhand.DeskhandError, match="1 row failed or stayed uncertain"):
            run(bench, desk, retries=2, retry_wait=0, on_row_failure="continue")
    assert (bench.statuses, app.invoices) == (["done", "uncertain", "done"], ["1", "2", "3"])


def test_a_retry_hands_out_the_row_again(bench, app, desk):
    app.fail("Post", "2")
    app.after.append(lambda _: "Discard" in app.inputs and app.mend())
    assert run(bench, desk, retries=1, retry_wait=0).counts["done"] == 3
    assert app.invoices == ["1", "2", "3"]


def test_unless_told_otherwise_a_row_commits_at_its_first_input(bench, app, desk):
    app.fail("Post")
    with pytest.raises(deskhand.NotFoundError):
        run(bench, desk, commit="first_input")
    assert bench.statuses[0] == "uncertain"


def test_a_commit_that_the_script_got_past_is_not_taken_back(bench, app, desk):
    def body(desk, row):
        with pytest.raises(deskhand.DeskhandError):
            desk.click("Dead", commit=True)
        desk.click("Post")
        raise ValueError("Oops")

    def unsent(command):
        if command.target.text == "Dead":
            raise deskhand.DeskhandError("The screen keeps changing.")

    app.after.append(unsent)
    with pytest.raises(ValueError, match="Oops"):
        run(bench, desk, body)
    assert bench.statuses[0] == "uncertain"


@pytest.mark.parametrize("error", [KeyError("hunter2pass"), KeyboardInterrupt()])
def test_the_script_gets_its_own_exception_after_the_row_is_recorded(bench, app, desk, error):
    def body(desk, row):
        row.commit()
        raise error

    with pytest.raises(type(error)):
        run(bench, desk, body)
    assert bench.statuses == ["uncertain", "waiting", "waiting"]
    assert "hunter2" not in bench.results_file.read_text() + bench.history()[0].message
    assert bool(app.inputs) == isinstance(error, KeyError)


def test_leaving_the_loop_ends_the_run(bench, app, desk):
    for row in rows_of(bench, desk):
        with row:
            enter(desk, row)
        break
    assert (bench.statuses, bench.history()[0].status) == (["done", "waiting", "waiting"], "stopped")


def test_a_kill_after_the_commit_repeats_nothing(bench, app, desk):
    if (child := os.fork()) == 0:
        try:
            app.after.append(lambda _: len(app.posted) == 2 and os.kill(os.getpid(), signal.SIGKILL))
            run(bench, desk)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    with pytest.raises(deskhand.DeskhandError, match="uncertain"):
        run(bench, desk, resume=True)
    assert (bench.statuses, app.invoices) == (["done", "uncertain", "done"], ["1", "2", "3"])


def test_dicts_groups_and_skips(bench, app, desk):
    given = [{"Invoice": "A", "Amount": 1}, {"Invoice": "B", "Amount": None}, {"Invoice": "A", "Amount": 2.5}]
    for row in desk.rows(given, name="Dicts", group_by="Invoice", results=bench.results_file):
        with row:
            if row["Invoice"] == "B":
                row.skip("No amount")
            with pytest.raises(deskhand.BadInputError, match="differs within the group"):
                row["Amount"]
            desk.type("+".join(line["Amount"] for line in row.lines))
    assert (app.inputs, bench.statuses) == (["1+2.5"], ["done", "done", "skipped"])


def test_misuse_is_refused_before_any_input(bench, app, desk):
    with pytest.raises(deskhand.BadInputError, match="inside `with row:`"):
        for row in rows_of(bench, desk):
            enter(desk, row)
    with pytest.raises(deskhand.BadInputError, match="`commit` is about a row"):
        desk.click("Post", commit=True)
    for wrong in ({"commit": "later"}, {"kee": "Invoice"}, {"key": "Number"}, {"limit": 0}, {"name": " "}):
        with pytest.raises(deskhand.BadInputError):
            rows_of(bench, desk, **wrong)
    assert not app.inputs
