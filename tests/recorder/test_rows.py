"""A recording with a rows file: its columns, its commit, and the demonstrated row in the ledger."""

from datetime import datetime

import pytest

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.filters import Row
from deskhand.jobs.file.placeholders import Scope, filled
from deskhand.jobs.file.source import read_source
from deskhand.jobs.plan import Draft as JobFile
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.ledger import known_rows
from deskhand.recorder.conversions import conversion
from deskhand.recorder.draft import Draft, Entry
from deskhand.recorder.saving import Saver
from tests.recorder.stage import steps_of

ROWS = "Name,Town,Gift\nBob,Oslo,no\nAda,Rome,Yes\nCy,Rome,\n"


def fill(label, text, **more):
    return Entry(Command(action="fill", target=label, text=text, **more), label=label)


def click(caption, **more):
    return Entry(Command(action="click", target=caption, then={"gone": caption}), may_store=True, **more)


@pytest.fixture
def save(tmp_path, home):
    def save(*entries, rows=ROWS, finished=True):
        (file := tmp_path / "rows.csv").write_text(rows)
        draft = Draft([Entry(Command(action="focus", target="App")), *entries])
        save.notes = Saver(job := tmp_path / "job.yaml", file, True).save(draft, finished)["notes"]
        plan = JobFile(job).checked(file, {})
        with open_database() as database:
            known = known_rows(database, plan.job.name, plan.batch)
        save.done = [entry.number for entry in plan.batch.entries if entry.key in known]
        return steps_of(job.read_text())

    return save


def test_the_demonstrated_row_is_done_and_the_first_step_that_may_store_commits(save):
    steps = save(click("New", then_lasts=True), fill("Name", "Ada"), click("OK"), click("Close"))
    assert steps == [
        {"click": "New"},
        {"fill": "Name", "with": "${row.Name}"},
        {"click": "OK", "then": {"gone": "OK"}, "commit": "true"},
        {"click": "Close", "then": {"gone": "Close"}},
    ]
    assert save.done == [3]


@pytest.mark.parametrize(
    ("entries", "finished", "why"),
    [
        ([fill("Town", "Rome"), click("OK")], True, "fits row 4 as well"),
        ([fill("Name", "Test"), fill("Town", "Oslo"), click("OK")], True, "differs"),
        ([fill("Who", "Test"), fill("Town", "Oslo"), click("OK")], True, "differs"),
        ([fill("Name", "Ada"), click("Cancel")], True, "no step was seen to store"),
        ([fill("Name", "Ada")], True, "no step was seen to store"),
        ([fill("Name", "Ada"), click("OK")], False, "broke off"),
    ],
)
def test_a_row_that_may_not_have_been_stored_is_not_marked(save, entries, finished, why):
    save(*entries, finished=finished)
    assert save.done == []
    assert why in save.notes[-1]


def test_a_ledger_that_knows_other_columns_costs_no_recording(save):
    save(fill("Name", "Ada"), click("OK"))
    with pytest.raises(BadInputError, match="the ledger knows"):
        save(fill("Name", "Eve"), click("OK"), rows="Name\nEve\n")
    assert "couldn't be marked" in save.notes[-1]


def test_a_tick_follows_the_column_of_its_name(save):
    tick = Entry(Command(action="check", target="Wrap as a gift"), label="Wrap as a gift")
    step = save(fill("Name", "Ada"), tick)[-1]
    assert (step["steps"], step["else"]) == ([{"check": "Wrap as a gift"}], [{"uncheck": "Wrap as a gift"}])
    assert step["if"].startswith("${{ row.Gift | trim | lower in ['yes'")


def test_a_completed_text_is_its_cell_though_it_was_misread(save):
    entry = Entry(Command(action="fill", target="Town", text="0slo"), from_screen=True)
    assert save(entry)[0]["with"] == "${row.Town}"
    assert not any("spelling" in note for note in save.notes)


@pytest.mark.parametrize(
    ("cell", "typed", "other", "wanted"),
    [
        ("2024-03-05", "05/03/2024", "2025-11-02", "02/11/2025"),
        ("2024-03-05", "03/05/2024", "2025-11-02", "11/02/2025"),
        ("17.03.2024", "2024-03-17", "02.11.2025", "2025-11-02"),
        ("05/03/2024", "05.03.2024", "02/11/2025", "02.11.2025"),
        ("$1,234.50", "1234.5", "$2,000.25", "2000.25"),
        ("1,234.50", "1234,50", "7.25", "7,25"),
    ],
)
def test_a_cell_in_another_format_is_converted_for_every_row(tmp_path, cell, typed, other, wanted):
    (job := tmp_path / "job.yaml").write_text(f'with: "{conversion("Due by", cell, typed)}"')
    scope = Scope(datetime.now(), {}, {}, {"row": Row({"due by": other})})
    assert filled(read_source(job)[0], "", scope) == {"with": wanted}


@pytest.mark.parametrize(("cell", "typed"), [("2024-03-03", "03/03/2024"), ("12.5", "12.6"), ("7", "007")])
def test_a_conversion_that_is_in_doubt_is_not_guessed(cell, typed):
    assert conversion("Due", cell, typed) is None
