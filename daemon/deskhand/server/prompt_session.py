"""The daemon's half of the prompt: opens it, answers what is typed, and tells how the task ended."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

from deskhand.actions.locator import Locator
from deskhand.actions.reopening import same_entry
from deskhand.actions.run import TaskServices
from deskhand.actions.words import ranking_of, with_links
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, DeskhandError, translate_errors
from deskhand.core.polling import poll
from deskhand.desktop.stack import WindowBackend
from deskhand.engine.engine import Engine, Offer, offer_of
from deskhand.engine.gate import PromptApproval, needs_no_question
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal, require_fit
from deskhand.engine.store.recent import RecentTasks
from deskhand.engine.task import Outcome, Task
from deskhand.engine.view import View
from deskhand.ipc.messages import AGAIN, NUMBERS, WORKING, Outline, is_command
from deskhand.language.intents import commands_in, read_intents, single_step
from deskhand.ranking.results import Ranking
from deskhand.server import open_menus
from deskhand.server.presenter import Presenter, Typed
from deskhand.server.suggestions import Control, controls_of, naming, steps_in, suggest
from deskhand.tasks.planner import carry_out
from deskhand_parsers.screen import FIELD_TAGS, Element

NUMBER = re.compile(r"(?:number |#)?([0-9]{1,9})", re.I)
# Within a burst of keys nothing is ranked, since Enter would have to wait for words that are already old.
TYPING_PAUSE = 0.04
CHECKPOINT_EVERY = 0.1
FOCUS_TIMEOUT = 1.0
TITLES = {
    "done": "Done",
    "not_found": "Not found",
    "ambiguous": "Not sure which",
    "declined": "Declined",
    "expired": "No answer",
    "stopped": "Stopped",
    "invalid": "Not understood",
}


@dataclass(frozen=True)
class PromptMatch:
    words: str
    """What would ask for the same another time. Empty for a control that has only its number."""
    command: Command
    """The first one."""
    view: View
    ranking: Ranking
    alone: bool = True
    """Whether no step follows."""
    by_hand: bool = False
    """The person picked the control itself, by its number or from the suggestions."""

    @property
    def step(self) -> Input:
        return Input.of(self.command)

    @property
    def best(self) -> Proposal | None:
        if self.ranking.status == "not_found":
            return None
        return Proposal.at(self.step, self.view, self.ranking.candidates[0].element)

    @property
    def settled(self) -> bool:
        """Whether the whole task is this step on this control."""
        if self.by_hand or not self.alone or self.ranking.status != "found":
            return self.by_hand
        element, step = self.ranking.candidates[0].element, self.step
        # "Choose the blue one" is like its drop-down in meaning, yet asks for more than a click on it.
        loose = element.tag in FIELD_TAGS and not (step.after_verb or step.writes or self.ranking.literal)
        # A name guessed from an icon's look is left for the tooltips to check.
        return not loose and element.source != "icon"

    def carry_out(self, services: TaskServices, task: Task) -> Outcome:
        if not self.settled:
            whole, ranked = Command(action="do", text=self.words), (self.step, self.view, self.ranking)
            return carry_out(services, task, whole, view=self.view, ranked=ranked)
        element = self.ranking.candidates[0].element

        def offer(step: Input, view: View) -> Offer:
            if view is self.view:
                return offer_of(step, view, self.ranking)
            if self.by_hand:
                return _among_twins(element, step, view)
            return offer_of(step, view, services.engine.rank(step, [], view))

        return carry_out(services, task, self.command, Locator(offer, self.view))


class PromptMatcher:
    """Finds the control for what is typed, on one view. Only the task's thread may use it, as the ranker."""

    def __init__(self, engine: Engine, view: View) -> None:
        self._engine = engine
        self.view = view
        self.controls = controls_of(view)

    def at_words(self, words: str) -> PromptMatch | None:
        """Ranks the first control that the words name. None for a key or a whole goal."""
        step, alone = single_step(words), True
        if step is None and len(steps := steps_in(words)) > 1:
            step, alone = steps[0], False
        if step is None or step.words is None:
            return None
        ranking, intent = self._engine.rank(Input.of(step), [], self.view), read_intents(words)[0]
        # "Zoom in" has a way of its own, whatever on view is like it in meaning.
        is_a_goal = intent.kind != "step" and intent.goal != "command"
        return (
            None if is_a_goal and not ranking.literal else PromptMatch(words, step, self.view, ranking, alone)
        )

    def at_suggestion(self, words: str, index: int) -> PromptMatch | None:
        steps = steps_in(words)
        if len(steps) != 1 or not 0 <= index < len(self.controls):
            return None
        return self._at_control(words, steps[0], self.controls[index])

    def at_number(self, words: str) -> PromptMatch | None:
        """Picks a control by its number. None where the words hold none, and so mean what they always do."""
        steps = steps_in(words)
        numbers = [int(found[1]) for step in steps if (found := NUMBER.fullmatch(step.words or ""))]
        if not numbers:
            return None
        if len(steps) > 1:
            raise BadInputError("The numbers last for one step. Give that step alone.")
        (step,), (number,) = steps, numbers
        if not 1 <= number <= len(self.controls):
            fix = f"They go from 1 to {len(self.controls)}." if self.controls else "None was found here."
            raise BadInputError(f"No control has the number {number}. {fix}")
        control = self.controls[number - 1]
        if step.writes and control.element.tag not in FIELD_TAGS:
            raise BadInputError(f"Number {number} takes no text. Give a field's number.")
        if named := naming(words, step, control.name):
            return self._at_control(named, commands_in(named)[0], control)
        return self._at_control("", step.model_copy(update={"words": f"number {number}"}), control)

    def _at_control(self, words: str, step: Command, control: Control) -> PromptMatch:
        return PromptMatch(words, step, self.view, ranking_of([control.element]), by_hand=True)


