"""Fits one of the small networks with a listwise loss."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from deskhand.ranking.meanings import Scores
from deskhand.ranking.stages import Net

STEPS = 150


@dataclass(frozen=True)
class Choice:
    """A list of items, of which some or none are right."""

    features: Mapping[str, Scores]
    start: Scores
    """The scores that the network's own are added to."""
    right: Sequence[int]
    weight: float = 1.0


def fit(choices: Sequence[Choice], *, hidden: int, decay: float) -> Net:
    torch.manual_seed(0)
    names = list(choices[0].features)
    table = np.concatenate([np.array([choice.features[name] for name in names]).T for choice in choices])
    # A rare flag must not be blown up by its small spread.
    mean, spread = table.mean(0), table.std(0).clip(0.15)
    rows = torch.tensor((table - mean) / spread).float()
    start = torch.tensor(np.concatenate([choice.start for choice in choices])).float()
    owner = torch.tensor([place for place, choice in enumerate(choices) for _ in choice.start])
    right = torch.tensor([index in choice.right for choice in choices for index in range(len(choice.start))])
    absent = torch.tensor([float(not choice.right) for choice in choices])
    weights = torch.tensor([choice.weight for choice in choices])

    direct, bias, offsets = (torch.zeros(size, requires_grad=True) for size in (len(names), 1, hidden))
    inner, outer = ((0.1 * torch.randn(size)).requires_grad_() for size in ((len(names), hidden), (hidden,)))
    optimiser = torch.optim.Adam([direct, bias, offsets, inner, outer], 0.06)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.06 * min(1, 3 * (1 - step / STEPS))
        scores = start + rows @ direct + torch.tanh(rows @ inner + offsets) @ outer + bias
        odds = scores.clamp(-40, 40).exp()
        chances = absent.index_add(0, owner, odds * right) / torch.ones_like(absent).index_add(0, owner, odds)
        size = direct.square().sum() + inner.square().sum() + 0.3 * outer.square().sum()
        loss = -(chances.log() * weights).sum() / weights.sum() + decay * size
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    direct, bias, offsets, inner, outer = (
        p.detach().double().numpy() for p in (direct, bias, offsets, inner, outer)
    )
    direct, inner = direct / spread, inner / spread[:, None]
    return Net(np.array(names), direct, inner, offsets - mean @ inner, outer, bias - mean @ direct)
