"""The desktop's parts wired to the engine, and the rule that one task runs at a time."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal

from deskhand.control.bindings import Bindings
from deskhand.control.glance import glance
from deskhand.control.job_starter import REQUEST_PREFIX, JobStarter
from deskhand.control.models import Models
from deskhand.control.presenter import Presenter
from deskhand.control.screen_lock import LockWatch
from deskhand.desktop import system
from deskhand.desktop.hotkeys import Hotkeys
from deskhand.desktop.input import Input
from deskhand.desktop.windows import Windows
from deskhand.engine.actor import Actor
from deskhand.engine.engine import Engine
from deskhand.engine.eyes import Eyes
from deskhand.engine.gate import Consent, Gate
from deskhand.engine.journal import Journal
from deskhand.engine.learnt import LearntIcons
from deskhand.engine.outcome import Outcome
from deskhand.engine.picks import Picks
from deskhand.engine.task import Task
from deskhand.engine.tooltips import TooltipReader
from deskhand.engine.view import View
from deskhand.errors import DeskhandError, StoppedError, explained
from deskhand.goals.loop import carry_out
from deskhand.paths import Paths
from deskhand.settings import Settings

log = logging.getLogger(__name__)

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


class Desk:
    def __init__(self, settings: Settings, paths: Paths, resident: bool, on_lost: Callable[[], None]) -> None:
        """A desk that isn't resident serves one command: it has no tray and no prompt."""
        self.settings, self._paths, self._resident = settings, paths, resident
        self._busy = threading.Lock()
        self._looking = threading.Lock()
        self._halted = threading.Event()
        self._closed = False
        self.on_finished: list[Callable[[str, Outcome], None]] = []
        self._cleanup = ExitStack()
        self._eyes_cleanup = ExitStack()
        self._windows = Windows()
        self._hands = Input()
        self._hotkeys = Hotkeys(self.on_request, on_lost)
        self.bindings = Bindings(self._hotkeys, resident)
        self.jobs = JobStarter(self._busy.locked, self.bindings.for_jobs)
        self.models = Models(settings.models)
        self.presenter = Presenter(settings.hotkeys, resident, self.bindings.for_question)
        self.gate = Gate(settings.approval, self.presenter)
        self._cleanup.callback(self.presenter.close)
        for part in (self._windows, self._hands, self._hotkeys, self._eyes_cleanup):
            self._cleanup.callback(_close_if_there, part.close)

    def load(self) -> None:
        self._assemble(self.settings, self.models)
        if self._resident:
            self.jobs.open()

    def reload(self, settings: Settings) -> None:
        """Waits for the running task, which keeps the settings that it began with."""
        if settings == self.settings:
            return
        models = self.models if settings.models == self.settings.models else Models(settings.models)
        _ = models.parser, models.ranker  # one that can't load fails here, before anything has changed
        with self._busy, self._looking:
            self._assemble(settings, models)
            self.presenter.notice("done", "The new settings are in force", "")
        log.info("The new settings are in force")

    def complain(self, title: str, detail: str) -> None:
        with self._busy:  # a notice would replace a proposal
            self.presenter.notice("error", title, detail)

    def look(self) -> View:
        with self._looking:
            return glance(self.engine.eyes)

    def close(self) -> None:
        self._closed = True
        self.jobs.close()
        self._busy.acquire(timeout=5)  # lets a task release its keys; never given back, so none follows
        self._cleanup.close()

    def _assemble(self, settings: Settings, models: Models) -> None:
        learnt, gate = LearntIcons(self._paths.learnt), Gate(settings.approval, self.presenter)
        eyes = Eyes(models.parser, self._windows, settings.accessibility, learnt)
        actor = Actor(self._hands, self._windows, self.bindings.never_pressed, settings.input.key_delay)
        tooltips = TooltipReader(eyes, actor, gate, learnt, settings.tooltips.seconds)
        journal, picks = Journal(self._paths.journal), Picks(self._paths.learnt)
        self.engine = Engine(eyes, models.ranker, gate, actor, journal, tooltips, picks)
        self.settings, self.models, self.gate = settings, models, gate
        self._eyes_cleanup.close()
        self._eyes_cleanup.callback(eyes.close)
        self.bindings.for_settings(settings.hotkeys)
        self.presenter.hotkeys = settings.hotkeys
        self.presenter.announce("idle")

    def halt(self) -> bool:
        self._halted.set()
        return self.jobs.stop_all() or self._busy.locked()

    def on_request(self, name: str) -> None:
        """A hotkey, or its twin in the tray."""
        if name == "stop":
            self.halt()
        elif name == "prompt":
            if self.presenter.state == "idle":
                threading.Thread(target=self._prompted_task, name="task", daemon=True).start()
        elif name.startswith(REQUEST_PREFIX):
            job = name.removeprefix(REQUEST_PREFIX)
            threading.Thread(
                target=self.jobs.start_or_notify, args=(job,), name="start-job", daemon=True
            ).start()
        elif name == "confirm":
            self.gate.hear("confirm")
        elif name == "confirm_rest":
            self.gate.hear("confirm_rest")
        elif name in ("decline", "unseen"):
            self.gate.hear("decline")
        else:
            self.gate.hear("choose", int(name))

    @contextmanager
    def task(self, consent: Consent, abandoned: Callable[[], bool] = lambda: False) -> Iterator[Task]:
        lock = LockWatch()

        def checkpoint() -> None:
            if self._closed:
                raise StoppedError("Deskhand was stopped. Start it again; a job goes on with --resume.")
            if self._halted.is_set() or abandoned():
                raise StoppedError("Stopped on request.")
            if not self._hotkeys.alive:
                raise StoppedError("The stop chord can't be heard any more. Stop and start Deskhand.")
            self._hands.check_corner()
            lock.check_now_and_then()

        def announce(state: Literal["looking", "acting"]) -> None:
            if state == "acting":  # hotkeys are heard on a lock screen too
                lock.check()
            self.presenter.announce(state)

        if not self._busy.acquire(timeout=0.5):
            raise DeskhandError("Deskhand is busy with another task. Wait for it, or run `deskhand cancel`.")
        try:
            self._halted.clear()
            with system.desktop_may_vanish():
                self.presenter.announce("looking")
                lock.check()
                self.presenter.clear()
                yield Task(consent, checkpoint, announce)
        finally:
            self.engine.eyes.forget()
            self.engine.actor.finish()
            self.presenter.announce("idle")
            self._busy.release()

    def do(self, words: str, task: Task, view: View | None = None) -> Outcome:
        outcome = carry_out(self.engine, words, task, view)
        for listener in self.on_finished:
            listener(words, outcome)
        return outcome

    def _prompted_task(self) -> None:
        with suppress(DeskhandError), self.task(Consent()) as task:  # busy: a second press changes nothing
            try:
                with explained():
                    outcome = self._ask_and_do(task)
            except DeskhandError as error:
                outcome = Outcome(error.status, str(error))
            if outcome is not None:
                log.info("A task from the prompt ended: %s", outcome.status)
                self._tell_outcome(outcome)

    def _ask_and_do(self, task: Task) -> Outcome | None:
        snapshot = self.engine.eyes.snapshot()
        self.engine.actor.await_keys_up(task.checkpoint)
        if self._hands.keyboard_is_grabbed():
            raise DeskhandError(
                "An open menu holds the keyboard and would get your words. Close it, and name both steps: "
                "“click File, then click Save”."
            )
        focused = snapshot.window(snapshot.focus)
        try:
            self.presenter.prompt(
                snapshot.frame.box_to_pointer(focused.box if focused else snapshot.frame.box)
            )
            view = self.engine.eyes.parse(snapshot)  # while the person types
            words = self.presenter.await_words(task.checkpoint)
        finally:
            self.presenter.clear()
        if words is None:  # the prompt gives the keyboard back, unless the person clicked elsewhere
            return None
        if focused:
            self._give_focus_back(focused.id)
        return self.do(words, task, view)

    def _give_focus_back(self, window_id: int) -> None:
        if self._windows.focused() != window_id:
            self._windows.activate(window_id)
        deadline = time.monotonic() + FOCUS_PATIENCE
        while self._windows.focused() != window_id and time.monotonic() < deadline:
            time.sleep(0.01)

    def _tell_outcome(self, outcome: Outcome) -> None:
        title = TITLES.get(outcome.status, "That didn't work")
        if outcome.status != "done":
            self.presenter.notice("warning" if outcome.status in TITLES else "error", title, outcome.reason)
        else:
            self.presenter.notice(
                "done", title if all(s.verified for s in outcome.steps) else "Sent", outcome.reason
            )


def _close_if_there(close: Callable[[], None]) -> None:
    with suppress(DeskhandError), system.desktop_may_vanish():
        close()
