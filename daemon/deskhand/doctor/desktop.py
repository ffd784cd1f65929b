"""Checks of the desktop. None sends input, and no picture is kept."""

from __future__ import annotations

import os
import sys
from contextlib import closing, suppress

import psutil

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import parse_chord
from deskhand.desktop import system, x11
from deskhand.doctor import Finding
from deskhand.doctor.installation import usable_settings
from deskhand.ipc.client import ask_daemon
from deskhand.ipc.wire import Message

TREE_FIX = "Deskhand works from pixels without it. To add names and states, " + {
    "linux": "install at-spi2-core, run "
    "`gsettings set org.gnome.desktop.interface toolkit-accessibility true` and log in again.",
    "darwin": "grant the Accessibility permission.",
}.get(sys.platform, "install Deskhand again with pip.")
BROWSER_FIXES = {
    "chromium": "For a tree, start Chrome, Edge or an Electron app with --force-renderer-accessibility, "
    "and on Linux with ACCESSIBILITY_ENABLED=1 in its environment.",
    "firefox": "For a tree, start Firefox with GNOME_ACCESSIBILITY=1 in its environment.",
}


def display() -> Finding:

    system.require_desktop()

    with closing(system.backend().open_windows()) as windows:
        count = len(windows.stack().windows)
    if system.screen_is_locked():
        return Finding("warning", "The screen is locked, so no task can run.", "Unlock it.")
    found = f"{system.backend().describe()}, with {count} open window{'s' * (count != 1)}."
    if limits := system.backend().limits():
        lacks, fixes = zip(*limits, strict=True)
        return Finding("warning", " ".join((found, *lacks)), " ".join(fixes))
    return Finding("ok", found)


def permissions() -> Finding:

    # A daemon that the service started doesn't have this terminal's permissions.
    checkup = _daemons_checkup()
    missing = checkup["permissions"] if checkup else system.missing_permissions()
    who = "The daemon" if checkup else "This process"
    if missing:
        names, fixes = zip(*missing, strict=True)
        return Finding("failed", f"{who} lacks: {', '.join(names)}.", " ".join(fixes))
    return Finding("ok", f"{who} has all that this system asks for.")


def capture() -> Finding:
    from deskhand.desktop.capture import Camera

    with closing(Camera()) as camera:
        frame = camera.capture()
    seen = "; ".join(
        f"{m.pixels.width}×{m.pixels.height} at {m.origin[0]},{m.origin[1]}, scale {m.scale:g}"
        for m in frame.monitors
    )
    if not frame.image.any():
        return Finding("warning", f"The picture is entirely black ({seen}).", "Wake and unlock the screen.")
    return Finding("ok", f"{seen}.")


def sending_input() -> Finding:
    """Opens no InputDevices, which would let go of the keys that a running task holds."""
    if system.name() == "wayland":
        return Finding("ok", "Input goes through the compositor.")
    detail = ""
    if system.name() == "x11":
        import Xlib

        if lacking := _lacking_extension("XTEST"):
            return lacking
        detail = f", through XTEST and python-xlib {'.'.join(map(str, Xlib.__version__))}"
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]
    import pyautogui

    if tuple(pyautogui.position()) in pyautogui.FAILSAFE_POINTS:
        return Finding("warning", "The pointer is in a corner, which stops any task.", "Move it away.")
    return Finding("ok", f"PyAutoGUI reaches the pointer{detail}.")


def hotkeys() -> Finding:
    from deskhand.jobs.saved import saved_jobs

    if system.name() == "x11":
        if lacking := _lacking_extension("RECORD"):
            return lacking
        import pynput.keyboard  # noqa: F401

    if checkup := _daemons_checkup():  # it holds them itself, and knows what it found
        taken = checkup["clashes"]
    else:
        texts = [text for _, text in usable_settings().hotkeys]
        texts += [job.hotkey for job in saved_jobs() if job.hotkey]
        taken = system.hotkeys_taken({text: parse_chord(text) for text in texts})
    if taken:
        fix = "Choose others under [hotkeys] in the settings, or with `deskhand schedule add --hotkey`."
        return Finding("warning", f"Another program also uses {', '.join(taken)}.", fix)
    if system.name() == "wayland":
        return Finding("ok", "Wayland doesn't tell whether another program holds them.")
    return Finding("ok", "No clash with another program was found.")


def accessibility() -> Finding:
    if not usable_settings().accessibility.enabled:
        return Finding("ok", "Switched off in the settings: pixels alone are read.")
    import xa11y

    try:
        count = len(xa11y.App.list())
    except xa11y.XA11yError as error:
        return Finding("warning", f"The accessibility bus can't be read: {error}", TREE_FIX)
    if not count:
        return Finding("warning", "The accessibility bus answers, but no app is on it.", TREE_FIX)
    return Finding("ok", f"Apps with a tree: {count}.")


def browsers() -> Finding:
    """Looks for open browsers and Electron apps that give no tree of their pages."""
    if not usable_settings().accessibility.enabled:
        return Finding("ok", "No tree is read.")
    with closing(system.backend().open_windows()) as windows:
        programs = {w.pid: w.app for w in windows.stack().windows if w.pid and w.kind == "window"}
    engines = {pid: engine for pid in programs if (engine := _browser_engine(pid))}
    if mute := [pid for pid in engines if not _shows_a_page(pid)]:
        names = ", ".join(sorted({programs[pid] for pid in mute}))
        fixes = " ".join(sorted({BROWSER_FIXES[engines[pid]] for pid in mute}))
        return Finding("warning", f"No tree of the page comes from {names}, so pixels alone are read.", fixes)
    if engines:
        return Finding("ok", "Each open browser gives a tree of its page.")
    return Finding("ok", f"None is open. {BROWSER_FIXES['chromium']}")


def _browser_engine(pid: int) -> str | None:
    """Tells it by the helper processes, which every app built on that engine has."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                command = " ".join(child.cmdline())
                if "--type=renderer" in command or "-contentproc" in command:
                    return "firefox" if "-contentproc" in command else "chromium"
    return None


def _shows_a_page(pid: int) -> bool:
    import xa11y

    with suppress(xa11y.XA11yError):
        pages = xa11y.App.by_pid(pid, timeout=0).locator("web_area").elements()
        return any(page.children() for page in pages)
    return False


def overlay() -> Finding:
    if system.name() == "wayland" and not os.environ.get("DISPLAY"):
        return Finding("failed", "The overlay needs XWayland.", "Install xwayland and log in again.")
    from PySide6.QtCore import qVersion

    from deskhand.ui.app import make_application

    return Finding("ok", f"Qt {qVersion()} starts on {make_application().platformName()}.")


def tray() -> Finding:
    from PySide6.QtWidgets import QSystemTrayIcon

    from deskhand.ui.app import make_application

    make_application()
    if QSystemTrayIcon.isSystemTrayAvailable():
        return Finding("ok", "The desktop has a tray.")
    return Finding(
        "warning",
        "The desktop has no tray. Hotkeys and commands work without one.",
        "Add a tray to your panel; on GNOME, the AppIndicator extension. The icon then appears by itself.",
    )


def _lacking_extension(name: str) -> Finding | None:

    with closing(x11.connect()) as connection:
        if connection.has_extension(name):
            return None
    return Finding(
        "failed", f"The X server lacks the {name} extension.", f"Start it with `+extension {name}`."
    )


def _daemons_checkup() -> Message | None:

    with suppress(DeskhandError):  # the checks of the files and of the daemon tell of that
        return ask_daemon("checkup")
    return None
