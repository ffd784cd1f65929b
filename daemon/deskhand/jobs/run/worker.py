"""Works rows on one desktop: runs the setup, enters each row, and recovers from a failure."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from deskhand.core.errors import (
    DeclinedError,
    DeskhandError,
    ExpiredError,
    NoDesktopError,
    StoppedError,
    translate_errors,
)
from deskhand.core.polling import tries
from deskhand.core.secrets import Secrets
from deskhand.core.sqlite import Database
from deskhand.ipc.session import Session
from deskhand.jobs.file.commits import may_commit
from deskhand.jobs.file.filters import as_result
from deskhand.jobs.file.job import Job
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.plan import rows_of
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.run.interpreter import Interpreter, SkippedError, StepError
from deskhand.jobs.run.ledger import Ledger
from deskhand.jobs.run.row_state import RowState
from deskhand.jobs.run.row_status import NO_ROWS_KEY
from deskhand.jobs.run.runs import Run, Runs
from deskhand.jobs.run.stepping import Stepper
from deskhand.jobs.run.trace import OUTSIDE_ROWS, Tracer

Opener = Callable[..., AbstractContextManager[Session]]
"""`open_session`, or a stand-in for it."""

# After one of these no more input may be sent, not even a reset.
FINAL = (DeclinedError, ExpiredError, NoDesktopError, StoppedError)
MAX_UNCERTAIN_IN_A_ROW = 5
STOP_POLL = 0.5


@dataclass(frozen=True)
class Assignment:
    """What a worker needs to know of its run."""

    job: Job
    run: Run
    folder: Path
    """Where the pictures of failures go."""
    columns: Sequence[str]
    waiting: Sequence[Entry | None]
    uncertain: Sequence[Entry]
    """Those that `done_if` may settle."""
    provable: Collection[str]
    """The keys of the rows for which `done_if` can only mean that row."""
    yes: bool
    allow_risky: bool
    deadline: float | None
    secrets: Mapping[str, str] = field(repr=False)
    stepping: bool = False


class RowLedger(Protocol):
    """Where a worker records its rows. `Ledger` is the local one, and documents the methods."""

    def commit(self, entry: Entry) -> None: ...
    def withdraw(self, entry: Entry) -> bool: ...
    def finish(self, key: str, entry: Entry | None, output: str) -> None: ...
    def fail(self, key: str, output: str, message: str) -> bool: ...
    def leave_out(self, key: str, output: str, reason: str) -> None: ...
    def settle_as_done(self, entry: Entry) -> None: ...


def work(
    assignment: Assignment,
    database: Database,
    opener: Opener,
    tell: Callable[[str], None],
    after_row: Callable[[], None] = lambda: None,
) -> None:
    """Works the rows that no other worker has claimed. Whatever ends it early halts the run."""
    run, secrets = assignment.run, list(assignment.secrets.values())
    began = run.began.timestamp()
    try:
        with (
            translate_errors(),
            opener(
                yes=assignment.yes, allow_risky=assignment.allow_risky, secrets=secrets, began=began
            ) as held,
        ):
            worker = Worker(assignment, Ledger(database, run), held, tell)
            for entry in claimed(worker, assignment, database):
                worker.take(entry)
                after_row()
    except DeskhandError as error:
        Runs(database).halt(run.id, error.status, Secrets(secrets).conceal(str(error)))


def claimed(worker: Worker, assignment: Assignment, database: Database) -> Iterator[Entry | None]:
    """Sets the worker up, then claims and yields one row after another until the run is halted."""
    run, runs = assignment.run, Runs(database)
    runs.remember(run.id, replace(run.choices, variables=worker.set_up()))
    for entry in assignment.waiting:
        if runs.is_halted(run.id):
            return
        worker.interpreter.require_time()
        if Ledger(database, run).claim(entry.key if entry else NO_ROWS_KEY):
            yield entry


class Worker:
    """Runs a job's parts in one session. Its methods raise when the run must halt."""

    def __init__(
        self, assignment: Assignment, ledger: RowLedger, session: Session, tell: Callable[[str], None]
    ) -> None:
        self._assignment, self._ledger, self._session, self._tell = assignment, ledger, session, tell
        self._job, self._run = job, run = assignment.job, assignment.run
        self._masker = Secrets(assignment.secrets.values())
        self._tracer = Tracer(session, assignment.folder, self._masker, tell)
        self._scope = Scope(run.began, assignment.secrets, dict(run.choices.variables))
        pause = Stepper(session, not assignment.yes, self._masker, tell) if assignment.stepping else None
        self.interpreter = Interpreter(
            session, job.interruptions, not assignment.yes, assignment.deadline, self._tracer, pause
        )
        self.will_retry = False
        """Whether the last try at a row is followed by another."""
        self._has_commit = may_commit(job.steps)
        self._uncertain_in_a_row = 0
        self._warned_of: set[object] = set()

    def set_up(self) -> dict[str, str]:
        """Runs the setup and tries `done_if` on uncertain rows. Returns the variables that may be stored."""
        self._tracer.begin(OUTSIDE_ROWS)
        # An app that isn't open has nothing to undo.
        if self._run.resumed and (failure := self._reset()) and self.interpreter.is_open(failure.window):
            raise self._halt(failure)
        try:
            self.interpreter.perform(self._job.setup, self._scope, RowState())
        except StepError as error:
            raise self._halt(error) from error
        if self._assignment.uncertain:
            # The run before may have left a row's draft open, which shows its cells too.
            if not self._run.resumed and (failure := self._reset()):
                self._tell(f"`done_if` wasn't tried, as the reset failed. {self._explain(failure)}")
            else:
                for entry in self._assignment.uncertain:
                    self._try_to_settle(entry)
        texts = {name: text for name, text in self._scope.variables.items() if isinstance(text, str)}
        return {name: text for name, text in texts.items() if self._masker.conceal_exact(text) == text}

    def take(self, entry: Entry | None) -> None:
        """Runs the steps for one row, or once for a job without rows, and records the outcome."""
        for attempt in self.attempts(entry):
            with attempt as (scope, state):
                self.interpreter.perform(self._job.steps, scope, state)

    def attempts(self, entry: Entry | None) -> Iterator[AbstractContextManager[tuple[Scope, RowState]]]:
        """Yields a context for each try at a row. Its body does the steps; it records how they ended."""
        masked = entry and replace(entry, label=self._masker.conceal_exact(entry.label))
        for retries_left in range(self._job.retries.max, -1, -1):
            self.will_retry = False
            yield self._attempt(masked, retries_left)
            if not self.will_retry:
                return

    def undo(self) -> None:
        """Takes the app back to where a row starts."""
        self.interpreter.perform(self._job.reset, self._scope, RowState())

    @contextmanager
    def _attempt(self, entry: Entry | None, retries_left: int) -> Iterator[tuple[Scope, RowState]]:
        def commit() -> None:
            if entry:
                self._ledger.commit(entry)
            self._tracer.committed()

        key, scope, state = entry.key if entry else NO_ROWS_KEY, self._scope_of(entry), RowState(commit)
        if entry or self._job.retries.max:
            state.commits_at_first_input, state.awaits_commit_step = not self._has_commit, self._has_commit
        self._tracer.begin(key)
        try:
            yield scope, state
        except SkippedError as skipped:
            self._ledger.leave_out(key, self._output(entry, scope, state), self._masker.conceal(str(skipped)))
            if state.input_sent and (failure := self._reset()):
                raise self._halt(failure) from None
        except StepError as failure:
            withdrawn = state.commit_unused and (entry is None or self._ledger.withdraw(entry))
            error, output = self._explain(failure, entry), self._output(entry, scope, state)
            if retries_left and (withdrawn or not state.committed) and not isinstance(error, FINAL):
                try:
                    self._tracer.failed(error, failure.window, key)
                    self._prepare_retry(error, retries_left)
                except DeskhandError:
                    self._ledger.fail(key, output, str(error))
                    raise
                return
            uncertain = self._ledger.fail(key, output, str(error))
            self._tracer.failed(error, failure.window, key)
            if entry is None or isinstance(error, FINAL):
                raise error from failure
            self._recover(entry, error, uncertain)
        else:
            self._ledger.finish(key, entry, self._output(entry, scope, state))
            self._tracer.done(key)
            self._warn_of_unproven(state)
            self._uncertain_in_a_row = 0

    def _warn_of_unproven(self, state: RowState) -> None:
        for place, doubt, _ in state.unproven:
            if place not in self._warned_of:
                self._warned_of.add(place)
                self._tell(self._masker.conceal(f"Warning: {place}: {doubt}"))

    def _prepare_retry(self, error: DeskhandError, retries_left: int) -> None:
        retries = self._job.retries
        self._tell(
            f"{error.problem} Retry {retries.max - retries_left + 1} of {retries.max} in {retries.wait:g} s."
        )
        if failure := self._reset():
            raise self._halt(failure)
        for _ in tries(retries.wait, min(STOP_POLL, retries.wait)):
            self.interpreter.require_time()
            self.interpreter.require_going()
        self.will_retry = True

    def _reset(self) -> StepError | None:
        """Runs `reset`, and returns its failure if the run could survive it."""
        try:
            self.undo()
        except StepError as failure:
            if isinstance(failure.error, FINAL):
                raise self._halt(failure) from failure
            return failure
        return None

    def _recover(self, entry: Entry, error: DeskhandError, uncertain: bool) -> None:
        if failure := self._reset():
            self._tell(str(error))
            raise self._halt(failure)
        # Only after the reset: a draft that is still open shows the row's cells too.
        if uncertain and self._try_to_settle(entry):
            self._uncertain_in_a_row = 0
            return
        self._uncertain_in_a_row += uncertain
        if not self._job.go_on_after_failure:
            raise error
        self._tell(str(error))
        if self._uncertain_in_a_row >= MAX_UNCERTAIN_IN_A_ROW:
            raise DeskhandError(
                f"{MAX_UNCERTAIN_IN_A_ROW} rows failed after their commit with none done in between, so the "
                "rest were left alone.",
                fix="Mend the step that fails, then go on with --resume.",
            )

    def _try_to_settle(self, entry: Entry) -> bool:
        """Marks the row done if `done_if` holds. If it doesn't, the row may only be out of view."""
        if (done_if := self._job.done_if) is None or entry.key not in self._assignment.provable:
            return False
        try:
            command = done_if.expectation("done_if", self._scope_of(entry))
            self._session.perform(command)
        except FINAL:
            raise
        except DeskhandError:
            return False
        if not self.interpreter.is_open(command.window):  # everything is `gone` from a closed app
            return False
        self._ledger.settle_as_done(entry)
        self._tell(f"Row {entry.number} was uncertain, and `done_if` shows that it is done.")
        return True

    def _scope_of(self, entry: Entry | None) -> Scope:
        return (
            self._scope.for_row(*rows_of(entry, self._assignment.columns)) if entry else self._scope.for_row()
        )

    def _output(self, entry: Entry | None, scope: Scope, state: RowState) -> str:
        """Returns what the row read, as the JSON that the ledger keeps."""

        def masked(values: Mapping[str, object]) -> dict[str, str]:
            return self._masker.conceal_cells({name: as_result(value) for name, value in values.items()})

        variables = {name: scope.variables[name] for name in self._job.variables if name in scope.variables}
        table = [[masked(row.cells), row.clipped, row.doubtful] for row in state.table_rows]
        output: dict[str, object] = {"variables": masked(variables), "table": table}
        if entry and (self._job.rows.group_by or any(line.read for line in scope.group)):
            keys = entry.line_keys(self._assignment.columns)
            if read := {
                key: masked(line.read) for key, line in zip(keys, scope.group, strict=True) if line.read
            }:
                output["lines"] = read
            if self._job.rows.group_by:
                output["entered"] = keys
        if doubts := [doubt for _, doubt, at_commit in state.unproven if at_commit]:
            output["unproven"] = self._masker.conceal(" ".join(dict.fromkeys(doubts)))
        return json.dumps(output)

    def _explain(self, failure: StepError, entry: Entry | None = None) -> DeskhandError:
        """Returns a step's error with its line and row, and whether input was sent."""
        error = failure.error.reworded(str)
        row = f", row {entry.number}" if entry else ""
        error.problem = f"{failure.step.place}{row}: {error.problem}"
        if not error.says_if_sent and (error.input_sent or not isinstance(error, StoppedError)):
            error.problem += " Input was sent." if error.input_sent else " This step sent no input."
        if error.cause == "risky":
            error.fix = "To allow this step alone, add `risky: allow` to it."
        return error.reworded(self._masker.conceal)

    def _halt(self, failure: StepError) -> DeskhandError:
        """Traces a failure of the setup or a reset, and returns the error that ends the run."""
        error = self._explain(failure)
        self._tracer.failed(error, failure.window, OUTSIDE_ROWS)
        return error