def _among_twins(picked: Element, step: Input, view: View) -> Offer:
    """Offers a picked control after a failed re-check. Its place no longer tells it from its twins."""
    alike = [e for e in view.screen.elements if (e.tag, e.name) == (picked.tag, picked.name)]
    alike.sort(key=lambda element: math.dist(element.box.centre, picked.box.centre))
    return offer_of(step, view, ranking_of(alike))


@dataclass(frozen=True)
class Request:
    words: str
    view: View
    aim: PromptMatch | None
    sighting: PromptApproval | None


@dataclass(frozen=True)
class _Preview:
    typed: tuple[str, int | None]
    token: int
    aim: PromptMatch | None
    confirmable: Proposal | None
    sent: float


class PromptSession:
    def __init__(
        self, engine: Engine, presenter: Presenter, recent: RecentTasks, parsing: Future[View]
    ) -> None:
        self._engine, self._presenter, self._recent, self._parsing = engine, presenter, recent, parsing
        self._tasks = recent.listed()
        self._matcher: PromptMatcher | None = None
        self._numbered = self._labelled = self._has_links = False
        self._last: _Preview | None = None

    def hold(self, checkpoint: Callable[[], None], numbered: bool) -> Request | None:
        self._numbered = numbered
        self._parsing.add_done_callback(self._presenter.waker())
        typed, unanswered = Typed("typed"), True
        while True:
            checkpoint()
            news = self._presenter.await_typing(TYPING_PAUSE if unanswered else CHECKPOINT_EVERY)
            if news is None:
                if unanswered:
                    self._answer(typed)
                unanswered = False
                continue
            unanswered = True
            match news.op:
                case "dismiss":
                    return None
                case "submit":
                    return self._request(news)
                case "typed":
                    typed = news
                case "numbers":
                    typed, self._numbered, self._last = Typed("typed"), True, None
                case "forget":
                    self._recent.forget(news.words)
                    self._tasks = self._recent.listed()

    def _request(self, typed: Typed) -> Request:
        last, view = self._last, self._parsing.result()
        if last is None or last.aim is None or last.typed != (typed.words, typed.control):
            return Request(typed.words, view, self._aim(typed, rank=False), None)
        sighting = None
        if last.confirmable and typed.outline == last.token:
            sighting = PromptApproval(last.confirmable, min(typed.seen_for, time.monotonic() - last.sent))
        return Request(typed.words, view, last.aim, sighting)

    def _ready(self) -> PromptMatcher:
        self._matcher = self._matcher or PromptMatcher(self._engine, self._parsing.result())
        return self._matcher

    def _aim(self, typed: Typed, rank: bool) -> PromptMatch | None:
        words = typed.words
        if typed.control is not None:
            return self._ready().at_suggestion(words, typed.control)
        if self._numbered and (aim := self._ready().at_number(words)):
            return aim
        if not rank or is_command(words, NUMBERS):
            return None
        return self._ready().at_words(self._recent.last() if is_command(words, AGAIN) else words)

    def _answer(self, typed: Typed) -> None:
        if not self._parsing.done():
            suggestions = [] if self._numbered else suggest(typed.words, self._tasks, None, [])
            waiting = "Reading the screen…" if typed.words or self._numbered else ""
            self._presenter.preview(typed, suggestions, None, waiting)
            return
        matcher = self._ready()
        view, controls = matcher.view, matcher.controls
        to_pointer = view.snapshot.frame.box_to_pointer
        if self._numbered and not self._labelled:
            self._presenter.label([to_pointer(control.element.box) for control in controls])
            self._labelled = True
        suggestions = [] if self._numbered else suggest(typed.words, self._tasks, view, controls)
        aim, best = None, None
        try:
            with translate_errors():
                aim = self._aim(typed, rank=True)
                best = aim.best if aim else None
                tone, note = _verdict(aim, best)
        except DeskhandError as error:
            tone, note = "unsure", str(error)
        box = best.box if best else None
        # Half a name means more to its spelling than to the ranker, which can only guess at it.
        found = aim and aim.ranking.status == "found"
        if not found and suggestions and (index := suggestions[0]["control"]) is not None:
            box, tone, note = controls[index].element.box, "unsure", "Tab picks the outlined one"
        confirmable = (
            best if best and aim and aim.settled and tone == "sure" and needs_no_question(best) else None
        )
        enter = confirmable.summary if confirmable else ""
        outline = Outline(box=list(to_pointer(box)), tone=tone, enter=enter) if box else None
        if is_command(typed.words, AGAIN) and self._tasks and not note:
            note = f"Repeats: {self._tasks[0]}"
        sent = time.monotonic()
        token = self._presenter.preview(typed, suggestions, outline, note)
        self._last = _Preview((typed.words, typed.control), token, aim, confirmable, sent)
        if " " in typed.words and not (self._has_links or (aim and aim.ranking.literal)):
            # The planner would begin with this look after Enter. Its findings are cached.
            self._has_links = True
            with_links(view, self._engine.reader)


