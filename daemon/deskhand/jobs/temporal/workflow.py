"""The workflow that keeps the ledger's rules for one row.

Each row has its own, so no history grows with the size of a run.
"""

from __future__ import annotations

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from deskhand.jobs.temporal.messages import Order, Outcome

WORKFLOW_QUEUE = "deskhand"
ENTER_ROW = "deskhand.enter_row"
ROW_TIMEOUT = timedelta(days=7)
MAX_WORKERS_LOST = 10
LOST_AFTER_COMMIT = "The worker {} died or was cut off after this row's commit."


@workflow.defn(name="deskhand.row.v1", sandboxed=False)
class RowWorkflow:
    def __init__(self) -> None:
        self._committed_by = ""
        self._recalled = self._over = False

    @workflow.run
    async def run(self, order: Order) -> Outcome:
        outcome = Outcome(state="recalled") if self._recalled else await self._attempt(order)
        self._over = True
        if outcome.state == "returned":
            if not self._recalled:
                # A new execution, to which the worker that had the row can't commit.
                workflow.continue_as_new(order)
            outcome.state = "recalled"
        outcome.start, outcome.content = order.start.id, order.row.content
        return outcome

    @workflow.update
    def commit(self, worker: str) -> None:
        """Is answered once the server has stored it. Only then may the worker send the row's input."""
        self._committed_by = worker

    @commit.validator
    def _require_open(self, worker: str) -> None:
        if self._over:
            raise ApplicationError("The row was taken back.")

    @workflow.signal
    def recall(self) -> None:
        """Takes the row back, unless a worker has begun it."""
        self._recalled = True

    async def _attempt(self, order: Order) -> Outcome:
        entering = workflow.start_activity(
            ENTER_ROW,
            order,
            result_type=Outcome,
            task_queue=order.start.queue,
            start_to_close_timeout=ROW_TIMEOUT,
            heartbeat_timeout=timedelta(seconds=order.start.lease),
            retry_policy=RetryPolicy(maximum_attempts=1),
            cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
        )
        await workflow.wait_condition(lambda: entering.done() or self._recalled)
        entering.cancel()
        try:
            outcome: Outcome = await entering
        except ActivityError:
            if self._committed_by:
                return Outcome(state="uncertain", message=LOST_AFTER_COMMIT.format(self._committed_by))
            order.workers_lost += 1
            if order.workers_lost < MAX_WORKERS_LOST or self._recalled:
                return Outcome(state="returned")
            message = f"{MAX_WORKERS_LOST} workers died or were cut off with this row, before its commit."
            return Outcome(state="failed", message=message)
        return outcome
