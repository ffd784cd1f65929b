"""Watching a person's input on Windows, through pynput."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from deskhand.core.keys import ALIASES, KEYSYMS, MODIFIER_KEYSYMS, Chord, Direction
from deskhand.desktop.events import ButtonEvent, InputEvent, KeyEvent, MoveEvent, WheelEvent

LOCKS = ("caps_lock", "num_lock", "scroll_lock")


class Win32Watcher:
    """Counts the modifiers itself, since pynput's callbacks don't tell them."""

    def __init__(self, report: Callable[[InputEvent], None]) -> None:
        from pynput import keyboard, mouse

        self._report = report
        self._down: set[str] = set()
        self._listeners = (
            keyboard.Listener(on_press=self._press, on_release=self._release),
            mouse.Listener(on_move=self._move, on_click=self._click, on_scroll=self._scroll),
        )
        for listener in self._listeners:
            listener.start()
            listener.wait()

    @property
    def alive(self) -> bool:
        return all(listener.is_alive() for listener in self._listeners)

    def close(self) -> None:
        for listener in self._listeners:
            listener.stop()

    @property
    def _held(self) -> Chord:
        return tuple(name for name in MODIFIER_KEYSYMS if name in self._down)

    def _move(self, x: int, y: int) -> None:
        self._report(MoveEvent(time.monotonic(), (x, y)))

    def _click(self, x: int, y: int, button: Any, down: bool) -> None:
        self._report(ButtonEvent(time.monotonic(), (x, y), button.name, down, self._held))

    def _scroll(self, x: int, y: int, across: int, up: int) -> None:
        direction: Direction = "up" if up > 0 else "down" if up else "right" if across > 0 else "left"
        for _ in range(abs(up or across)):
            self._report(WheelEvent(time.monotonic(), (x, y), direction, self._held))

    def _release(self, key: Any) -> None:
        self._down.discard(_name_of(key))

    def _press(self, key: Any) -> None:
        name, held = _name_of(key), self._held
        if name in MODIFIER_KEYSYMS:
            self._down.add(name)
        elif getattr(key, "name", "") not in LOCKS:
            text = " " if name == "space" else getattr(key, "char", None) or ""
            # Windows reports AltGr as Ctrl and Alt.
            writes = text.isprintable() and set(held) - {"shift"} in (set(), {"ctrl", "alt"})
            self._report(KeyEvent(time.monotonic(), (*held, name) if name else (), text if writes else ""))


def _name_of(key: Any) -> str:
    if name := getattr(key, "name", ""):
        name = name.removesuffix("_l").removesuffix("_r").removesuffix("_gr").replace("_", "")
        name = ALIASES.get(name, name)
        return name if name in KEYSYMS or name in MODIFIER_KEYSYMS else ""
    character: str = getattr(key, "char", None) or ""
    if character and character.isprintable():
        return character.lower()
    code = getattr(key, "vk", None) or 0  # with Ctrl held, a letter gives a control character
    return chr(code).lower() if code < 128 and chr(code).isalnum() and not chr(code).islower() else ""
