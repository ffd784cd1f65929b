"""Sets the thresholds on some held-back sets, and measures the model on the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from deskhand_parsers.icons.crop import surroundings, tile
from deskhand_parsers.icons.namer import SEPARATOR, Chances, Look, Vocabulary, split
from deskhand_parsers.screen import Pixels
from training.icons import samples
from training.icons.harvested import app_screens, named_icons, plain
from training.icons.library import OTHER, Icon, concepts
from training.icons.texts import Texts

TILES_PER_CONCEPT = 8
TILES_PER_RISKY_CONCEPT = 40
OTHER_TILES = 400
LEAST_PRECISION = 0.95
MAX_RISKY_MISSED = 0.01
FEWEST_ON_A_SCREEN = 8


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
    truths, tiles = zip(*(pair for pair in shown if pair[1] is not None), strict=True)
    return Trial(list(truths), _answers(network, tiles)[0])


def _answers(network: Any, tiles: Sequence[Pixels]) -> tuple[Chances, Look]:
    with torch.inference_mode():
        return split(torch.cat([network(b) for b in torch.from_numpy(np.stack(tiles)).split(256)]).numpy())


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
        for percent in range(70, 100, 2)
        for risk in (0.01, 0.02, 0.05)
        for vocabulary in [replace(cautious, least_chance=percent / 100, most_risk=risk)]
    ]
    allowed = [
        s for s in scored if s[0].precision >= LEAST_PRECISION and s[0].risky_missed <= MAX_RISKY_MISSED
    ]
    if not allowed:
        raise SystemExit("The model is not precise enough at any threshold. Train it for longer.")
    return max(allowed, key=lambda pair: pair[0].coverage)[1]


@dataclass(frozen=True)
class Question:
    """A button's name, to be found among the icons of its screen."""

    app: str
    words: str
    tiles: list[Pixels]
    right: list[bool]


def questions(harvest: Path) -> list[Question]:
    """One for each name of each held-out app, on the screen where it has the most rivals."""
    # Buttons only: a menu entry has its caption, and its icon is often just a tick or a radio mark.
    crowded = [
        ([pair for pair in named_icons(screen) if pair[1].role == "button"], screen)
        for screen in app_screens(harvest, "validation")
    ]
    found: dict[tuple[str, str], Question] = {}
    for icons, screen in sorted(crowded, key=lambda pair: -len(pair[0])):
        names = [plain(control.name or control.description) for _, control in icons]
        if len(set(names)) < FEWEST_ON_A_SCREEN or all((screen.app, name) in found for name in names):
            continue
        image = screen.image()
        cut = [
            (name, tile(surroundings(image, icon.box))) for name, (icon, _) in zip(names, icons, strict=True)
        ]
        tiles = [square for _, square in cut if square is not None]
        names = [name for name, square in cut if square is not None]
        for name in names:
            found.setdefault(
                (screen.app, name), Question(screen.app, name, tiles, [n == name for n in names])
            )
    return list(found.values())


def right_first(
    network: Any, vocabulary: Vocabulary, asked: list[Question], texts: Texts
) -> tuple[float, float]:
    """How often the right icon is nearest to the words: by its look, and by its guessed names alone."""
    by_look, by_name = [], []
    names = [name for concept in vocabulary.concepts for name in concept.split(SEPARATOR)]
    vectors = dict(zip(names, texts.vectors(names), strict=True))
    for question, words in zip(asked, texts.vectors(question.words for question in asked), strict=True):
        chances, looks = _answers(network, question.tiles)
        guesses = [guess.split(SEPARATOR) if guess else [] for guess in vocabulary.names(chances)]
        nearness = [max((vectors[name] @ words for name in guess), default=-1) for guess in guesses]
        by_look.append(question.right[(looks @ words).argmax()])
        by_name.append(question.right[np.argmax(nearness)])
    return float(np.mean(by_look)), float(np.mean(by_name))
