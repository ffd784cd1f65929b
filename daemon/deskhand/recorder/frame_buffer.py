"""The last few pictures of the screen, so that a click can be read on the one from just before it."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

KEPT = 12
BUSY_PAUSE, IDLE_PAUSE, BUSY_FOR = 0.025, 0.1, 1.0
HOVER_REACH = 40


@dataclass(eq=False)
class Shot:
    snapshot: Snapshot
    taken: float = 0.0
    """When its capture ended."""
    confirmed: float = 0.0
    """When the last capture began that showed the same."""
    pointer: Point | None = None
    openers: Mapping[int, Point] = field(default_factory=dict)
    """For each open menu, the pixel that the pointer was on as it appeared."""

    def pixel(self, point: Point) -> Point:
        return self.snapshot.frame.box_to_pixels(Box(*point, point[0] + 1, point[1] + 1))[:2]


def menus_of(snapshot: Snapshot, since: Snapshot | None = None) -> list[Window]:
    """Returns the open menus and lists, topmost first: all, or those that are new since another picture."""
    return [w for w in snapshot.windows if w.kind == "menu" and not (since and since.window(w.id))]


class FrameBuffer:
    def __init__(self, capture: Callable[[], Snapshot]) -> None:
        self._capture = capture
        self._shots: deque[Shot] = deque(maxlen=KEPT)
        self._orders: list[tuple[float, Future[Snapshot]]] = []
        self._lock = threading.Lock()
        self._last_input = 0.0
        self._pointer: Point | None = None
        self.capture()

    @property
    def latest(self) -> Shot:
        return self._shots[-1]

    @property
    def pause(self) -> float:
        return BUSY_PAUSE if time.monotonic() - self._last_input < BUSY_FOR else IDLE_PAUSE

    def note_input(self, pointer: Point | None) -> None:
        self._last_input, self._pointer = time.monotonic(), pointer or self._pointer

    def capture(self) -> None:
        began = time.monotonic()
        snapshot = self._capture()
        shot = Shot(snapshot, time.monotonic(), began, self._pointer)
        last = self.latest if self._shots else None
        if last and _identical(last.snapshot, snapshot):
            last.confirmed = began
        else:
            if last and shot.pointer:
                here = shot.pixel(shot.pointer)
                new = {m.id: here for m in menus_of(snapshot, since=last.snapshot)}
                shot.openers = {key: at for key, at in last.openers.items() if snapshot.window(key)} | new
            with self._lock:
                self._shots.append(shot)
        self.deliver(began)

    def before(self, moment: float) -> Shot:
        """Returns the last picture from before that moment, or else the oldest."""
        with self._lock:
            return next((shot for shot in reversed(self._shots) if shot.taken <= moment), self._shots[0])

    def unhovered(self, shot: Shot, point: Point) -> Snapshot:
        """Returns the same windows from before the pointer came near enough to light up what lies there."""
        near = Box(*point, *point).grown(HOVER_REACH)
        with self._lock:
            for earlier in reversed([each for each in self._shots if each.taken <= shot.taken]):
                if [w.box for w in earlier.snapshot.windows] != [w.box for w in shot.snapshot.windows]:
                    break
                if not (earlier.pointer and near.holds(earlier.pointer)):
                    return earlier.snapshot
        return shot.snapshot

    def order(self, moment: float) -> Future[Snapshot]:
        """Promises the first picture from that moment on."""
        picture: Future[Snapshot] = Future()
        with self._lock:
            self._orders.append((moment, picture))
        return picture

    def deliver(self, moment: float = float("inf")) -> None:
        with self._lock:
            due = [picture for when, picture in self._orders if when <= moment]
            self._orders = [order for order in self._orders if order[0] > moment]
        for picture in due:
            picture.set_result(self.latest.snapshot)


def _identical(first: Snapshot, second: Snapshot) -> bool:
    alike = (first.windows, first.focus, first.ignored) == (second.windows, second.focus, second.ignored)
    return alike and np.array_equal(first.frame.image, second.frame.image)
