"""Plain shapes: which window shows where, flat backgrounds, and the rules between things."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Pixels, Window

_NARROWEST, _LOWEST = 60, 36


def window_at(point: Point, windows: Sequence[Window]) -> int:
    """The place of the topmost window there, or `len(windows)` for the desktop."""
    return next((index for index, window in enumerate(windows) if window.box.holds(point)), len(windows))


def showing_part(box: Box, owner: int, windows: Sequence[Window]) -> Box:
    """The largest part of a box that lies in its window and under no other."""
    if owner < len(windows):
        box = box.overlap(windows[owner].box)
    for window in windows[:owner]:
        if box.share_inside(window.box):
            hidden = box.overlap(window.box)
            sides = [box._replace(x2=hidden.x1), box._replace(x1=hidden.x2)]
            sides += [box._replace(y2=hidden.y1), box._replace(y1=hidden.y2)]
            box = max(sides, key=lambda side: side.area)
    return box


class Surface(NamedTuple):
    box: Box
    is_rectangle: bool
    """False where another window or a large control cuts into its outline."""


def find_surfaces(image: Pixels, area: Box) -> list[Surface]:
    """Finds the areas of one flat colour, smallest first."""
    grey = cv2.cvtColor(np.ascontiguousarray(image[area.slices]), cv2.COLOR_RGB2GRAY)
    flat = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) <= 3
    _, patches, stats, _ = cv2.connectedComponentsWithStats(flat.astype(np.uint8), connectivity=4)
    found = []
    for index in np.flatnonzero((stats[:, 2] >= _NARROWEST) & (stats[:, 3] >= _LOWEST)):
        x, y, width, height = stats[index, :4].tolist()
        if index:
            own = patches[y : y + height, x : x + width]
            sides = [own[:3] == index, own[-3:] == index, own.T[:3] == index, own.T[-3:] == index]
            box = Box(max(0, x - 1), max(0, y - 1), x + width, y + height).moved(area.x1, area.y1)
            found.append(Surface(box, min(side.any(axis=0).mean() for side in sides) > 0.75))
    return sorted(found, key=lambda surface: surface.box.area)


def rules_across(image: Pixels, box: Box) -> list[int]:
    """The x of every vertical edge that runs through the whole height of a box."""
    patch = image[box.slices][..., 1].astype(np.int16)
    if not patch.size:
        return []
    is_edge = (np.abs(np.diff(patch, axis=1)) > 5).all(axis=0)
    return [max(0, box.x1) + 1 + int(x) for x in np.flatnonzero(is_edge)]
