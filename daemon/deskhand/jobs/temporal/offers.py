"""Notes in the starter's ledger which rows are with the workers, so that a killed starter loses none.

A row's offers are numbered, and the server takes each number once. This module needs no Temporal SDK.
"""

from __future__ import annotations

import time
from typing import NamedTuple

from deskhand.core.diagnostics import counted, quoted
from deskhand.core.errors import DeskhandError
from deskhand.core.sqlite import Database
from deskhand.jobs.run.runs import job_id
from deskhand.jobs.temporal.messages import Order

TABLE = """CREATE TABLE IF NOT EXISTS offers (
    job TEXT, key TEXT, number INTEGER NOT NULL DEFAULT 0, run INTEGER, address TEXT, "order" TEXT,
    unconfirmed_since REAL, PRIMARY KEY (job, key)
)"""
# The shortest time for which a Temporal server can be set to keep a finished workflow.
SHORTEST_RETENTION = 3600


class Offer(NamedTuple):
    job: str
    number: int
    run: int
    order: Order
    unconfirmed_since: float | None
    """When it was noted, until the server is known to have it."""

    @property
    def key(self) -> str:
        return self.order.row.key

    @property
    def workflow_id(self) -> str:
        return f"deskhand/{self.job}/{self.key}/{self.number}"

    @property
    def may_be_forgotten(self) -> bool:
        """Whether a server that doesn't know it may have known it once."""
        return self.unconfirmed_since is None or time.time() - self.unconfirmed_since > SHORTEST_RETENTION


class Offers:
    def __init__(self, database: Database, name: str) -> None:
        self._database, self._job = database, job_id(name)
        database.execute(TABLE)

    def open(self, run: int, address: str, order: Order) -> Offer:
        """Notes a row's next offer. That must be on disk before the server hears of it."""
        row, now = (self._job, order.row.key), time.time()
        self._database.execute("INSERT OR IGNORE INTO offers (job, key) VALUES (?, ?)", *row)
        changes = 'run = ?, address = ?, "order" = ?, unconfirmed_since = ?'
        self._update(order.row.key, changes, run, address, order.model_dump_json(), now)
        [(number,)] = self._database.query("SELECT number FROM offers WHERE job = ? AND key = ?", *row)
        return Offer(self._job, number, run, order, now)

    def confirm(self, offer: Offer) -> None:
        self._update(offer.key, "unconfirmed_since = NULL")

    def close(self, offer: Offer) -> None:
        self._update(offer.key, '"order" = NULL, address = NULL, number = ?', offer.number + 1)

    def out(self) -> list[Offer]:
        found = self._database.query(
            'SELECT number, run, "order", unconfirmed_since FROM offers WHERE job = ? AND "order" NOT NULL',
            self._job,
        )
        return [Offer(self._job, n, run, Order.model_validate_json(o), since) for n, run, o, since in found]

    def _update(self, key: str, changes: str, *values: object) -> None:
        statement = f"UPDATE offers SET {changes} WHERE job = ? AND key = ?"
        self._database.execute(statement, *values, self._job, key)


def require_none_out(database: Database, name: str) -> None:
    """Refuses a run on this machine alone while workers elsewhere may be entering the job's rows."""
    if not database.query("SELECT 1 FROM sqlite_master WHERE name = 'offers'"):
        return
    statement = 'SELECT address FROM offers WHERE job = ? AND "order" NOT NULL'
    if out := database.query(statement, job_id(name)):
        raise DeskhandError(
            f"{counted(len(out), 'row')} of {quoted(name)} went to the workers, and may have been entered.",
            fix=f"Run it with --resume --temporal {out[0][0]}, which learns what became of them.",
        )
