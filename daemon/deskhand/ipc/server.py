"""Listens on the display's socket, with a thread for each client. Only this user may connect."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress

from filelock import FileLock, Timeout

from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.paths import Paths
from deskhand.ipc import transport
from deskhand.ipc.wire import GuardedWire, Message, Wire

log = logging.getLogger(__name__)

OVERLOAD_PAUSE = 0.2

Handler = Callable[[Message, Wire], Message | None]
"""Returns the reply, or None where it has used the connection up."""


class Server:
    def __init__(self, paths: Paths, handle: Handler) -> None:
        self._handle = handle
        self._lock = FileLock(paths.daemon_lock, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise DeskhandError(
                "Deskhand is already running on this display. Use that one, or end it with `deskhand stop`."
            ) from None
        self._listener = transport.listen(paths.socket)

    def start(self) -> None:
        threading.Thread(target=self._accept, name="socket", daemon=True).start()

    def close(self) -> None:
        self._listener.close()
        self._lock.release()

    def _accept(self) -> None:
        while True:
            try:
                if (channel := self._listener.accept()) is None:
                    return
                threading.Thread(target=self._serve, args=(channel,), name="socket-in", daemon=True).start()
            except (OSError, RuntimeError) as error:  # out of descriptors or threads, until some client goes
                log.debug("Can't take a connection: %s", error)
                time.sleep(OVERLOAD_PAUSE)

    def _serve(self, channel: transport.Channel) -> None:
        with closing(GuardedWire(channel)) as wire, suppress(OSError):
            if channel.peer().same_user:
                answer_requests(wire, self._handle)
            else:
                wire.send(_error_reply(DeskhandError("This Deskhand is another user's. Start your own.")))


def answer_requests(
    wire: Wire, handle: Handler, until: Collection[str] = (), between: Callable[[], None] = lambda: None
) -> str | None:
    """Answers requests until the connection ends, or until one of the ops `until` comes, and returns it."""
    while True:
        between()
        request = None
        try:
            with translate_errors():
                if (request := wire.receive()) is None:
                    return None
                if (op := str(request.get("op"))) in until:
                    return op
                if op == "abandon":  # the work that it was meant to end has ended
                    continue
                if (result := handle(request, wire)) is None:
                    return None
        except DeskhandError as error:
            wire.send(_error_reply(error))
            if request is None:  # after an unreadable line, the next can't be found
                return None
        else:
            wire.send({"result": result})
        wire.flush()  # or a client that never reads could pile up answers


def _error_reply(error: DeskhandError) -> Message:
    fields = error.fields()
    return {"error": str(error), "status": error.status, "input_sent": error.input_sent, "fields": fields}
