"""Ranking by likeness: cheap scores choose a beam of regions, then the element stage reads its members."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.checkpoints import PURPOSES, SCORER
from deskhand.ranking.features import Evidence, already_used
from deskhand.ranking.meanings import Scores
from deskhand.ranking.models import Embedder
from deskhand.ranking.priors import with_priors
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.purposes import Purposes
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Item, Scene
from deskhand_parsers.screen import FIELD_TAGS, Region

MARGIN = 0.25
"""In logits: by how much the reranker must prefer another item to overrule the first choice."""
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


@dataclass(frozen=True)
class Net:
    """A linear model beside one hidden layer. Its scores are logits against "none of these", which has 0."""

    names: NDArray[np.str_]
    direct: Scores
    inner: Scores
    offsets: Scores
    outer: Scores
    bias: Scores

    def __call__(self, features: Mapping[str, Scores]) -> Scores:
        table = np.array([features[name] for name in self.names]).T
        hidden = np.tanh(table @ self.inner + self.offsets)
        return np.asarray(table @ self.direct + hidden @ self.outer + self.bias)


@dataclass(frozen=True)
class Scorer:
    first: Net
    """Scores every item by its cheap features."""
    goal: Net
    """The same where the words are a whole goal, in which much is not about the next step."""
    reranker: Net
    """Corrects the scores of a beam."""
    calibration: Net
    """The logit of the chance that the best item is right."""

    @classmethod
    def load(cls, path: Path) -> Scorer:
        with np.load(path) as file:
            return cls(*(Net(*(file[f"{n.name}.{p.name}"] for p in fields(Net))) for n in fields(cls)))

    def save(self, path: Path) -> None:
        parts = {f"{n}.{p}": array for n, net in vars(self).items() for p, array in vars(net).items()}
        np.savez_compressed(path, **parts)

    def confidence(self, scores: Scores, features: Mapping[str, Scores]) -> float:
        logit = float(self.calibration(lead_features(scores, features))[0])
        return 0.5 + 0.5 * float(np.tanh(logit / 2))


def overruled(first: Scores, second: Scores) -> Scores:
    """The second scores, unless they prefer another item only narrowly: then the two change places."""
    scores, ours, theirs = second.copy(), int(first.argmax()), int(second.argmax())
    if second[theirs] - second[ours] < MARGIN:
        scores[[ours, theirs]] = second[[theirs, ours]]
    return scores


def lead_features(scores: Scores, features: Mapping[str, Scores]) -> dict[str, Scores]:
    """How far the best item leads the others and "none of these"."""
    best = int(scores.argmax())
    rest = np.logaddexp.reduce([0.0, *np.delete(scores, best)])
    # Not "said for it": the calibration sees only new words, so it would learn to distrust familiar ones.
    names = ("purpose behind any", "standard", "name shared", "is text")
    kept = {name: features[name][[best]] for name in names}
    return kept | {"lead": np.array([scores[best] - rest]), "score": scores[[best]]}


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
        published: PublishedScorer | None = None,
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
        first = with_priors(learnt, evidence)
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
        # The calibration knows nothing of the priors, so they may change the order but add no confidence.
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
    """Yields ever wider beams of items, from the regions whose members together score best."""
    members: dict[Region | None, list[int]] = {}
    for index, item in enumerate(scene.items):
        members.setdefault(next(iter(item.regions), None), []).append(index)
    regions = sorted(members.values(), key=lambda indices: -np.logaddexp.reduce(scores[indices]))
    for max_regions, max_elements in sizes:
        beam = {int(scores.argmax()), *(index for indices in regions[:max_regions] for index in indices)}
        yield sorted(beam, key=lambda index: (-scores[index], index))[:max_elements]


def with_beam(first: Scores, beam: list[int], second: Scores) -> Scores:
    """Puts the beam's new scores among the first ones, so that an item that wasn't read can't win."""
    outside = np.delete(first, beam).max(initial=-np.inf)
    scores = first - max(0.0, outside - second.max() + 0.5)
    scores[beam] = second
    return scores


def _unwritable(request: Request, scene: Scene) -> Scores:
    return np.array([float(request.field and item.tag not in FIELD_TAGS) for item in scene.items])


def _as_listed(item: Item) -> Listed:
    return Listed(item.tag, item.label, item.element.text, item.box)
