"""Runs the real `deskhand` command, with an app that only waits in place of the desktop.

python -m benchmarks.temporal.machine SECONDS_A_STEP LEASE COMMAND...
python -m benchmarks.temporal.machine SECONDS_A_STEP LEASE crowd ADDRESS WORKERS
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from deskhand.cli.main import main
from deskhand.core.command import Command, Reply
from deskhand.jobs.temporal.worker import RemoteWorker, load_jobs

JOB = """\
version: 1
name: Enter
rows: {key: Invoice}
steps:
  - fill: Invoice
    with: ${row.Invoice}
  - click: Post
    commit: true
"""
POSTED = Path("posted.txt")


class WaitingApp:
    """Post adds the invoice and the time to a file, halfway through its step."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._invoice = seconds, ""

    @contextmanager
    def open(self, **_: object) -> Iterator[Any]:
        yield self

    def perform(self, command: Command, *, before_input: Callable[[], None], **_: object) -> Reply:
        before_input()
        time.sleep(self._seconds / 2)
        if command.action == "fill":
            self._invoice = command.text
        else:
            with POSTED.open("a") as file:
                file.write(f"{self._invoice} {time.time()}\n")
        time.sleep(self._seconds / 2)
        return Reply(input_sent=True)

    def keep_pictures(self, *_: object, **__: object) -> int:
        return 1

    def kept_pictures(self, number: int) -> dict[str, Any]:
        return {}


def crowd(seconds: float, address: str, workers: int) -> None:
    """Each has its own thread and connection. Processes would only add their memory and start-up time."""
    jobs = load_jobs([Path("job.yaml")])
    for _ in range(workers):
        worker = RemoteWorker(address, jobs, WaitingApp(seconds).open, threading.Event())
        threading.Thread(target=worker.serve).start()
    threading.Event().wait()


if __name__ == "__main__":
    seconds, lease = float(sys.argv.pop(1)), float(sys.argv.pop(1))
    if sys.argv[1] == "crowd":
        crowd(seconds, sys.argv[2], int(sys.argv[3]))
    with (
        mock.patch("deskhand.server.access.open_session", WaitingApp(seconds).open),
        mock.patch("deskhand.desktop.system.require_desktop"),
        mock.patch("deskhand.jobs.temporal.starter.LEASE", lease),
    ):
        main()
