"""Runs a Python script's loop over rows as a job: with the ledger, retries, results and report."""

from __future__ import annotations

import itertools
import json
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Annotated, Literal, NoReturn

from pydantic import Field

from deskhand.core.command import Command, Reply
from deskhand.core.diagnostics import Mistakes, SourceLocation, quoted, suggestion, tell
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, error_for
from deskhand.core.targets import Spec, WindowTitle, Words
from deskhand.ipc.session import Session
from deskhand.jobs.file.analysis import Needs
from deskhand.jobs.file.filters import column_id
from deskhand.jobs.file.grammar import Retries, RowOptions
from deskhand.jobs.file.job import Job, StepTemplate
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.plan import Plan
from deskhand.jobs.request import Request
from deskhand.jobs.rows.batch import Entry, batch_of, read_batch
from deskhand.jobs.rows.table import Record, Table, problem_of, raw_of
from deskhand.jobs.run.interpreter import SkippedError, StepError
from deskhand.jobs.run.row_state import RowState
from deskhand.jobs.run.runner import Ending, begin_run
from deskhand.jobs.run.worker import Assignment, RowLedger, Worker, claimed

PACKAGE = Path(__file__).parents[2]
GIVEN_ROWS = Path("<rows>")
ENDED = "This run has ended. Call `rows` again to go on."
OUTSIDE_WITH = "A row's steps go inside `with row:`, which records its outcome."


class ScriptSettings(Spec):
    name: Annotated[Words, Field(max_length=200)]
    rows: RowOptions
    commit: Literal["first_input", "marked"]
    retries: Retries
    on_row_failure: Literal["stop", "continue"]


class Script:
    """Stands for a job file. `given` are the rows, unless they are in a file."""

    def __init__(
        self,
        settings: ScriptSettings,
        given: Iterable[Mapping[str, object]] | None,
        reset: Callable[[], object] | None,
        window: WindowTitle | None,
    ) -> None:
        self.given, self.reset, self.window = given, reset, window
        self.marks_commit, file = settings.commit == "marked", calling_line().file
        goes_on, name = settings.on_row_failure == "continue", " ".join(settings.name.split())
        self.job = Job(
            name, file, (file,), settings.rows, go_on_after_failure=goes_on, retries=settings.retries
        )

    def checked(self, rows: Path | None, variables: Mapping[str, str]) -> Plan:
        mistakes, options = Mistakes(), self.job.rows
        if self.given is None:
            assert rows is not None
            batch = read_batch(rows, self.job, [], mistakes)
        else:
            table = _table_of(list(self.given), [name for name in (options.key, options.group_by) if name])
            batch = batch_of(table, options, mistakes)
        mistakes.refuse()
        return Plan(self.job, Needs(), batch, variables)


def _table_of(rows: list[Mapping[str, object]], needed: list[str]) -> Table:
    if not all(isinstance(row, Mapping) for row in rows):
        raise BadInputError("Rows are a file's path, or dicts of cells by column.")
    columns = list(dict.fromkeys(name for row in rows for name in row)) or list(dict.fromkeys(needed))
    ids = [column_id(str(name)) for name in columns]
    if len(set(ids)) < len(ids):
        raise BadInputError("Two columns differ only in case or spacing. Rename one.")
    for name in needed:
        if column_id(name) not in ids:
            raise BadInputError(f"The rows have no column {quoted(name)}. {suggestion(name, ids)}")
    records = [Record(n, [_text(row.get(name)) for name in columns]) for n, row in enumerate(rows, 1)]
    return Table(GIVEN_ROWS, tuple(map(str, columns)), records)


def _text(value: object) -> str:
    return "" if value is None else str(value)


def calling_line(stack: Iterable[tuple[FrameType, int]] | None = None) -> SourceLocation:
    """Returns the script's line that called Deskhand, in a traceback or else in the calls under way."""
    frames = stack or reversed(list(traceback.walk_stack(sys._getframe())))
    places = [SourceLocation(Path(frame.f_code.co_filename), line) for frame, line in frames]
    runs = [list(run) for ours, run in itertools.groupby(places, _is_ours) if not ours]
    return runs[0 if stack else -1][-1] if runs else places[-1]


def _is_ours(place: SourceLocation) -> bool:
    return PACKAGE in place.file.parents or place.file.name == "contextlib.py"


class _ScriptWorker(Worker):
    def __init__(self, script: Script, assignment: Assignment, ledger: RowLedger, session: Session) -> None:
        super().__init__(assignment, ledger, session, tell)
        self._script, self._has_commit = script, script.marks_commit

    def undo(self) -> None:
        try:
            if self._script.reset:
                self._script.reset()
        except Exception as error:
            raise _blamed(error, self._script.window) from error


def _blamed(error: BaseException, window: WindowTitle | None) -> StepError:
    """Returns any exception as the failure of the script's line that it came through."""
    line = calling_line(traceback.walk_tb(error.__traceback__))
    if isinstance(error, KeyboardInterrupt | SystemExit):
        error = StoppedError("Interrupted.")
    if not isinstance(error, DeskhandError):
        error = DeskhandError(f"{type(error).__name__}: {error}", says_if_sent=True)
    return StepError(StepTemplate("script", line, {}), error, window)


