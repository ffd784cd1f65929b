"""An event tap, served on a thread of its own.

pynput's listeners won't do here: they read the layout off the main thread, which crashes, and they stay deaf
once macOS has paused their tap.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from typing import Any

import objc  # type: ignore[import-not-found, import-untyped, unused-ignore]
import Quartz

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.macos.permissions import require_permissions

TURN = 0.5


class EventTap:
    """Passes each event of these kinds to `hear`, which returns True to keep it from the app."""

    def __init__(
        self, kinds: Collection[int], hear: Callable[[int, Any], bool], on_lost: Callable[[], None]
    ) -> None:
        require_permissions()
        self._kinds, self._hear, self._on_lost = kinds, hear, on_lost
        self._closing = threading.Event()
        self._tap = Quartz.CGEventTapCreate(
            Quartz.kCGSessionEventTap,
            Quartz.kCGHeadInsertEventTap,
            Quartz.kCGEventTapOptionDefault,
            sum(1 << kind for kind in kinds),
            self._filter,
            None,
        )
        if self._tap is None:
            raise NoDesktopError(
                "macOS refused to pass on the keyboard. In System Settings > Privacy & Security > "
                "Accessibility, remove Deskhand's entry and add it again."
            )
        self._thread = threading.Thread(target=self._listen, name="event-tap", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * TURN)

    def _listen(self) -> None:
        source = Quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)
        Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), source, Quartz.kCFRunLoopDefaultMode)
        try:
            while not self._closing.is_set():
                if not self._revive():
                    self._on_lost()
                    return
                with objc.autorelease_pool():
                    Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, TURN, False)
        finally:  # a tap that nobody serves holds up every key
            Quartz.CGEventTapEnable(self._tap, False)
            Quartz.CFMachPortInvalidate(self._tap)

    def _revive(self) -> bool:
        """Turns the tap on again. macOS pauses one that once answered late."""
        if not Quartz.CGEventTapIsEnabled(self._tap):
            Quartz.CGEventTapEnable(self._tap, True)
        return bool(Quartz.CGEventTapIsEnabled(self._tap))

    def _filter(self, _proxy: Any, kind: int, event: Any, _context: Any) -> Any:
        if kind not in self._kinds:
            self._revive()
            return event
        return None if self._hear(kind, event) else event
