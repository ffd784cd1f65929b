"""What macOS must grant before Deskhand can see the screen and send input."""

from __future__ import annotations

import sys

import ApplicationServices
import psutil
import Quartz

from deskhand.core.errors import NoDesktopError


def missing_permissions() -> list[tuple[str, str]]:
    granted = {
        "Accessibility": ApplicationServices.AXIsProcessTrusted(),
        "Screen Recording": Quartz.CGPreflightScreenCaptureAccess(),
    }
    return [(name, _fix(name)) for name, has in granted.items() if not has]


def require_permissions() -> None:
    """Raises if one is missing. macOS itself would show only the wallpaper, and drop the input."""
    if missing := missing_permissions():
        # Asking puts the program in the settings' lists, and shows the system's own question once.
        ApplicationServices.AXIsProcessTrustedWithOptions(
            {ApplicationServices.kAXTrustedCheckOptionPrompt: True}
        )
        Quartz.CGRequestScreenCaptureAccess()
        raise NoDesktopError(" ".join(f"macOS withholds {name}. {fix}" for name, fix in missing))


def _fix(permission: str) -> str:
    # The grant goes by the real binary, which for a framework's Python is not even the link's target.
    binary = psutil.Process().exe() or sys.executable
    return (
        f"In System Settings > Privacy & Security > {permission}, turn on your terminal, "
        f"or for the login service {binary}. Then stop and start Deskhand."
    )
