"""Checks all that can be checked before a run's first input. Needs no display, and records nothing."""

from __future__ import annotations

import itertools
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from deskhand.core.diagnostics import Mistakes, SourceLocation, counted, quoted, suggestion
from deskhand.core.errors import BadInputError, DeclinedError
from deskhand.core.files import STANDARD_STREAM
from deskhand.core.keys import typable
from deskhand.core.secrets import Secrets
from deskhand.core.sqlite import Database
from deskhand.jobs.file.commits import warnings
from deskhand.jobs.file.filters import column_id
from deskhand.jobs.file.job import Job
from deskhand.jobs.plan import Plan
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
    chosen: list[RowStatus]
    """The waiting rows that this run is to do."""

    def notes(self) -> list[str]:
        """Returns what to tell the user about the job, its file of rows, and rows that won't be entered."""
        finished = sum(row.outcome in ("done", "skipped") for row in self.rows)
        edited = [str(row.entry.number) for row in self.rows if row.entry and row.message == EDITED]
        notes = [*(self.plan.batch.notes if self.plan.batch else ()), *warnings(self.plan.job)]
        if skipped := sum(row.key in self.plan.skipped for row in self.chosen):
            notes.append(f"`skip` leaves out {counted(skipped, 'row')}.")
        if spared := sum(row.outcome == "waiting" for row in self.rows) - len(self.chosen):
            notes.append(f"Leaving {counted(spared, 'waiting row')} for a later run.")
        if finished:
            notes.append(f"Skipping {counted(finished, 'finished row')}; --again would repeat them.")
        if edited:
            listed = ", ".join(edited[:MAX_NAMED]) + ("…" if edited[MAX_NAMED:] else "")
            notes.append(f"Edited after being entered, and not entered again: row {listed}.")
        return notes

    def try_out(self) -> tuple[Secrets, list[BadInputError]]:
        """Returns the secrets' masker, and what a run would lack: a job is often checked on its own."""
        masker, lacking = Secrets(), []
        try:
            self.plan.require_rows()
        except BadInputError as error:
            lacking.append(error)
        try:
            masker = Secrets(take_secrets(self.plan.needs.secrets).values())
        except BadInputError as error:
            lacking.append(error)
        return masker, lacking


class Source(Protocol):
    """A `Draft` of a job file, or a script that stands for one."""

    @property
    def job(self) -> Job: ...
    def checked(self, rows: Path | None, variables: Mapping[str, str]) -> Plan: ...


def prepare(draft: Source, request: Request, database: Database) -> Prepared:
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
    if request.temporal and plan.batch is None:
        raise BadInputError("--temporal shares out rows. Give some with --rows.")
    if request.yes and plan.needs.person:
        raise DeclinedError(
            f"{plan.needs.person}: `confirm` asks a person, and with --yes there is none. "
            "Run it without --yes."
        )
    only, limit = request.only or before.only, request.limit or before.limit
    if (only or limit) and plan.batch is None:
        raise BadInputError("--only and --limit choose among rows. Give some with --rows.")
    choices = Choices(_stored(rows), _stored(results), dict(plan.variables), before.again, only, limit)
    known = known_rows(database, plan.job.name, plan.batch) if plan.batch else {}
    statuses = row_statuses(plan.batch, known, {}, earlier.id if earlier else None, choices.again)
    chosen = [row for row in _named(plan, statuses, only) if row.outcome == "waiting"]
    if limit:  # the rows that a resumed run has done count, unless a new limit was given
        used = sum(row.run == earlier.id for row in statuses) if earlier and not request.limit else 0
        tried = itertools.accumulate((row.key not in plan.skipped for row in chosen), initial=used)
        chosen = [row for row, before_it in zip(chosen, tried, strict=False) if before_it < limit]
    return Prepared(plan, choices, earlier, statuses, chosen)


def _named(plan: Plan, rows: list[RowStatus], only: Sequence[str]) -> list[RowStatus]:
    """Returns the rows with these keys or groups. A job with neither knows its rows by number."""
    if not only or plan.batch is None:
        return rows
    columns = [name for name in (plan.job.rows.key, plan.job.rows.group_by) if name]
    positions = [plan.batch.ids.index(column_id(name)) for name in columns]
    by_name: dict[str, set[str]] = {}
    for entry in plan.batch.entries:
        for number, cells in entry.records:
            for name in [cells[at] for at in positions] or [str(number)]:
                by_name.setdefault(_plain(name), set()).add(entry.key)
    for name in only:
        if _plain(name) not in by_name:
            fix = suggestion(name, by_name) if columns else "The job has no `key`, so give a row's number."
            raise BadInputError(f"--only: {plan.batch.file} has no row {quoted(name)}. {fix}")
    keys = {key for name in only for key in by_name[_plain(name)]}
    return [row for row in rows if row.key in keys]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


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


def withdraw_secrets() -> dict[str, str]:
    """Takes every secret out of the environment, so that no program started from here inherits one."""
    return {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(SECRET_PREFIX)}


def take_secrets(wanted: Mapping[str, SourceLocation]) -> dict[str, str]:
    """Fetches secrets from the environment or the keyring."""
    given = withdraw_secrets()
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
