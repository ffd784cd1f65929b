"""Trains the icon model on every set that isn't held back."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from itertools import accumulate, count
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn import functional

from deskhand_parsers.icons.crop import SIDE
from deskhand_parsers.icons.network import IconNetwork
from deskhand_parsers.screen import Pixels
from training.detector.train import Muon
from training.icons import samples
from training.icons.library import Icon, concepts
from training.icons.sets import DEBIAN

BATCH = 192
FRESH_PER_STEP = 80  # drawing a tile costs nearly as much as learning from it, so each is used a few times
POOL = 100_000
PEAK_RATE = 0.02
STEPS_BETWEEN_SAVES = 200
NON_ICON_SHARE = 0.035
OTHER_WEIGHT = 22


class Stream:
    """Each set's drawings of a concept count as one, however many sizes and styles it has."""

    def __init__(self, sets: dict[str, list[Icon]]) -> None:
        labels, self._rng = concepts().labels, Random(0)
        self._other = len(labels) - 1
        groups: dict[tuple[str, int], list[Icon]] = defaultdict(list)
        for name, icons in sets.items():
            for icon in icons:
                groups[name, icon.concept].append(icon)
        self._groups = list(groups.values())
        self._weights = list(accumulate(self._weight(*key) for key in groups))
        self._mirrored = [not concepts().handed & set(re.findall(r"\w+", label)) for label in labels]

    def _weight(self, name: str, concept: int) -> float:
        if concept == self._other:
            return OTHER_WEIGHT
        is_risky = not set(concepts().labels[concept].split(" / ")).isdisjoint(concepts().risky)
        return (2.5 if is_risky else 1) * (1.5 if name in DEBIAN else 1)

    def next(self) -> tuple[Pixels, int]:
        rng = self._rng
        while True:
            if rng.random() < NON_ICON_SHARE:
                icon = Icon(self._other, samples.non_icon(rng))
            else:
                icon = rng.choice(rng.choices(self._groups, cum_weights=self._weights)[0])
            if (tile := samples.shown(rng, icon.pixels)) is not None:
                is_mirrored = self._mirrored[icon.concept] and rng.random() < 0.2
                return tile[:, ::-1] if is_mirrored else tile, icon.concept


def _save(network: Any, output: Path) -> None:
    tensors = {name: value.contiguous() for name, value in network.state_dict().items()}
    partial = output.with_suffix(".partial")
    save_file({name: v.half() if v.ndim > 1 else v for name, v in tensors.items()}, partial)
    partial.chmod(0o644)
    partial.replace(output)


def train(sets: dict[str, list[Icon]], output: Path, minutes: float) -> None:
    """The rate falls to nothing as the time runs out."""
    torch.manual_seed(0)
    stream, picker = Stream(sets), np.random.default_rng(0)
    network = IconNetwork(len(concepts().labels)).to(memory_format=torch.channels_last)
    muon = Muon([weight for weight in network.body.parameters() if weight.ndim > 1])
    scales = [weight for weight in network.body.parameters() if weight.ndim == 1]
    adam = torch.optim.AdamW([*scales, *network.head.parameters()], weight_decay=0.02)
    tiles, wanted = np.empty((POOL, SIDE, SIDE, 3), np.uint8), np.empty(POOL, np.int64)
    began, drawn, recent = time.monotonic(), 0, 0.0
    for step in count(1):
        for _ in range(FRESH_PER_STEP if drawn else 20 * BATCH):
            tiles[drawn % POOL], wanted[drawn % POOL] = stream.next()
            drawn += 1
        older = picker.integers(min(drawn, POOL), size=BATCH - FRESH_PER_STEP)
        batch = np.concatenate([np.arange(drawn - FRESH_PER_STEP, drawn) % POOL, older])
        logits = network(torch.from_numpy(tiles[batch]))
        loss = functional.cross_entropy(logits, torch.from_numpy(wanted[batch]), label_smoothing=0.02)
        network.zero_grad()
        loss.backward()
        done = (time.monotonic() - began) / (60 * minutes)
        rate = PEAK_RATE * min(step / 30, 1, max(0.01, 1.25 * (1 - done)))
        adam.param_groups[0]["lr"] = rate / 4
        adam.step()
        muon.step(rate)
        recent += loss.item() / STEPS_BETWEEN_SAVES
        if done >= 1:
            break
        if step % STEPS_BETWEEN_SAVES == 0:
            _save(network, output)
            print(f"{done:.0%} step {step}, loss {recent:.3f}", flush=True)
            recent = 0.0
    _save(network, output)
    print(f"Trained for {step} steps", flush=True)
