"""What the steps of one task or run share, and how they ended."""

from __future__ import annotations

import logging
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from deskhand.core.errors import DeskhandError
from deskhand.core.secrets import Secrets
from deskhand.engine.gate import Consent, Progress
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View

log = logging.getLogger(__name__)


@dataclass
class StepResult:
    """Filled in as the step goes, so that it is true wherever the step breaks off."""

    step: Input
    proposal: Proposal | None = None
    input_sent: bool = False
    verified: bool = False

    @property
    def report(self) -> str:
        assert self.proposal is not None
        unseen = "the text couldn't be read back" if self.step.writes else "nothing was seen to change"
        return f"{self.proposal.summary}: " + ("done." if self.verified else f"sent, but {unseen}.")

    def as_json(self) -> dict[str, Any]:
        target = None
        if self.proposal and (element := self.proposal.target):
            target = (
                replace(element, text="") if self.step.writes and self.proposal.secret else element
            ).html
        return {
            "action": self.step.action,
            "target": target,
            "input_sent": self.input_sent,
            "verified": self.verified,
        }


@dataclass
class Outcome:
    status: str = "done"
    reason: str = ""
    steps: list[StepResult] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "reason": self.reason,
            "steps": [step.as_json() for step in self.steps],
        }


@dataclass
class Task:
    consent: Consent
    checkpoint: Callable[[], None]
    """Raises StoppedError once the task is to end."""
    announce: Callable[[Literal["looking", "acting"]], None]
    secrets: Secrets = field(default_factory=Secrets)
    history: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    progress: Progress = field(default_factory=Progress)
    show_search: Callable[[str, View], None] = lambda words, view: None
    """Tells the person where it is looking, in a place where that hides nothing of the view."""


@contextmanager
def time_limit(task: Task, seconds: float) -> Iterator[None]:
    """Ends the task at its next checkpoint once it has worked that long, and logs where each thread stood.

    A thread of its own does the logging, since the task's may be the one that is stuck.
    """
    checkpoint, ended, late = task.checkpoint, threading.Event(), threading.Event()
    deadline = time.monotonic() + seconds - task.consent.asked_for

    def watch() -> None:
        while not ended.wait(max(0.0, left := deadline + task.consent.asked_for - time.monotonic())):
            if left <= 0:
                names = {thread.ident: thread.name for thread in threading.enumerate()}
                for ident, frame in sys._current_frames().items():
                    stack = "".join(traceback.format_stack(frame))
                    log.error("A task ran out of time. Thread %s stood at:\n%s", names.get(ident), stack)
                late.set()
                return

    def checkpoint_in_time() -> None:
        checkpoint()
        if late.is_set():
            fix = "Split it up, or raise tasks.most_seconds in the settings. The log shows where it stood."
            raise DeskhandError(f"Time limit: the task isn't done after {seconds:g} s.", fix=fix)

    threading.Thread(target=watch, name="time-limit", daemon=True).start()
    task.checkpoint = checkpoint_in_time
    try:
        yield
    finally:
        task.checkpoint = checkpoint
        ended.set()
