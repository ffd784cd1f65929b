"""Trains the detector: `python -m training.detector.train PAGES OUTPUT STEPS [START_WEIGHTS]`."""

from __future__ import annotations

import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from deskhand_parsers.detect import grid
from deskhand_parsers.detect.network import build_network
from training.detector import samples
from training.detector.pool import Pool, Spot

BATCH = 16
REPLAYED = 2
"""So many of a batch's hardest spots come again later, and only once, since some are wrongly labelled."""
SIZES = [(256, 192), (256, 160), (320, 128), (192, 224)]
PEAK_RATE = 0.007
STEPS_BETWEEN_SAVES = 100


def losses(cells: Any, wanted: Any, incomplete: Any) -> Any:
    """Each crop's losses for presence, edges, kind and state.

    Trees leave controls out. So in an `incomplete` crop, a sure answer far from any label costs little.
    """
    entropy = functional.binary_cross_entropy_with_logits
    weight, present = wanted[:, :, samples.WEIGHT], wanted[:, :, samples.PRESENT]
    total = weight.sum() + 1
    emphasis = wanted[:, :, samples.COUNTS] * torch.where(present > 0, weight + 0.4, 0.7)
    unlabelled = incomplete[:, None, None, None] & (functional.max_pool2d(present, 3, 1, 1) == 0)
    emphasis = emphasis * (1 - 0.85 * unlabelled * cells[:, :, grid.PRESENCE].detach().sigmoid())
    presence = entropy(cells[:, :, grid.PRESENCE], present, emphasis, reduction="none").sum((1, 2, 3))
    held = (weight > 0).nonzero(as_tuple=True)
    said, truth, weight = cells.movedim(2, -1)[held], wanted.movedim(2, -1)[held], weight[held]
    distances = truth[:, grid.EDGES]
    # An edge is placed by the cells near it, so only they need to be exact.
    error = functional.smooth_l1_loss(said[:, grid.EDGES], distances, reduction="none", beta=0.1)
    edges = (error / (0.5 + 0.4 * distances.abs())).sum(1)
    scores = said[:, grid.FIRST_KIND : grid.DISABLED]
    kind = functional.cross_entropy(scores, truth[:, samples.KIND].long(), reduction="none")
    states = truth[:, samples.IS_DISABLED : samples.IS_CHECKED + 1]
    state = entropy(said[:, grid.DISABLED :], states, reduction="none") @ torch.tensor([2.5, 2.0])
    own = torch.stack([0.85 * edges, 0.7 * kind, state], 1) * weight[:, None]
    return (
        torch.cat([1.2 * presence[:, None], own.new_zeros(len(cells), 3).index_add(0, held[0], own)], 1)
        / total
    )


class Muon:
    """Momentum with orthogonalised updates, which needs far fewer steps than Adam.

    torch's and ultralytics' versions work in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, kernels: list[Any]) -> None:
        self._kernels = [(kernel, torch.zeros_like(kernel)) for kernel in kernels]

    def step(self, rate: float) -> None:
        for kernel, momentum in self._kernels:
            if kernel.grad is None:
                continue
            momentum.mul_(0.9).add_(kernel.grad)
            update = (kernel.grad + 0.9 * momentum).flatten(1)
            update /= update.norm() + 1e-7
            for _ in range(4):
                square = update @ update.T
                update = 3.4445 * update + (-4.775 * square + 2.0315 * square @ square) @ update
            kernel.data.mul_(1 - 0.03 * rate).sub_(update.view(kernel.shape), alpha=rate)


def _batch(rng: Random, pool: Pool, again: list[Spot]) -> tuple[list[Spot], Any, Any, Any]:
    """The spots that are new in it, the network's inputs, the wanted answers, and which are from apps."""
    size, spots = rng.choice(SIZES), [pool.spot(rng) for _ in range(BATCH - len(again))]
    crops = [samples.crop_at(rng, pool, spot, size) for spot in spots + again]
    inputs = torch.from_numpy(np.stack([cv2.merge(list(grid.features(crop.image))) for crop in crops]))
    wanted = torch.from_numpy(np.stack([samples.targets(crop) for crop in crops]))
    from_apps = torch.tensor([spot.page.name.startswith("apps") for spot in spots + again])
    return spots, inputs.permute(0, 3, 1, 2), wanted, from_apps


def _network(start: Path | None) -> Any:
    network = build_network(start).train().to(memory_format=torch.channels_last)
    for branch in () if start else network.yolo.model[-1].cv3:
        branch[-1].bias.data.fill_(-2)  # most cells show nothing
    for layer in network.modules():
        if isinstance(layer, torch.nn.ReLU):
            layer.inplace = True
    return network


def _save(network: Any, output: Path) -> None:
    partial = output.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in network.yolo.state_dict().items()}, partial)
    partial.chmod(0o644)
    partial.replace(output)


def train(folder: Path, output: Path, steps: int, start: Path | None = None) -> None:
    """Saves a running average of the weights. The rate falls to nothing by the last step."""
    torch.manual_seed(0)
    cv2.setNumThreads(0)
    network = _network(start)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    is_hidden = [weight.ndim == 4 and (weight.shape[0] > 16 or weight.shape[-1] > 1) for weight in weights]
    muon = Muon([weight for weight, hidden in zip(weights, is_hidden, strict=True) if hidden])
    adam = torch.optim.Adam([weight for weight, hidden in zip(weights, is_hidden, strict=True) if not hidden])
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.96), use_buffers=True)
    rng, pool, hard = Random(output.name), Pool(folder), deque[Spot]()
    reader = ThreadPoolExecutor(1)  # so that a step never waits for the disk
    coming, recent = reader.submit(_batch, rng, pool, []), torch.zeros(4)
    for step in range(1, steps + 1):
        rate = PEAK_RATE * min(step / 30, 1, max(0.01, 1.15 * (1 - step / steps)))
        again = [hard.popleft() for _ in range(REPLAYED) if len(hard) > 300]
        spots, inputs, wanted, from_apps = coming.result()
        coming = reader.submit(_batch, rng, pool, again)
        layers = len(grid.LAYERS) - bool(step % 4)  # containers are simple, and take an eighth of the time
        parts = losses(network(inputs, layers), wanted[:, :layers], from_apps)
        network.zero_grad()
        parts.sum().backward()
        adam.param_groups[0]["lr"] = rate / 3
        adam.step()
        muon.step(rate)
        if not step % 5:
            average.update_parameters(network)
        hard += [spots[index] for index in parts[: len(spots)].sum(1).topk(REPLAYED).indices]
        recent += parts.detach().sum(0) / STEPS_BETWEEN_SAVES
        if not step % STEPS_BETWEEN_SAVES:
            _save(average.module, output)
            print(f"Step {step} of {steps}, losses {recent.numpy().round(3)}", flush=True)
            recent.zero_()
    _save(average.module, output)


if __name__ == "__main__":
    train(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), *map(Path, sys.argv[4:]))
