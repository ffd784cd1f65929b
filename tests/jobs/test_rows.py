"""The same rows, saved in every way that people save them."""

import csv
import io
import json
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.command import TableRow
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.grammar import TableSpec
from deskhand.jobs.plan import Draft
from deskhand.jobs.rows.formats import displayed
from deskhand.jobs.run.table_pages import Gathered

HEADER = ["Invoice", "Customer", "Amount"]
ROWS = [["007", "Café Zoë, S.A.", "1.10"], ["008", 'The "Best"; 5 €', ""], ["009", "No", "12:30"]]
JOB = """
    steps:
      - {fill: Invoice, with: "${row.Invoice}"}
      - {fill: Customer, with: "${row.Customer}"}
      - {fill: Amount, with: "${row.Amount}"}
      - click: Post
"""
LAYOUTS = {
    "plain": [HEADER, *ROWS],
    "title": [["Invoices for May, final"], [], HEADER, *ROWS],
    "blank rows": [[], HEADER, ROWS[0], ["", "", ""], [], *ROWS[1:], []],
    "headers": [[" INVOICE", "customer ", "Amount\xa0"], *ROWS],
    "column order": [row[::-1] for row in (HEADER, *ROWS)],
}


def delimited(separator=",", encoding="utf-8", end="\r\n", lead=""):
    def save(lines):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=end).writerows(lines)
        return (lead + text.getvalue()).encode(encoding)

    return save


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for number, lines in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number + 1}")
        for line in lines:
            sheet.append(line)
    book.save(content)
    return content.getvalue()


def json_lines(lines):
    header, *rows = [line for line in lines if len(line) > 1]
    return "\n\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows).encode()


FORMATS = {
    "comma": delimited(end="\n"),
    "semicolon": delimited(";"),
    "tab": delimited("\t"),
    "bar": delimited("|"),
    "bom": delimited(encoding="utf-8-sig"),
    "utf-16": delimited("\t", "utf-16"),
    "utf-16 unmarked": delimited(encoding="utf-16-le"),
    "windows-1252": delimited(";", "cp1252"),
    "old mac": delimited(end="\r"),
    "sep hint": delimited(";", lead="sep=;\r\n"),
    "fenced": lambda lines: delimited(lead="```csv\n")(lines) + b"```\n",
    "xlsx": workbook,
    "json lines": json_lines,
}


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
def test_every_way_of_saving_gives_the_same_rows_and_keys(bench, app, save):
    bench.job(JOB)
    bench.rows_file.write_bytes(FORMATS["comma"](LAYOUTS["plain"]))
    bench.run()
    for layout in LAYOUTS.values():
        bench.rows_file.write_bytes(save(layout))
        assert bench.run().run.counts["skipped"] == len(ROWS)
        bench.run(again=True)
    assert [list(form.values()) for form in app.posted] == ROWS * (1 + len(LAYOUTS))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Invoice,Customer,Amount\n1,Счётчик,2".encode("cp1251"), "encoding is unclear"),
        (b"Invoice,Customer,Amount\n1,Smith, John,2", "row 2: “2” is beyond the last column"),
        (b'Invoice,Customer,Amount\n1,"Smith,2\n2,B,3', "row 2: a quoted cell doesn't end"),
        (b"Invoice,Customer,Amount,amount\n1,A,2,3", "two columns are called"),
        (b"Invoice,Customer,Amount\n1,A,2\nInvoice,Customer,Amount", "the header comes again"),
        (b"Invoice,Customer,Amount\n1,A\x1b,2", "U+001B"),
        (b'{"Invoice": 1, "Customer": [], "Amount": 2}', "is a list"),
        (b"Invoice,Customer,Amount\n1,A,2\nTotal,,2", "row 3: this looks like a row of totals"),
        (b"Invoice,Customer,Amount\n,,$\n1,A,2", "row 2: this looks like a row of units"),
        (b"", "has no header"),
        (b"\xd0\xcf\x11\xe0", "can't be read as a workbook"),
        (b"<html><table><tr><td>Invoice", "is HTML or XML"),
        (workbook([HEADER, *ROWS], [HEADER, *ROWS]), "sheet “Part 1” or “Part 2”"),
        (workbook([HEADER, ["1", "A", "=1+1"]]), "formula with no saved result"),
        (workbook([HEADER, ["1", "A", "#REF!"]]), "shows the error #REF!"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_unclear_is_named(bench, app, content, message):
    bench.job(JOB)
    bench.rows_file.write_bytes(content)
    with pytest.raises(BadInputError) as caught:
        bench.run()
    assert message in str(caught.value)
    assert not app.inputs


def test_a_sheet_can_be_named_and_json_numbers_stay_as_written(bench, app):
    bench.job(JOB, "rows: {sheet: part 2}")
    bench.rows_file.write_bytes(workbook([HEADER, ROWS[0]], [HEADER, ROWS[1]]))
    bench.run()
    bench.rows_file.write_text('{"Invoice": 12345678901234567890, "Customer": null, "Amount": 1.10}')
    bench.run()
    assert [list(form.values()) for form in app.posted] == [ROWS[1], ["12345678901234567890", "", "1.10"]]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (1234567.5, "#,##0.00", "1,234,567.50"),
        (-5, "#,##0.00;[Red](#,##0.00)", "(5.00)"),
        (0.125, "0.0%", "12.5%"),
        (12.5, "[$€-407] 0.00", "€ 12.50"),
        (5551234, "000-0000", "555-1234"),
        (12345, "0.00E+00", "1.23E+04"),
        (True, "General", "TRUE"),
        (datetime(2026, 5, 1, 14, 5), "dd/mm/yyyy hh:mm", "01/05/2026 14:05"),
        (date(2026, 5, 1), "d mmm yy", "1 May 26"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    ],
)
def test_cells_arrive_as_displayed(value, form, text):
    assert displayed(value, form, None) == text


