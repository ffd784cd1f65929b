"""Lifts a line of text off its background, without the borders, neighbours and caret around it."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box
from deskhand_parsers.parse_cache import Memory, digest
from deskhand_parsers.screen import Pixels

Ink = NDArray[np.uint8]
"""Height x width: 0 on the background, 255 on a full stroke."""

_FAINTEST = 14
_STROKE = 70
_NARROWEST_GAP = 12


class Strokes(NamedTuple):
    ink: Ink
    box: Box
    contrast: float
    """Between ink and background, from 0 to 255."""

    @property
    def inked(self) -> bytes:
        """For each column of the box, whether a stroke crosses it."""
        return bytes(self.ink[:, 1:-1].max(axis=0) > _STROKE)


def lift(
    image: Pixels, box: Box, within: Box, *, in_field: bool = False, memory: Memory | None = None
) -> Strokes | None:
    """The strokes that a rough box means, or None where there are none.

    The result depends on the pixels and hardly on the box, so it makes a good cache key.
    """
    within = within.overlap(Box.of(image))
    box = box.overlap(within)
    if not box.area:
        return None
    slack = max(3, box.height // 3)
    room = Box(box.x1 - 2 * slack, box.y1 - slack - 2, box.x2 + 2 * slack, box.y2 + slack + 2).overlap(within)
    patch, core = image[room.slices], box.moved(-room.x1, -room.y1)
    make = partial(_lift, patch, core, slack, in_field)
    strokes = memory.strokes.get((digest(patch), core, in_field), make) if memory else make()
    return strokes and strokes._replace(box=strokes.box.moved(room.x1, room.y1))


def _lift(patch: Pixels, core: Box, slack: int, in_field: bool) -> Strokes | None:
    ink, foreign, contrast = _separate(patch, core)
    if contrast < _FAINTEST:
        return None
    inner = _inside_borders(foreign, core)
    ink, core = ink[inner.slices].copy(), core.moved(-inner.x1, -inner.y1)
    if in_field:
        _erase_caret(ink)
    else:
        _erase_touching_underline(ink, core)
    kept = _belonging(ink, core, reach=2 * slack if in_field else 2, in_field=in_field)
    if not kept.any():
        return None
    tight = bounds(kept > 0)
    # One pixel more keeps the soft edges, which tell a comma from a full stop.
    soft = np.pad(ink * cv2.dilate(kept, np.ones((3, 3), np.uint8)), 1)[tight.moved(1, 1).grown(1).slices]
    return Strokes(soft, tight.moved(inner.x1, inner.y1), contrast)


def split_at_wide_gaps(strokes: Strokes) -> list[Strokes]:
    """Splits a line at gaps wider than its capitals are high, which no space is."""
    solid = strokes.ink > _STROKE
    columns = np.flatnonzero(solid.any(axis=0))
    widths = np.diff(columns) - 1
    if widths.max(initial=0) < _NARROWEST_GAP:
        return [strokes]
    height = min(strokes.box.height, max(1.05 * _baseline(solid), 0.75 * strokes.box.height))
    if not len(gaps := np.flatnonzero(widths >= max(_NARROWEST_GAP, 1.15 * height))):
        return [strokes]
    parts = []
    for piece in np.split(columns, gaps + 1):
        tight = bounds(solid[:, piece[0] : piece[-1] + 1]).moved(int(piece[0]), 0)
        place = tight.moved(strokes.box.x1 - 1, strokes.box.y1 - 1)
        parts.append(Strokes(strokes.ink[tight.grown(1).slices], place, strokes.contrast))
    return parts


def count_marks(ink: Ink) -> tuple[int, int]:
    """How many pieces blank columns part a line into, and how many of those are more than a low dot."""
    solid = ink > _STROKE // 2
    starts = np.flatnonzero(np.diff(solid.any(axis=0).astype(np.int8), prepend=0) > 0)
    rises = solid[: len(ink) // 2 + 1].any(axis=0)
    return len(starts), int(np.logical_or.reduceat(rises, starts).sum()) if len(starts) else 0


def before_ellipsis(ink: Ink) -> Ink | None:
    """The line without the three like dots that end it, if they do."""
    solid = (ink > _STROKE).astype(np.uint8)
    blobs = cv2.connectedComponentsWithStats(solid, connectivity=8)[2][1:]
    if len(blobs) < 5:
        return None
    blobs = blobs[np.argsort(blobs[:, 0] + blobs[:, 2])]
    left, top, width, height, _ = blobs[-3:].T
    are_dots = max(*width, *height) <= max(3, len(ink) // 4) and top.min() > len(ink) // 2
    are_alike = max(np.ptp(top), np.ptp(width), np.ptp(np.diff(left))) <= 1
    end = int(blobs[-4, 0] + blobs[-4, 2])
    is_fourth_dot = blobs[-4, 3] <= height.max()
    if not (are_dots and are_alike) or is_fourth_dot or end > left[0]:
        return None
    return np.pad(ink[:, : min(end + 1, left[0])], ((0, 0), (0, 1)))


def bounds(mask: NDArray[np.bool_]) -> Box:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(x, y, x + width, y + height)


def _separate(patch: Pixels, core: Box) -> tuple[Ink, NDArray[np.bool_], float]:
    """The ink, all that isn't background (borders may be lighter or darker), and the ink's contrast."""
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    around = grey[core.grown(2).slices]
    counts = np.convolve(np.bincount(around.ravel(), minlength=256), [1, 2, 3, 4, 3, 2, 1], "same")
    offset = grey.astype(np.float32) - int(counts.argmax())
    inside = offset[core.slices]
    if (inside * np.abs(inside)).sum() < 0:
        offset = -offset
    contrast = float(offset[core.slices].max())
    ink = ((offset / max(contrast, 1) - 0.06) * 255 / 0.94).clip(0, 255).astype(np.uint8)
    return ink, np.abs(offset) > max(10, 0.12 * contrast), contrast


def _inside_borders(foreign: NDArray[np.bool_], core: Box) -> Box:
    """Finds the room around the text, up to the first line that runs right past it."""
    height, width = foreign.shape
    rows = np.flatnonzero(foreign[:, max(0, core.x1 - 1) : core.x2 + 1].mean(axis=1) > 0.97)
    top = int(max(rows[rows < core.y1], default=-1)) + 1
    bottom = int(min(rows[rows >= core.y2], default=height))
    if core.width < 2 * core.height:  # a short word's own bars fill rows too, but don't run past it
        wide = foreign[:, max(0, core.x1 - 4) : core.x2 + 4].mean(axis=1) > 0.8
        top, bottom = top if wide[top - 1] else 0, bottom if bottom < height and wide[bottom] else height
    span = foreign[max(top, core.y1 - 4) : min(bottom, core.y2 + 4)]
    columns = np.flatnonzero(span.all(axis=0))
    left = int(max(columns[columns < core.x1], default=-1)) + 1
    return Box(left, top, int(min(columns[columns >= core.x2], default=width)), bottom)


def _baseline(solid: NDArray[np.bool_]) -> int:
    """The last row of most letters. Dots and accents, which float above it, don't count."""
    _, top, _, height, _ = cv2.connectedComponentsWithStats(solid.astype(np.uint8), connectivity=8)[2][1:].T
    bottoms = np.sort((top + height)[height >= 0.5 * height.max()])
    return int(bottoms[(len(bottoms) - 1) // 2]) - 1


def _erase_touching_underline(ink: Ink, core: Box) -> None:
    """Erases a mnemonic's underline, which would turn an F into an E and an O into a Q."""
    line = ink[core.grown(2).slices]
    solid = line > _STROKE
    if not solid.any() or (below := _baseline(solid) + 1) >= len(line) or below < 7:
        return
    edges = np.flatnonzero(np.diff(solid[below], prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        is_even = end - start >= 5 and np.ptp(line[below, start + 1 : end - 1]) < 20
        if is_even and solid[below - 1, start:end].any() and not solid[below + 2 :, start:end].any():
            line[below : below + 2, max(0, start - 1) : end + 1] = 0


def _erase_caret(ink: Ink) -> None:
    """Erases a caret: a plain bar, taller than the letters, that reaches below their baseline."""
    solid = ink > _STROKE
    heights = solid.sum(axis=0)
    columns = np.flatnonzero(heights == heights.max())
    rows = np.flatnonzero(solid[:, columns[0]])
    if len(rows) < 10 or rows[-1] - rows[0] >= len(rows) or columns[-1] - columns[0] > len(rows) // 8:
        return
    bar = slice(columns[0], columns[-1] + 1)
    rest = solid.copy()
    rest[:, bar] = False
    inked = np.flatnonzero(rest.any(axis=0))
    if len(inked):
        baseline = _baseline(rest)
        has_serifs = rest[rows[[0, -1]], max(0, bar.start - 1) : bar.stop + 1].any()
        is_spaced = not rest[:, max(0, bar.start - 2) : bar.stop + 2].any()
        is_letter = is_spaced and inked[0] < bar.start < inked[-1]
        top, bottom = np.flatnonzero(rest.any(axis=1))[[0, -1]]
        # Without its stem, a 4 ends at its crossbar, which then passes for the baseline.
        is_taller = rows[0] <= top and (rows[0] < top or rows[-1] > bottom)
        if rows[-1] < baseline + 2 or not is_taller or has_serifs or is_letter:
            return
    padded = np.pad(ink, ((0, 0), (1, 1)))
    ink[:, bar] = np.minimum(padded[:, bar.start], padded[:, bar.stop + 1])[:, None]  # mends a crossed letter


def _belonging(ink: Ink, core: Box, reach: int, in_field: bool) -> NDArray[np.uint8]:
    """Marks the blobs that lie on the text's line and begin within `reach` of its box."""
    _, blobs, stats, _ = cv2.connectedComponentsWithStats((ink > _STROKE).astype(np.uint8), connectivity=8)
    left, top, width, height = stats[:, :4].T
    right, bottom = left + width, top + height
    level = np.minimum(bottom, core.y2 + 2) - np.maximum(top, core.y1 - 4) >= 0.6 * height
    cut_off = ((left == 0) & (right <= core.x1 + 1)) | ((right == ink.shape[1]) & (left >= core.x2 - 1))
    cut_off |= ((top == 0) & (bottom <= core.y1)) | ((bottom == ink.shape[0]) & (top >= core.y2))
    if in_field:  # a minus sign may stand right at the frame
        is_halfway = np.abs((top + bottom) / 2 - core.centre[1]) <= core.height / 4
        cut_off &= ~(is_halfway & (left == 0) & (height <= 3) & (width > height))
    wanted = level & ~cut_off & (right > core.x1 - reach) & (left < core.x2 + reach)
    wanted[0] = False
    letters = wanted & (height > 4)
    if letters.sum() >= 2:
        # A mnemonic's underline, unlike an underscore, has a letter on top of it.
        middle = left + width / 2
        is_under = (
            (left[letters] <= middle[:, None])
            & (middle[:, None] < right[letters])
            & (bottom[letters] <= top[:, None])
        ).any(axis=1)
        wanted &= ~(is_under & (height <= 2) & (width >= 3) & (top >= np.median(bottom[letters])))
    return np.asarray(wanted[blobs], np.uint8)
