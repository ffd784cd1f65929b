"""The Wayland back end: it picks each part by what the compositor offers."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

import psutil
from jeepney import DBusAddress
from Xlib.error import ConnectionClosedError

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import Chord
from deskhand.desktop.backend import Backend, CaptureBackend, HotkeyBackend, InputBackend
from deskhand.desktop.freedesktop import DesktopEntries
from deskhand.desktop.wayland import connection, desktop_is, is_sway
from deskhand.desktop.wayland.clipboard import WaylandClipboard
from deskhand.desktop.wayland.dbus import BusError, session_bus

if TYPE_CHECKING:  # these bring numpy, which a command that only talks to the daemon shouldn't wait for
    from deskhand.desktop.stack import WindowBackend
    from deskhand.desktop.wayland.compositor import Compositor

LOCKERS = {"swaylock", "gtklock", "waylock", "hyprlock"}
GNOME_SCREENSAVER = DBusAddress(
    "/org/gnome/ScreenSaver", "org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver"
)
SCREENSAVER = DBusAddress("/ScreenSaver", "org.freedesktop.ScreenSaver", "org.freedesktop.ScreenSaver")


class WaylandBackend(Backend):
    open_apps = DesktopEntries
    disconnect_errors = (ConnectionClosedError,)

    def __init__(self) -> None:
        self.clipboard = WaylandClipboard()
        self._compositor: Compositor | None = None

    def compositor(self) -> Compositor:
        """Returns the best source of windows. It keeps looking, since at login the extension may be late."""
        from deskhand.desktop.wayland import active_window, gnome, kwin, sway

        if self._compositor is None:
            if is_sway():
                self._compositor = sway.Sway()
            elif desktop_is("GNOME") and gnome.extension_runs():
                self._compositor = gnome.Gnome()
            elif desktop_is("KDE"):
                self._compositor = kwin.KWin()
        return self._compositor or active_window.ActiveWindow()

    def require_desktop(self) -> None:
        if not os.environ.get("XDG_RUNTIME_DIR"):
            raise NoDesktopError(
                "This is a Wayland session, but XDG_RUNTIME_DIR is not set.",
                fix="Run this from a terminal on the desktop, or start Deskhand at login.",
            )

    def describe(self) -> str:
        desktop = os.environ.get("XDG_CURRENT_DESKTOP", "").rpartition(":")[2] or "A desktop"
        return f"{desktop} on Wayland, whose windows come from {self.compositor().name}"

    def limits(self) -> list[tuple[str, str]]:
        from deskhand.desktop.wayland.gnome import needs_extension

        fix = "See docs/wayland.md."
        if needs_extension():
            fix = "Run `deskhand service install --gnome-extension`, and log in again."
        return [(f"These guards are missing here: {'; '.join(self.compositor().missing_guards)}.", fix)]

    def open_capture(self) -> CaptureBackend:
        from deskhand.desktop.wayland.capture import PortalCapture, WlrCapture

        return WlrCapture() if connection.is_wlroots() else PortalCapture()

    def open_input(self) -> InputBackend[Any]:
        from deskhand.desktop.wayland.input import PortalInput, WlrInput

        return WlrInput(self.compositor) if connection.is_wlroots() else PortalInput(self.compositor)

    def open_windows(self) -> WindowBackend:
        from deskhand.desktop.wayland.windows import WaylandWindows

        return WaylandWindows(self.compositor)

    def open_hotkeys(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> HotkeyBackend:
        from deskhand.desktop.wayland.hotkeys import PortalHotkeys, SwayHotkeys

        return (SwayHotkeys if is_sway() else PortalHotkeys)(on_hotkey, on_lost)

    def open_watcher(self, report: object) -> NoReturn:
        raise NoDesktopError(
            "Wayland lets no program watch the mouse and keyboard, so Deskhand can't record here.",
            fix="Make the job with `deskhand do WORDS --save JOB`.",
        )

    def hotkeys_taken(self, chords: Mapping[str, Chord]) -> list[str]:
        """Names none: no compositor lists its shortcuts, and the portal's dialog shows a clash itself."""
        return []

    def screen_is_locked(self) -> bool:
        if connection.is_wlroots():
            running = psutil.process_iter(["name"])
            return any(each.info["name"] in LOCKERS and _is_ours(each) for each in running)
        with suppress(BusError):  # the session has no locker
            return bool(
                session_bus().call(GNOME_SCREENSAVER if desktop_is("GNOME") else SCREENSAVER, "GetActive")[0]
            )
        return False


def _is_ours(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.uids().real == os.getuid()
    return False
