"""Starts saved jobs at their hotkeys and scheduled times, and stops them."""

from __future__ import annotations

import subprocess
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.keys import Chord, parse_chord
from deskhand.desktop import system
from deskhand.desktop.interrupts import interrupt
from deskhand.desktop.notify import notify
from deskhand.jobs.run.runs import now
from deskhand.jobs.saved import SavedJob, saved_job, saved_jobs, start_saved_job
from deskhand.jobs.scheduler import LATEST_START, keep_time
from deskhand.server.screen_lock import require_unlocked

REQUEST_PREFIX = "job:"
READ_EVERY = 1.0
KEEP_TIME_EVERY = 5.0


class JobStarter:
    def __init__(self, is_busy: Callable[[], bool], rebind: Callable[[dict[str, Chord]], None]) -> None:
        self._is_busy, self._rebind = is_busy, rebind
        self._started: dict[str, tuple[SavedJob, subprocess.Popen[bytes]]] = {}
        self._starting = threading.Lock()
        self._closed = threading.Event()

    def open(self) -> None:
        threading.Thread(target=self._watch, name="saved-jobs", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.stop_all()

    def start(self, name: str) -> None:
        with translate_errors(), self._starting:
            job = saved_job(name)
            # Until a new process has taken its job's lock, only this list knows of it.
            if any(other.job == job.job for other, _ in self._alive()):
                raise DeskhandError("It is still running. Wait for it to end, or stop it.")
            if not job.request.private and self._desktop_is_busy():
                raise DeskhandError("Deskhand is busy with another task. Try again when that has ended.")
            self._started[job.name] = job, start_saved_job(name)

    def start_or_notify(self, name: str, *, by_hand: bool = True) -> None:
        try:
            if by_hand:  # anybody can press a hotkey at a lock screen
                require_unlocked()
            self.start(name)
        except DeskhandError as error:
            notify(f"{name} didn't start", str(error))

    def stop_all(self) -> bool:
        alive = self._alive()
        for _, process in alive:
            interrupt(process)
        return bool(alive)

    def _alive(self) -> list[tuple[SavedJob, subprocess.Popen[bytes]]]:
        return [(job, process) for job, process in list(self._started.values()) if process.poll() is None]

    def _desktop_is_busy(self) -> bool:
        return self._is_busy() or any(not job.request.private for job, _ in self._alive())

    def _keep_time(self, job: SavedJob) -> None:
        moment = now()
        # Asking about the lock starts a program, so that is left out while nothing can be due.
        may_be_due = any(due <= moment for due in islice(job.times_after(moment - LATEST_START), 1))
        taken = self._desktop_is_busy() or (may_be_due and system.screen_is_locked())
        keep_time(job, moment, taken, partial(self.start_or_notify, by_hand=False))

    def _watch(self) -> None:
        bound: dict[str, Chord] = {}
        told, next_round = "", 0.0
        while True:
            try:
                with translate_errors():
                    jobs = saved_jobs()
                    chords = {
                        REQUEST_PREFIX + job.name: parse_chord(job.hotkey) for job in jobs if job.hotkey
                    }
                    if chords != bound:
                        self._rebind(bound := chords)
                    if time.monotonic() >= next_round:
                        next_round = time.monotonic() + KEEP_TIME_EVERY
                        for job in (job for job in jobs if job.cron):
                            self._keep_time(job)
                        told = ""
            except DeskhandError as error:
                if str(error) != told:
                    notify("Saved jobs can't be started", told := str(error))
            if self._closed.wait(READ_EVERY):
                return
