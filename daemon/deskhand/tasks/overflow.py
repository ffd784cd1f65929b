"""Whether a column of lines may go on out of sight, so that the wheel is turned only where it can help."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand.engine.view import View, front, in_front
from deskhand_parsers.geometry import Box

CONTRAST = 12
WIDEST_BAR = 41  # pixels, at twice the usual scale
THUMB = (24, 3)  # its least height and width
SLACK = 1.5  # in rows of the list


def may_go_on(lines: Sequence[Box], view: View) -> bool:
    """Whether the list has a scroll bar, or no room left: many hide their bar until they move."""
    return _fills_its_pane(sorted(lines, key=lambda line: line.y1), view) or _has_scroll_bar(lines, view)


def _fills_its_pane(lines: Sequence[Box], view: View) -> bool:
    steps = [lower.centre[1] - upper.centre[1] for upper, lower in pairwise(lines)]
    reach, column, window = round(SLACK * median(steps)), Box.around(lines), front(view).box
    # A line that stands apart, such as a status bar's, is no row of the list.
    for row in (line for line, step in zip(lines[2:], steps[1:], strict=True) if step <= reach):
        beneath = Box(column.x1, row.y2, column.x2, row.y2 + reach)
        if beneath.y2 >= window.y2:
            return True
        grey = _grey(view, beneath)
        edges = (np.abs(np.diff(grey, axis=0)) > CONTRAST) & _is_clear(view, beneath)[1:]
        if (edges.mean(axis=1) > 0.9).any():
            return True
    return False


def _has_scroll_bar(lines: Sequence[Box], view: View) -> bool:
    window = front(view)
    beside = window.box._replace(x1=min(line.x2 for line in lines), y1=window.box.y1 + window.title_bar)
    if not beside.area:
        return False
    grey = _grey(view, beside)
    padded = np.pad(grey, ((0, 0), (0, WIDEST_BAR)), constant_values=np.median(grey))
    across = np.ones((1, WIDEST_BAR), np.uint8)
    for stands_out in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        narrow = cv2.morphologyEx(padded, stands_out, across)[:, : beside.width] > CONTRAST
        narrow &= _is_clear(view, beside, sideways=WIDEST_BAR * (stands_out == cv2.MORPH_TOPHAT))
        if cv2.erode(narrow.astype(np.uint8), np.ones(THUMB, np.uint8), borderValue=0).any():
            return True
    return False


def _grey(view: View, box: Box) -> NDArray[np.float32]:
    return np.asarray(view.snapshot.crop(box).mean(axis=2), np.float32)


def _is_clear(view: View, box: Box, sideways: int = 0) -> NDArray[np.bool_]:
    """Marks what is no control: its border is no pane's edge, and the gap beside it is no thumb."""
    clear = np.ones((box.height, box.width), np.bool_)
    for element in in_front(view):
        if element.tag not in ("text", "td", "a", "textarea"):
            own = element.box.grown(4)
            own = own._replace(x1=own.x1 - sideways, x2=own.x2 + sideways).overlap(box)
            if own.area:
                clear[own.moved(-box.x1, -box.y1).slices] = False
    return clear
