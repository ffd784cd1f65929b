"""Finds in a picture what trees don't tell: captions within controls, handles, and what has no label."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

Mask = NDArray[np.uint8]

_INK = 30
_FAINT = 9


def contrast(patch: Pixels) -> Mask:
    """How far each pixel is from the commonest colour."""
    coarse = (patch[:: 1 + len(patch) // 64, :: 1 + patch.shape[1] // 128] >> 3).astype(np.int32)
    codes = coarse[..., 0] << 10 | coarse[..., 1] << 5 | coarse[..., 2]
    values, counts = np.unique(codes, return_counts=True)
    ground = coarse[codes == values[counts.argmax()]][0] * 8 + 4
    red, green, blue = cv2.split(cv2.absdiff(patch, (*map(float, ground), 0)))
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def is_blank(image: Pixels, box: Box) -> bool:
    patch = image[box.slices]
    return not patch.size or bool(np.ptp(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)) < 4)


def is_round(image: Pixels, shape: Box) -> bool:
    """Whether the ground reaches into a shape's corners, further than a rounded square lets it."""
    inset = round(0.08 * shape.width)
    ground, corner = image[shape.y1, shape.x1 - 1].astype(int), image[shape.y1 + inset, shape.x1 + inset]
    return bool(np.abs(corner - ground).max() <= _FAINT)


def pieces(mask: Mask, origin: Box) -> list[Box]:
    stats = cv2.connectedComponentsWithStats(mask, connectivity=8)[2][1:, :4].tolist()
    return [Box(x, y, x + width, y + height).moved(origin.x1, origin.y1) for x, y, width, height in stats]


