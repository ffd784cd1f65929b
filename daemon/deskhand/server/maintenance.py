"""The resident daemon's chores: following the settings file, keeping the log small, and news of the GPU."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.logs import rotate
from deskhand.core.paths import Paths
from deskhand.core.settings import Settings, load_settings
from deskhand_parsers.runtime import devices

log = logging.getLogger(__name__)

EVERY = 0.5

Stamp = tuple[int, ...] | None


class Maintenance:
    def __init__(
        self,
        paths: Paths,
        apply: Callable[[Settings], None],
        complain: Callable[[str], None],
        notify: Callable[[str, str], None] = lambda title, detail: None,
    ) -> None:
        self._notify, self._told_of_gpu = notify, False
        self._paths, self._apply, self._complain = paths, apply, complain
        self._seen: Stamp = None
        self._handled: Stamp = None
        self.settings_problem: str | None = None

    def start(self, ending: threading.Event) -> None:
        def work() -> None:
            while not ending.wait(EVERY):
                self._follow_settings()
                self._follow_gpu()
                try:
                    rotate(self._paths.log)
                except (OSError, DeskhandError):  # saying so would only make the log longer
                    continue

        threading.Thread(target=work, name="upkeep", daemon=True).start()

    def _follow_gpu(self) -> None:
        if devices.exhausted.is_set() and not self._told_of_gpu:
            self._told_of_gpu = True
            self._notify("Now on the CPU", devices.OUT_OF_MEMORY)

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
            self._complain(str(error))
        else:
            self.settings_problem = None


def _stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
