"""Results, secrets, pruning and the commands that show them."""

import gc
import io
import json
import os
import time
import zipfile
from unittest import mock

import openpyxl
import pytest

from deskhand.cli.progress import Pace
from deskhand.core.errors import BadInputError
from deskhand.core.files import STANDARD_STREAM
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.core.text import quote
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.rows.reader import read_rows
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.dry_run import rehearse
from deskhand.jobs.run.preparation import prepare
from deskhand.jobs.run.results import write_results
from deskhand.jobs.run.row_status import RowStatus
from tests.jobs.memory import ENTER
from tests.support.person import deskhand

SECRET = "Tr0ub4dor<3"
LOG_IN = """
    setup:
      - {fill: Password, with: "${secret.ledger}"}
      - {read: Password, into: echo}
"""


def test_cells_stay_text_in_the_results(bench):
    cells = ["=1+1", "+A1", "@SUM(A1)", "-2+3", "-7.50", "<script>", "007"]
    bench.rows(*(f"{cell},x" for cell in cells), header="Invoice,Status")
    bench.run()
    assert [row["Invoice"] for row in bench.results] == [f"'{cell}" for cell in cells[:4]] + cells[4:]
    assert list(bench.results[0]) == ["Invoice", "Status", "reference", "status (2)", "problem"]
    bench.run(results=(path := bench.folder / "out.xlsx"))
    column = openpyxl.load_workbook(path).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(cell, "s") for cell in cells]
    bench.run(results=(path := bench.folder / "out.jsonl"))
    assert [json.loads(line)["Invoice"] for line in path.read_text().splitlines()] == cells


@pytest.mark.parametrize(
    ("name", "message"), [("rows.csv", "would replace"), ("no/out.csv", "Can't write"), ("a.pdf", "no kind")]
)
def test_a_bad_results_file_is_refused_before_any_input(bench, app, name, message):
    bench.rows("1")
    with pytest.raises(BadInputError, match=message):
        bench.run(results=bench.folder / name)
    assert not app.inputs


def test_results_are_saved_while_a_long_run_goes_on(bench, app, monkeypatch):
    monkeypatch.setattr("deskhand.jobs.run.runner.SAVE_EVERY", 0)
    bench.rows("1", "2")
    seen = []
    app.after.append(lambda _: seen.append(bench.results_file.exists() and bench.statuses))
    bench.run()
    assert seen[-1] == ["done", "waiting"]


AWKWARD = ["_x0041_", "_x0041_x0042_", "<r><t>a</t></r>", "a\x01b", " two\nlines ", "Zoë 日本 😀"]


def test_awkward_cells_reach_a_workbook_unchanged(bench):
    lines = [json.dumps({"Invoice": str(n), "Note": note}) for n, note in enumerate(AWKWARD)]
    bench.rows_file.write_text("\n".join(lines))
    bench.run(results=(path := bench.folder / "out.xlsx"))
    assert [record.cells[1] for record in read_rows(path, RowOptions(), ["note"]).records] == AWKWARD
    assert b"_x004" not in zipfile.ZipFile(path).read("xl/sharedStrings.xml")


def test_a_cell_too_long_for_a_workbook_is_cut_with_a_note(bench):
    bench.rows(f"1,{'x' * 40_000}", f"2,{'😀' * 20_000}", f"3,{'x' * 32_767}", header="Invoice,Note")
    bench.run(results=(path := bench.folder / "out.xlsx"))
    lines = list(openpyxl.load_workbook(path).active.values)[1:]
    assert [len(line[1]) for line in lines] == [32_767, 16_383, 32_767]
    assert ["32,767 characters that a cell holds: Note." in (line[-1] or "") for line in lines] == [1, 1, 0]


@pytest.mark.filterwarnings("error")
def test_a_workbook_that_finds_no_room_is_one_plain_error(bench):
    resource = pytest.importorskip("resource")
    bench.rows("1")
    (path := bench.folder / "out.xlsx").write_text("old")
    plan = Draft(bench.file).checked(bench.rows_file, {})
    rows, limits = [RowStatus(plan.batch.entries[0], "done")], resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(BadInputError, match=r"Can't write .* safe in the ledger"):
            write_results(path, plan, rows, Secrets())
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "old"


def test_results_on_standard_output_ignore_its_code_page_and_line_ends(bench, monkeypatch):
    bench.rows_file.write_text("Invoice\n日本\n", "utf-8")
    monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))
    bench.run(results=STANDARD_STREAM)
    assert stream.buffer.getvalue().decode() == "Invoice,reference,status,problem\r\n日本,R-1,done,\r\n"


