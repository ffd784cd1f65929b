"""`deskhand run --temporal`: offers a run's rows to the workers, and copies their outcomes to the ledger."""

from __future__ import annotations

import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from temporalio.client import WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from deskhand.core.diagnostics import counted, quoted, tell
from deskhand.core.errors import BadInputError, DeskhandError, ExpiredError, error_for, translate_errors
from deskhand.core.sqlite import Database
from deskhand.jobs.file.job import Job
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.run.ledger import Ledger
from deskhand.jobs.run.preparation import withdraw_secrets
from deskhand.jobs.run.runner import Ending, Progress, begin_run
from deskhand.jobs.run.runs import Runs
from deskhand.jobs.run.trace import OUTSIDE_ROWS, trace_of
from deskhand.jobs.run.worker import Assignment
from deskhand.jobs.temporal.connection import Connection, ServerError, connect, until_answered
from deskhand.jobs.temporal.messages import MAX_MESSAGE_SIZE, Order, Outcome, Row, Start, queue_of
from deskhand.jobs.temporal.offers import Offer, Offers
from deskhand.jobs.temporal.workflow import WORKFLOW_QUEUE, RowWorkflow

MAX_ROWS_OUT = 200
LEASE = 30.0
TICK = 0.5
# With no outcome for this long, the server is asked whether it is there and has workers.
QUIET = 5.0
OUTAGE_TIMEOUT = 300.0
FORGOTTEN = "It went to the workers, and the server no longer knows what became of it."
ENDED_ELSEWHERE = "Its workflow was cancelled or ended on the server."
STILL_OUT = "It is still with the workers, and may get entered. --resume learns what became of it."


def run_shared(draft: Draft, request: Request, progress: Progress) -> Ending:
    """Runs a job as `run_job` does, with the workers of the server that the request names."""
    assert request.temporal is not None
    with connect(request.temporal) as connection:
        starter = _Starter(connection, draft.job)
        # The starter needs no secret. Those that it happens to have keep one out of --set.
        with begin_run(draft, request, withdraw_secrets(), starter.collect) as runner:
            runner.work(_no_desktop, progress, starter.share)
            return runner.end()


