"""A row is protected on every way through its steps."""

import pytest

from tests.jobs.memory import ENTER

POST = "{click: Post, commit: true}"


def passed_by(otherwise=""):
    more = f", else: [click: {otherwise}]" if otherwise else ""
    return f"{{if: {{visible: Never}}, steps: [{POST}]{more}}}"


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        (passed_by("Post"), "uncertain"),
        (f"{passed_by('Post')}, click: Reference, {passed_by()}", "uncertain"),
        (f"click: Post, {passed_by()}", "uncertain"),
        (f"click: Post, {{repeat: {{until: {{gone: Never}}}}, steps: [{POST}]}}", "uncertain"),
        (f"{{for_each: line, steps: [{passed_by('Post')}]}}", "uncertain"),
        (passed_by(), "failed"),
        (f"click: New, {passed_by()}, click: Reference, {passed_by()}", "failed"),
        (f"{passed_by('New')}, click: Reference, {POST}", "failed"),
    ],
)
def test_a_commit_that_is_passed_by_leaves_no_input_unprotected(bench, app, steps, status):
    bench.job(f"steps: [{steps}, {{read: Reference, into: reference}}]")
    bench.rows("1")
    app.form["Invoice"] = "1"
    app.fail("Reference")
    for _ in range(2):
        bench.run()
    assert bench.statuses == [status]
    assert len(app.posted) == (status == "uncertain")


@pytest.mark.parametrize("later", [["A,1", "A,2", "B,3"], ["A,2", "B,3"]])
def test_a_line_added_to_a_finished_group_fails_the_run(bench, app, later):
    bench.job(ENTER.replace("{key: Invoice}", "{key: Invoice, group_by: Invoice}"))
    bench.rows("A,1", header="Invoice,Amount")
    assert bench.run().exit_code == 0
    bench.rows(*later, header="Invoice,Amount")
    ending = bench.run()
    assert (ending.exit_code, app.invoices) == (1, ["A", "B"])
    assert "not entered; the first is at row 2" in ending.run.message
    bench.rows("B,3", header="Invoice,Amount")
    assert bench.run().exit_code == 0
