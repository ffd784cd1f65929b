"""Everything that the learnt scorers know about a request and the items of a scene."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from deskhand.ranking import vocabulary as v
from deskhand.ranking.headlines import Entry, entries_of
from deskhand.ranking.history_features import history_features
from deskhand.ranking.literal import Answer, Resolver
from deskhand.ranking.markup import state
from deskhand.ranking.meanings import Meanings, Scores
from deskhand.ranking.models import Embedder
from deskhand.ranking.position_features import count_features, place_features
from deskhand.ranking.purposes import Purposes
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Scene
from deskhand.ranking.signals import TERMS, Signals
from deskhand.ranking.wording_features import shared, wording_features
from deskhand_parsers.screen import FIELD_TAGS

Features = dict[str, Scores]

_KEPT = ("is text", "is icon", "is button", "is field", "is nameless", "asks ")
_FAMILIES = {
    "text": ("text", "td"),
    "icon": ("icon",),
    "button": ("button",),
    "option": ("a", "tab", "menuitem"),
    "field": ("input", "textarea", "select"),
    "toggle": ("checkbox", "radio"),
}


class Evidence:
    def __init__(self, request: Request, scene: Scene, embedder: Embedder, purposes: Purposes | None) -> None:
        self.request, self.scene = request, scene
        self._text = request.gist
        self._state = state(self._text, request.history if request.is_goal else ())
        self._meanings = Meanings(scene, embedder, purposes)
        self._meanings.prepare([self._text, self._state, *request.names])
        self._signals = Signals(scene, self._meanings)
        self.fits, self.suited = self._signals.best(request.all_readings)
        """Each item's score by fixed weights, and the reading that gives it."""

    @cached_property
    def literal(self) -> Answer | None:
        return Resolver(self.scene).answer(self.request.readings, field=self.request.field)

    @cached_property
    def entries(self) -> list[Entry]:
        may_matter = self.scene.surround.address or not v.RESULTS.isdisjoint(self.request.words)
        return entries_of(self.scene) if may_matter and not self.request.listed else []

    @cached_property
    def cheap(self) -> Features:
        """For every item. Only the embeddings of names are needed, which are short and mostly cached."""
        request, scene = self.request, self.scene
        shares = [shared(request, item.names) for item in scene.items]
        return (
            self._reading_features()
            | self._meaning_features()
            | self._item_features()
            | wording_features(request, scene, shares)
            | history_features(request, scene, shares)
            | count_features(request, scene, self.entries)
        )

    def close(self, beam: Sequence[int]) -> Features:
        """For the items of a beam."""
        cosines = self.in_context(beam)
        kept = {name: column[beam] for name, column in self.cheap.items() if name.startswith(_KEPT)}
        return (
            kept
            | place_features(self.request, self.scene, beam)
            | {"html": cosines, "html over name": cosines - self.cheap["state"][beam]}
        )

    def in_context(self, beam: Sequence[int]) -> Scores:
        return self._meanings.in_context(self._state, beam)

    def _reading_features(self) -> Features:
        request, suited, answer = self.request, self.suited, self.literal
        terms = np.array([self._signals.terms(phrase)[:, index] for index, phrase in enumerate(suited)])
        literal = np.array([answer is not None and item in answer.items for item in self.scene.items])
        columns = {
            "fit": self.fits,
            "fit behind best": self.fits - self.fits.max(),
            **{f"{name} fit": terms[:, place] for place, name in enumerate(TERMS)},
            "relation met": terms[:, TERMS.index("relation")] > 0.4,
            "read by name": [bool(phrase.name) for phrase in suited],
            "read by relation": [phrase.relation not in (None, "in", "of") for phrase in suited],
            "read by hint": [phrase not in request.readings for phrase in suited],
            "name's share of words": [len(p.name.split()) / max(1, len(request.words)) for p in suited],
            "landmark": self._signals.landmarks(request.all_readings),
            "literal": literal,
            "surely literal": literal & bool(answer and answer.sure),
        }
        return {name: np.array(column, dtype=np.float64) for name, column in columns.items()}

    def _meaning_features(self) -> Features:
        close, now = self._meanings.to(self._text), self._meanings.to(self._state)
        said = self._meanings.said_for(self.request.words[place] for place in self.request.content)
        return {
            "name": close.name,
            "name behind best": close.name - close.name.max(),
            "purpose": close.purpose,
            "purpose behind best": close.purpose - close.purpose.max(),
            # Where "Export" fits far better than the "Import" that is there, Export is meant.
            "purpose behind any": np.clip(close.purpose - close.best_purpose, -0.4, 0),
            "said for it": said,
            "said more for another": said - said.max(),
            "state": now.name,
            "standard": self._meanings.standard.astype(np.float64),
        }

    def _item_features(self) -> Features:
        request, items, frame = self.request, self.scene.items, self.scene.frame
        columns = {f"is {name}": [item.tag in tags for item in items] for name, tags in _FAMILIES.items()}
        columns |= {
            "is nameless": [not item.names for item in items],
            "is written": [bool(item.element.text.strip()) for item in items],
            "is guessed": [item.guessed for item in items],
            "is content": [
                item.tag in FIELD_TAGS and bool(item.label and item.element.text) for item in items
            ],
            "is title": [item.is_title for item in items],
            "is in front": [item.in_front for item in items],
            "is huge": [item.box.area > 0.3 * frame.area for item in items],
            "is hidden": [frame.area > 0 and min(item.box.width, item.box.height) < 5 for item in items],
            "is the named kind": [item.tag in _FAMILIES.get(request.noun, ()) for item in items],
        }
        asks = {noun: request.noun == noun for noun in sorted(set(v.NOUNS.values()))} | {
            "of a list": request.listed,
            "at length": len(request.content) > 5,
            "by position": any(p.relation not in (None, "in", "of") or p.place for p in request.readings),
        }
        columns |= {f"asks {name}": [flag] * len(items) for name, flag in asks.items()}
        return {name: np.array(column, dtype=np.float64) for name, column in columns.items()}