def strokes(image: Pixels, box: Box, rim: int) -> list[Box]:
    """The connected pieces of ink in a box, without rules and without a frame that keeps to its `rim`."""
    if box.width < 3 or box.height < 3:
        return []
    ink = (contrast(image[box.slices]) > _INK).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    rim = min(rim, box.height // 4, box.width // 4)
    inner = set(np.unique(labels[rim : box.height - rim, rim : box.width - rim]).tolist())
    found = []
    for label, (x, y, width, height) in enumerate(stats[1:count, :4].tolist(), 1):
        is_rule = (height < 4 and width > max(24, 0.8 * box.width)) or (
            width < 4 and height >= box.height - 1
        )
        is_frame = rim and width > 0.9 * box.width and height > 0.8 * box.height and width > 1.5 * height
        if label in inner and not is_rule and not is_frame:
            found.append(Box(x, y, x + width, y + height).moved(box.x1, box.y1))
    return found


def first_shape(image: Pixels, box: Box) -> Box | None:
    """The leftmost thing in a box, however faint. The ground is what the box's last column shows."""
    if not box.area:
        return None
    patch = image[box.slices].astype(np.int16)
    differs = np.abs(patch - np.median(patch[:, -1], axis=0)).max(axis=2) > _FAINT
    shapes = side_by_side(pieces(differs.astype(np.uint8), box), 2)
    return shapes[0] if shapes else None


def side_by_side(boxes: Iterable[Box], gap: float = 0) -> list[Box]:
    """Joins boxes that are less than `gap` apart across, from left to right."""
    joined: list[Box] = []
    for box in sorted(boxes):
        if joined and box.x1 - joined[-1].x2 < gap:
            joined[-1] = Box.around([joined[-1], box])
        else:
            joined.append(box)
    return joined


def lines(boxes: Iterable[Box], em: float) -> list[list[Box]]:
    """Groups pieces of ink from the top. Dots and accents go with the line under them."""
    found: list[list[Box]] = []
    top = bottom = 0
    for box in sorted(boxes, key=lambda each: each.y1):
        if found and (box.y1 < bottom or (bottom - top < 0.3 * em and box.y1 - bottom < 0.25 * em)):
            found[-1].append(box)
            bottom = max(bottom, box.y2)
        else:
            found.append([box])
            top, bottom = box.y1, box.y2
    return found


def find_caption(ink: Sequence[Box], sizes: Sequence[tuple[float, float]], em: float) -> Box | None:
    """The run of ink in one line that is as large as a caption would be, and stands apart from the rest."""
    columns = side_by_side(ink)
    gaps = [em, *(right.x1 - left.x2 for left, right in pairwise(columns)), em]
    best, least = None, 1.0
    for start, first in enumerate(columns):
        if gaps[start] < 2:
            continue
        top, bottom = first.y1, first.y2
        for end in range(start, len(columns)):
            top, bottom = min(top, columns[end].y1), max(bottom, columns[end].y2)
            if bottom - top > 1.4 * em or (end > start and gaps[end] > 0.9 * em):
                break
            if gaps[end + 1] >= 2:
                width = columns[end].x2 - first.x1
                error = min(
                    abs(width - wide) / (2.5 + 0.1 * wide) + (not -2.5 < bottom - top - tall < 0.3 * em)
                    for wide, tall in sizes
                )
                error += 0.3 * (gaps[start] < 0.3 * em) + 0.5 * (gaps[end + 1] < 0.45 * em)
                # An icon is further from its caption than words are from each other.
                error += 0.5 * (max(gaps[start + 1 : end + 1], default=0) > 0.55 * em)
                if error < least:
                    best, least = Box(first.x1, top, columns[end].x2, bottom), error
    return best


def word_boxes(text: str, ink: Sequence[Box]) -> list[tuple[str, Box]]:
    """Splits a line at its widest gaps, if as many stand out as the text has spaces."""
    words, columns = text.split(), side_by_side(ink)
    gaps = sorted((right.x1 - left.x2 for left, right in pairwise(columns)), reverse=True)
    if not words or len(gaps) < len(words) - 1:
        return []
    boxes = side_by_side(columns, gaps[len(words) - 2] if len(words) > 1 else np.inf)
    return list(zip(words, boxes, strict=True)) if len(boxes) == len(words) else []


def _lengthwise(image: Pixels, box: Box) -> Pixels:
    patch = image[box.slices]
    return patch if box.width >= box.height else np.ascontiguousarray(patch.swapaxes(0, 1))


def _placed(part: Box, box: Box) -> Box:
    turned = part if box.width >= box.height else Box(part.y1, part.x1, part.y2, part.x2)
    return turned.moved(box.x1, box.y1)


def scroll_thumb(image: Pixels, bar: Box, fraction: float) -> Box | None:
    """A thumb always holds the point that is as far along the track as the view is scrolled."""
    patch = _lengthwise(image, bar)
    thickness, length = patch.shape[:2]
    if length < 4 * thickness or thickness > 44:
        return None
    middle = patch[thickness // 3 : thickness - thickness // 3].mean(axis=(0, 2)).astype(np.uint8)
    profile = cv2.medianBlur(middle[None], 9)[0].astype(int)
    margin = min(1.7 * thickness, length / 4)
    point = round(margin + (fraction if 0 <= fraction <= 1 else 0) * (length - 2 * margin))
    other = np.flatnonzero(np.abs(profile - profile[point]) > 7)
    start, end = other[other < point].max(initial=-1) + 1, other[other > point].min(initial=length)
    if not 8 <= end - start < length - 2.5 * thickness:
        return None
    return _placed(Box(int(start), 0, int(end), thickness), bar)


def slider_parts(image: Pixels, room: Box) -> tuple[Box, Box] | None:
    """A slider without its scale and number, and its thumb, which is where the track is thickest."""
    ink = (contrast(_lengthwise(image, room)) > _FAINT).astype(np.uint8)
    ink = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    if count < 2:
        return None
    longest = 1 + stats[1:, cv2.CC_STAT_WIDTH].argmax()
    x, y, width, height = stats[longest, :4].tolist()
    shape = labels[y : y + height, x : x + width] == longest
    thickness = height - shape.argmax(axis=0) - shape[::-1].argmax(axis=0)
    thick = np.flatnonzero(thickness > np.median(thickness) + 2)
    if not len(thick) or not 4 <= thick[-1] - thick[0] <= 2.5 * height or 2 * width < ink.shape[1]:
        return None
    thumb = Box(x + int(thick[0]), y, x + int(thick[-1]) + 1, y + height)
    return _placed(Box(x, y, x + width, y + height), room), _placed(thumb, room)


def frame_around(image: Pixels, content: Box, reach: int) -> Box | None:
    """The frame that holds a content box, if one shows within `reach` on every side."""
    room = content.grown(reach).overlap(Box.of(image))
    grey = cv2.cvtColor(image[room.slices], cv2.COLOR_RGB2GRAY).astype(int)
    inner = content.moved(-room.x1, -room.y1)
    across, down = np.median(grey[inner.slices[0]], axis=0), np.median(grey[:, inner.slices[1]], axis=1)
    ways = (across[: inner.x1][::-1], down[: inner.y1][::-1], across[inner.x2 :], down[inner.y2 :])
    steps = [np.flatnonzero(np.abs(np.diff(way)) > 5) for way in ways]
    if not all(map(len, steps)):
        return None
    left, top, right, bottom = (int(step[0]) + 1 for step in steps)
    if abs(left - right) > 2 or abs(top - bottom) > 2:  # some of these are a neighbour's edges
        return None
    return Box(content.x1 - left, content.y1 - top, content.x2 + right, content.y2 + bottom)


def unexplained(image: Pixels, solid: Iterable[Box], outlines: Iterable[Box], scale: float) -> list[Box]:
    """Where the picture has detail that is no straight line, lies in no solid box and on no outline."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    edges = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > _INK).astype(np.uint8)
    long = round(28 * scale) | 1
    rules = [cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(s, np.uint8)) for s in ((1, long), (long, 1))]
    edges &= 1 - (rules[0] | rules[1])
    for box in solid:
        edges[box.grown(2).slices] = 0
    for box in outlines:
        kept = edges[box.grown(-2).slices].copy()
        edges[box.grown(2).slices] = 0
        edges[box.grown(-2).slices] = kept
    clumps = pieces(cv2.dilate(edges, np.ones((3, 5), np.uint8)), Box.of(image))
    # The low ones are minus signs.
    return [
        b for b in clumps if b.width >= 10 * scale and (b.height >= 8 * scale or 13 <= b.width / scale <= 22)
    ]
