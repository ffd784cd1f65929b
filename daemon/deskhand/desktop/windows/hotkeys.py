"""Hotkeys on Windows, through a low-level keyboard hook.

pynput's listener doesn't say when its hook was refused or removed, and the stop chord must never go deaf.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from ctypes import byref, c_size_t, c_ssize_t, c_uint32, c_void_p, wintypes
from typing import Any

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.core.keys import Chord
from deskhand.desktop.backend import HotkeyBackend
from deskhand.desktop.windows.api import KEY_UP, dll, is_down, send_key
from deskhand.desktop.windows.keys import MODIFIERS, RIGHT_MODIFIERS, resolve

KEYBOARD_HOOK = 13
INJECTED, RELEASED = 0x10, 0x80
QUIT = 0x12
UNASSIGNED_KEY = 0xE8
# Windows silently removes a hook that once answered late, and serves the newest hook first.
RENEW_MS = 2000
# A held key repeats within a second at the slowest setting.
MAX_REPEAT_MS = 1500
REGISTERED_MODIFIERS = {"alt": 0x1, "ctrl": 0x2, "shift": 0x4, "super": 0x8}


class HookEvent(ctypes.Structure):
    _fields_ = (("code", c_uint32), ("scan", c_uint32), ("flags", c_uint32), ("time", c_uint32))


class Win32Hotkeys(HotkeyBackend):
    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        """Logging off ends the process itself, so `on_lost` is for a hook that Windows refuses to renew."""
        super().__init__(on_hotkey, on_lost)
        self._names: dict[tuple[frozenset[str], int], str] = {}
        self._last_heard: dict[int, int] = {}
        self._hook: int | None = None
        self._ready = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="hotkeys", daemon=True)
        self._thread.start()
        self._ready.wait()
        if not self._hook:
            raise NoDesktopError(
                "Windows refused the keyboard hook. Allow Deskhand in your security software."
            )

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        self._names = {found: name for name, chord in bindings.items() if (found := resolve(chord))}

    def close(self) -> None:
        dll("user32").PostThreadMessageW(self._thread.native_id, QUIT, None, None)
        self._thread.join(1)

    def _listen(self) -> None:
        user32, message = dll("user32"), wintypes.MSG()
        windows_only: Any = ctypes
        procedure = windows_only.WINFUNCTYPE(c_ssize_t, ctypes.c_int, c_size_t, c_void_p)(self._procedure)
        try:
            user32.SetTimer(None, None, RENEW_MS, None)
            while self._renew(procedure):
                self._ready.set()
                if user32.GetMessageW(byref(message), None, 0, 0) <= 0:  # the hook runs inside this call
                    return
            if self._ready.is_set():
                self._on_lost()
        finally:
            user32.UnhookWindowsHookEx(c_void_p(self._hook))
            self._ready.set()

    def _renew(self, procedure: Any) -> bool:
        old, self._hook = self._hook, dll("user32").SetWindowsHookExW(KEYBOARD_HOOK, procedure, None, 0)
        if old:
            dll("user32").UnhookWindowsHookEx(c_void_p(old))
        return bool(self._hook)

    def _procedure(self, action: int, message: int, address: int) -> int:
        if action == 0 and self._withholds(HookEvent.from_address(address)):
            return 1
        return int(dll("user32").CallNextHookEx(None, action, c_size_t(message), c_void_p(address)) or 0)

    def _withholds(self, event: HookEvent) -> bool:
        if event.flags & INJECTED:
            return False
        down, modifiers = not event.flags & RELEASED, _modifiers_down()
        fresh = (event.time - self._last_heard.get(event.code, 0)) % 2**32 > MAX_REPEAT_MS
        self._last_heard[event.code] = event.time
        withheld = self._report(event.code, self._names.get((modifiers, event.code)), down, fresh)
        if withheld and down and modifiers & {"alt", "super"}:
            # The app saw no key with Alt or the Windows key, whose release would then open a menu.
            with suppress(DeskhandError):
                send_key(UNASSIGNED_KEY, 0, 0)
                send_key(UNASSIGNED_KEY, 0, KEY_UP)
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


def _modifiers_down() -> frozenset[str]:
    """Asked anew each time: counting presses goes wrong whenever a release is lost, as at Win+L."""
    right = {name for name, code in RIGHT_MODIFIERS.items() if is_down(code)}
    held = right | {name for name, code in MODIFIERS.items() if is_down(code)}
    # AltGr arrives as Ctrl and the right Alt, and a Polish “ą” must not approve anything.
    return frozenset(held | {"altgr"} if "alt" in right and "ctrl" in held else held)
