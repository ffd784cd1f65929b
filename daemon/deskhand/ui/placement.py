"""Where rings, badges, numbers and cards go. Plain geometry, with no Qt."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Literal, NamedTuple

from deskhand_parsers.geometry import Box, Point

Side = Literal["below", "above", "left", "right"]
Size = tuple[int, int]

RING_GAP = 2
RING_WIDTH = 5
BADGE_SIZE = 24
CARD_GAP = 10
# How many pixels of detour it is worth to stay on a side that is one place more wanted.
SIDE_PREFERENCE = 12
CELL = 64
# A label rides this far over its control's edge, which ties the two together yet spares the caption.
OVERHANG = 3
CLEARANCE = 4
MAX_STEPS_AWAY = 3


class Monitor(NamedTuple):
    """A monitor as Qt sees it: Qt keeps the origin in device pixels and scales only the distances from it."""

    area: Box
    """In Qt's coordinates, as is `usable`."""
    usable: Box
    """What panels and docks leave free."""
    scale: float
    zoom: float = 1
    """Device pixels to a unit of the pointer. It differs from 1 only on XWayland."""

    def to_qt(self, box: Box) -> Box:
        """Converts from pointer coordinates, rounding outwards so that the result holds the whole box."""
        x, y = self.area.x1, self.area.y1
        return Box(
            x + math.floor((box.x1 * self.zoom - x) / self.scale),
            y + math.floor((box.y1 * self.zoom - y) / self.scale),
            x + math.ceil((box.x2 * self.zoom - x) / self.scale),
            y + math.ceil((box.y2 * self.zoom - y) / self.scale),
        )


def monitor_of(box: Box, monitors: Sequence[Monitor]) -> Monitor:
    """Returns the monitor that shows most of a box in pointer coordinates, or else the nearest."""

    def fit(monitor: Monitor) -> tuple[float, float]:
        local = monitor.to_qt(box)
        shown = local.overlap(monitor.area).area * monitor.scale**2
        return shown, -_distance(local, monitor.area) * monitor.scale

    return max(monitors, key=fit)


def ring_around(target: Box, area: Box) -> Box:
    """Returns the outer edge of a target's ring.

    It lies outside the target. Only for one that takes up most of the monitor, whose ring might not show
    at all, does it move in from beyond the monitor's edges.
    """
    ring = target.grown(RING_GAP + RING_WIDTH)
    return ring.overlap(area) if area.share_inside(target) > 0.75 else ring


def place_badges(rings: Sequence[Box], area: Box) -> list[Box]:
    """Places one badge a ring, touching it where there is room, clear of all rings and of each other."""
    size = BADGE_SIZE, BADGE_SIZE
    badges: list[Box] = []
    for ring in rings:
        wanted = [_beside(ring, size, side) for side in ("left", "above", "right", "below")]
        badges.append(_place(size, wanted, [*rings, *badges], area))
    return badges


def place_card(size: Size, marks: Sequence[Box], area: Box) -> Box:
    """Places the card near the marks and clear of them; with no room for that, where it covers least."""
    spaced = [mark.grown(CARD_GAP) for mark in marks]
    group = Box.around(spaced)
    # Beside a control are its label and its row, which a person needs in order to judge the step.
    order: tuple[Side, ...] = ("below", "above", "right", "left")
    wanted = [_beside(group, size, side) for side in order]
    roomy = _place(size, wanted, spaced, area.grown(-CARD_GAP))
    if roomy.overlap(area) == roomy and not _covered(roomy, marks):
        return roomy
    tight = _place(size, wanted, marks, area)
    return min(roomy, tight, key=lambda spot: (spot.overlap(area) != spot, _covered(spot, marks)))


def centred(size: Size, area: Box, height_share: float) -> Box:
    """Centres a box across the area, with that share of the spare height above it."""
    x = area.x1 + max(0, area.width - size[0]) // 2
    y = area.y1 + round(max(0, area.height - size[1]) * height_share)
    return Box(x, y, x + size[0], y + size[1])


def move_clear(spot: Box, max_height: int, marks: Sequence[Box], area: Box) -> Box:
    """Moves the prompt only if it covers a mark, and then to where it has room to grow that tall."""
    spaced = [mark.grown(CARD_GAP) for mark in marks]
    if not _covered(spot, spaced):
        return spot
    for share in (0.25, 0.9, 0.05):
        if not _covered(room := centred((spot.width, max_height), area, share), spaced):
            return spot.moved(room.x1 - spot.x1, room.y1 - spot.y1)
    return place_card((spot.width, spot.height), marks, area)


def emptiest_spot(size: Size, controls: Sequence[Box], avoid: Box | None, area: Box) -> Box:
    """Finds where a panel hides the fewest controls, away from `avoid`."""
    inner = area.grown(-CARD_GAP)
    sides = (0, inner.x2 - centred(size, inner, 0).x2, inner.x1 - centred(size, inner, 0).x1)
    spots = [centred(size, inner, share).moved(dx, 0) for dx in sides for share in (1, 0.75, 0.5, 0.25, 0)]

    def cost(spot: Box) -> tuple[bool, int]:
        # A label is at its control's corner, so covering the middle of a text area costs nothing.
        hidden = sum(spot.grown(BADGE_SIZE).holds((box.x1, box.y1)) for box in controls)
        return bool(avoid and spot.overlap(avoid).area), hidden

    return min(spots, key=cost)


