"""Finds the controls that plain words stand for: by name where that is sure, and otherwise by meaning."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz

from deskhand.actions.captions import is_negated
from deskhand.actions.close_button import asks_to_close, with_close_buttons
from deskhand.actions.misses import require_readable
from deskhand.actions.run import Run
from deskhand.core.command import Command
from deskhand.core.text import match, mentions, same_caption, squashed, words_of
from deskhand.desktop.frame import Frame
from deskhand.engine.engine import Offer, offer_of
from deskhand.engine.inputs import Input
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot, View, front, in_front, once_per_snapshot
from deskhand.language.clauses import ACTIONS, QUOTED
from deskhand.ranking.layout import counted
from deskhand.ranking.literal import Resolver
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.ranker import MAX_RIVALS
from deskhand.ranking.request import Request
from deskhand.ranking.results import Candidate, Ranking
from deskhand.ranking.scene import Scene
from deskhand.ranking.window_chrome import is_browser_field
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.links import Link, find_links
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Screen

_VERBS = ACTIONS | {"click", "press", "tap", "type", "fill"}
_LINK = re.compile(r"\b(?:hyper)?link\b", re.I)


class WordMatcher:
    """Works out what one command's words mean on a view."""

    def __init__(self, run: Run, command: Command, goal: str = "") -> None:
        """`goal` is the whole task, if the command is a part of one."""
        self.command, self._step, self._run, self._goal = command, Input.of(command), run, goal
        self._closes = asks_to_close(command.words or "")
        self._last: tuple[View, tuple[View, Ranking]] | None = None

    def surely(self, view: View) -> tuple[View, list[Element]]:
        """Returns the controls that are named for sure, and the closer look that this took, if any."""
        view = without_echo(view, self._goal, self.command)
        if self._closes:
            closer = with_close_buttons(view)
            if crosses := [e for e in closer.screen.elements if e not in view.screen.elements]:
                return closer, crosses
        elements = named(self.command, view)
        wants_link = _LINK.search(self.command.words or "")
        if not self.command.writes and (not elements or (wants_link and elements[0].tag != "a")):
            closer = with_links(view, self._run.engine.reader)
            if links := [e for e in named(self.command, closer) if e.tag == "a"]:
                return closer, links
        return view, elements

    def shows(self, view: View) -> bool:
        return bool(self.surely(view)[1])

    def rank(self, view: View) -> tuple[View, Ranking]:
        if self._last is None or self._last[0] is not view:
            self._last = view, self._rank(view)
        return self._last[1]

    def best(self, view: View) -> Element | None:
        """Returns the control on view that answers the words, so that none out of sight could do better."""
        ranking = self.rank(view)[1]
        return ranking.candidates[0].element if ranking.literal or ranking.status == "found" else None

    def offer(self, view: View, *, reconsider: bool = True) -> Offer:
        view, ranking = self.rank(view)
        if not ranking.literal:
            require_readable(self.command.words or "")
        if reconsider:
            ranking = self._run.engine.reconsider(self._step, self._run.task, view.screen, ranking)
        choices, unsure = offer_of(self._step, view, ranking)
        return choices, unsure or is_negated(self._step.query, ranking.candidates[0].element.name)

    def read_tooltips(self, view: View, seconds: float = math.inf) -> bool:
        """Points at the icons that may be meant. True if that taught a name, so that the view is old."""
        engine, task = self._run.engine, self._run.task
        if self.command.writes:
            return False
        return engine.tooltips.explore(view, self.rank(view)[1], task, self._by_model, seconds)

    def _rank(self, view: View) -> tuple[View, Ranking]:
        view = without_echo(view, self._goal, self.command)
        closer, elements = self.surely(view)
        if closer is view:
            ranking = self._by_model(view)
            if ranking.literal:
                rivals = [candidate.element for candidate in ranking.candidates[: ranking.rivals or 1]]
                elements = narrowed(rivals, self.command.words or "", view)
                elements = elements if len(elements) < len(rivals) else []
            if not elements:
                return view, ranking
        return closer, ranking_of(elements)

    def _by_model(self, view: View) -> Ranking:
        history = [] if self._run.scripted and not self._goal else list(self._run.task.history)
        if (known := self._run.ranked) and known[:2] == (self._step, view) and not history:
            return known[2]
        return self._run.engine.rank(self._step, history, view)


def ranking_of(elements: Sequence[Element]) -> Ranking:
    """Returns a ranking in which these controls are equally sure."""
    candidates = tuple(Candidate(element, 1.0) for element in elements[:MAX_RIVALS])
    if len(candidates) < 2:
        return Ranking("found" if candidates else "not_found", len(candidates), candidates, literal=True)
    return Ranking("ambiguous", 1 / len(elements), candidates, len(candidates), literal=True)


def named(command: Command, view: View) -> list[Element]:
    """Returns the controls that the words name for sure. It runs no model, so every look can be asked."""
    request, words = Request(Input.of(command).query, field=command.writes), command.words or ""
    answer = Resolver(Scene.of(view.screen)).answer(request.readings, field=request.field)
    if answer and answer.sure:
        return narrowed([item.element for item in answer.items], words, view)
    if command.writes:
        return []
    elements = in_front(view)
    for phrase in (phrase for phrase in request.readings if not (phrase.relation or phrase.place)):
        if phrase.name and not (answer or phrase.ordinal):
            barred = FIELD_TAGS if phrase.kind and phrase.kind.tags.isdisjoint(FIELD_TAGS) else frozenset()
            controls = (e for e in elements if e.interactive and e.tag not in barred)
            if slipped := [e for e in controls if same_caption(e.name, phrase.name)]:
                return narrowed(slipped, words, view)
        elif not phrase.name and phrase.kind and (alike := _of_kind(phrase, elements)):
            return alike
    return []


