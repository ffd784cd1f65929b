"""The macOS back end, and the state of its session."""

from __future__ import annotations

import Quartz

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.backend import Backend
from deskhand.desktop.capture import MssCapture
from deskhand.desktop.events import Watcher
from deskhand.desktop.macos import clipboard, hotkeys, permissions
from deskhand.desktop.macos.input import MacInput
from deskhand.desktop.macos.windows import MacWindows


class MacBackend(Backend):
    open_input = MacInput
    open_windows = MacWindows
    open_hotkeys = hotkeys.MacHotkeys
    hotkeys_taken = staticmethod(hotkeys.taken)
    missing_permissions = staticmethod(permissions.missing_permissions)
    clipboard = clipboard

    def open_capture(self) -> MssCapture:
        permissions.require_permissions()
        import mss.darwin

        # mss asks for one pixel to a point, which loses the small text of a Retina screen.
        mss.darwin.IMAGE_OPTIONS &= ~mss.darwin.kCGWindowImageNominalResolution
        return MssCapture(lifetime=0)

    def open_watcher(self, report: object) -> Watcher:
        raise NoDesktopError(
            "Deskhand can't watch the keyboard on macOS. Make the job with `deskhand do WORDS --save JOB`."
        )

    def require_desktop(self) -> None:
        if Quartz.CGSessionCopyCurrentDictionary() is None:
            raise NoDesktopError(
                "This process has no desktop, as over SSH. Log in, and start Deskhand there."
            )

    def screen_is_locked(self) -> bool:
        session = Quartz.CGSessionCopyCurrentDictionary() or {}
        return bool(session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey))
