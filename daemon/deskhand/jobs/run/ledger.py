"""Records what has become of each row of a job.

A row enters `rows` as uncertain just before the input that may make it take effect, and becomes done after
its last step. Whatever ends the process in between leaves it uncertain, with no further write needed.
`attempts` holds one run's claims and failures, and may be pruned.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from deskhand.core.diagnostics import Mistakes, quoted
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.sqlite import Database
from deskhand.jobs.run.runs import Run, job_id

if TYPE_CHECKING:
    from deskhand.jobs.rows.batch import Batch, Entry

CUT_OFF = "The run was cut off after this row's commit."


class Known(NamedTuple):
    id: int
    state: str
    run: int
    content: str
    output: str
    message: str


class Attempt(NamedTuple):
    state: str
    output: str
    message: str


def known_rows(database: Database, name: str, batch: Batch) -> dict[str, Known]:
    """Returns the recorded rows by key. Refuses rows that could be finished ones under another key."""
    job = job_id(name)
    found = database.query(
        "SELECT key, id, state, run, content, output, message FROM rows WHERE job = ? AND state != 'redo'",
        job,
    )
    known = {key: Known(*rest) for key, *rest in found}
    for (keying,) in database.query("SELECT keying FROM jobs WHERE job = ?", job):
        if known and keying != batch.keying:
            raise BadInputError(
                f"{batch.file}: the ledger knows the rows of {quoted(name)} by {keying}, and these would "
                f"go by {batch.keying}, so finished rows could be entered again. Put back the old key or "
                "columns, or, if all these rows are new, give the job a new name."
            )
    parts = database.query("SELECT key, whole FROM parts WHERE job = ?", job)
    wholes = {key: whole for key, whole in parts if whole in known}
    mistakes = Mistakes()
    for entry in batch.entries:
        for key in () if entry.key in known else entry.parts or (entry.key,):
            if earlier := known.get(wholes.get(key, key)):
                mistakes.add(
                    f"{batch.file}, row {entry.number}",
                    f"the group {quoted(entry.label)} had other rows when run {earlier.run} entered it. "
                    "Take the entered rows out of the file, and keep only the new ones.",
                )
    mistakes.refuse()
    return known


def remember_keying(database: Database, name: str, batch: Batch) -> None:
    database.execute("INSERT OR REPLACE INTO jobs VALUES (?, ?)", job_id(name), batch.keying)


class Ledger:
    """Writes the outcomes of one run."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run = database, run

    def claim(self, key: str) -> bool:
        """Takes a row for this worker. False if another has it."""
        statement = "INSERT OR IGNORE INTO attempts (run, key) VALUES (?, ?)"
        return bool(self._database.execute(statement, self._run.id, key))

    def commit(self, entry: Entry) -> None:
        """Returns once the disk says that the row may have taken effect."""
        with self._database.transaction():
            for state, run in self._database.query(
                "SELECT state, run FROM rows WHERE job = ? AND key = ?", self._run.job, entry.key
            ):
                repeatable = self._run.choices.again and state == "done" and run != self._run.id
                if state != "redo" and not repeatable:
                    raise DeskhandError(f"Run {run} has entered this row meanwhile. Run the job again.")
            self._put(entry, "uncertain", "", CUT_OFF)

    def withdraw(self, entry: Entry) -> bool:
        """Undoes a commit whose input surely never went, and returns whether it did."""
        if self._run.choices.again:  # it would erase an older success
            return False
        statement = (
            "UPDATE rows SET state = 'redo' WHERE job = ? AND key = ? AND state = 'uncertain' AND run = ?"
        )
        return bool(self._database.execute(statement, self._run.job, entry.key, self._run.id))

    def leave_out(self, key: str, output: str, reason: str) -> None:
        """Records a `skip`. It holds for this run only, so the next one decides again."""
        self._close(key, "left_out", output, reason)

    def finish(self, key: str, entry: Entry | None, output: str, message: str = "") -> None:
        with self._database.transaction():
            self._close(key, "done", "" if entry else output, "")
            if entry:
                self._put(entry, "done", output, message)

    def fail(self, key: str, output: str, message: str) -> bool:
        """Records a failure, and returns whether the row is left uncertain."""
        with self._database.transaction():
            self._close(key, "failed", output, message)
            return bool(
                self._database.execute(
                    "UPDATE rows SET output = ?, message = ? "
                    "WHERE job = ? AND key = ? AND state = 'uncertain'",
                    *(output, message, self._run.job, key),
                )
            )

    def settle_as_done(self, entry: Entry) -> None:
        with self._database.transaction():
            self._close(entry.key, "done", "", "")
            self._database.execute(
                "UPDATE rows SET state = 'done', run = ?, message = 'Settled by done_if.' "
                "WHERE job = ? AND key = ? AND state = 'uncertain'",
                *(self._run.id, self._run.job, entry.key),
            )

    def attempts(self) -> dict[str, Attempt]:
        found = self._database.query(
            "SELECT key, state, output, message FROM attempts WHERE run = ?", self._run.id
        )
        return {key: Attempt(*rest) for key, *rest in found}

    def count_ended(self) -> int:
        statement = "SELECT count(*) FROM attempts WHERE run = ? AND state != 'working'"
        return int(self._database.query(statement, self._run.id)[0][0])

    def _close(self, key: str, state: str, output: str, message: str) -> None:
        self._database.execute(
            "UPDATE attempts SET state = ?, output = ?, message = ? "
            "WHERE run = ? AND key = ? AND state != 'done'",
            *(state, output, message, self._run.id, key),
        )

    def _put(self, entry: Entry, state: str, output: str, message: str) -> None:
        job = self._run.job
        self._database.execute(
            "INSERT INTO rows VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) "
            "ON CONFLICT (job, key) DO UPDATE "
            "SET state = ?3, run = ?4, number = ?5, label = ?6, content = ?7, output = ?8, message = ?9",
            *(job, entry.key, state, self._run.id, entry.number, entry.label, entry.content, output, message),
        )
        for part in entry.parts:
            self._database.execute("INSERT OR IGNORE INTO parts VALUES (?, ?, ?)", job, part, entry.key)
