"""Which X11 key gives which symbol, on the layout that is active now.

A symbol that the layout lacks, or reaches only through AltGr or a dead key, is bound to an unused keycode.
"""

from __future__ import annotations

import time
from typing import Any, NamedTuple

from Xlib import X, Xatom

from deskhand.core.errors import DeskhandError

# Apps look a keycode up when they get round to its event, so a binding must outlive its last key press.
BINDING_LIFE = 0.5
ANNOUNCE_PAUSE = 0.05
# Kept on the root window, so that keycodes come back even if their borrower was killed.
BORROWED_PROPERTY = "_DESKHAND_BORROWED_KEYS"
GROUP_MASK = 0x6000
FIRST_FUNCTION_KEYSYM, LAST_FUNCTION_KEYSYM = 0xFF00, 0xFFFF


class Stroke(NamedTuple):
    keycode: int
    shifted: bool = False


def read_rows(display: Any) -> dict[int, list[int]]:
    """Each keycode's keysyms: the first layout's plain and shifted ones, then the second's, then the rest."""
    first, last = display.display.info.min_keycode, display.display.info.max_keycode
    return dict(enumerate(map(list, display.get_keyboard_mapping(first, last - first + 1)), first))


class Keymap:
    def __init__(self, display: Any) -> None:
        self._display = display
        self._root = display.screen().root
        self._property = display.get_atom(BORROWED_PROPERTY)
        self._strokes: dict[int, Stroke] = {}
        self._free: list[int] = []
        left = self._root.get_full_property(self._property, Xatom.CARDINAL)
        numbers = list(left.value) if left else []
        self._borrowed: dict[int, int] = dict(zip(numbers[::2], numbers[1::2], strict=False))
        """Keysym to keycode, least recently used first."""
        self._last_use: dict[int, float] = {}

    def refresh(self) -> None:
        while self._display.pending_events():  # each change of the map queues an event for every client
            self._display.next_event()
        rows = read_rows(self._display)
        self._borrowed = {sym: code for sym, code in self._borrowed.items() if rows.get(code, [0])[0] == sym}
        # Chromium drops keycode 8, and some toolkits take it for "no key".
        self._free = [code for code, row in rows.items() if code > 8 and not any(row)]
        first_layout = not self._root.query_pointer().mask & GROUP_MASK
        self._strokes = {}
        for column in (0, 1):
            for code, row in rows.items():
                # The core map doesn't say reliably what a character key gives in a further layout.
                if first_layout or FIRST_FUNCTION_KEYSYM <= row[column] <= LAST_FUNCTION_KEYSYM:
                    self._strokes.setdefault(row[column], Stroke(code, shifted=bool(column)))
        for keysym in self._borrowed:
            self._strokes.pop(keysym, None)

    def stroke(self, keysym: int) -> Stroke:
        if keysym in self._strokes:
            return self._strokes[keysym]
        code = self._borrowed.pop(keysym, None) or self._borrow(keysym)
        self._borrowed[keysym] = code
        self._last_use[code] = time.monotonic()
        return Stroke(code)

    def give_back(self) -> None:
        self.refresh()
        for code in self._borrowed.values():
            self._bind(code, X.NoSymbol)
        self._borrowed.clear()
        self._root.delete_property(self._property)
        self._display.sync()

    def _borrow(self, keysym: int) -> int:
        if not self._free and not self._borrowed:
            raise DeskhandError(
                "The keyboard layout lacks a character of the text and has no spare key to put it on. "
                "Switch to a layout that has it."
            )
        code = self._free.pop() if self._free else self._borrowed.pop(next(iter(self._borrowed)))
        pairs = [number for pair in (*self._borrowed.items(), (keysym, code)) for number in pair]
        self._root.change_property(self._property, Xatom.CARDINAL, 32, pairs)
        self._bind(code, keysym)
        time.sleep(ANNOUNCE_PAUSE)
        return code

    def _bind(self, code: int, keysym: int) -> None:
        time.sleep(max(0.0, self._last_use.get(code, 0.0) + BINDING_LIFE - time.monotonic()))
        # Given once, a capital letter would be split into a small and a shifted one.
        self._display.change_keyboard_mapping(code, [(keysym, keysym)])
        self._display.sync()
