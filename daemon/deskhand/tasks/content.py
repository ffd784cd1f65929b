"""Intents whose target is content: cells, words, files and sums."""

from __future__ import annotations

from functools import partial

from deskhand.actions.runner import StepRunner
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.tasks import calculator, cells, files, passages, sorting, totals
from deskhand.tasks.steps import Handler

_TABLES = (calculator.HANDLERS, files.HANDLERS, cells.HANDLERS, passages.HANDLERS, sorting.HANDLERS)


def by_the_words(runner: StepRunner, intent: Intent) -> bool:
    """Carries out what an address, a sum, the bin, a list or a new line makes plain, whatever was heard."""
    handlers = (
        totals.add_up,
        cells.by_exact_words,
        calculator.if_in_front,
        files.to_the_bin,
        passages.start_line,
        passages.insert_beside,
        passages.add_to_list,
    )
    return any(handler(runner, intent) for handler in handlers)


def _in_turn(goal: Goal, runner: StepRunner, intent: Intent) -> bool:
    return any(table[goal](runner, intent) for table in _TABLES if goal in table)


HANDLERS: dict[Goal, Handler] = {goal: partial(_in_turn, goal) for table in _TABLES for goal in table}
