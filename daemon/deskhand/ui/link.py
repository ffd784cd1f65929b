"""The connection to the daemon: JSON lines over its socket."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtNetwork import QLocalSocket

from deskhand.ipc.transport import address

log = logging.getLogger(__name__)

# A socket's file appears a moment before the daemon listens on it.
RETRY_MS = (10, 50, 200, 1000, 3000)
POLL_MS = 1000


class Link(QObject):
    received = Signal(object)
    lost = Signal()
    """The connection has ended, or, without `reconnect`, could not be made."""

    def __init__(self, path: Path, *, reconnect: bool) -> None:
        super().__init__()
        self._path = path
        self._reconnect = reconnect
        self._delays: list[int] = []
        self._socket = QLocalSocket(self)
        self._socket.connected.connect(self._subscribe)
        self._socket.readyRead.connect(self._read)
        self._socket.disconnected.connect(self._dropped)
        self._socket.errorOccurred.connect(self._retry_later)
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self._connect)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self.open)

    def open(self) -> None:
        """Connects from the event loop. With `reconnect`, again whenever the socket's folder changes."""
        if self._reconnect:
            self._stop_watching()
            self._watcher.addPath(str(next(folder for folder in self._path.parents if folder.is_dir())))
            self._delays = list(RETRY_MS)
        self._retry.start(0)

    def send(self, message: Mapping[str, object]) -> None:
        if self._socket.state() == QLocalSocket.LocalSocketState.ConnectedState:
            self._socket.write(json.dumps(message).encode() + b"\n")
            self._socket.flush()

    def _connect(self) -> None:
        if self._socket.state() == QLocalSocket.LocalSocketState.UnconnectedState:
            self._socket.connectToServer(address(self._path))

    def _stop_watching(self) -> None:
        if folders := self._watcher.directories():
            self._watcher.removePaths(folders)

    def _subscribe(self) -> None:
        self._stop_watching()
        self.send({"op": "watch"})

    def _retry_later(self) -> None:
        if not self._reconnect:
            self.lost.emit()
        elif self._delays:
            self._retry.start(self._delays.pop(0))
        elif not self._watcher.directories():  # a system may run out of watches
            self._retry.start(POLL_MS)

    def _dropped(self) -> None:
        self.lost.emit()
        if self._reconnect:
            self.open()
            # A daemon that accepts and hangs up at once must not make this spin.
            self._retry.start(200)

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
