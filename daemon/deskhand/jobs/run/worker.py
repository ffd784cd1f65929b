"""One desktop's part in a run: the setup, then rows for as long as any are unclaimed."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from deskhand.core.errors import (
    DeclinedError,
    DeskhandError,
    ExpiredError,
    NoDesktopError,
    StoppedError,
    translate_errors,
)
from deskhand.core.secrets import Secrets
from deskhand.core.sqlite import Database
from deskhand.jobs.file.job import Job
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.run.interpreter import Interpreter, RowState, StepError, may_commit
from deskhand.jobs.run.ledger import Ledger
from deskhand.jobs.run.row_status import ONLY_TURN
from deskhand.jobs.run.runs import Run, Runs, picture_of

if TYPE_CHECKING:
    from deskhand.ipc.session import Session

Opener = Callable[..., AbstractContextManager["Session"]]
"""`open_session`, or a stand-in for it."""

# After one of these no more input may be sent, not even a reset.
FINAL = (DeclinedError, ExpiredError, NoDesktopError, StoppedError)
MAX_UNCERTAIN_IN_A_ROW = 5
MAX_PICTURES = 200
OUTSIDE_ROWS = "run"
"""The key of the picture of a failure in the setup or a reset."""


@dataclass(frozen=True)
class Assignment:
    job: Job
    run: Run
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


def work(
    assignment: Assignment,
    database: Database,
    opener: Opener,
    tell: Callable[[str], None],
    after_row: Callable[[], None] = lambda: None,
) -> None:
    """Whatever ends it early is recorded as the run's halt."""
    run, secrets = assignment.run, assignment.secrets
    try:
        with (
            translate_errors(),
            opener(
                yes=assignment.yes,
                allow_risky=assignment.allow_risky,
                secrets=list(secrets.values()),
                began=run.began.timestamp(),
            ) as session,
        ):
            _Shift(assignment, database, session, tell).work(after_row)
    except DeskhandError as error:
        Runs(database).halt(run.id, error.status, Secrets(secrets.values()).conceal(str(error)))


