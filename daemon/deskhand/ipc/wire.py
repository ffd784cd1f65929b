"""JSON lines over a local connection, and checking what a caller sent."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from deskhand.core.errors import BadInputError
from deskhand.ipc.transport import Channel

Message = dict[str, Any]

MAX_LINE_LENGTH = 16 * 1024 * 1024
# For a client to begin its first line, to finish any line, and to take some of what waits for it.
STALL_TIMEOUT = 5.0
CLOSE_TIMEOUT = 0.5
Model = TypeVar("Model", bound=BaseModel)


class Wire:
    """Sends and receives messages, one JSON object a line."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._received = bytearray()
        self._writing = threading.Lock()

    def send(self, message: Mapping[str, Any]) -> None:
        with self._writing:
            self.channel.write(_line(message), None)

    def flush(self) -> None:
        """Returns once all that was sent is on its way, or the other side has gone."""

    def receive(self) -> Message | None:
        """Returns the next message, or None once the other side has gone."""
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0 and len(self._received) <= MAX_LINE_LENGTH:
            searched = len(self._received)
            if not (more := self._read()):
                break
            self._received += more
        end = end + 1 or len(self._received)
        line = bytes(self._received[:end])
        del self._received[:end]
        return parse_line(line) if line else None

    def interrupted(self, timeout: float = 0) -> bool:
        """Whether the other side has gone or has spoken out of turn, either of which ends the work for it."""
        if not self._received:
            if (more := self.channel.read(timeout)) is None:
                return False
            self._received += more
        return True

    def close(self) -> None:
        self.channel.close()

    def _read(self) -> bytes:
        while (more := self.channel.read(None)) is None:
            pass
        return more


class GuardedWire(Wire):
    """The daemon's end. A client that stalls, in writing or in reading, loses only its own connection."""

    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._due: float | None = time.monotonic() + STALL_TIMEOUT
        self._writer = ThreadPoolExecutor(1, "socket-out")
        self._last_write: list[Future[None]] = []

    def send(self, message: Mapping[str, Any]) -> None:
        """Queues the message and returns at once, since a task sends its news to every watcher."""
        try:
            self._last_write = [self._writer.submit(self._write, _line(message))]
        except RuntimeError:  # the writer has been shut down
            raise BrokenPipeError from None

    def flush(self, timeout: float | None = None) -> None:
        wait(self._last_write, timeout)

    def receive(self) -> Message | None:
        message = super().receive()
        self._due = None  # between requests a client may take its time
        return message

    def close(self) -> None:
        self.flush(CLOSE_TIMEOUT)
        self._hang_up()

    def _read(self) -> bytes:
        if self._due is None:
            if not self._received:
                return super()._read()
            self._due = time.monotonic() + STALL_TIMEOUT
        # What has already arrived counts, however late a busy daemon gets round to it.
        if (more := self.channel.read(max(0.0, self._due - time.monotonic()))) is None:
            raise BadInputError(
                f"No whole line came within {STALL_TIMEOUT:g} s. Send each request whole, with a newline."
            )
        return more

    def _write(self, line: bytes) -> None:
        try:
            self.channel.write(line, STALL_TIMEOUT)
        except OSError:
            self._hang_up()

    def _hang_up(self) -> None:
        self._writer.shutdown(wait=False)
        self.channel.close()


def _line(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def parse_line(line: bytes) -> Message:
    if len(line) > MAX_LINE_LENGTH:
        raise BadInputError(f"The line is over {MAX_LINE_LENGTH // 2**20} MiB. Send less at a time.")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"The line is not JSON ({error}). Write one JSON object a line.") from error
    if not isinstance(message, dict):
        raise BadInputError("The line is not a JSON object. Write one {...} a line.")
    return message


def validated(kind: type[Model], request: Message) -> Model:
    """Returns the request as that model, or raises an error that names the first wrong key."""
    try:
        return kind.model_validate(request)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise BadInputError(f"“{name}” is missing. Add it.") from None
        if first["type"] == "extra_forbidden":
            raise BadInputError(f"There is no key “{name}”. Correct or remove it.") from None
        raise BadInputError(f"“{name}” is wrong. {first['msg'].removeprefix('Value error, ')}.") from None
