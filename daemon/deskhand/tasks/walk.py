"""One task's way across the screen: what it has done so far, and the limits that end it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from deskhand.core.errors import DeskhandError
from deskhand.core.settings import TaskSettings
from deskhand.engine.engine import Engine, Offer
from deskhand.engine.gate import Consent, Progress
from deskhand.engine.input_sender import ScreenChangedError
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels, more_than_caret
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import look_in_menus
from deskhand.engine.store.menus import Entry, MenuMemory, MenuPath
from deskhand.engine.task import Outcome, StepResult, Task
from deskhand.engine.verify import verify
from deskhand.engine.view import Snapshot, View, again, clocks_in, has_open_menu, without_clocks
from deskhand.language.intents import Intent
from deskhand.language.spans import SpanRanker
from deskhand.tasks.reopening import MenuClosedError, same_entry, way_into_menu
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

STILL_FOR = 0.12
SETTLE_TIMEOUT = 1.5
MAX_REPEATS = 2


class StuckError(DeskhandError):
    """The task can't get further, or can't tell that it got there."""

    def __init__(self, why: str) -> None:
        super().__init__(f"Stuck: {why}")


@dataclass(frozen=True)
class Bounds:
    """Keeps a task to some windows."""

    parse: Callable[[Snapshot], View]
    admits: Callable[[Proposal], bool]


@dataclass(frozen=True)
class TaskServices:
    """What every task of a daemon shares."""

    engine: Engine
    menus: MenuMemory
    settings: TaskSettings
    spans: SpanRanker = field(default_factory=SpanRanker)
    bounds: Bounds | None = None


class Walk:
    def __init__(self, services: TaskServices, goal: str, task: Task, view: View | None) -> None:
        self.services, self.engine, self.task = services, services.engine, task
        self.goal, self.outcome = goal, Outcome()
        self.said: list[str] = []
        """The sentences of the final report."""
        self.upcoming: Sequence[str] = ()
        self.next_intent: Intent | None = None
        self.own_dialog = 0
        """The preferences' window, where the task opened it without being told to."""
        self.menus_read: dict[MenuPath, list[Entry]] = {}
        """Since the last step, which may have changed them."""
        self.read_closely: dict[str, str] = {}
        """What menu entries say, by what the parse took them to say."""
        self.earlier = view
        """The screen as it was when the person asked. It serves the first proposal only."""
        self._visits: Counter[tuple[str, int]] = Counter()
        self._clocks: list[Box] = []
        self._whole = view

    def look(self) -> View:
        self.task.checkpoint()
        view = (self.services.bounds or self.engine.reader).parse(self.engine.reader.snapshot())
        self._clocks, self._whole = clocks_in(view), view
        return view

    def look_in_menus(self) -> View | None:
        self.task.checkpoint()
        return self._whole and look_in_menus(self.engine.reader, self.engine.reader.snapshot(), self._whole)

    def settled(self) -> View:
        self.await_stillness()
        return self.look()

    def await_stillness(self) -> None:
        """Until scrolling or an animation has ended."""
        deadline, last = time.monotonic() + SETTLE_TIMEOUT, self.engine.reader.snapshot()
        while time.monotonic() < deadline:
            time.sleep(STILL_FOR)
            earlier, last = last, self.engine.reader.snapshot()
            if earlier.windows == last.windows and not self.differs(earlier, last, last.frame.box):
                break

    def await_view(self, holds: Callable[[View], object], seconds: float) -> View:
        """The first look for which it holds, or else the last."""
        deadline = time.monotonic() + seconds
        while True:
            late, view = time.monotonic() > deadline, self.settled()
            if holds(view) or late:
                return view

    def differs(
        self,
        before: Snapshot,
        now: Snapshot,
        area: Box,
        but: Sequence[Box] = (),
        meanwhile: Snapshot | None = None,
    ) -> bool:
        """What had changed `meanwhile` already doesn't count."""
        if before.frame.box != now.frame.box:
            return True
        changed = changed_pixels(before.crop(area), now.crop(area))
        if meanwhile and meanwhile.frame.box == now.frame.box:
            changed &= changed_pixels(meanwhile.crop(area), now.crop(area))
        for box in (*but, *self._clocks, *before.ignored, *now.ignored):
            changed[box.moved(-area.x1, -area.y1).slices] = False
        return more_than_caret(changed)

    def act(
        self, step: Input, offer: Callable[[View], Offer], view: View, upcoming: Sequence[str] = ()
    ) -> StepResult:
        """One step through the gate. `offer` is asked again, on a new look, if the screen changes first."""
        self._keep_to_limits(step, view)
        views, ahead = [view], tuple(map(self.task.secrets.conceal, (*upcoming, *self.upcoming)))
        done = [result.proposal.summary for result in self.outcome.steps if result.proposal]
        self.task.progress = Progress(tuple(map(self.task.secrets.conceal, done)), ahead)
        self.outcome.steps.append(result := StepResult(step))
        self.earlier, self.menus_read = None, {}
        with self.engine.recording(result, self.task):
            proposal, before = self._send(
                result, lambda: self._in_bounds(offer(views.pop() if views else self.look())), bool(ahead)
            )
            before = replace(before, ignored=(*before.ignored, *clocks_in(proposal.view)))
            result.verified = verify(self.engine.reader, proposal, before, self.task.checkpoint)
        self.said.append(result.report)
        return result

    def act_on(self, step: Input, view: View, element: Element, upcoming: Sequence[str] = ()) -> StepResult:
        return self.act(
            step, lambda now: ([Proposal.at(step, now, again(element, view, now))], False), view, upcoming
        )

    def navigate(self, proposal: Proposal) -> bool:
        """Input that only brings something into view. False if the screen had changed, and none was sent."""
        self.earlier = None
        self._in_bounds(([proposal], False))
        for _ in range(MAX_REPEATS):
            try:
                self.engine.send_to_look(proposal, self.task)
            except ScreenChangedError:
                now, old = self.settled(), proposal.target
                same = (
                    e for e in now.screen.elements if old and e.name == old.name and e.box.iou(old.box) > 0.6
                )
                if old and (twin := next(same, None)) is None:
                    break
                proposal = replace(proposal, view=now, target=old and twin and replace(twin, tag=old.tag))
            else:
                return True
        return False

    def record_navigation(self, proposals: Sequence[Proposal]) -> None:
        """Looking that led to the target is a part of how the task was done."""
        for proposal in proposals:
            self.outcome.steps.append(result := StepResult(proposal.step, proposal, True, True))
            self.engine.journal.record(result, "done", self.task.secrets)

    def _send(
        self, result: StepResult, propose: Callable[[], Offer], more: bool
    ) -> tuple[Proposal, Snapshot]:
        """An open menu hears the confirming keys too, and Alt closes those of Qt and LibreOffice."""

        def require_menu() -> None:
            if result.proposal and result.proposal.window.kind == "menu" and not self.task.consent.unattended:
                self.engine.sender.await_keys_up(self.task.checkpoint)
                if not has_open_menu(self.settled()):
                    raise MenuClosedError

        try:
            return self.engine.send(result, self.task, propose, more_steps=more, on_approval=require_menu)
        except MenuClosedError:
            *earlier, approved = [each.proposal for each in self.outcome.steps if each.proposal]
        if self.engine.sender.rests_on(approved):
            raise StuckError(
                "the menu closed, and the confirming keys may have chosen its entry. Check that."
            )
        for opener in way_into_menu(earlier):
            self._open_again(opener)
        # The person has just approved this entry, and the offer admits no other.
        task = replace(self.task, consent=Consent(unattended=True, allow_risky=True))
        return self.engine.send(result, task, lambda: same_entry(approved, self.look()), more_steps=more)

    def _in_bounds(self, offer: Offer) -> Offer:
        if self.services.bounds and not all(map(self.services.bounds.admits, offer[0])):
            raise StuckError("another window has come to the front. Close it, and try again.")
        return offer

    def _open_again(self, opener: Proposal) -> None:
        windows = self.engine.reader.snapshot().windows
        if self.navigate(opener):
            patience = SETTLE_TIMEOUT * (opener.step.action != "scroll")
            self.await_view(lambda now: len(now.snapshot.windows) > len(windows), patience)

    def _keep_to_limits(self, step: Input, view: View) -> None:
        limit = self.services.settings.most_steps
        if sum(result.step.action not in ("scroll", "hover") for result in self.outcome.steps) >= limit:
            raise DeskhandError(
                f"Step limit: the task isn't done after {limit} steps. "
                "Split it up, or raise tasks.most_steps in the settings."
            )
        shown = hash(tuple(element.html for element in without_clocks(view).screen.elements))
        self._visits[visit := (f"{step} {step.text} {len(self.upcoming)}", shown)] += 1
        if self._visits[visit] > MAX_REPEATS:
            raise DeskhandError(
                "Going in circles: the same step keeps leading to the same screen. Go on by hand."
            )
