"""Trains the first scorer, the reranker and the calibration, each on what the one before has not seen."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from deskhand.ranking.features import Evidence
from deskhand.ranking.meanings import Scores
from deskhand.ranking.stages import BEAMS, Net, Scorer, beams_of, lead_features, overruled, with_beam
from deskhand.ranking.vetoes import is_vetoed
from training.ranker.cases import FAMILIAR, Case
from training.ranker.fitting import Choice, fit

FOLDS = 3
OTHER_KIND = 0.1  # the weight of a single step for the scorer of goals
MAX_ITEMS = 20  # of a case; of those that fit worse, a sample is enough


@dataclass(frozen=True)
class Outcome:
    """Of one case, by networks that were fitted without it."""

    source: str
    present: bool
    first_right: bool
    right: bool
    confidence: float
    by_meaning: bool
    """Whether the words are new, and `locate` would go by this confidence, and not by a literal match."""
    doubtful: bool


def train_scorer(cases: Sequence[Case], evidence: Sequence[Evidence]) -> tuple[Scorer, list[Outcome]]:
    folds = [zlib.crc32(case.family.encode()) % FOLDS for case in cases]
    pairs = list(zip(cases, evidence, strict=True))

    lists = [(_first_choice(case, each), case.request.is_goal) for case, each in pairs]
    steps = [replace(choice, weight=float(not is_goal)) for choice, is_goal in lists]
    goals = [replace(choice, weight=1 if is_goal else OTHER_KIND) for choice, is_goal in lists]
    first, for_steps = _cross_fitted(steps, folds, hidden=12, decay=1.5e-2)
    goal, for_goals = _cross_fitted(goals, folds, hidden=12, decay=1e-2)
    firsts = [
        (for_goals if each.request.is_goal else for_steps)[place](each.cheap)
        for place, each in enumerate(evidence)
    ]

    beams = [next(beams_of(case.scene, scores, BEAMS)) for case, scores in zip(cases, firsts, strict=True)]
    choices = [
        _beam_choice(*pair, scores, beam) for pair, scores, beam in zip(pairs, firsts, beams, strict=True)
    ]
    reranker, others = _cross_fitted(choices, folds, hidden=6, decay=2e-2)
    seconds = [
        with_beam(scores, beam, overruled(choice.start, choice.start + net(choice.features)))
        for scores, beam, choice, net in zip(firsts, beams, choices, others, strict=True)
    ]

    hits = [int(scores.argmax()) in case.right for case, scores in zip(cases, seconds, strict=True)]
    by_meaning = [
        not (case.source == FAMILIAR or each.request.listed or (each.literal and each.literal.sure))
        for case, each in pairs
    ]
    leads = [
        Choice(lead_features(scores, each.cheap), np.zeros(1), [0] if hit else [], float(counts))
        for scores, each, hit, counts in zip(seconds, evidence, hits, by_meaning, strict=True)
    ]
    calibration, others = _cross_fitted(leads, folds, hidden=0, decay=1e-4)
    outcomes = [
        Outcome(
            case.source,
            bool(case.right),
            int(firsts[place].argmax()) in case.right,
            hits[place],
            Scorer(first, goal, reranker, others[place]).confidence(seconds[place], each.cheap),
            by_meaning[place],
            is_vetoed(each, int(seconds[place].argmax())),
        )
        for place, (case, each) in enumerate(pairs)
    ]
    return Scorer(first, goal, reranker, calibration), outcomes


def _cross_fitted(
    choices: Sequence[Choice], folds: Sequence[int], *, hidden: int, decay: float
) -> tuple[Net, list[Net]]:
    """The network fitted to all, and for each choice one that was fitted without its fold."""
    nets = [
        fit(
            [c for c, own in zip(choices, folds, strict=True) if own != fold and c.weight],
            hidden=hidden,
            decay=decay,
        )
        for fold in range(FOLDS + 1)
    ]
    return nets[FOLDS], [nets[fold] for fold in folds]


def _first_choice(case: Case, evidence: Evidence) -> Choice:
    promise = evidence.fits + evidence.cheap["purpose"] + evidence.cheap["counted"]
    order = np.argsort(-promise).tolist()
    kept = sorted({*case.right, *order[:MAX_ITEMS], *order[MAX_ITEMS::5]})
    features = {name: column[kept] for name, column in evidence.cheap.items()}
    right = [place for place, index in enumerate(kept) if index in case.right]
    return Choice(features, np.zeros(len(kept)), right)


def _beam_choice(case: Case, evidence: Evidence, scores: Scores, beam: list[int]) -> Choice:
    right = [place for place, index in enumerate(beam) if index in case.right]
    weight = float(bool(right) or not case.right)  # it can learn nothing where the beam lost the answer
    return Choice(evidence.close(beam), scores[beam], right, weight)
