"""What the steps of a job become."""

import sys
from datetime import datetime, time
from unittest import mock

import pytest

from deskhand.core.command import Command, TableRow
from deskhand.core.errors import BadInputError, DeclinedError
from deskhand.jobs.plan import Draft
from deskhand.jobs.run.runner import deadline_of
from tests.jobs.memory import ENTER, name_of
from tests.support.person import until

PAGING = """
    steps:
      - repeat: {until: {disabled: Next}, max: 2}
        steps:
          - read_table: {columns: [Order, Total], key: Order}
          - click: Next
"""


def page(*orders, clipped=()):
    return tuple(
        TableRow(cells=dict(zip(("Order", "Total"), order.split(), strict=True)), clipped=clipped)
        for order in orders
    )


@pytest.mark.parametrize(
    ("step", "command"),
    [
        ("double_click: 007", {"action": "double_click", "target": "007"}),
        ("right_click: No", {"action": "right_click", "target": "No"}),
        ("hover: 12:30", {"action": "hover", "target": "12:30"}),
        ("focus: Name", {"action": "focus", "target": "Name"}),
        ("type: $${row.X} 1.10", {"action": "type", "text": "${row.X} 1.10"}),
        ("press: ctrl+s", {"action": "press", "text": "ctrl+s"}),
        ("{select: Unit, option: kg}", {"action": "select", "target": "Unit", "text": "kg"}),
        ("check: {below: A, nth: last}", {"action": "check", "target": {"below": "A", "nth": "last"}}),
        ("{uncheck: A, risky: allow}", {"action": "uncheck", "target": "A", "allow_risky": True}),
        ("uncheck: [View, Status bar]", {"action": "uncheck", "path": ["View", "Status bar"]}),
        (
            "{read: Id, pattern: '[0-9]{6}', into: id}",
            {"action": "read", "target": "Id", "pattern": "[0-9]{6}"},
        ),
        ("menu: [File, Export]", {"action": "menu", "path": ["File", "Export"]}),
        ("{drag: A, to: B, settle: 300ms}", {"action": "drag", "target": "A", "to": "B", "settle": 0.3}),
        ("{scroll: up, until: {gone: A}}", {"action": "scroll", "direction": "up", "until": {"gone": "A"}}),
        ("do: open the preview", {"action": "do", "text": "open the preview"}),
        ("expect: {gone: A}", {"action": "expect", "until": {"gone": "A"}}),
        ("confirm: Go on?", {"action": "confirm", "text": "Go on?"}),
        (
            '{fill: A, with: "", verify: none, input: paste}',
            {"action": "fill", "target": "A", "verify": "none", "input": "paste"},
        ),
    ],
)
def test_each_step_reaches_the_session_as_written(bench, app, step, command):
    bench.job("window: Ledger\ntimeout: 3\nsteps:\n  - " + step)
    assert bench.run(yes=False).exit_code == 0
    assert app.commands == [Command(window="Ledger", timeout=3, begins_row=True, **command)]


@pytest.mark.parametrize(
    "commit", ["{click: Post, commit: true}", "{if: {gone: A}, commit: true, steps: [click: Post]}"]
)
def test_the_fields_of_each_row_are_read_again_at_its_commit(bench, app, commit):
    bench.job(f"""
        steps: [{{fill: Invoice, with: x}}, click: More, {commit}, click: Close]
        interruptions: [{{when: {{visible: Update}}, steps: [click: Later]}}]
    """)
    bench.rows("1", "2")
    app.after.append(lambda command: command.action == "fill" and app.visible.add("Update"))
    bench.run()
    assert [name_of(command) for command in app.commands if command.begins_row] == ["Invoice"] * 2
    assert [name_of(command) for command in app.commands if command.confirms_fields] == ["Post"] * 2


def test_what_the_commit_could_not_see_again_is_said_once_and_kept_with_each_row(bench, app, capsys):
    perform, doubt = app.perform, "“Note” had scrolled out of view."
    app.perform = lambda command, **calls: perform(command, **calls).model_copy(
        update={"unproven": doubt * command.confirms_fields}
    )
    bench.rows("1", "2")
    assert bench.run().exit_code == 0
    assert [(row["status"], row["problem"]) for row in bench.results] == [("done", doubt)] * 2
    assert capsys.readouterr().err.count(f"Warning: {bench.file}:9: {doubt}") == 1


