"""The daemon's half of an open prompt: it answers what is typed, until Enter or Escape."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from deskhand.control.aiming import Aim, Aimer
from deskhand.control.messages import AGAIN, NUMBERS, Outline, is_command
from deskhand.control.presenter import Presenter, Typed
from deskhand.control.suggestions import suggest
from deskhand.engine.engine import Engine
from deskhand.engine.intent import require_fit
from deskhand.engine.proposal import Proposal
from deskhand.engine.recent import RecentTasks
from deskhand.engine.sighting import Sighting, needs_no_question
from deskhand.engine.view import View
from deskhand.errors import DeskhandError, explained

# Within a burst of keys nothing is ranked, since Enter would have to wait for words that are already old.
TYPING_PAUSE = 0.04
CHECKPOINT_EVERY = 0.1


@dataclass(frozen=True)
class Request:
    words: str
    view: View
    aim: Aim | None
    sighting: Sighting | None


@dataclass(frozen=True)
class _Preview:
    typed: tuple[str, int | None]
    token: int
    aim: Aim | None
    confirmable: Proposal | None
    sent: float


class Conversation:
    def __init__(
        self, engine: Engine, presenter: Presenter, recent: RecentTasks, parsing: Future[View]
    ) -> None:
        self._engine, self._presenter, self._recent, self._parsing = engine, presenter, recent, parsing
        self._tasks = recent.listed()
        self._aimer: Aimer | None = None
        self._numbered = self._labelled = False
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
            sighting = Sighting(last.confirmable, min(typed.seen_for, time.monotonic() - last.sent))
        return Request(typed.words, view, last.aim, sighting)

    def _ready(self) -> Aimer:
        self._aimer = self._aimer or Aimer(self._engine, self._parsing.result())
        return self._aimer

    def _aim(self, typed: Typed, rank: bool) -> Aim | None:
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
        aimer = self._ready()
        view, controls = aimer.view, aimer.controls
        to_pointer = view.snapshot.frame.box_to_pointer
        if self._numbered and not self._labelled:
            self._presenter.label([to_pointer(control.element.box) for control in controls])
            self._labelled = True
        suggestions = [] if self._numbered else suggest(typed.words, self._tasks, view, controls)
        aim, best = None, None
        try:
            with explained():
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


def _verdict(aim: Aim | None, best: Proposal | None) -> tuple[Literal["sure", "unsure", "risky"], str]:
    """How to outline the best match, and why Enter won't simply click it."""
    if aim is None or best is None:
        return "unsure", ""
    if aim.ranking.status == "ambiguous":
        rivals = aim.ranking.rivals
        return "unsure", f"{rivals} controls match" if rivals > 1 else "The closest match, not a sure one"
    if "disabled" in aim.ranking.candidates[0].element.state:
        return "unsure", f"The {best.name} is disabled"
    require_fit(best)
    return ("risky", f"Risky: {risk}") if (risk := best.risk) else ("sure", "")
