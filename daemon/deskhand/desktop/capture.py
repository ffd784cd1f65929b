"""Screen capture with mss."""

from __future__ import annotations

import threading
import time
from typing import Any

import numpy as np

from deskhand.core.errors import NoDesktopError
from deskhand.desktop import backend
from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels


class Camera:
    def __init__(self) -> None:
        self._grabber: Any = None
        self._opened = 0.0
        self._lock = threading.Lock()

    def capture(self) -> Frame:
        import mss

        session = backend.load("session")
        with self._lock:
            try:
                if self._grabber is None or time.monotonic() - self._opened > session.GRABBER_LIFE:
                    self.close()
                    self._grabber, self._opened = session.open_grabber(), time.monotonic()
                everything, *monitors = self._grabber.monitors
                return Frame.of([self._shoot(monitor) for monitor in monitors or [everything]])
            except mss.ScreenShotError as error:
                raise NoDesktopError(
                    f"Can't capture the screen: {error}. Check that the desktop is running and unlocked."
                ) from error
            finally:
                if not session.GRABBER_LIFE:
                    self.close()

    def close(self) -> None:
        grabber, self._grabber = self._grabber, None
        if grabber is not None:
            grabber.close()

    def _shoot(self, monitor: dict[str, int]) -> tuple[Box, Pixels]:
        import cv2

        left, top = monitor["left"], monitor["top"]
        picture = cv2.cvtColor(np.asarray(self._grabber.grab(monitor)), cv2.COLOR_BGRA2RGB)
        return Box(left, top, left + monitor["width"], top + monitor["height"]), picture
