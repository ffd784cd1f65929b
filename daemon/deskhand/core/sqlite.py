"""Opens SQLite files that carry their format's version."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from deskhand.core.errors import DeskhandError

DURABLE_BUSY_TIMEOUT = 60.0
BUSY_TIMEOUT = 5.0
START_AGAIN = "Move it aside to start a new one."


class Database:
    """An open file. Its methods raise DeskhandError, with `fix` as the advice."""

    def __init__(self, connection: sqlite3.Connection, name: str, fix: str) -> None:
        self._connection, self._name, self._fix = connection, name, fix

    def query(self, statement: str, *values: object) -> list[Any]:
        with _translate_errors(self._name, self._fix):
            return self._connection.execute(statement, values).fetchall()

    def execute(self, statement: str, *values: object) -> int:
        """Returns how many records changed. Outside a transaction, they are committed by then."""
        with _translate_errors(self._name, self._fix):
            return self._connection.execute(statement, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        with _translate_errors(self._name, self._fix), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield


@contextmanager
def open_sqlite(
    path: Path,
    version: int,
    tables: Sequence[str],
    *,
    durable: bool = False,
    name: str = "",
    fix: str = START_AGAIN,
) -> Iterator[Database]:
    """Opens the file, runs `tables` if it is new, and refuses one of a later version.

    A `durable` file keeps each commit through a power cut.
    """
    name = f"{name} {path}".lstrip()
    with _translate_errors(name, fix):
        timeout = DURABLE_BUSY_TIMEOUT if durable else BUSY_TIMEOUT
        connection = sqlite3.connect(path, timeout, isolation_level=None)
    with closing(connection):
        database = Database(connection, name, fix)
        if durable:  # FULL leaves the journal's removal unsynced, so a power cut could still undo a commit
            database.execute("PRAGMA synchronous = EXTRA")
        with database.transaction():
            [(found,)] = database.query("PRAGMA user_version")
            if found > version:
                raise DeskhandError(f"A newer Deskhand wrote {path}.", fix="Upgrade this one.")
            if not found:
                for table in tables:
                    database.execute(table)
                database.execute(f"PRAGMA user_version = {version}")
        yield database


@contextmanager
def transaction(path: Path, version: int, *tables: str) -> Iterator[Database]:
    """Opens the file for one transaction."""
    with open_sqlite(path, version, tables) as database, database.transaction():
        yield database


@contextmanager
def _translate_errors(name: str, fix: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise DeskhandError(f"Can't use {name}: {error}.", fix=fix) from error
