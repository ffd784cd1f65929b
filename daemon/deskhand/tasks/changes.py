"""Settings that were changed in a dialog that the task opened. They hold only once it is accepted."""

from __future__ import annotations

import re

from deskhand.engine.view import View, front
from deskhand.language.intents import Intent
from deskhand.tasks.dialogs import leave_dialog, names_a_control
from deskhand.tasks.menu_bar import titles_of
from deskhand.tasks.walk import Walk

_SETTINGS = ("choose", "switch", "set")
_CLOSING = re.compile(r"close(?: (?:it|them|the (?:dialog|preferences|settings|options)(?: \w+)?))?", re.I)


class PendingChanges:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        start = walk.earlier.snapshot if walk.earlier else walk.engine.reader.snapshot()
        self._not_ours = {0, *(window.id for window in start.windows)}
        self._dialog: int | None = None

    def after(self, intent: Intent, todo: list[Intent]) -> list[Intent]:
        """Accepts them, unless the next wish goes on in that dialog. Returns what is then left to do."""
        if intent.kind not in _SETTINGS and self._dialog is None:
            return todo
        window = front(view := self._walk.look())
        # Another document's window is new too, and its toolbar may have a Save.
        is_dialog = window.kind == "dialog" or not titles_of(view)
        if intent.kind in _SETTINGS and is_dialog and window.id not in self._not_ours:
            self._dialog = window.id
        if window.id != self._dialog:
            return todo
        if todo and _CLOSING.fullmatch(todo[0].words) and self._accept():
            return todo[1:]
        if self._dialog and not (todo and self._goes_on(todo[0], view)):
            self._accept()
        return todo

    def make_way_for(self, intent: Intent) -> bool:
        """For a setting that the dialog turned out not to have. False if no dialog was in its way."""
        if intent.kind not in _SETTINGS or front(self._walk.look()).id != self._dialog:
            return False
        return self._accept()

    def _goes_on(self, intent: Intent, view: View) -> bool:
        if intent.kind == "step" and self._dialog != self._walk.own_dialog:
            return True
        return intent.kind in (*_SETTINGS, "visit", "write") or names_a_control(intent, view)

    def _accept(self) -> bool:
        """Whether it closed."""
        dialog, self._dialog = self._dialog, None
        leave_dialog(self._walk, keep=True)
        return front(self._walk.look()).id != dialog