def _of_kind(phrase: Phrase, elements: Sequence[Element]) -> list[Element]:
    """Returns the only button, or the second checkbox: unlike icons, these are seldom missed."""
    assert phrase.kind is not None
    alike = [e for e in elements if e.tag in phrase.kind.tags]
    if phrase.ordinal and phrase.kind.tags <= TOGGLE_TAGS:
        return counted(alike, phrase.ordinal)
    return alike if len(alike) == 1 and alike[0].name and not phrase.ordinal else []


def narrowed(rivals: Sequence[Element], words: str, view: View) -> list[Element]:
    """Drops the rivals that a person would rule out at a glance: disabled, misspelt, the browser's."""
    quoted = [_plain(text[1:-1]) for text in (found[0] for found in QUOTED.finditer(words))]
    tests: list[Callable[[Element], bool]] = [
        lambda element: not is_the_browsers_field(element, view),
        lambda element: _plain(element.name) in quoted,
        lambda element: _plain(element.name).strip(".,") in [text.strip(".,") for text in quoted],
        lambda element: "disabled" not in element.state,
        lambda element: element.tag != "td" or not element.text.endswith("."),  # a sentence's last word
        lambda element: element.tag != "td" or not any(_is_caption_of(element, box) for box in rivals),
    ]
    kept = list(rivals)
    for test in tests:
        kept = [element for element in kept if test(element)] or kept
    return kept


def _is_caption_of(text: Element, box: Element) -> bool:
    return box.tag in TOGGLE_TAGS and box.label == text.text and box.box.same_line(text.box)


def is_the_browsers_field(element: Element, view: View) -> bool:
    window = view.snapshot.window_at(element.box.centre) if element.tag in FIELD_TAGS else None
    return window is not None and is_browser_field(element, view.elements_in(window), window)


def without_echo(view: View, goal: str, command: Command) -> View:
    """Drops texts that repeat the instruction, as a terminal, a chat or a ticket may."""

    def is_misread(text: str) -> bool:
        seen, said = squashed(text), squashed(goal)
        return len(words_of(text)) > 3 and len(seen) <= len(said) and fuzz.partial_ratio(seen, said) >= 90

    def is_echo(text: str) -> bool:
        words = words_of(text)
        return (
            len(words) > 1
            and not _VERBS.isdisjoint(words)
            and (mentions(goal, text) or is_misread(text))
            and not mentions(command.words or "", text)
            and not (len(words) == 2 and match(goal, text))
        )

    if not goal:
        return view
    plain = ("text", "td", "a") if command.writes else ("text", "td", "a", "textarea")
    echoes: list[Element] = []
    for element in sorted((e for e in view.screen.elements if e.tag in plain), key=lambda e: e.box.y2):
        wraps = any(_is_next_line(element.box, echo.box) for echo in echoes) and mentions(goal, element.text)
        if wraps or is_echo(element.text):
            echoes.append(element)
    kept = tuple(
        replace(element, label="") if element.tag in FIELD_TAGS and is_echo(element.label) else element
        for element in view.screen.elements
        if element not in echoes
    )
    return view if kept == view.screen.elements else view.only(kept)


def _is_next_line(box: Box, above: Box) -> bool:
    return abs(box.x1 - above.x1) <= 4 and box.y1 - above.y2 < box.height / 2


def with_links(view: View, reader: ScreenReader) -> View:
    """Adds the front window's links, as a closer look finds them."""
    window, snapshot = front(view), view.snapshot
    solid = [
        e.box for e in view.screen.elements if e.tag in ("button", "input", "select", "checkbox", "radio")
    ]
    links = [
        Element("a", link.box, text)
        for link in _links_in(snapshot)
        if snapshot.window_at(link.box.centre) in (window, None)
        and not any(box.holds(link.box.centre) for box in solid)
        and (text := _read(link, reader))
    ]
    kept = [e for e in view.screen.elements if not any(_stands_for(link, e) for link in links)]
    elements = sorted([*kept, *links], key=lambda e: (e.box.y1, e.box.x1)) if links else kept
    return view.only(elements)


@once_per_snapshot
def _links_in(snapshot: Snapshot) -> list[Link]:
    window = front(View(snapshot, Screen(snapshot.frame.box[2:], ())))
    return find_links(snapshot.frame.image, window.box._replace(y1=window.box.y1 + window.title_bar))


def _stands_for(link: Element, other: Element) -> bool:
    return other.box.iou(link.box.grown(1)) > 0.5 or (other.tag == "a" and other.box.holds(link.box.centre))


def _read(link: Link, reader: ScreenReader) -> str:
    margin = max(12, len(link.letters))
    picture = np.pad(link.letters, ((margin, margin), (margin, margin), (0, 0)), constant_values=255)
    frame = Frame(picture, ())
    return " ".join(reader.read(Snapshot(frame), frame.box.grown(6 - margin)).text.split())


def _plain(text: str) -> str:
    return "".join(text.split()).replace("I", "l")
