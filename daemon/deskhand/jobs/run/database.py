"""The SQLite file that holds the ledger and the record of runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.paths import Paths
from deskhand.core.sqlite import Database, open_sqlite

VERSION = 1
TABLES = (
    "jobs (job TEXT PRIMARY KEY, keying TEXT NOT NULL)",
    """rows (
        id INTEGER PRIMARY KEY, job TEXT NOT NULL, key TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('uncertain', 'done', 'redo')),
        run INTEGER NOT NULL, number INTEGER NOT NULL, label TEXT NOT NULL, content TEXT NOT NULL,
        output TEXT NOT NULL DEFAULT '', message TEXT NOT NULL DEFAULT '', UNIQUE (job, key)
    )""",
    "parts (job TEXT, key TEXT, whole TEXT, PRIMARY KEY (job, key, whole))",
    """runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, job TEXT NOT NULL, name TEXT NOT NULL, began TEXT NOT NULL,
        choices TEXT NOT NULL DEFAULT '{}', status TEXT NOT NULL DEFAULT 'running',
        message TEXT NOT NULL DEFAULT '', counts TEXT NOT NULL DEFAULT '{}', ended TEXT
    )""",
    """attempts (
        run INTEGER, key TEXT, state TEXT NOT NULL DEFAULT 'working', output TEXT NOT NULL DEFAULT '',
        message TEXT NOT NULL DEFAULT '', PRIMARY KEY (run, key)
    )""",
    "clocks (name TEXT PRIMARY KEY, checked TEXT NOT NULL)",
)


@contextmanager
def open_database() -> Iterator[Database]:
    """Opens the ledger, and refuses one that lacks a run whose folder is there."""
    paths = Paths.current()
    # Listed first: a run that begins meanwhile is in the ledger before it has a folder.
    latest = max(run_folders(), default=0)
    tables = [f"CREATE TABLE {table}" for table in TABLES]
    fix = (
        "Free some disk space, or restore it from a backup. "
        "Don't delete it: finished rows would be entered again."
    )
    with open_sqlite(paths.ledger, VERSION, tables, durable=True, name="the ledger", fix=fix) as database:
        if latest > database.query("SELECT coalesce(max(id), 0) FROM runs")[0][0]:
            raise DeskhandError(
                f"The ledger {paths.ledger} lacks run {latest}, whose folder is in {paths.runs}. It was "
                "deleted, emptied or replaced by an older one, so finished rows could be entered again.",
                fix="Restore it from a backup. To go on with it as it is, take the rows that the reports "
                f"show as entered out of your files, then move {paths.runs} aside.",
            )
        yield database


def run_folders() -> dict[int, Path]:
    return {int(folder.name): folder for folder in Paths.current().runs.iterdir() if folder.name.isdecimal()}
