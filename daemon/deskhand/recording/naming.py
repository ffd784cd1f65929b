"""How a job refers to the window and the control of a step."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand.recording.draft import Entry
from deskhand.recording.pictures import pictured
from deskhand.recording.secrets import Keeper
from deskhand.recording.steady import steady_title, titled
from deskhand.recording.targets import Describer
from deskhand.scripted.matching import Matcher, Purpose
from deskhand.scripted.scope import windows_in_scope
from deskhand.tasks.targets import Target, WindowTitle
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

COUNTED = "Only its place in the order tells this control from others. Check that the order stays the same."
PICTURED = "This icon has no name, so it goes by a picture, which fits only this theme and scale."


class NamelessError(Exception):
    """No target finds the control."""


class Namer:
    def __init__(self, ranker: Ranker, cells: frozenset[str]) -> None:
        self._ranker, self._cells = ranker, cells
        self._titles: dict[tuple[int, str], str] = {}
        self.keeper = Keeper()
        self.entered: set[str] = set()
        self.pictures: dict[str, bytes] = {}

    def title(self, done: Proposal) -> str | None:
        snapshot = done.view.snapshot
        if (window := titled(done.window, snapshot)) is None:
            return None
        key = window.id, window.app
        if key not in self._titles or not WindowTitle(contains=self._titles[key]).fits(window.title):
            self._titles[key] = steady_title(window, snapshot, self.entered)
        title = self._titles[key]
        return title if done.window in windows_in_scope(snapshot, WindowTitle(contains=title)) else None

    def within(self, view: View, title: str | None) -> Describer:
        snapshot, elements = view.snapshot, list(view.screen.elements)
        if title:
            windows = windows_in_scope(snapshot, WindowTitle(contains=title))
            elements = [e for e in elements if snapshot.window_at(e.box.centre) in windows]
        return Describer(Matcher(view, self._ranker).among(elements), self.keeper.shows_in, self.entered)

    def target(
        self, done: Proposal, purpose: Purpose, entry: Entry, among: list[Element] | None = None
    ) -> Any:
        """As the job has it. What its author should know goes into the entry's notes."""
        element = done.target
        assert element is not None
        known = self.within(done.view, entry.window)
        known = replace(
            known, matcher=known.matcher.among(among) if among else known.matcher, cells=self._cells
        )
        bases = known.names_of(element)
        if element.tag in FIELD_TAGS | TOGGLE_TAGS:
            bases.append(Target(tag=element.tag))
        target = known.describe(element, purpose, bases)
        if target is None and (target := pictured(element, done.view, known, self.pictures.__setitem__)):
            entry.notes.append(PICTURED)
        if target is None:
            raise NamelessError
        if target.nth:
            entry.notes.append(COUNTED)
        return target.plain()
