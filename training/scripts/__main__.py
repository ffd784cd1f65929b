"""Rebuilds assets/recogniser-scripts.onnx: `python -m training.scripts`."""

from __future__ import annotations

import argparse
import pickle
from itertools import islice
from random import Random
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from deskhand_parsers.ocr.line_models import QUICK_FILE, QUICK_HEIGHT, SCRIPTS_FILE, levels
from deskhand_parsers.ocr.recogniser import View, shown
from deskhand_parsers.ocr.scripts import ALPHABET
from deskhand_parsers.runtime.devices import onnx_session
from training.export import export
from training.scripts.lines import WORK, Lines, label_of, unpack

SHAPES, WIDTH, BATCH = 384, 160, 48
PART = 4000  # lines
Sample = tuple[Any, list[int]]


class Network(nn.Module):  # type: ignore[misc]
    """Maps the quick look's shapes, batch x 384 x 1 x steps, to the log odds of each character."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.BatchNorm1d(SHAPES), nn.Dropout(0.05), *_layer(SHAPES, 1))
        self.blocks = nn.ModuleList(nn.Sequential(*_layer(WIDTH, 3, gap)) for gap in (1, 1, 2))
        self.last = nn.Conv1d(WIDTH, len(ALPHABET) + 1, 1)

    def forward(self, shapes: Any) -> Any:
        steps = self.first(shapes[:, :, 0])
        for block in self.blocks:
            steps = steps + block(steps)
        return self.last(steps).transpose(1, 2).log_softmax(2)


def _layer(before: int, size: int, gap: int = 1) -> list[Any]:
    convolution = nn.Conv1d(before, WIDTH, size, padding=gap * (size // 2), dilation=gap, bias=False)
    return [convolution, nn.BatchNorm1d(WIDTH), nn.ReLU()]


def samples(part: int) -> list[Sample]:
    """Runs drawn lines through the quick look, whose own weights stay as they are."""
    if not (path := WORK / f"part-{part}.pickle").exists():
        quick, random, made = onnx_session(QUICK_FILE, threads=1), Random(part), []
        for _, text, ink in islice(Lines(WORK, part), PART):
            view = View(random.uniform(0.1, 0.3), random.uniform(1.1, 1.55), QUICK_HEIGHT, 8)
            shapes = quick.run(["shapes"], {"x": levels(shown(ink, view)[None])})[0][0]
            made.append((shapes.astype(np.float16), [ALPHABET.index(c) + 1 for c in label_of(text)]))
        path.write_bytes(pickle.dumps(made))
    return list(pickle.loads(path.read_bytes()))


def train(data: list[Sample], epochs: int) -> Any:
    torch.manual_seed(0)
    random, network = Random(0), Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, epochs * -(-len(data) // BATCH), pct_start=0.15
    )
    for epoch in range(epochs):
        data.sort(key=lambda sample: sample[0].shape[2] + random.random())  # so that little is padding
        batches, total = [data[at : at + BATCH] for at in range(0, len(data), BATCH)], 0.0
        for batch in random.sample(batches, len(batches)):
            steps = [shapes.shape[2] for shapes, _ in batch]
            padded = [np.pad(s, ((0, 0), (0, 0), (0, max(steps) - s.shape[2])), "edge") for s, _ in batch]
            odds = network(torch.from_numpy(np.stack(padded)).float()).transpose(0, 1)
            labels = torch.tensor([place for _, label in batch for place in label])
            lengths = [len(label) for _, label in batch]
            loss = (
                functional.ctc_loss(odds, labels, steps, lengths, reduction="sum", zero_infinity=True) / BATCH
            )
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: a loss of {total / len(batches):.3f} a line", flush=True)
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.scripts", description=__doc__)
    parser.add_argument("--parts", type=int, default=8, help=f"of {PART} lines each")
    parser.add_argument("--epochs", type=int, default=7)
    options = parser.parse_args()
    torch.set_num_threads(1)
    unpack(WORK)
    network = train([each for part in range(options.parts) for each in samples(part)], options.epochs)
    axes = {"shapes": {3: "steps"}, "odds": {1: "steps"}}
    export(network, torch.zeros(1, SHAPES, 1, 8), SCRIPTS_FILE, axes)


if __name__ == "__main__":
    main()
