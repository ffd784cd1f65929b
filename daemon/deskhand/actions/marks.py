"""The small marks that promise a menu. They are clicked unasked, so they are known by their exact shape."""

from __future__ import annotations

from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box

Shape = Literal["bars", "dots", "down", "up", "right"]

LEAST_CONTRAST = 50  # grey levels
MAX_SIZE = 40  # pixels, at twice the usual scale


class Mark(NamedTuple):
    shape: Shape
    box: Box


def last_mark(snapshot: Snapshot, box: Box, least_spread: float = 1.25) -> Mark | None:
    """Returns the rightmost thing that is drawn there, if it is three bars, three dots or an arrowhead.

    An arrowhead's base is at least `least_spread` times its length, which a Play button's isn't.
    """
    box = box.overlap(snapshot.frame.box)
    if min(box.width, box.height) < 4:
        return None
    grey = snapshot.crop(box).mean(axis=2)
    contrast = np.abs(grey - np.median(grey))
    ink = contrast > max(LEAST_CONTRAST, 0.45 * contrast.max())
    stats = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:].tolist()
    # What reaches from edge to edge is a frame, or a line between two controls.
    parts = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats if h < box.height and w < box.width]
    parts = sorted((part for part in parts if max(part.width, part.height) <= MAX_SIZE), key=lambda p: -p.x2)
    if not parts:
        return None
    last = parts[0]
    level = [part for part in parts if part.x1 < last.x2 and last.x1 < part.x2]
    if shape := _three(level) or (_three(parts) if len(parts) == 3 else None):
        # With bullets before them, the bars stand for a list.
        if shape == "bars" and any(2 * (last.x1 - part.x2) < last.width for part in parts[3:]):
            return None
        return Mark(shape, Box.around(parts[:3]).moved(box.x1, box.y1))
    stands_alone = len(level) == 1 and all(last.x1 - part.x2 >= 3 for part in parts[1:])
    shape = _arrowhead(ink[last.slices], least_spread) if stands_alone else None
    return Mark(shape, last.moved(box.x1, box.y1)) if shape else None


def _three(parts: list[Box]) -> Shape | None:
    if len(parts) != 3:
        return None
    first, second, third = sorted(parts, key=lambda part: part.x1 + part.y1)
    sizes = np.array([(part.width, part.height) for part in parts])
    steps = np.diff([(part.x1 + part.x2, part.y1 + part.y2) for part in (first, second, third)], axis=0) / 2
    if np.ptp(sizes, axis=0).max() > 1 or np.ptp(steps, axis=0).max() > 1 or np.abs(steps[0]).min() > 1:
        return None
    if abs(first.width - first.height) <= 1:
        return "dots"
    return "bars" if first.width >= 3 * first.height and first.y1 != third.y1 else None


def _arrowhead(ink: NDArray[np.bool_], least_spread: float) -> Shape | None:
    ways: dict[Shape, NDArray[np.bool_]] = {"down": ink, "up": ink[::-1], "right": ink.T}
    return next((shape for shape, turned in ways.items() if _points_down(turned, least_spread)), None)


def _points_down(ink: NDArray[np.bool_], least_spread: float) -> bool:
    """Whether its outline narrows evenly, from its whole width at the top to a tip in the middle."""
    height, width = ink.shape
    if height < 3 or not least_spread * height <= width <= 2.8 * height:
        return False
    left, right = ink.argmax(axis=1), ink[:, ::-1].argmax(axis=1)
    is_even = np.abs(left - right).max() <= 1 and np.diff(left[1:]).min() >= 0 and np.diff(left).max() <= 2
    return bool(is_even and left[:2].min() == 0 and left[-1] >= 0.3 * width)
