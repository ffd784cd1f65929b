"""Accessibility trees, read in a worker process because a walk can hang or crash."""

from __future__ import annotations

import contextlib
import json
import queue
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from typing import IO

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import State, Tag

_WORKER = (sys.executable, "-P", "-m", "deskhand_parsers.tree.worker")


@dataclass(frozen=True)
class TreeNode:
    """A control as its app describes it. It never holds the control's value."""

    tag: Tag
    name: str
    box: Box
    state: frozenset[State] = frozenset()
    pid: int | None = None
    window: str = ""
    """The title of its top-level window."""


class TreeReader:
    """Walks one app at a time, beside the work on the pixels."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._worker: subprocess.Popen[str] | None = None
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._due: float | None = None

    def start(self, pid: int, menus: Box | None = None) -> None:
        """Returns at once. A walk that was never collected is dropped.

        Given the place of its open `menus`, the walk ends once it has their entries.
        """
        if self._due is not None or (self._worker and self._worker.poll() is not None):
            self.close()
        try:
            self._worker = self._worker or self._spawn()
            print(pid, *menus or (), file=self._worker.stdin, flush=True)
        except OSError:
            self.close()
        else:
            self._due = time.monotonic() + self._deadline

    def collect(self) -> list[TreeNode]:
        """The nodes, in pointer coordinates; none if there is no tree or the deadline passes."""
        due, self._due = self._due, None
        if due is None:
            return []
        try:
            rows = json.loads(self._answers.get(timeout=max(0, due - time.monotonic())))
        except (queue.Empty, ValueError):
            self.close()
            return []
        return [
            TreeNode(tag, name, Box(*box), frozenset(state), *rest) for tag, name, box, state, *rest in rows
        ]

    def close(self) -> None:
        worker, self._worker, self._due = self._worker, None, None
        if worker and worker.stdin:
            worker.kill()
            worker.wait()
            with contextlib.suppress(OSError):
                worker.stdin.close()

    def _spawn(self) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        worker = subprocess.Popen(_WORKER, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        self._answers = queue.SimpleQueue()
        threading.Thread(target=_relay, args=(worker.stdout, self._answers), daemon=True).start()
        return worker


def _relay(output: IO[str], answers: queue.SimpleQueue[str]) -> None:
    """Windows can't wait on a pipe with a timeout, hence a thread. An empty line says the worker died."""
    with output:
        for line in output:
            answers.put(line)
    answers.put("")
