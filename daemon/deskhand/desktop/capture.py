"""Pictures of the screen."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from mss.exception import ScreenShotError

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.desktop import system
from deskhand.desktop.backend import CaptureBackend
from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels


class MonitorsChangedError(DeskhandError):
    """A monitor was resized, moved or unplugged during a capture."""


class Camera:
    def __init__(self) -> None:
        self._source: CaptureBackend | None = None
        self._expires = 0.0
        self._lock = threading.Lock()

    def capture(self) -> Frame:
        with suppress(MonitorsChangedError):
            return self._capture()
        return self._capture()

    def recapture(self, frame: Frame, box: Box) -> Pixels:
        """Returns what one part of an earlier frame shows now."""
        x, y, right, bottom = frame.box_to_pointer(box)
        with self._opened([monitor.span for monitor in frame.monitors]) as source:
            return source.grab(Box(x, y, max(right, x + 1), max(bottom, y + 1)))

    def close(self) -> None:
        source, self._source = self._source, None
        if source is not None:
            source.close()

    def _capture(self) -> Frame:
        with self._opened() as source:
            return Frame.of([(box, source.grab(box)) for box in source.monitors()])

    @contextmanager
    def _opened(self, expected: list[Box] | None = None) -> Iterator[CaptureBackend]:
        """`expected` is the monitors that the caller counts on, if not those that the source lists."""
        with self._lock:
            try:
                source = self._source if self._source and time.monotonic() < self._expires else self._reopen()
                try:
                    yield source
                except ScreenShotError as error:
                    if (expected or source.monitors()) == self._reopen().monitors():
                        raise
                    raise MonitorsChangedError(
                        "The screen's size changed during the step.", fix="Check the app, and try again."
                    ) from error
            except ScreenShotError as error:
                raise NoDesktopError(
                    f"Can't capture the screen: {error}. Check that the desktop is running and unlocked."
                ) from error
            finally:
                if self._source and not self._source.lifetime:
                    self.close()

    def _reopen(self) -> CaptureBackend:
        self.close()
        self._source = source = system.backend().open_capture()
        self._expires = time.monotonic() + source.lifetime
        return source


class MssCapture:
    """Capture on X11, Windows and macOS. mss lists the monitors only once in an object's life."""

    def __init__(self, lifetime: float) -> None:
        import mss

        self.lifetime = lifetime
        self._mss = mss.MSS()

    def monitors(self) -> list[Box]:
        everything, *each = (
            Box(0, 0, m["width"], m["height"]).moved(m["left"], m["top"]) for m in self._mss.monitors
        )
        # X11 goes on listing a monitor at its old size for a moment after the screen has shrunk.
        return [box for box in map(everything.overlap, each) if box.area] or [everything]

    def grab(self, box: Box) -> Pixels:
        import cv2

        shot = self._mss.grab({"left": box.x1, "top": box.y1, "width": box.width, "height": box.height})
        picture: Pixels = cv2.cvtColor(np.asarray(shot), cv2.COLOR_BGRA2RGB)
        return picture

    def close(self) -> None:
        self._mss.close()
