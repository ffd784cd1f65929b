"""Words that a person has taught, kept by app. A lesson says what to propose, and never approves it."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from PIL import Image
from pydantic import BaseModel, ConfigDict

from deskhand.core.errors import DeskhandError
from deskhand.core.secrets import Secrets
from deskhand.core.sqlite import Database
from deskhand.core.text import quote, squashed
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.store.icon_names import learnt_database
from deskhand.engine.store.picks import Identity, identity_of, with_identity
from deskhand.engine.task import StepResult
from deskhand.engine.view import front
from deskhand_parsers.screen import TOGGLE_TAGS

log = logging.getLogger(__name__)

Click = Literal["click", "double_click", "right_click", "middle_click"]
# A file of an earlier release gains this table and keeps its version, so that release still opens it.
TABLE = """CREATE TABLE IF NOT EXISTS lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, app TEXT NOT NULL, phrase TEXT NOT NULL,
    lesson TEXT NOT NULL, UNIQUE (key, app)
)"""
SMALLEST_WITH_RIM = 26


class Lesson(BaseModel):
    """A task's words, or one click on a control that words alone wouldn't find again."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    app: str
    """Empty where it holds in every app."""
    words: str = ""
    click: Click = "click"
    control: Identity | None = None
    picture: bytes = b""
    """An icon with no name of its own, as a PNG."""

    @property
    def summary(self) -> str:
        if self.words:
            return quote(self.words)
        thing = quote(f"{self.control.name} {self.control.setting}".strip()) if self.control else "an icon"
        return f"a {self.click.replace('_', ' ')} on {thing}"


@dataclass(frozen=True)
class Taught:
    id: int
    phrase: str
    lesson: Lesson


def lesson_of(words: str, steps: Sequence[StepResult], secrets: Secrets) -> Lesson | None:
    """Returns what would do a finished task again. `words` are empty if they may hold a secret."""
    sent = [result.proposal for result in steps if result.proposal and result.input_sent]
    if not sent:
        return None
    first = sent[0]
    leaves_the_app = first.step.app or (first.step.asks_desktop and first.step.arrangement == "front")
    app = "" if leaves_the_app else front(first.view).app
    picked = _picked(first, app, secrets) if len(sent) == 1 else None
    return picked or (Lesson(app=app, words=words) if words else None)


def _picked(done: Proposal, app: str, secrets: Secrets) -> Lesson | None:
    element, view, click = done.target, done.view, done.step.action
    is_plain = click in get_args(Click) and not done.step.keys and done.window.kind != "menu"
    if element is None or element.tag in TOGGLE_TAGS or not is_plain or done.secret:
        return None
    lesson = Lesson.model_validate({"app": app, "click": click})
    if element.tag in ("icon", "button") and (not element.name or element.source == "icon"):
        has_rim = min(element.box.width, element.box.height) > SMALLEST_WITH_RIM
        content = io.BytesIO()
        Image.fromarray(view.snapshot.crop(element.box.grown(-RIM * has_rim))).save(content, "PNG")
        return lesson.model_copy(update={"picture": content.getvalue()})
    control = identity_of(view, element)
    has_twins = sum((e.tag, e.name) == (element.tag, element.name) for e in view.screen.elements) > 1
    if has_twins and len(with_identity(view, {control})) == 1 and not any(map(secrets.show_in, control)):
        return lesson.model_copy(update={"control": control})
    return None


class Lessons:
    def __init__(self, path: Path) -> None:
        self._path = path

    def listed(self, phrase: str | None = None) -> list[Taught]:
        if not self._path.exists():
            return []
        query = "SELECT id, phrase, lesson FROM lessons WHERE coalesce(?, key) = key ORDER BY app DESC, id"
        with self._database() as database:
            rows = database.query(query, phrase and squashed(phrase))
        return [Taught(number, said, Lesson.model_validate_json(lesson)) for number, said, lesson in rows]

    def recall(self, phrase: str, app: str) -> Lesson | None:
        """Returns that app's own lesson, or else one for every app. A broken file only teaches nothing."""
        try:
            return next((t.lesson for t in self.listed(phrase) if t.lesson.app in (app, "")), None)
        except DeskhandError as error:
            log.warning("%s", error)
            return None

    def teach(self, phrase: str, lesson: Lesson) -> None:
        with self._database() as database:
            entry = squashed(phrase), lesson.app, phrase, lesson.model_dump_json()
            database.execute("INSERT OR REPLACE INTO lessons VALUES (NULL, ?, ?, ?, ?)", *entry)

    def forget(self, number: int) -> None:
        with self._database() as database:
            database.execute("DELETE FROM lessons WHERE id = ?", number)

    @contextmanager
    def _database(self) -> Iterator[Database]:
        with learnt_database(self._path) as database:
            database.execute("PRAGMA secure_delete = ON")  # or forgotten words would stay in the file
            database.execute(TABLE)
            yield database
