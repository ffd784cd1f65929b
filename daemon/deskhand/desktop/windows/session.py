"""The Windows back end, and the state of its session."""

from __future__ import annotations

import ctypes
import platform
import struct
from ctypes import byref, c_uint32, c_void_p
from typing import TYPE_CHECKING

import win32process

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.backend import Backend, CaptureBackend
from deskhand.desktop.windows import clipboard, hotkeys
from deskhand.desktop.windows.api import dll, use_real_pixels
from deskhand.desktop.windows.input import Win32Input
from deskhand.desktop.windows.watcher import Win32Watcher

if TYPE_CHECKING:
    from deskhand.desktop.apps import AppBackend
    from deskhand.desktop.stack import WindowBackend

CURRENT_SESSION = -1
SESSION_INFO_EX = 25
# The start of WTSINFOEXW: its level, padding and the session's id, then its state and its flags.
STATE_AND_FLAGS = struct.Struct("<12xii")
ACTIVE, LOCKED = 0, 0
DESKTOP_READ_OBJECTS = 0x1
OBJECT_NAME = 2


class Win32Backend(Backend):
    open_input = Win32Input
    open_hotkeys = hotkeys.Win32Hotkeys
    open_watcher = Win32Watcher
    hotkeys_taken = staticmethod(hotkeys.taken)
    clipboard = clipboard

    def open_windows(self) -> WindowBackend:
        from deskhand.desktop.windows.windows import Win32Windows

        return Win32Windows()

    def open_apps(self) -> AppBackend:
        from deskhand.desktop.windows.apps import StartMenu

        return StartMenu()

    def open_capture(self) -> CaptureBackend:
        from deskhand.desktop.capture import MssCapture

        use_real_pixels()  # before mss chooses for us
        return MssCapture(lifetime=0)  # only the thread that took its device context may release it

    def describe(self) -> str:
        return "Wine" if hasattr(dll("ntdll"), "wine_get_version") else f"Windows {platform.version()}"

    def require_desktop(self) -> None:
        if _name_of(int(win32process.GetProcessWindowStation())).lower() != "winsta0":
            raise NoDesktopError(
                "This process has no desktop, as in a service or over SSH. Log on, and start Deskhand there."
            )

    def screen_is_locked(self) -> bool:
        """Counts a security prompt too, and a remote session with nobody connected."""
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
