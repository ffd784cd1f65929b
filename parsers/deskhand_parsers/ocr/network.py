"""RapidOCR's recogniser as a torch module, with the weights of its ONNX file, for a GPU and for export."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn
from torch.nn import functional

# Each block's channels before and after, and whether it weighs them by the whole line.
_BLOCKS = (
    *((96, 96, True), (96, 96, False), (96, 96, False), (96, 192, False)),
    *((192, 192, True), (192, 192, False)) * 3,
    *((192, 384, False), (384, 384, True), (384, 384, False)),
)
_WIDTH, _HEADS = 120, 8


class _Block(nn.Module):  # type: ignore[misc]
    def __init__(self, before: int, after: int, weighs: bool) -> None:
        super().__init__()
        self.keeps_size = before == after
        self.spread = nn.Conv2d(before, before, 3, (1 if self.keeps_size else 2, 1), 1, groups=before)
        self.weigh = weighs and nn.Sequential(
            nn.Linear(before, before // 4), nn.ReLU(), nn.Linear(before // 4, before), nn.Hardsigmoid()
        )
        self.mix = nn.Sequential(nn.Linear(before, 2 * before), nn.GELU(), nn.Linear(2 * before, after))

    def forward(self, maps: Any) -> Any:
        """Channels come last, as matrix products want them."""
        maps = self.spread(maps.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        if self.weigh:
            maps = maps * self.weigh(maps.mean((1, 2)))[:, None, None]
        return maps + self.mix(maps) if self.keeps_size else self.mix(maps)


class _Attention(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.join = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.SiLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, steps: Any) -> Any:
        count, size = steps.shape[0], _WIDTH // _HEADS
        query, key, value = self.ask(steps).reshape(count, -1, 3, _HEADS, size).permute(2, 0, 3, 1, 4)
        heard = (query * size**-0.5 @ key.transpose(2, 3)).softmax(3) @ value
        steps = steps + self.join(heard.transpose(1, 2).reshape(count, -1, _WIDTH))
        return steps + self.mix(steps)


def _normed(before: int, width: int = 1) -> Any:
    groups = before if width > 1 else 1
    convolution = nn.Conv2d(before, _WIDTH, (1, width), 1, (0, width // 2), groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(_WIDTH), nn.SiLU())


class RecogniserNetwork(nn.Module):  # type: ignore[misc]
    """Maps batch x 1 x height x width, from -1 to 1, to the odds of each character at every 8th column.

    The layers are declared in the order of the file's weights.
    """

    def __init__(self, characters: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(1, 48, 3, 2, 1)
        self.second, self.third = nn.Conv2d(48, 24, 2, 1, 1), nn.Conv2d(24, 48, 2, 1, 1)
        self.stem = nn.Sequential(nn.Conv2d(96, 48, 3, 2, 1), nn.ReLU(), nn.Conv2d(48, 96, 1), nn.ReLU())
        self.body = nn.Sequential(*(_Block(*sizes) for sizes in _BLOCKS))
        self.direct, self.reduce, self.nearby = _normed(384), _normed(384), _normed(_WIDTH, 7)
        self.context = nn.Sequential(_Attention(), _Attention(), nn.LayerNorm(_WIDTH, 1e-6))
        self.head = nn.Linear(_WIDTH, characters)

    def forward(self, lines: Any) -> Any:
        return self.odds(self.shapes(lines))

    def shapes(self, lines: Any) -> Any:
        """Returns what each step looks like, before any alphabet: batch x 384 x 1 x steps."""
        maps = self.first(lines).relu()
        # The file pads only below and to the right.
        detail = self.third(self.second(maps)[..., 1:, 1:].relu())[..., 1:, 1:].relu()
        pooled = functional.max_pool2d(functional.pad(maps, (0, 1, 0, 1)), 2, 1)
        maps = self.body(self.stem(torch.cat([pooled, detail], 1)).permute(0, 2, 3, 1))
        return functional.avg_pool2d(maps.mean(1, keepdim=True).permute(0, 3, 1, 2), (1, 2))

    def odds(self, maps: Any) -> Any:
        reduced = self.reduce(maps)
        steps = self.context((reduced + self.nearby(reduced)).flatten(2).transpose(1, 2))
        return self.head(steps + self.direct(maps).flatten(2).transpose(1, 2)).float().softmax(2)


def _weights(model: Path) -> Iterator[Any]:
    """In the order of their use, and in torch's layout. Constants and shapes are smaller than any weight."""
    graph = onnx.load(model).graph
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
            continue
        for tensor in (torch.tensor(stored[name]) for name in node.input if name in stored):
            if tensor.numel() > 8:
                yield tensor.T if node.op_type == "MatMul" else tensor


def load_network(model: Path) -> Any:
    weights = deque(_weights(model))
    weights[0] = weights[0].sum(1, keepdim=True)  # our lines are grey
    network = RecogniserNetwork(len(weights[-1]))
    places = [place for place in network.state_dict().values() if place.is_floating_point()]
    for place, weight in zip(places, weights, strict=True):
        place.copy_(weight.reshape(place.shape))
    return network.eval()
