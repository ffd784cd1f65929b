"""The Windows calls that pywin32 lacks."""

from __future__ import annotations

import ctypes
from ctypes import c_int32, c_size_t, c_uint16, c_uint32, c_void_p
from functools import cache
from typing import Any

from deskhand.core.errors import DeskhandError, NoDesktopError

PER_MONITOR_AWARE_V2 = -4
PER_MONITOR_AWARENESS = 2
MOUSE, KEYBOARD = 0, 1
KEY_EXTENDED, KEY_UP, KEY_UNICODE = 0x1, 0x2, 0x4
HANDLE_RESULTS = {
    "user32": (
        "GetKeyboardLayout",
        "GetThreadDpiAwarenessContext",
        "OpenInputDesktop",
        "SetWindowsHookExW",
        "CallNextHookEx",
        "SetTimer",
    ),
}


class _Mouse(ctypes.Structure):
    _fields_ = (
        ("dx", c_int32),
        ("dy", c_int32),
        ("data", c_int32),
        ("flags", c_uint32),
        ("time", c_uint32),
        ("extra", c_size_t),
    )


class _Keyboard(ctypes.Structure):
    _fields_ = (
        ("code", c_uint16),
        ("scan", c_uint16),
        ("flags", c_uint32),
        ("time", c_uint32),
        ("extra", c_size_t),
    )


class _Either(ctypes.Union):
    _fields_ = (("mouse", _Mouse), ("keyboard", _Keyboard))


class _Input(ctypes.Structure):
    _fields_ = (("kind", c_uint32), ("event", _Either))


@cache
def dll(name: str) -> Any:
    """Our own copy, since other libraries set argument types on the shared one.

    Pass a handle as `c_void_p`: ctypes would cut a plain int to 32 bits.
    """
    windows_only: Any = ctypes
    library = windows_only.WinDLL(name)
    for function in HANDLE_RESULTS.get(name, ()):
        getattr(library, function).restype = c_void_p
    return library


def use_real_pixels() -> None:
    """Otherwise Windows scales some coordinates for us and not others. A process can choose only once."""
    user32 = dll("user32")
    user32.SetProcessDpiAwarenessContext(c_void_p(PER_MONITOR_AWARE_V2))
    context = c_void_p(user32.GetThreadDpiAwarenessContext())
    if user32.GetAwarenessFromDpiAwarenessContext(context) != PER_MONITOR_AWARENESS:
        raise NoDesktopError(
            "Another library or a compatibility setting has fixed this process's display scaling, so clicks "
            "could miss. Run `deskhand start` first, and turn off any high-DPI override on python.exe."
        )


def send_mouse(flags: int, data: int = 0) -> None:
    _send(_Input(MOUSE, _Either(mouse=_Mouse(data=data, flags=flags))))


def send_key(code: int, scan: int, flags: int) -> None:
    _send(_Input(KEYBOARD, _Either(keyboard=_Keyboard(code, scan, flags))))


def _send(event: _Input) -> None:
    if dll("user32").SendInput(1, ctypes.byref(event), ctypes.sizeof(event)) != 1:
        raise DeskhandError("Windows refused the input. Unlock the screen and answer any security prompt.")


def is_down(code: int) -> bool:
    return bool(dll("user32").GetAsyncKeyState(code) & 0x8000)


def bring_forward(window: int) -> None:
    """Windows grants this only to the process with the last input, so an empty mouse event goes first."""
    send_mouse(0)
    dll("user32").SetForegroundWindow(c_void_p(window))
