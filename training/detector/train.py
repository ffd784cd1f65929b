"""Trains the detector: `python -m training.detector.train PAGES OUTPUT MINUTES [START_WEIGHTS]`."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from deskhand_parsers.detect import grid
from deskhand_parsers.detect.network import build_network
from training.detector import samples
from training.detector.page import Page

BATCH = 12
PEAK_RATE = 0.012
STEPS_BETWEEN_SAVES = 100


def losses(cells: Any, wanted: Any) -> Any:
    """Presence, edges, kind and state."""
    entropy = functional.binary_cross_entropy_with_logits
    weight, present = wanted[:, :, samples.WEIGHT], wanted[:, :, samples.PRESENT]
    total = weight.sum() + 1
    emphasis = wanted[:, :, samples.COUNTS] * torch.where(present > 0, weight + 0.4, 0.7)
    presence = entropy(cells[:, :, grid.PRESENCE], present, emphasis, reduction="sum")
    held = weight > 0
    said, truth, weight = cells.movedim(2, -1)[held], wanted.movedim(2, -1)[held], weight[held]
    distances = truth[:, grid.EDGES]
    # An edge is placed by the cells near it, so only they need to be exact.
    error = functional.smooth_l1_loss(said[:, grid.EDGES], distances, reduction="none", beta=0.1)
    edges = (error / (0.5 + 0.4 * distances.abs())).sum(1)
    scores = said[:, grid.FIRST_KIND : grid.DISABLED]
    kind = functional.cross_entropy(scores, truth[:, samples.KIND].long(), reduction="none")
    states = truth[:, samples.IS_DISABLED : samples.IS_CHECKED + 1]
    state = entropy(said[:, grid.DISABLED :], states, reduction="none") @ torch.tensor([0.7, 2.0])
    return torch.stack([presence, edges @ weight, 0.8 * kind @ weight, state @ weight]) / total


class Muon:
    """Momentum with orthogonalised updates, which needs far fewer steps than Adam.

    torch's and ultralytics' versions work in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, kernels: list[Any]) -> None:
        self._kernels = [(kernel, torch.zeros_like(kernel)) for kernel in kernels]

    def step(self, rate: float) -> None:
        for kernel, momentum in self._kernels:
            momentum.mul_(0.9).add_(kernel.grad)
            update = (kernel.grad + 0.9 * momentum).flatten(1)
            update /= update.norm() + 1e-7
            for _ in range(4):
                square = update @ update.T
                update = 3.4445 * update + (-4.775 * square + 2.0315 * square @ square) @ update
            kernel.data.mul_(1 - 0.03 * rate).sub_(update.view(kernel.shape), alpha=rate)


def _batch(rng: Random, pages: list[Page]) -> tuple[Any, Any]:
    crops = [samples.random_crop(rng, pages) for _ in range(BATCH)]
    inputs = torch.from_numpy(np.stack([grid.features(crop.image) for crop in crops]))
    wanted = torch.from_numpy(np.stack([samples.targets(crop) for crop in crops]))
    return inputs.contiguous(memory_format=torch.channels_last), wanted


def _save(network: Any, output: Path) -> None:
    partial = output.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in network.yolo.state_dict().items()}, partial)
    partial.chmod(0o644)
    partial.replace(output)


def train(folder: Path, output: Path, minutes: float, start: Path | None = None) -> None:
    """The rate falls to nothing as the time runs out. New pages in `folder` are taken in on the way."""
    torch.manual_seed(0)
    network = build_network(start).train().to(memory_format=torch.channels_last)
    if not start:
        for branch in network.yolo.model[-1].cv3:
            branch[-1].bias.data.fill_(-2)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    is_hidden = [weight.ndim == 4 and (weight.shape[0] > 16 or weight.shape[-1] > 1) for weight in weights]
    muon = Muon([weight for weight, hidden in zip(weights, is_hidden, strict=True) if hidden])
    adam = torch.optim.Adam([weight for weight, hidden in zip(weights, is_hidden, strict=True) if not hidden])
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
    rng, began, step, done = Random(minutes), time.monotonic(), 0, 0.0
    pages: dict[Path, Page] = {}
    while done < 1:
        pages = {path: pages.get(path) or Page.load(path) for path in sorted(folder.glob("*.json"))}
        pool, recent = list(pages.values()), torch.zeros(4)
        for _ in range(STEPS_BETWEEN_SAVES):
            step, done = step + 1, (time.monotonic() - began) / (60 * minutes)
            rate = PEAK_RATE * min(step / 30, 1, max(0.01, 1.25 * (1 - done)))
            inputs, wanted = _batch(rng, pool)
            parts = losses(network(inputs), wanted)
            network.zero_grad()
            parts.sum().backward()
            adam.param_groups[0]["lr"] = rate / 3
            adam.step()
            muon.step(rate)
            average.update_parameters(network)
            recent += parts.detach() / STEPS_BETWEEN_SAVES
        _save(average.module, output)
        print(f"{done:.0%} step {step}, {len(pool)} pages, losses {recent.numpy().round(3)}", flush=True)


if __name__ == "__main__":
    train(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), *map(Path, sys.argv[4:]))
