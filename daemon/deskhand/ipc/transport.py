"""The local connection under the wire: a Unix socket, or on Windows a named pipe."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NamedTuple, Protocol


class Peer(NamedTuple):
    """The other side, as the kernel knows it."""

    pid: int
    same_user: bool


class Channel(Protocol):
    """One thread may read while another writes, and any may close. A `patience` of None has no end."""

    def read(self, patience: float | None) -> bytes | None:
        """Some bytes; none at the end of the connection; None when patience runs out."""

    def write(self, data: bytes, patience: float | None) -> None:
        """Raises OSError where the other side has gone, or takes nothing for that long."""

    def peer(self) -> Peer: ...

    def close(self) -> None: ...


class Listener(Protocol):
    def accept(self) -> Channel | None:
        """None once closed."""

    def close(self) -> None: ...


def listen(path: Path) -> Listener:
    """The caller holds the daemon's lock, so whatever is at the path is a dead daemon's."""
    path.unlink(missing_ok=True)
    if sys.platform == "win32":
        from deskhand.ipc.named_pipe import PipeListener

        return PipeListener(path)
    else:  # noqa: RET505 (mypy skips the other system's branch)
        from deskhand.ipc.unix_socket import SocketListener

        return SocketListener(path)


def connect(path: Path) -> Channel | None:
    """None where nobody listens."""
    if sys.platform == "win32":
        from deskhand.ipc.named_pipe import connect
    else:
        from deskhand.ipc.unix_socket import connect
    return connect(address(path))


def address(path: Path) -> str:
    """What QLocalSocket and the like connect to. On Windows the file holds the pipe's name."""
    if sys.platform == "win32":
        try:
            return path.read_text("ascii", "replace")
        except OSError:
            return ""
    return str(path)
