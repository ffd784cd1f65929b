"""`deskhand worker`: takes rows from a Temporal server, and enters them on this desktop."""

from __future__ import annotations

import asyncio
import math
import queue
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from temporalio import activity
from temporalio.exceptions import ApplicationError, TemporalError

from deskhand.core.diagnostics import quoted, tell
from deskhand.core.errors import (
    BadInputError,
    DeskhandError,
    NoDesktopError,
    StoppedError,
    translate_errors,
)
from deskhand.core.polling import tries
from deskhand.core.secrets import Secrets
from deskhand.jobs.file.job import Job
from deskhand.jobs.plan import Draft
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.run.preparation import take_secrets
from deskhand.jobs.run.runs import Choices, Run, job_id
from deskhand.jobs.run.trace import OUTSIDE_ROWS, shrunk, trace_of
from deskhand.jobs.run.worker import Assignment, Opener, Worker
from deskhand.jobs.temporal.connection import Connection, ServerError, connect, until_answered
from deskhand.jobs.temporal.messages import MAX_MESSAGE_SIZE, Order, Outcome, Start, queue_of
from deskhand.jobs.temporal.workflow import ENTER_ROW, RowWorkflow

# With no row for this long, the desktop is freed for its person and for other jobs.
IDLE_TIMEOUT = 30.0
TICK = 0.2
RECONNECT_PAUSE = 2.0
POLLING = {"max_concurrent_activities": 1, "max_heartbeat_throttle_interval": timedelta(seconds=5)}
HEARTBEATS_A_LEASE = 4
MAX_TRACE_SIZE = 250_000
TOO_LARGE = "What the row read is over 1 MB, which the server doesn't take. Run it without --temporal."
# These are this desktop's trouble. The worker leaves, and the run goes on without it.
OWN_FAULTS = (NoDesktopError, StoppedError)


@dataclass(frozen=True)
class AllowedJob:
    job: Job
    secrets: Mapping[str, str]


def load_jobs(files: Sequence[Path]) -> dict[str, AllowedJob]:
    """Checks the job files and fetches their secrets. Returns them by their task queues."""
    drafts = [(draft, draft.needs()) for draft in map(Draft, files)]
    for _, needs in drafts:
        if needs.person:
            raise BadInputError(f"{needs.person}: `confirm` asks a person, and a worker has none. Remove it.")
    secrets = take_secrets({name: place for _, needs in drafts for name, place in needs.secrets.items()})
    return {
        queue_of(draft.job): AllowedJob(draft.job, {name: secrets[name] for name in needs.secrets})
        for draft, needs in drafts
    }


@dataclass(frozen=True)
class _Turn:
    """A row on its way from the SDK's thread to the desktop's."""

    order: Order
    commit: Callable[[], None]
    outcome: Future[Outcome]


class _Inbox:
    """Takes rows one at a time, all of them from the run that the first one belongs to."""

    def __init__(self, connection: Connection, leaving: threading.Event) -> None:
        self._connection, self._leaving = connection, leaving
        self._turns: queue.SimpleQueue[_Turn] = queue.SimpleQueue()
        self._start: Start | None = None
        self._closed = False
        self._taken: _Turn | None = None

    def next(self, timeout: float) -> _Turn | None:
        """Returns None after the timeout, at a row of another run, or when the worker is to leave."""
        for _ in tries(timeout, 0):
            if self._closed or self._leaving.is_set():
                break
            with suppress(queue.Empty):
                self._taken = self._turns.get(timeout=TICK)
                return self._taken
            self._connection.require_polling()
        return None

    @activity.defn(name=ENTER_ROW)
    async def enter_row(self, order: Order) -> Outcome:
        self._start = self._start or order.start
        if order.start != self._start or self._closed:
            self._closed |= order.start.queue == self._start.queue
            return Outcome(state="returned")
        info, client, lease = activity.info(), self._connection.client, order.start.lease
        handle = client.get_workflow_handle(str(info.workflow_id), run_id=info.workflow_run_id)

        async def commit() -> None:
            async with asyncio.timeout(lease):
                await until_answered(lambda: handle.execute_update(RowWorkflow.commit, client.identity))

        turn = _Turn(order, lambda: self._connection.portal.call(commit), Future())
        self._turns.put(turn)
        ended = asyncio.wrap_future(turn.outcome)
        while not ended.done():
            with suppress(asyncio.CancelledError):  # a row that has begun goes on to its end
                await asyncio.wait([ended], timeout=min(1, lease / HEARTBEATS_A_LEASE))
            if not turn.outcome.done():
                activity.heartbeat()
        return ended.result()

    def return_the_rest(self) -> None:
        """Runs in the SDK's thread, so that no row can slip in behind it."""
        self._closed = True
        while not self._turns.empty():
            self._turns.get().outcome.set_result(Outcome(state="returned"))
        if self._taken and not self._taken.outcome.done():  # the workflow knows whether it was committed
            self._taken.outcome.set_exception(ApplicationError("The worker was stopped."))


