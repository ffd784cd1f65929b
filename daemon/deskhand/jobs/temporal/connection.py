"""Connects to a Temporal server. Its asyncio loop has a thread of its own, so the caller stays plain code."""

from __future__ import annotations

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache, partial
from typing import Any, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest, DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowUpdateRPCTimeoutOrCancelledError
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.envconfig import ClientConfig
from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from deskhand.core.diagnostics import quoted
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.jobs.temporal.workflow import WORKFLOW_QUEUE, RowWorkflow

log = logging.getLogger(__name__)

Result = TypeVar("Result")

TIMEOUT = timedelta(seconds=10)
RETRY_PAUSE = 1.0
# How long a workflow waits for the process that ran it last, before another takes over.
STICKY_TIMEOUT = timedelta(seconds=2)
LASTING_FAULTS = (
    RPCStatusCode.NOT_FOUND,
    RPCStatusCode.INVALID_ARGUMENT,
    RPCStatusCode.PERMISSION_DENIED,
    RPCStatusCode.UNAUTHENTICATED,
    RPCStatusCode.UNIMPLEMENTED,
)
CONNECTION_FIX = (
    "Check the address, and that the server runs. For TLS, an API key or a namespace, set TEMPORAL_TLS, "
    "TEMPORAL_API_KEY or TEMPORAL_NAMESPACE."
)


class ServerError(DeskhandError):
    """The server can't be reached, or refuses us."""

    def __init__(self, address: str, cause: BaseException) -> None:
        # The SDK prints a nested structure, whose innermost message is the one that says something.
        messages = re.findall(r'(?:message|error): "([^"]+)"', str(cause)) or [str(cause) or "no answer"]
        super().__init__(
            f"Can't use the Temporal server at {address}: {messages[-1].rstrip('.')}.", fix=CONNECTION_FIX
        )


@dataclass(frozen=True)
class Connection:
    address: str
    client: Client
    portal: BlockingPortal
    _pollers: set[Future[None]] = field(default_factory=set)

    @contextmanager
    def serving(self, queue: str, **options: Any) -> Iterator[None]:
        """Polls a task queue for as long as the context lasts."""
        worker = self.portal.call(lambda: Worker(self.client, task_queue=queue, **options))
        self._pollers.add(running := self.portal.start_task_soon(worker.run))
        try:
            yield
        finally:
            self._pollers.remove(running)
            self.portal.start_task_soon(worker.shutdown)
            wait([running], TIMEOUT.total_seconds())

    def require_polling(self) -> None:
        for poller in self._pollers:
            if poller.done() and (error := poller.exception()):
                raise ServerError(self.address, error.__cause__ or error)

    def has_workers(self, queue: str) -> bool:
        """Whether any has polled the queue lately. Raises if the server doesn't answer."""
        request = DescribeTaskQueueRequest(
            namespace=self.client.namespace,
            task_queue=TaskQueue(name=queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        describe = self.client.workflow_service.describe_task_queue
        try:
            return bool(self.portal.call(partial(describe, request, timeout=TIMEOUT)).pollers)
        except RPCError as error:
            raise ServerError(self.address, error) from error


@contextmanager
def connect(address: str) -> Iterator[Connection]:
    """Connects, and runs rows' workflows meanwhile: every starter and worker does, so any may die."""
    if not re.fullmatch(r"([\w.-]+|\[[\da-fA-F:.]+\]):\d{1,5}", address):
        raise BadInputError(f"{quoted(address)} is no server's address.", fix="Write it like localhost:7233.")
    with start_blocking_portal() as portal:
        try:
            connection = Connection(address, portal.call(_connect, address), portal)
            with connection.serving(
                WORKFLOW_QUEUE,
                workflows=[RowWorkflow],
                workflow_runner=UnsandboxedWorkflowRunner(),
                sticky_queue_schedule_to_start_timeout=STICKY_TIMEOUT,
                debug_mode=True,  # only turns off the deadlock alarm, which a busy desktop sets off
            ):
                yield connection
        finally:
            portal.call(portal.stop, True)  # cancels the calls that still wait for the server


async def until_answered(call: Callable[[], Awaitable[Result]]) -> Result:
    """Repeats a call that is safe to repeat, for as long as the server is away."""
    while True:
        try:
            return await call()
        except (RPCError, WorkflowUpdateRPCTimeoutOrCancelledError) as error:
            if isinstance(error, RPCError) and error.status in LASTING_FAULTS:
                raise
            if (task := asyncio.current_task()) and task.cancelling():  # the SDK hides that in its error
                raise asyncio.CancelledError from error
            log.debug("Temporal didn't answer: %s", error)
        await asyncio.sleep(RETRY_PAUSE)


async def _connect(address: str) -> Client:
    try:
        settings = ClientConfig.load_client_connect_config()
        settings["target_host"] = address
        async with asyncio.timeout(TIMEOUT.total_seconds()):
            client = await Client.connect(
                **settings, data_converter=pydantic_data_converter, runtime=_runtime()
            )
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=client.namespace)
            )
    except (RuntimeError, ValueError, OSError, RPCError) as error:
        log.debug("Can't connect", exc_info=True)
        raise ServerError(address, error) from error
    return client


@cache
def _runtime() -> Runtime:
    """The SDK's own log would fill the terminal while a server restarts."""
    shown = LoggingConfig(filter="warn" if log.isEnabledFor(logging.DEBUG) else "off")
    return Runtime(telemetry=TelemetryConfig(logging=shown))
