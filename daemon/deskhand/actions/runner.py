"""Runs one command: looks, waits, deals with interruptions, and hands inputs to the engine."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import psutil

from deskhand.actions import conditions
from deskhand.actions.locator import Locator
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss, StuckError, no_window
from deskhand.actions.reopening import MenuClosedError, same_entry, way_into_menu
from deskhand.actions.run import Callbacks, Plan, Run
from deskhand.actions.scope import area_of, is_covered, look_within, windows_in_scope
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord
from deskhand.core.polling import poll
from deskhand.core.targets import Condition, WindowTitle
from deskhand.engine.engine import Offer
from deskhand.engine.gate import Consent, Progress
from deskhand.engine.input_sender import ScreenChangedError
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels, differ, identical, more_than_caret
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import ANSWERING_KEYS, RIM
from deskhand.engine.screen_reader import look_in_menus
from deskhand.engine.task import StepResult
from deskhand.engine.view import Snapshot, View, clocks_in, has_open_menu, same_place, without_clocks
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Screen, Window

Found = TypeVar("Found")

STILL_FOR, STILL_POLL = 0.06, 0.015
# The planner decides by one look where a script waits for what it expects, so it needs a longer rest.
PLANNER_STILL_FOR = 0.12
# A window with an animation in it never comes to rest; the re-check still guards the target itself.
STILLNESS_TIMEOUT = 1.0
EFFECT_TIMEOUT = 1.0
PROOF_TIMEOUT = 3.0
RAISE_AFTER = 0.5
MAX_INTERRUPTIONS = 10
MAX_REPEATS = 2
MAX_AHEAD = 2
MAX_SLOWDOWN = 4
_INHERITED = ("window", "timeout", "settle", "input", "allow_risky")


def slowdown() -> float:
    """Returns how much longer things take on a machine that has more work than cores."""
    return min(max(1.0, float(psutil.getloadavg()[0]) / (psutil.cpu_count() or 1)), MAX_SLOWDOWN)


class Sent(NamedTuple):
    result: StepResult
    proposal: Proposal
    before: Snapshot


class StepRunner:
    def __init__(self, run: Run, command: Command, callbacks: Callbacks | None = None) -> None:
        self.run, self.services, self.task = run, run.services, run.task
        self.engine, self.reader = run.engine, run.engine.reader
        self.command = command
        """The one that is running. Within a `do`, that is one of those that its words came to."""
        self.plan = Plan()
        self.steps: list[StepResult] = []
        self.said: list[str] = []
        """The sentences of a task's final report."""
        self.read_back: str | None = None
        self.unproven: list[str] = []
        """What could not be seen to be as asked."""
        self.interrupted = 0
        self.watcher: conditions.ConditionWatcher | None = None
        self._outermost, self._callbacks = command, callbacks or Callbacks()
        self._announced = False
        self._clocks: list[Box] = []
        self._whole: View | None = None

    @property
    def input_sent(self) -> bool:
        return any(step.input_sent for step in self.steps)

    def with_steps_done(self, reason: str) -> str:
        """Adds to the reason for a stop what the task had done by then."""
        sent = (step.proposal for step in self.steps if step.input_sent)
        done = [proposal.summary for proposal in sent if proposal and not proposal.only_looks]
        return f"{reason}\nSteps taken so far: {'; '.join(done)}." if done else reason

    def may_search(self) -> bool:
        return self.search_seconds() > 0

    def search_seconds(self) -> float:
        """Returns the time that is left for menus, tabs, lists and tooltips together."""
        if self.plan.search_ends is None:
            self.plan.search_ends = time.monotonic() + self.services.settings.look_seconds * slowdown()
        return self.plan.search_ends - time.monotonic()

    @contextmanager
    def searching(self, share: float) -> Iterator[None]:
        """Gives one place only that share of the time that is left, so that the others get their turn."""
        spared = (1 - share) * max(0.0, self.search_seconds())
        ends = self.plan.search_ends = (self.plan.search_ends or 0) - spared
        yield
        if self.plan.search_ends == ends:  # or else a step has begun the next search
            self.plan.search_ends = ends + spared

    @contextmanager
    def running(self, command: Command, ahead: Sequence[str] = ()) -> Iterator[None]:
        """Makes that the current command. A part of another takes over its window, timing and consent."""
        outer, later = self.command, self.plan.upcoming
        if command is not outer:
            options = {name: getattr(outer, name) for name in _INHERITED}
            options["key_delay"] = command.key_delay or outer.key_delay
            # The planner has done its own looking and waiting.
            command = command.model_copy(update=options | ({"timeout": 0} if self.plan.goal else {}))
        self.command, self.plan.upcoming = command, (*ahead, *later)
        try:
            yield
        finally:
            self.command, self.plan.upcoming = outer, later

    def matcher(self, view: View) -> Matcher:
        return Matcher(view, self.engine.ranker)

    def look(self, *, still: bool = False) -> View:
        """Parses the command's windows, once the interruptions that hold have been dealt with."""
        while True:
            snapshot = self.still_snapshot(ahead=self._parse_ahead) if still else self.snapshot()
            view = look_within(self.reader, snapshot, self.command.window)
            if not self._deal_with_interruption(view):
                self._clocks, self._whole = clocks_in(view), view
                return view

    def skim(self) -> View:
        """Looks without reading documents, which is enough to find a control. A question is read whole."""
        snapshot = self.snapshot()
        has_question = any(window.kind == "dialog" for window in snapshot.windows)
        if self.run.scripted or self.command.window or has_question:
            return self.look()
        self._whole = view = self.reader.parse(snapshot, skim=True)
        self._clocks = clocks_in(view)
        return view

    def settled(self) -> View:
        return self.look(still=True)

    def look_in_menus(self) -> View | None:
        """Parses the open menus alone, if nothing else has changed since the last look."""
        return self._whole and look_in_menus(self.reader, self.snapshot(), self._whole)

    def snapshot(self) -> Snapshot:
        self.task.checkpoint()
        snapshot = self.reader.snapshot()
        if self.watcher and self.input_sent:
            self.watcher.glimpse(snapshot)
        return snapshot

    def still_snapshot(
        self, area: Box | None = None, ahead: Callable[[Snapshot], object] | None = None
    ) -> Snapshot:
        """Waits until that area, or else the command's windows, have stopped moving.

        `ahead` is work on the picture whose result is cached. It is done while the screen rests.
        """
        needed = max(PLANNER_STILL_FOR if self.plan.goal else STILL_FOR, self.command.settle)
        known = None if self.command.settle else self.run.still
        last, still_since = known or (self.snapshot(), time.monotonic())
        whole_since, deadline = still_since, time.monotonic() + 3 * needed + STILLNESS_TIMEOUT
        worked_on: set[float] = set()
        while True:
            taken, earlier, last = time.monotonic(), last, self.snapshot()
            if earlier.windows != last.windows:
                still_since = whole_since = time.monotonic()
            elif self.differs(earlier, last, last.frame.box):
                whole_since = time.monotonic()
                if self.differs(earlier, last, area or area_of(last, self.command.window)):
                    still_since = whole_since
            if taken >= min(still_since + needed, deadline):
                break
            is_new = taken >= still_since and still_since not in worked_on and len(worked_on) < MAX_AHEAD
            if ahead and is_new and not self.watcher:  # that must glimpse what is soon gone
                worked_on.add(still_since)
                ahead(last)
                deadline += time.monotonic() - taken
            time.sleep(min(STILL_POLL, max(0, still_since + needed - time.monotonic())))
        self.run.still = last, whole_since
        return last

    def differs(
        self,
        before: Snapshot,
        now: Snapshot,
        area: Box,
        but: Sequence[Box] = (),
        meanwhile: Snapshot | None = None,
    ) -> bool:
        """Whether more than a caret, a clock or a tooltip changed, and had not `meanwhile` already."""
        if before.frame.box != now.frame.box:
            return True
        if identical(before.crop(area), now.crop(area)):
            return False
        changed = changed_pixels(before.crop(area), now.crop(area))
        if meanwhile and meanwhile.frame.box == now.frame.box:
            changed &= changed_pixels(meanwhile.crop(area), now.crop(area))
        for box in (*but, *self._clocks, *before.ignored, *now.ignored):
            if (covered := box.overlap(area)).area:
                changed[covered.moved(-area.x1, -area.y1).slices] = False
        return more_than_caret(changed)

    def holds(self, condition: Condition, view: View | None = None) -> bool:
        if view is None:
            self._await_app(self.command.window)
        now = self.matcher(view or self.settled())
        return conditions.holds(condition, now, self.run.before_last_input, self.run.began)

    def wait_for(
        self, probe: Callable[[View], Found], seconds: float | None = None, seen: View | None = None
    ) -> Found:
        """Looks until `probe` stops raising Miss, and makes an error of the last one."""
        seconds = self.command.timeout if seconds is None else seconds
        miss = Miss("", "")
        for view in self._looks(seconds, seen):
            try:
                return probe(view)
            except Miss as latest:
                title, snapshot = self.command.window, view.snapshot
                miss = (
                    no_window(title, snapshot) if title and not windows_in_scope(snapshot, title) else latest
                )
        self.run.marks = miss.marks
        raise miss.error(seconds, self.input_sent if self.run.scripted and not self.plan.goal else None)

    def await_view(self, holds: Callable[[View], object], seconds: float) -> View:
        """Returns the first look for which it holds, or else the last."""
        for view in self._looks(seconds):
            if holds(view):
                break
        return view

    def prove(self, probe: Callable[[View], Found]) -> Found:
        """Waits for an input's goal, however short the wait for its target was."""
        return self.wait_for(probe, max(self.command.timeout, PROOF_TIMEOUT))

    def send(self, step: Input, locator: Locator, *, last: bool = True) -> Proposal:
        """Sends an input whose goal only the caller knows, and notes whether anything was seen to change."""
        with self.sending(step, locator, last=last) as (result, proposal, before):
            if not (last and self.command.then):
                result.verified = self.await_change(proposal, before)
        return proposal

    @contextmanager
    def sending(self, step: Input, locator: Locator, *, last: bool = True) -> Iterator[Sent]:
        """Sends one input through the gate. The body proves its effect. `then` counts from the last one."""
        command, run, seen = self.command, self.run, [locator.seen]
        step = replace(
            step, allow_risky=command.allow_risky, key_delay=command.key_delay, from_guest=run.untrusted
        )
        self.engine.sender.vet(step)
        if self.plan.goal:
            self._advance_plan(step, locator.seen)

        def probe(view: View) -> Offer:
            choices, unsure = locator.offer(step, view)
            self._require_in_scope(choices[0])
            if command.timeout:
                self.require_idle(choices[0].window, view)
            if last and not self.plan.goal:
                self.baseline(view)
            run.found_in = run.found_in or choices[0]
            return choices, unsure

        self.steps.append(result := StepResult(step))
        with self.engine.recording(result, self.task):
            try:
                proposal, before = self._send(
                    result, lambda: self.wait_for(probe, seen=seen.pop() if seen else None)
                )
            finally:
                run.still = None
                self._note(result)
            if not self.plan.goal:
                run.before_last_input = self.matcher(proposal.view)
            yield Sent(result, proposal, before)
        self.said.append(result.report)

    def await_change(self, proposal: Proposal, before: Snapshot) -> bool:
        """Whether the input changed anything on view, within a moment. Many clicks rightly don't."""
        seconds = PROOF_TIMEOUT if proposal.step.writes else EFFECT_TIMEOUT
        at_rest = partial(self.still_snapshot, proposal.window.box, self._parse_ahead)
        return poll(lambda: self._shows_effect(proposal, before, at_rest()), seconds)

    def navigate(self, proposal: Proposal, *, retry: bool = True) -> bool:
        """Sends, unasked, an input that only brings something into view. False if the screen had changed."""
        self.plan.earlier = None
        self._require_in_scope(proposal)
        old, spot = proposal.target, proposal.spot
        anchor = old or next((e for e in proposal.view.screen.elements if spot and e.box.holds(spot)), None)
        for _ in range(MAX_REPEATS if retry else 1):
            self.run.still = None
            with suppress(ScreenChangedError):
                self.engine.send_to_look(proposal, self.task)
                return True
            now = self.settled()
            there = same_place(anchor, proposal.view, now) if anchor else []
            twin = next((e for e in there if anchor and e.name == anchor.name), None)
            if anchor and twin is None:
                break
            proposal = replace(proposal, view=now, target=old and twin and replace(twin, tag=old.tag))
        return False

    def follow_up(self, window: Window, *chords: Chord) -> bool:
        """Presses, unasked, keys that only finish or check an approved input. False if one wasn't sent."""
        for keys in chords:
            # Only a key that can answer a question depends on what the window says.
            view = self.settled() if ANSWERING_KEYS.intersection(keys) else self._unread()
            if view.snapshot.focus != window.id or (now := view.snapshot.window(window.id)) is None:
                return False
            if not self.navigate(Proposal(Input("press", keys=keys, follows_up=True), view, now, None)):
                return False
        return True

    def record_navigation(self, proposals: Sequence[Proposal]) -> None:
        """Adds the looking that led to a target to the steps and the journal."""
        now = self.snapshot()
        for proposal in proposals:
            verified = self._shows_effect(proposal, proposal.view.snapshot, now)
            self.steps.append(result := StepResult(proposal.step, proposal, True, verified))
            self.engine.journal.record(result, "done", self.task.secrets)

    def baseline(self, view: View) -> None:
        """Takes this as the screen before the input, from which `then` must become true."""
        if then := self._outermost.then:
            self.watcher = conditions.ConditionWatcher(then, self.matcher(view), time.time())

    def require_idle(self, window: Window, view: View) -> None:
        if not self.engine.sender.apps.is_idle(window, view.snapshot):
            raise Miss("The app is still busy", "If it is only slow, raise `timeout`.")

    def _parse_ahead(self, snapshot: Snapshot) -> None:
        self.reader.parse_ahead(snapshot, area_of(snapshot, self.command.window))

    def _unread(self) -> View:
        snapshot = self.still_snapshot()
        return View(snapshot, Screen(snapshot.frame.box[2:], ()))

    def _looks(self, seconds: float, seen: View | None = None) -> Iterator[View]:
        """Yields looks until the time is up. Time spent on interruptions doesn't count."""
        deadline, raise_at = time.monotonic() + seconds, time.monotonic() + RAISE_AFTER
        while True:
            # The last look begins after the time is up, so that a slow one can't hide what came during it.
            late, interrupted = time.monotonic() >= deadline, self.interrupted
            view, seen = seen or self.settled(), None
            if self.interrupted > interrupted:
                late, deadline = False, time.monotonic() + seconds
            yield view
            if time.monotonic() > raise_at and self._raise_window(view.snapshot):
                # Once a wait, so that it never fights a person or a program for the front.
                deadline, raise_at = max(deadline, time.monotonic() + RAISE_AFTER), float("inf")
            elif late:
                return

    def _send(self, result: StepResult, propose: Callable[[], Offer]) -> tuple[Proposal, Snapshot]:
        """Opens a menu again if the approval closed it, as the confirm hotkey's Alt does in Qt."""
        more = self.run.scripted or bool(self.plan.upcoming)
        send = partial(self.engine.send, result, more_steps=more)

        def on_approval() -> None:
            if result.proposal and result.proposal.window.kind == "menu" and not self.task.consent.unattended:
                self.engine.sender.await_keys_up(self.task.checkpoint)
                if not has_open_menu(self.settled()):
                    raise MenuClosedError
            self._announce()

        with suppress(MenuClosedError):
            return send(self.task, propose, on_approval=on_approval)
        *earlier, approved = [each.proposal for each in self.steps if each.proposal]
        if self.engine.sender.rests_on(approved):
            raise StuckError(
                "the menu closed, and the confirming keys may have chosen its entry. Check that."
            )
        for opener in way_into_menu(earlier):
            count = len(self.snapshot().windows)
            if self.navigate(opener) and opener.step.action != "scroll":
                poll(partial(self._has_more_windows, count), PROOF_TIMEOUT / 2)
        # The person has just approved this entry, and the offer admits no other.
        task = replace(self.task, consent=Consent(unattended=True, allow_risky=True))
        return send(task, lambda: same_entry(approved, self.settled()), on_approval=self._announce)

    def _has_more_windows(self, count: int) -> bool:
        return len(self.still_snapshot().windows) > count

    def _announce(self) -> None:
        if not self._announced:
            self._announced = True
            self._callbacks.before_input()

    def _note(self, result: StepResult) -> None:
        run, proposal = self.run, result.proposal
        # After a change of the screen, a wait that then failed has left its own candidates.
        if proposal and proposal.target and (result.input_sent or not run.marks):
            run.marks = [proposal.box]
        if proposal and result.step.writes and proposal.secret:
            run.secret_fields[proposal.window.id, proposal.box] = proposal

    def _advance_plan(self, step: Input, view: View | None) -> None:
        """Shows a task's progress, and ends a task that has taken too many steps or goes in circles."""
        plan, limit, conceal = self.plan, self.services.settings.most_steps, self.task.secrets.conceal
        if sum(result.step.action not in ("scroll", "hover") for result in self.steps) >= limit:
            fix = "Split it up, or raise tasks.most_steps in the settings."
            raise DeskhandError(f"Step limit: the task isn't done after {limit} steps.", fix=fix)
        shown = hash(tuple(element.html for element in without_clocks(view).screen.elements)) if view else 0
        plan.visits[visit := (f"{step} {step.text} {len(plan.upcoming)}", shown)] += 1
        if plan.visits[visit] > MAX_REPEATS:
            problem = "Going in circles: the same step keeps leading to the same screen."
            raise DeskhandError(problem, fix="Go on by hand.")
        done = [result.proposal.summary for result in self.steps if result.proposal]
        self.task.progress = Progress(tuple(map(conceal, done)), tuple(map(conceal, plan.upcoming)))
        plan.earlier, plan.search_ends, plan.menus_read, plan.menus_told = None, None, {}, {}

    def _shows_effect(self, proposal: Proposal, before: Snapshot, now: Snapshot) -> bool:
        target = proposal.target
        if proposal.step.writes and target:
            return differ(before.crop(target.box.grown(-RIM)), now.crop(target.box.grown(-RIM)))
        if now.windows != before.windows or (
            proposal.step.action == "hover" and now.ignored != before.ignored
        ):
            return True
        # A button's focus ring says nothing of what it did.
        ring = [target.box.grown(RIM)] if target and target.tag == "button" else []
        return self.differs(before, now, proposal.window.box, [*ring, *clocks_in(proposal.view)])

    def _require_in_scope(self, proposal: Proposal) -> None:
        title = self.command.window
        in_scope = proposal.step.asks_desktop or proposal.window in windows_in_scope(
            proposal.view.snapshot, title
        )
        if title and not in_scope:
            raise StuckError("another window has come to the front. Close it, and try again.")

    def _await_app(self, title: WindowTitle | None) -> None:
        snapshot = self.reader.snapshot()
        for window in windows_in_scope(snapshot, title)[:1]:
            self.engine.sender.apps.await_idle(
                window, snapshot, self.task.checkpoint, self._outermost.timeout
            )

    def _raise_window(self, snapshot: Snapshot) -> bool:
        if not ((title := self.command.window) and is_covered(snapshot, title)):
            return False
        self.reader.activate(next(w for w in windows_in_scope(snapshot, title) if w.kind != "menu"))
        return True

    def _deal_with_interruption(self, view: View) -> bool:
        for index, interruption in enumerate(self._callbacks.interruptions):
            same_scope = interruption.window == self.command.window
            now = view if same_scope else look_within(self.reader, view.snapshot, interruption.window)
            if self.holds(interruption.when, now):
                self.interrupted += 1
                if self.interrupted > MAX_INTERRUPTIONS:
                    problem = f"Interruption {index + 1} came back {MAX_INTERRUPTIONS} times in one step."
                    raise DeskhandError(problem, fix="Make its steps close it.")
                earlier = self.run.before_last_input
                self._callbacks.interrupt(index)
                self.run.before_last_input = earlier
                self._await_app(interruption.window)  # or a slow pop-up would be answered twice
                return True
        return False
