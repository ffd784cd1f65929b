"""Makes jobs in the daemon: by watching a person, and from a task that has finished."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil

from deskhand.core.errors import DeskhandError, StoppedError, translate_errors
from deskhand.core.paths import Paths
from deskhand.core.settings import AccessibilitySettings
from deskhand.desktop import system
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.store.icon_names import LearntIcons
from deskhand.engine.task import Outcome, Task
from deskhand.engine.view import Snapshot
from deskhand.recorder.composer import Composer
from deskhand.recorder.draft import Draft
from deskhand.recorder.finished import draft_of
from deskhand.recorder.frame_reader import FrameReader
from deskhand.recorder.interpreter import Interpreter
from deskhand.recorder.recorder import Recorder
from deskhand.recorder.saving import Saved, Saver
from deskhand.server.launch import is_held
from deskhand.server.runtime import Runtime
from deskhand_service.background import detach, module_command

log = logging.getLogger(__name__)


class RecordingService:
    def __init__(self, runtime: Runtime, paths: Paths, resident: bool) -> None:
        self._runtime, self._paths, self._resident = runtime, paths, resident
        self._converter = ThreadPoolExecutor(1, "last-task")
        self._last: Future[Draft] | None = None
        if resident:
            runtime.on_finished.append(self._remember)

    def last_task(self) -> Draft:
        if self._last is None or not (draft := self._last.result()).entries:
            raise DeskhandError("No task has finished since Deskhand started. Do one, then save it.")
        return draft

    def save(self, outcome: Outcome, saver: Saver) -> Saved:
        """Saves a task while it still holds the desktop, so that what its last step did can be seen."""
        reader, last_view = self._runtime.engine.reader, None
        last = outcome.steps[-1].proposal if outcome.steps else None
        if last and not last.step.writes:
            with suppress(DeskhandError):
                last_view = FrameReader(reader, reader).view(reader.snapshot(), last.window)
        if not (draft := draft_of(outcome, self._runtime.engine.ranker, last_view)).entries:
            raise DeskhandError("The task needed no input, so there is no job to save.")
        return saver.save(draft)

    def record(
        self, saver: Saver, task: Task, caller: int, tell: Callable[[str], None], hung_up: Callable[[], bool]
    ) -> Saved:
        """Watches the person until told to stop, and saves the job. `caller` is the command's process."""
        runtime = self._runtime
        composer = Composer(runtime.engine.ranker, saver.cells)

        def on_ready() -> None:
            runtime.presenter.announce("recording")
            tell(f"Recording. To finish, press {runtime.settings.hotkeys.stop}, or Ctrl+C here.")

        def going_on() -> bool:
            try:
                task.checkpoint()
            except StoppedError as error:
                if error.cause != "corner":  # the pointer is the person's own
                    runtime.presenter.announce("looking")
                    with suppress(OSError):  # the command may have been killed
                        tell("Reading the last steps…")
                    return False
            return True

        try:
            with translate_errors(), system.desktop_may_vanish(), self._tray(), self._pixels() as reader:
                frames = FrameReader(reader, runtime.engine.reader)
                interpreter = Interpreter(frames, composer, _terminal_of(caller, reader.snapshot()))
                hotkeys = runtime.bindings.never_pressed
                recorder = Recorder(reader.snapshot, interpreter, hotkeys, lambda: saver.keep(composer.draft))
                recorder.run(on_ready, going_on, hung_up)
        except DeskhandError as error:
            if not composer.entries:
                raise
            composer.remark(f"The recording broke off here. {error}")
            kept = saver.save(composer.draft, finished=False)["path"]
            raise type(error)(f"{error}\nWhat was recorded until then is in {kept}.") from error
        if not (draft := composer.draft).entries:
            notes = [note for _, note in draft.remarks]
            raise DeskhandError("\n".join(["Nothing was recorded, so no job was written.", *notes]))
        return saver.save(draft)

    def _remember(self, _words: str, outcome: Outcome) -> None:
        """Turns a finished task into a draft at once, so that its pictures of the screen needn't be kept."""
        if outcome.status == "done":
            self._last = self._converter.submit(_draft_or_nothing, outcome, self._runtime)

    @contextmanager
    def _pixels(self) -> Iterator[ScreenReader]:
        """Opens a reader that uses no accessibility tree."""
        without_tree, learnt = AccessibilitySettings(enabled=False), LearntIcons(self._paths.learnt)
        with (
            closing(system.backend().open_windows()) as windows,
            closing(ScreenReader(self._runtime.models.parser, windows, without_tree, learnt)) as reader,
        ):
            yield reader

    @contextmanager
    def _tray(self) -> Iterator[None]:
        """Shows a tray if there is none, since nobody should be recorded without a sign of it."""
        with ExitStack() as cleanup:
            if not self._resident and not is_held(self._paths.ui_lock):
                tray = detach(module_command("deskhand.ui"))
                cleanup.callback(tray.wait)
                cleanup.callback(tray.terminate)
            yield


def _draft_or_nothing(outcome: Outcome, runtime: Runtime) -> Draft:
    try:
        return draft_of(outcome, runtime.engine.ranker)
    except Exception as error:  # kept in the future, its traceback would keep the pictures
        log.warning("The last task can't be made a job: %s", type(error).__name__)
        return Draft()


def _terminal_of(caller: int, snapshot: Snapshot) -> int | None:
    """Returns the focused window, if the command runs inside its program."""
    window = snapshot.window(snapshot.focus)
    with suppress(psutil.Error):
        if window and window.pid in [parent.pid for parent in psutil.Process(caller).parents()]:
            return window.id
    return None
