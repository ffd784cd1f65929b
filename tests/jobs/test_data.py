"""Steps on data: `set`, `skip`, conditions and `for_each`, and how `check` tries them on every row."""

from datetime import date

import openpyxl
import pytest

from deskhand.core.errors import BadInputError
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.dry_run import rehearse
from deskhand.jobs.run.preparation import prepare
from tests.jobs.test_steps import page

BOOK = """
    rows: {key: Invoice}
    reset: [click: Discard]
    steps:
      - if: ${{ row.Amount is blank }}
        steps: [skip: "Nothing to pay for ${row.Invoice}"]
      - set:
          net: ${{ row.Amount | number }}
          gross: ${{ (var.net * 1.19) | round(2) }}
      - fill: Invoice
        with: ${row.Invoice}
      - if: ${{ var.gross > 100 }}
        steps: [check: Approval]
      - type: ${var.gross}
      - click: Post
        commit: true
"""


def prepared(bench):
    with open_database() as database:
        return prepare(Draft(bench.file), Request(bench.file, bench.rows_file), database)


def test_set_skip_and_conditions_on_data(bench, app):
    bench.job(BOOK)
    bench.rows('1,"1,000.00"', "2,", "3,10", header="Invoice,Amount")
    assert prepared(bench).notes() == ["`skip` leaves out 1 row."]
    ending = bench.run()
    assert (ending.exit_code, ending.run.counts["left_out"]) == (0, 1)
    assert app.inputs == ["Invoice", "Approval", "1190.00", "Post", "Invoice", "11.90", "Post"]
    assert [(row["gross"], row["status"], row["problem"]) for row in bench.results] == [
        ("1190.00", "done", ""),
        ("", "skipped", "Nothing to pay for 2"),
        ("11.90", "done", ""),
    ]
    bench.rows('1,"1,000.00"', "2,5", "3,10", header="Invoice,Amount")
    bench.run()
    assert app.invoices == ["1", "3", "2"]


def test_every_row_is_tried_before_any_input(bench, app):
    bench.job(BOOK)
    bench.rows("1,5", "2,five", "3,", '4,"1,500"', header="Invoice,Amount")
    with pytest.raises(BadInputError) as caught:
        bench.run()
    count, first, second = str(caught.value).splitlines()
    assert count == "2 mistakes:"
    assert f"row 3, for {bench.file}:8: in ${{{{ row.Amount | number }}}}, “five” is no number." in first
    assert "row 5" in second and "could be 1.500 or 1500" in second
    assert not app.commands and not bench.history()


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ('type: "${{ row.Amont }}"', "has no column “Amont”. Did you mean “Amount”?"),
        ("""type: "${{ group | sum('Amont') }}" """, "has no column “Amont”"),
        ('type: "${{ Amount }}"', "A cell is row.Amount"),
        ('type: "${{ var.x }}"', "has no value here"),
        ('type: "${{ secret.x | upper }}"', "couldn't be masked"),
        ('set: {value: "${secret.x}"}', "a secret in `set`"),
        ('type: "${{ row.Amount"', "doesn't end"),
        ('press: "${{ row.Amount }}"', "row 2, for"),
        ('skip: "${{ row.Amount is blank }}"', "Use it in `if`"),
        ('{if: "${{ row.Amount }}", steps: [click: A]}', "is text, not true or false"),
        ('{if: "${row.Amount} == 1", steps: [click: A]}', "one whole expression"),
        ('{scroll: up, until: "${{ true }}"}', "asks about the screen"),
        ("""expect: "${{ row.Amount == 'y' }}" """, "is false: row.Amount is “x1”"),
        ('{if: {visible: A}, steps: [type: "${{ row.Amount | number }}"]}', "is no number"),
        ('{read: A, into: a}, type: "${{ var.a | number + row.Amount | number }}"', "“x1” is no number"),
        ('{if: "${{ false }}", steps: [skip: No]}, click: "${row.Empty}"', "row 2, for"),
        ("click: A, skip: Late", "Add `commit: true`"),
        ("{click: A, commit: true}, {if: {gone: A}, steps: [skip: Late]}", "after the commit"),
        ("{for_each: line, steps: [skip: One]}", "leaves out the whole row"),
        ("{for_each: order, in: orders, steps: [click: A]}", "names no variable"),
        ('{for_each: tag, in: "${{ row.Amount }}", steps: [click: A]}', "not a list"),
        (
            '{read_table: {columns: [Order]}, into: t}, {for_each: o, in: t, steps: [click: "${o.Ordr}"]}',
            "the table has no column “Ordr”",
        ),
        ('type: "${group.Amount} ${{ 1 }}"', "${group.Amount} is unknown"),
        ("set: 5", "names and values"),
    ],
)
def test_mistakes(bench, steps, problem):
    bench.job(f"steps: [{steps}]")
    bench.rows("x1,", header="Amount,Empty")
    with pytest.raises(BadInputError) as caught:
        Draft(bench.file).checked(bench.rows_file, {})
    assert problem in str(caught.value)


