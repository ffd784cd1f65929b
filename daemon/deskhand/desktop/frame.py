"""One picture of all monitors, and the only place where its pixels and pointer coordinates meet."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Pixels, Window


@dataclass(frozen=True)
class Monitor:
    pixels: Box
    """Where it lies in the frame."""
    origin: Point
    """Its top left corner in pointer coordinates."""
    scale: float
    """Pixels to a unit of the pointer."""

    @property
    def span(self) -> Box:
        """What it covers in pointer coordinates."""
        return Box(*self.origin, *self.to_pointer((self.pixels.x2, self.pixels.y2)))

    def to_pointer(self, point: Point) -> Point:
        return (
            self.origin[0] + math.floor((point[0] - self.pixels.x1) / self.scale),
            self.origin[1] + math.floor((point[1] - self.pixels.y1) / self.scale),
        )

    def to_pixels(self, point: Point) -> Point:
        return (
            self.pixels.x1 + math.ceil((point[0] - self.origin[0]) * self.scale),
            self.pixels.y1 + math.ceil((point[1] - self.origin[1]) * self.scale),
        )

    def box_to_pixels(self, box: Box) -> Box:
        return Box(*self.to_pixels(box[:2]), *self.to_pixels(box[2:]))


@dataclass(frozen=True, eq=False)
class Frame:
    image: Pixels
    monitors: tuple[Monitor, ...]

    @classmethod
    def of(cls, shots: Sequence[tuple[Box, Pixels]]) -> Frame:
        """Joins each monitor's picture, given with its span. The largest scale spaces them out."""
        desktop = Box.around(span for span, _ in shots)
        spacing = max(picture.shape[1] / span.width for span, picture in shots)
        monitors = []
        for span, picture in shots:
            height, width = picture.shape[:2]
            x, y = math.ceil((span.x1 - desktop.x1) * spacing), math.ceil((span.y1 - desktop.y1) * spacing)
            monitors.append(Monitor(Box(x, y, x + width, y + height), span[:2], width / span.width))
        if len(shots) == 1:
            return cls(shots[0][1], tuple(monitors))
        whole = Box.around(monitor.pixels for monitor in monitors)
        image = np.zeros((whole.y2, whole.x2, 3), np.uint8)
        for monitor, (_, picture) in zip(monitors, shots, strict=True):
            image[monitor.pixels.slices] = picture
        return cls(image, tuple(monitors))

    @property
    def box(self) -> Box:
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    def to_pointer(self, point: Point) -> Point:
        return self._holding(Box(*point, point[0] + 1, point[1] + 1), lambda m: m.pixels).to_pointer(point)

    def box_to_pointer(self, box: Box) -> Box:
        monitor = self._holding(box, lambda m: m.pixels)
        return Box(*monitor.to_pointer(box[:2]), *monitor.to_pointer(box[2:]))

    def box_to_pixels(self, box: Box) -> Box:
        touched = [monitor for monitor in self.monitors if monitor.span.overlap(box).area]
        if len(touched) > 1 and len({monitor.scale for monitor in self.monitors}) > 1:
            # Monitors of a smaller scale have gaps between them, so each part has its own place.
            return Box.around(monitor.box_to_pixels(monitor.span.overlap(box)) for monitor in touched)
        return self._holding(box, lambda m: m.span).box_to_pixels(box)

    def window_to_pixels(self, window: Window) -> Window:
        """Converts a window, and cuts off what lies outside the frame. That may be its title bar."""
        box = self.box_to_pixels(window.box).overlap(self.box)
        bar_end = self.box_to_pixels(window.box._replace(y1=window.box.y1 + window.title_bar)).y1
        title_bar = max(0, bar_end - box.y1) if window.title_bar else 0
        menu_bar = window.menu_bar and self.box_to_pixels(window.menu_bar)
        return replace(window, box=box, title_bar=title_bar, menu_bar=menu_bar)

    def _holding(self, box: Box, extent: Callable[[Monitor], Box]) -> Monitor:
        return max(self.monitors, key=lambda monitor: extent(monitor).overlap(box).area)
