"""Takes a run from its checks to its results and report."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from deskhand.core.diagnostics import counted, tell
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, error_for
from deskhand.core.files import STANDARD_STREAM
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.core.settings import load_settings
from deskhand.core.sqlite import Database
from deskhand.jobs.file.job import Job
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.history import prune
from deskhand.jobs.run.ledger import Ledger, known_rows, remember_keying
from deskhand.jobs.run.preparation import Prepared, prepare, take_secrets
from deskhand.jobs.run.report import write_report
from deskhand.jobs.run.results import would_only_erase, write_results
from deskhand.jobs.run.row_status import EDITED, RowStatus, count, row_statuses
from deskhand.jobs.run.runs import Run, Runs, now, only_run_of
from deskhand.jobs.run.trace import OUTSIDE_ROWS, trace_of
from deskhand.jobs.run.worker import FINAL, Assignment, Opener, work

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Given the number of rows to do, it gives the function to call with the number that have ended."""
Crew = Callable[[Assignment, Callable[[], None]], None]
"""Works an assignment on other desktops, and calls the function now and then to show the progress."""

ON_FAILURE_TIMEOUT = 120
SAVE_EVERY = 10.0
# Rewriting a large results file may take at most about this share of a run's time.
SAVING_SHARE = 0.02


@dataclass(frozen=True)
class Ending:
    run: Run
    uncertain: list[tuple[int | None, int, str]]
    """The id, row number and label of each."""

    @property
    def exit_code(self) -> int:
        return 0 if self.run.status == "done" else error_for(self.run.status).exit_code


def run_job(
    draft: Draft, request: Request, opener: Opener, progress: Progress, crew: Crew | None = None
) -> Ending:
    """Runs a job. Raises only for what is found before the run begins; the rest is in the ending."""
    with only_run_of(draft.job.name), open_database() as database:
        prepared = prepare(draft, request, database)
        prepared.plan.require_rows()
        runner = _Runner(prepared, request, database)
        runner.work(opener, progress, crew)
        return runner.end()