def test_a_cell_that_only_a_skipped_row_lacks_is_no_mistake(bench, app):
    bench.job('steps: [{if: "${{ row.Kind is blank }}", steps: [skip: No kind]}, click: "${row.Kind}"]')
    bench.rows("1,", "2,Cash", header="Invoice,Kind")
    assert bench.run().exit_code == 0
    assert app.inputs == ["Cash"]


def test_the_value_of_an_expression_is_never_evaluated(bench, app):
    bench.job("""
        steps:
          - set: {file: "${row.Invoice}", regex: "${{ var.file }}"}
          - fill: Echo
            with: ${var.regex}
          - {read: Echo, into: echo}
          - type: ${{ var.echo | trim }}
          - do: type "${{ row.Invoice | replace("a b", "c") }}!" into Name
          - click: {regex: "^${{ row.Invoice }}"}
    """)
    bench.rows(cell := "${{ 1 / 0 }} then click Delete.*")
    assert bench.run().exit_code == 0
    _, _, typed, words, click = app.commands
    assert (typed.text, words.text) == (cell, f'type "{cell}!" into Name')
    assert click.target.regex.endswith(r"Delete\.\*)")


@pytest.mark.parametrize(("shown", "status"), [("0,30", "done"), ("0,31", "failed")])
def test_a_total_on_the_screen_is_compared_with_the_exact_sum(bench, app, shown, status):
    bench.job("""
        rows: {group_by: Invoice}
        steps:
          - {read: Total, into: total}
          - expect: ${{ var.total | number == group | sum('Amount') }}
          - {click: Post, commit: true}
    """)
    bench.rows("A,0.1", "A,0.2", header="Invoice,Amount")
    app.form["Total"] = shown
    assert ("var.total is “0,31”" in bench.run().run.message) == (status == "failed")
    assert (bench.statuses, len(app.posted)) == ([status] * 2, status == "done")


@pytest.mark.parametrize(
    "steps",
    [
        "{if: {visible: Twin}, steps: [click: Close, skip: There]}, {click: Post, commit: true}",
        "{if: {visible: Twin}, steps: [click: Close, skip: There], else: [{click: Post, commit: true}]}",
    ],
)
def test_a_row_that_is_skipped_after_input_is_reset(bench, app, steps):
    bench.job(f"reset: [click: Discard]\nsteps: [click: Find, {steps}]")
    bench.rows("1")
    app.visible.add("Twin")
    assert not prepared(bench).notes()
    assert (bench.run().exit_code, bench.statuses) == (0, ["skipped"])
    assert app.inputs == ["Find", "Close", "Discard"]


