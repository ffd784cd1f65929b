"""Picks a step's whole action, and judges it as Mind2Web's authors do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from benchmarks.mind2web.operations import ScoredAction, score_actions
from benchmarks.mind2web.reader import Step
from deskhand.language.spans import SpanRanker
from deskhand.ranking.llm import Chooser, option
from deskhand.ranking.scene import scene_of

TOP_K = 50


@dataclass(frozen=True)
class Actor:
    chooser: Chooser | None = None
    top_k: int = TOP_K
    spans: SpanRanker = field(default_factory=SpanRanker)

    def __call__(self, step: Step, scores: Mapping[int, float]) -> ScoredAction:
        """`scores` has the ranker's for each offered candidate, by its place in the step."""
        places = sorted(sorted(scores, key=lambda place: -scores[place])[: self.top_k])
        kept = [step.candidates[place] for place in places]
        options = {index: step.options[place] for index, place in enumerate(places) if place in step.options}
        logits = [scores[place] for place in places]
        actions = score_actions(step.task, step.history, kept, logits, options, self.spans)
        chosen = None
        if self.chooser:
            shown = [option(item.tag, item.element.name) for item in scene_of(kept).items]
            chosen = self.chooser.choose(step.task, step.history, shown)
        best = next(action for action in actions if chosen in (None, action.index))
        return replace(best, index=places[best.index])


def operation_f1(given: str, right: str) -> float:
    """Over the sets of words of "OP value"."""
    ours, theirs = set(given.split()), set(right.split())
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
