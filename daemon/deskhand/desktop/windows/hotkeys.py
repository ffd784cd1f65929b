"""Hotkeys on Windows, through a low-level keyboard hook."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.windows.api import KEY_UP, dll, send_key
from deskhand.desktop.windows.hook import INJECTED, KEYBOARD_HOOK, RELEASED, Hooks, KeyDetails
from deskhand.desktop.windows.keys import UNASSIGNED, modifiers_down, resolve

# A held key repeats within a second at the slowest setting.
MAX_REPEAT_MS = 1500
REGISTERED_MODIFIERS = {"alt": 0x1, "ctrl": 0x2, "shift": 0x4, "super": 0x8}


class Win32Hotkeys(HotkeyBackend):
    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        super().__init__(on_hotkey, on_lost)
        self._names: dict[tuple[frozenset[str], int], str] = {}
        self._last_heard: dict[int, int] = {}
        self._hooks = Hooks({KEYBOARD_HOOK: self._withholds}, on_lost)

    @property
    def alive(self) -> bool:
        return self._hooks.alive

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        self._names = {found: name for name, chord in bindings.items() if (found := resolve(chord))}

    def close(self) -> None:
        self._hooks.close()

    def _withholds(self, message: int, address: int) -> bool:
        event = KeyDetails.from_address(address)
        if event.flags & INJECTED:
            return False
        down, modifiers = not event.flags & RELEASED, modifiers_down()
        fresh = (event.time - self._last_heard.get(event.code, 0)) % 2**32 > MAX_REPEAT_MS
        self._last_heard[event.code] = event.time
        withheld = self._report(event.code, self._names.get((modifiers, event.code)), down, fresh)
        if withheld and down and modifiers & {"alt", "super"}:
            # The app saw no key with Alt or the Windows key, whose release would then open a menu.
            with suppress(DeskhandError):
                send_key(UNASSIGNED, 0, 0)
                send_key(UNASSIGNED, 0, KEY_UP)
        return withheld


def taken(chords: Mapping[str, Chord]) -> list[str]:
    """Sees the programs that registered a hotkey, not those that hook the keyboard."""
    names = []
    for name, chord in chords.items():
        if found := resolve(chord):
            mask = sum(REGISTERED_MODIFIERS[modifier] for modifier in found[0])
            if dll("user32").RegisterHotKey(None, 1, mask, found[1]):
                dll("user32").UnregisterHotKey(None, 1)
            else:
                names.append(name)
    return names
