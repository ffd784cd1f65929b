"""Gives each row of a file its status, for the results, the report and the summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from deskhand.jobs.rows.batch import Batch, Entry
from deskhand.jobs.run.ledger import Attempt, Known

Outcome = Literal["uncertain", "failed", "waiting", "done", "skipped"]
OUTCOMES: dict[str, str] = {
    "uncertain": "uncertain",
    "failed": "failed",
    "waiting": "not started",
    "done": "done",
    "skipped": "done earlier",
}
NO_ROWS_KEY = "steps"
"""The key under which a job without rows records its outcome."""
EDITED = "It was edited after it was entered, and the edit was not entered."
NEVER_ENDED = "The run was cut off before this row's commit."


class RowStatus(NamedTuple):
    entry: Entry | None
    outcome: Outcome
    output: str = ""
    message: str = ""
    run: int | None = None
    """The run that got it there."""
    id: int | None = None
    """What `history settle` knows it by."""

    @property
    def key(self) -> str:
        return self.entry.key if self.entry else NO_ROWS_KEY


def row_statuses(
    batch: Batch | None,
    known: Mapping[str, Known],
    attempts: Mapping[str, Attempt],
    run: int | None,
    again: bool,
) -> list[RowStatus]:
    def status_of(entry: Entry | None) -> RowStatus:
        key = entry.key if entry else NO_ROWS_KEY
        row, attempt = known.get(key), attempts.get(key)
        if entry and row and (row.state == "uncertain" or row.run == run or not again):
            if row.state == "uncertain":
                return RowStatus(entry, "uncertain", row.output, row.message, row.run, row.id)
            message = row.message if row.content == entry.content else EDITED
            return RowStatus(entry, "done" if row.run == run else "skipped", row.output, message, row.run)
        if attempt is None:
            return RowStatus(entry, "waiting")
        if attempt.state == "done":
            return RowStatus(entry, "done", attempt.output, "", run)
        return RowStatus(entry, "failed", attempt.output, attempt.message or NEVER_ENDED, run)

    return [status_of(entry) for entry in batch.entries] if batch else [status_of(None)]


def count(rows: Iterable[RowStatus]) -> dict[str, int]:
    found = Counter[str](row.outcome for row in rows)
    return {outcome: found[outcome] for outcome in OUTCOMES}


def in_words(counts: Mapping[str, int]) -> str:
    order = ("done", "skipped", "failed", "uncertain", "waiting")
    return ", ".join(f"{counts[name]:,} {OUTCOMES[name]}" for name in order if counts.get(name))
