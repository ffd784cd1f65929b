"""Low-level hooks, served on a thread of their own.

pynput's listeners won't do here. They don't say when a hook was refused or removed, and they read the
modifiers only later, on another thread, so that quick typing gets the wrong case.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Mapping
from ctypes import byref, c_size_t, c_ssize_t, c_uint32, c_void_p, wintypes
from functools import partial
from typing import Any

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.windows.api import dll

KEYBOARD_HOOK, MOUSE_HOOK = 13, 14
INJECTED, RELEASED = 0x10, 0x80
QUIT = 0x12
# Windows silently removes a hook that once answered late, and serves the newest hook first.
RENEW_MS = 2000

Handler = Callable[[int, int], bool]
"""Takes a message and the address of its details. Returns True to keep it from the app."""


class KeyDetails(ctypes.Structure):
    _fields_ = (("code", c_uint32), ("scan", c_uint32), ("flags", c_uint32), ("time", c_uint32))


class Hooks:
    def __init__(self, handlers: Mapping[int, Handler], on_lost: Callable[[], None]) -> None:
        """Logging off ends the process itself, so `on_lost` is for a hook that Windows refuses to renew."""
        self._handlers, self._on_lost = handlers, on_lost
        self._hooks: dict[int, int | None] = {}
        self._ready = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="hooks", daemon=True)
        self._thread.start()
        self._ready.wait()
        if not all(map(self._hooks.get, handlers)):
            raise NoDesktopError(
                "Windows refused the keyboard hook. Allow Deskhand in your security software."
            )

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        dll("user32").PostThreadMessageW(self._thread.native_id, QUIT, None, None)
        self._thread.join(1)

    def _listen(self) -> None:
        user32, message = dll("user32"), wintypes.MSG()
        windows_only: Any = ctypes
        callback = windows_only.WINFUNCTYPE(c_ssize_t, ctypes.c_int, c_size_t, c_void_p)
        procedures = {kind: callback(partial(_procedure, each)) for kind, each in self._handlers.items()}
        try:
            user32.SetTimer(None, None, RENEW_MS, None)
            while all(self._renew(kind, procedure) for kind, procedure in procedures.items()):
                self._ready.set()
                if user32.GetMessageW(byref(message), None, 0, 0) <= 0:  # the hooks run inside this call
                    return
            if self._ready.is_set():
                self._on_lost()
        finally:
            for hook in self._hooks.values():
                user32.UnhookWindowsHookEx(c_void_p(hook))
            self._ready.set()

    def _renew(self, kind: int, procedure: Any) -> bool:
        old, self._hooks[kind] = (
            self._hooks.get(kind),
            dll("user32").SetWindowsHookExW(kind, procedure, None, 0),
        )
        if old:
            dll("user32").UnhookWindowsHookEx(c_void_p(old))
        return bool(self._hooks[kind])


def _procedure(handler: Handler, action: int, message: int, address: int) -> int:
    if action == 0 and handler(message, address):
        return 1
    return int(dll("user32").CallNextHookEx(None, action, c_size_t(message), c_void_p(address)) or 0)
