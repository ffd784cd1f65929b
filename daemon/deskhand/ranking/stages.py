"""Ranking by likeness: cheap scores choose a beam of regions, then the element stage reads its members."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from deskhand.ranking.checkpoints import PURPOSES, SCORER
from deskhand.ranking.expectations import with_expectations
from deskhand.ranking.features import Evidence
from deskhand.ranking.history_features import already_used
from deskhand.ranking.meanings import Scores
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import Purposes
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.scorer import Scorer, overruled
from deskhand_parsers.screen import FIELD_TAGS, Region

Beams = Sequence[tuple[int, int]]

BEAMS: Beams = ((3, 8), (12, 20))
"""The regions, and the elements within them, that are read at first and after widening."""
PUBLISHED_BEAM: Beams = ((12, 50),)  # as many as Julia-1's author advises
CONVINCING = 1.0
OUT_OF_REACH = 2.5
"""In logits behind the best. The reranker's corrections are far smaller, so such an item isn't read."""
# All scores are logits against "none of these". These bring the fixed weights to about that scale.
FIT_SCALE, FIT_OFFSET = 10.0, -6.0
ALREADY_USED = 1.0
NOT_A_FIELD = 8.0
# Generated goals have one right order, so they teach too little trust in a name that a goal has yet to use.
STILL_WANTED = 2.0


class Published(Protocol):
    def score(self, task: str, history: Sequence[str], candidates: Sequence[Listed]) -> list[float]: ...


@dataclass(frozen=True)
class Scored:
    scores: Scores
    confidence: float | None
    """The chance that the best is right. None where the calibration can't tell."""
    evidence: Evidence


class Stages:
    def __init__(
        self,
        embedder: Embedder,
        published: Published | None = None,
        beams: Beams = BEAMS,
        reach: float = OUT_OF_REACH,
    ) -> None:
        self.embedder = embedder
        self._beams, self._reach = beams, reach
        self._published = published
        self._purposes = Purposes.load(PURPOSES) if embedder.adapted else None
        self._scorer = Scorer.load(SCORER) if embedder.adapted else None

    def keep_standard_names(self) -> None:
        """They are half of a new menu's, and embedding those takes as long as reading them."""
        if self._purposes:
            self.embedder.keep(self._purposes.names)

    def run(self, request: Request, scene: Scene, listed: Sequence[Listed] = ()) -> Scored:
        evidence = Evidence(request, scene, self.embedder, self._purposes)
        learnt = self._first_scores(evidence)
        first = with_expectations(learnt, evidence)
        if self._published:
            beam = next(beams_of(scene, first, PUBLISHED_BEAM))
            candidates = [listed[index] if listed else _as_listed(scene.items[index]) for index in beam]
            logits = np.array(self._published.score(request.text, request.history, candidates))
            # Its logits have no fixed zero, so the first stage still says whether anything fits at all.
            logits -= NOT_A_FIELD * _unwritable(request, scene)[beam]
            return Scored(with_beam(first, beam, logits - logits.max() + first.max()), None, evidence)
        if self._scorer is None:
            return Scored(first, None, evidence)
        reach = np.inf if request.listed else self._reach
        for widest in beams_of(scene, first, self._beams):
            beam = [index for index in widest if first[index] > first.max() - reach]
            second = first[beam] + self._scorer.reranker(evidence.close(beam))
            scores = with_beam(first, beam, overruled(first[beam], second))
            if scores.max() >= CONVINCING:
                break
        # The calibration knows nothing of expectations, so they may change the order but add no confidence.
        unaided = scores - (first - learnt)
        agreed = unaided.argmax() == scores.argmax()
        return Scored(scores, self._scorer.confidence(unaided, evidence.cheap) if agreed else None, evidence)

    def _first_scores(self, evidence: Evidence) -> Scores:
        request, scene = evidence.request, evidence.scene
        if self._scorer and request.is_goal:
            cheap = evidence.cheap
            wanted = cheap["name shared"] * cheap["open words"] * (1 - cheap["just typed"])
            return self._scorer.goal(cheap) + STILL_WANTED * wanted
        scores = (
            self._scorer.first(evidence.cheap) if self._scorer else FIT_SCALE * evidence.fits + FIT_OFFSET
        )
        used = already_used(scene, request.history)
        return scores - ALREADY_USED * used - NOT_A_FIELD * _unwritable(request, scene)


def beams_of(scene: Scene, scores: Scores, sizes: Beams) -> Iterator[list[int]]:
    """A region is as good as all its members together. Their scores already hold the fit of its name."""
    members: dict[Region | None, list[int]] = {}
    for index, item in enumerate(scene.items):
        members.setdefault(next(iter(item.regions), None), []).append(index)
    regions = sorted(members.values(), key=lambda indices: -np.logaddexp.reduce(scores[indices]))
    for most_regions, most_elements in sizes:
        beam = {int(scores.argmax()), *(index for indices in regions[:most_regions] for index in indices)}
        yield sorted(beam, key=lambda index: (-scores[index], index))[:most_elements]


def with_beam(first: Scores, beam: list[int], second: Scores) -> Scores:
    """An item that was not read can't win."""
    outside = np.delete(first, beam).max(initial=-np.inf)
    scores = first - max(0.0, outside - second.max() + 0.5)
    scores[beam] = second
    return scores


def _unwritable(request: Request, scene: Scene) -> Scores:
    return np.array([float(request.field and item.tag not in FIELD_TAGS) for item in scene.items])


def _as_listed(item: Item) -> Listed:
    return Listed(item.tag, item.label, item.element.text, item.box)
