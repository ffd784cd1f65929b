"""Settings that were changed in a dialog that the task opened. They hold only once it is accepted."""

from __future__ import annotations

import re

from deskhand.engine.view import View
from deskhand.goals.dialogs import leave_dialog, names_a_control
from deskhand.goals.menu_bar import titles_of
from deskhand.goals.views import front
from deskhand.goals.walk import Walk
from deskhand.tasks.wish import Wish

_SETTINGS = ("choose", "switch", "set")
_CLOSING = re.compile(r"close(?: (?:it|them|the (?:dialog|preferences|settings|options)(?: \w+)?))?", re.I)


class PendingChanges:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        start = walk.earlier.snapshot if walk.earlier else walk.engine.eyes.snapshot()
        self._not_ours = {0, *(window.id for window in start.windows)}
        self._dialog: int | None = None

    def after(self, wish: Wish, todo: list[Wish]) -> list[Wish]:
        """Accepts them, unless the next wish goes on in that dialog. Returns what is then left to do."""
        if wish.kind not in _SETTINGS and self._dialog is None:
            return todo
        window = front(view := self._walk.look())
        # Another document's window is new too, and its toolbar may have a Save.
        is_dialog = window.kind == "dialog" or not titles_of(view)
        if wish.kind in _SETTINGS and is_dialog and window.id not in self._not_ours:
            self._dialog = window.id
        if window.id != self._dialog:
            return todo
        if todo and _CLOSING.fullmatch(todo[0].words) and self._accept():
            return todo[1:]
        if self._dialog and not (todo and self._goes_on(todo[0], view)):
            self._accept()
        return todo

    def make_way_for(self, wish: Wish) -> bool:
        """For a setting that the dialog turned out not to have. False if no dialog was in its way."""
        if wish.kind not in _SETTINGS or front(self._walk.look()).id != self._dialog:
            return False
        return self._accept()

    def _goes_on(self, wish: Wish, view: View) -> bool:
        if wish.kind == "step" and self._dialog != self._walk.own_dialog:
            return True
        return wish.kind in (*_SETTINGS, "visit", "write") or names_a_control(wish, view)

    def _accept(self) -> bool:
        """Whether it closed."""
        dialog, self._dialog = self._dialog, None
        leave_dialog(self._walk, keep=True)
        return front(self._walk.look()).id != dialog
