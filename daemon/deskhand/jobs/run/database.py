"""The SQLite file that holds the ledger and the record of runs."""

from __future__ import annotations

from contextlib import AbstractContextManager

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


def open_database() -> AbstractContextManager[Database]:
    return open_sqlite(
        Paths.current().ledger,
        VERSION,
        [f"CREATE TABLE {table}" for table in TABLES],
        durable=True,
        name="the ledger",
        fix="Free some disk space, or restore it from a backup. "
        "Don't delete it: finished rows would be entered again.",
    )
