"""Which window shows where."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window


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
