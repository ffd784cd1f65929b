"""Where boxes stand: to each other, in reading order and within a frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.vocabulary import Place, Relation
from deskhand_parsers.geometry import Box, in_lines

T = TypeVar("T")
Scores = NDArray[np.float32]
Flags = NDArray[np.bool_]


def gap(relation: Relation, box: Box, anchor: Box) -> float | None:
    """The pixels between two boxes if the box stands so to the anchor, in line with it. Otherwise None."""
    across, down = box.apart(anchor)
    # Neighbours' boxes often overlap a little, so sides are judged by centres.
    x, y = box.centre
    right, left = x >= anchor.x2 and box.x1 > anchor.x1, x < anchor.x1 and box.x2 < anchor.x2
    below, above = y >= anchor.y2 and box.y1 > anchor.y1, y < anchor.y1 and box.y2 < anchor.y2
    if relation in ("above", "below", "column"):
        holds = across < 0 and (above if relation == "above" else below)
        return max(0, down) if holds else None
    side = {"right": right, "left": left}.get(relation, right or left)
    return max(0, across) if side and box.same_line(anchor) else None


def distance(box: Box, other: Box) -> float:
    return float(sum(max(0, pixels) ** 2 for pixels in box.apart(other)) ** 0.5)


def lines_of(boxes: Sequence[Box]) -> list[list[int]]:
    """Returns the boxes' indices, line by line and from left to right."""
    return in_lines(range(len(boxes)), boxes.__getitem__)


def reading_order(boxes: Sequence[Box]) -> list[int]:
    return [index for line in lines_of(boxes) for index in line]


def counted(things: Sequence[T], ordinal: int) -> list[T]:
    """The one at an ordinal, which runs from 1 or from -1; none if there are too few."""
    return [things[ordinal - (ordinal > 0)]] if abs(ordinal) <= len(things) else []


def misplacement(box: Box, place: Place, frame: Box) -> float:
    """How far a box is from a place such as the top right, along each named axis: 0 there, 1 opposite."""
    spans = (
        (box.centre[0] - frame.x1) / max(1, frame.width),
        (box.centre[1] - frame.y1) / max(1, frame.height),
    )
    errors = [
        abs(span - (wanted + 1) / 2) * (2 if wanted == 0 else 1)
        for span, wanted in zip(spans, place, strict=True)
        if wanted is not None
    ]
    return min(1.0, (max(errors) + sum(errors) / len(errors)) / 2)


class Offsets:
    """How each of many boxes stands to one anchor. It agrees with `gap` and `distance`."""

    def __init__(self, boxes: Scores, anchors: Scores) -> None:
        """Both have a row for each of x1, y1, x2 and y2."""
        (x1, y1, x2, y2), (left, top, right, bottom) = boxes, anchors
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        across, down = np.maximum(x1 - right, left - x2), np.maximum(y1 - bottom, top - y2)
        self.distance: Scores = np.hypot(across.clip(0), down.clip(0))
        self.same_line: Flags = -down > 0.5 * np.minimum(y2 - y1, bottom - top)
        self.same_column: Flags = across < 0
        self.inside: Flags = (left <= x) & (x < right) & (top <= y) & (y < bottom)
        self.roughly: dict[str, Flags] = {
            "right": (x >= right) & (x1 > left),
            "left": (x < left) & (x2 < right),
            "above": (y < top) & (y2 < bottom),
            "below": (y >= bottom) & (y1 > top),
        }
        self.in_line: dict[str, Flags] = {
            side: flags & (self.same_line if side in ("right", "left") else self.same_column)
            for side, flags in self.roughly.items()
        }
        self.indent: Scores = x1 - left
        self.drop: Scores = y - (top + bottom) / 2


def ranks(values: Scores, among: Flags) -> Scores:
    """From 0 for the smallest value of those that count. Values within two pixels share a rank."""
    return np.searchsorted(np.sort(values[among]), values - 2).astype(np.float32)
