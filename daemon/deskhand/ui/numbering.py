"""Where the label of each numbered control goes. Plain geometry, with no Qt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

from deskhand.ui.placement import Size
from deskhand_parsers.geometry import Box, Point

CELL = 64
# A label rides this far over its control's edge, which ties the two together yet spares the caption.
GRIP = 3
CLEARANCE = 4
FURTHEST_STEPS = 3


class _Crowd:
    """Boxes by the cells that they touch, since trying hundreds against hundreds would be seen to lag."""

    def __init__(self) -> None:
        self._cells: defaultdict[Point, list[Box]] = defaultdict(list)

    def add(self, box: Box) -> None:
        for cell in _cells_of(box):
            self._cells[cell].append(box)

    def touching(self, box: Box) -> set[Box]:
        near = (other for cell in _cells_of(box) for other in self._cells[cell])
        return {o for o in near if o.x1 < box.x2 and box.x1 < o.x2 and o.y1 < box.y2 and box.y1 < o.y2}


def place_labels(controls: Sequence[Box], sizes: Sequence[Size], area: Box) -> list[Box]:
    """Each on its own control where that can be, and clear of the other labels before all else."""
    crowd, taken = _Crowd(), _Crowd()
    shown = [control.overlap(area) for control in controls]
    for control in shown:
        crowd.add(control)
    labels: dict[int, Box] = {}
    # Small controls have the fewest places to offer, so they choose first.
    for index in sorted(range(len(shown)), key=lambda index: shown[index].area):
        labels[index] = _best_spot(shown[index], sizes[index], area, crowd, taken)
        taken.add(labels[index].grown(1))
    return [labels[index] for index in range(len(shown))]


def _best_spot(control: Box, size: Size, area: Box, crowd: _Crowd, taken: _Crowd) -> Box:
    def on_a_neighbour(spot: Box) -> bool:
        return any(not other.holds(control.centre) for other in crowd.touching(spot.grown(CLEARANCE)))

    inside = [_spot(corner, size, area) for corner in _inside_corners(control, size)]
    outside = [_spot(corner, size, area) for corner in _outside_corners(control, size)]
    further = (_spot(corner, size, area) for corner in _further_corners(control, size))
    # A label that lay on or against a neighbour would be read as the neighbour's.
    spots = chain((spot for spot in outside if not on_a_neighbour(spot)), inside, outside, further)
    return next((spot for spot in spots if not taken.touching(spot)), inside[0])


def _inside_corners(control: Box, size: Size) -> list[Point]:
    return [(x, y) for y in (control.y1, control.y2 - size[1]) for x in (control.x1, control.x2 - size[0])]


def _outside_corners(control: Box, size: Size) -> list[Point]:
    """None for a control that has room for a label beside its caption."""
    width, height = size
    if control.height >= 2 * height and control.width >= 2 * width:
        return []
    beside = (control.x1 - width + GRIP, control.centre[1] - height // 2)
    return [beside, (control.x1, control.y1 - height + GRIP), (control.x1, control.y2 - GRIP)]


def _further_corners(control: Box, size: Size) -> Iterator[Point]:
    width, height = size
    steps = range(-2 * FURTHEST_STEPS, 2 * FURTHEST_STEPS + 1)
    offsets = [
        (across * (width + 2) // 2, down * (height + 2) // 2) for across, down in product(steps, steps)
    ]
    for dx, dy in sorted(offsets, key=lambda offset: offset[0] ** 2 + offset[1] ** 2):
        yield control.x1 + dx, control.y1 + dy


def _spot(corner: Point, size: Size, area: Box) -> Box:
    x = max(area.x1, min(corner[0], area.x2 - size[0]))
    y = max(area.y1, min(corner[1], area.y2 - size[1]))
    return Box(x, y, x + size[0], y + size[1])


def _cells_of(box: Box) -> Iterator[Point]:
    return product(range(box.x1 // CELL, box.x2 // CELL + 1), range(box.y1 // CELL, box.y2 // CELL + 1))