class _Runner:
    def __init__(self, prepared: Prepared, request: Request, database: Database) -> None:
        self._prepared, self._plan, self._request, self._database = prepared, prepared.plan, request, database
        self._secrets = take_secrets(self._plan.needs.secrets)
        self._masker = Secrets(self._secrets.values())
        if any(self._masker.conceal_exact(text) != text for text in request.variables.values()):
            raise BadInputError(
                "A --set value holds a secret, and would be stored. Use ${secret.NAME} there."
            )
        self._runs = Runs(database)
        self._note_missing_reset()
        with database.transaction():
            self._run = self._runs.begin(self._plan.job.name, prepared.choices, prepared.earlier)
            if self._plan.batch:
                remember_keying(database, self._plan.job.name, self._plan.batch)
        self._ledger = Ledger(database, self._run)
        self._save_after = time.monotonic() + SAVE_EVERY
        trace_of(self._run.folder, OUTSIDE_ROWS).unlink(missing_ok=True)

    def work(self, opener: Opener, progress: Progress, crew: Crew | None) -> None:
        assignment = self._assignment()
        for note in self._prepared.notes():
            tell(note)
        if not assignment.waiting and not assignment.uncertain:
            return
        try:
            with progress(len(assignment.waiting)) as show:

                def tick() -> None:
                    show(self._ledger.count_ended())
                    self._save_now_and_then()

                if crew:
                    crew(assignment, tick)
                else:
                    work(assignment, self._database, opener, tell, tick)
        except DeskhandError as error:
            self._runs.halt(self._run.id, error.status, str(error))

    def end(self) -> Ending:
        """Writes the results and the report. The end is recorded last, so that a kill here can be resumed."""
        rows = self._statuses()
        counts = count(rows)
        halted = self._runs.get(self._run.id)
        status, message = _verdict(halted, counts)
        if status == "done" and self._plan.job.rows.group_by and (message := _unentered_lines(rows)):
            status = "failed"
        results = self._run.choices.results
        if results and would_only_erase(Path(results), self._plan, rows):
            tell(f"Nothing was read, so {results} was left alone. It is from an earlier run.")
        elif results:
            try:
                write_results(Path(results), self._plan, rows, self._masker)
            except BadInputError as error:
                status, message = "failed", f"{message}\n{error}".strip()
        run = replace(halted, status=status, message=message, counts=counts, ended=now())
        try:
            write_report(run, self._plan, rows, self._masker)
            prune(self._database, load_settings(Paths.current().settings).reports)
        except (OSError, BadInputError) as error:
            tell(f"The reports couldn't be brought up to date: {error}")
        self._runs.end(run.id, status, message, counts if self._plan.batch else {})
        if status != "done":
            _on_failure(self._plan.job, run)
        uncertain = [
            (row.id, row.entry.number, self._masker.conceal_exact(row.entry.label))
            for row in rows
            if row.entry and row.outcome == "uncertain"
        ]
        return Ending(self._runs.get(run.id), uncertain)

    def _note_missing_reset(self) -> None:
        if not self._plan.job.reset or self._prepared.earlier or self._request.private:
            return
        last = self._runs.last_started(self._plan.job.name)
        if last and (last.ended is None or error_for(last.status) in FINAL):
            tell(f"Run {last.id} was cut short, and may have left a draft open. --resume runs `reset` first.")

    def _provable(self) -> set[str]:
        """Returns the rows that `done_if` can't confuse with a look-alike, or with what --again repeats."""
        job, batch = self._plan.job, self._plan.batch
        if job.done_if is None or batch is None:
            return set()
        repeated = {
            row.key
            for row in self._prepared.rows
            if (
                self._runs.get(row.run) if row.outcome == "uncertain" and row.run else self._run
            ).choices.again
        }
        return batch.told_apart_by(job.done_if_columns) - repeated

    def _assignment(self) -> Assignment:
        job, rows, provable = self._plan.job, self._prepared.rows, self._provable()
        return Assignment(
            job,
            self._run,
            self._run.folder,
            columns=self._plan.batch.ids if self._plan.batch else (),
            waiting=[row.entry for row in rows if row.outcome == "waiting"],
            uncertain=[r.entry for r in rows if r.entry and r.outcome == "uncertain" and r.key in provable],
            provable=provable,
            yes=self._request.yes,
            allow_risky=self._request.allow_risky,
            deadline=deadline_of(job, datetime.now()),
            secrets=self._secrets,
        )

    def _statuses(self) -> list[RowStatus]:
        batch = self._plan.batch
        known = known_rows(self._database, self._plan.job.name, batch) if batch else {}
        return row_statuses(batch, known, self._ledger.attempts(), self._run.id, self._run.choices.again)

    def _save_now_and_then(self) -> None:
        results = self._run.choices.results
        if results in (None, str(STANDARD_STREAM)) or (began := time.monotonic()) < self._save_after:
            return
        if self._plan.batch and results:
            with suppress(BadInputError):  # the last write reports it
                write_results(Path(results), self._plan, self._statuses(), self._masker)
        self._save_after = began + max(SAVE_EVERY, (time.monotonic() - began) / SAVING_SHARE)


def deadline_of(job: Job, start: datetime) -> float | None:
    if job.deadline is None:
        return None
    if isinstance(job.deadline, float):
        return start.timestamp() + job.deadline
    today = datetime.combine(start.date(), job.deadline)
    return (today if today > start else today + timedelta(days=1)).timestamp()


def _verdict(run: Run, counts: dict[str, int]) -> tuple[str, str]:
    if run.status != "running":
        stopped = run.status == StoppedError.status
        return "failed" if counts["uncertain"] and not stopped else run.status, run.message
    if unfinished := counts["failed"] + counts["uncertain"] + counts["waiting"]:
        return "failed", f"{counted(unfinished, 'row')} failed or stayed uncertain."
    return "done", ""


def _unentered_lines(rows: list[RowStatus]) -> str:
    """Describes the finished groups that have changed, since a new line must not be lost in silence."""
    if not (changed := [row.entry for row in rows if row.entry and row.message == EDITED]):
        return ""
    return (
        f"{counted(len(changed), 'finished group')} now had other rows, which were not entered; the first is "
        f"at row {changed[0].number}.\nMake the change in the app, then take the group out of the file."
    )


def _on_failure(job: Job, run: Run) -> None:
    if job.on_failure is None:
        return
    facts = {
        "JOB": run.name,
        "RUN": run.id,
        "STATUS": run.status,
        "MESSAGE": run.message,
        "REPORT": run.report,
    }
    try:
        subprocess.run(
            job.on_failure.value("on_failure", Scope(run.began, {}, run.choices.variables)),
            cwd=job.file.parent,
            env=os.environ
            | {f"DESKHAND_{name}": str(fact).replace("\0", "") for name, fact in facts.items()},
            stdin=subprocess.DEVNULL,
            stdout=2,
            timeout=ON_FAILURE_TIMEOUT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        tell(f"{job.on_failure.place}: `on_failure` failed too: {error}")
