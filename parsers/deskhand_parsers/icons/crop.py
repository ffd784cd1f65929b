"""Cuts an icon out of a loose or tight box, so that the model sees each one at the same size."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

SIDE = 32
MARGIN = 2
"""How far outside its box an icon is looked at."""
SMALLEST_SCALED = 13  # a dot or a dash must not be blown up into a disc or a bar
SMALLEST_BUTTON = 22
FAINTEST_EDGE = 9

_PAIR = np.ones((2, 2), np.uint8)


class _Edges:
    """Where a pixel differs from those above it or to its left."""

    def __init__(self, patch: Pixels) -> None:
        steps = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, _PAIR)
        strength = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])
        self.mask: NDArray[np.uint8] = (strength > max(FAINTEST_EDGE, strength.max() // 8)).view(np.uint8)
        self._sums = cv2.integral(self.mask)

    def count(self, box: Box) -> int:
        at = self._sums.item
        return int(at(box.y2, box.x2) - at(box.y1, box.x2) - at(box.y2, box.x1) + at(box.y1, box.x1))

    def around(self, box: Box) -> Box | None:
        x, y, width, height = cv2.boundingRect(self.mask[box.slices])
        return Box(x, y, x + width, y + height).moved(box.x1, box.y1) if width else None

    def within_gap(self, box: Box, gap: int) -> Box | None:
        """What lies inside the outermost empty ring of this thickness."""
        for inset in range(min(box.width, box.height) // 4):
            ring = box.grown(-inset)
            if self.count(ring) == self.count(ring.grown(-gap)):
                return self.around(ring)
        return None

    def is_frame(self, box: Box) -> bool:
        """True for a button's frame: straight sides, and not taller than wide as a page's icon is."""
        if box.height < SMALLEST_BUTTON or box.width < 0.9 * box.height:
            return False
        top, bottom = self.mask[box.y1 : box.y1 + 2], self.mask[box.y2 - 2 : box.y2]
        spans = [np.count_nonzero(rows[:, box.x1 : box.x2].any(0)) for rows in (top, bottom)]
        return bool(max(spans) > 0.7 * box.width)

    def without_arrow(self, box: Box) -> Box:
        """Leaves out the arrow of a button that also opens a menu."""
        if box.width < 1.3 * box.height:
            return box
        for x in range(box.x1 + box.height * 2 // 3, min(box.x2 - 4, box.x1 + box.height * 3 // 2)):
            if not self.count(Box(x, box.y1, x + 1, box.y2)):
                rest = self.around(box._replace(x1=x))
                is_arrow = rest is not None and rest.height < min(0.6 * box.height, rest.width + 1)
                return box._replace(x2=x) if is_arrow else box
        return box


def surroundings(image: Pixels, box: Box) -> Pixels:
    """Cuts out all the pixels that `tile` looks at."""
    return np.ascontiguousarray(image[box.grown(MARGIN).slices])


def tile(patch: Pixels) -> Pixels | None:
    """The icon alone, centred on its background colour in a square of SIDE. None if the patch is blank."""
    edges, whole = _Edges(patch), Box.of(patch)
    # The first row and column have no neighbour to differ from, so they always look empty.
    ink = edges.within_gap(whole._replace(x1=1, y1=1), 1) or edges.around(whole)
    if ink is None:
        return None
    if edges.is_frame(ink):
        inner = edges.within_gap(ink, 2)
        if inner and max(inner.width, inner.height) >= 8:
            ink = inner
    ink = edges.without_arrow(ink)
    # The box ends one pixel past the ink; this starts it one before, so that its rim is all background.
    ink = ink._replace(x1=ink.x1 - 1, y1=ink.y1 - 1)
    return _centred(patch[ink.slices])


def _centred(icon: Pixels) -> Pixels:
    rim = np.concatenate([icon[0], icon[-1], icon[:, 0], icon[:, -1]])
    scale = (SIDE - 2) / max(*icon.shape[:2], SMALLEST_SCALED)
    height, width = (max(1, round(length * scale)) for length in icon.shape[:2])
    square = np.empty((SIDE, SIDE, 3), np.uint8)
    square[:] = np.sort(rim, axis=0)[len(rim) // 2]
    x, y = (SIDE - width) // 2, (SIDE - height) // 2
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    square[y : y + height, x : x + width] = cv2.resize(icon, (width, height), interpolation=method)
    return square
