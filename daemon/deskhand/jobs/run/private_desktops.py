"""Shares a run's rows over private desktops, with a process on each."""

from __future__ import annotations

import math
import os
import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import IO

from deskhand.core.errors import DeskhandError
from deskhand.core.polling import tries
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.jobs.run.worker import Assignment

SCREEN = (1600, 1000)
POLL = 0.2


def work_privately(
    command: list[str], workers: int, assignment: Assignment, tick: Callable[[], None]
) -> None:
    """Starts `command` on each desktop, gives it the assignment on stdin, and waits for them all."""
    workers = min(workers, max(1, len(assignment.waiting)))
    with ExitStack() as desktops:
        processes = []
        for _ in range(workers):
            desktop = desktops.enter_context(VirtualDesktop(SCREEN))
            desktop.env.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // workers)))
            processes.append(desktop.launch(command, stdin=subprocess.PIPE, stderr=None))
        for number, process in enumerate(processes):
            assert process.stdin is not None
            # Through a pipe, since it holds the secrets.
            given = pickle.dumps(replace(assignment, uncertain=()) if number else assignment)
            threading.Thread(
                target=_feed, args=[process.stdin, given, assignment.stepping], daemon=True
            ).start()
        for _ in tries(math.inf, POLL):
            tick()
            if all(process.poll() is not None for process in processes):
                break
    if code := next((process.returncode for process in processes if process.returncode), None):
        raise DeskhandError(
            f"A worker ended with code {code}.",
            fix="If memory ran out, use fewer workers. Go on with --resume.",
        )


def _feed(worker: IO[bytes], given: bytes, stepping: bool) -> None:
    """Writes a worker its assignment, and then the answers to --step."""
    with suppress(OSError), worker:
        while given:
            worker.write(given)
            worker.flush()
            # Not sys.stdin, whose lock a thread that is still waiting would hold when Python exits.
            given = os.read(0, 4096) if stepping else b""
