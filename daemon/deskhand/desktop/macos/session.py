"""The macOS back end, and the state of its session."""

from __future__ import annotations

import platform

import Quartz

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.backend import Backend
from deskhand.desktop.capture import MssCapture
from deskhand.desktop.macos import clipboard, hotkeys, permissions
from deskhand.desktop.macos.apps import Bundles
from deskhand.desktop.macos.input import MacInput
from deskhand.desktop.macos.watcher import MacWatcher
from deskhand.desktop.macos.windows import MacWindows, monitors
from deskhand_parsers.geometry import Box


class MacCapture(MssCapture):
    def monitors(self) -> list[Box]:
        """Asks Quartz itself. mss swaps the sides of a rotated monitor, which Quartz has done already."""
        return monitors()


class MacBackend(Backend):
    open_input = MacInput
    open_windows = MacWindows
    open_apps = Bundles
    open_hotkeys = hotkeys.MacHotkeys
    open_watcher = MacWatcher
    hotkeys_taken = staticmethod(hotkeys.taken)
    missing_permissions = staticmethod(permissions.missing_permissions)
    clipboard = clipboard

    def open_capture(self) -> MssCapture:
        permissions.require_permissions()
        import mss.darwin

        # mss asks for one pixel to a point, which loses the small text of a Retina screen.
        mss.darwin.IMAGE_OPTIONS &= ~mss.darwin.kCGWindowImageNominalResolution
        return MacCapture(lifetime=0)

    def describe(self) -> str:
        return f"macOS {platform.mac_ver()[0]}"

    def require_desktop(self) -> None:
        if Quartz.CGSessionCopyCurrentDictionary() is None:
            raise NoDesktopError(
                "This process has no desktop, as over SSH. Log in, and start Deskhand there."
            )

    def screen_is_locked(self) -> bool:
        session = Quartz.CGSessionCopyCurrentDictionary() or {}
        return bool(session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey))
