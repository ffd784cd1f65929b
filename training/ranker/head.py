"""Trains a small network over the embedder's vectors, which draws together what is said for one control."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from deskhand.ranking.lexicon import Rows
from deskhand.ranking.purposes import Head

HIDDEN, DIMENSIONS = 256, 160
STEPS, ACTIONS, HELPS = 500, 200, 56  # and the pairs of each kind in a step
NOISE, DROPOUT = 0.03, 0.2
SHARPNESS = 14.0
_INPUT_SCALE, _CHANGE_SCALE = 10.0, 0.3  # a unit vector's numbers are too small for a layer's usual start


def trained_head(actions: Sequence[Rows], names: Rows, helps: Rows) -> Head:
    """Takes the vectors of all that is said for each action, and those of captions with their help texts."""
    torch.manual_seed(0)
    said, counts = torch.tensor(np.concatenate(actions)), torch.tensor(list(map(len, actions)))
    starts, pairs = counts.cumsum(0) - counts, torch.tensor(np.stack([helps, names]))
    axes = torch.tensor(_whitened(actions, names - helps), requires_grad=True)
    widen, narrow = torch.nn.Linear(len(axes), HIDDEN), torch.nn.Linear(HIDDEN, DIMENSIONS, bias=False)
    narrow.weight.data *= 0
    optimiser = torch.optim.AdamW([axes, *widen.parameters(), narrow.weight], 1e-3, weight_decay=0.05)
    for _ in range(STEPS):
        drawn = torch.randperm(len(actions))[:ACTIONS]
        two = said[starts[drawn] + (torch.rand(2, len(drawn)) * counts[drawn]).long()]
        rows = torch.cat([two, pairs[:, torch.randint(len(names), (HELPS,))]], 1)
        rows = rows + NOISE * torch.randn_like(rows)
        change = narrow(functional.dropout(widen(_INPUT_SCALE * rows).relu(), DROPOUT))
        one, other = functional.normalize(rows @ axes + _CHANGE_SCALE * change, dim=-1)
        optimiser.zero_grad()
        functional.cross_entropy(SHARPNESS * one @ other.T, torch.arange(len(one))).backward()
        optimiser.step()
    parts = axes.T, _INPUT_SCALE * widen.weight, widen.bias, _CHANGE_SCALE * narrow.weight
    return Head(*(part.detach().numpy() for part in parts))


def _whitened(actions: Sequence[Rows], differences: Rows) -> Rows:
    """The main axes, once those along which one control's sayings differ have been shrunk."""
    said, within = np.concatenate(actions), np.concatenate([own - own.mean(0) for own in actions])
    spread = within.T @ within / len(within) + differences.T @ differences / (2 * len(differences))
    sizes, axes = np.linalg.eigh(spread)
    axes = axes / np.sqrt(sizes + sizes.mean())
    axes = axes @ np.linalg.eigh((said @ axes).T @ (said @ axes))[1][:, -DIMENSIONS:]
    return np.asarray(axes / np.linalg.norm(said @ axes, axis=1).mean(), np.float32)
