"""Bare signs, told by their shape. With no word around them, the recogniser takes + - = for 十 一 二."""

from __future__ import annotations

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.ocr.strokes import Ink, bounds

Mask = NDArray[np.bool_]

_MAX_WIDTH = 60


def bare_signs(ink: Ink) -> str | None:
    """The text of a line that holds nothing but a few signs, such as `=` or `+/-`."""
    if ink.shape[1] > _MAX_WIDTH:
        return None
    count, blobs = cv2.connectedComponents((ink > 100).astype(np.uint8), connectivity=8)
    if not 1 < count <= 4:
        return None
    places = sorted((bounds(blobs == blob), blob) for blob in range(1, count))
    signs = [_sign((blobs == blob)[box.slices], len(ink)) for box, blob in places]
    if None in signs:
        return None
    if all(before.x2 - after.x1 <= 1 for (before, _), (after, _) in pairwise(places)):
        return "".join(map(str, signs))
    return "=" if signs == ["-", "-"] else None


def _sign(shape: Mask, line_height: int) -> str | None:
    height, width = shape.shape
    if shape.mean() > 0.7 and height <= min(6, max(3, line_height // 3)):
        return "-" if width >= max(3, 1.5 * height) else "." if height <= width + 1 else None
    if height >= 1.5 * width > 4 and _slant(shape) < -0.85:
        return "/"
    if min(height, width) < 5:
        return None
    if _is_cross(shape):
        return "+"
    upper, lower = _slant(shape[: height // 2]), _slant(shape[(height + 1) // 2 :])
    if upper * lower < -0.55 and width >= 0.85 * height:
        return "<" if upper < 0 else ">"
    return None


def _slant(shape: Mask) -> float:
    """-1 for a stroke that rises to the right, 1 for one that falls, near 0 for anything else."""
    rows, columns = np.nonzero(shape)
    down, across = rows - rows.sum() / max(1, len(rows)), columns - columns.sum() / max(1, len(rows))
    spread = float(down @ down * (across @ across)) ** 0.5
    return float(down @ across / spread) if spread else 0.0


def _is_cross(shape: Mask) -> bool:
    height, width = shape.shape
    bar, stem = shape.mean(axis=1) > 0.8, shape.mean(axis=0) > 0.8
    if abs(height - width) > 2 or not (bar.any() and stem.any()):
        return False
    is_level = np.abs(np.flatnonzero(bar) - (height - 1) / 2).max() <= height / 5
    is_central = np.abs(np.flatnonzero(stem) - (width - 1) / 2).max() <= width / 5
    return bool(is_level and is_central and not shape[~bar][:, ~stem].any())
