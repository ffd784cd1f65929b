"""Sends requests to the daemon."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from deskhand.core.errors import DeskhandError, StoppedError, error_from
from deskhand.core.paths import Paths
from deskhand.ipc import transport
from deskhand.ipc.wire import Message, Wire

log = logging.getLogger(__name__)

# The daemon answers these at once, however busy it is.
INSTANT_OPS = ("status", "checkup", "stop", "confirm", "cancel", "hotkey")
INSTANT_TIMEOUT = 20.0


class HungError(DeskhandError):
    def __init__(self, pid: int) -> None:
        super().__init__(f"The daemon (process {pid}) doesn't answer. End it with `deskhand stop`.")
        self.pid = pid


class Client:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self.abandoned_result: Message = {}
        """The result of a request that we broke off, which says how far its work got."""
        self.last_error: DeskhandError | None = None
        """How such a request failed."""

    @classmethod
    def find(cls) -> Self | None:
        """Connects to this display's daemon, or returns None if none runs."""
        path = Paths.current().socket
        if (channel := transport.connect(path)) is None:
            return None
        try:
            ours = channel.peer().same_user
        except OSError:  # it has just ended
            channel.close()
            return None
        if not ours:  # it would be sent our words and secrets
            channel.close()
            raise DeskhandError(f"Another user's program listens at {path}. Remove that file and try again.")
        return cls(Wire(channel))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wire.close()

    def ask(
        self, op: str, on_call: Callable[[Message], None] = lambda call: None, /, **arguments: Any
    ) -> Message:
        """Returns the result. Before that the daemon may call back, and `on_call` may itself ask."""
        self._send({"op": op, **arguments})
        if op in INSTANT_OPS and not self._wire.interrupted(INSTANT_TIMEOUT):
            raise HungError(self._wire.channel.peer().pid)
        try:
            while (reply := self._receive()) is not None and "call" in reply:
                on_call(reply)
                self._send({"op": "resume"})
        except BaseException as error:
            self._abandon(error)
            raise
        if reply is None:
            raise StoppedError(
                "The daemon ended before it answered, so input may have been sent.",
                fix=f"Look at the app and at {Paths.current().log}, then run `deskhand start`.",
                input_sent=True,
                says_if_sent=True,
            )
        if "error" in reply:
            raise _failure(reply)
        result: Message = reply["result"]
        return result

    def _abandon(self, cause: BaseException) -> None:
        """Ends the work on this request and reads its reply, so that the next request gets its own."""
        self._send({"op": "abandon"})
        while (reply := self._receive()) is not None and "call" in reply:
            pass
        self.abandoned_result = reply.get("result", {}) if reply else {}
        self.last_error = _failure(reply) if reply and "error" in reply else None
        if isinstance(cause, DeskhandError):
            cause.input_sent = reply is None or reply.get("input_sent", True)

    def _receive(self) -> Message | None:
        while (reply := self._wire.receive()) is not None and "progress" in reply:
            log.info("%s", reply["progress"])
        return reply

    def _send(self, message: Message) -> None:
        with suppress(OSError):  # the reply, or its absence, says what went wrong
            self._wire.send(message)


def _failure(reply: Message) -> DeskhandError:
    # A daemon that has run since before an upgrade sends no fields.
    plain = {"status": reply["status"], "problem": reply["error"], "input_sent": reply["input_sent"]}
    return error_from(reply.get("fields", plain))


def ask_daemon(op: str, /, **arguments: Any) -> Message | None:
    """Sends one request to this display's daemon. Returns None if none runs."""
    if (client := Client.find()) is None:
        return None
    with client:
        return client.ask(op, **arguments)
