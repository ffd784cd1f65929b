"""Checks all that can be checked before a run's first input. Needs no display, and records nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.diagnostics import Mistakes, SourceLocation, counted, quoted
from deskhand.core.errors import BadInputError, DeclinedError
from deskhand.core.files import STANDARD_STREAM
from deskhand.core.keys import typable
from deskhand.core.sqlite import Database
from deskhand.jobs.plan import Draft, Plan
from deskhand.jobs.request import Request
from deskhand.jobs.run.ledger import known_rows
from deskhand.jobs.run.results import vet_destination
from deskhand.jobs.run.row_status import EDITED, RowStatus, row_statuses
from deskhand.jobs.run.runs import Choices, Run, Runs

MAX_NAMED = 10
KEYRING_SERVICE = "deskhand"
SECRET_PREFIX = "DESKHAND_SECRET_"


@dataclass(frozen=True)
class Prepared:
    plan: Plan
    choices: Choices
    earlier: Run | None
    """The run that is being resumed."""
    rows: list[RowStatus]

    def notes(self) -> list[str]:
        """Returns what to tell the user about rows that won't be entered."""
        finished = sum(row.outcome in ("done", "skipped") for row in self.rows)
        edited = [str(row.entry.number) for row in self.rows if row.entry and row.message == EDITED]
        notes = []
        if finished:
            notes.append(f"Skipping {counted(finished, 'finished row')}; --again would repeat them.")
        if edited:
            listed = ", ".join(edited[:MAX_NAMED]) + ("…" if edited[MAX_NAMED:] else "")
            notes.append(f"Edited after being entered, and not entered again: row {listed}.")
        return notes

    def lacks(self) -> Iterator[str]:
        """Yields what a run would still need: a job is often checked without its rows or its secrets."""
        for needed in (self.plan.require_rows, lambda: take_secrets(self.plan.needs.secrets)):
            try:
                needed()
            except BadInputError as error:
                yield f"Before a run: {error}"


def prepare(draft: Draft, request: Request, database: Database) -> Prepared:
    earlier = _to_resume(Runs(database), draft.job.name, request)
    before = earlier.choices if earlier else Choices(again=request.again)
    if request.rows is None and before.rows == str(STANDARD_STREAM):
        raise BadInputError("That run read its rows from standard input. Give them again with --rows.")
    rows = request.rows or (Path(before.rows) if before.rows else None)
    results = request.results or (Path(before.results) if before.results else None)
    plan = draft.checked(rows, before.variables | request.variables)
    if results:
        vet_destination(results, plan)
    if request.workers > 1 and plan.batch is None:
        raise BadInputError("--workers shares out rows. Give some with --rows, or use --virtual alone.")
    if request.yes and plan.needs.person:
        raise DeclinedError(
            f"{plan.needs.person}: `confirm` asks a person, and with --yes there is none. "
            "Run it without --yes."
        )
    choices = Choices(_stored(rows), _stored(results), dict(plan.variables), before.again)
    known = known_rows(database, plan.job.name, plan.batch) if plan.batch else {}
    statuses = row_statuses(plan.batch, known, {}, earlier.id if earlier else None, choices.again)
    return Prepared(plan, choices, earlier, statuses)


def _to_resume(runs: Runs, name: str, request: Request) -> Run | None:
    if not request.resume:
        return None
    last = runs.last_started(name)
    if last and last.status != "done":
        if request.again and not last.choices.again:
            raise BadInputError(f"Run {last.id} was started without --again. Leave out --again or --resume.")
        return last
    # With rows, the ledger makes a new run safe; the last one may have been killed before it was recorded.
    if request.rows is None or request.again:
        raise BadInputError(f"{quoted(name)} has no unfinished run. Leave out --resume to start a new one.")
    return None


def _stored(path: Path | None) -> str | None:
    return None if path is None else str(path if path == STANDARD_STREAM else path.absolute())


def take_secrets(wanted: Mapping[str, SourceLocation]) -> dict[str, str]:
    """Fetches secrets from the environment or the keyring, and leaves none for a program to inherit."""
    given = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(SECRET_PREFIX)}
    mistakes = Mistakes()
    secrets = {}
    for name, place in wanted.items():
        variable = SECRET_PREFIX + re.sub(r"\W", "_", name).upper()
        secrets[name] = given.get(variable) or _from_keyring(name)
        if not secrets[name]:
            mistakes.add(
                place,
                f"the secret “{name}” isn't set. Set {variable}, "
                f"or store it with `keyring set {KEYRING_SERVICE} {name}`.",
            )
        try:
            typable(secrets[name])
        except BadInputError:
            mistakes.add(place, f"the secret “{name}” holds a control character. Set it again without.")
    mistakes.refuse()
    return secrets


def _from_keyring(name: str) -> str:
    import keyring
    from keyring.errors import KeyringError

    try:
        return keyring.get_password(KEYRING_SERVICE, name) or ""
    except KeyringError:  # locked, or there is none
        return ""
