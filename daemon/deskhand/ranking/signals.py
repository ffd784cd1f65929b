"""How well each item fits each reading of the words, by spelling, meaning, kind and position."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import likeness, other_number
from deskhand.ranking import vocabulary as v
from deskhand.ranking.layout import counted, distance, gap, lines_of, misplacement, reading_order
from deskhand.ranking.meanings import Meanings, Scores
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.relations import regions_meant
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import Relation
from deskhand_parsers.screen import FIELD_TAGS

TERMS = ("name", "kind", "relation", "place", "ordinal")


@dataclass(frozen=True)
class Weights:
    """The fixed weights, on a scale where the same name is 1."""

    meaning: float = 0.8
    """The embedding's share in a name's fit; spelling has the rest."""
    unnamed: float = 0.2
    """The fit of a control without a name: it may be anything."""
    nameless: float = 0.42
    """The fit of every item to a reading that gives only a kind."""
    kind: float = 0.2
    relation: float = 0.65
    unmet: float = 0.1
    """What a reading pays for a relation before it is met."""
    place: float = 0.4
    ordinal: float = 0.25
    peers: float = 0.08
    """An ordinal counts the items that are this close to the best."""
    anchor: float = 0.3
    control: float = 0.1
    in_front: float = 0.08
    huge: float = 0.15


WEIGHTS = Weights()
OTHER_NUMBER = 0.4  # what is left of a fit where the numbers differ
WEAKEST_ANCHOR = 0.45


class Signals:
    def __init__(self, scene: Scene, meanings: Meanings) -> None:
        self._scene = scene
        self._items = scene.items
        self._meanings = meanings
        self._terms: dict[Phrase, Scores] = {}
        self._fits: dict[str, Scores] = {}
        self._best: dict[tuple[Phrase, ...], tuple[Scores, list[Phrase]]] = {}
        self._relations: dict[tuple[Relation, tuple[Phrase, ...]], Scores] = {}
        self._prior: Scores = np.array([_prior(item, scene) for item in scene.items])

    def best(self, readings: Sequence[Phrase]) -> tuple[Scores, list[Phrase]]:
        """Each item's score, and the reading that suits it best."""
        key = tuple(readings)
        if key not in self._best:
            table = np.array([self._prior + self.terms(phrase).sum(axis=0) for phrase in key])
            scores = table.max(axis=0) - WEIGHTS.anchor * self.landmarks(key)
            self._best[key] = scores, [key[row] for row in table.argmax(axis=0)]
        return self._best[key]

    def name_fit(self, name: str) -> Scores:
        """Rates each item's name against this one, from 0 to 1."""
        if name not in self._fits:
            close = self._meanings.to(name)
            fits = WEIGHTS.meaning * np.maximum(close.name, close.purpose)
            for index, item in enumerate(self._items):
                if item.match(name):
                    fits[index] = 1
                elif item.names:
                    fits[index] += (1 - WEIGHTS.meaning) * max(likeness(name, own) for own in item.names)
                    fits[index] *= OTHER_NUMBER if other_number(name, " ".join(item.names)) else 1
            self._fits[name] = fits
        return self._fits[name]

    def terms(self, phrase: Phrase) -> Scores:
        """A row for each of TERMS. Their sum is how well each item fits the reading."""
        if phrase not in self._terms:
            self._terms[phrase] = self._terms_of(phrase)
        return self._terms[phrase]

    def _terms_of(self, phrase: Phrase) -> Scores:
        items = self._items
        terms = np.zeros((len(TERMS), len(items)))
        name, kinds, relation, place, ordinal = terms
        if phrase.name:
            tags = _may_be(phrase)
            unnamed = np.array([not item.names and item.tag in tags for item in items])
            name += np.where(unnamed, WEIGHTS.unnamed, self.name_fit(phrase.name))
        else:
            name += WEIGHTS.nameless
        if kind := phrase.kind or (v.FIELD if phrase.typed_into else None):
            fits = [1 if i.tag in kind.tags else 0 if i.tag in kind.mistaken_for else -1 for i in items]
            kinds += WEIGHTS.kind * (0.5 if phrase.loose_kind else 1) * np.array(fits)
        if phrase.typed_into:
            kinds += WEIGHTS.kind * np.array([item.tag in FIELD_TAGS for item in items])
        row = next((p.ordinal for p in phrase.anchor if p.kind is v.ROW and not p.name), None)
        if row:
            peers = self._peers(terms)
            for line in counted(lines_of([items[index].box for index in peers]), row):
                relation[peers[line]] += WEIGHTS.ordinal
        elif phrase.relation and self._scene.frame.area:  # a list may come without boxes
            relation += WEIGHTS.relation * self._relation_fit(phrase.relation, phrase.anchor) - WEIGHTS.unmet
        # "In the right pane" is a place, whether or not the parser found the pane.
        areas = (p.place for p in phrase.anchor if p.kind and p.kind.regions and not p.name)
        if where := phrase.place or next(filter(None, areas), None):
            errors = np.array([misplacement(item.box, where, self._scene.frame) for item in items])
            place += WEIGHTS.place * (1 - 2.5 * errors)
        if phrase.ordinal:
            peers = self._peers(terms)
            order = reading_order([items[index].box for index in peers])
            ordinal[peers[counted(order, phrase.ordinal)]] += WEIGHTS.ordinal
        return terms

    def _peers(self, terms: Scores) -> NDArray[np.intp]:
        scores = self._prior + terms.sum(axis=0)
        return np.flatnonzero(scores >= scores.max() - WEIGHTS.peers)

    def landmarks(self, readings: Sequence[Phrase]) -> Scores:
        """How surely each item is only the landmark of "the icon beside X". Its name is in the words too."""
        marks = np.zeros(len(self._items))
        for anchor in {p.anchor for p in readings if p.relation not in (None, "in", "of")}:
            scores, _ = self.best(anchor)
            marks = np.maximum(marks, (scores >= max(WEAKEST_ANCHOR, scores.max() - 0.1)) * scores.clip(0, 1))
        return marks

    def _relation_fit(self, relation: Relation, anchor: tuple[Phrase, ...]) -> Scores:
        if (relation, anchor) not in self._relations:
            contains = relation in ("in", "of")
            fits = self._inside(anchor) if contains else None
            self._relations[relation, anchor] = self._near(relation, anchor) if fits is None else fits
        return self._relations[relation, anchor]

    def _inside(self, anchor: tuple[Phrase, ...]) -> Scores | None:
        met = WEIGHTS.unmet / WEIGHTS.relation
        for phrase in anchor:
            if regions := regions_meant(phrase, self._scene):
                return np.array([2 * met * any(r in item.regions for r in regions) for item in self._items])
            if not (phrase.name or phrase.relation or phrase.ordinal):
                return np.full(len(self._items), met)
        return None

    def _near(self, relation: Relation, anchor: tuple[Phrase, ...]) -> Scores:
        scores, readings = self.best(anchor)
        fits = np.zeros(len(self._items))
        chosen = [index for index in np.argsort(-scores)[:3] if scores[index] >= scores.max() - 0.1]
        for index in chosen:
            if scores[index] < WEAKEST_ANCHOR:
                break
            line: Relation = "column" if readings[index].kind is v.COLUMN else "row"
            vague = relation in ("in", "of") and readings[index].kind not in (v.ROW, v.COLUMN)
            nearness = self._nearness(
                line if relation in ("in", "of") else relation, self._items[index], vague
            )
            kind = readings[index].kind
            weak = vague and (kind is None or bool(kind.regions))  # a region reaches far from its heading
            fits = np.maximum(fits, min(1.0, scores[index] + 0.2) * nearness * (0.5 if weak else 1))
        return fits

    def _nearness(self, relation: Relation, anchor: Item, vague: bool) -> Scores:
        """1 for a neighbour on that side, and less with each step away or out of line."""
        unit = max(anchor.box.height, self._scene.frame.height / 40, 1)
        fits = np.zeros(len(self._items))
        in_line: dict[int, float] = {}
        for index, item in enumerate(self._items):
            if item is anchor or item.window != anchor.window:
                continue
            if (vague or relation in ("beside", "right")) and item.box.share_inside(anchor.box) > 0.7:
                in_line[index] = 0.0
            elif (pixels := gap(relation, item.box, anchor.box)) is not None:
                # What belongs to a tab or an entry follows it.
                in_line[index] = pixels + 2 * unit * (vague and item.box.x1 < anchor.box.x1)
            elif vague or _roughly(relation, item, anchor):
                fits[index] = 0.6 / (1 + distance(item.box, anchor.box) / (3 * unit))
        nearest = min(in_line.values(), default=0)
        for index, pixels in in_line.items():
            reach = unit * (50 if relation in ("row", "column") and not vague else 3)
            fits[index] = 0.2 + 0.8 / (1 + (pixels - nearest) / reach)
        return fits


def _may_be(phrase: Phrase) -> frozenset[str]:
    """The tags of the unnamed controls that a name might belong to."""
    return v.BUTTON.tags | (phrase.kind.tags if phrase.kind else frozenset())


def _roughly(relation: Relation, item: Item, anchor: Item) -> bool:
    (x, y), box = item.box.centre, anchor.box
    sides = {"right": x >= box.x2, "left": x < box.x1, "above": y < box.y1, "below": y >= box.y2}
    return sides.get(relation, relation == "beside")


def _prior(item: Item, scene: Scene) -> float:
    huge = item.tag != "textarea" and item.box.area > 0.3 * scene.frame.area
    sliver = item.box.area > 0 and min(item.box.width, item.box.height) < 5
    return (
        WEIGHTS.control * (item.tag not in ("text", "td"))
        + WEIGHTS.in_front * item.in_front
        - WEIGHTS.huge * (huge or sliver or item.is_title)
    )