class _RemoteLedger:
    """A `RowLedger` that commits on the server, and keeps the rest as the row's outcome."""

    def begin(self, turn: _Turn) -> None:
        self._turn, self.outcome = turn, Outcome(state="returned")
        self.cut_off = False

    def commit(self, entry: Entry) -> None:
        try:
            self._turn.commit()
        except (TemporalError, TimeoutError) as error:
            self.cut_off = True
            raise DeskhandError("The server didn't record the commit, so the row goes back.") from error
        self.cut_off = False
        self.outcome = Outcome(state="uncertain", message="The worker was stopped after this row's commit.")

    def withdraw(self, entry: Entry) -> bool:
        """The server still has the commit, which counts only if this worker dies before it answers."""
        self.outcome = Outcome(state="returned")
        return True

    def finish(self, key: str, entry: Entry | None, output: str, message: str = "") -> None:
        self.outcome = Outcome(state="done", output=output, message=message)

    def fail(self, key: str, output: str, message: str) -> bool:
        uncertain = self.outcome.state == "uncertain"
        self.outcome = Outcome(state="uncertain" if uncertain else "failed", output=output, message=message)
        return uncertain

    def leave_out(self, key: str, output: str, reason: str) -> None:
        self.outcome = Outcome(state="left_out", output=output, message=reason)

    def settle_as_done(self, entry: Entry) -> None:
        self.outcome = Outcome(state="done", output=self.outcome.output, message="Settled by done_if.")


