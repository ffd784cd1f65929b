"""Restarts the daemon after a crash, where the system has nothing that would."""

from __future__ import annotations

import signal
import subprocess
import time
from collections import deque
from pathlib import Path

from deskhand_service.background import detach
from deskhand_service.launcher import WONT_START

PAUSE = 2
MAX_STARTS = 5
WITHIN = 120
"""Seconds. A daemon that needs more starts than that within them is given up."""


def keep_running(command: list[str], stop_mark: Path) -> bool:
    """Runs the daemon until it ends in order or `stop_mark` exists. Returns False if it gave up."""
    stop_mark.unlink(missing_ok=True)
    starts: deque[float] = deque(maxlen=MAX_STARTS)
    while not stop_mark.exists():
        if len(starts) == MAX_STARTS and time.monotonic() - starts[0] < WITHIN:
            return False
        starts.append(time.monotonic())
        daemon = detach(command, stderr=subprocess.DEVNULL)
        try:
            if daemon.wait() in (0, WONT_START, -signal.SIGTERM):
                break
        finally:
            daemon.terminate()  # in case it is we who were told to end
        time.sleep(PAUSE)
    return True