def test_a_regional_date_needs_its_order_named():
    assert "date_format" in displayed(date(2026, 5, 1), "mm-dd-yy", None).problem
    assert displayed(date(2026, 5, 1), "mm-dd-yy", "dd.mm.yyyy") == "01.05.2026"


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 5)), max_size=8), st.sampled_from(["N", None]))
def test_pages_that_overlap_by_any_amount_give_each_row_once(pages, key):
    gathered, end = Gathered(), 0
    for overlap, new in pages:
        numbers, end = range(max(0, end - overlap), end + new), end + new
        gathered.add(TableSpec(columns=["N"], key=key), [TableRow(cells={"N": str(n)}) for n in numbers])
    assert [int(row.cells["N"]) for row in gathered.rows] == list(range(end))


def test_a_named_header_settles_which_row_it_is(bench, app):
    bench.job(JOB, "rows: {header: 3}")
    bench.rows("1,5", "Invoice,Customer,Amount", "2,B,6", header="Invoice,Amount")
    bench.run()
    assert app.invoices == ["2"]


@pytest.mark.parametrize(
    "second",
    [
        "\ufeffInvoice,Customer,Amount",
        '\ufeff"Invoice","Customer","Amount"',
        "Amount,Invoice,Customer",
        "Invoice,Customer,Amount,Note",
        "Invoice,Amount,Note",
    ],
)
def test_two_files_joined_into_one_are_refused(bench, app, second):
    bench.job(JOB)
    bench.rows_file.write_text(f"Invoice,Customer,Amount\n1,A,5\n{second}\n2,B,6\n", "utf-8")
    with pytest.raises(BadInputError, match="header"):
        bench.run()
    assert not app.inputs


def test_a_mended_display_keeps_the_key_that_released_ledgers_hold(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Sum"])
    book.active.append(["Ada", 1234.5])
    book.active["B2"].number_format = openpyxl.styles.numbers.BUILTIN_FORMATS[44]
    book.save(rows := tmp_path / "rows.xlsx")
    (job := tmp_path / "job.yaml").write_text("version: 1\nname: A\nsteps:\n  - type: ${row.Name}\n")
    (entry,) = Draft(job).checked(rows, {}).batch.entries
    assert (entry.key, entry.cells[1]) == ("71943c9734d32294d480441d2da997bd#1", "$1,234.50")
