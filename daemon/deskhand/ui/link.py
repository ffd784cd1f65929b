"""The UI's connection to the daemon: JSON lines over its socket."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtNetwork import QLocalSocket

from deskhand.ipc.transport import address

log = logging.getLogger(__name__)

RETRY_MS = 250


class Link(QObject):
    received = Signal(object)
    lost = Signal()
    """The connection has ended, or, without `reconnect`, could not be made."""

    def __init__(self, path: Path, *, reconnect: bool) -> None:
        """Connects once the event loop runs. With `reconnect`, it tries again whenever it has no daemon."""
        super().__init__()
        self._socket = QLocalSocket(self)
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(lambda: self._socket.connectToServer(address(path)))
        self._socket.connected.connect(lambda: self.send({"op": "watch"}))
        self._socket.readyRead.connect(self._read)
        self._socket.disconnected.connect(self.lost)
        retry = partial(self._retry.start, RETRY_MS)
        self._socket.errorOccurred.connect(lambda: retry() if reconnect else self.lost.emit())
        if reconnect:
            self.lost.connect(retry)
        self._retry.start(0)

    def send(self, message: Mapping[str, object]) -> None:
        if self._socket.state() == QLocalSocket.LocalSocketState.ConnectedState:
            self._socket.write(json.dumps(message).encode() + b"\n")
            self._socket.flush()

    def _read(self) -> None:
        while self._socket.canReadLine():
            try:
                event = json.loads(bytes(self._socket.readLine().data()))
            except ValueError:
                event = None
            if isinstance(event, dict) and "event" in event:
                self.received.emit(event)
            else:
                log.warning("Skipped a line from the daemon that is not an event.")
