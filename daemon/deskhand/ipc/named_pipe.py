"""Named pipes on Windows.

All users share the pipes' names, so another could take a known one first. Ours is random, and kept in a
file in the user's own folder.
"""

from __future__ import annotations

import math
import os
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pywintypes
import win32con
import win32event
import win32file
import win32pipe
import win32security
import winerror

from deskhand.core.polling import tries
from deskhand.desktop.windows.processes import user_of
from deskhand.ipc.transport import Peer

PREFIX = "\\\\.\\pipe\\deskhand-"
CHUNK = 64 * 1024
FIRST_INSTANCE, REJECT_REMOTE_CLIENTS = 0x80000, 0x8
# The server may learn who we are, but not act as us.
IDENTIFY_ONLY = 0x100000 | 0x10000
BUSY_TIMEOUT = 5.0
# Python hears Ctrl+C only between waits.
WAIT_SLICE_MS = 200


class _End:
    """One end of a pipe. Its I/O is overlapped, or a pending read would block every write."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self.closing = win32event.CreateEvent(None, True, False, None)
        self.reading, self.writing = threading.Lock(), threading.Lock()

    def perform(
        self, start: Callable[[Any], object], timeout: float | None, done: Callable[[int], object]
    ) -> None:
        """Calls `done` with the count of bytes if the operation finished, even while an exception passes."""
        operation = pywintypes.OVERLAPPED()
        operation.hEvent = win32event.CreateEvent(None, True, False, None)
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        if start(operation) == winerror.ERROR_PIPE_CONNECTED:  # a client came first, and no event follows
            done(0)
            return
        try:
            while (left := deadline - time.monotonic()) > 0:
                events, turn = [operation.hEvent, self.closing], math.ceil(min(WAIT_SLICE_MS, left * 1000))
                if win32event.WaitForMultipleObjects(events, False, turn) != win32event.WAIT_TIMEOUT:
                    break
        finally:
            win32file.CancelIo(self.handle)  # only this thread's
            try:
                done(win32file.GetOverlappedResult(self.handle, operation, True))
            except pywintypes.error as error:
                if error.winerror != winerror.ERROR_OPERATION_ABORTED:
                    raise

    @property
    def closed(self) -> bool:
        return bool(win32event.WaitForSingleObject(self.closing, 0) == win32event.WAIT_OBJECT_0)

    def close(self) -> None:
        """Unlike DisconnectNamedPipe, this lets the other side read what was written."""
        win32event.SetEvent(self.closing)
        with self.reading, self.writing:
            self.handle.Close()


class PipeChannel:
    def __init__(self, end: _End, other_pid: Callable[[Any], int]) -> None:
        self._end, self._other_pid = end, other_pid
        self._buffer = win32file.AllocateReadBuffer(CHUNK)
        self._arrived = bytearray()

    def read(self, timeout: float | None) -> bytes | None:
        end = self._end
        with end.reading:
            try:
                if not self._arrived and not end.closed:
                    end.perform(
                        lambda operation: win32file.ReadFile(end.handle, self._buffer, operation),
                        timeout,
                        lambda count: self._arrived.extend(self._buffer[:count]),
                    )
            except pywintypes.error:
                return b""
            arrived, self._arrived = bytes(self._arrived), bytearray()
            return arrived or (b"" if end.closed else None)

    def write(self, data: bytes, timeout: float | None) -> None:
        with self._end.writing:
            for start in range(0, len(data), CHUNK):
                self._write_chunk(data[start : start + CHUNK], timeout)

    def peer(self) -> Peer:
        try:
            pid = self._other_pid(self._end.handle)
        except pywintypes.error as error:
            raise BrokenPipeError(error.strerror) from error
        user = user_of(pid)
        return Peer(pid, user is not None and user == user_of(os.getpid()))

    def close(self) -> None:
        self._end.close()

    def _write_chunk(self, chunk: bytes, timeout: float | None) -> None:
        end = self._end
        written: list[int] = []
        try:
            end.perform(
                lambda operation: win32file.WriteFile(end.handle, chunk, operation), timeout, written.append
            )
        except pywintypes.error as error:
            raise BrokenPipeError(error.strerror) from error
        if written != [len(chunk)]:
            raise TimeoutError


class PipeListener:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._name = PREFIX + secrets.token_hex(16)
        # The default would let everyone read.
        self._security = pywintypes.SECURITY_ATTRIBUTES()
        self._security.bInheritHandle = False
        self._security.SECURITY_DESCRIPTOR = (
            win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
                f"D:P(A;;GA;;;{user_of(os.getpid())})", win32security.SDDL_REVISION_1
            )
        )
        self._swapping = threading.Lock()
        self._waiting = self._instance(FIRST_INSTANCE)
        path.write_text(self._name, "ascii")

    def accept(self) -> PipeChannel | None:
        end = self._waiting
        with end.reading:
            try:
                if not end.closed:
                    end.perform(
                        lambda operation: win32pipe.ConnectNamedPipe(end.handle, operation), None, int
                    )
            except pywintypes.error as error:
                if error.winerror != winerror.ERROR_NO_DATA:  # a client that has come and gone
                    raise OSError(error.strerror) from error
        with self._swapping:
            if end.closed:
                return None
            self._waiting = self._instance(0)
        return PipeChannel(end, win32pipe.GetNamedPipeClientProcessId)

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        with self._swapping:
            self._waiting.close()

    def _instance(self, flags: int) -> _End:
        access = win32pipe.PIPE_ACCESS_DUPLEX | win32file.FILE_FLAG_OVERLAPPED | flags
        mode, most = win32pipe.PIPE_TYPE_BYTE | REJECT_REMOTE_CLIENTS, win32pipe.PIPE_UNLIMITED_INSTANCES
        try:
            return _End(
                win32pipe.CreateNamedPipe(self._name, access, mode, most, CHUNK, CHUNK, 0, self._security)
            )
        except pywintypes.error as error:
            raise OSError(error.strerror) from error


def connect(address: str) -> PipeChannel | None:
    access = win32con.GENERIC_READ | win32con.GENERIC_WRITE
    flags = win32file.FILE_FLAG_OVERLAPPED | IDENTIFY_ONLY
    for last in tries(BUSY_TIMEOUT, 0.01) if address.startswith(PREFIX) else ():
        try:
            handle = win32file.CreateFile(address, access, 0, None, win32con.OPEN_EXISTING, flags, None)
            return PipeChannel(_End(handle), win32pipe.GetNamedPipeServerProcessId)
        except pywintypes.error as error:
            if error.winerror == winerror.ERROR_FILE_NOT_FOUND:
                break
            if error.winerror != winerror.ERROR_PIPE_BUSY or last:  # busy: its next instance is opening
                raise OSError(error.strerror) from error
    return None