def test_a_skip_after_the_commit_leaves_the_row_uncertain(bench, app):
    bench.job("steps: [{if: {gone: A}, steps: [{click: Post, commit: true}, skip: Oops]}]")
    bench.rows("1")
    bench.run()
    assert bench.statuses == ["uncertain"]


VISIT = """{for_each: order, in: orders, steps: [
  {fill: Invoice, with: "${order.Order}"}, click: Post, {read: Reference, into: reference}]}"""
READ = "{read_table: {columns: [Order, Total], key: Order}, into: orders}"
PAGES = "{{repeat: {{until: {{disabled: Next}}}}, steps: [{}, click: Next]}}"


@pytest.mark.parametrize("steps", [f"{PAGES.format(READ)}, {VISIT}", PAGES.format(f"{READ}, {VISIT}")])
def test_each_row_that_was_read_is_visited_once_whatever_page_it_is_on(bench, app, steps):
    bench.job(f"""steps: [{steps}, set: {{sum: "${{{{ var.orders | sum('Total') }}}}"}}]""")
    app.pages = [page("1 10", "2 20"), page("2 20", "3 30"), page("4 40")]
    assert bench.run().exit_code == 0
    assert app.invoices == ["1", "2", "3", "4"]
    assert [(row["Order"], row["reference"], row["sum"]) for row in bench.results] == [
        (order, f"R-{order}", "100") for order in "1234"
    ]


def test_a_cell_that_is_cut_off_is_not_used(bench, app):
    bench.job(f'steps: [{READ}, {{for_each: order, in: orders, steps: [type: "${{order.Total}}"]}}]')
    app.pages = [page("1 10") + page("2 2", clipped=("Total",))]
    assert "is cut off on the screen" in bench.run().run.message
    assert app.inputs == ["10"]


def test_a_table_from_the_setup_and_lists_from_cells(bench, app):
    bench.job(f"""
        setup: [{READ}]
        steps:
          - if: ${{{{ row.Invoice in var.orders | map(attribute='Order') }}}}
            steps: [skip: Listed]
          - for_each: tag
            in: ${{{{ row.Tags | split(';') }}}}
            steps: [check: "${{{{ tag }}}}"]
          - set: {{n: "${{{{ 0 }}}}"}}
          - repeat: {{until: "${{{{ var.n == 2 }}}}"}}
            steps: [click: More, set: {{n: "${{{{ var.n + 1 }}}}"}}]
    """)
    app.pages = [page("1 10")]
    bench.rows("1,a", "2,b; c", header="Invoice,Tags")
    bench.run()
    assert (bench.statuses, app.inputs) == (["skipped", "done"], ["b", "c", "More", "More"])


def test_a_job_that_takes_stored_values_is_not_warned_about_their_display(bench, app):
    book = openpyxl.Workbook()
    book.active.append(["Invoice", "Day", "Amount"])
    book.active.append(["1", date(2026, 2, 1), -45.9])
    book.active["B2"].number_format, book.active["C2"].number_format = "mm-dd-yy", "0;[Red]0"
    book.save(rows := bench.folder / "rows.xlsx")
    bench.job("""
        steps:
          - if: ${{ row.Amount is not blank }}
            steps: [type: "${{ row.Day | date }} ${{ row.Amount | raw | number | format('1234,56') }}"]
    """)
    assert not Draft(bench.file).checked(rows, {}).batch.notes
    bench.run(rows=rows)
    assert app.inputs == ["2026-02-01 -45,90"]


def test_a_dry_run_shows_the_values(bench, app):
    bench.job(BOOK.replace("${row.Invoice}\n", "${{ row.Invoice | pad(3) }}\n"))
    bench.rows("1,", "2,10", header="Invoice,Amount")
    shown = [preview.description for preview in rehearse(prepared(bench), app.open)]
    assert shown[2:5] == [
        "net = “10”, gross = “11.90”",
        "the Invoice (value: “002”)",
        "${{ var.gross > 100 }} is false: var.gross is “11.90”.",
    ]
