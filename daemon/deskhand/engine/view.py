"""What was on the screen at one moment. Every box here is in the frame's pixels."""

from __future__ import annotations

from dataclasses import dataclass

from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Element, Pixels, Screen, Window


@dataclass(frozen=True, eq=False)
class Snapshot:
    frame: Frame
    windows: tuple[Window, ...] = ()
    """Topmost first."""
    focus: int | None = None
    ignored: tuple[Box, ...] = ()

    def window(self, window_id: int | None) -> Window | None:
        return next((window for window in self.windows if window.id == window_id), None)

    def window_at(self, point: Point) -> Window | None:
        return next((window for window in self.windows if window.box.holds(point)), None)

    def crop(self, box: Box) -> Pixels:
        return self.frame.image[box.slices]


@dataclass(frozen=True, eq=False)
class View:
    snapshot: Snapshot
    screen: Screen
    shortlist: Screen | None = None
    """The part of `screen` that a match by meaning need look at, where that is known."""

    def elements_in(self, window: Window) -> list[Element]:
        """Those that belong to it, and not to a window that lies over it."""
        return [e for e in self.screen.elements if self.snapshot.window_at(e.box.centre) == window]
