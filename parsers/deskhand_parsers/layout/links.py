"""Finds links by their colour, since one inside a paragraph is part of that line to the detector."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.detect.grid import Floats
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

LEAST_BLUE = 40
SHORTEST, TALLEST = 5, 48
MAX_LINKS = 200
Mask = NDArray[np.bool_]


class Link(NamedTuple):
    box: Box
    letters: Pixels
    """Black on white, without the underline or any neighbour."""


def find_links(image: Pixels, area: Box) -> list[Link]:
    """Finds the blue runs of text, in reading order."""
    if not (patch := image[area.slices]).size:
        return []
    reds, greens, blues = cv2.split(patch)
    blue = blues - cv2.addWeighted(reds, 0.5, greens, 0.5, 0, dtype=cv2.CV_32F)
    # Subpixel text has a blue fringe beside a red one, and the two cancel out.
    marked: Mask = (blue > LEAST_BLUE) & (cv2.blur(blue, (5, 1)) > LEAST_BLUE / 4) & (blues > reds)
    joined = cv2.morphologyEx(marked.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    pieces = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats if h <= TALLEST]
    pieces = [box for box in pieces if box.height < SHORTEST or marked[box.slices].mean() < 0.85]
    runs = [part for run in _lines(pieces[: 20 * MAX_LINKS]) for part in _apart(run, marked)]
    inks = {run: _ink(patch, run) for run in runs}
    links = (
        Link(run.moved(area.x1, area.y1).grown(1), _letters(ink, marked[run.slices]))
        for run, ink in inks.items()
        if (blue[run.slices] * ink).sum() > LEAST_BLUE * ink.sum()
    )
    return sorted(links, key=lambda link: (link.box.y2 // 6, link.box.x1))[:MAX_LINKS]


def _lines(pieces: list[Box]) -> list[Box]:
    """Joins the words of a line, then gives each its underline, dots and commas."""
    lines: list[Box] = []
    for piece in sorted(box for box in pieces if box.height >= SHORTEST):
        for index, line in enumerate(lines):
            if line.same_line(piece) and piece.x1 - line.x2 < 0.7 * max(line.height, piece.height):
                lines[index] = Box.around([line, piece])
                break
        else:
            lines.append(piece)
    words = list(lines)
    for mark in (box for box in pieces if box.height < SHORTEST):
        reach = [
            Box(w.x1 - 3, w.y1 - 3 * (mark.width < 4), w.x2 + 4, w.y2 + 1 + w.height // 3) for w in words
        ]
        if (owner := next((i for i, box in enumerate(reach) if box.overlap(mark).area), None)) is not None:
            lines[owner] = Box.around([lines[owner], mark])
    return [line for line in lines if line.height <= TALLEST]


def _underline(marked: Mask) -> int | None:
    """Finds an underline's first row. Descenders may break it."""
    filled = marked.mean(axis=1)
    rows = [row for row in range(2 * len(marked) // 3, len(marked)) if filled[row] > 0.6]
    return next((row for row in reversed(rows) if filled[row - 1] < 0.35), None)


def _apart(run: Box, marked: Mask) -> list[Box]:
    """Splits a run into links: an underline runs through the spaces of one, and stops between two."""
    own = marked[run.slices]
    if _underline(own) is None:
        return [run]
    columns = np.flatnonzero(own.any(axis=0))
    parts = np.split(columns, np.flatnonzero(np.diff(columns) > max(2, run.height // 6)) + 1)
    return [run._replace(x1=run.x1 + int(part[0]), x2=run.x1 + int(part[-1]) + 1) for part in parts]


def _ink(patch: Pixels, run: Box) -> Floats:
    """Returns each pixel's ink, from 0 for the background to 1."""
    own, around = (patch[box.slices].mean(axis=2, dtype=np.float32) for box in (run, run.grown(2)))
    ink = np.abs(own - np.median(around))
    return np.asarray(ink / max(float(ink.max()), 1), np.float32)


def _letters(ink: Floats, marked: Mask) -> Pixels:
    """Returns the letters, black on white. Of the underline's rows, the tail of a g stays."""
    if (row := _underline(marked)) is not None:
        length = max(3, min(ink.shape[1] - 1, round(0.6 * len(ink))))
        below = (ink[row:] > 0.4).astype(np.uint8)
        stroke = np.ones((1, length | 1), np.uint8)
        ink = np.concatenate([ink[:row], ink[row:] * (1 - cv2.morphologyEx(below, cv2.MORPH_OPEN, stroke))])
    return np.repeat((255 - 255 * ink).astype(np.uint8)[..., None], 3, axis=2)
