"""The UI on Wayland. It runs on XWayland, since a native window can't choose its own place on GNOME."""

from __future__ import annotations

from contextlib import closing
from functools import cache

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from deskhand.desktop.wayland import is_sway
from deskhand.desktop.wayland.sway import Sway
from deskhand.desktop.x11.windows import X11Windows
from deskhand.ui import x11

POINTER_IN_PIXELS = True
RETRY_MS = 10

sync = x11.sync
keyboard_holder = x11.keyboard_holder
has_keyboard = x11.has_keyboard
_sway = cache(Sway)


def has_compositor() -> bool:
    return True


def float_above(window: QWidget) -> None:
    """Makes the prompt a managed window, since compositors give the keyboard to no other."""
    if window.windowFlags() & Qt.WindowType.WindowTransparentForInput:
        return
    if not window.isVisible():
        window.setWindowFlag(Qt.WindowType.BypassWindowManagerHint, False)
    window.clearMask()  # after a resize, XWayland shows old pixels outside it
    if is_sway():
        window.setProperty("place", f"{window.x()} {window.y()}")
        _move_on_sway(window)


def _move_on_sway(window: QWidget) -> None:
    """sway centres a managed window, wherever that asks to be, and can move it only once it shows."""
    if not _sway().command(f"[id={window.winId()}] move absolute position {window.property('place')}"):
        QTimer.singleShot(RETRY_MS, window, lambda: _move_on_sway(window))


def give_keyboard(holder: int) -> None:
    """The compositor does that itself when the prompt closes."""


def take_keyboard(window: QWidget) -> None:
    """Asks the compositor. Setting X's own focus would bring no keys."""
    with closing(X11Windows()) as windows:
        windows.activate(window.winId())
