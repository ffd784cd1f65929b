"""The clipboard, borrowed for a task."""

from __future__ import annotations

import os

from deskhand.core.errors import DeskhandError
from deskhand.core.polling import poll
from deskhand.desktop import system

TIMEOUT = 3.0


class Clipboard:
    def __init__(self) -> None:
        self._earlier: str | None = None

    def put(self, text: str) -> None:
        clipboard, text = system.backend().clipboard, text.replace("\n", os.linesep)
        if self._earlier is None:
            self._earlier = clipboard.read()
        clipboard.write(text)
        if not poll(lambda: clipboard.read() == text, TIMEOUT):
            raise DeskhandError("Another program keeps changing the clipboard. Close it, or use input: keys.")

    def text(self) -> str:
        return system.backend().clipboard.read().replace(os.linesep, "\n")

    def stamp(self) -> object:
        return system.backend().clipboard.stamp()

    def restore(self) -> None:
        """Puts back what the person had copied. Call it after the task, or a slow app may paste that."""
        earlier, self._earlier = self._earlier, None
        if earlier is not None:
            system.backend().clipboard.write(earlier)
