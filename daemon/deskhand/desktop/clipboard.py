"""The clipboard, borrowed for a task."""

from __future__ import annotations

import time

from deskhand.core.errors import DeskhandError
from deskhand.desktop import backend

TIMEOUT = 3.0


class Clipboard:
    def __init__(self) -> None:
        self._earlier: bytes | None = None

    def put(self, text: str) -> None:
        system = backend.load("clipboard")
        content = system.encode(text)
        if self._earlier is None:
            self._earlier = system.read()
        system.write(content)
        deadline = time.monotonic() + TIMEOUT
        while system.read() != content:
            if time.monotonic() > deadline:
                raise DeskhandError(
                    "Another program keeps changing the clipboard. Close it, or use input: keys."
                )
            time.sleep(0.02)

    def restore(self) -> None:
        """Only once the task is over: a slow app could otherwise paste what the person had copied."""
        earlier, self._earlier = self._earlier, None
        if earlier is not None:
            backend.load("clipboard").write(earlier)