def _verdict(
    aim: PromptMatch | None, best: Proposal | None
) -> tuple[Literal["sure", "unsure", "risky"], str]:
    """Returns how to outline the best match, and why Enter won't simply click it."""
    if aim is None or best is None:
        return "unsure", ""
    if aim.ranking.status == "ambiguous":
        rivals = aim.ranking.rivals
        return "unsure", f"{rivals} controls match" if rivals > 1 else "The closest match, not a sure one"
    if "disabled" in aim.ranking.candidates[0].element.state:
        return "unsure", f"The {best.name} is disabled"
    require_fit(best)
    return ("risky", f"Risky: {risk}") if (risk := best.risk) else ("sure", "")


def _with_menus_back(services: TaskServices, task: Task, request: Request) -> Request:
    """Opens the menus again if the words are for an entry, and returns the request for the new look."""
    aim = request.aim or PromptMatcher(services.engine, request.view).at_words(request.words)
    best = aim.best if aim and aim.ranking.status == "found" else None
    is_for_an_entry = best is not None and best.window.kind == "menu"
    view = open_menus.bring_back(services, task, request.view if is_for_an_entry else None)
    if not (aim and best and is_for_an_entry):
        return Request(aim.words or request.words if aim else request.words, view, None, None)
    (twin,), _ = same_entry(best, view)
    assert twin.target is not None
    # The outline was seen on a picture of this very entry.
    sighting = request.sighting and replace(request.sighting, proposal=twin)
    return Request(request.words, view, replace(aim, view=view, ranking=ranking_of([twin.target])), sighting)


@dataclass(frozen=True)
class Prompting:
    presenter: Presenter
    recent: RecentTasks
    windows: WindowBackend
    keyboard_is_grabbed: Callable[[], bool]

    def ask(self, services: TaskServices, task: Task, *, numbered: bool) -> Request | None:
        """Opens the prompt and returns what was submitted, or None if it was closed without words."""
        engine = services.engine
        snapshot = engine.reader.snapshot()
        engine.sender.await_keys_up(task.checkpoint)
        focused = snapshot.window(snapshot.focus)
        near = snapshot.frame.box_to_pointer(focused.box if focused else snapshot.frame.box)
        with ThreadPoolExecutor(1, "parse") as background:
            parsing = background.submit(engine.reader.parse, snapshot)
            menus = open_menus.put_aside(engine, task, snapshot, self.keyboard_is_grabbed)
            with self.presenter.prompt(near, numbered, menus):
                session = PromptSession(engine, self.presenter, self.recent, parsing)
                request = session.hold(task.checkpoint, numbered)
        # Without words the prompt gives the keyboard back itself, unless the person clicked elsewhere.
        if request and focused:
            self._give_focus_back(focused.id)
        if request and not request.sighting:
            self.presenter.show_work(WORKING, request.view)
        return _with_menus_back(services, task, request) if request and menus else request

    def tell(self, outcome: Outcome) -> None:
        title = TITLES.get(outcome.status, "That didn't work")
        if outcome.status != "done":
            self.presenter.notice("warning" if outcome.status in TITLES else "error", title, outcome.reason)
        else:
            self.presenter.notice(
                "done", title if all(s.verified for s in outcome.steps) else "Sent", outcome.reason
            )

    def _give_focus_back(self, window_id: int) -> None:
        if self.windows.focused() != window_id:
            self.windows.activate(window_id)
        poll(lambda: self.windows.focused() == window_id, FOCUS_TIMEOUT, 0.01)
