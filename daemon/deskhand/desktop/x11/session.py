"""The X11 back end, and the state of its session."""

from __future__ import annotations

import os
import subprocess
import threading
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from Xlib import X
from Xlib.error import ConnectionClosedError, XError

from deskhand.desktop import x11
from deskhand.desktop.backend import Backend, CaptureBackend
from deskhand.desktop.freedesktop import DesktopEntries
from deskhand.desktop.x11 import clipboard, hotkeys
from deskhand.desktop.x11.input import X11Input
from deskhand.desktop.x11.watcher import X11Watcher

if TYPE_CHECKING:
    from deskhand.desktop.x11.windows import X11Windows

LOCKER_CLASSES = {"i3lock", "xlock", "xsecurelock"}
LOGIND_TIMEOUT = 2.0


class X11Backend(Backend):
    open_input = X11Input
    open_hotkeys = hotkeys.X11Hotkeys
    open_watcher = X11Watcher
    hotkeys_taken = staticmethod(hotkeys.taken)
    clipboard = clipboard
    open_apps = DesktopEntries
    disconnect_errors = (ConnectionClosedError,)

    def __init__(self) -> None:
        self._asking = threading.Lock()
        self._kept: tuple[str, Any] | None = None

    def open_windows(self) -> X11Windows:
        from deskhand.desktop.x11.windows import X11Windows

        return X11Windows()

    def open_capture(self) -> CaptureBackend:
        from deskhand.desktop.capture import MssCapture

        return MssCapture(lifetime=2.0)

    def describe(self) -> str:
        with closing(self.open_windows()) as windows:
            return (
                f"X11 display {os.environ['DISPLAY']} under {windows.manager_name() or 'no window manager'}"
            )

    def require_desktop(self) -> None:
        x11.require_display()

    def screen_is_locked(self) -> bool:
        """Asks the lockers and logind, since X itself has no such state."""
        with self._asking:
            display = self._kept_connection()
            return (
                _first_number(display, "_SCREENSAVER_STATUS") == display.get_atom("LOCK")  # XScreenSaver
                or any(map(_is_locker, display.screen().root.query_tree().children))
                or _logind_says_locked(_first_number(display, "XFree86_VT"))
            )

    def _kept_connection(self) -> Any:
        """Opening one takes ten times as long as the questions that are asked before each input."""
        if self._kept is not None:
            name, display = self._kept
            self._kept = None
            with suppress(ConnectionClosedError):
                if name == os.environ.get("DISPLAY"):
                    display.sync()
                    while display.pending_events():  # each change of the keymap queues one for every client
                        display.next_event()
                    self._kept = name, display
                else:
                    display.close()
        if self._kept is None:
            display = x11.connect()
            self._kept = os.environ["DISPLAY"], display
        return self._kept[1]


def _first_number(display: Any, name: str) -> int | None:
    found = display.screen().root.get_property(display.get_atom(name), X.AnyPropertyType, 0, 1)
    return int(found.value[0]) if found and found.format == 32 and len(found.value) else None


def _is_locker(window: Any) -> bool:
    with suppress(XError):
        attributes = window.get_attributes()
        if attributes.map_state == X.IsViewable and attributes.override_redirect:
            return bool(LOCKER_CLASSES & {name.lower() for name in window.get_wm_class() or ()})
    return False


def _logind_says_locked(terminal: int | None) -> bool:
    command = ["loginctl", "show-session", os.environ.get("XDG_SESSION_ID") or "auto"]
    try:
        report = subprocess.run(command, capture_output=True, text=True, timeout=LOGIND_TIMEOUT).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    session = dict(line.partition("=")[::2] for line in report.splitlines())
    # A private display goes on working while its user's own screen is locked.
    ours = session.get("Display") == os.environ["DISPLAY"].partition(".")[0] or (
        terminal is not None and session.get("VTNr") == str(terminal)
    )
    return ours and (session.get("LockedHint") == "yes" or session.get("Active") == "no")
