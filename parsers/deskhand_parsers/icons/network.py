"""The icon model as a torch module, for a GPU and for training."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn

from deskhand_parsers.icons.crop import SIDE


def _stage(before: int, after: int, kernel: int, stride: int) -> list[Any]:
    return [nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)]


class IconNetwork(nn.Module):  # type: ignore[misc]
    """Maps batch x SIDE x SIDE x RGB bytes to a logit for each concept."""

    def __init__(self, concepts: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *_stage(4, 32, 4, 2),
            *_stage(32, 64, 3, 2),
            *_stage(64, 64, 3, 1),
            *_stage(64, 128, 3, 2),
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(128 * (SIDE // 8) ** 2, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(True),
            nn.Dropout(0.1),
        )
        self.head = nn.Linear(256, concepts)

    def forward(self, tiles: Any) -> Any:
        return self.head(self.body(_features(tiles.float() / 255).to(self.head.weight.dtype)))


def _features(colours: Any) -> Any:
    """Lightness, ink and two hues. The ink is the same on a dark theme, a light one and a disabled button."""
    red, green, blue = colours.unbind(3)
    light = 0.3 * red + 0.55 * green + 0.15 * blue
    ink = light - light[:, :1, :1]
    ink = ink * torch.sign(ink.sum((1, 2), keepdim=True)) / (ink.abs().amax((1, 2), keepdim=True) + 0.03)
    return torch.stack([light - 0.5, 2 * ink, red - green, green - blue], 3).permute(0, 3, 1, 2)


def load_network(weights: Path) -> Any:
    """Gives probabilities."""
    tensors = load_file(weights)
    network = IconNetwork(len(tensors["head.bias"]))
    network.load_state_dict(tensors)
    return nn.Sequential(network, nn.Softmax(1)).eval()
