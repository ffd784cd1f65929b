"""Asks another Deskhand process to stop in order, as Ctrl+C would.

Windows has no signal for that: `terminate` kills at once there, so a named event stands in.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress

import psutil

EVENT = "deskhand-interrupt-{}"


def accept_interrupts() -> None:
    """Lets `interrupt` reach this process, whose SIGINT handler then runs."""
    if sys.platform == "win32":
        import win32event

        event = win32event.CreateEvent(None, False, False, EVENT.format(os.getpid()))

        def relay() -> None:
            while win32event.WaitForSingleObject(event, win32event.INFINITE) == win32event.WAIT_OBJECT_0:
                signal.raise_signal(signal.SIGINT)

        threading.Thread(target=relay, name="interrupts", daemon=True).start()


def interrupt(process: subprocess.Popen[bytes]) -> None:
    """A process that doesn't accept interrupts yet has begun no work, and is simply ended."""
    if sys.platform == "win32":
        import pywintypes
        import win32event

        with suppress(psutil.Error):
            # A virtual environment's python only starts the real one.
            for pid in (process.pid, *(child.pid for child in psutil.Process(process.pid).children())):
                with suppress(pywintypes.error):
                    event = win32event.OpenEvent(win32event.EVENT_MODIFY_STATE, False, EVENT.format(pid))
                    with closing(event):
                        win32event.SetEvent(event)
                    return
    process.terminate()
