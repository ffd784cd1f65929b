"""Making jobs at the desk: by watching a person, and from a task that has finished."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil

from deskhand.control.desk import Desk
from deskhand.control.launch import is_held
from deskhand.desktop import system
from deskhand.desktop.backend import IN_A_CORNER
from deskhand.desktop.windows import Windows
from deskhand.engine.eyes import Eyes
from deskhand.engine.learnt import LearntIcons
from deskhand.engine.outcome import Outcome
from deskhand.engine.task import Task
from deskhand.engine.view import Snapshot
from deskhand.errors import DeskhandError, StoppedError, explained
from deskhand.paths import Paths
from deskhand.recording.composer import Composer
from deskhand.recording.draft import Draft
from deskhand.recording.finished import draft_of
from deskhand.recording.interpreter import Interpreter
from deskhand.recording.recorder import Recorder
from deskhand.recording.saving import Saved, Saver
from deskhand.recording.sight import Sight
from deskhand.settings import AccessibilitySettings
from deskhand_service.background import detach, module_command

log = logging.getLogger(__name__)


class Studio:
    def __init__(self, desk: Desk, paths: Paths, resident: bool) -> None:
        self._desk, self._paths, self._resident = desk, paths, resident
        self._converter = ThreadPoolExecutor(1, "last-task")
        self._last: Future[Draft] | None = None
        if resident:
            desk.on_finished.append(self._remember)

    def last_task(self) -> Draft:
        if self._last is None or (draft := self._last.result()).empty:
            raise DeskhandError("No task has finished since Deskhand started. Do one, then save it.")
        return draft

    def save(self, outcome: Outcome, saver: Saver) -> Saved:
        """While the task still holds the desk, so that what its last step did can be seen."""
        engine, last_view = self._desk.engine, None
        last = outcome.steps[-1].proposal if outcome.steps else None
        if last and not last.step.writes:
            with suppress(DeskhandError):
                last_view = Sight(engine.eyes, engine.eyes).view(engine.eyes.snapshot(), last.window)
        if (draft := draft_of(outcome, engine.ranker, last_view)).empty:
            raise DeskhandError("The task needed no input, so there is no job to save.")
        return saver.save(draft)

    def record(
        self, saver: Saver, task: Task, caller: int, tell: Callable[[str], None], hung_up: Callable[[], bool]
    ) -> Saved:
        """`caller` is the process of the command."""
        desk = self._desk
        composer = Composer(desk.engine.ranker, saver.cells)

        def on_ready() -> None:
            desk.presenter.announce("recording")
            tell(f"Recording. To finish, press {desk.settings.hotkeys.stop}, or Ctrl+C here.")

        def going_on() -> bool:
            try:
                task.checkpoint()
            except StoppedError as error:
                if str(error) != IN_A_CORNER:  # the pointer is the person's own
                    desk.presenter.announce("looking")
                    with suppress(OSError):  # the command may have been killed
                        tell("Reading the last steps…")
                    return False
            return True

        try:
            with explained(), system.desktop_may_vanish(), self._tray(), self._pixel_eyes() as eyes:
                sight = Sight(eyes, desk.engine.eyes)
                interpreter = Interpreter(sight, composer, _terminal_of(caller, eyes.snapshot()))
                hotkeys = desk.bindings.never_pressed
                recorder = Recorder(eyes.snapshot, interpreter, hotkeys, lambda: saver.keep(composer.draft))
                recorder.run(on_ready, going_on, hung_up)
        except DeskhandError as error:
            if composer.draft.empty:
                raise
            composer.remark(f"The recording broke off here. {error}")
            kept = saver.save(composer.draft)["path"]
            raise type(error)(f"{error}\nWhat was recorded until then is in {kept}.") from error
        if (draft := composer.draft).empty:
            notes = [note for entry in draft.entries for note in entry.notes]
            raise DeskhandError("\n".join(["Nothing was recorded, so no job was written.", *notes]))
        return saver.save(draft)

    def _remember(self, _words: str, outcome: Outcome) -> None:
        """The outcome holds pictures of the screen, so it is turned into words at once, beside the answer."""
        if outcome.status == "done":
            self._last = self._converter.submit(_draft_or_nothing, outcome, self._desk)

    @contextmanager
    def _pixel_eyes(self) -> Iterator[Eyes]:
        without_tree, learnt = AccessibilitySettings(enabled=False), LearntIcons(self._paths.learnt)
        with (
            closing(Windows()) as windows,
            closing(Eyes(self._desk.models.parser, windows, without_tree, learnt)) as eyes,
        ):
            yield eyes

    @contextmanager
    def _tray(self) -> Iterator[None]:
        """Nobody should be recorded without a sign of it, so a lone command brings a tray of its own."""
        with ExitStack() as cleanup:
            if not self._resident and not is_held(self._paths.ui_lock):
                tray = detach(module_command("deskhand.ui"))
                cleanup.callback(tray.wait)
                cleanup.callback(tray.terminate)
            yield


def _draft_or_nothing(outcome: Outcome, desk: Desk) -> Draft:
    try:
        return draft_of(outcome, desk.engine.ranker)
    except Exception as error:  # kept in the future, its traceback would keep the pictures
        log.warning("The last task can't be made a job: %s", type(error).__name__)
        return Draft()


def _terminal_of(caller: int, snapshot: Snapshot) -> int | None:
    """The focused window, if the command runs inside its program."""
    window = snapshot.window(snapshot.focus)
    with suppress(psutil.Error):
        if window and window.pid in [parent.pid for parent in psutil.Process(caller).parents()]:
            return window.id
    return None
