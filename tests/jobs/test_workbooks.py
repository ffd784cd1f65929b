"""What a sheet holds and what it shows. LibreOffice Calc saved `workbooks/` from one sheet."""

import pickle
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.plan import Draft
from deskhand.jobs.rows.display import loss_in
from deskhand.jobs.rows.formats import displayed
from deskhand.jobs.rows.preview import preview
from deskhand.jobs.rows.reader import read_rows
from deskhand.jobs.rows.table import problem_of, raw_of

SAVED = sorted(Path(__file__).with_name("workbooks").iterdir())
JOB = """
    steps:
      - {fill: Invoice, with: "${row.Invoice}"}
      - {fill: Customer, with: "${row.Customer}"}
      - {fill: Amount, with: "${row.Amount}"}
      - click: Post
"""
SHOWN = [
    ["007", "Café Zoë", "45.90"],
    ["008", "", "1,235"],
    ["009", "Hidden & Co", "10"],
    ["010", "Brown", "12.5%"],
    ["011", "Same", "€ 5.00"],
    ["012", "Same", "5"],
]
each_format = pytest.mark.parametrize("file", SAVED, ids=lambda file: file.suffix)


def batch_from(bench, file, options="{}"):
    bench.job(JOB, f"rows: {options}")
    return Draft(bench.file).checked(file, {}).batch


def sheet(path, lines, hidden=(), merged=()):
    book = openpyxl.Workbook()
    for line in [["Invoice", "Customer", "Amount"], *lines]:
        book.active.append(line)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)


def ods(path, rows):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("table", "text", "office")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", f"<document {names}><table:table>{rows}</table:table></document>")
    return read_rows(path, RowOptions(header=1), ())


def ods_row(cell, rows=1, columns=1, value=""):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell {value} '
        f'table:number-columns-repeated="{columns}">{cell}</table:table-cell></table:table-row>'
    )


@each_format
def test_cells_have_their_display_and_their_value(file):
    table = read_rows(file, RowOptions(date_format="m/d/yyyy"), ["invoice", "customer", "amount"])
    assert [list(record.cells[:3]) for record in table.records] == SHOWN
    assert [record.number for record in table.records] == [3, 4, 5, 6, 7, 8]
    _, _, amounts, dates, notes = pickle.loads(
        pickle.dumps([*zip(*(r.cells for r in table.records), strict=True)])
    )
    assert [*map(raw_of, amounts)] == ["-45.9", "1234.56", "10", "0.125", "5", "5"]
    assert dates == ("01/05/2026", "5/2/2026", "2026-05-03", "04/05/2026 14:05", "14:05", "30:00")
    assert [*map(raw_of, dates[2:])] == ["2026-05-03", "2026-05-04 14:05:00", "14:05:00", "30:00:00"]
    assert notes == ("two\nlines  and   spaces", "TRUE", "", "", "#DIV/0!", "5")
    assert [bool(problem_of(note)) for note in notes] == [False, False, False, False, True, False]


@each_format
def test_what_the_display_hides_is_said(bench, file):
    hidden, merged, sign, rounded = batch_from(bench, file).notes
    assert "row 5: hidden or filtered out" in hidden and "row 4: “Customer” is merged" in merged
    assert "row 3: the display of “Amount” hides the sign, so -45.9 will be entered as “45.90”" in sign
    assert "row 4: the display of “Amount” rounds the value, so 1234.56 will be entered as “1,235”" in rounded
    chosen = batch_from(bench, file, "{hidden: include, merged: first, numbers: displayed}")
    assert not chosen.notes and [entry.cells[:3] for entry in chosen.entries] == SHOWN


@each_format
def test_the_job_chooses(bench, app, file):
    bench.job(JOB, "rows: {hidden: skip, merged: fill, numbers: raw}")
    bench.run(rows=file)
    assert [list(form.values()) for form in app.posted] == [
        ["007", "Café Zoë", "-45.9"],
        ["008", "Café Zoë", "1234.56"],
        ["010", "Brown", "0.125"],
        ["011", "Same", "5"],
        ["012", "Same", "5"],
    ]


@pytest.mark.parametrize("setting", ["numbers: raw", "merged: fill"])
def test_a_change_of_setting_enters_nothing_twice(bench, app, setting):
    bench.job(JOB)
    bench.run(rows=SAVED[0])
    bench.job(JOB, f"rows: {{{setting}}}")
    with pytest.raises(BadInputError, match="could be entered again"):
        bench.run(rows=SAVED[0])
    options = ("{key: Amount}", f"{{key: Amount, {setting}}}")
    before, after = ([entry.key for entry in batch_from(bench, SAVED[0], o).entries] for o in options)
    assert before == after


