"""Finds where a row can commit, and warns of the ways through a job that could store a row without that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from deskhand.jobs.file.grammar import STEPS
from deskhand.jobs.file.job import Job, StepTemplate, walk
from deskhand.jobs.file.placeholders import texts

MAY_STORE = ("click", "double_click", "middle_click", "press", "menu", "do", "launch", "type", "drag")
STORING = re.compile(
    r"(?:click |press )?(?:save|post|submit|send|book|pay|store|speichern|buchen|enregistrer|guardar)\b"
    r"|ctrl\+s$",
    re.I,
)


def may_commit(steps: Iterable[StepTemplate]) -> bool:
    return any(step.commit for step in walk(steps))


def must_commit(steps: Iterable[StepTemplate]) -> bool:
    """True if the steps commit or skip the row whichever way their conditions go."""
    return any(
        step.commit
        or step.kind == "skip"
        or (step.kind in ("run", "for_each") and "in" not in step.nodes and must_commit(step.steps))
        or (step.kind == "if" and must_commit(step.steps) and must_commit(step.otherwise))
        for step in steps
    )


def warnings(job: Job) -> list[str]:
    found = []
    early = list(_before_commit(job.steps, ()))
    if storing := next((step for step, _ in early if _sounds_storing(step)), None):
        found.append(
            f"{storing.place}: this step looks as if it stores the row, and it comes before the commit. If "
            "the row fails after it, the next run does it again. If it stores, add `commit: true` to it."
        )
    elif loose := [step for step, ahead in early if step.kind in MAY_STORE and not must_commit(ahead)]:
        found.append(
            f"{loose[-1].place}: a row can take this step, then pass every `commit` by. If it, or "
            "one before, can store the row, add `commit: true` to it, or a failed row may be stored twice."
        )
    if job.retries.max and not job.reset:
        found.append(f"{job.file}: with no `reset`, a retry starts from what the failed try left behind.")
    return [f"Warning: {warning}" for warning in found]


def _before_commit(
    steps: Sequence[StepTemplate], outer: Sequence[StepTemplate]
) -> Iterator[tuple[StepTemplate, Sequence[StepTemplate]]]:
    """Yields the steps that can send input while the row still waits for a commit, each with what follows."""
    for number, step in enumerate(steps, 1):
        ahead = (*steps[number:], *outer)
        if step.commit:
            return
        if STEPS[step.kind].acts and (may_commit(ahead) or must_commit(ahead)):
            yield step, ahead
        yield from _before_commit(step.steps, ahead)
        yield from _before_commit(step.otherwise, ahead)
        if must_commit([step]):
            return


def _sounds_storing(step: StepTemplate) -> bool:
    if step.kind not in MAY_STORE or step.kind in ("type", "launch"):
        return False
    names = [text for key, text in texts(step.nodes[step.kind], "text") if key in ("text", "contains")]
    return any(STORING.match(name) and not name.endswith(("…", "...")) for name in names)
