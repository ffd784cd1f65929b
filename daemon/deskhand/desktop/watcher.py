"""Watching a person's input, through pynput."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import ALIASES, KEYSYMS, MODIFIER_KEYSYMS, Chord, Direction
from deskhand.desktop import backend
from deskhand.desktop.events import Doing, KeyEvent, Moved, Pressed, Watcher, WheelEvent

LOCKS = ("caps_lock", "num_lock", "scroll_lock")


def watch(report: Callable[[Doing], None]) -> Watcher:
    if backend.SYSTEM == "x11":
        from deskhand.desktop.x11_watcher import X11Watcher

        return X11Watcher(report)
    if sys.platform == "darwin":  # pynput reads the layout off the main thread there, which crashes
        raise NoDesktopError(
            "Deskhand can't watch the keyboard on macOS. Make the job with `deskhand do WORDS --save JOB`."
        )
    return CallbackWatcher(report)


def clipboard_text() -> str:
    system = backend.load("clipboard")
    content: bytes = system.read()
    return content.decode("utf-16-le" if backend.SYSTEM == "win" else "utf-8", "replace").rstrip("\0")


class CallbackWatcher:
    """pynput's own callbacks, which leave it to us to count the modifiers."""

    def __init__(self, report: Callable[[Doing], None]) -> None:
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
        self._report(Moved(time.monotonic(), (x, y)))

    def _click(self, x: int, y: int, button: Any, down: bool) -> None:
        self._report(Pressed(time.monotonic(), (x, y), button.name, down, self._held))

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
