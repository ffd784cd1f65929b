"""The back end for Wayland: the portals on GNOME and KDE, and the wlroots protocols on sway and its kin.

Pointer coordinates are the compositor's logical ones, in which a monitor at 150% has 1.5 pixels to a unit.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import Any

from deskhand.core.errors import NoDesktopError

APP_ID = "app.deskhand.Deskhand"
# The portal binds a shortcut for good, and a bare digit would be lost to every app.
CHOICE_MODIFIERS = ("ctrl", "alt")
TOOL_TIMEOUT = 10.0
PACKAGES = {
    "grim": "grim",
    "wl-copy": "wl-clipboard",
    "wl-paste": "wl-clipboard",
    "gst-launch-1.0": "gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base",
}


def desktop_is(name: str) -> bool:
    return name.lower() in os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")


def is_sway() -> bool:
    return bool(os.environ.get("SWAYSOCK"))


def run_tool(command: Sequence[str], **options: Any) -> subprocess.CompletedProcess[bytes]:
    """Runs one of PACKAGES' programs, and captures its output unless `options` send it elsewhere."""
    if not shutil.which(command[0]):
        raise NoDesktopError(
            f"Deskhand needs {command[0]} on this desktop.",
            fix=f"Install it: sudo apt-get install {PACKAGES[command[0]]}",
        )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TOOL_TIMEOUT} | options
    try:
        return subprocess.run(command, **options)
    except subprocess.TimeoutExpired:
        raise NoDesktopError(
            f"The desktop didn't answer {command[0]}.", fix="Check that the screen is on and unlocked."
        ) from None
