"""The state of a Windows session."""

from __future__ import annotations

import ctypes
import struct
from ctypes import byref, c_uint32, c_void_p
from typing import Any

import win32process

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.win_api import dll, use_real_pixels

VANISHING = ()
# The device context of an mss object has to be released by the thread that took it.
GRABBER_LIFE = 0.0
CURRENT_SESSION = -1
SESSION_INFO_EX = 25
# The start of WTSINFOEXW: its level, padding and the session's id, then its state and its flags.
STATE_AND_FLAGS = struct.Struct("<12xii")
ACTIVE, LOCKED = 0, 0
DESKTOP_READ_OBJECTS = 0x1
OBJECT_NAME = 2


def require_desktop() -> None:
    if _name_of(int(win32process.GetProcessWindowStation())).lower() != "winsta0":
        raise NoDesktopError(
            "This process has no desktop, as in a service or over SSH. Log on, and start Deskhand there."
        )


def open_grabber() -> Any:
    use_real_pixels()  # before mss chooses for us
    import mss

    return mss.MSS()


def missing_permissions() -> list[tuple[str, str]]:
    """Windows has none to grant. A window that runs as administrator is refused when it is the target."""
    return []


def screen_is_locked() -> bool:
    """A security prompt and a remote session with nobody connected count too."""
    return _input_desktop().lower() != "default" or _session_is_away()


def _input_desktop() -> str:
    if not (desktop := dll("user32").OpenInputDesktop(0, False, DESKTOP_READ_OBJECTS)):
        return ""
    try:
        return _name_of(desktop)
    finally:
        dll("user32").CloseDesktop(c_void_p(desktop))


def _name_of(handle: int) -> str:
    name = ctypes.create_unicode_buffer(256)
    dll("user32").GetUserObjectInformationW(c_void_p(handle), OBJECT_NAME, name, ctypes.sizeof(name), None)
    return name.value


def _session_is_away() -> bool:
    """The lock screen's picture is on the ordinary desktop; only its password box is on another."""
    info, size = c_void_p(), c_uint32()
    sessions = dll("wtsapi32")
    if not sessions.WTSQuerySessionInformationW(
        None, CURRENT_SESSION, SESSION_INFO_EX, byref(info), byref(size)
    ):
        return False  # Remote Desktop Services are off, so the input desktop is all there is to go by
    try:
        state, flags = STATE_AND_FLAGS.unpack(ctypes.string_at(info, STATE_AND_FLAGS.size))
    finally:
        sessions.WTSFreeMemory(info)
    return bool(state != ACTIVE or flags == LOCKED)