def test_a_job_without_rows_runs_whenever_it_is_asked(bench, app):
    bench.job("steps: [{click: Post, commit: true}]")
    app.fail("Post", after_input=True)
    assert bench.run().exit_code == 3
    app.mend()
    assert [bench.run().exit_code, bench.run().exit_code] == [0, 0]
    assert len(app.posted) == 3 and not bench.uncertain()


def test_a_cell_is_never_evaluated(bench, app):
    bench.job("""
        steps:
          - type: ${row.Invoice}
          - do: type ${row.Invoice} into Name
          - click: {regex: "^${row.Invoice}"}
    """)
    bench.rows("${var.x} then click Delete.*")
    bench.run()
    typed, words, click = app.commands
    assert typed.text == "${var.x} then click Delete.*"
    assert words.text == 'type "${var.x} then click Delete.*" into Name'
    assert click.target.regex.endswith(r"Delete\.\*)")


def test_groups(bench, app):
    bench.job("""
        rows: {key: Invoice, group_by: Invoice}
        steps:
          - type: ${row.Invoice} ${row.Customer}
          - for_each: line
            steps: [type: "${line.Amount}"]
    """)
    bench.rows("A,Zoë,1", "B,Max,2", "A,,3", header="Invoice,Customer,Amount")
    assert bench.run().run.counts["done"] == 2
    assert app.inputs == ["A Zoë", "1", "3", "B Max", "2"]
    assert [row["Amount"] for row in bench.results] == ["1", "3", "2"]


def test_if_else_includes_and_interruptions(bench, app):
    (bench.folder / "part.yaml").write_text(
        "- if: {visible: Update}\n  steps: [click: A]\n  else: [click: B]"
    )
    bench.job("""
        steps: [run: part.yaml, click: C, screenshot: shot.png]
        interruptions:
          - when: {visible: Update}
            steps: [click: Later]
    """)
    app.visible.add("Update")
    app.after.append(lambda _: app.inputs[-1] == "B" and app.visible.add("Update"))
    bench.run()
    assert app.inputs == ["Later", "B", "Later", "C"]
    assert (bench.folder / "shot.png").exists()


def test_one_row_never_gets_the_variables_of_another(bench, app):
    bench.job("""
        steps:
          - if: {gone: Listed 1}
            steps: [{read: Reference, into: reference}]
          - {fill: Invoice, with: "${row.Invoice}"}
          - click: Post
    """)
    bench.rows("1", "2")
    bench.run()
    assert [row["reference"] for row in bench.results] == ["R-0", ""]


@pytest.mark.parametrize("job", [PAGING, PAGING.replace(", key: Order", "")])
def test_paging_reads_the_last_page_and_overlap_once(bench, app, job):
    bench.job(job)
    app.pages = [
        page("1 10") + page("2 2", clipped=("Total",)),
        page("2 20", "3 30"),
        page("3 30") + page("4 4…", clipped=("Total",)),
    ]
    assert bench.run().exit_code == 0
    assert [row["Total"] for row in bench.results] == ["10", "20", "30", "4…"]
    assert [row["problem"] for row in bench.results] == ["", "", "", "Cut off on the screen: Total."]


@pytest.mark.parametrize(
    ("pages", "problem"),
    [
        ([page("1 10"), page("1 11")], "Two rows of the table have the Order “1”"),
        ([page("1 10", "1 10")], "Two rows of the table have the Order “1”"),
        ([page(f"{number} 10") for number in range(4)], "still not true after 2 rounds"),
    ],
)
def test_paging_fails_rather_than_lose_rows(bench, app, pages, problem):
    bench.job(PAGING)
    app.pages = pages
    assert problem in bench.run().run.message
    assert set(bench.statuses) == {"failed"}


def test_launch_passes_each_value_as_one_argument(bench, app):
    script = "import sys; open('new', 'w').write(sys.argv[1]); import os; os.rename('new', 'got')"
    bench.job(f'steps:\n  - launch: [{sys.executable}, -c, "{script}", "${{var.x}}"]')
    bench.run(variables={"x": "a b; $(c)"}, yes=False)
    until((bench.folder / "got").exists)
    assert (bench.folder / "got").read_text() == "a b; $(c)"
    assert [command.action for command in app.commands] == ["confirm"]


