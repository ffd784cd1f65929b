"""The state of an X11 session."""

from __future__ import annotations

import os
import subprocess
from contextlib import closing, suppress
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError, XError

from deskhand.desktop import x11

LOCKER_CLASSES = {"i3lock", "xlock", "xsecurelock"}
LOGIND_TIMEOUT = 2.0
VANISHING = (ConnectionClosedError,)
# mss lists the monitors once in an object's life, so an object is kept only this many seconds.
GRABBER_LIFE = 2.0

require_desktop = x11.require_x11


def open_grabber() -> Any:
    import mss

    return mss.MSS()


def missing_permissions() -> list[tuple[str, str]]:
    return []


def screen_is_locked() -> bool:
    """X itself has no such state, so the lockers and logind are asked."""
    with closing(x11.connect()) as display:
        root = display.screen().root
        if _first_number(display, "_SCREENSAVER_STATUS") == display.get_atom("LOCK"):  # XScreenSaver
            return True
        if any(map(_is_locker, root.query_tree().children)):
            return True
        return _logind_says_locked(_first_number(display, "XFree86_VT"))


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
