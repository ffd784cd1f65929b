"""Finds the straight edges of a table: its rules, and the places where a row's or a header's colour ends."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

Span = tuple[int, int]
"""The first pixel of something along one axis, and the one after its last."""

_FAINTEST = 4
_THICKEST = 3
_LONGEST_BREAK = 7


def level_edges(image: Pixels, box: Box, share: float = 0.6) -> list[Span]:
    """The horizontal edges that run across that share of a box. A change of colour has no width."""
    return [(box.y1 + a, box.y1 + b) for a, b in _edges(_grey(image, box), share)]


def upright_edges(image: Pixels, box: Box, share: float = 0.95) -> list[Span]:
    """As `level_edges`, for vertical ones, from the left."""
    return [(box.x1 + a, box.x1 + b) for a, b in _edges(_grey(image, box).T, share)]


def reach(image: Pixels, edge: Span, x: int, within: Box) -> Span:
    """How far a horizontal edge runs to either side of x."""
    grey = _grey(image, within._replace(y1=edge[0] - 1, y2=edge[1] + 1))
    there = (np.ptp(grey, axis=0) >= _FAINTEST).astype(np.uint8)[None]
    there = cv2.morphologyEx(there, cv2.MORPH_CLOSE, np.ones((1, _LONGEST_BREAK), np.uint8))[0]
    breaks = np.flatnonzero(there == 0) + within.x1
    return int(max(breaks[breaks < x], default=within.x1 - 1)) + 1, int(
        min(breaks[breaks > x], default=within.x2)
    )


def _grey(image: Pixels, box: Box) -> NDArray[np.int16]:
    return np.asarray(image[box.slices].mean(axis=2), np.int16)


def _edges(grey: NDArray[np.int16], share: float) -> list[Span]:
    if min(grey.shape) < 2:
        return []
    steps = np.diff(grey, axis=0)
    # Text and noise step both ways along a line, and an edge one way.
    agreeing = np.maximum((steps >= _FAINTEST).mean(axis=1), (steps <= -_FAINTEST).mean(axis=1))
    edges: list[Span] = []
    for place in (np.flatnonzero(agreeing >= share) + 1).tolist():
        start = edges.pop()[0] if edges and place - edges[-1][1] <= _THICKEST - 1 else place
        edges.append((start, place))
    return edges
