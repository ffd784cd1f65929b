"""Hotkeys on X11: pynput hears them, and a grab keeps them from the focused app."""

from __future__ import annotations

import logging
import select
import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from Xlib import X
from Xlib.error import BadAccess, CatchError, ConnectionClosedError

from deskhand.core.keys import Chord, keysym_of_key
from deskhand.desktop import x11
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.x11.keys import read_rows
from deskhand.desktop.x11.record import listen

log = logging.getLogger(__name__)

MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}
# A grab matches the modifiers exactly, and Caps Lock and Num Lock count among them.
LOCK_STATES = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
KEYPAD_ENTER = 0xFF8D

Combination = tuple[int, int]
"""A keycode and a modifier mask."""


class X11Hotkeys(HotkeyBackend):
    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        super().__init__(on_hotkey, on_lost)
        self._display = x11.connect()
        self._root = self._display.screen().root
        self._lock = threading.Lock()
        self._bindings: Mapping[str, Chord] = {}
        self._names: dict[Combination, str] = {}
        self._wake, self._woken = socket.socketpair()
        self._listener = listen(self._display, X.KeyRelease, self._hear)
        self._watcher = threading.Thread(target=self._watch, name="hotkey-grabs", daemon=True)
        self._watcher.start()

    @property
    def alive(self) -> bool:
        return bool(self._listener.is_alive())

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        with self._lock:
            self._bindings = bindings
            self._grab()

    def close(self) -> None:
        self._wake.close()
        self._watcher.join()
        self._woken.close()
        self._listener.stop()
        self._listener.join(1)
        self._display.close()

    def _hear(self, event: Any) -> None:
        """Takes the modifiers from the event. Counting presses goes wrong whenever a release is lost."""
        if not event.send_event:
            name = self._names.get((event.detail, event.state & sum(MASKS.values())))
            self._report(event.detail, name, event.type == X.KeyPress)

    def _grab(self) -> None:
        wanted = _combinations(self._display, self._bindings)
        for code, mask in self._names.keys() - wanted.keys():
            for locks in LOCK_STATES:
                self._root.ungrab_key(code, mask | locks)
        for code, mask in wanted.keys() - self._names.keys():
            if not _take(self._display, code, mask):
                chord = "+".join(self._bindings[wanted[code, mask]])
                log.warning("Another program also uses %s. Choose a different hotkey in the settings.", chord)
        self._display.sync()
        self._names = wanted

    def _watch(self) -> None:
        """Drops the grabbed keys' events, follows changes of layout, and notices the end of the desktop."""
        try:
            while self._woken not in select.select([self._display, self._woken], [], [])[0]:
                with self._lock:
                    while count := self._display.pending_events():
                        events = [self._display.next_event() for _ in range(count)]
                        if any(event.type == X.MappingNotify for event in events):
                            self._grab()
        except ConnectionClosedError:
            self._on_lost()


def taken(chords: Mapping[str, Chord]) -> list[str]:
    with closing(x11.connect()) as display:  # closing lets go of the grabs
        wanted = _combinations(display, chords)
        refused = {name for (code, mask), name in wanted.items() if not _take(display, code, mask)}
    return [name for name in chords if name in refused]


def _combinations(display: Any, bindings: Mapping[str, Chord]) -> dict[Combination, str]:
    rows = read_rows(display)
    wanted = {}
    for name, (*modifiers, key) in bindings.items():
        keysyms = {keysym_of_key(key), KEYPAD_ENTER} if key == "enter" else {keysym_of_key(key)}
        mask = sum(MASKS[modifier] for modifier in modifiers)
        for code, row in rows.items():
            if keysyms & {row[0], *row[1:3]}:
                wanted[code, mask] = name
            if key.isdigit() and row[1] in keysyms:  # French digits need Shift; take them either way
                wanted[code, mask | X.ShiftMask] = name
    return wanted


def _take(display: Any, code: int, mask: int) -> bool:
    refusal = CatchError(BadAccess)
    for locks in LOCK_STATES:
        display.screen().root.grab_key(
            code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
        )
    display.sync()
    return not refusal.get_error()
