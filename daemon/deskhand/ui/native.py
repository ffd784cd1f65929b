"""What Qt does not offer, from whichever system this is."""

from __future__ import annotations

from functools import cache
from typing import Protocol

from PySide6.QtWidgets import QWidget

from deskhand.desktop import system


class Native(Protocol):
    POINTER_IN_PIXELS: bool
    """Otherwise pointer coordinates are Qt's own."""

    def sync(self) -> None:
        """Returns once the screen shows every change so far."""

    def has_compositor(self) -> bool: ...

    def float_above(self, window: QWidget) -> None:
        """Keeps a window over menus and full-screen apps, and lets it come and go without animation."""

    def keyboard_holder(self) -> int:
        """Returns something that `give_keyboard` takes."""

    def give_keyboard(self, holder: int) -> None: ...

    def has_keyboard(self, window: QWidget) -> bool: ...

    def take_keyboard(self, window: QWidget) -> None: ...


@cache
def native() -> Native:
    if system.name() == "windows":
        from deskhand.ui import win

        return win
    if system.name() == "macos":
        from deskhand.ui import mac

        return mac
    if system.name() == "wayland":
        from deskhand.ui import wayland

        return wayland
    from deskhand.ui import x11

    return x11
