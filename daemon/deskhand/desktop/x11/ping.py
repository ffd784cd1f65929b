"""Whether a program has caught up with its events. Until it has, its window may show an old picture."""

from __future__ import annotations

import re
import select
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from Xlib import X, Xatom
from Xlib.error import XError
from Xlib.protocol.event import ClientMessage

from deskhand.desktop import x11

# A window manager is expected to answer, but not bound to.
MANAGER_TIMEOUT = 0.2


class Pinger:
    def __init__(self) -> None:
        self._display = x11.connect()
        self._root = self._display.screen().root
        self._protocols, self._ping = map(self._display.get_atom, ("WM_PROTOCOLS", "_NET_WM_PING"))
        self._errand = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        self._count = 0

    def close(self) -> None:
        self._display.close()

    def answers(self, window_ids: Iterable[int], seconds: float) -> bool:
        """Takes one program's windows. One that offers no way to ask counts as having answered."""
        windows = (self._display.create_resource_object("window", each) for each in window_ids)
        self._count = self._count % 30_000 + 1
        # The standard names the first, and Qt answers to the second.
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
        try:
            if (window := next(filter(self._can_be_asked, windows), None)) and not self._ask(window, seconds):
                return False
            # The manager works in order too, so by its answer it has opened or moved what the program wanted.
            self._errand.configure(x=self._count, y=self._count % 2)
            self._await(lambda e: e.type == X.ConfigureNotify and e.window == self._errand, MANAGER_TIMEOUT)
            return True
        finally:
            self._root.change_attributes(event_mask=X.NoEventMask)
            self._display.flush()

    def _can_be_asked(self, window: Any) -> bool:
        with suppress(XError):
            return self._ping in (window.get_wm_protocols() or ()) or self._is_tk(window)
        return False

    def _is_tk(self, window: Any) -> bool:
        """Tk answers without saying that it will. Others aren't asked unbidden: some quit at any message."""
        registry = self._root.get_full_property(self._display.get_atom("InterpRegistry"), Xatom.STRING)
        value = registry.value if registry else b""
        entries = re.findall(rb"(?:^|\0)([0-9a-f]+) ", value.encode() if isinstance(value, str) else value)
        mask = self._display.display.info.resource_id_mask
        for own in (int(entry, 16) for entry in entries):
            # A program that was killed stays on the list, and its number goes to another.
            if own | mask == window.id | mask:
                with suppress(XError):
                    listener = self._display.create_resource_object("window", own)
                    if listener.get_full_property(self._display.get_atom("TK_APPLICATION"), Xatom.STRING):
                        return True
        return False

    def _ask(self, window: Any, seconds: float) -> bool:
        question = [self._ping, self._count, window.id]
        window.send_event(
            ClientMessage(window=window, client_type=self._protocols, data=(32, [*question, 0, 0]))
        )
        answered = self._await(
            lambda e: e.type == X.ClientMessage and list(e.data[1][:3]) == question, seconds
        )
        return answered or not self._can_be_asked(window)  # it may have closed instead

    def _await(self, is_answer: Callable[[Any], bool], seconds: float) -> bool:
        self._display.flush()
        deadline = time.monotonic() + seconds
        while True:
            left = deadline - time.monotonic()
            while self._display.pending_events():
                if is_answer(self._display.next_event()):
                    return True
            if left <= 0:
                return False
            select.select([self._display], [], [], left)