class ScriptRun:
    """Hands a script one try at a row after another."""

    def __init__(self, script: Script, request: Request, session: Session, secrets: Sequence[str]) -> None:
        self._script, self._open = script, ExitStack()
        self._runner = self._open.enter_context(
            begin_run(script, request, {str(n): text for n, text in enumerate(secrets)})
        )
        self._assignment = self._runner.assignment()
        self._worker = _ScriptWorker(script, self._assignment, self._runner.ledger, session)
        self._current: tuple[Scope, RowState] | None = None
        self._handed_out = self._closed = self._warned = False
        self._left = len(self._assignment.waiting)
        self.columns = self._runner.plan.batch.columns if self._runner.plan.batch else ()
        self._positions = {column_id(name): at for at, name in enumerate(self.columns)}
        self.report = self._assignment.run.report
        self.ending: Ending | None = None
        # The columns that earlier runs gave the results stay in them.
        for row in self._runner.statuses():
            self._add_columns(json.loads(row.output)["variables"] if row.output else ())

    def tries(self) -> Generator[tuple[Entry, AbstractContextManager[dict[str, object]]], None, None]:
        """Yields each row with a context that records its outcome. Raises unless the run ends as done."""
        if self._closed:
            raise BadInputError(ENDED)
        try:
            for entry in claimed(self._worker, self._assignment, self._runner.database):
                assert entry is not None
                for attempt in self._worker.attempts(entry):
                    self._handed_out = True
                    yield entry, self._recorded(attempt)
                    if self._handed_out:
                        raise BadInputError(OUTSIDE_WITH)
                    if self._closed:
                        raise BadInputError(ENDED)
                self._runner.save_now_and_then()
        except DeskhandError as error:
            self.close(error)
            raise
        finally:
            self.close()
        if self.ending and (run := self.ending.run).status != "done":
            raise error_for(run.status)(run.message, fix=f"Report: {run.report}")

    def cell(self, entry: Entry, column: str, *, raw: bool = False) -> str:
        """Returns a row's cell, or the one that the rows of a group share."""
        if (at := self._positions.get(column_id(column))) is None:
            raise KeyError(column)
        cell = entry.cells[at]
        if problem := problem_of(cell, raw=raw):
            raise BadInputError(f"{quoted(column)} {problem}.")
        if any(record.cells[at].strip() not in ("", cell.strip()) for record in entry.records):
            raise BadInputError(
                f"{quoted(column)} differs within the group. Take it from each of `row.lines`."
            )
        return str(raw_of(cell) if raw else cell)

    def make_way(self) -> None:
        """Ends this run before another on the same desktop."""
        if self._current:
            raise BadInputError("Loops over `rows` can't be nested. Use `group_by` and `row.lines`.")
        self.close()

    def perform(self, command: Command, commit: bool) -> Reply | None:
        """Performs a command as a step of the row under way. Returns None if there is no such row."""
        if self._current is None:
            if self._handed_out:
                raise BadInputError(OUTSIDE_WITH)
            return None
        scope, state = self._current
        step = StepTemplate(command.action, calling_line(), {}, commit=commit)
        reply = self._worker.interpreter.send(step, scope, state, command)
        if commit:
            state.commit()
        return reply

    def commit(self) -> None:
        state = self._state()
        state.commit()
        state.commit_unused, state.confirms_next = False, True

    def skip(self, reason: str) -> NoReturn:
        self._worker.interpreter.skip(reason, self._state())

    def close(self, error: DeskhandError | None = None) -> None:
        """Ends the run, and writes its results and report."""
        if not self._closed:
            self._closed, self._handed_out = True, False
            with self._open:
                if error or self._left:
                    self._runner.halt(error or StoppedError("The script left its loop early."))
                self.ending = self._runner.end()

    def _state(self) -> RowState:
        if self._current is None:
            raise BadInputError(OUTSIDE_WITH)
        return self._current[1]

    def _add_columns(self, names: Iterable[str]) -> None:
        known = self._script.job.variables
        known += [name for name in names if name not in known]

    @contextmanager
    def _recorded(
        self, attempt: AbstractContextManager[tuple[Scope, RowState]]
    ) -> Iterator[dict[str, object]]:
        self._handed_out, fault = False, None
        try:
            with attempt as (scope, state):
                self._current, results = (scope, state), dict[str, object]()
                try:
                    yield results
                except SkippedError:
                    raise
                except BaseException as error:
                    fault = error
                    raise _blamed(error, self._script.window) from error
                finally:
                    self._current = None
                    scope.variables.update({str(name): _text(value) for name, value in results.items()})
                    self._add_columns(scope.variables)
                if self._script.marks_commit and state.input_sent and not state.committed:
                    self._warn_of_missing_commit()
        except DeskhandError as error:
            self.close(error)
            if fault is None or isinstance(fault, DeskhandError):
                raise
            raise fault from None
        self._left -= not self._worker.will_retry

    def _warn_of_missing_commit(self) -> None:
        if not self._warned:
            self._warned = True
            tell(
                "Warning: a row sent input and ended with no commit, so a failed row could be stored twice. "
                "Give the step that stores it `commit=True`."
            )