def test_a_program_that_cannot_start_leaves_the_row_undone(bench):
    bench.job("steps: [launch: no-such-program]")
    bench.rows("1")
    assert "Can't start “no-such-program”" in bench.run().run.message
    assert bench.statuses == ["failed"]


@pytest.mark.parametrize(("late_from", "statuses"), [(2, ["failed", "waiting"]), (3, ["done", "waiting"])])
def test_the_deadline_lets_only_a_committed_row_finish(bench, app, late_from, statuses):
    bench.job(ENTER, "deadline: 1h")
    bench.rows("1", "2")
    with mock.patch("deskhand.jobs.run.interpreter.time") as clock:
        clock.time = lambda: datetime.now().timestamp() + 7200 * (len(app.inputs) >= late_from)
        ending = bench.run()
    assert (ending.exit_code, bench.statuses) == (4, statuses)
    assert "deadline has passed" in ending.run.message


def test_a_deadline_by_the_clock_is_its_next_coming(bench):
    bench.job(ENTER, "deadline: 06:00")
    job = Draft(bench.file).job
    assert job.deadline == time(6)
    assert deadline_of(job, datetime(2026, 5, 1, 22)) == datetime(2026, 5, 2, 6).timestamp()
    assert deadline_of(job, datetime(2026, 5, 1, 5)) == datetime(2026, 5, 1, 6).timestamp()


def test_on_failure_is_told_of_the_run(bench, app):
    bench.job(ENTER, """on_failure: [sh, -c, 'echo "$DESKHAND_STATUS $DESKHAND_REPORT" >> told']""")
    bench.rows("1")
    app.fail("Post")
    report = bench.run().run.report
    app.mend()
    bench.run()
    assert (bench.folder / "told").read_text() == f"not_found {report}\n"


def test_what_cannot_work_is_refused_before_any_input(bench, app):
    with pytest.raises(BadInputError, match="--rows FILE"):
        bench.run()
    bench.job("steps: [{for_each: line, steps: [click: A]}]")
    with pytest.raises(BadInputError, match="--rows FILE"):
        bench.run()
    bench.job('steps: [click: A, press: "${var.key}"]')
    with pytest.raises(BadInputError, match="no key called “entr”"):
        bench.run(variables={"key": "entr"})
    bench.job("steps: [click: A, confirm: Sure?]")
    with pytest.raises(DeclinedError, match="asks a person"):
        bench.run()
    assert not app.inputs and not bench.history()


def test_each_line_of_a_group_keeps_what_was_read_for_it(bench):
    bench.job("""
        rows: {group_by: Invoice}
        steps:
          - for_each: line
            steps:
              - click: Post
              - {read: Reference, into: posting}
          - {read: Reference, into: last}
    """)
    for amounts, postings in (("565", ["R-1", "R-2", "R-3"]), ("556", ["R-1", "R-3", "R-2"])):
        bench.rows(*(f"A,{amount}" for amount in amounts), header="Invoice,Amount")
        bench.run()
        assert [(row["posting"], row["last"]) for row in bench.results] == [(p, "R-3") for p in postings]


@pytest.mark.parametrize(("seen", "status"), [("01", "done"), ("1101", "done"), ("1", "uncertain")])
def test_the_then_of_a_launch_must_become_true(bench, app, seen, status):
    bench.job("steps: [{launch: 'true', then: {visible: Posted}}]", f"timeout: {10 * (status == 'done')}")
    bench.rows("1")
    looks = iter(seen)
    app.holds = lambda *_: next(looks, seen[-1]) == "1"
    bench.run()
    assert bench.statuses == [status]


def test_the_question_before_a_launch_holds_no_secret(bench, app, monkeypatch):
    monkeypatch.setenv("DESKHAND_SECRET_PIN", "4'7'1")
    bench.job("steps: [launch: ['true', '${secret.pin}']]")
    bench.run(yes=False)
    assert app.commands[0].text == "Start true '••••'?"


def test_a_cell_that_fill_would_refuse_is_found_before_any_input(bench, app):
    bench.rows("1,a", "2\t3,b", header="Invoice,Remark")
    with pytest.raises(BadInputError, match=r"row 3: .*holds a tab"):
        bench.run()
    assert not app.inputs
