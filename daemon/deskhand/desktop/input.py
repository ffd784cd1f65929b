"""Pointer and keyboard. Whatever goes down comes up again, however the action ends."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from deskhand.core.errors import DeskhandError, StoppedError
from deskhand.core.keys import Chord, Direction
from deskhand.desktop import system
from deskhand.desktop.backend import IN_A_CORNER, Button
from deskhand_parsers.geometry import Box, Point

DRAG_MOVES = 15
DRAG_PAUSE = 0.02
DROP_PAUSE = 0.1
# Further than any toolkit's threshold for a drag.
LIFT = 24


class InputDevices:
    def __init__(self) -> None:
        self._backend = system.backend().open_input()
        self._keys: list[Any] = []
        self._buttons: set[Button] = set()
        self._check: Callable[[], None] | None = None

    def close(self) -> None:
        self._backend.close()

    def check_corner(self) -> None:
        if self.position() in corners(self._backend.monitors()):
            raise StoppedError(IN_A_CORNER, cause="corner")

    def check_reach(self, pid: int | None) -> None:
        self._backend.check_reach(pid)

    def can_type(self, text: str) -> bool:
        return self._backend.can_type(text)

    def reaches(self, point: Point) -> bool:
        return any(monitor.holds(point) for monitor in self._backend.monitors())

    def position(self) -> Point:
        return self._backend.position()

    def anything_held(self) -> bool:
        return self._backend.anything_held()

    def keyboard_is_grabbed(self) -> bool:
        return self._backend.keyboard_is_grabbed()

    def move(self, point: Point) -> None:
        with self._sending():
            self._backend.move(point)
        if self.position() != point:
            raise DeskhandError(f"The pointer didn't go to {point}. Let go of the mouse and try again.")

    def click(self, point: Point, button: Button = "left", count: int = 1) -> None:
        with self._sending():
            for nth in range(1, count + 1):
                with self._holding(button, point, point, nth):
                    pass
                time.sleep(0.03 * (count > 1))

    def drag(self, start: Point, end: Point, await_app: Callable[[], None] = lambda: None) -> None:
        """Drags in small moves, since apps start a drag only after some travel and find its end late."""
        with self._sending(), self._holding("left", start, end):
            for leg in drag_legs(start, end):
                for point in leg:
                    time.sleep(DRAG_PAUSE)
                    self.check_corner()
                    self._backend.move(point)
                await_app()
                time.sleep(DROP_PAUSE)

    def scroll(self, point: Point, direction: Direction, notches: int) -> None:
        with self._sending():
            self._backend.wheel(point, direction, notches)

    def press(self, chord: Chord) -> None:
        with self._sending(), self._backend.keyboard():
            self._strike(self._backend.keys_of_chord(chord))

    def write(self, text: str, key_delay: float, before_each: Callable[[], None]) -> None:
        with self._sending(), self._backend.keyboard():
            for character in text:
                due = time.monotonic() + key_delay  # the checks are part of the pause
                keys = self._backend.keys_of_character(character)
                before_each()
                self._strike(keys)
                time.sleep(max(0, due - time.monotonic()))

    @contextmanager
    def modified_by(self, modifiers: Chord) -> Iterator[None]:
        if not modifiers:
            yield
            return
        with self._sending(), self._backend.keyboard():
            self._push(self._backend.keys_of_chord((*modifiers, "space"))[:-1])
            yield
            self._let_go()

    @contextmanager
    def before_each_press(self, check: Callable[[], None]) -> Iterator[None]:
        """Runs `check` before each key or button goes down. It raises to prevent that.

        Of the desktop it may ask only a `WindowBackend`: X11 serves no other connection until the press.
        """
        self._check = check
        try:
            yield
        finally:
            self._check = None

    @contextmanager
    def _checked(self) -> Iterator[None]:
        with self._backend.exclusive() if self._check else nullcontext():
            if self._check:
                self._check()
            yield

    @contextmanager
    def _sending(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            keys, buttons = self._keys[::-1], self._buttons
            self._keys, self._buttons = [], set()
            self._backend.release(keys, buttons)
            raise

    @contextmanager
    def _holding(self, button: Button, start: Point, end: Point, nth: int = 1) -> Iterator[None]:
        with self._checked():
            self._buttons.add(button)
            self._backend.button(start, button, True, nth)
        yield
        self._backend.button(end, button, False, nth)
        self._buttons.remove(button)

    def _strike(self, keys: Sequence[Any]) -> None:
        self._push(keys)
        self._let_go()

    def _push(self, keys: Sequence[Any]) -> None:
        for key in keys:
            with self._checked():
                self._keys.append(key)  # first, since a signal may arrive just after the press
                self._backend.key(key, True)

    def _let_go(self) -> None:
        while self._keys:
            self._backend.key(self._keys[-1], False)
            self._keys.pop()


def drag_legs(start: Point, end: Point) -> list[list[Point]]:
    """Returns a drag's moves: those that lift the thing, those that carry it, and two more over the end.

    The last ones reach an app that has only just learnt that something is over it.
    """
    length = max(1.0, math.dist(start, end))
    lift = min(LIFT / length, 0.5)

    def at(share: float) -> Point:
        return round(start[0] + (end[0] - start[0]) * share), round(start[1] + (end[1] - start[1]) * share)

    carrying = [at(lift + (1 - lift) * part / DRAG_MOVES) for part in range(1, DRAG_MOVES + 1)]
    return [[at(lift * part / 4) for part in range(1, 5)], carrying, [at(max(0, 1 - 2 / length)), end]]


def corners(monitors: Sequence[Box]) -> list[Point]:
    """Lists the points where a flung pointer stops. A corner that leads to another monitor is none."""
    return [
        (x, y)
        for box in monitors
        for x, beside in ((box.x1, box.x1 - 1), (box.x2 - 1, box.x2))
        for y, beyond in ((box.y1, box.y1 - 1), (box.y2 - 1, box.y2))
        if not any(other.holds((beside, y)) or other.holds((x, beyond)) for other in monitors)
    ]
