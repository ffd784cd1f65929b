"""The figures of any scorer on Mind2Web steps."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from benchmarks.mind2web.acting import operation_f1
from benchmarks.mind2web.operations import ScoredAction
from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.ranking.results import Listed

Scorer = Callable[[str, Sequence[str], Sequence[Listed]], Sequence[float]]
"""From a task, its history and the candidates to a score for each; higher is better."""
Act = Callable[[Step, Mapping[int, float]], ScoredAction]

CUTS = (1, 3, 5, 10, 20, 50)
GROUP = 8


class _Mark(NamedTuple):
    element: bool
    f1: float
    ends_task: bool


def measure(
    steps: Iterable[Step],
    score: Scorer,
    *,
    seed: int = 0,
    negatives: int | None = None,
    act: Act | None = None,
) -> dict[str, float | None]:
    """Shares from 0 to 1, averaged over steps. `negatives` keeps only that many wrong candidates a step.

    With `act`, which turns the scores into an action, whole steps and tasks are judged too.
    """
    ranks, groups, marks = [], [], []
    for number, step in enumerate(steps):
        wrong = sorted(set(range(len(step.candidates))) - set(step.positives))
        # One draw a step, so that every scorer and every `negatives` meets the same groups of eight.
        chance = random.Random(f"{seed} {number}")
        chance.shuffle(wrong)
        scores = _scores(step, [*step.positives, *wrong[:negatives]], score) if step.positives or act else {}
        ranks.append(_rank(step, scores))
        if act:
            marks.append(_judged(step, act(step, scores) if scores else None))
        if step.positives and len(wrong) >= GROUP - 1:
            group = [chance.choice(step.positives), *wrong[: GROUP - 1]]
            groups.append(_rank(step, _scores(step, group, score)))
    if not ranks:
        raise BadInputError("The files hold no steps. Give Mind2Web's task files.")
    return {
        "steps": len(ranks),
        "steps_without_positive": ranks.count(math.inf),
        "element_accuracy": _mean([rank == 1 for rank in ranks]),
        **{f"recall@{cut}": _mean([rank <= cut for rank in ranks]) for cut in CUTS},
        "mrr": _mean([1 / rank for rank in ranks]),
        "one_in_eight": _mean([rank == 1 for rank in groups]),
        "one_in_eight_steps": len(groups),
        **(_action_figures(marks) if act else {}),
    }


def _scores(step: Step, offered: list[int], score: Scorer) -> dict[int, float]:
    """By each candidate's place, in the order of the page."""
    offered = sorted(offered)
    scores = score(step.task, step.history, [step.candidates[index] for index in offered]) if offered else []
    if len(scores) != len(offered) or any(map(math.isnan, scores)):
        raise DeskhandError(f"The scorer must give a number for each of the {len(offered)} candidates.")
    return dict(zip(offered, scores, strict=True))


def _rank(step: Step, scores: Mapping[int, float]) -> float:
    """The place of the best positive, from 1. Ties go by the order of the page, as in `deskhand rank`."""
    order = sorted(scores, key=lambda index: -scores[index])
    return next((place for place, index in enumerate(order, 1) if index in step.positives), math.inf)


def _judged(step: Step, action: ScoredAction | None) -> _Mark:
    if action is None:
        return _Mark(False, 0.0, step.ends_task)
    f1 = operation_f1(f"{action.operation} {action.value}", step.operation)
    return _Mark(action.index in step.positives, f1, step.ends_task)


def _action_figures(marks: Sequence[_Mark]) -> dict[str, float | None]:
    """A task that was cut short counts for nothing."""
    successes = [mark.element and mark.f1 == 1 for mark in marks]
    ends = [number for number, mark in enumerate(marks, 1) if mark.ends_task]
    tasks = [all(successes[start:end]) for start, end in pairwise([0, *ends])]
    return {
        "action_element_accuracy": _mean([mark.element for mark in marks]),
        "operation_f1": _mean([mark.f1 for mark in marks]),
        "step_success": _mean(successes),
        "task_success": _mean(tasks),
        "tasks": len(tasks),
    }


def _mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 4) if values else None
