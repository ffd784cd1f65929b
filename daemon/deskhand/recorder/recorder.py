"""Watches a person until told to stop. One thread listens, one takes pictures and one reads them."""

from __future__ import annotations

import queue
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord
from deskhand.desktop import system
from deskhand.desktop.events import InputEvent
from deskhand.engine.view import Snapshot
from deskhand.recorder.frame_buffer import FrameBuffer
from deskhand.recorder.gestures import Click, Gesture, GestureBuilder
from deskhand.recorder.interpreter import Interpreter

# Python's usual 5 ms would let a parse hold up each of a capture's many calls to the display.
THREAD_TURN = 0.0003
LAST_EFFECT_TIMEOUT = 0.6
INTERRUPT_LAG = 1.5
LULL = 0.5
# Each gesture that waits holds pictures of the whole screen.
MAX_BACKLOG = 12


class Recorder:
    def __init__(
        self,
        capture: Callable[[], Snapshot],
        interpreter: Interpreter,
        hotkeys: Collection[Chord],
        after_step: Callable[[], None],
    ) -> None:
        self._frames, self._interpreter, self._after_step = FrameBuffer(capture), interpreter, after_step
        self._gestures: queue.SimpleQueue[Gesture | None] = queue.SimpleQueue()
        self._clipboard = ThreadPoolExecutor(1, "clipboard")
        fetch_clipboard = partial(self._clipboard.submit, system.backend().clipboard.read)
        self._builder = GestureBuilder(self._frames, hotkeys, fetch_clipboard, self._gestures.put)
        self._hearing = threading.Lock()
        self._interrupted_by: Gesture | None = None

    def run(
        self, on_ready: Callable[[], None], going_on: Callable[[], bool], interrupted: Callable[[], bool]
    ) -> None:
        """Records while `going_on`. It returns or raises only once every gesture has been read."""
        reader = threading.Thread(target=self._read, name="recording", daemon=True)
        with ExitStack() as cleanup:
            cleanup.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(THREAD_TURN)
            cleanup.enter_context(self._clipboard)
            reader.start()
            cleanup.callback(reader.join)
            cleanup.callback(self._hand_on_the_last, interrupted)
            watcher = cleanup.enter_context(closing(system.backend().open_watcher(self._hear)))
            on_ready()
            while going_on():
                if not watcher.alive:
                    raise DeskhandError("The mouse and keyboard can't be heard any more.")
                self._frames.capture()
                time.sleep(self._frames.pause)

    def _hear(self, event: InputEvent) -> None:
        with self._hearing:
            self._builder.hear(event)

    def _hand_on_the_last(self, interrupted: Callable[[], bool]) -> None:
        try:
            if last := self._builder.current:
                since = time.monotonic() - last.time
                self._interrupted_by = last if since < INTERRUPT_LAG and interrupted() else None
                time.sleep(max(0.0, LAST_EFFECT_TIMEOUT - since))
                with suppress(Exception):  # the desktop may be gone, and the last picture must do then
                    self._frames.capture()
                self._builder.close(self._frames.latest)
        finally:
            self._frames.deliver()
            self._gestures.put(None)

    def _await_lull(self) -> None:
        """Waits a moment after a click, when capturing needs the processor more: a menu may be opening."""
        while self._gestures.qsize() < MAX_BACKLOG and isinstance(last := self._builder.current, Click):
            if (rest := last.time + LULL - time.monotonic()) <= 0:
                return
            time.sleep(rest)

    def _read(self) -> None:
        while gesture := self._gestures.get():
            self._await_lull()
            self._interpreter.take(gesture, gesture is self._interrupted_by)
            with suppress(DeskhandError):  # the last write reports it
                self._after_step()
        self._interpreter.finish()
