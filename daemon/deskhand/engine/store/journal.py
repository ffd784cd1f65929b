"""A record of the steps taken. It holds neither instructions nor typed text, as either may be a password."""

from __future__ import annotations

import logging
from datetime import UTC, datetime
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.secrets import Secrets
from deskhand.core.sqlite import transaction
from deskhand.engine.task import StepResult

log = logging.getLogger(__name__)

VERSION = 1
MAX_ENTRIES = 20_000
TABLE = """CREATE TABLE IF NOT EXISTS steps (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, app TEXT NOT NULL, action TEXT NOT NULL, target TEXT NOT NULL,
    status TEXT NOT NULL, input_sent INTEGER NOT NULL, verified INTEGER NOT NULL
)"""


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path

    def record(self, result: StepResult, status: str, secrets: Secrets) -> None:
        """Never raises: the step has happened, and a full disk must not make it look as if it hadn't."""
        proposal = result.proposal
        app, target = (proposal.window.app, secrets.conceal(proposal.name)) if proposal else ("", "")
        time = datetime.now(UTC).isoformat(timespec="seconds")
        entry = (time, app, result.step.action, target, status, result.input_sent, result.verified)
        try:
            with transaction(self._path, VERSION, TABLE) as database:
                database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *entry)
                database.execute("DELETE FROM steps WHERE id <= last_insert_rowid() - ?", MAX_ENTRIES)
        except DeskhandError as error:
            log.warning("%s", error)