def _beside(anchor: Box, size: Size, side: Side) -> Point:
    x, y = anchor.centre[0] - size[0] // 2, anchor.centre[1] - size[1] // 2
    return {
        "below": (x, anchor.y2),
        "above": (x, anchor.y1 - size[1]),
        "left": (anchor.x1 - size[0], y),
        "right": (anchor.x2, y),
    }[side]


def _place(size: Size, wanted: Sequence[Point], obstacles: Sequence[Box], area: Box) -> Box:
    """Finds the free spot nearest a wished-for corner.

    A free spot can slide until it meets an obstacle or the area's edge, so trying those edges finds one
    whenever there is one.
    """
    width, height = size
    xs = [x for x, _ in wanted] + [x for box in obstacles for x in (box.x1 - width, box.x2)]
    ys = [y for _, y in wanted] + [y for box in obstacles for y in (box.y1 - height, box.y2)]
    spots = [
        Box(x, y, x + width, y + height)
        for x in _within(xs, area.x1, area.x2 - width)
        for y in _within(ys, area.y1, area.y2 - height)
    ]
    spots.sort(
        key=lambda spot: min(
            math.dist(spot[:2], corner) + rank * SIDE_PREFERENCE for rank, corner in enumerate(wanted)
        )
    )
    free = next((spot for spot in spots if not _covered(spot, obstacles)), None)
    if free is not None:
        return free
    # The middle of a target is where the click lands, so it is the last thing to hide.
    return min(
        spots, key=lambda spot: (sum(spot.holds(box.centre) for box in obstacles), _covered(spot, obstacles))
    )


def _within(values: Sequence[int], low: int, high: int) -> list[int]:
    return sorted({max(low, min(value, high)) for value in (*values, low, high)})


def _covered(spot: Box, obstacles: Sequence[Box]) -> int:
    return sum(spot.overlap(box).area for box in obstacles)


def _distance(a: Box, b: Box) -> float:
    return math.hypot(max(0, a.x1 - b.x2, b.x1 - a.x2), max(0, a.y1 - b.y2, b.y1 - a.y2))


class _BoxIndex:
    """Finds boxes by the grid cells that they touch, since comparing all with all would lag."""

    def __init__(self) -> None:
        self._cells: defaultdict[Point, list[Box]] = defaultdict(list)

    def _cells_of(self, box: Box) -> Iterator[list[Box]]:
        columns, rows = range(box.x1 // CELL, box.x2 // CELL + 1), range(box.y1 // CELL, box.y2 // CELL + 1)
        return (self._cells[cell] for cell in product(columns, rows))

    def add(self, box: Box) -> None:
        for cell in self._cells_of(box):
            cell.append(box)

    def touching(self, box: Box) -> set[Box]:
        return {other for cell in self._cells_of(box) for other in cell if other.overlap(box).area}


def place_labels(controls: Sequence[Box], sizes: Sequence[Size], area: Box) -> list[Box]:
    """Places each label on its own control if it can, and above all clear of the other labels."""
    neighbours, taken = _BoxIndex(), _BoxIndex()
    shown = [control.overlap(area) for control in controls]
    for control in shown:
        neighbours.add(control)
    labels: dict[int, Box] = {}
    # Small controls have the fewest places to offer, so they choose first.
    for index in sorted(range(len(shown)), key=lambda index: shown[index].area):
        labels[index] = _best_spot(shown[index], sizes[index], area, neighbours, taken)
        taken.add(labels[index].grown(1))
    return [labels[index] for index in range(len(shown))]


def _best_spot(control: Box, size: Size, area: Box, neighbours: _BoxIndex, taken: _BoxIndex) -> Box:
    def on_a_neighbour(spot: Box) -> bool:
        return any(not other.holds(control.centre) for other in neighbours.touching(spot.grown(CLEARANCE)))

    xs, ys = (control.x1, control.x2 - size[0]), (control.y1, control.y2 - size[1])
    inside = [_spot((x, y), size, area) for y in ys for x in xs]
    outside = [_spot(corner, size, area) for corner in _outside_corners(control, size)]
    further = (_spot(corner, size, area) for corner in _further_corners(control, size))
    # A label that lay on or against a neighbour would be read as the neighbour's.
    spots = chain((spot for spot in outside if not on_a_neighbour(spot)), inside, outside, further)
    return next((spot for spot in spots if not taken.touching(spot)), inside[0])


def _outside_corners(control: Box, size: Size) -> list[Point]:
    """Lists corners just outside a control, unless it has room for a label beside its caption."""
    width, height = size
    if control.height >= 2 * height and control.width >= 2 * width:
        return []
    beside = (control.x1 - width + OVERHANG, control.centre[1] - height // 2)
    return [
        beside,
        (control.x1, control.y1 - height + OVERHANG),
        (control.x1, control.y2 - OVERHANG),
    ]


def _further_corners(control: Box, size: Size) -> Iterator[Point]:
    width, height = size
    steps = range(-2 * MAX_STEPS_AWAY, 2 * MAX_STEPS_AWAY + 1)
    offsets = [(dx * (width + 2) // 2, dy * (height + 2) // 2) for dx, dy in product(steps, steps)]
    for dx, dy in sorted(offsets, key=lambda offset: offset[0] ** 2 + offset[1] ** 2):
        yield control.x1 + dx, control.y1 + dy


def _spot(corner: Point, size: Size, area: Box) -> Box:
    x = max(area.x1, min(corner[0], area.x2 - size[0]))
    y = max(area.y1, min(corner[1], area.y2 - size[1]))
    return Box(x, y, x + size[0], y + size[1])
