"""The back end for X11, and the way to connect to its server."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from io import StringIO
from pathlib import Path
from typing import Any

from deskhand.core.errors import NoDesktopError
from deskhand_parsers.geometry import Box

grab_holder: ContextVar[Any] = ContextVar("grab_holder", default=None)
"""The connection by which this thread has grabbed the server. A question on any other would wait for ever."""


def require_display() -> None:
    if not os.environ.get("DISPLAY"):
        raise NoDesktopError(
            "There is no display: DISPLAY is not set. Run this inside an X11 desktop, "
            "or try `deskhand demo`, which brings its own."
        )


@contextmanager
def connecting() -> Iterator[None]:
    """Wraps anything that opens a python-xlib connection, whichever of its two builds is installed."""
    require_display()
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


def monitors(display: Any) -> list[Box]:
    listed = display.has_extension("XINERAMA") and display.xinerama_query_screens().screens
    return [Box(s.x, s.y, s.x + s.width, s.y + s.height) for s in listed or ()]


def connect() -> Any:
    with connecting():
        from Xlib.display import Display

        display = Display()
    # Windows vanish between any two requests; without a handler each such error is printed.
    display.set_error_handler(lambda *_: None)
    return display
