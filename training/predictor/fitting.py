"""Fits the predictor's layers, and then the map that gives words a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from deskhand.ranking.predictor import CHANNELS, Floats, Predictor, pooled
from training.icons.texts import Texts
from training.predictor.clicks import RIVALS, Click

HIDDEN = 48
STEPS, BATCH, PEAK_RATE = 1200, 16, 0.01
CONTRAST = 0.3
"""The weight of telling the true next screen from others, beside that of being near it."""
RIDGE = 3.0
FOLDS = 4
WEIGHTS_TRIED = np.arange(0, 4, 0.25, dtype=np.float32)


def fit(clicks: Sequence[Click], texts: Texts) -> Predictor:
    effects = np.array([click.effect for click in clicks])
    usual = np.stack([effects.mean(0), effects.std(0)])
    first, second, last = _layers(clicks)
    predictor = Predictor(first, second, last, usual, np.empty(0, np.float32), np.array(0, np.float32))
    named = [click for click in clicks if click.words and len(click.controls) > RIVALS]
    words = texts.vectors(click.words for click in named)
    wanted = (np.array([click.effect for click in named]) - usual[0]) / usual[1]
    # The weight is chosen on apps whose words the map hasn't seen, or it would be trusted too much.
    folds = np.unique([click.app for click in named], return_inverse=True)[1] % FOLDS
    unseen = [replace(predictor, target=_ridge(words[folds != f], wanted[folds != f])) for f in range(FOLDS)]
    cases = zip(folds, named, words, strict=True)
    cosines = np.array([agreements(unseen[fold], click, vector) for fold, click, vector in cases])
    losses = [np.mean(np.logaddexp.reduce(w * cosines, axis=1) - w * cosines[:, 0]) for w in WEIGHTS_TRIED]
    return replace(predictor, target=_ridge(words, wanted), weight=WEIGHTS_TRIED[np.argmin(losses)])


def agreements(predictor: Predictor, click: Click, words: Floats) -> Floats:
    """For each of the click's controls, the clicked one first."""
    effects = [
        pooled(predictor.predict(click.before, conditions) - click.before, box, click.size)
        for box, conditions in click.controls
    ]
    return predictor.agreement(np.array(effects), words)


def _ridge(words: Floats, wanted: Floats) -> Floats:
    rows = np.pad(words, ((0, 0), (0, 1)), constant_values=1)
    return np.linalg.solve(rows.T @ rows + RIDGE * np.eye(rows.shape[1]), rows.T @ wanted).astype(np.float32)


def _layers(clicks: Sequence[Click]) -> list[Floats]:
    torch.manual_seed(0)
    rng, clicks = Random(0), [click for click in clicks if click.others]
    layers = [
        torch.nn.Linear(*s) for s in pairwise([clicks[0].conditions.shape[1], HIDDEN, HIDDEN, 1 + CHANNELS])
    ]
    optimiser = torch.optim.AdamW(
        [weight for layer in layers for weight in layer.parameters()], weight_decay=0.1
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=STEPS)
    for _ in range(STEPS):
        batch = rng.choices(clicks, k=BATCH)
        before, conditions = _tensor([c.before for c in batch]), _tensor([c.conditions for c in batch])
        choices = _tensor([[c.after, *rng.choices(c.others, k=RIVALS)] for c in batch])
        gate, content = layers[2](layers[1](layers[0](conditions).relu()).relu()).split([1, CHANNELS], -1)
        predicted = before + (0.5 + 0.5 * gate.tanh()) * (content - before)
        # As logarithms, so that a tick that appears counts as much as a dialog that opens.
        distances = ((choices - predicted[:, None]).square().mean((2, 3)) + 1e-6).log()
        contrast = functional.cross_entropy(-4 * distances, torch.zeros(BATCH, dtype=torch.long))
        optimiser.zero_grad()
        (CONTRAST * contrast + (1 - CONTRAST) * distances[:, 0].mean()).backward()
        optimiser.step()
        schedule.step()
    return [torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy() for layer in layers]


def _tensor(rows: Sequence[Any]) -> Any:
    return torch.from_numpy(np.array(rows))
