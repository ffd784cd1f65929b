"""One command under way: looking, waiting, and handing steps to the engine."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from deskhand.actions import conditions
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss, no_window
from deskhand.actions.scope import area_of, is_covered, look_within, windows_in_scope
from deskhand.core.command import Command, Interruption
from deskhand.core.errors import DeskhandError
from deskhand.core.targets import Condition, WindowTitle
from deskhand.engine.engine import Engine
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import StepResult, Task
from deskhand.engine.view import Snapshot
from deskhand.tasks.walk import TaskServices
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

Found = TypeVar("Found")

POLL = 0.03
STILL_FOR = 0.06
# A window with an animation in it never comes to rest; the re-check still guards the target itself.
STILLNESS_TIMEOUT = 1.0
MAX_INTERRUPTIONS = 10
RAISE_AFTER = 0.5


@dataclass
class Run:
    """What the commands of one session share."""

    services: TaskServices
    task: Task
    began: float
    before_last_input: Matcher | None = None
    marks: Sequence[Box] = ()
    """The last command's candidates, for a picture."""
    secret_fields: dict[tuple[int, Box], Proposal] = field(default_factory=dict)

    @property
    def engine(self) -> Engine:
        return self.services.engine


@dataclass(frozen=True)
class Callbacks:
    before_input: Callable[[], None]
    interrupt: Callable[[int], None]
    interruptions: Sequence[Interruption]


class Attempt:
    def __init__(self, run: Run, command: Command, callbacks: Callbacks) -> None:
        self.run, self.command = run, command
        self.reader = run.engine.reader
        self.input_sent = False
        self.becoming: conditions.ConditionWatcher | None = None
        self._callbacks = callbacks
        self._announced = False
        self.interrupted = 0

    def look(self) -> Matcher:
        return self._matcher(self.still_snapshot(), self.command.window)

    def holds(self, condition: Condition, now: Matcher | None = None) -> bool:
        if now is None:
            self._await_app(self.command.window)
        return conditions.holds(condition, now or self.look(), self.run.before_last_input, self.run.began)

    def wait_for(self, probe: Callable[[Matcher], Found], seconds: float | None = None) -> Found:
        """Looks until `probe` stops raising Miss. Time spent on interruptions doesn't count."""
        seconds = self.command.timeout if seconds is None else seconds
        deadline, raise_at = time.monotonic() + seconds, time.monotonic() + RAISE_AFTER
        while True:
            late = time.monotonic() > deadline  # so that the last look begins after the time is up
            now = self.look()
            if self._deal_with_interruption(now):
                deadline = time.monotonic() + seconds
                continue
            try:
                return probe(now)
            except Miss as miss:
                if time.monotonic() > raise_at and self._dig_out(now.view.snapshot):
                    # Once a wait, so that it never fights a person or a program for the front.
                    deadline, raise_at = max(deadline, time.monotonic() + RAISE_AFTER), float("inf")
                elif late:
                    snapshot, title = now.view.snapshot, self.command.window
                    told = (
                        no_window(title, snapshot)
                        if title and not windows_in_scope(snapshot, title)
                        else miss
                    )
                    self.run.marks = told.marks
                    raise told.error(seconds, self.input_sent) from None

    @contextmanager
    def sending(
        self, step: Input, propose: Callable[[Input, Matcher], Proposal], *, last: bool = True
    ) -> Iterator[tuple[StepResult, Proposal, Snapshot]]:
        """Sends one step, whose effect the body then checks. `then` is measured from the last one."""
        command, run = self.command, self.run
        result = StepResult(replace(step, allow_risky=command.allow_risky, key_delay=command.key_delay))
        run.engine.sender.vet(step)

        def probe(now: Matcher) -> Proposal:
            proposal = propose(result.step, now)
            self.require_idle(proposal.window, now)
            if last:
                self.baseline(now)
            return proposal

        with run.engine.recording(result, run.task):
            try:
                proposal, before = run.engine.send(
                    result,
                    run.task,
                    lambda: ([self.wait_for(probe)], False),
                    more_steps=True,
                    on_approval=self.announce,
                )
            finally:
                self.input_sent |= result.input_sent
                # After a change of the screen, a wait that then failed has left its own candidates.
                if result.proposal and result.proposal.target and (result.input_sent or not run.marks):
                    run.marks = [result.proposal.box]
                if result.proposal and step.writes and result.proposal.secret:
                    run.secret_fields[result.proposal.window.id, result.proposal.box] = result.proposal
            run.before_last_input = Matcher(proposal.view, run.engine.ranker)
            yield result, proposal, before

    def require_idle(self, window: Window, now: Matcher) -> None:
        if not self.run.engine.sender.apps.is_idle(window, now.view.snapshot):
            raise Miss("The app is still busy", "If it is only slow, raise `timeout`.")

    def baseline(self, now: Matcher) -> None:
        if self.command.then:
            self.becoming = conditions.ConditionWatcher(self.command.then, now, time.time())

    def announce(self) -> None:
        if not self._announced:
            self._announced = True
            self._callbacks.before_input()

    def still_snapshot(self) -> Snapshot:
        needed = max(STILL_FOR, self.command.settle)
        last = self._glimpse()
        still_since = began = time.monotonic()
        while (
            now := time.monotonic()
        ) - still_since < needed and now - began < 3 * needed + STILLNESS_TIMEOUT:
            time.sleep(POLL)
            snapshot = self._glimpse()
            area = area_of(snapshot, self.command.window)
            if snapshot.windows != last.windows or differ(last.crop(area), snapshot.crop(area)):
                still_since = time.monotonic()
            last = snapshot
        return last

    def _glimpse(self) -> Snapshot:
        self.run.task.checkpoint()
        snapshot = self.reader.snapshot()
        if self.becoming and self.input_sent:
            self.becoming.glimpse(snapshot)
        return snapshot

    def _await_app(self, title: WindowTitle | None) -> None:
        snapshot, apps = self.reader.snapshot(), self.run.engine.sender.apps
        for window in windows_in_scope(snapshot, title)[:1]:
            apps.await_idle(window, snapshot, self.run.task.checkpoint, self.command.timeout)

    def _dig_out(self, snapshot: Snapshot) -> bool:
        if not ((title := self.command.window) and is_covered(snapshot, title)):
            return False
        self.reader.activate(next(w for w in windows_in_scope(snapshot, title) if w.kind != "menu"))
        return True

    def _matcher(self, snapshot: Snapshot, title: WindowTitle | None) -> Matcher:
        return Matcher(look_within(self.reader, snapshot, title), self.run.engine.ranker)

    def _deal_with_interruption(self, now: Matcher) -> bool:
        for index, interruption in enumerate(self._callbacks.interruptions):
            same_scope = interruption.window == self.command.window
            if self.holds(
                interruption.when,
                now if same_scope else self._matcher(now.view.snapshot, interruption.window),
            ):
                self.interrupted += 1
                if self.interrupted > MAX_INTERRUPTIONS:
                    raise DeskhandError(
                        f"Interruption {index + 1} came back {MAX_INTERRUPTIONS} times in one step. "
                        "Make its steps close it."
                    )
                earlier = self.run.before_last_input
                self._callbacks.interrupt(index)
                self.run.before_last_input = earlier
                self._await_app(interruption.window)  # or a slow pop-up would be answered twice
                return True
        return False