class RemoteWorker:
    def __init__(
        self,
        address: str,
        jobs: Mapping[str, AllowedJob],
        opener: Opener,
        leaving: threading.Event,
        *,
        allow_risky: bool = False,
        one_run: bool = False,
    ) -> None:
        """Once `leaving` is set, it takes no more rows. `one_run` is for a desktop made for that run."""
        self._address, self._jobs, self._opener, self._leaving = address, jobs, opener, leaving
        self._allow_risky, self._one_run = allow_risky, one_run
        self._identity, self._began = "", False

    def serve(self) -> None:
        """Serves run after run, and waits out a server that is away. Raises if this desktop fails."""
        told = ""
        while not self._leaving.is_set():
            try:
                with connect(self._address) as connection:
                    self._identity = connection.client.identity
                    self._serve_one_run(connection)
            except ServerError as error:
                if error.problem != told:
                    tell(f"{(told := error.problem)} Trying again until it is back.")
                self._leaving.wait(RECONNECT_PAUSE)
            if self._one_run and self._began:
                return

    def _serve_one_run(self, connection: Connection) -> None:
        """Waits for a row, and enters those of its run until none come."""
        inbox = _Inbox(connection, self._leaving)
        with ExitStack() as cleanup:
            pollers = {name: cleanup.enter_context(ExitStack()) for name in self._jobs}
            cleanup.callback(connection.portal.call, inbox.return_the_rest)
            for name, poller in pollers.items():
                poller.enter_context(connection.serving(name, activities=[inbox.enter_row], **POLLING))
            if (turn := inbox.next(math.inf)) is None:
                return
            self._began = True
            for name in pollers.keys() - {turn.order.start.queue}:
                pollers[name].close()
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="deskhand-")))
            halt = self._enter_rows(turn, inbox, folder)
            # The starter is taking the run's rows back. None may be begun meanwhile, here or elsewhere.
            while halt and (turn := inbox.next(IDLE_TIMEOUT)):
                turn.outcome.set_result(Outcome(state="recalled", halt=halt))

    def _enter_rows(self, turn: _Turn, inbox: _Inbox, folder: Path) -> tuple[str, str] | None:
        """Returns the status and message of a halt, if the run must end."""
        ledger, provable = _RemoteLedger(), set[str]()
        assignment = self._assignment(turn.order.start, folder, provable)
        ledger.begin(turn)
        try:
            with translate_errors(), self._working(turn.order.start, assignment, ledger) as worker:
                while True:
                    provable.clear()
                    provable.update([turn.order.row.key] * turn.order.provable)
                    worker.interpreter.require_time()
                    worker.take(turn.order.row.entry())
                    _answer(turn, ledger.outcome, folder, give_back=ledger.cut_off)
                    if (following := inbox.next(IDLE_TIMEOUT)) is None:
                        return None
                    ledger.begin(turn := following)
        except ServerError:
            raise
        except DeskhandError as unmasked:
            error = unmasked.reworded(Secrets(assignment.secrets.values()).conceal)
        if isinstance(error, OWN_FAULTS) or ledger.cut_off:
            _answer(turn, ledger.outcome, folder, give_back=True)
            if isinstance(error, OWN_FAULTS):
                raise error
            tell(str(error))
            return None
        tell(str(error))
        ledger.outcome.halt = error.status, f"{error}\nThat was on the worker {self._identity}."
        _answer(turn, ledger.outcome, folder, give_back=False)
        return ledger.outcome.halt

    def _assignment(self, start: Start, folder: Path, provable: set[str]) -> Assignment:
        allowed = self._jobs[start.queue]
        job, choices = allowed.job, Choices(variables=start.variables)
        run = Run(0, job_id(job.name), job.name, start.began, choices, "running", "", {}, None)
        return Assignment(
            job,
            replace(run, resumed=not self._one_run),  # a worker may have been killed here amid a row
            folder,
            columns=start.columns,
            waiting=(),
            uncertain=(),
            provable=provable,
            yes=True,
            allow_risky=start.allow_risky and self._allow_risky,
            deadline=start.deadline,
            secrets=allowed.secrets,
        )

    @contextmanager
    def _working(self, start: Start, assignment: Assignment, ledger: _RemoteLedger) -> Iterator[Worker]:
        secrets, began = list(assignment.secrets.values()), start.began.timestamp()
        opening = self._opener(yes=True, allow_risky=assignment.allow_risky, secrets=secrets, began=began)
        with ExitStack() as cleanup:
            try:
                with translate_errors():
                    held = cleanup.enter_context(opening)
            except StoppedError:
                raise
            except DeskhandError as error:  # such as a busy desktop, which is no reason to halt the others
                raise NoDesktopError(error.problem, fix=error.fix) from error
            tell(f"Working on {quoted(assignment.job.name)}.")
            worker = Worker(assignment, ledger, held, tell)
            worker.set_up()
            yield worker


def _answer(turn: _Turn, outcome: Outcome, folder: Path, *, give_back: bool) -> None:
    """Sends a row's outcome with its trace. With `give_back`, a failure before the commit isn't kept."""
    if turn.outcome.done():
        return
    if give_back and outcome.state == "failed":
        outcome = Outcome(state="returned")
    elif outcome.halt and outcome.state == "returned":
        outcome.state = "recalled"
    if len(outcome.model_dump_json().encode()) > MAX_MESSAGE_SIZE:
        state = "uncertain" if outcome.state in ("done", "uncertain") else "failed"
        outcome = outcome.model_copy(update={"state": state, "output": "", "message": TOO_LARGE})
    outcome.trace = _take_trace(folder, turn.order.row.key)
    outcome.setup_trace = _take_trace(folder, OUTSIDE_ROWS)
    turn.outcome.set_result(outcome)


def _take_trace(folder: Path, key: str) -> str:
    try:
        content = trace_of(folder, key).read_bytes()
        trace_of(folder, key).unlink()
        trace = shrunk(content, MAX_TRACE_SIZE)
    except (OSError, ValueError):  # none was written
        return ""
    return trace.decode() if len(trace) <= MAX_TRACE_SIZE else ""
