"""Ranking by likeness: cheap scores choose a beam of regions, whose best members the embedder then reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from deskhand.ranking.checkpoints import SCORER
from deskhand.ranking.features import Evidence
from deskhand.ranking.goals import GoalEvidence, already_used
from deskhand.ranking.layout import Scores
from deskhand.ranking.models import Embedder
from deskhand.ranking.predictor import Predictor
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.purposes import purposes
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Item, Scene
from deskhand_parsers.screen import FIELD_TAGS, Pixels, Region

Beams = Sequence[tuple[int, int]]

BEAMS: Beams = ((4, 10), (16, 28))
"""The regions, and the elements within them, that are read at first and after widening."""
LIST_BEAM: Beams = ((1, 40),)
PUBLISHED_BEAM: Beams = ((12, 50),)  # as many as Julia-1's author advises
FORESEEN = 5  # how many of the best the predictor looks at
# All scores are logits against "none of these".
CONVINCING = 2.0
ALREADY_USED = 1.0
NOT_A_FIELD = 8.0
OTHER_EMBEDDER = 6.0  # what a cosine of another embedder counts for


@dataclass(frozen=True)
class Net:
    """A perceptron that gives a logit for each row of a table."""

    names: Sequence[str]
    """Of the table's columns."""
    layers: Sequence[Scores]
    """Each has its bias as its last row."""

    def __call__(self, table: Scores) -> Scores:
        for depth, layer in enumerate(self.layers):
            table = np.einsum("ij,jk->ik", table.clip(0) if depth else table, layer[:-1]) + layer[-1]
        return table[:, 0]

    @classmethod
    def read(cls, file: Mapping[str, Any], name: str) -> Net:
        keys = takewhile(file.__contains__, (f"{name}.{depth}" for depth in count()))
        return cls(file[f"{name}.names"].tolist(), [file[key] for key in keys])


@dataclass(frozen=True)
class Scorer:
    step: Net
    """Scores the rows of `Evidence`."""
    goal: Net
    """Scores those of `GoalEvidence`."""
    calibration: Net
    """The logit of the chance that the best item is right."""

    @classmethod
    def load(cls, path: Path) -> Scorer:
        with np.load(path) as file:
            return cls(*(Net.read(file, name) for name in ("step", "goal", "calibration")))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {f"{name}.names": net.names for name, net in vars(self).items()}
        arrays |= {
            f"{name}.{at}": layer for name, net in vars(self).items() for at, layer in enumerate(net.layers)
        }
        np.savez_compressed(path, **arrays)


@dataclass(frozen=True)
class Scored:
    scores: Scores
    confidence: float | None
    """The chance that the best is right. None where the calibration can't tell."""
    evidence: Evidence
    row: int
    """The row of the evidence that speaks most for the best item."""


class Stages:
    def __init__(
        self, embedder: Embedder, published: PublishedScorer | None = None, beams: Beams = BEAMS
    ) -> None:
        self.embedder, self._published, self._beams = embedder, published, beams
        self.scorer = Scorer.load(SCORER)

    def keep_standard_names(self) -> None:
        """They are half of a new menu's, and embedding those takes as long as reading them."""
        if self.embedder.adapted:
            self.embedder.keep(sorted(set(purposes().names)))

    def run(self, request: Request, scene: Scene, listed: Sequence[Listed] = ()) -> Scored:
        net, kind = (self.scorer.goal, GoalEvidence) if request.is_goal else (self.scorer.step, Evidence)
        evidence = kind(request, scene, self.embedder if self.embedder.adapted else None)
        unwritable = NOT_A_FIELD * np.array(
            [request.field and item.tag not in FIELD_TAGS for item in scene.items]
        )
        barred = unwritable + ALREADY_USED * already_used(scene, () if request.is_goal else request.history)
        rows = net(evidence.table(net.names))
        scores = first = by_item(rows, evidence.owners) - barred
        confidence = None
        if self._published:
            beam = next(beams_of(scene, first, PUBLISHED_BEAM))
            candidates = [listed[index] if listed else _as_listed(scene.items[index]) for index in beam]
            logits = (
                np.array(self._published.score(request.text, request.history, candidates)) - unwritable[beam]
            )
            # Its logits have no fixed zero, so the first stage still says whether anything fits at all.
            scores = with_beam(first, beam, logits - logits.max() + first.max())
        elif not self.embedder.adapted:
            beam = next(beams_of(scene, first, self._beams[-1:]))
            cosines = evidence.cosines(self.embedder, [request.gist.lower()], beam)[0, beam]
            scores = with_beam(first, beam, first[beam] + OTHER_EMBEDDER * (cosines - cosines.max()))
        else:
            for beam in beams_of(scene, first, LIST_BEAM if request.listed else self._beams):
                rows = net(evidence.table(net.names, beam))
                scores = with_beam(first, beam, (by_item(rows, evidence.owners) - barred)[beam])
                if scores.max() >= CONVINCING:
                    break
            confidence = chance(float(self.scorer.calibration(lead_features(scores, scene))[0]))
        own = np.flatnonzero(evidence.owners == scores.argmax())
        return Scored(scores, confidence, evidence, int(own[rows[own].argmax()]))

    def foreseen(self, scored: Scored, predictor: Predictor, image: Pixels) -> Scored:
        """Adds to the best few scores how well each click's predicted effect fits the words."""
        if not self.embedder.adapted:
            return scored
        best, items = np.argsort(-scored.scores)[:FORESEEN].tolist(), scored.evidence.scene.items
        words = purposes().unadapted(self.embedder.vectors([scored.evidence.request.gist.lower()])[0])
        added = predictor.scores(image, [items[index].element for index in best], words)
        scores = with_beam(scored.scores, best, scored.scores[best] + added)
        # The calibration knows nothing of the predictor, so that may change the order but add no confidence.
        return replace(
            scored, scores=scores, confidence=scored.confidence if scores.argmax() == best[0] else None
        )


def by_item(rows: Scores, owners: Any) -> Scores:
    """Adds up the odds of each item's rows."""
    scores = np.full(owners.max() + 1, -np.inf, np.float32)
    np.logaddexp.at(scores, owners, rows)
    return scores


def chance(logit: float) -> float:
    return 0.5 + 0.5 * float(np.tanh(logit / 2))


LEAD_FEATURES = ("lead", "score", "is guessed", "is in a menu")


def lead_features(scores: Scores, scene: Scene) -> Scores:
    """A row of LEAD_FEATURES for the best item. An icon and a menu's entry of one name are no rivals."""
    best = scene.items[int(scores.argmax())]
    same = [
        item is best or (item.tag != best.tag and item.tag != "text" and any(map(item.match, best.names[:1])))
        for item in scene.items
    ]
    lead = np.logaddexp.reduce(scores[same]) - np.logaddexp.reduce([0.0, *scores[np.invert(same)]])
    return np.array([[lead, scores.max(), best.guessed, best.tag == "menuitem"]], np.float32)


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
    scores = np.minimum(first, second.max() - 0.5 - 0.01 * (first.max() - first))
    scores[beam] = second
    return np.asarray(scores)


def _as_listed(item: Item) -> Listed:
    return Listed(item.tag, item.label, item.element.text, item.box)
