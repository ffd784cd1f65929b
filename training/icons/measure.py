"""Sets the thresholds on some held-back sets, and measures the model on the others."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
import torch

from deskhand_parsers.icons.namer import SEPARATOR, Chances, Vocabulary
from training.icons import samples
from training.icons.library import OTHER, Icon, concepts

TILES_PER_CONCEPT = 8
TILES_PER_RISKY_CONCEPT = 40
OTHER_TILES = 400
LEAST_PRECISION = 0.95
MAX_RISKY_MISSED = 0.01


@dataclass(frozen=True)
class Trial:
    truths: list[str]
    chances: Chances


@dataclass(frozen=True)
class Figures:
    coverage: float
    """Of icons in the vocabulary, those named."""
    precision: float
    """Of those, the ones whose first name is one of their concept's."""
    others_named: float
    """Of icons outside the vocabulary."""
    risky_missed: float
    """Of icons that delete or pay, those given only harmless names."""

    def __str__(self) -> str:
        return ", ".join(f"{name.replace('_', ' ')} {value:.1%}" for name, value in vars(self).items())


def cautious_vocabulary() -> Vocabulary:
    return Vocabulary(concepts().labels, concepts().risky, least_chance=0.99, most_risk=0.002)


def trial(network: Any, sets: list[list[Icon]]) -> Trial:
    """Each concept of each set counts alike, in the themes, states and boxes of training."""
    rng, vocabulary, shown = Random(0), cautious_vocabulary(), []
    for icons in sets:
        groups: dict[str, list[Icon]] = defaultdict(list)
        for icon in icons:
            groups[vocabulary.concepts[icon.concept]].append(icon)
        for concept, group in groups.items():
            count = TILES_PER_RISKY_CONCEPT if vocabulary.is_risky(concept) else TILES_PER_CONCEPT
            picked = rng.choices(group, k=OTHER_TILES if concept == OTHER else count)
            shown += [(concept, samples.shown(rng, icon.pixels)) for icon in picked]
    return _judged(network, shown)


def non_icons_named(network: Any, vocabulary: Vocabulary) -> float:
    rng = Random(1)
    tried = _judged(network, [(OTHER, samples.shown(rng, samples.non_icon(rng))) for _ in range(1000)])
    return float(np.mean([bool(name) for name in vocabulary.names(tried.chances)]))


def _judged(network: Any, shown: list[tuple[str, Any]]) -> Trial:
    truths, tiles = zip(*((truth, tile) for truth, tile in shown if tile is not None), strict=True)
    with torch.inference_mode():
        chances = torch.cat([network(batch) for batch in torch.from_numpy(np.stack(tiles)).split(256)])
    return Trial(list(truths), chances.numpy())


def figures(tried: Trial, vocabulary: Vocabulary) -> Figures:
    pairs = list(zip(tried.truths, vocabulary.names(tried.chances), strict=True))
    known = [(truth, said) for truth, said in pairs if not truth.startswith("(")]
    weights = np.array(
        [TILES_PER_CONCEPT / TILES_PER_RISKY_CONCEPT if vocabulary.is_risky(t) else 1 for t, _ in known]
    )
    named = weights @ [bool(said) for _, said in known]
    right = weights @ [said.split(SEPARATOR)[0] in truth.split(SEPARATOR) for truth, said in known]
    risky = [said for truth, said in pairs if vocabulary.is_risky(truth)]
    return Figures(
        coverage=float(named / weights.sum()),
        precision=float(right / named) if named else 1.0,
        others_named=float(np.mean([bool(said) for truth, said in pairs if truth == OTHER])),
        risky_missed=float(np.mean([bool(said) and not vocabulary.is_risky(said) for said in risky])),
    )


def tuned(tried: Trial) -> Vocabulary:
    """The thresholds that name the most icons within the limits on precision and risk."""
    cautious = cautious_vocabulary()
    scored = [
        (figures(tried, vocabulary), vocabulary)
        for percent in range(50, 100, 5)
        for risk in (0.002, 0.005, 0.01, 0.02, 0.05)
        for vocabulary in [replace(cautious, least_chance=percent / 100, most_risk=risk)]
    ]
    allowed = [
        s for s in scored if s[0].precision >= LEAST_PRECISION and s[0].risky_missed <= MAX_RISKY_MISSED
    ]
    if not allowed:
        raise SystemExit("The model is not precise enough at any threshold. Train it for longer.")
    return max(allowed, key=lambda pair: pair[0].coverage)[1]
