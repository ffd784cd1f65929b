"""Chooses the back end, and asks it what any desktop can be asked."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Literal

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import Chord
from deskhand.desktop.backend import Backend

Name = Literal["x11", "wayland", "windows", "macos"]
PLATFORMS: dict[str, Name] = {"darwin": "macos", "win32": "windows"}


def name() -> Name:
    """Names the kind of desktop that this process is on."""
    session = os.environ.get("XDG_SESSION_TYPE")
    # Wayland sets DISPLAY too, but there X programs see only each other and captures come back black.
    wayland = session == "wayland" or (os.environ.get("WAYLAND_DISPLAY") and session != "x11")
    return PLATFORMS.get(sys.platform, "wayland" if wayland else "x11")


def backend() -> Backend:
    return _load(name())


@cache
def _load(kind: Name) -> Backend:
    """Imports late, since each back end needs libraries that only its own system has."""
    if kind == "windows":
        from deskhand.desktop.windows.session import Win32Backend

        return Win32Backend()
    if kind == "macos":
        from deskhand.desktop.macos.session import MacBackend

        return MacBackend()
    if kind == "wayland":
        from deskhand.desktop.wayland.session import WaylandBackend

        return WaylandBackend()
    from deskhand.desktop.x11.session import X11Backend

    return X11Backend()


def require_desktop() -> None:
    backend().require_desktop()


@contextmanager
def desktop_may_vanish() -> Iterator[None]:
    """Turns the errors of a desktop that has ended into NoDesktopError."""
    try:
        yield
    except Exception as error:
        if isinstance(error, backend().disconnect_errors):
            raise NoDesktopError(
                f"The desktop went away ({error}). Log in and start Deskhand again."
            ) from error
        raise


def screen_is_locked() -> bool:
    with desktop_may_vanish():
        return backend().screen_is_locked()


def missing_permissions() -> list[tuple[str, str]]:
    return backend().missing_permissions()


def hotkeys_taken(chords: Mapping[str, Chord]) -> list[str]:
    """Names the chords that another program holds. On X11 a running daemon is such a program."""
    with desktop_may_vanish():
        return backend().hotkeys_taken(chords)