class _Shift:
    def __init__(
        self, assignment: Assignment, database: Database, session: Session, tell: Callable[[str], None]
    ) -> None:
        self._assignment, self._session, self._tell = assignment, session, tell
        self._job, self._run = job, run = assignment.job, assignment.run
        self._ledger, self._runs = Ledger(database, run), Runs(database)
        self._masker = Secrets(assignment.secrets.values())
        self._scope = Scope(run.began, assignment.secrets, dict(run.choices.variables))
        self._performer = Interpreter(session, job.interruptions, not assignment.yes, assignment.deadline)
        self._has_commit = may_commit(job.steps)
        self._uncertain_in_a_row = self._pictures = 0

    def work(self, after_row: Callable[[], None]) -> None:
        try:
            self._prepare()
            for entry in self._assignment.waiting:
                if self._runs.is_halted(self._run.id):
                    return
                self._performer.require_time()
                if self._ledger.claim(entry.key if entry else ONLY_TURN):
                    self._take_turn(entry)
                    after_row()
        except StepError as failure:
            self._runs.halt(self._run.id, failure.error.status, self._account(failure, None))
            self._picture(failure, OUTSIDE_ROWS)

    def _prepare(self) -> None:
        if self._run.resumed:
            try:
                self._performer.perform(self._job.reset, self._scope, RowState())
            except StepError as failure:  # an app that isn't open has nothing to undo
                if isinstance(failure.error, FINAL) or self._performer.window_is_open(failure.window):
                    raise
        self._performer.perform(self._job.setup, self._scope, RowState())
        kept = {
            name: text
            for name, text in self._scope.variables.items()
            if self._masker.conceal_exact(text) == text
        }
        self._runs.remember(self._run.id, replace(self._run.choices, variables=kept))
        if self._assignment.uncertain and (self._run.resumed or self._reset_for_done_if()):
            for entry in self._assignment.uncertain:
                self._try_to_settle(entry)

    def _reset_for_done_if(self) -> bool:
        """The run before may have left a row's draft open, which shows its cells too."""
        try:
            self._performer.perform(self._job.reset, self._scope, RowState())
        except StepError as failure:
            if isinstance(failure.error, FINAL):
                raise
            self._tell(f"`done_if` wasn't tried, as the reset failed. {self._account(failure, None)}")
            return False
        return True

    def _scope_of(self, entry: Entry | None) -> Scope:
        """Each row starts from the setup's variables, so that none can pass for the next row's."""
        rows = {"row": self._by_column(entry.cells)} if entry else {}
        return replace(self._scope, variables=dict(self._scope.variables), rows=rows)

    def _by_column(self, cells: Sequence[str]) -> dict[str, str]:
        return dict(zip(self._assignment.columns, cells, strict=True))

    def _take_turn(self, entry: Entry | None) -> None:
        key, scope, turn = ONLY_TURN, self._scope_of(entry), RowState()
        if entry:
            key, row = entry.key, replace(entry, label=self._masker.conceal_exact(entry.label))
            lines = [self._by_column(record.cells) for record in entry.records]
            entry = row
            turn = RowState(lines, lambda: self._ledger.commit(row), not self._has_commit, self._has_commit)
        picture_of(self._run.id, key).unlink(missing_ok=True)
        try:
            self._performer.perform(self._job.steps, scope, turn)
        except StepError as failure:
            if entry and turn.commit_unused:
                self._ledger.withdraw(entry)
            message = self._account(failure, entry)
            uncertain = self._ledger.fail(key, self._output(entry, scope, turn), message)
            self._picture(failure, key)
            if entry is None or isinstance(failure.error, FINAL):
                self._runs.halt(self._run.id, failure.error.status, message)
            else:
                self._recover(entry, failure.error.status, message, uncertain)
        else:
            self._ledger.finish(key, entry, self._output(entry, scope, turn))
            self._uncertain_in_a_row = 0

    def _recover(self, entry: Entry, status: str, message: str, uncertain: bool) -> None:
        try:
            self._performer.perform(self._job.reset, self._scope, RowState())
        except StepError:
            self._tell(message)
            raise
        # Only after the reset: a draft that is still open shows the row's cells too.
        if uncertain and self._try_to_settle(entry):
            self._uncertain_in_a_row = 0
            return
        self._uncertain_in_a_row += uncertain
        if not self._job.go_on_after_failure:
            self._runs.halt(self._run.id, status, message)
            return
        self._tell(message)
        if self._uncertain_in_a_row >= MAX_UNCERTAIN_IN_A_ROW:
            raise DeskhandError(
                f"{MAX_UNCERTAIN_IN_A_ROW} rows failed after their commit with none done in between, so the "
                "rest were left alone.\nMend the step that fails, then go on with --resume."
            )

    def _try_to_settle(self, entry: Entry) -> bool:
        """A condition that fails proves nothing: the row may only be out of view."""
        if (done_if := self._job.done_if) is None or entry.key not in self._assignment.provable:
            return False
        try:
            command = done_if.expectation("done_if", self._scope_of(entry))
            self._session.perform(command)
        except FINAL:
            raise
        except DeskhandError:
            return False
        if not self._performer.window_is_open(command.window):  # everything is `gone` from a closed app
            return False
        self._ledger.settle_as_done(entry)
        self._tell(f"Row {entry.number} was uncertain, and `done_if` shows that it is done.")
        return True

    def _output(self, entry: Entry | None, scope: Scope, turn: RowState) -> str:
        variables = {name: scope.variables[name] for name in self._job.variables if name in scope.variables}
        table = [[self._masker.conceal_cells(row.cells), row.clipped] for row in turn.tables.rows]
        output: dict[str, object] = {"variables": self._masker.conceal_cells(variables), "table": table}
        if entry and turn.read_for_lines:
            keys = entry.line_keys(self._assignment.columns)
            output["lines"] = {
                keys[n]: self._masker.conceal_cells(read) for n, read in turn.read_for_lines.items()
            }
        return json.dumps(output)

    def _account(self, failure: StepError, entry: Entry | None) -> str:
        error = failure.error
        row = f", row {entry.number}" if entry else ""
        problem = f"{failure.step.place}{row}: {error.problem}"
        if not error.says_if_sent and (error.input_sent or not isinstance(error, StoppedError)):
            problem += " Input was sent." if error.input_sent else " This step sent no input."
        fix = "To allow this step alone, add `risky: allow` to it." if error.cause == "risky" else error.fix
        return self._masker.conceal(str(DeskhandError(problem, fix=fix, candidates=error.candidates)))

    def _picture(self, failure: StepError, key: str) -> None:
        self._pictures += 1
        if self._pictures <= MAX_PICTURES and not isinstance(failure.error, NoDesktopError | StoppedError):
            try:
                self._session.picture(picture_of(self._run.id, key), failure.window, marked=True)
            except StoppedError:
                raise
            except DeskhandError as error:
                self._tell(self._masker.conceal(f"No picture of the failure could be taken: {error}"))
