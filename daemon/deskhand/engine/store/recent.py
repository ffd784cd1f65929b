"""The words of recent tasks, for the prompt's suggestions and for `again`. They never hold a password."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.secrets import SECRET_NAME, Secrets
from deskhand.core.sqlite import Database, transaction
from deskhand.engine.inputs import Input
from deskhand.engine.store.lessons import Lesson, lesson_of
from deskhand.engine.task import Outcome
from deskhand.language.intents import commands_in

log = logging.getLogger(__name__)

VERSION = 1
MAX_TASKS = 50
# A task that wasn't kept leaves a row without words, so that `again` never repeats the one before it.
TABLE = "CREATE TABLE IF NOT EXISTS tasks (id INTEGER PRIMARY KEY, words TEXT)"
# What "remember that" would keep. A file of an earlier release gains this table, and keeps its version.
LAST_LESSON = "CREATE TABLE IF NOT EXISTS last_lesson (words TEXT, lesson TEXT NOT NULL)"
MAY_GIVE_TEXT = re.compile(r"\b(type|enter|write|input|put|fill|set|paste|with|as|using)\s+\S", re.I)


class RecentTasks:
    def __init__(self, path: Path) -> None:
        self._path = path

    def listed(self) -> list[str]:
        """Returns the tasks, newest first. Never raises, since the prompt works without them."""
        try:
            return [words for words in self._rows() if words]
        except DeskhandError as error:
            log.warning("%s", error)
            return []

    def last(self) -> str:
        rows = self._rows()
        if not rows:
            raise BadInputError("There is no task to repeat yet. Say what to do, such as “click Save”.")
        if not rows[0]:
            raise BadInputError(
                "The last task wasn't kept: it may have held a password, had no name to go by, or was "
                "forgotten. Say it again."
            )
        return rows[0]

    def last_lesson(self) -> Lesson | None:
        """Returns what would do again the last task that sent input, if that was finished and may be kept."""
        with self._database() as database:
            rows = database.query("SELECT lesson FROM last_lesson")
        return Lesson.model_validate_json(rows[0][0]) if rows else None

    def note(self, words: str, outcome: Outcome, secrets: Secrets) -> None:
        """Adds a task. Never raises: the task has happened, whatever the disk says."""
        kept = words.strip() if words and may_keep(words, outcome, secrets) else None
        try:
            with self._database() as database:
                database.execute("DELETE FROM tasks WHERE words IS NULL OR words = ?", words.strip())
                database.execute("INSERT INTO tasks VALUES (NULL, ?)", kept)
                database.execute(
                    "DELETE FROM tasks WHERE id NOT IN (SELECT id FROM tasks ORDER BY id DESC LIMIT ?)",
                    MAX_TASKS,
                )
                if any(step.input_sent for step in outcome.steps):
                    database.execute("DELETE FROM last_lesson")
                if outcome.status == "done" and (lesson := lesson_of(kept or "", outcome.steps, secrets)):
                    database.execute("INSERT INTO last_lesson VALUES (?, ?)", kept, lesson.model_dump_json())
        except DeskhandError as error:
            log.warning("%s", error)

    def forget(self, words: str) -> None:
        with self._database() as database:
            database.execute("UPDATE tasks SET words = NULL WHERE words = ?", words)
            database.execute("DELETE FROM last_lesson WHERE words = ?", words)

    def _rows(self) -> list[str | None]:
        if not self._path.exists():
            return []
        with self._database() as database:
            return [words for (words,) in database.query("SELECT words FROM tasks ORDER BY id DESC")]

    @contextmanager
    def _database(self) -> Iterator[Database]:
        with transaction(self._path, VERSION, TABLE) as database:
            database.execute("PRAGMA secure_delete = ON")  # or forgotten words would stay in the file
            database.execute(LAST_LESSON)
            yield database


def may_keep(words: str, outcome: Outcome, secrets: Secrets) -> bool:
    """Whether every text in the words is known to have gone somewhere harmless."""
    if SECRET_NAME.search(words) or secrets.show_in(words):
        return False
    # A proposal that was declined may have been for the wrong field, so it tells nothing of the right one.
    if any(
        _gives_text(result.step)
        and not (result.input_sent and result.proposal and not result.proposal.secret)
        for result in outcome.steps
    ):
        return False
    if outcome.status == "done":
        return True
    try:
        steps = [Input.of(command) for command in commands_in(words)]
    except BadInputError:
        return False
    sent = [result.step for result in outcome.steps if result.input_sent]
    return all(step in sent or _only_points(step) for step in steps)


def _gives_text(step: Input) -> bool:
    spelt = step.action == "press" and len(step.keys[-1]) == 1 and set(step.keys[:-1]) <= {"shift"}
    return step.writes or spelt


def _only_points(step: Input) -> bool:
    """Whether it surely holds no text. Words with no verb may be a password typed into the wrong box."""
    return step.after_verb and not _gives_text(step) and not MAY_GIVE_TEXT.search(step.target or "")
