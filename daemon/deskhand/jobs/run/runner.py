"""Takes a run from its checks to its results and report."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from deskhand.core.diagnostics import counted, tell
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, error_for, translate_errors
from deskhand.core.files import STANDARD_STREAM
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.core.settings import load_settings
from deskhand.core.sqlite import Database
from deskhand.jobs.file.job import Job
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.request import Request
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.history import prune
from deskhand.jobs.run.ledger import Ledger, known_rows, remember_keying
from deskhand.jobs.run.preparation import Prepared, Source, prepare, take_secrets, withdraw_secrets
from deskhand.jobs.run.report import write_report
from deskhand.jobs.run.results import would_only_erase, write_results
from deskhand.jobs.run.row_status import EDITED, RowStatus, count, row_statuses
from deskhand.jobs.run.runs import Run, Runs, now, only_run_of
from deskhand.jobs.run.trace import OUTSIDE_ROWS, trace_of
from deskhand.jobs.run.worker import FINAL, Assignment, Opener, work
from deskhand.jobs.temporal.offers import require_none_out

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
    draft: Source,
    request: Request,
    opener: Opener,
    progress: Progress,
    crew: Crew | None = None,
) -> Ending:
    """Runs a job. Raises only for what is found before the run begins; the rest is in the ending."""
    with begin_run(draft, request) as runner:
        runner.work(opener, progress, crew)
        return runner.end()


@contextmanager
def begin_run(
    draft: Source,
    request: Request,
    secrets: Mapping[str, str] | None = None,
    collect_rows: Callable[[Database, str], None] = require_none_out,
) -> Iterator[Runner]:
    """Checks a run and records its start, under the job's lock. `on_failure` hears of a refusal too."""
    with ExitStack() as held:
        try:
            with translate_errors():
                held.enter_context(only_run_of(draft.job.name))
                collect_rows(database := held.enter_context(open_database()), draft.job.name)
                prepared = prepare(draft, request, database)
                prepared.plan.require_rows()
                secrets = take_secrets(prepared.plan.needs.secrets) if secrets is None else secrets
                runner = Runner(prepared, request, database, secrets)
        except DeskhandError as error:
            if draft.job.on_failure and not isinstance(error, StoppedError):
                message = Secrets([*withdraw_secrets().values(), *(secrets or {}).values()]).conceal(
                    str(error)
                )
                facts = {"RUN": "", "STATUS": error.status, "MESSAGE": message, "REPORT": ""}
                _on_failure(draft.job, Scope(now(), {}, request.variables), facts)
            raise
        yield runner


