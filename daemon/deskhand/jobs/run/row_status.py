"""Gives each row of a file its status, for the results, the report and the summary."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

from deskhand.jobs.rows.batch import Batch, Entry
from deskhand.jobs.rows.table import Record
from deskhand.jobs.run.ledger import Attempt, Known

Outcome = Literal["uncertain", "failed", "waiting", "done", "left_out", "skipped"]
OUTCOMES: dict[str, str] = {
    "uncertain": "uncertain",
    "failed": "failed",
    "waiting": "not started",
    "done": "done",
    "left_out": "skipped",
    "skipped": "done earlier",
}
NO_ROWS_KEY = "steps"
"""The key under which a job without rows records its outcome."""
EDITED = "It was edited after it was entered, and the edit was not entered."
NEW_LINE = "This line was added or changed after its group was entered, and was not entered."
CHANGED_GROUP = "Its group changed after it was entered, so this line may not be in the app."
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
    unentered: Collection[int] | None = ()
    """The numbers of the lines that a finished group has gained. None where the ledger can't tell."""

    @property
    def key(self) -> str:
        return self.entry.key if self.entry else NO_ROWS_KEY

    def of_line(self, record: Record | None) -> tuple[str, str]:
        """Returns the status and the problem that the results give one of its lines."""
        if self.unentered is None:
            return "uncertain", CHANGED_GROUP
        if self.unentered:
            return ("failed", NEW_LINE) if record is None or record.number in self.unentered else ("done", "")
        status = {"skipped": "done", "left_out": "skipped"}.get(self.outcome, self.outcome)
        return status, self.message.partition("\n")[0]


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
            status = RowStatus(
                entry,
                "done" if row.run == run else "skipped",
                row.output,
                row.message or _unproven(row.output),
                row.run,
            )
            if batch and row.content != entry.content:
                return status._replace(message=EDITED, unentered=_unentered(entry, batch, row.output))
            return status
        if attempt is None:
            return RowStatus(entry, "waiting")
        if attempt.state == "done":
            return RowStatus(entry, "done", attempt.output, _unproven(attempt.output), run)
        if attempt.state == "left_out":
            return RowStatus(entry, "left_out", attempt.output, attempt.message, run)
        return RowStatus(entry, "failed", attempt.output, attempt.message or NEVER_ENDED, run)

    return [status_of(entry) for entry in batch.entries] if batch else [status_of(None)]


def _unproven(output: str) -> str:
    # The search spares a large ledger the parsing of every row.
    return str(json.loads(output).get("unproven", "")) if '"unproven"' in output else ""


def _unentered(entry: Entry, batch: Batch, output: str) -> set[int] | None:
    if (entered := json.loads(output or "{}").get("entered")) is None:
        return None if entry.records[1:] else set()
    keys = zip(entry.records, entry.line_keys(batch.ids), strict=True)
    return {record.number for record, key in keys if key not in entered}


def count(rows: Iterable[RowStatus]) -> dict[str, int]:
    found = Counter[str](row.outcome for row in rows)
    return {outcome: found[outcome] for outcome in OUTCOMES if found[outcome] or outcome != "left_out"}


def in_words(counts: Mapping[str, int]) -> str:
    order = ("done", "skipped", "left_out", "failed", "uncertain", "waiting")
    return ", ".join(f"{counts[name]:,} {OUTCOMES[name]}" for name in order if counts.get(name))
