"""A dry run: what each step would match on the screen as it is now. Nothing is sent, started or recorded."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.core.secrets import MASK, Secrets
from deskhand.ipc.session import Session
from deskhand.jobs.file.job import StepTemplate, walk
from deskhand.jobs.file.placeholders import Lookup, Reference, Scope, column_id
from deskhand.jobs.run.preparation import Prepared, take_secrets
from deskhand.jobs.run.runs import now
from deskhand.jobs.run.worker import Opener
from deskhand.language.intents import spelled_out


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
    rows = sorted(prepared.rows, key=lambda row: row.outcome != "waiting")
    entry = rows[0].entry if rows else None
    cells = dict(zip(plan.batch.ids, entry.cells, strict=True)) if plan.batch and entry else {}
    scope = Scope(prepared.earlier.began if prepared.earlier else now(), secrets, dict(plan.variables))

    def lookup(reference: Reference) -> str:
        if reference.space == "secret":
            return MASK
        if reference.space == "run" or (reference.space == "var" and reference.name in scope.variables):
            return scope(reference)
        return str(reference) if reference.space == "var" else cells.get(column_id(reference.name), "")

    with opener(yes=True, secrets=list(secrets.values())) as session:
        for step in walk((*(job.reset if prepared.earlier else ()), *job.setup, *job.steps)):
            try:
                matched, description = _preview(session, step, lookup)
            except BadInputError as error:
                matched, description = False, str(error)
            yield Preview(str(step.place), step.kind, matched, masker.conceal(description))


def _preview(session: Session, step: StepTemplate, lookup: Lookup) -> tuple[bool | None, str]:
    match step.kind:
        case "launch":
            return None, f"would start {shlex.join(step.value('launch', lookup))}"
        case "run" | "for_each" | "screenshot" | "confirm":
            return None, step.value(step.kind, lookup)
        case "do" if spelled_out(step.command(lookup).text) is None:
            return None, "a whole task, whose steps are found as it runs"
        case "if":
            return session.preview(step.expectation("if", lookup))
        case "repeat":
            until, window = step.value("repeat", lookup).until, step.value("window", lookup)
            return session.preview(Command(action="expect", until=until, window=window))
    return session.preview(step.command(lookup))