def test_twins_that_filters_show_in_turn_are_both_entered(bench, app):
    bench.job(JOB, "rows: {hidden: skip}")
    for hidden in (2, 3, 2):
        sheet(bench.rows_file, [["1", "A", 5]] * 2, hidden=[hidden])
        bench.run()
    assert app.invoices == ["1", "1"]


def test_a_skipped_row_has_no_mistakes(bench):
    sheet(bench.rows_file, [["1", "A", 5], ["1", "A", "#REF!"], [None, "B", 6]], hidden=[3, 4])
    batch = batch_from(bench, bench.rows_file, "{key: Invoice, hidden: skip}")
    assert len(batch.entries) == 1 and "Leaving out 2 hidden rows" in batch.notes[0]


def test_filling_goes_only_down_and_makes_no_new_row(bench):
    lines = [["1", "A", 5], [], ["2", "B"], ["3", "C", 7], ["4", "D"]]
    sheet(bench.rows_file, lines, merged=["A2:A3", "B4:C4", "C5:C6"])
    cells = [entry.cells for entry in batch_from(bench, bench.rows_file, "{merged: fill}").entries]
    assert cells == [["1", "A", "5"], ["2", "B", ""], ["3", "C", "7"], ["4", "D", "7"]]


def test_a_merged_key_names_the_setting_that_makes_it_a_group(bench):
    sheet(bench.rows_file, [["1", "A", 5], [None, "A", 5]], merged=["A2:A3"])
    with pytest.raises(BadInputError, match="merged: fill"):
        batch_from(bench, bench.rows_file, "{group_by: Invoice}")
    [group] = batch_from(bench, bench.rows_file, "{group_by: Invoice, merged: fill}").entries
    assert len(group.records) == 2


@given(
    st.integers(-(10**9), 10**9).map(lambda n: n / 1000),
    st.sampled_from(["0", "0.00", "#,##0.0", "0.000", "0.00;[Red]0.00", "#,##0.00;(#,##0.00)"]),
)
def test_a_note_is_due_just_when_the_display_reads_as_another_number(value, form):
    cell = displayed(value, form, None)
    assert bool(loss_in(cell)) == (float(cell.replace(",", "").replace("(", "-").rstrip(")")) != value)


def test_the_built_in_accounting_format(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "rows.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Sum", 1234.5, -7], book.add_format({"num_format": 44}))
    assert [cells[0] for _, cells in read_rows(path, RowOptions(), ()).records] == ["$1,234.50", "$(7.00)"]


def test_repeats_spacing_and_bare_values_in_an_ods(tmp_path):
    spaced = '<text:p>a<text:s text:c="2"/><text:span>b</text:span><text:tab/>c</text:p>'
    rows = (
        ods_row("<text:p>N</text:p>")
        + ods_row(spaced, 2)
        + ods_row("", 9)
        + ods_row("", value='office:value="1E3"')
    )
    table = ods(tmp_path / "rows.ods", rows)
    assert table.records == [(2, ("a  b\tc",)), (3, ("a  b\tc",)), (13, ("1000",))]


@pytest.mark.parametrize(("rows", "columns"), [(10**9, 1), (1, 10**9), (10**6, 10**4)])
def test_an_ods_that_repeats_a_cell_without_end_is_refused(tmp_path, rows, columns):
    with pytest.raises(BadInputError, match=r"than a sheet can|over 50,000,000 cells"):
        ods(tmp_path / "rows.ods", ods_row("<text:p>x</text:p>", rows, columns))


@each_format
def test_a_workbook_that_was_cut_short_is_refused(tmp_path, file):
    (cut := tmp_path / file.name).write_bytes(file.read_bytes()[:3000])
    with pytest.raises(BadInputError, match="can't be read as a workbook"):
        read_rows(cut, RowOptions(), ())


def test_the_preview_shows_the_first_rows_as_plain_text(bench):
    bench.rows(
        '1;"A\nB";5;hunter2;\x1b[2J',
        *(f"{n};日本;6;;" for n in range(2, 8)),
        header="Invoice;Customer;Amount;Password;X",
    )
    lines = preview(batch_from(bench, bench.rows_file)).splitlines()
    assert lines[0] == f"Read 7 rows and 5 columns from {bench.rows_file} (separator ';', header in row 1):"
    assert lines[1:4] == [
        "  Row  Invoice  Customer  Amount  Password  X",
        "  2    1        A↵B       5       ••••       [2J",
        "  3    2        日本      6       ••••",
    ]
    assert lines[7:] == ["  …"]
