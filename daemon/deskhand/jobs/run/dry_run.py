"""A dry run: what each step would match on the screen as it is now. Nothing is sent, started or recorded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from deskhand.core.errors import BadInputError
from deskhand.core.secrets import Secrets
from deskhand.jobs.file.expressions import UNKNOWN, NotKnownYetError
from deskhand.jobs.file.job import StepTemplate
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.plan import rows_of
from deskhand.jobs.run.preparation import Prepared, take_secrets
from deskhand.jobs.run.runs import now
from deskhand.jobs.run.stepping import preview
from deskhand.jobs.run.worker import Opener


class Preview(NamedTuple):
    place: str
    step: str
    matched: bool | None
    """None for a step that looks for nothing."""
    description: str


def rehearse(prepared: Prepared, opener: Opener) -> Iterator[Preview]:
    """Yields what each step matches, with the first row that a run would enter."""
    plan, job = prepared.plan, prepared.plan.job
    plan.require_rows()
    secrets = take_secrets(plan.needs.secrets)
    masker = Secrets(secrets.values())
    rows = sorted(prepared.chosen, key=lambda row: row.key in plan.skipped) or prepared.rows
    scope = Scope(prepared.earlier.began if prepared.earlier else now(), secrets, dict(plan.variables))
    if plan.batch:
        entry = rows[0].entry if rows else None
        scope = scope.for_row(*rows_of(entry, plan.batch.ids)) if entry else scope.at("row", UNKNOWN)
    with opener(yes=True, secrets=list(secrets.values())) as session:
        for step, where in _in_order(
            (*(job.reset if prepared.earlier else ()), *job.setup, *job.steps), scope
        ):
            matched, description = preview(session, step, where)
            yield Preview(str(step.place), step.kind, matched, masker.conceal(description))


def _in_order(steps: Sequence[StepTemplate], scope: Scope) -> Iterator[tuple[StepTemplate, Scope]]:
    """Yields every step once, with the values that are known without running any."""
    for step in steps:
        yield step, scope
        inner = scope.at(step.loop_name, UNKNOWN) if step.kind == "for_each" else scope
        unknown = list(step.assigns)
        with suppress(BadInputError, NotKnownYetError):
            for name, text in step.settings:
                scope.variables[name] = scope.value(text)
                unknown.remove(name)
            if step.kind == "for_each":
                inner = scope.at(step.loop_name, next(iter(step.items(scope)), UNKNOWN))
        scope.variables.update(dict.fromkeys(unknown, UNKNOWN))
        yield from _in_order((*step.steps, *step.otherwise), inner)