class Runner:
    """A run that has begun."""

    def __init__(
        self, prepared: Prepared, request: Request, database: Database, secrets: Mapping[str, str]
    ) -> None:
        self._prepared, self.plan, self._request, self.database = prepared, prepared.plan, request, database
        self._secrets, self._masker = secrets, Secrets(secrets.values())
        if any(self._masker.conceal_exact(text) != text for text in request.variables.values()):
            raise BadInputError(
                "A --set value holds a secret, and would be stored. Use ${secret.NAME} there."
            )
        self._runs = Runs(database)
        self._note_missing_reset()
        with database.transaction():
            self._run = self._runs.begin(self.plan.job.name, prepared.choices, prepared.earlier)
            if self.plan.batch:
                remember_keying(database, self.plan.job.name, self.plan.batch)
        self._run.folder.mkdir(exist_ok=True)  # which shows that there was a ledger, should that get lost
        trace_of(self._run.folder, OUTSIDE_ROWS).unlink(missing_ok=True)
        self.ledger = Ledger(database, self._run)
        self._fault: DeskhandError | None = None
        # An older file must not pass for this run's, however the run ends.
        replaces = prepared.chosen and prepared.choices.results and Path(prepared.choices.results).exists()
        if replaces:
            self._save()
        self._save_after = time.monotonic() + SAVE_EVERY
        for note in prepared.notes():
            tell(self._masker.conceal_exact(note))

    def work(self, opener: Opener, progress: Progress, crew: Crew | None) -> None:
        assignment = self.assignment()
        if not assignment.waiting and not assignment.uncertain:
            return
        try:
            with progress(len(assignment.waiting)) as show:

                def tick() -> None:
                    show(self.ledger.count_ended())
                    self.save_now_and_then()

                if crew:
                    crew(assignment, tick)
                else:
                    work(assignment, self.database, opener, tell, tick)
        except DeskhandError as error:
            self.halt(error)

    def halt(self, error: DeskhandError) -> None:
        self._fault = self._fault or error.reworded(self._masker.conceal)
        with suppress(DeskhandError):  # the ledger's disk may be full, and the results must still be written
            self._runs.halt(self._run.id, self._fault.status, str(self._fault))

    def end(self) -> Ending:
        """Writes the results and the report. The end is recorded last, so that a kill here can be resumed."""
        rows = self.statuses()
        status, message = self._verdict(halted := self._runs.get(self._run.id), rows)
        results = self._run.choices.results
        if results and would_only_erase(Path(results), self.plan, rows):
            tell(f"Nothing was read, so {results} was left alone. It is from an earlier run.")
        elif results:
            try:
                write_results(Path(results), self.plan, rows, self._masker)
            except BadInputError as error:
                status, message = "failed", f"{message}\n{error}".strip()
        run = replace(halted, status=status, message=message, counts=count(rows), ended=now())
        try:
            write_report(run, self.plan, rows, self._masker)
            prune(self.database, load_settings(Paths.current().settings).reports)
        except StoppedError:
            raise
        except (OSError, DeskhandError) as error:
            tell(f"The reports couldn't be brought up to date: {error}")
        run = run if self.plan.batch else replace(run, counts={})
        try:
            self._runs.end(run.id, status, message, run.counts)
        except DeskhandError as error:
            if status == "done":
                run = replace(run, status=error.status, message=str(error))
        if run.status != "done":
            facts = {"RUN": run.id, "STATUS": run.status, "MESSAGE": run.message, "REPORT": run.report}
            _on_failure(self.plan.job, Scope(run.began, {}, run.choices.variables), facts)
        uncertain = [
            (row.id, row.entry.number, self._masker.conceal_exact(row.entry.label))
            for row in rows
            if row.entry and row.outcome == "uncertain"
        ]
        return Ending(run, uncertain)

    def _verdict(self, run: Run, rows: list[RowStatus]) -> tuple[str, str]:
        status, message = run.status, run.message
        if status == "running" and self._fault:
            status, message = self._fault.status, str(self._fault)
        if status != "running":
            uncertain = any(row.outcome == "uncertain" for row in rows)
            return "failed" if uncertain and status != StoppedError.status else status, message
        chosen = {row.key for row in self._prepared.chosen}
        counts = count(row for row in rows if row.outcome != "waiting" or row.key in chosen)
        if unfinished := counts["failed"] + counts["uncertain"] + counts["waiting"]:
            return "failed", f"{counted(unfinished, 'row')} failed or stayed uncertain."
        message = _unentered_lines(rows) if self.plan.job.rows.group_by else ""
        return "failed" if message else "done", message

    def _note_missing_reset(self) -> None:
        if not self.plan.job.reset or self._prepared.earlier or self._request.private:
            return
        last = self._runs.last_started(self.plan.job.name)
        if last and (last.ended is None or error_for(last.status) in FINAL):
            tell(f"Run {last.id} was cut short, and may have left a draft open. --resume runs `reset` first.")

    def _provable(self) -> set[str]:
        """Returns the rows that `done_if` can't confuse with a look-alike, or with what --again repeats."""
        job, batch = self.plan.job, self.plan.batch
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

    def assignment(self) -> Assignment:
        job, rows, provable = self.plan.job, self._prepared.rows, self._provable()
        return Assignment(
            job,
            self._run,
            self._run.folder,
            columns=self.plan.batch.ids if self.plan.batch else (),
            waiting=[row.entry for row in self._prepared.chosen],
            uncertain=[r.entry for r in rows if r.entry and r.outcome == "uncertain" and r.key in provable],
            provable=provable,
            yes=self._request.yes,
            allow_risky=self._request.allow_risky,
            deadline=deadline_of(job, datetime.now()),
            secrets=self._secrets,
            stepping=self._request.step,
        )

    def statuses(self) -> list[RowStatus]:
        batch = self.plan.batch
        known = known_rows(self.database, self.plan.job.name, batch) if batch else {}
        return row_statuses(batch, known, self.ledger.attempts(), self._run.id, self._run.choices.again)

    def save_now_and_then(self) -> None:
        if (began := time.monotonic()) >= self._save_after:
            self._save()
            self._save_after = began + max(SAVE_EVERY, (time.monotonic() - began) / SAVING_SHARE)

    def _save(self) -> None:
        if self.plan.batch and (results := self._run.choices.results) and Path(results) != STANDARD_STREAM:
            with suppress(BadInputError):  # the last write reports it
                write_results(Path(results), self.plan, self.statuses(), self._masker)


def deadline_of(job: Job, start: datetime) -> float | None:
    if job.deadline is None:
        return None
    if isinstance(job.deadline, float):
        return start.timestamp() + job.deadline
    today = datetime.combine(start.date(), job.deadline)
    return (today if today > start else today + timedelta(days=1)).timestamp()


def _unentered_lines(rows: list[RowStatus]) -> str:
    """Describes the finished groups that have changed, since a new line must not be lost in silence."""
    if not (changed := [row.entry for row in rows if row.entry and row.message == EDITED]):
        return ""
    return (
        f"{counted(len(changed), 'finished group')} now had other rows, which were not entered; the first is "
        f"at row {changed[0].number}.\nMake the change in the app, then take the group out of the file."
    )


def _on_failure(job: Job, scope: Scope, facts: Mapping[str, object]) -> None:
    if job.on_failure is None:
        return
    told = {
        f"DESKHAND_{name}": str(fact).replace("\0", "") for name, fact in {"JOB": job.name, **facts}.items()
    }
    try:
        subprocess.run(
            job.on_failure.value("on_failure", scope),
            cwd=job.file.parent,
            env=os.environ | told,
            stdin=subprocess.DEVNULL,
            stdout=2,
            timeout=ON_FAILURE_TIMEOUT,
            check=True,
        )
    # A job that was refused for its mistakes may have some in these arguments.
    except (OSError, subprocess.SubprocessError, BadInputError, KeyError) as error:
        tell(f"{job.on_failure.place}: `on_failure` failed too: {error}")
