"""Predicts what a click would do to the screen, as a latent, and scores that against the words.

This is GUI-JEPA's visual predictor at a small size. assets/predictor.md has its data and figures.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

import deskhand_assets
from deskhand_parsers.errors import require_files
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels, Tag

Floats = NDArray[np.float32]
Latent = Floats
"""A row of CHANNELS for each of the GRID x GRID cells of a screen."""
Button = Literal["left", "right"]

WEIGHTS = Path(deskhand_assets.__file__).with_name("predictor.npz")
GRID, CHANNELS = 14, 8
_CELL = 32
_KINDS: tuple[tuple[Tag, ...], ...] = (
    ("button",), ("icon",), ("menuitem",), ("tab",), ("select",), ("checkbox", "radio"),
    ("input", "textarea"), ("td", "text"),
)  # fmt: skip
_CENTRES = ((np.indices((GRID, GRID))[::-1].reshape(2, -1).T + 0.5) / GRID).astype(np.float32)
"""Each cell's x and y, from 0 to 1."""
_OPPONENTS = np.array([[0.3, 0.55, 0.15], [1, -1, 0], [0, 1, -1]], np.float32) / 255


def encode(image: Pixels, grid: int = GRID) -> Latent:
    """The frozen encoder: each cell's lightness and hues, its contrast, and its edges at two scales."""
    small = cv2.resize(image, (grid * _CELL, grid * _CELL), interpolation=cv2.INTER_AREA)
    light, *hues = cv2.split(cv2.transform(small.astype(np.float32), _OPPONENTS))
    blurred = cv2.blur(light, (5, 5))
    edges = [cv2.Sobel(plane, -1, dx, 1 - dx) for plane in (light, blurred) for dx in (0, 1)]
    planes = [light, *hues, *(np.sqrt(np.abs(plane)) for plane in (light - blurred, *edges))]
    cells = [cv2.resize(plane, (grid, grid), interpolation=cv2.INTER_AREA).ravel() for plane in planes]
    return np.stack(cells, 1).astype(np.float32)


def conditions(image: Pixels, latent: Latent, tag: Tag, box: Box, button: Button = "left") -> Floats:
    """A row for each cell: what it and its neighbours show, the action, and where it lies from the region."""
    corners = (np.reshape(box, (2, 2)) / image.shape[1::-1]).astype(np.float32)
    offsets = _CENTRES - corners.mean(0)
    gaps = np.maximum(corners[0] - _CENTRES, _CENTRES - corners[1]).clip(0)
    around = cv2.blur(latent.reshape(GRID, GRID, CHANNELS), (3, 3)).reshape(latent.shape)
    shown = box.overlap(Box.of(image))
    region = encode(image[shown.slices], 1)[0] if shown.area else np.zeros(CHANNELS)
    action = [*(tag in kind for kind in _KINDS), button == "right"]
    common = np.concatenate(
        [latent.mean(0), region, action, corners.mean(0), np.sqrt(corners[1] - corners[0])]
    )
    place = [_CENTRES, np.abs(_CENTRES - 0.5), np.tanh(8 * offsets), np.exp(-5 * gaps), np.exp(-25 * gaps)]
    return np.hstack([latent, around, *place, np.tile(common, (len(latent), 1))], dtype=np.float32)


def pooled(change: Latent, box: Box, size: Sequence[int]) -> Floats:
    """Sums a change up, wherever it happens: its kind, and its amount at, near and far from the region."""
    distances = np.linalg.norm(_CENTRES - np.divide(box.centre, size), axis=1)
    rings = np.exp(-np.square((distances - np.array([[0], [0.15], [0.3], [0.6]])) / 0.12))
    amounts = rings @ np.linalg.norm(change, axis=1) / rings.sum(1).clip(1e-3)
    summary = np.concatenate([change.mean(0), amounts])
    return np.asarray(np.sign(summary) * np.sqrt(np.abs(summary)), np.float32)


@dataclass(frozen=True)
class Predictor:
    first: Floats
    second: Floats
    last: Floats
    """Three layers that each cell goes through. A matrix's last row is its bias."""
    usual: Floats
    """The mean and the spread of pooled changes."""
    target: Floats
    """From the words' vector to the pooled change that they ask for."""
    weight: Floats
    """Turns a cosine into a logit."""

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Predictor:
        require_files([path])
        with np.load(path) as file:
            return cls(**file)

    def predict(self, latent: Latent, conditions: Floats) -> Latent:
        """The next screen's latent. Each cell moves toward a new content, as far as its gate opens."""
        hidden = _layer(_layer(conditions, self.first).clip(0), self.second).clip(0)
        gate, content = np.hsplit(_layer(hidden, self.last), [1])
        return np.asarray(latent + (0.5 + 0.5 * np.tanh(gate)) * (content - latent))

    def effects(self, image: Pixels, controls: Sequence[tuple[Tag, Box]]) -> Floats:
        """The pooled change that a click on each control is predicted to make."""
        latent = encode(image)
        changes = [self.predict(latent, conditions(image, latent, *each)) - latent for each in controls]
        return np.array(
            [
                pooled(change, box, image.shape[1::-1])
                for change, (_, box) in zip(changes, controls, strict=True)
            ]
        )

    def agreement(self, effects: Floats, words: Floats) -> Floats:
        """The cosine between each pooled change and the one that the words ask for."""
        found, wanted = (effects - self.usual[0]) / self.usual[1], _layer(words, self.target)
        return np.asarray(
            found @ wanted / (np.linalg.norm(found, axis=1) * np.linalg.norm(wanted)).clip(1e-9)
        )

    def scores(self, image: Pixels, elements: Sequence[Element], words: Floats) -> Floats:
        """Logits to add to the elements' scores, with a mean of 0. `words` is in the space of looks."""
        cosines = self.agreement(self.effects(image, [(e.tag, e.box) for e in elements]), words)
        return np.asarray(self.weight * (cosines - cosines.mean()))


def _layer(rows: Floats, matrix: Floats) -> Floats:
    return np.asarray(rows @ matrix[:-1] + matrix[-1])
