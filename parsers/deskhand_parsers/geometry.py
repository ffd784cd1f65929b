"""Rectangles in pixels, and their reading order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from numpy.typing import NDArray

Point = tuple[int, int]
T = TypeVar("T")


class Box(NamedTuple):
    """Holds its left and top edges but not its right and bottom ones, like a slice."""

    x1: int
    y1: int
    x2: int
    y2: int

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of(cls, image: NDArray[Any]) -> Box:
        """The whole of a picture."""
        return cls(0, 0, image.shape[1], image.shape[0])

    @property
    def width(self) -> int:
        return self.x2 - self.x1 if self.x2 > self.x1 else 0

    @property
    def height(self) -> int:
        return self.y2 - self.y1 if self.y2 > self.y1 else 0

    @property
    def area(self) -> int:
        x1, y1, x2, y2 = self
        return (x2 - x1) * (y2 - y1) if x2 > x1 and y2 > y1 else 0

    @property
    def centre(self) -> Point:
        return (self.x1 + self.x2) // 2, (self.y1 + self.y2) // 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Indexes an image. Negative edges are clamped, since numpy would count them from the far side."""
        return slice(max(0, self.y1), max(0, self.y2)), slice(max(0, self.x1), max(0, self.x2))

    def holds(self, point: Point) -> bool:
        return self.x1 <= point[0] < self.x2 and self.y1 <= point[1] < self.y2

    def overlap(self, other: Box) -> Box:
        """The shared part; its area is 0 where there is none."""
        x1, y1, x2, y2 = self
        left, top, right, bottom = other
        # A parse asks thousands of times, and `max` and `min` would take twice as long.
        x1, y1 = x1 if x1 > left else left, y1 if y1 > top else top
        x2, y2 = x2 if x2 < right else right, y2 if y2 < bottom else bottom
        return Box(x1, y1, x2 if x2 > x1 else x1, y2 if y2 > y1 else y1)

    def share_inside(self, other: Box) -> float:
        shared = self._shared(other)
        return shared / self.area if shared else 0.0

    def iou(self, other: Box) -> float:
        shared = self._shared(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def _shared(self, other: Box) -> int:
        """The area in common. Quick for boxes that lie apart, as nearly all pairs do."""
        x1, y1, x2, y2 = self
        left, top, right, bottom = other
        return 0 if y2 <= top or bottom <= y1 or x2 <= left or right <= x1 else self.overlap(other).area

    def same_line(self, other: Box) -> bool:
        """Whether at least half of the shorter box's height is level with the other."""
        shared = min(self.y2, other.y2) - max(self.y1, other.y1)
        return shared > 0 and 2 * shared >= min(self.height, other.height)

    def apart(self, other: Box) -> Point:
        """The space between two boxes, across and down. It is negative where they overlap."""
        return max(self.x1 - other.x2, other.x1 - self.x2), max(self.y1 - other.y2, other.y1 - self.y2)

    def grown(self, by: int) -> Box:
        return Box(self.x1 - by, self.y1 - by, self.x2 + by, self.y2 + by)

    def at_least(self, side: int) -> Box:
        """Grown about its centre, so that neither side is shorter than that."""
        dx, dy = (max(0, side - own + 1) // 2 for own in (self.width, self.height))
        return Box(self.x1 - dx, self.y1 - dy, self.x2 + dx, self.y2 + dy)

    def moved(self, dx: int, dy: int) -> Box:
        return Box(self.x1 + dx, self.y1 + dy, self.x2 + dx, self.y2 + dy)


def in_lines(things: Iterable[T], box_of: Callable[[T], Box]) -> list[list[T]]:
    """Groups things into lines, in reading order. A tall thing stands on the line where it begins."""

    def placed(thing: T) -> tuple[int, Box, Box, T]:
        box = box_of(thing)
        head = box._replace(y2=box.y1 + 24) if box.height > 70 else box
        return head.centre[1], box, head, thing

    lines: list[list[T]] = []
    first, level = Box(0, 0, 0, 0), 0
    for middle, _, own, thing in sorted(map(placed, things), key=itemgetter(0, 1)):
        if first.same_line(own) and middle - level <= max(6, min(first.height, own.height) // 2):
            lines[-1].append(thing)
        else:
            lines.append([thing])
            first, level = own, middle
    return [sorted(line, key=box_of) for line in lines]


def stacks(things: Iterable[T], box_of: Callable[[T], Box], reach: float) -> list[list[T]]:
    """Groups things that stand under each other with one left edge, at most `reach` lines apart."""
    found: list[list[T]] = []
    for thing in sorted(things, key=lambda each: box_of(each).y1):
        box = box_of(thing)
        for stack in found:
            above = box_of(stack[-1])
            if abs(box.x1 - above.x1) < 5 and -3 <= box.y1 - above.y2 < reach * max(14, above.height):
                stack.append(thing)
                break
        else:
            found.append([thing])
    return found
