"""The icon model as a torch module, for a GPU and for training."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn

from deskhand_parsers.icons.crop import SIDE
from deskhand_parsers.icons.namer import LOOK_SIZE

HIDDEN = 512


def _stage(before: int, after: int, kernel: int, stride: int) -> list[Any]:
    return [nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)]


class IconNetwork(nn.Module):  # type: ignore[misc]
    """Maps batch x SIDE x SIDE x RGB bytes to a logit for each concept, and to a look of unit length."""

    def __init__(self, concepts: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *_stage(4, 32, 4, 2),
            *_stage(32, 64, 3, 2),
            *_stage(64, 64, 3, 1),
            *_stage(64, 128, 3, 2),
            nn.Flatten(),
            nn.Linear(128 * (SIDE // 8) ** 2, HIDDEN, bias=False),
            nn.BatchNorm1d(HIDDEN),
            nn.ReLU(True),
        )
        self.head = nn.Linear(HIDDEN, concepts)
        self.look = nn.Linear(HIDDEN, LOOK_SIZE)

    def forward(self, tiles: Any) -> Any:
        hidden = self.body(_features(tiles.float() / 255).to(self.head.weight.dtype))
        return self.head(hidden), nn.functional.normalize(self.look(hidden).float(), dim=1)


class _Answers(IconNetwork):
    """Gives one row for each tile: the chance of each concept, and then its look."""

    def forward(self, tiles: Any) -> Any:
        logits, looks = super().forward(tiles)
        return torch.cat([logits.float().softmax(1), looks], 1)


def _features(colours: Any) -> Any:
    """Lightness, ink and two hues. The ink is the same on a dark theme, a light one and a disabled button."""
    red, green, blue = colours.unbind(3)
    light = 0.3 * red + 0.55 * green + 0.15 * blue
    ink = light - light[:, :1, :1]
    ink = ink * torch.sign(ink.sum((1, 2), keepdim=True)) / (ink.abs().amax((1, 2), keepdim=True) + 0.03)
    return torch.stack([light - 0.5, 2 * ink, red - green, green - blue], 3).permute(0, 3, 1, 2)


def load_network(weights: Path) -> Any:
    tensors = load_file(weights)
    network = _Answers(len(tensors["head.bias"]))
    network.load_state_dict(tensors)
    return network.eval()
