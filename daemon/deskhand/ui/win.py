"""The few Windows calls that Qt does not offer."""

from __future__ import annotations

from contextlib import suppress
from ctypes import byref, c_int32, c_void_p, sizeof

from PySide6.QtWidgets import QWidget

from deskhand.core.errors import DeskhandError
from deskhand.desktop.windows.api import bring_forward, dll

POINTER_IN_PIXELS = True
NO_TRANSITIONS = 3


def sync() -> None:
    dll("dwmapi").DwmFlush()


def has_compositor() -> bool:
    return True


def float_above(window: QWidget) -> None:
    on = c_int32(True)
    dll("dwmapi").DwmSetWindowAttribute(c_void_p(window.winId()), NO_TRANSITIONS, byref(on), sizeof(on))


def keyboard_holder() -> int:
    return int(dll("user32").GetForegroundWindow())


def give_keyboard(holder: int) -> None:
    with suppress(DeskhandError):  # the prompt looks whether it worked
        bring_forward(holder)


def has_keyboard(window: QWidget) -> bool:
    return keyboard_holder() == window.winId()


def take_keyboard(window: QWidget) -> None:
    give_keyboard(window.winId())
