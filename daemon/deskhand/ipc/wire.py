"""JSON lines over a local connection, and checking what a caller sent."""

from __future__ import annotations

import json
import threading
import time
from collections import deque
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from deskhand.core.errors import BadInputError
from deskhand.ipc.transport import Channel

Message = dict[str, Any]

MAX_LINE_LENGTH = 16 * 1024 * 1024
# For a client to begin its first line, to finish any line, and to take some of what waits for it.
STALL_TIMEOUT = 5.0
LAST_WORDS_TIMEOUT = 0.5
Model = TypeVar("Model", bound=BaseModel)


class Wire:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._heard = bytearray()
        self._writing = threading.Lock()

    def send(self, message: Mapping[str, Any]) -> None:
        with self._writing:
            self.channel.write(_line(message), None)

    def flush(self) -> None:
        """Returns once all that was sent is on its way, or the other side has gone."""

    def receive(self) -> Message | None:
        """None once the other side has gone."""
        searched = 0
        while (end := self._heard.find(b"\n", searched)) < 0 and len(self._heard) <= MAX_LINE_LENGTH:
            searched = len(self._heard)
            if not (more := self._read()):
                break
            self._heard += more
        end = end + 1 or len(self._heard)
        line = bytes(self._heard[:end])
        del self._heard[:end]
        return parse_line(line) if line else None

    def interrupted(self, patience: float = 0) -> bool:
        """Whether the other side has gone or has spoken out of turn, either of which ends the work for it."""
        if not self._heard:
            if (more := self.channel.read(patience)) is None:
                return False
            self._heard += more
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
        self._outbox: deque[bytes] = deque()
        self._changed = threading.Condition()
        self._closed = False
        threading.Thread(target=self._write_out, name="socket-out", daemon=True).start()

    def send(self, message: Mapping[str, Any]) -> None:
        """Never waits, since a task sends its news to every watcher."""
        line = _line(message)
        with self._changed:
            if self._closed:
                raise BrokenPipeError
            self._outbox.append(line)
            self._changed.notify_all()

    def flush(self, patience: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._outbox, patience)

    def receive(self) -> Message | None:
        message = super().receive()
        self._due = None  # between requests a client may take its time
        return message

    def close(self) -> None:
        self.flush(LAST_WORDS_TIMEOUT)
        self._hang_up()

    def _read(self) -> bytes:
        if self._due is None:
            if not self._heard:
                return super()._read()
            self._due = time.monotonic() + STALL_TIMEOUT
        # What has already arrived counts, however late a busy daemon gets round to it.
        if (more := self.channel.read(max(0.0, self._due - time.monotonic()))) is None:
            raise BadInputError(
                f"No whole line came within {STALL_TIMEOUT:g} s. Send each request whole, with a newline."
            )
        return more

    def _write_out(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._outbox)
                if self._closed:
                    return
            try:
                self.channel.write(self._outbox[0], STALL_TIMEOUT)
            except OSError:
                self._hang_up()
            with self._changed:
                self._outbox.popleft()
                self._changed.notify_all()

    def _hang_up(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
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
