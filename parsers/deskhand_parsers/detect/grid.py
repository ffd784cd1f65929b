"""What the detector's network takes and gives, and joining its cells into detections."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Pixels, Role

Floats = NDArray[np.float32]

STRIDE = 8
COARSEST_STRIDE = 32
REACH = 40
FEATURES = 4

INK_KINDS = (
    "text", "icon", "menuitem", "tab", "td", "a", "flat", "dots", "hint", "thumb", "expander", "cross",
)  # fmt: skip
"""`flat` is the caption of a button with no frame, `dots` a masked value, `hint` a field's placeholder,
`thumb` the handle of a slider or a scroll bar, and `expander` a tree's arrow, which is checked when open."""
FRAME_KINDS = (
    "button", "input", "textarea", "select", "checkbox", "radio", "switch", "slider", "scrollbar", "cell",
    "header", "thumbnail", "swatch",
)  # fmt: skip
"""A `cell` is one of a ruled grid, and a `header` the ruled-off title of a row or a column."""
TOGGLE_KINDS = ("checkbox", "radio", "switch")
CONTAINER_KINDS = ("dialog", "window", "menu", "toolbar", "row")
"""A dialog or window is found by its title bar, since nothing in the middle of one tells what it is."""
LAYERS = (INK_KINDS, FRAME_KINDS, CONTAINER_KINDS)

EDGES = slice(0, 4)
PRESENCE = 4
FIRST_KIND = 5
DISABLED = FIRST_KIND + max(map(len, LAYERS))
CHECKED = DISABLED + 1
_HOLDERS = ("cell", "header", "thumbnail")
"""Kinds that other controls may lie in."""
_PRESENT = 0.35
_CONFIDENT = 0.5
_COMPARED_AT_ONCE = 256


def features(image: Pixels) -> Floats:
    """Brightness, colourfulness, fine detail and edge strength: 4 x height x width.

    Hue says little about a control, and the square roots make a theme's faint borders count.
    """
    levels = np.arange(256, dtype=np.float32)
    signed = (levels - 128) / 64
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    red, green, blue = cv2.split(image)
    chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    detail = cv2.addWeighted(grey, 1, cv2.blur(grey, (3, 3)), -1, 128)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    planes = np.empty((FEATURES, *grey.shape), np.float32)
    cv2.LUT(grey, levels / 255 - 0.5, planes[0])
    cv2.LUT(chroma, np.sqrt(levels / 512), planes[1])
    cv2.LUT(detail, np.sign(signed) * np.sqrt(np.abs(signed)), planes[2])
    cv2.LUT(edges, np.sqrt(levels / 128), planes[3])
    return planes


@dataclass(frozen=True)
class Detection:
    box: Box
    odds: dict[str, float]
    """How likely each of its layer's kinds is."""
    confidence: float
    disabled: float
    checked: float
    window: int
    """See `surfaces.window_at`."""
    role: Role = ""

    @cached_property
    def kind(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)

    @cached_property
    def centre(self) -> Point:
        return self.box.centre

    def other_than(self, *kinds: str) -> Detection:
        """The same, as the likeliest of the remaining kinds."""
        return replace(self, odds=self.odds | dict.fromkeys(kinds, 0.0))


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), np.float32)


def link(cells: Floats, kinds: Sequence[str], owners: NDArray[np.int32], origin: Point) -> list[Detection]:
    """Joins one layer's cells (channels x rows x columns) into detections, within `owners`' windows."""
    presence, distances = sigmoid(cells[PRESENCE]), cells[EDGES] * STRIDE
    groups = _groups(presence > _PRESENT, distances, owners)
    rows, columns = np.nonzero(groups)
    if not len(rows):
        return []
    _, first, member_of = np.unique(groups[rows, columns], return_index=True, return_inverse=True)
    weight, reach = presence[rows, columns] ** 2, distances[:, rows, columns]

    def mean(values: NDArray[np.floating], weights: NDArray[np.floating] = weight) -> NDArray[np.floating]:
        return np.bincount(member_of, values * weights) / np.bincount(member_of, weights)

    edges = []
    for side, (places, sign) in enumerate([(columns, -1), (rows, -1), (columns, 1), (rows, 1)]):
        outward = sign * (places + 0.5) * STRIDE
        outermost = np.full(len(first), -np.inf)
        np.maximum.at(outermost, member_of, outward)
        nearness = np.exp((outward - outermost[member_of]) / 6 - np.abs(reach[side]) / 12)
        edges.append(sign * mean(outward + reach[side], weight * nearness) + origin[side % 2])
    scores = cells[FIRST_KIND : FIRST_KIND + len(kinds), rows, columns]
    likelihoods = np.exp(scores - scores.max(axis=0))
    odds = np.stack([mean(row) for row in likelihoods / likelihoods.sum(axis=0)], axis=1).tolist()
    confidence = mean(presence[rows, columns])
    disabled, checked = (mean(sigmoid(cells[state, rows, columns])) for state in (DISABLED, CHECKED))
    windows = owners[rows[first], columns[first]]
    facts = zip(confidence.tolist(), disabled.tolist(), checked.tolist(), windows.tolist(), strict=True)
    found = [
        Detection(Box(*box), dict(zip(kinds, own, strict=True)), *rest)
        for box, own, rest in zip(np.rint(edges).astype(int).T.tolist(), odds, facts, strict=True)
    ]
    by_support = [found[index] for index in np.argsort(-np.bincount(member_of, weight), kind="stable")]
    return _distinct([each for each in by_support if each.confidence >= _CONFIDENT and each.box.area])


def _groups(present: NDArray[np.bool_], distances: Floats, owners: NDArray[np.int32]) -> NDArray[np.int32]:
    """Numbers the things. Neighbours are one if each says that its box reaches past the other's centre."""
    left, top, right, bottom = distances
    across = (np.minimum(right[:, :-1], left[:, 1:]) > STRIDE) & (np.abs(top[:, :-1] - top[:, 1:]) < STRIDE)
    down = np.minimum(bottom[:-1], top[1:]) > STRIDE
    lattice = np.zeros((2 * present.shape[0] - 1, 2 * present.shape[1] - 1), np.uint8)
    lattice[::2, ::2] = present
    lattice[::2, 1::2] = across & present[:, :-1] & present[:, 1:] & (owners[:, :-1] == owners[:, 1:])
    lattice[1::2, ::2] = down & present[:-1] & present[1:] & (owners[:-1] == owners[1:])
    groups: NDArray[np.int32] = cv2.connectedComponents(lattice, connectivity=4)[1]
    return groups[::2, ::2]


def _distinct(found: list[Detection]) -> list[Detection]:
    """Drops repeated boxes, which come from cells on a rim that failed to link."""
    x1, y1, x2, y2 = np.array([each.box for each in found], np.int32).reshape(-1, 4).T
    areas = (x2 - x1) * (y2 - y1)
    kept, is_repeat = [], np.zeros(len(found), bool)
    is_holder = np.array([each.kind in _HOLDERS for each in found])
    for start in range(0, len(found), _COMPARED_AT_ONCE):
        some = slice(start, start + _COMPARED_AT_ONCE)
        width = (np.minimum(x2[some, None], x2) - np.maximum(x1[some, None], x1)).clip(0)
        height = (np.minimum(y2[some, None], y2) - np.maximum(y1[some, None], y1)).clip(0)
        for index, hides in enumerate(2 * width * height > areas, start):
            if not is_repeat[index]:
                kept.append(found[index])
                # What only looks like a text area must not hide the controls inside it.
                if found[index].kind != "textarea":
                    is_repeat |= hides & is_holder if is_holder[index] else hides
    return kept
