"""The state of a macOS session, and its permissions."""

from __future__ import annotations

import sys
from typing import Any

import ApplicationServices
import psutil
import Quartz

from deskhand.core.errors import NoDesktopError

VANISHING = ()
# mss lists the monitors once in an object's life, and here an object costs little.
GRABBER_LIFE = 0.0


def require_desktop() -> None:
    if Quartz.CGSessionCopyCurrentDictionary() is None:
        raise NoDesktopError("This process has no desktop, as over SSH. Log in, and start Deskhand there.")


def open_grabber() -> Any:
    require_permissions()
    import mss
    import mss.darwin

    # mss asks for one pixel to a point, which loses the small text of a Retina screen.
    mss.darwin.IMAGE_OPTIONS &= ~mss.darwin.kCGWindowImageNominalResolution
    return mss.MSS()


def missing_permissions() -> list[tuple[str, str]]:
    granted = {
        "Accessibility": ApplicationServices.AXIsProcessTrusted(),
        "Screen Recording": Quartz.CGPreflightScreenCaptureAccess(),
    }
    return [(name, _fix(name)) for name, has in granted.items() if not has]


def require_permissions() -> None:
    """Without them nothing fails: captures show the wallpaper alone, and input is dropped."""
    if missing := missing_permissions():
        # Asking puts the program in the settings' lists, and shows the system's own question once.
        ApplicationServices.AXIsProcessTrustedWithOptions(
            {ApplicationServices.kAXTrustedCheckOptionPrompt: True}
        )
        Quartz.CGRequestScreenCaptureAccess()
        raise NoDesktopError(" ".join(f"macOS withholds {name}. {fix}" for name, fix in missing))


def screen_is_locked() -> bool:
    session = Quartz.CGSessionCopyCurrentDictionary() or {}
    return bool(session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey))


def _fix(permission: str) -> str:
    # The grant goes by the real binary, which for a framework's Python is not even the link's target.
    binary = psutil.Process().exe() or sys.executable
    return (
        f"In System Settings > Privacy & Security > {permission}, turn on your terminal, "
        f"or for the login service {binary}. Then stop and start Deskhand."
    )
