"""The local connection under the wire: a Unix socket, or on Windows a named pipe."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NamedTuple, Protocol


class Peer(NamedTuple):
    """The process at the other end, as the kernel reports it."""

    pid: int
    same_user: bool


class Channel(Protocol):
    """One thread may read while another writes, and any may close. A `timeout` of None waits for ever."""

    def read(self, timeout: float | None) -> bytes | None:
        """Returns some bytes, or b"" at the end of the connection, or None after the timeout."""

    def write(self, data: bytes, timeout: float | None) -> None:
        """Raises OSError where the other side has gone, or takes nothing for that long."""

    def peer(self) -> Peer: ...

    def close(self) -> None: ...


class Listener(Protocol):
    def accept(self) -> Channel | None:
        """Returns the next connection, or None once closed."""

    def close(self) -> None: ...


def listen(path: Path) -> Listener:
    """Listens at the path. The caller holds the daemon's lock, so a file there is a dead daemon's."""
    path.unlink(missing_ok=True)
    if sys.platform == "win32":
        from deskhand.ipc.named_pipe import PipeListener

        return PipeListener(path)
    else:  # noqa: RET505 (mypy skips the other system's branch)
        from deskhand.ipc.unix_socket import SocketListener

        return SocketListener(path)


def connect(path: Path) -> Channel | None:
    """Connects to the path, or returns None if nothing listens there."""
    if sys.platform == "win32":
        from deskhand.ipc.named_pipe import connect
    else:
        from deskhand.ipc.unix_socket import connect
    return connect(address(path))


def address(path: Path) -> str:
    """Returns the name to connect to. On Windows the file holds the pipe's name."""
    if sys.platform == "win32":
        try:
            return path.read_text("ascii", "replace")
        except OSError:
            return ""
    return str(path)
