"""The desktop's parts wired to the engine, and the rule that one task runs at a time."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal

from deskhand.actions.run import TaskServices
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, translate_errors
from deskhand.core.paths import Paths
from deskhand.core.settings import Settings
from deskhand.desktop import system
from deskhand.desktop.input import InputDevices
from deskhand.engine.engine import Engine
from deskhand.engine.gate import Consent, Gate
from deskhand.engine.input_sender import InputSender
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.store.icon_names import LearntIcons
from deskhand.engine.store.journal import Journal
from deskhand.engine.store.menus import MenuMemory
from deskhand.engine.store.picks import Picks
from deskhand.engine.store.recent import RecentTasks
from deskhand.engine.task import Outcome, Task
from deskhand.engine.tooltips import TooltipReader
from deskhand.engine.view import View
from deskhand.ipc.messages import AGAIN, NUMBERS, is_command
from deskhand.ranking.llm import load_chooser
from deskhand.server.bindings import Bindings
from deskhand.server.job_starter import REQUEST_PREFIX, JobStarter
from deskhand.server.models import Models
from deskhand.server.presenter import Presenter
from deskhand.server.prompt_session import Prompting, PromptMatch
from deskhand.server.screen_lock import LockWatch, glance
from deskhand.tasks.planner import carry_out
from deskhand_parsers.runtime.devices import return_free_memory

log = logging.getLogger(__name__)


class Runtime:
    def __init__(
        self, settings: Settings, models: Models, paths: Paths, resident: bool, on_lost: Callable[[], None]
    ) -> None:
        """One that isn't resident serves one command: it has no tray and no prompt."""
        self.settings, self._paths, self._resident = settings, paths, resident
        self._busy = threading.Lock()
        self._looking = threading.Lock()
        self._halted = threading.Event()
        self._closed = False
        self.on_finished: list[Callable[[str, Outcome], None]] = []
        self._cleanup = ExitStack()
        self._reader_cleanup = ExitStack()
        self._windows = system.backend().open_windows()
        self._devices = InputDevices()
        self._hotkeys = system.backend().open_hotkeys(self.on_request, on_lost)
        self.bindings = Bindings(self._hotkeys, resident)
        self.jobs = JobStarter(self._busy.locked, self.bindings.for_jobs)
        self.models = models
        self.presenter = Presenter(settings.hotkeys, resident, self.bindings.for_question)
        self.gate = Gate(settings.approval, self.presenter)
        self._recent = RecentTasks(paths.recent)
        self._prompting = Prompting(
            self.presenter, self._recent, self._windows, self._devices.keyboard_is_grabbed
        )
        self._cleanup.callback(self.presenter.close)
        for part in (self._windows, self._devices, self._hotkeys, self._reader_cleanup):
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
            view = glance(self.engine.reader)
        return_free_memory()  # as at a task's end, or the gaps that old pictures leave would add up
        return view

    def close(self) -> None:
        self._closed = True
        self.jobs.close()
        self._busy.acquire(timeout=5)  # lets a task release its keys; never given back, so none follows
        self._cleanup.close()

    def _assemble(self, settings: Settings, models: Models) -> None:
        chooser = load_chooser(settings.models, models.device)
        learnt, gate = LearntIcons(self._paths.learnt), Gate(settings.approval, self.presenter)
        reader = ScreenReader(models.parser, self._windows, settings.accessibility, learnt)
        sender = InputSender(
            self._devices, self._windows, self.bindings.never_pressed, settings.input.key_delay
        )
        tooltips = TooltipReader(reader, sender, gate, learnt, settings.tooltips.seconds)
        journal, picks = Journal(self._paths.journal), Picks(self._paths.learnt)
        self.engine = Engine(reader, models.ranker, gate, sender, journal, tooltips, picks, chooser)
        self.services = TaskServices(self.engine, MenuMemory(self._paths.menus), settings.tasks)
        self.settings, self.models, self.gate = settings, models, gate
        self._reader_cleanup.close()
        self._reader_cleanup.callback(reader.close)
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
            self._devices.check_corner()
            lock.check_now_and_then()

        def announce(state: Literal["looking", "acting"]) -> None:
            if state == "acting":  # hotkeys are heard on a lock screen too
                lock.check()
                self.presenter.hide_work()
            self.presenter.announce(state)

        def show_search(words: str, view: View) -> None:
            if not consent.unattended:
                self.presenter.show_work(words, view)

        if not self._busy.acquire(timeout=0.5):
            raise DeskhandError("Deskhand is busy with another task. Wait for it, or run `deskhand cancel`.")
        try:
            self._halted.clear()
            with system.desktop_may_vanish():
                self.presenter.announce("looking")
                lock.check()
                self.presenter.clear()
                yield Task(consent, checkpoint, announce, show_search=show_search)
        finally:
            with suppress(DeskhandError):
                self.presenter.hide_work()
            self.engine.reader.forget()
            self.engine.sender.finish()
            self.presenter.announce("idle")
            self._busy.release()

    def do(self, words: str, task: Task, view: View | None = None, aim: PromptMatch | None = None) -> Outcome:
        """`aim` is what the prompt has already made of the words."""
        if aim:
            words, outcome = aim.words or words, aim.carry_out(self.services, task)
        elif is_command(words, NUMBERS):
            if task.consent.unattended:
                raise BadInputError(
                    "“numbers” needs a person to pick one. Run it without --yes, or say “click Numbers” "
                    "for a control of that name."
                )
            return self._ask_and_do(task, numbered=True) or Outcome("declined", "No number was picked.")
        else:
            words = self._recent.last() if is_command(words, AGAIN) else words
            outcome = carry_out(self.services, task, Command(action="do", text=words), view=view)
        self._recent.note(aim.words if aim else words, outcome, task.secrets)
        for listener in self.on_finished:
            listener(words, outcome)
        return outcome

    def _prompted_task(self) -> None:
        with suppress(DeskhandError), self.task(Consent()) as task:  # busy: a second press changes nothing
            try:
                with translate_errors():
                    outcome = self._ask_and_do(task, numbered=False)
            except DeskhandError as error:
                outcome = Outcome(error.status, str(error))
            if outcome is not None:
                log.info("A task from the prompt ended: %s", outcome.status)
                self._prompting.tell(outcome)

    def _ask_and_do(self, task: Task, *, numbered: bool) -> Outcome | None:
        if (request := self._prompting.ask(self.services, task, numbered=numbered)) is None:
            return None
        task.consent.sighting = request.sighting
        return self.do(request.words, task, request.view, request.aim)


def _close_if_there(close: Callable[[], None]) -> None:
    with suppress(DeskhandError), system.desktop_may_vanish():
        close()