class _Starter:
    def __init__(self, connection: Connection, job: Job) -> None:
        self._connection, self._client, self._job = connection, connection.client, job
        self._queue, self._id = queue_of(job), uuid.uuid4().hex
        self._out: dict[Future[Outcome], Offer] = {}
        self._accepted: deque[Offer] = deque()
        self._heard = self._asked = time.monotonic()
        self._told = ""

    def collect(self, database: Database, name: str) -> None:
        """Collects the rows that an earlier starter left with the workers."""
        self._database, self._offers = database, Offers(database, name)
        self._recall()

    def share(self, assignment: Assignment, tick: Callable[[], None]) -> None:
        try:
            with translate_errors():
                self._share(assignment, tick)
        except DeskhandError as error:
            if not isinstance(error, ServerError):
                with suppress(DeskhandError):  # a second Ctrl+C, or the server has gone
                    self._recall()
            if left := self._mark_those_out(assignment):
                error.problem += f"\n{counted(left, 'row')} stayed with the workers, and may get entered."
            raise

    def _share(self, assignment: Assignment, tick: Callable[[], None]) -> None:
        run, waiting = assignment.run, deque(filter(None, assignment.waiting))
        start = Start(
            id=self._id,
            queue=self._queue,
            began=run.began,
            columns=tuple(assignment.columns),
            variables=run.choices.variables,
            allow_risky=assignment.allow_risky,
            deadline=assignment.deadline,
            lease=LEASE,
        )
        _refuse_large_rows(start, waiting)
        elsewhere = 0
        while waiting or self._out:
            if start.deadline is not None and time.time() >= start.deadline:
                raise ExpiredError(
                    "The job's deadline has passed.", fix="Go on with --resume, or raise `deadline`."
                )
            entries = [waiting.popleft() for _ in range(min(len(waiting), MAX_ROWS_OUT - len(self._out)))]
            self._offer(
                run.id,
                [Order(start=start, row=Row.of(e), provable=e.key in assignment.provable) for e in entries],
            )
            halt = None
            with self._ended() as ended:
                for offer, outcome in ended:
                    if not self._record(offer, outcome):
                        waiting.append(offer.order.row.entry())
                    elif outcome.start in ("", self._id):
                        halt = halt or outcome.halt
                    else:
                        elsewhere += 1
            tick()
            if halt:
                raise error_for(halt[0])(halt[1])
        if elsewhere:
            tell(f"Another machine's run already had {counted(elsewhere, 'row')}, which were not repeated.")

    def _offer(self, run: int, orders: list[Order]) -> None:
        with self._database.transaction():
            offers = [self._offers.open(run, self._connection.address, order) for order in orders]
        start = partial(self._start, request_eager_start=True)
        for offer in offers:
            self._out[self._connection.portal.start_task_soon(start, offer)] = offer

    def _recall(self) -> None:
        """Takes back the rows that no worker has begun, and waits for the others."""
        for future in self._out:
            future.cancel()
        self._out.clear()
        self._note_accepted()
        for offer in self._offers.out():
            self._out[self._connection.portal.start_task_soon(self._take_back, offer)] = offer
        if self._out:
            tell(f"Collecting {counted(len(self._out), 'row')} from the workers.")
        while self._out:
            with self._ended(needs_workers=False) as ended:
                for offer, outcome in ended:
                    self._record(offer, outcome)

    @contextmanager
    def _ended(self, needs_workers: bool = True) -> Iterator[list[tuple[Offer, Outcome]]]:
        """Waits a moment, and yields the offers that have ended, in the transaction that closes them."""
        finished = wait(self._out, TICK).done
        if finished:
            self._heard = self._asked = time.monotonic()
        elif time.monotonic() - self._asked > QUIET:
            self._explain_silence(needs_workers)
        ended = []
        with self._database.transaction():
            self._note_accepted()
            for future in finished:
                ended.append((offer := self._out.pop(future), future.result()))
                self._offers.close(offer)
            yield ended

    def _note_accepted(self) -> None:
        while self._accepted:
            self._offers.confirm(self._accepted.popleft())

    def _record(self, offer: Offer, outcome: Outcome) -> bool:
        """Returns False for an outcome of another machine's run that leaves the row still to be done."""
        run, entry = Runs(self._database).get(offer.run), offer.order.row.entry()
        binding = ("uncertain",) if run.choices.again else ("uncertain", "done")
        if outcome.start != offer.order.start.id and outcome.state not in binding:
            return False
        for key, trace in ((entry.key, outcome.trace), (OUTSIDE_ROWS, outcome.setup_trace)):
            if trace:
                with suppress(OSError):  # the row's outcome matters more than its pictures
                    run.folder.mkdir(exist_ok=True)
                    trace_of(run.folder, key).write_text(trace, "utf-8")
        if outcome.state == "recalled":
            return True
        ledger, entry = Ledger(self._database, run), replace(entry, content=outcome.content or entry.content)
        ledger.claim(entry.key)
        if outcome.state == "done":
            ledger.finish(entry.key, entry, outcome.output, outcome.message)
        elif outcome.state == "left_out":
            ledger.leave_out(entry.key, outcome.output, outcome.message)
        else:
            if outcome.state == "uncertain":
                ledger.commit(entry)
            ledger.fail(entry.key, outcome.output, outcome.message)
            if not outcome.halt:
                tell(outcome.message if outcome.output else f"Row {entry.number}: {outcome.message}")
        return True

    def _mark_those_out(self, assignment: Assignment) -> int:
        """Keeps the results from calling them waiting."""
        ledger, out = Ledger(self._database, assignment.run), self._offers.out()
        with self._database.transaction():
            for offer in out:
                ledger.claim(offer.key)
                ledger.fail(offer.key, "", STILL_OUT)
        return len(out)

    def _explain_silence(self, needs_workers: bool) -> None:
        address, news = self._connection.address, ""
        try:
            if not self._connection.has_workers(self._queue) and needs_workers:
                news = (
                    f"Waiting for a worker that has {quoted(self._job.name)} exactly as this file does. "
                    f"Start one: deskhand worker --temporal {address} --allow {self._job.file.name}"
                )
            self._heard = time.monotonic()
        except ServerError:
            if time.monotonic() - self._heard > OUTAGE_TIMEOUT:
                raise
            news = f"The Temporal server at {address} doesn't answer. Waiting for it."
        if news and news != self._told:
            tell(news)
        self._told, self._asked = news, time.monotonic()

    async def _start(self, offer: Offer, **options: Any) -> Outcome:
        start = partial(
            self._client.start_workflow,
            RowWorkflow.run,
            offer.order,
            id=offer.workflow_id,
            task_queue=WORKFLOW_QUEUE,
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            **options,
        )
        try:
            await until_answered(start)
        except WorkflowAlreadyStartedError:
            pass
        except RPCError as error:
            raise ServerError(self._connection.address, error) from error
        self._accepted.append(offer)
        return await self._outcome_of(offer)

    async def _take_back(self, offer: Offer) -> Outcome:
        if not offer.may_be_forgotten:  # its start may never have been sent, or may still be on its way
            return await self._start(offer, start_signal="recall")
        handle = self._client.get_workflow_handle(offer.workflow_id)
        with suppress(RPCError):  # it has ended, or asking for its outcome will say what is wrong
            await until_answered(lambda: handle.signal(RowWorkflow.recall))
        return await self._outcome_of(offer)

    async def _outcome_of(self, offer: Offer) -> Outcome:
        handle = self._client.get_workflow_handle_for(RowWorkflow.run, offer.workflow_id)
        try:
            return await until_answered(handle.result)
        except WorkflowFailureError:
            return Outcome(state="uncertain", message=ENDED_ELSEWHERE)
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise ServerError(self._connection.address, error) from error
            return Outcome(state="uncertain", message=FORGOTTEN)


def _refuse_large_rows(start: Start, entries: Iterable[Entry]) -> None:
    room = MAX_MESSAGE_SIZE - len(start.model_dump_json().encode())
    for entry in entries:
        if len(Row.of(entry).model_dump_json().encode()) > room:
            raise BadInputError(
                f"Row {entry.number} is too large for the server: its cells are over 500 KB.",
                fix="Take out the columns that the job doesn't use, or run it without --temporal.",
            )


def _no_desktop(**_: object) -> NoReturn:
    raise AssertionError("The starter sends no input.")
