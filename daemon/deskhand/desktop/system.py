"""What any desktop can be asked, whichever system it runs on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from deskhand.core.errors import NoDesktopError
from deskhand.core.keys import Chord
from deskhand.desktop import backend


def require_desktop() -> None:
    """Raises NoDesktopError where this process can have no desktop. It connects to nothing."""
    backend.load("session").require_desktop()


@contextmanager
def desktop_may_vanish() -> Iterator[None]:
    from mss.exception import ScreenShotError

    faults: tuple[type[Exception], ...] = (ScreenShotError, *backend.load("session").VANISHING)
    try:
        yield
    except faults as error:
        raise NoDesktopError(f"The desktop went away ({error}). Log in and start Deskhand again.") from error


def screen_is_locked() -> bool:
    with desktop_may_vanish():
        return bool(backend.load("session").screen_is_locked())


def missing_permissions() -> list[tuple[str, str]]:
    """What the system withholds from this process, each with its fix."""
    return list(backend.load("session").missing_permissions())


def hotkeys_taken(chords: Mapping[str, Chord]) -> list[str]:
    """The names of the chords that another program holds. On X11 a running daemon is such a program."""
    with desktop_may_vanish():
        return list(backend.load("hotkeys").taken(chords))
