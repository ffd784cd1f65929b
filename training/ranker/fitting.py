"""Fits one of the small networks with a listwise loss."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from deskhand.ranking.features import HEARD, READ
from deskhand.ranking.layout import Scores
from deskhand.ranking.stages import Net

BATCH = 64


@dataclass(frozen=True)
class Choice:
    """Some rows of a table, of which some or none are right."""

    table: NDArray[np.float16]
    right: NDArray[np.bool_]
    weight: float = 1.0
    counts: Scores | float = 1.0
    """How many rows each stands for, where the unlikely ones are only a sample."""


def fit(
    names: Sequence[str],
    choices: Sequence[Choice],
    *,
    hidden: Sequence[int],
    epochs: int,
    rate: float,
    decay: float,
    dropout: float = 0,
    seed: int = 0,
) -> Net:
    torch.manual_seed(seed)
    random, steps = Random(seed), 1 + epochs * len(choices) // BATCH
    sample = np.concatenate([choice.table for choice in choices[:: 1 + len(choices) // 2000]]).astype(
        np.float32
    )
    # A rare flag must not be blown up by its small spread.
    mean, spread = torch.tensor(sample.mean(0)), torch.tensor(sample.std(0).clip(0.2))
    # The daemon also scores before it has read any name, and with other embedders than ours.
    masks = torch.tensor(
        [[not name.startswith(hidden) for name in names] for hidden in ((), READ, (READ, HEARD))]
    )
    layers = [torch.nn.Linear(*sizes) for sizes in pairwise([len(names), *hidden, 1])]
    optimiser = torch.optim.AdamW(
        [p for layer in layers for p in layer.parameters()], rate, weight_decay=decay
    )
    order = [choice for _ in range(epochs + 1) for choice in random.sample(choices, len(choices))]
    for step in range(steps):
        batch = order[step * BATCH : (step + 1) * BATCH]
        owner = torch.arange(len(batch)).repeat_interleave(torch.tensor([len(c.right) for c in batch]))
        shown = masks[random.choices(range(3), [7, 2, 1], k=len(batch))][owner]
        rows = (
            torch.from_numpy(np.concatenate([choice.table for choice in batch])).float() * shown - mean
        ) / spread
        for depth, layer in enumerate(layers):
            rows = layer(functional.dropout(rows.relu(), dropout) if depth else rows)
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
        _loss(rows[:, 0], owner, batch).backward()
        optimiser.step()
        optimiser.zero_grad()
    layers[0].weight.data /= spread
    layers[0].bias.data -= layers[0].weight.data @ mean
    return Net(
        list(names), [torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy() for layer in layers]
    )


def averaged(nets: Sequence[Net]) -> Net:
    """One network that has the others side by side, and gives the mean of their logits."""
    first, *middle, last = zip(*(net.layers for net in nets), strict=True)
    layers = [np.hstack(first)]
    for own in middle:
        weights = torch.block_diag(*(torch.from_numpy(layer[:-1]) for layer in own)).numpy()
        layers.append(np.vstack([weights, np.hstack([layer[-1] for layer in own])]))
    bias = np.sum([layer[-1] for layer in last], 0)
    return Net(nets[0].names, [*layers, np.vstack([*(layer[:-1] for layer in last), bias]) / len(nets)])


def _loss(scores: Any, owner: Any, batch: Sequence[Choice]) -> Any:
    """The odds of the right rows, or of "none of these", against those of all."""
    odds, right = (
        scores.clamp(-40, 40).exp(),
        torch.from_numpy(np.concatenate([choice.right for choice in batch])),
    )
    counts = np.concatenate([np.broadcast_to(choice.counts, len(choice.right)) for choice in batch])
    odds = odds * torch.from_numpy(counts).float()
    absent = torch.tensor([float(not choice.right.any()) for choice in batch])
    chances = absent.index_add(0, owner, odds * right) / torch.ones_like(absent).index_add(0, owner, odds)
    return -(chances.log() * torch.tensor([choice.weight for choice in batch])).mean()
