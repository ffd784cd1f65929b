"""Lists past runs, settles the rows that they left uncertain, and prunes their old reports."""

from __future__ import annotations

import shutil
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from deskhand.core.errors import BadInputError
from deskhand.core.settings import ReportSettings
from deskhand.core.sqlite import Database
from deskhand.jobs.run.database import open_database, run_folders
from deskhand.jobs.run.ledger import Ledger, known_rows, remember_keying
from deskhand.jobs.run.runs import Choices, Run, Runs, is_running, job_id, only_run_of

if TYPE_CHECKING:
    from deskhand.jobs.plan import Plan

RECENT_RUNS = 1000


class Uncertain(NamedTuple):
    id: int
    job: str
    run: int
    row: int
    label: str
    message: str


def past_runs(database: Database, name: str | None, count: int) -> list[Run]:
    """Returns runs, newest first. One that was killed recorded no end; only its free lock shows that."""
    runs = Runs(database)

    def as_it_stands(run: Run) -> Run:
        if run.ended:
            return run
        last = runs.last_started(run.name)
        alive = last is not None and last.id == run.id and is_running(run.name)
        done = database.query("SELECT count(*) FROM rows WHERE run = ? AND state = 'done'", run.id)[0][0]
        return replace(run, status="running" if alive else "interrupted", counts={"done": done})

    return [as_it_stands(run) for run in runs.newest(name, count)]


def uncertain_rows(database: Database, name: str | None) -> list[Uncertain]:
    """Returns the uncertain rows, without those that a run is entering at this moment."""
    found = database.query(
        "SELECT rows.id, name, rows.run, number, label, rows.message, "
        "attempts.state = 'working' AND rows.run = "
        "(SELECT max(id) FROM runs WHERE job = rows.job AND status != 'missed') "
        "FROM rows JOIN runs ON runs.id = rows.run LEFT JOIN attempts USING (run, key) "
        "WHERE rows.state = 'uncertain' AND rows.job = coalesce(?, rows.job) ORDER BY rows.id",
        name and job_id(name),
    )
    return [Uncertain(*row) for *row, under_way in found if not (under_way and is_running(row[1]))]


def settle(database: Database, ids: Collection[int], *, done: bool) -> list[Uncertain]:
    chosen = [row for row in uncertain_rows(database, None) if row.id in ids]
    if unknown := set(ids) - {row.id for row in chosen}:
        raise BadInputError(f"No uncertain row has the id {min(unknown)}. `deskhand history` lists them.")
    with ExitStack() as held:
        for name in {job_id(row.job): row.job for row in chosen}.values():
            held.enter_context(only_run_of(name))
        with database.transaction():
            for row in chosen:
                database.execute(
                    "UPDATE rows SET state = ?, message = 'Settled by the user.' "
                    "WHERE id = ? AND state = 'uncertain'",
                    *("done" if done else "redo", row.id),
                )
    return chosen


def mark_done(plan: Plan, row_number: int, message: str) -> None:
    """Records a row that a person entered, as a run of its own. One that is done already stays as it is."""
    name, batch = plan.job.name, plan.batch
    entries = (
        entry
        for entry in (batch.entries if batch else ())
        for record in entry.records
        if record.number == row_number
    )
    if batch is None or (entry := next(entries, None)) is None:
        raise BadInputError(f"There is no row {row_number} to mark as done.")
    with only_run_of(name), open_database() as database, database.transaction():
        if (known := known_rows(database, name, batch).get(entry.key)) and known.state == "done":
            return
        run = Runs(database).begin(name, Choices(str(batch.file.absolute())), None)
        remember_keying(database, name, batch)
        Ledger(database, run).finish(entry.key, entry, "", message)
        Runs(database).end(run.id, "done", message, {"done": 1})


def prune(database: Database, settings: ReportSettings) -> None:
    """Deletes old reports. Spares running ones, and the last, by which a lost ledger is noticed."""
    running = {run.id for run in past_runs(database, None, RECENT_RUNS) if run.status == "running"}
    folders = run_folders()
    room = settings.keep_megabytes * 2**20
    oldest = time.time() - settings.keep_days * 86400
    for run in sorted(folders, reverse=True):
        with suppress(OSError):  # another job's run may be pruning too
            room -= sum(file.stat().st_size for file in folders[run].iterdir())
            if run not in running | {max(folders)} and (room < 0 or folders[run].stat().st_mtime < oldest):
                shutil.rmtree(folders[run])
                database.execute("DELETE FROM attempts WHERE run = ?", run)
