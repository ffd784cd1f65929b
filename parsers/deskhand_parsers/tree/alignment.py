"""Finds how a toolkit's coordinates map to pixels.

GTK 4 and Wayland apps count from their window's corner. At a high density, the toolkit, xa11y or both divide
by the scale. Nothing says which of these happened, so each is tried against what the pixels show.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

_SCALES = (1, 2, 4, 1.25, 1.5, 1.75, 3, 9, 0.5)


class Placement(NamedTuple):
    scale: float = 1
    x: int = 0
    y: int = 0

    def apply(self, box: Box) -> Box:
        return Box(*(round(edge * self.scale) for edge in box)).moved(self.x, self.y)


def find_placement(
    captions: Sequence[tuple[str, Box]], fields: Sequence[Box], elements: Sequence[Element], window: Window
) -> Placement:
    """The placement that puts most of the tree's captions and fields where the pixels have them."""
    places = defaultdict(list)
    for element in elements:
        places[element.text].append(element.box.centre)
    known = [(box, places[text]) for text, box in captions if text and text in places]
    frames = [element.box for element in elements if element.tag in FIELD_TAGS]

    def agreements(placement: Placement) -> int:
        met = sum(any(map(placement.apply(box).holds, centres)) for box, centres in known)
        return met + sum(
            any(box.iou(frame) > 0.6 for frame in frames) for box in map(placement.apply, fields)
        )

    def inside(placement: Placement) -> bool:
        boxes = [*(box for _, box in captions), *fields]
        return 2 * sum(window.box.holds(placement.apply(box).centre) for box in boxes) >= len(boxes)

    if known and agreements(Placement()) >= max(2, 0.8 * len(known)):
        return Placement()
    origins = ((0, 0), (window.box.x1, window.box.y1 + window.title_bar))
    placements = [Placement(scale, *origin) for scale in _SCALES for origin in origins]
    best = max(placements, key=agreements)
    if len(known) > 2 and 2 * agreements(best) < len(known):  # as when it counts from its window's shadow
        shifts = [(x - box.centre[0], y - box.centre[1]) for box, ((x, y), *_) in known]
        shifted = Placement(1, *(int(median(axis)) for axis in zip(*shifts, strict=True)))
        best = shifted if agreements(shifted) >= max(3, 0.8 * len(known)) else best
    # With nothing to go by, as in a window of icons, only the window's own corner is worth a try.
    return best if agreements(best) else next(filter(inside, placements[:2]), Placement())
