"""Keeps what was read about windows until the server reports a change. Reading takes many round trips."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from Xlib import X
from Xlib.error import ConnectionClosedError

T = TypeVar("T")

# Events pile up while nobody reads them, as in an idle daemon, so the listening ends after this long.
LISTENING_SECONDS = 5.0
_EVENTS = X.SubstructureNotifyMask | X.PropertyChangeMask


class UntilChanged(Generic[T]):
    """Holds the answer of `read`, which names each thing that it depends on before it asks for it.

    The connection must be its own: in Xlib, its timer's flush can leave another thread's request waiting.
    """

    def __init__(self, display: Any, read: Callable[[], T]) -> None:
        self._display, self._read = display, read
        self._lock = threading.Lock()
        self._answer: T | None = None
        self._reader: int | None = None
        """The thread that is in `read`."""
        self._heard: set[int] = set()
        self._watched: set[int] = set()
        self._properties: set[tuple[int, int]] = set()
        self._unmapped: set[int] = set()
        self._may_keep = True
        self._timer: threading.Timer | None = None

    def get(self) -> T:
        with self._lock:
            self._display.sync()  # its reply comes after the events of all that has happened so far
            if not self._has_changed() and self._answer is not None:
                return self._answer
            self._answer, self._may_keep, self._reader = None, True, threading.get_ident()
            self._watched, self._properties, self._unmapped = set(), set(), set()
            if self._timer is None:
                self._timer = threading.Timer(LISTENING_SECONDS, self.stop_listening)
                self._timer.daemon = True
                self._timer.start()
            try:
                answer = self._read()
            finally:
                self._reader = None
            self._answer = answer if self._may_keep else None
            return answer

    def depends_on(self, window: Any, atom: int = 0) -> None:
        """Names a window's children, with their places and order, and one of its properties."""
        if self._reader == threading.get_ident():
            self._properties.add((window.id, atom))
            if window.id not in self._watched:
                self._watched.add(window.id)
                self._heard.add(window.id)
                self._display.create_resource_object("window", window.id).change_attributes(
                    event_mask=_EVENTS
                )
                self._display.sync()

    def ignore_place_of(self, window: Any) -> None:
        """For one that doesn't show. Each ping moves such a window."""
        self._unmapped.add(window.id)

    def depends_on_more(self) -> None:
        """Says that no event would tell of a change in something that is read."""
        self._may_keep = False

    def stop_listening(self) -> None:
        with self._lock, suppress(ConnectionClosedError):
            if self._timer:
                self._timer.cancel()
            heard, self._heard, self._answer, self._timer = self._heard, set(), None, None
            for window in heard:
                self._display.create_resource_object("window", window).change_attributes(event_mask=0)
            if heard:
                self._display.flush()

    def _has_changed(self) -> bool:
        changed = False
        while count := self._display.pending_events():
            events = [self._display.next_event() for _ in range(count)]
            changed = changed or any(map(self._matters, events))
        return changed

    def _matters(self, event: Any) -> bool:
        if event.type == X.PropertyNotify:
            return (event.window.id, event.atom) in self._properties
        if event.type == X.ConfigureNotify:
            return event.window.id not in self._unmapped
        return event.type not in (X.ClientMessage, X.MappingNotify)
