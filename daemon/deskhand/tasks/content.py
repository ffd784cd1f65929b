"""Intents whose target is content: cells, words, files and sums."""

from __future__ import annotations

from functools import partial

from deskhand.actions.runner import StepRunner
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.tasks import calculator, cells, files, passages, sorting
from deskhand.tasks.steps import Handler

_TABLES = (files.HANDLERS, cells.HANDLERS, passages.HANDLERS, sorting.HANDLERS, calculator.HANDLERS)


def _in_turn(goal: Goal, runner: StepRunner, intent: Intent) -> bool:
    return any(table[goal](runner, intent) for table in _TABLES if goal in table)


HANDLERS: dict[Goal, Handler] = {goal: partial(_in_turn, goal) for table in _TABLES for goal in table}
