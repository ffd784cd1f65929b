"""Unix sockets, on Linux and macOS."""

from __future__ import annotations

import os
import selectors
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

from deskhand.ipc.transport import Peer

assert sys.platform != "win32"

CHUNK = 256 * 1024
# From macOS's sys/un.h and sys/ucred.h.
SOL_LOCAL, LOCAL_PEERCRED, LOCAL_PEERPID = 0, 1, 2
XUCRED = struct.Struct("4xI68x")
UCRED = struct.Struct("iI4x")


class SocketChannel:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        # A socket has one timeout, and reading and writing each need their own.
        connection.setblocking(False)

    def read(self, timeout: float | None) -> bytes | None:
        try:
            return self._socket.recv(CHUNK) if self._await(selectors.EVENT_READ, timeout) else None
        except OSError:
            return b""

    def write(self, data: bytes, timeout: float | None) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._socket.send(rest[:CHUNK]) :]
            except BlockingIOError:
                if not self._await(selectors.EVENT_WRITE, timeout):
                    raise TimeoutError from None

    def peer(self) -> Peer:
        ask = self._socket.getsockopt
        if sys.platform == "darwin":
            (uid,) = XUCRED.unpack(ask(SOL_LOCAL, LOCAL_PEERCRED, XUCRED.size))
            pid = ask(SOL_LOCAL, LOCAL_PEERPID)
        else:
            pid, uid = UCRED.unpack(ask(socket.SOL_SOCKET, socket.SO_PEERCRED, UCRED.size))
        return Peer(pid, uid == os.geteuid())

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _await(self, event: int, timeout: float | None) -> bool:
        # select() fails on a descriptor past 1023.
        with selectors.PollSelector() as selector:
            try:
                selector.register(self._socket, event)
            except ValueError:
                raise BrokenPipeError from None
            return bool(selector.select(timeout))


class SocketListener:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._closed = False
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.bind(str(path))
        path.chmod(0o600)
        self._socket.listen(socket.SOMAXCONN)

    def accept(self) -> SocketChannel | None:
        try:
            return SocketChannel(self._socket.accept()[0])
        except OSError:
            if self._closed:
                return None
            raise

    def close(self) -> None:
        self._closed = True
        self._path.unlink(missing_ok=True)
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()


def connect(address: str) -> SocketChannel | None:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    return SocketChannel(connection)
