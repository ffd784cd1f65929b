"""Whether two pictures of one place show the same thing."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.screen import Pixels

# Differences up to this many levels are compression noise, as over a remote desktop.
NOISE = 24
WIDEST_CARET, SHORTEST_CARET = 3, 9
LEAST_CONTRAST = 40


def changed_pixels(before: Pixels, after: Pixels, *, noise: int = NOISE) -> NDArray[np.bool_]:
    before, after = np.broadcast_arrays(before, after)
    if not before.size:
        return np.zeros(before.shape[:2], bool)
    return np.asarray(cv2.inRange(cv2.absdiff(before, after), (0, 0, 0), (noise,) * 3) == 0)


def identical(before: Pixels, after: Pixels) -> bool:
    return before.shape == after.shape and not (before.size and cv2.norm(before, after, cv2.NORM_INF))


def differ(before: Pixels, after: Pixels) -> bool:
    """A blinking caret is no difference."""
    if before.shape != after.shape:
        return True
    return not identical(before, after) and more_than_caret(changed_pixels(before, after))


def more_than_caret(changed: NDArray[np.bool_]) -> bool:
    columns, rows = np.flatnonzero(changed.any(axis=0)), np.flatnonzero(changed.any(axis=1))
    if not len(columns):
        return False
    thin = columns[-1] - columns[0] < max(WIDEST_CARET, len(rows) // 8)
    unbroken = len(rows) == rows[-1] - rows[0] + 1
    return not (thin and unbroken and len(rows) >= SHORTEST_CARET)


def same_ink(before: Pixels, after: Pixels) -> bool:
    """Whether the same shapes are drawn, in whatever colours: hovering recolours a control, but no more."""
    if not differ(before, after):
        return True
    if before.shape != after.shape:
        return False
    first, second = _ink(before), _ink(after)
    return not (np.abs(first - second) > 0.5).any()


def ink_extent(picture: Pixels) -> int:
    """How many pixels lie between the first mark and the last, from left to right."""
    columns = inked_columns(picture)
    return int(columns[-1] - columns[0]) if len(columns) else 0


def inked_columns(picture: Pixels) -> NDArray[np.intp]:
    grey = picture.mean(axis=2)
    marked = np.abs(grey - np.median(grey, axis=1, keepdims=True)) > LEAST_CONTRAST
    return np.flatnonzero(marked.any(axis=0))


def _ink(picture: Pixels) -> NDArray[np.float64]:
    """From 0 for the background to 1 for the strongest mark. Each row has its own, for gradients."""
    grey = picture.mean(axis=2)
    edges = np.concatenate([grey[:, :2], grey[:, -2:]], axis=1)
    distance = np.abs(grey - np.median(edges, axis=1, keepdims=True))
    ink: NDArray[np.float64] = distance / max(distance.max(), LEAST_CONTRAST)
    return ink
