"""The task loop."""

from __future__ import annotations

from deskhand.engine.engine import Engine
from deskhand.engine.outcome import Outcome
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.tasks.words import read_steps


def carry_out(engine: Engine, words: str, task: Task, view: View | None = None) -> Outcome:
    return engine.do(read_steps(words), task, view)