def test_a_secret_is_typed_and_written_nowhere(bench, app, home, monkeypatch, capsys):
    monkeypatch.setenv("DESKHAND_SECRET_LEDGER", SECRET)
    bench.job(ENTER, LOG_IN, "on_row_failure: continue", "on_failure: [sh, -c, env > environment]")
    bench.rows("1", SECRET)
    app.fail("Reference", message=f"It shows {SECRET}.")
    assert SECRET not in repr(bench.run().uncertain)
    assert app.commands[0].text == SECRET and app.options["secrets"] == [SECRET]
    written = [*home.rglob("*.*"), bench.results_file, bench.folder / "environment"]
    assert not [path for path in written if b"Tr0ub4dor" in path.read_bytes()]
    assert "Tr0ub4dor" not in "".join(capsys.readouterr())


def test_a_long_secret_is_masked_where_a_quotation_cuts_it_short():
    token = "".join(map(str, range(100)))
    assert Secrets([token]).conceal(f"It shows {quote('Key ' + token)}.") == "It shows “Key ••••”."


def test_secrets_come_from_the_keyring_too(bench, app):
    bench.job(LOG_IN, "steps: [click: A]")
    with mock.patch("keyring.get_password", return_value=None) as stored:
        with pytest.raises(BadInputError, match="DESKHAND_SECRET_LEDGER"):
            bench.run()
        stored.return_value = SECRET
        bench.run()
    stored.assert_called_with("deskhand", "ledger")
    assert app.form["Password"] == SECRET


def test_reports_are_pruned_by_age_and_size_and_the_ledger_is_not(bench, app):
    bench.rows("1")
    old, large, small = (bench.run().run for _ in range(3))
    os.utime(old.folder, (time.time() - 31 * 86400,) * 2)
    bench.run()
    assert [run.report.exists() for run in (old, large, small)] == [False, True, True]
    (large.folder / "row.png").write_bytes(bytes(2**21))
    Paths.current().settings.write_text("[reports]\nkeep_megabytes = 1")
    newest = bench.run().run
    assert [run.report.exists() for run in (large, small, newest)] == [False, True, True]
    assert app.invoices == ["1"] and len(bench.history()) == 5


def test_a_dry_run_sends_and_records_nothing(bench, app):
    bench.job(ENTER.replace("click: New", "click: ${row.Invoice}"), "setup: [launch: [touch, started]]")
    bench.rows("41")
    with open_database() as database:
        prepared = prepare(Draft(bench.file), Request(bench.file, bench.rows_file), database)
    shown = [preview.description for preview in rehearse(prepared, app.open)]
    assert shown == ["would start touch started", "the 41", "the Invoice", "the Post", "the Reference"]
    assert not (app.commands or bench.history() or (bench.folder / "started").exists())


def test_time_left_ignores_the_setup():
    pace = Pace(1000, iter([60, 64]).__next__)
    assert [pace.describe(1), pace.describe(3)] == ["1 of 1,000", "3 of 1,000, 0:33:14 left"]


def test_check_run_and_history_with_no_display(bench, app):
    bench.rows("1", "2")
    app.fail("Reference", "1")
    bench.run()
    checked = json.loads(
        deskhand("check", bench.file, "--rows", "-", "--json", input="Invoice\n1\n2\n").stdout
    )
    assert (checked["rows"]["uncertain"], checked["rows"]["waiting"]) == (1, 1)
    run, row = map(json.loads, deskhand("history", "--json").stdout.splitlines())
    assert (run["status"], row["kind"], row["label"]) == ("failed", "uncertain", "1")
    assert deskhand("history", "settle", 99, "--done").returncode == 2
    assert deskhand("history", "settle", row["id"], "--done").returncode == 0
    done = deskhand("run", bench.file, "--resume", "--yes", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (5, "no_desktop")
    assert bench.statuses == ["done", "waiting"]


def test_a_run_that_read_nothing_spares_results_that_no_ledger_has(bench, app, capsys):
    bench.job("steps: [{read: Reference, into: reference}]")
    bench.run()
    app.fail("Reference")
    assert bench.run().exit_code == 3
    assert bench.results[0]["reference"] == "R-0"
    assert "is from an earlier run" in capsys.readouterr().err


def test_results_never_replace_the_file_on_standard_input(bench, monkeypatch):
    bench.rows("1")
    with bench.rows_file.open() as file, pytest.raises(BadInputError, match="would replace"):
        monkeypatch.setattr("sys.stdin", file)
        bench.run(rows=STANDARD_STREAM, results=bench.rows_file)
