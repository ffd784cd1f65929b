"""Reloads changed settings, keeps the log small, and says when the models have left the GPU."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.logs import rotate
from deskhand.core.paths import Paths
from deskhand.core.settings import Settings, load_settings
from deskhand_parsers.runtime import devices

log = logging.getLogger(__name__)

INTERVAL = 0.5


class Maintenance:
    def __init__(
        self, paths: Paths, apply: Callable[[Settings], None], notice: Callable[[str, str], None]
    ) -> None:
        self._paths, self._apply, self._notice = paths, apply, notice
        self._seen: tuple[int, ...] | None = None
        self._handled: tuple[int, ...] | None = None
        self._told_of_gpu = False
        self.settings_problem: str | None = None

    def run(self, ending: threading.Event) -> None:
        while not ending.wait(INTERVAL):
            self._follow_settings()
            self._follow_gpu()
            with suppress(OSError, DeskhandError):  # saying so would only make the log longer
                rotate(self._paths.log)

    def _follow_gpu(self) -> None:
        if devices.exhausted.is_set() and not self._told_of_gpu:
            self._told_of_gpu = True
            self._notice("Now on the CPU", devices.OUT_OF_MEMORY)

    def _follow_settings(self) -> None:
        before, self._seen = self._seen, _stamp(self._paths.settings)
        # An editor may empty the file before it writes it, so a change has to last for two looks.
        if self._seen != before or self._seen == self._handled:
            return
        self._handled = self._seen
        try:
            with translate_errors():
                self._apply(load_settings(self._paths.settings))
        except DeskhandError as error:
            log.warning("The old settings stay in force. %s", error)
            self.settings_problem = str(error)
            self._notice("The old settings stay in force", str(error))
        else:
            self.settings_problem = None


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
