"""Accessibility trees, read in a worker process because a walk can hang or crash."""

from __future__ import annotations

import contextlib
import json
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import State, TreeNode

__all__ = ["TreeCell", "TreeEntry", "TreeLine", "TreeNode", "TreeReader", "TreeTable"]

_WORKER = (sys.executable, "-P", "-m", "deskhand_parsers.tree.worker")
_TIME_FOR_MENUS = 2
_TIME_FOR_CELLS = 10
"""In deadlines of a walk. Cells are asked for only when a command needs them, and no parse waits for them."""


class TreeLine(NamedTuple):
    """A row or a column of a table."""

    place: int
    """Counted from 0 in the whole table."""
    heading: str
    start: int
    end: int


class TreeCell(NamedTuple):
    text: str
    kind: str = ""
    """`header`, `field`, `toggle` or `password` for a cell that is or holds one."""


@dataclass(frozen=True)
class TreeTable:
    """The rows of a table that are in view. Its boxes are in the toolkit's own coordinates."""

    box: Box
    """The part of it that its pane shows."""
    columns: tuple[TreeLine, ...]
    rows: tuple[TreeLine, ...]
    cells: tuple[tuple[TreeCell, ...], ...] = field(repr=False)
    """Row by row."""
    window: str = ""


class TreeEntry(NamedTuple):
    """An entry of a menu that may be closed."""

    path: tuple[str, ...]
    opens: bool
    keys: str = ""
    """Its shortcut, as the toolkit writes it."""
    enabled: bool | None = None
    ticked: bool | None = None
    """None where it takes no tick, or the toolkit doesn't say."""


class TreeReader:
    """Walks one app at a time, beside the work on the pixels."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._worker: subprocess.Popen[str] | None = None
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._due: float | None = None

    def start(self, pid: int, menus: Box | None = None) -> None:
        """Begins a walk and returns at once. A walk that was never collected is dropped.

        Given the place of its open `menus`, the walk ends once it has their entries.
        """
        self._ask({"pid": pid, "menus": menus}, self._deadline)

    def collect(self) -> list[TreeNode]:
        """The nodes, as the toolkit places them; none if there is no tree or the deadline passes."""
        return [_node(**fields) for fields in self._answer()]

    def tables(self, pid: int) -> list[TreeTable]:
        """The app's tables, with the cells in view; none if there is no tree or the deadline passes."""
        self._ask({"pid": pid, "cells": True}, _TIME_FOR_CELLS * self._deadline)
        return [
            TreeTable(
                Box(*table["box"]),
                tuple(TreeLine(*line) for line in table["columns"]),
                tuple(TreeLine(*line) for line in table["rows"]),
                tuple(tuple(TreeCell(*cell) for cell in row) for row in table["cells"]),
                table["window"],
            )
            for table in self._answer()
        ]

    def menus(self, pid: int, window: str, only: Sequence[str] = ()) -> list[TreeEntry]:
        """The entries of the menu bar in the window of that title; or of `only` one menu, with state."""
        self._ask({"pid": pid, "bar": window, "only": only}, _TIME_FOR_MENUS * self._deadline)
        return [TreeEntry(tuple(fields.pop("path")), **fields) for fields in self._answer()]

    def _ask(self, request: dict[str, object], seconds: float) -> None:
        if self._due is not None or (self._worker and self._worker.poll() is not None):
            self.close()
        try:
            self._worker = self._worker or self._spawn()
            print(json.dumps(request), file=self._worker.stdin, flush=True)
        except OSError:
            self.close()
        else:
            self._due = time.monotonic() + seconds

    def _answer(self) -> list[dict[str, Any]]:
        due, self._due = self._due, None
        if due is None:
            return []
        try:
            return list(json.loads(self._answers.get(timeout=max(0, due - time.monotonic()))))
        except (queue.Empty, ValueError):
            self.close()
            return []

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


def _node(box: list[int], state: list[State], limits: list[float] | None = None, **rest: Any) -> TreeNode:
    return TreeNode(
        box=Box(*box), state=frozenset(state), limits=(limits[0], limits[1]) if limits else None, **rest
    )


def _relay(output: IO[str], answers: queue.SimpleQueue[str]) -> None:
    """Windows can't wait on a pipe with a timeout, hence a thread. An empty line says the worker died."""
    with output:
        for line in output:
            answers.put(line)
    answers.put("")
