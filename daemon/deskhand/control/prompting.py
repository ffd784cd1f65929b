"""Opening the prompt over the person's work, and telling them how their task ended."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from deskhand.control.conversation import Conversation, Request
from deskhand.control.presenter import Presenter
from deskhand.desktop.windows import Windows
from deskhand.engine.engine import Engine
from deskhand.engine.outcome import Outcome
from deskhand.engine.recent import RecentTasks
from deskhand.engine.task import Task
from deskhand.errors import DeskhandError

FOCUS_PATIENCE = 1.0
TITLES = {
    "done": "Done",
    "not_found": "Not found",
    "ambiguous": "Not sure which",
    "declined": "Declined",
    "expired": "No answer",
    "stopped": "Stopped",
    "invalid": "Not understood",
}


@dataclass(frozen=True)
class Prompting:
    presenter: Presenter
    recent: RecentTasks
    windows: Windows
    keyboard_is_grabbed: Callable[[], bool]

    def ask(self, engine: Engine, task: Task, *, numbered: bool) -> Request | None:
        """None if the prompt was closed without words."""
        snapshot = engine.eyes.snapshot()
        engine.actor.await_keys_up(task.checkpoint)
        if self.keyboard_is_grabbed():
            raise DeskhandError(
                "An open menu holds the keyboard and would get your words. Close it, and name both steps: "
                "“click File, then click Save”."
            )
        focused = snapshot.window(snapshot.focus)
        near = snapshot.frame.box_to_pointer(focused.box if focused else snapshot.frame.box)
        with ThreadPoolExecutor(1, "parse") as background, self.presenter.prompt(near, numbered):
            parsing = background.submit(engine.eyes.parse, snapshot)
            request = Conversation(engine, self.presenter, self.recent, parsing).hold(
                task.checkpoint, numbered
            )
        # Without words the prompt gives the keyboard back itself, unless the person clicked elsewhere.
        if request and focused:
            self._give_focus_back(focused.id)
        return request

    def tell(self, outcome: Outcome) -> None:
        title = TITLES.get(outcome.status, "That didn't work")
        if outcome.status != "done":
            self.presenter.notice("warning" if outcome.status in TITLES else "error", title, outcome.reason)
        else:
            self.presenter.notice(
                "done", title if all(s.verified for s in outcome.steps) else "Sent", outcome.reason
            )

    def _give_focus_back(self, window_id: int) -> None:
        if self.windows.focused() != window_id:
            self.windows.activate(window_id)
        deadline = time.monotonic() + FOCUS_PATIENCE
        while self.windows.focused() != window_id and time.monotonic() < deadline:
            time.sleep(0.01)
