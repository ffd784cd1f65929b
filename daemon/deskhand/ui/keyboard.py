"""Holding the keyboard for the prompt. Window managers refuse it to a process that the user never touched."""

from __future__ import annotations

import time

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from deskhand.ui.native import native

PATIENCE_S = 2.0


class KeyboardHold(QObject):
    taken = Signal()
    lost = Signal()
    refused = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.held = False
        self._window = window
        self._holder_before = native().keyboard_holder()
        self._give_up_at = time.monotonic() + PATIENCE_S
        self._watch = QTimer(self, interval=10)
        self._watch.timeout.connect(self._check)
        self._watch.start()

    def release(self) -> None:
        self._watch.stop()
        if native().has_keyboard(self._window):
            native().give_keyboard(self._holder_before)

    def _check(self) -> None:
        # Qt also reports a lost focus for any global shortcut, such as a volume key, so ask the system.
        focused = native().has_keyboard(self._window)
        if self.held:
            if not focused:
                self.lost.emit()
        elif focused and self._window.isActiveWindow() and self._is_free():
            self.held = True
            self._watch.setInterval(100)
            self.taken.emit()
        elif time.monotonic() > self._give_up_at:
            self.refused.emit()
        elif not focused:
            native().take_keyboard(self._window)

    def _is_free(self) -> bool:
        """An open menu gets every key wherever the focus is, and would take the words as its shortcuts."""
        window = self._window.windowHandle()
        free = window.setKeyboardGrabEnabled(True)
        window.setKeyboardGrabEnabled(False)
        return free
