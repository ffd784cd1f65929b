"""The record of runs, and the rule that a job has one at a time."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from deskhand.core.diagnostics import quoted
from deskhand.core.errors import DeskhandError
from deskhand.core.paths import Paths
from deskhand.core.sqlite import Database

# `is_running` takes the lock for an instant, which must not turn a run away.
LOCK_TIMEOUT = 0.5


@dataclass(frozen=True)
class Choices:
    """What a run was started with, and a resume goes on with."""

    rows: str | None = None
    results: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    again: bool = False
    only: Sequence[str] = ()
    limit: int | None = None


@dataclass(frozen=True)
class Run:
    id: int
    job: str
    name: str
    began: datetime
    choices: Choices
    status: str
    message: str
    counts: dict[str, int]
    ended: datetime | None
    resumed: bool = False

    @property
    def folder(self) -> Path:
        return folder_of(self.id)

    @property
    def report(self) -> Path:
        return self.folder / "report.html"


def folder_of(run: int) -> Path:
    return Paths.current().runs / f"{run:04}"


def job_id(name: str) -> str:
    return " ".join(name.casefold().split())


def now() -> datetime:
    return datetime.now().astimezone()


@contextmanager
def only_run_of(name: str) -> Iterator[None]:
    lock = FileLock(Paths.current().job_lock(job_id(name)), timeout=LOCK_TIMEOUT)
    try:
        lock.acquire()
    except Timeout:
        raise DeskhandError(f"{quoted(name)} is running. Wait for it to end, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def is_running(name: str) -> bool:
    try:
        with FileLock(Paths.current().job_lock(job_id(name)), blocking=False):
            return False
    except Timeout:
        return True


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, run: int) -> Run:
        return self._select("id = ?", run)[0]

    def newest(self, name: str | None, count: int) -> list[Run]:
        return self._select("job = coalesce(?, job) ORDER BY id DESC LIMIT ?", name and job_id(name), count)

    def last_started(self, name: str) -> Run | None:
        found = self._select("job = ? AND status != 'missed' ORDER BY id DESC LIMIT 1", job_id(name))
        return found[0] if found else None

    def begin(self, name: str, choices: Choices, earlier: Run | None) -> Run:
        with self._database.transaction():
            run = earlier.id if earlier else self._add(name, now())
            self._database.execute(
                "UPDATE runs SET status = 'running', message = '', counts = '{}', ended = NULL WHERE id = ?",
                run,
            )
            self._database.execute("DELETE FROM attempts WHERE run = ?", run)
            self.remember(run, choices)
        return replace(self.get(run), resumed=earlier is not None)

    def remember(self, run: int, choices: Choices) -> None:
        self._database.execute("UPDATE runs SET choices = ? WHERE id = ?", json.dumps(asdict(choices)), run)

    def halt(self, run: int, status: str, message: str) -> None:
        """Keeps workers from taking more rows. The first cause is the one that is kept."""
        self._database.execute(
            "UPDATE runs SET status = ?, message = ? WHERE id = ? AND status = 'running'",
            status,
            message,
            run,
        )

    def is_halted(self, run: int) -> bool:
        return not self._database.query("SELECT 1 FROM runs WHERE id = ? AND status = 'running'", run)

    def end(self, run: int, status: str, message: str, counts: Mapping[str, int]) -> None:
        self._database.execute(
            "UPDATE runs SET status = ?, message = ?, counts = ?, ended = ? WHERE id = ?",
            *(status, message, json.dumps(counts), now().isoformat(), run),
        )

    def add_unstarted(self, name: str, due: datetime, message: str) -> None:
        with self._database.transaction():
            self.end(self._add(name, due), "missed", message, {})

    def _add(self, name: str, began: datetime) -> int:
        self._database.execute(
            "INSERT INTO runs (job, name, began) VALUES (?, ?, ?)", job_id(name), name, began.isoformat()
        )
        return int(self._database.query("SELECT last_insert_rowid()")[0][0])

    def _select(self, condition: str, *values: object) -> list[Run]:
        return [
            Run(
                run,
                job,
                name,
                datetime.fromisoformat(began),
                Choices(**json.loads(choices)),
                status,
                message,
                json.loads(counts),
                ended and datetime.fromisoformat(ended),
            )
            for run, job, name, began, choices, status, message, counts, ended in self._database.query(
                f"SELECT * FROM runs WHERE {condition}", *values
            )
        ]
