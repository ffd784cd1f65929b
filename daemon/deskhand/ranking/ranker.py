"""The ranker: which control do these words mean, and is that certain?"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal

import numpy as np

from deskhand.core.text import likeness
from deskhand.ranking.checkpoints import checkpoint
from deskhand.ranking.conventions import with_implied_names
from deskhand.ranking.layout import Scores
from deskhand.ranking.literal import Answer, Resolver
from deskhand.ranking.models import Embedder
from deskhand.ranking.paths import path_scorer
from deskhand.ranking.predictor import Predictor
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.request import Request
from deskhand.ranking.results import Candidate, Listed, Ranking, Status
from deskhand.ranking.scene import Scene, scene_of
from deskhand.ranking.stages import Scored, Stages
from deskhand.ranking.vetoes import is_its_sibling, is_vetoed, shares_a_word
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import FIELD_TAGS, Pixels, Screen

MAX_CANDIDATES = 10
MAX_RIVALS = 9
SURE = 0.85  # the confidence from which a match by meaning is found
WORTH_OFFERING = -1.0  # a logit against "none of these"
RIVAL_MARGIN = 2.0
CERTAIN, GUESSED, STRETCHED = 0.97, 0.9, 0.6


class Ranker:
    def __init__(
        self,
        device: Device,
        embedder: str,
        published: str | None = None,
        *,
        lazy: bool = False,
        predictor: bool = False,
    ) -> None:
        """A `lazy` ranker fetches its embedder now, and loads it when words first name no control."""
        scorer = PublishedScorer(published, device) if published else None
        self._predictor = Predictor.load() if predictor else None
        checkpoint(embedder)
        self._load = cache(partial(_load_stages, embedder, device, scorer))
        self._turn = threading.Lock()  # a query may come during a task, and the stages keep caches
        if not lazy:
            self._load()

    @property
    def stages(self) -> Stages:
        return self._load()

    def locate(
        self,
        words: str,
        screen: Screen,
        *,
        history: Sequence[str] = (),
        wants: Literal["any", "field"] = "any",
        meant_in: Screen | None = None,
        image: Pixels | None = None,
    ) -> Ranking:
        """Ranks the screen's controls for the words. A match by meaning is kept to `meant_in`."""
        scene, request = Scene.of(screen), Request(words, history, field=wants == "field")
        if not scene.items:
            return Ranking("not_found", 0.0, ())
        resolver = Resolver(scene)
        answer = resolver.answer(request.readings, field=request.field)
        if answer and answer.sure:
            return _by_name(answer, scene)
        meant = with_implied_names(Scene.of(meant_in) if meant_in and meant_in.elements else scene)
        with self._turn:
            scored = self.stages.run(request, meant)
            if self._predictor and image is not None:
                scored = self.stages.foreseen(scored, self._predictor, image)
            unread = answer is None and scored.evidence.literal is None
            return _by_likeness(scored, hopeless=unread and resolver.lacks_anchor(request.readings))

    def score(self, task: str, history: Sequence[str], candidates: Sequence[Listed]) -> list[float]:
        """A score for each candidate, in their order; higher is better."""
        if not candidates:
            return []
        with self._turn:
            scored = self.stages.run(Request(task, history, listed=True), scene_of(candidates), candidates)
        return [float(score) for score in scored.scores]

    def rank_paths(self, words: str, paths: Sequence[Sequence[str]]) -> list[float]:
        """For each menu path, the chance that the words mean it. What is left of 1 is "none of these"."""
        if not paths:
            return []
        with self._turn:
            return path_scorer().rank(Request(words), paths, self.stages.embedder)


def _load_stages(embedder: str, device: Device, scorer: PublishedScorer | None) -> Stages:
    stages = Stages(Embedder(embedder, device), scorer)
    stages.keep_standard_names()
    return stages


def _by_name(answer: Answer, scene: Scene) -> Ranking:
    """Ranks without a model, since the words settle it. The other candidates follow by spelling."""
    name = next(iter(answer.items[0].names), "")
    others = {
        item: max((likeness(name, own) for own in item.names), default=0.0) * STRETCHED
        for item in scene.items
        if item not in answer.items
    }
    candidates = [Candidate(item.element, 1.0) for item in answer.items]
    candidates += [Candidate(item.element, others[item]) for item in sorted(others, key=lambda i: -others[i])]
    count = len(answer.items)
    status: Status = "found" if count == 1 else "ambiguous"
    confidence = (GUESSED if answer.items[0].guessed else CERTAIN) / count
    rivals = 0 if status == "found" else min(count, MAX_RIVALS)
    return Ranking(status, confidence, tuple(candidates[:MAX_CANDIDATES]), rivals, literal=True)


def _chances(scores: Scores) -> Scores:
    return np.asarray(np.exp(scores - np.logaddexp.reduce([0.0, *scores])))


def _by_likeness(scored: Scored, *, hopeless: bool) -> Ranking:
    loosely = scored.evidence.literal
    scores, request, items = scored.scores, scored.evidence.request, scored.evidence.scene.items
    order = [int(index) for index in np.argsort(-scores, kind="stable")[:MAX_CANDIDATES]]
    chances = _chances(scores)
    candidates = tuple(Candidate(items[index].element, float(chances[index])) for index in order)
    confidence = STRETCHED * candidates[0].score if scored.confidence is None else scored.confidence
    if confidence >= SURE:
        if not is_vetoed(scored):
            return Ranking("found", confidence, candidates)
        confidence = STRETCHED
    # Invoice 1001 is no "did you mean" for Invoice 1004.
    if hopeless or (loosely is None and is_its_sibling(request, items[order[0]])):
        return Ranking("not_found", 0.0, candidates)
    # A nameless icon, or a control of another name than the words give, must be likelier than none.
    is_a_stretch = not items[order[0]].names or (
        request.named and not shares_a_word(request, items[order[0]])
    )
    rivals, is_worth_offering = 0, loosely or scores.max() >= (0 if is_a_stretch else WORTH_OFFERING)
    for index in order[:MAX_RIVALS] if is_worth_offering else ():
        unwritable = request.field and items[index].tag not in FIELD_TAGS
        if unwritable or scores[index] < scores.max() - RIVAL_MARGIN:
            break
        rivals += 1
    return Ranking("ambiguous" if rivals else "not_found", confidence, candidates, rivals)
