"""What a person picked among the alternatives, kept by app and words."""

from __future__ import annotations

import logging
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from deskhand.core.errors import DeskhandError
from deskhand.core.secrets import Secrets
from deskhand.engine.store.icon_names import learnt_database
from deskhand.engine.view import View
from deskhand.ranking.results import Candidate, Ranking
from deskhand_parsers.screen import Element

log = logging.getLogger(__name__)

CONFIDENCE = 0.95


class Identity(NamedTuple):
    """Enough to know a control again wherever it has moved, and to tell it from its twins."""

    app: str
    tag: str
    name: str
    setting: str
    """The text of its row, and the names of the regions around it."""


@dataclass(frozen=True)
class Pick:
    id: int
    words: str
    control: Identity


class Picks:
    def __init__(self, path: Path) -> None:
        self._path = path

    def listed(self, words: str | None = None) -> list[Pick]:
        if not self._path.exists():
            return []
        query = "SELECT id, words, app, tag, name, setting FROM picks WHERE coalesce(?, words) = words"
        with learnt_database(self._path) as database:
            rows = database.query(f"{query} ORDER BY app, id", words)
            return [Pick(number, said, Identity(*control)) for number, said, *control in rows]

    def forget(self, ids: list[int]) -> None:
        with learnt_database(self._path) as database:
            for number in ids:
                database.execute("DELETE FROM picks WHERE id = ?", number)

    def learn(self, words: str, writes: bool, view: View, element: Element, secrets: Secrets) -> None:
        control = identity_of(view, element)
        if not (control.app and control.name) or any(map(secrets.show_in, (words, *control))):
            return
        # A control that can't be told from its twin now would be taken for it later.
        if len(with_identity(view, {control})) != 1:
            return
        try:
            with learnt_database(self._path) as database:
                entry = (_key(words, writes), *control, time.time())
                database.execute("INSERT OR REPLACE INTO picks VALUES (NULL, ?, ?, ?, ?, ?, ?)", *entry)
        except DeskhandError as error:
            log.warning("%s", error)

    def prefer(self, words: str, writes: bool, view: View, ranking: Ranking) -> Ranking:
        """Words that name exactly one control on this screen still mean that one."""
        if ranking.status == "found" and ranking.settled:
            return ranking
        try:
            picked = {pick.control for pick in self.listed(_key(words, writes))}
        except DeskhandError as error:
            log.warning("%s", error)
            return ranking
        matches = with_identity(view, picked)
        if len(matches) != 1:
            return ranking
        others = [candidate for candidate in ranking.candidates if candidate.element != matches[0]]
        candidates = (Candidate(matches[0], max([1.0, *(other.score for other in others)])), *others)
        return replace(
            ranking, status="found", confidence=CONFIDENCE, candidates=candidates, rivals=0, literal=True
        )


def _key(words: str, writes: bool) -> str:
    """A pick for a click must not steer typing into a button."""
    plain = " ".join(words.casefold().split()).removeprefix("click ")
    return f"type into {plain}" if writes else plain


def with_identity(view: View, controls: set[Identity]) -> list[Element]:
    names = {control.name for control in controls}
    return [e for e in view.screen.elements if e.name in names and identity_of(view, e) in controls]


def identity_of(view: View, element: Element) -> Identity:
    window = view.snapshot.window_at(element.box.centre)
    neighbours = view.elements_in(window) if window else []
    row = [e.text for e in neighbours if e.tag in ("text", "td") and e.box.same_line(element.box)]
    # A window's title changes with its document, and a row's name only repeats its text.
    regions = [r for r in view.screen.regions_of(element) if r.kind not in ("window", "row")]
    setting = " ".join([*row, *(region.name for region in regions if region.name)])
    return Identity(window.app if window else "", element.tag, element.name, setting)
