"""What each app's menus held when they were last opened. It only tells where to look first."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand.core.errors import DeskhandError
from deskhand.core.sqlite import transaction

log = logging.getLogger(__name__)

VERSION = 1
TABLE = """CREATE TABLE IF NOT EXISTS menus (
    app TEXT NOT NULL, path TEXT NOT NULL, entries TEXT NOT NULL, time REAL NOT NULL, UNIQUE (app, path)
)"""
MAX_MENUS = 5000

MenuPath = tuple[str, ...]


class Entry(NamedTuple):
    name: str
    opens: bool
    """Whether it leads to another menu."""
    keys: str = ""
    """Its shortcut, as the app writes it."""


class MenuMemory:
    def __init__(self, path: Path) -> None:
        self._path = path

    def apps(self) -> list[str]:
        if not self._path.exists():
            return []
        with transaction(self._path, VERSION, TABLE) as database:
            return [app for (app,) in database.query("SELECT DISTINCT app FROM menus ORDER BY app")]

    def forget(self, app: str) -> None:
        with transaction(self._path, VERSION, TABLE) as database:
            database.execute("DELETE FROM menus WHERE app = ?", app)

    def recall(self, app: str) -> dict[MenuPath, list[Entry]]:
        try:
            with transaction(self._path, VERSION, TABLE) as database:
                rows = database.query("SELECT path, entries FROM menus WHERE app = ?", app)
            return {
                tuple(json.loads(path)): [Entry(*e) for e in json.loads(entries)] for path, entries in rows
            }
        except (DeskhandError, ValueError, TypeError) as error:
            log.warning("The remembered menus aren't used: %s", error)
            return {}

    def keep(self, app: str, menus: Mapping[MenuPath, Sequence[Entry]]) -> None:
        rows = [(app, json.dumps(path), json.dumps(entries), time.time()) for path, entries in menus.items()]
        oldest = "SELECT rowid FROM menus ORDER BY time DESC LIMIT -1 OFFSET ?"
        try:
            with transaction(self._path, VERSION, TABLE) as database:
                for row in rows:
                    database.execute("INSERT OR REPLACE INTO menus VALUES (?, ?, ?, ?)", *row)
                database.execute(f"DELETE FROM menus WHERE rowid IN ({oldest})", MAX_MENUS)
        except DeskhandError as error:
            log.warning("%s", error)
