"""Refuses to work on a locked screen, where keys would go into the password box."""

from __future__ import annotations

import time

from deskhand.core.errors import NoDesktopError
from deskhand.desktop import system
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View

# Asking may start a program, which is too slow to do before each key.
ASK_EVERY = 1.0


def require_unlocked() -> None:
    if system.screen_is_locked():
        raise NoDesktopError("The screen is locked. Unlock it and try again; a job goes on with --resume.")


class LockWatch:
    def __init__(self) -> None:
        self._next = 0.0

    def check(self) -> None:
        require_unlocked()
        self._next = time.monotonic() + ASK_EVERY

    def check_now_and_then(self) -> None:
        if time.monotonic() >= self._next:
            self.check()


def glance(reader: ScreenReader) -> View:
    """Parses the screen once, unless it is locked."""
    with system.desktop_may_vanish():
        require_unlocked()
        return reader.parse(reader.snapshot())
