"""Pointer and keyboard on X11, through PyAutoGUI, less its silent faults."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from Xlib import X
from Xlib.ext.xtest import fake_input

from deskhand.core.errors import DeskhandError, StoppedError
from deskhand.core.keys import MODIFIER_KEYSYMS, Chord, Direction, keysym_of_character, keysym_of_key
from deskhand.desktop import x11
from deskhand.desktop.backend import IN_A_CORNER, Button, InputBackend
from deskhand.desktop.x11.keys import Keymap, Stroke
from deskhand_parsers.geometry import Box, Point

CAPS_LOCK = 0xFFE5
BUTTON_MASKS = {1: X.Button1Mask, 2: X.Button2Mask, 3: X.Button3Mask}


def _load_pyautogui(display: Any) -> Any:
    # mouseinfo ends the process where tkinter is missing, and is of no use here.
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]
    with x11.connecting():
        import pyautogui
    # Its own connection is to whichever display there was at its first import.
    pyautogui.platformModule._display = display
    pyautogui.PAUSE = 0
    pyautogui.FAILSAFE = True
    return pyautogui


class X11Input(InputBackend[int]):
    def __init__(self) -> None:
        self._display = x11.connect()
        self._root = self._display.screen().root
        self._gui = _load_pyautogui(self._display)
        self._keymap = Keymap(self._display)
        self._swapped = self._is_left_handed()
        # A process that was killed in mid-stroke leaves its key down, repeating for ever.
        self.release((), ())

    def close(self) -> None:
        self._keymap.give_back()
        self._display.close()

    def monitors(self) -> list[Box]:
        size = self._root.get_geometry()
        # PyAutoGUI's own corners are those of the screen's size at its import.
        self._gui.FAILSAFE_POINTS = [(x, y) for x in (0, size.width - 1) for y in (0, size.height - 1)]
        boxes = x11.monitors(self._display)
        # Where the pointer is on none of them, the server lets it roam the whole screen.
        pointer = self.position()
        return boxes if any(box.holds(pointer) for box in boxes) else [Box(0, 0, size.width, size.height)]

    def position(self) -> Point:
        pointer = self._root.query_pointer()
        return pointer.root_x, pointer.root_y

    def anything_held(self) -> bool:
        return bool(self._keys_down() or self._buttons_down())

    def keyboard_is_grabbed(self) -> bool:
        answer = self._root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        self._display.ungrab_keyboard(X.CurrentTime)
        self._display.sync()
        return bool(answer != X.GrabSuccess)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Grabs the server, so that no window can open, move or take the keyboard."""
        token = x11.grab_holder.set(self._display)
        try:
            self._display.grab_server()
            self._display.sync()
            yield
        finally:
            x11.grab_holder.reset(token)
            self._display.ungrab_server()
            self._display.flush()

    def move(self, point: Point) -> None:
        self._swapped = self._is_left_handed()
        with self._fail_safe():
            self._gui.moveTo(*point)

    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        """Goes round PyAutoGUI, which would first wait for several answers while the screen may change."""
        number = 2 if button == "middle" else 1 if (button == "left") != self._swapped else 3
        fake_input(self._display, X.MotionNotify, x=point[0], y=point[1])
        fake_input(self._display, X.ButtonPress if down else X.ButtonRelease, number)
        self._display.sync()

    def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        wheel = self._gui.vscroll if direction in ("up", "down") else self._gui.hscroll
        with self._fail_safe():
            wheel(notches if direction in ("up", "right") else -notches, *point)

    @contextmanager
    def keyboard(self) -> Iterator[None]:
        with ExitStack() as afterwards:
            # The server takes the layout from the keyboard used last, and ours may differ from the person's.
            self._tap_unguarded(self._display.keysym_to_keycode(MODIFIER_KEYSYMS["shift"]))
            self._keymap.refresh()
            if self._root.query_pointer().mask & X.LockMask:
                caps_lock = self._keymap.stroke(CAPS_LOCK).keycode
                self._tap_unguarded(caps_lock)
                afterwards.callback(self._tap_unguarded, caps_lock)
                if self._root.query_pointer().mask & X.LockMask:
                    raise DeskhandError("Caps Lock is on and would change the text. Turn it off.")
            yield

    def keys_of_chord(self, chord: Chord) -> list[int]:
        *modifiers, key = (self._keymap.stroke(keysym_of_key(name)) for name in chord)
        return self._keycodes(key, modifiers)

    def keys_of_character(self, character: str) -> list[int]:
        return self._keycodes(self._keymap.stroke(keysym_of_character(character)), [])

    def key(self, key: int, down: bool) -> None:
        # PyAutoGUI's own key names assume a US layout, so it gets a name for each keycode instead.
        name = f"keycode{key}"
        self._gui.platformModule.keyboardMapping[name] = key
        with self._fail_safe():
            (self._gui.keyDown if down else self._gui.keyUp)(name)

    def release(self, keys: Collection[int], buttons: Collection[Button]) -> None:
        """The server knows all that is down. This goes round PyAutoGUI, whose fail-safe blocks releases."""
        for keycode in self._keys_down():
            fake_input(self._display, X.KeyRelease, keycode)
        if self._buttons_down():
            for button in BUTTON_MASKS:
                fake_input(self._display, X.ButtonRelease, button)
        self._display.sync()

    @contextmanager
    def _fail_safe(self) -> Iterator[None]:
        try:
            yield
        except self._gui.FailSafeException:
            raise StoppedError(IN_A_CORNER, cause="corner") from None

    def _keycodes(self, key: Stroke, modifiers: list[Stroke]) -> list[int]:
        if key.shifted:
            modifiers = [*modifiers, self._keymap.stroke(MODIFIER_KEYSYMS["shift"])]
        return list(dict.fromkeys(stroke.keycode for stroke in (*modifiers, key)))

    def _is_left_handed(self) -> bool:
        """Whether the buttons are swapped, which swaps those that we send too."""
        return bool(self._display.get_pointer_mapping()[0] == 3)

    def _tap_unguarded(self, keycode: int) -> None:
        fake_input(self._display, X.KeyPress, keycode)
        fake_input(self._display, X.KeyRelease, keycode)
        self._display.sync()

    def _keys_down(self) -> list[int]:
        bits = self._display.query_keymap()
        return [code for code in range(256) if bits[code // 8] >> code % 8 & 1]

    def _buttons_down(self) -> bool:
        return bool(self._root.query_pointer().mask & sum(BUTTON_MASKS.values()))
