"""Fits the networks for single steps and for goals, and calibrates them on apps that they have not seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np

from deskhand.ranking.features import HEARD, Evidence
from deskhand.ranking.goals import GoalEvidence
from deskhand.ranking.layout import Scores
from deskhand.ranking.literal import Resolver
from deskhand.ranking.models import Embedder
from deskhand.ranking.stages import LEAD_FEATURES, Net, Stages, chance, lead_features
from deskhand.ranking.vetoes import is_vetoed
from training.ranker.cases import Case
from training.ranker.fitting import Choice, averaged, fit
from training.ranker.precedents import precedents_without

LIKELY, OTHERS = 16, 8  # of a screen's items, those that fit best and a sample of the rest
MEMBERS = 3  # networks whose logits are averaged


class Examples:
    """The rows of many cases. A column is known from the first case that has it."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self._choices: list[Choice] = []

    def add(self, case: Case, evidence: Evidence, random: Random) -> None:
        whole = evidence.blocks[0].features
        terms = (
            "fit",
            "sketch",
            f"{HEARD} purpose",
            f"{HEARD} look",
            f"{HEARD} picture",
            "counted among peers",
            "counted headline",
            "near goal share",
        )
        promise = np.zeros(len(case.scene.items)) + sum(whole.get(term, 0) for term in terms)
        order = np.argsort(-promise).tolist()
        rest = [index for index in order[LIKELY:] if index not in case.right]
        drawn = random.sample(rest, min(OTHERS, len(rest)))
        kept, counts = {*case.right, *order[:LIKELY], *drawn}, np.ones(len(evidence.owners), np.float32)
        counts[drawn] = len(rest) / max(1, len(drawn))
        beam = sorted(kept.union(*(block.items.tolist() for block in evidence.blocks[1:])))
        self.names |= dict.fromkeys(evidence.names())
        rows = np.isin(evidence.owners, list(kept)) | (np.arange(len(evidence.owners)) >= len(order))
        table = evidence.table(list(self.names), beam)[rows].astype(np.float16)
        right = np.isin(evidence.owners[rows], case.right)
        self._choices.append(Choice(table, right, case.weight, counts[rows]))

    def choices(self) -> list[Choice]:
        width = len(self.names)
        return [
            replace(c, table=np.pad(c.table, ((0, 0), (0, width - c.table.shape[1])))) for c in self._choices
        ]


def fit_steps(cases: Iterable[Case], embedder: Embedder) -> Net:
    examples, random = Examples(), Random(0)
    for case in cases:
        if not case.request.history and case.source != "mind2web":
            examples.add(case, Evidence(case.request, case.scene, embedder), random)
    one = partial(fit, list(examples.names), examples.choices(), hidden=(40, 16), epochs=9, rate=4e-3)
    return averaged([one(decay=0.5, dropout=0.1, seed=seed) for seed in range(MEMBERS)])


def fit_goals(cases: Iterable[Case], embedder: Embedder) -> Net:
    """Some wishes look like goals, so those teach it too."""
    examples, random = Examples(), Random(0)
    for case in cases:
        if case.request.is_goal:
            evidence = GoalEvidence(case.request, case.scene, embedder)
            evidence.precedents = precedents_without(case.site)
            examples.add(case, evidence, random)
    one = partial(fit, list(examples.names), examples.choices(), hidden=(24,), epochs=10, rate=5e-3)
    return averaged([one(decay=1.0, dropout=0.3, seed=seed) for seed in range(MEMBERS)])


@dataclass(frozen=True)
class Outcome:
    """Of one case from an app that is held out."""

    source: str
    present: bool
    right: bool
    lead: Scores | None
    """None where the words settle it, and no model is asked."""
    doubtful: bool
    confidence: float = 1.0


def outcome_of(case: Case, stages: Stages) -> Outcome:
    request, present = case.request, case.source != "absent"  # also where the parser missed the target
    answer = Resolver(case.scene).answer(request.readings, field=request.field)
    if answer and answer.sure:
        is_right = case.scene.items.index(answer.items[0]) in case.right
        return Outcome(case.source, present, is_right, None, len(answer.items) > 1)
    scored = stages.run(case.request, case.scene)
    is_right, lead = int(scored.scores.argmax()) in case.right, lead_features(scored.scores, case.scene)
    return Outcome(case.source, present, is_right, lead, is_vetoed(scored))


def calibrated(outcomes: Sequence[Outcome]) -> tuple[Net, list[Outcome]]:
    choices = [Choice(o.lead.astype(np.float16), np.array([o.right])) for o in outcomes if o.lead is not None]
    net = fit(LEAD_FEATURES, choices, hidden=(), epochs=40, rate=0.05, decay=0)
    return net, [
        o if o.lead is None else replace(o, confidence=chance(float(net(o.lead)[0]))) for o in outcomes
    ]
