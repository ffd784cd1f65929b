"""Looking further down a list or a page, and scrolling back if it isn't there."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median_low

from deskhand.actions.runner import StepRunner
from deskhand.core.keys import Direction
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, texts_in
from deskhand_parsers.geometry import Box, Point

Holds = Callable[[View], object]

NOTCH = 150  # pixels; the most that an app scrolls by, so that no line is skipped
MAX_NOTCHES = 4
MOVE_TIMEOUT = 0.2


@dataclass
class Scroller:
    runner: StepRunner
    column: Box
    """Lines that stand under each other."""
    view: View
    turns: list[Proposal] = field(default_factory=list)
    _moved: int = 0
    """The notches that it has turned down, less those that it has turned up."""

    def until(self, direction: Direction, holds: Holds, seconds: float = 0) -> list[Proposal] | None:
        """Returns the turns of the wheel that it took. None if the list ended first, or the time did."""
        deadline, way = time.monotonic() + (seconds or self.runner.search_seconds()), []
        while time.monotonic() < deadline and (turn := self._turn(direction, self._stride)):
            way.append(turn)
            self.turns.append(turn)
            if holds(self.view):
                return way
        return None

    def search(self, holds: Holds) -> View | None:
        """Scrolls down and then up until it holds, and otherwise goes back to where it began."""
        start = self.view
        self.runner.task.show_search("Looking further down", start)
        way = self.until("down", holds)
        if way is None and self.runner.may_search():
            if (seen := self._moved - self._stride) > 0:
                self._turn("up", seen)
            way = self.until("up", holds)
        if way is None:
            self._return_to(start)
            return None
        self.runner.record_navigation(way)
        return self.view

    @property
    def _stride(self) -> int:
        return max(1, min(MAX_NOTCHES, self.column.height // NOTCH))

    def _return_to(self, start: View) -> None:
        """Scrolls back. The last notches go one by one, since the list's end may have cut a turn short."""
        if (far := abs(self._moved) - self._stride) > 0:
            self._turn("up" if self._moved > 0 else "down", far)
        last = None
        for _ in range(2 * self._stride + 1):
            offset = self._offset(start)
            direction: Direction = "up" if (self._moved if offset is None else offset) > 0 else "down"
            if offset == 0 or last not in (None, direction):
                return
            if not self._turn(direction, 1):
                return
            last = None if offset is None else direction

    def _offset(self, start: View) -> int | None:
        """Returns how far it is scrolled down from that view, or None if no line is in both."""
        if self._lines(start) == self._lines(self.view):
            return 0
        then, now = (dict(self._lines(view)) for view in (start, self.view))
        # Headings stay where they are, and say nothing of the place.
        shifts = [then[text] - now[text] for text in then.keys() & now.keys() if then[text] != now[text]]
        return median_low(shifts) if shifts else None

    def _turn(self, direction: Direction, notches: int) -> Proposal | None:
        """Turns the wheel once. None if nothing moved."""
        view, before = self.view, self._lines(self.view)
        window, spot = view.snapshot.window_at(self.column.centre), self._spot()
        if window is None or spot is None:
            return None
        turn = Proposal(Input("scroll", direction=direction, notches=notches), view, window, None, spot)
        if self.runner.navigate(turn):
            self.view = self.runner.await_view(lambda now: self._lines(now) != before, MOVE_TIMEOUT)
        if self._lines(self.view) == before:
            return None
        self._moved += notches if direction == "down" else -notches
        return turn

    def _lines(self, view: View) -> list[tuple[str, int]]:
        return texts_in(view, lambda box: bool(self.column.overlap(box).area))

    def _spot(self) -> Point | None:
        """Returns a place for the wheel under which no drop-down, spin box or tab would pass and change."""
        column, elements = self.column, self.view.screen.elements
        touchy = [e.box.grown(4) for e in elements if e.tag in ("select", "input", "tab")]
        touchy = [box for box in touchy if column.y1 < box.centre[1] < column.y2]
        lines = [e for e in elements if e.text and e.tag != "textarea" and e.box.overlap(column).area]
        # What looks like a button may be a drop-down.
        lines.sort(key=lambda e: (e.tag == "button", abs(e.box.centre[1] - column.centre[1])))
        for line in (element.box for element in lines):
            spot = max(line.x1, column.x1) + min(8, line.width // 2), line.centre[1]
            if column.holds(spot) and not any(box.x1 <= spot[0] < box.x2 for box in touchy):
                return spot
        return None
