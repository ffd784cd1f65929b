"""Where boxes stand: to each other, in reading order and within a frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from deskhand.ranking.vocabulary import Place, Relation
from deskhand_parsers.geometry import Box, in_lines

T = TypeVar("T")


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
