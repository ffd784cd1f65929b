"""Connecting to the X server."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from deskhand.core.errors import NoDesktopError


def require_x11() -> None:
    session = os.environ.get("XDG_SESSION_TYPE")
    # Wayland sets DISPLAY too, but there X programs see only each other and captures come back black.
    if session == "wayland" or (os.environ.get("WAYLAND_DISPLAY") and session != "x11"):
        raise NoDesktopError(
            "This is a Wayland session, where Deskhand can't see the screen or send input. "
            "Log out and choose an X11 session (such as “GNOME on Xorg”) on the login screen."
        )
    if not os.environ.get("DISPLAY"):
        raise NoDesktopError(
            "There is no display: DISPLAY is not set. Run this inside an X11 desktop, "
            "or try `deskhand demo`, which brings its own."
        )


@contextmanager
def connecting() -> Iterator[None]:
    """Wraps anything that opens a python-xlib connection, whichever of its two builds is installed."""
    require_x11()
    import Xlib.error
    import Xlib.threaded  # makes connections safe to share between threads

    authority = Path(os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority")
    if Xlib.__version__ < (0, 20) and not authority.exists():
        os.environ["XAUTHORITY"] = os.devnull  # that build refuses to go on without the file
    try:
        with redirect_stdout(StringIO()):  # the other prints warnings into our JSON
            yield
    except (Xlib.error.DisplayError, Xlib.error.ConnectionClosedError, OSError, OverflowError) as error:
        raise NoDesktopError(
            f"Can't open the display {os.environ['DISPLAY']}: {error}. "
            "Check that it is running, and that DISPLAY and XAUTHORITY belong to your desktop."
        ) from error


def connect() -> Any:
    with connecting():
        from Xlib.display import Display

        display = Display()
    # Windows vanish between any two requests; without a handler each such error is printed.
    display.set_error_handler(lambda *_: None)
    return display
