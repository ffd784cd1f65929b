"""Looking further down a list or a page, and scrolling back if it isn't there."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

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
_WAYS: tuple[tuple[Direction, Direction], ...] = (("down", "up"), ("up", "down"))


@dataclass
class Scroller:
    runner: StepRunner
    column: Box
    """Lines that stand under each other."""
    view: View
    turns: list[Proposal] = field(default_factory=list)

    def until(self, direction: Direction, holds: Holds, seconds: float = 0) -> list[Proposal] | None:
        """Returns the turns of the wheel that it took. None if the list ended first, or the time did."""
        deadline, way = time.monotonic() + (seconds or self.runner.services.settings.look_seconds), []
        notches = max(1, min(MAX_NOTCHES, self.column.height // NOTCH))
        while time.monotonic() < deadline and (turn := self._turn(direction, notches)):
            way.append(turn)
            self.turns.append(turn)
            if holds(self.view):
                return way
        return None

    def search(self, holds: Holds) -> View | None:
        """Scrolls down and then up until it holds, and otherwise goes back to where it began."""
        start = self._lines(self.view)
        for direction, back in _WAYS:
            if way := self.until(direction, holds):
                self.runner.record_navigation(way)
                return self.view
            self._return_to(start, back)
        return None

    def _return_to(self, start: list[tuple[str, int]], direction: Direction) -> None:
        """Scrolls back a notch at a time, since the last turn may have been cut short by the list's end."""
        deadline = time.monotonic() + 2 * MAX_NOTCHES * self.runner.services.settings.look_seconds
        fixed = set(start) & set(self._lines(self.view))  # such as headings, which say nothing of the place

        def top(lines: list[tuple[str, int]]) -> list[str]:
            return [text for text, height in lines if (text, height) not in fixed][:3]

        while top(self._lines(self.view)) != top(start) and time.monotonic() < deadline:
            if not self._turn(direction, 1):
                break

    def _turn(self, direction: Direction, notches: int) -> Proposal | None:
        """Turns the wheel once. None if nothing moved."""
        view, before = self.view, self._lines(self.view)
        window, spot = view.snapshot.window_at(self.column.centre), self._spot()
        if window is None or spot is None:
            return None
        turn = Proposal(Input("scroll", direction=direction, notches=notches), view, window, None, spot)
        if self.runner.navigate(turn):
            self.view = self.runner.await_view(lambda now: self._lines(now) != before, MOVE_TIMEOUT)
        return turn if self._lines(self.view) != before else None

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
