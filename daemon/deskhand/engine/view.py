"""What was on the screen at one moment, and questions about it. Boxes are in the frame's pixels."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from deskhand.core.errors import NotFoundError
from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Element, Pixels, Screen, Window

Found = TypeVar("Found")

_PLAIN = ("text", "td", "menuitem", "a", "tab")
# Only what counts seconds: a time such as 14:30 may be all that tells one row from another.
_TICKS = re.compile(r"\b\d?\d:\d\d:\d\d\b|\d ?(?:s|secs?|seconds?)\b|\btime (?:left|remaining)", re.I)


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
        """Returns its elements, and none of a window that lies over it."""
        return [e for e in self.screen.elements if self.snapshot.window_at(e.box.centre) == window]

    def placed(self, element: Element) -> Element:
        """Returns another view's element in this one's region there. Each parse numbers its regions anew."""
        around = (region for region in self.screen.regions if region.box.holds(element.box.centre))
        innermost = min(around, key=lambda region: region.box.area, default=None)
        return replace(element, region=innermost.id if innermost else None)

    def only(self, elements: Iterable[Element]) -> View:
        """Returns this view with those elements in place of its own."""
        return replace(self, screen=replace(self.screen, elements=tuple(elements)))


def once_per_snapshot(scan: Callable[[Snapshot], Found]) -> Callable[[Snapshot], Found]:
    """Keeps a scan's result for as long as its snapshot lives."""
    found: WeakKeyDictionary[Snapshot, Found] = WeakKeyDictionary()

    @wraps(scan)
    def scan_once(snapshot: Snapshot) -> Found:
        if snapshot not in found:
            found[snapshot] = scan(snapshot)
        return found[snapshot]

    return scan_once


def clocks_in(view: View) -> list[Box]:
    """Returns the places of clocks and countdowns, with room for a digit more."""
    return [element.box.grown(4) for element in _clocks(view)]


def without_clocks(view: View) -> View:
    clocks = _clocks(view)
    kept = tuple(element for element in view.screen.elements if element not in clocks)
    return view.only(kept) if clocks else view


def _clocks(view: View) -> list[Element]:
    """Returns the pieces of texts that count seconds. Several in one column are a list's data."""
    numbers = [e for e in view.screen.elements if e.tag in _PLAIN and any(c.isdigit() for c in e.text)]
    timed = [e.box for e in numbers if _TICKS.search(e.text)]
    alone = [one for one in timed if not any(_is_in_line_with(one, other) for other in timed)]
    return [e for e in numbers if any(_adjoins(e.box, box) for box in alone)]


def _is_in_line_with(one: Box, other: Box) -> bool:
    return other.x1 < one.x2 and one.x1 < other.x2 and not one.same_line(other)


def _adjoins(one: Box, other: Box) -> bool:
    return one.same_line(other) and bool(one.grown(one.height // 2).overlap(other).area)


def again(element: Element, before: View, now: View) -> Element:
    """Returns the same control on a later look. Among twins, only the one still in its place will do."""
    if now is before:
        return element
    alike = [
        e for e in now.screen.elements if e.name == element.name and e.interactive == element.interactive
    ]
    # Two readings of the very same pixels may differ.
    old, new = (view.snapshot.crop(element.box) for view in (before, now))
    is_misread = not alike and np.array_equal(old, new)
    if is_misread:
        alike = [e for e in now.screen.elements if e.tag == element.tag and e.box.iou(element.box) > 0.8]
    had_twins = sum(e.name == element.name and e.tag == element.tag for e in before.screen.elements) > 1
    window = before.snapshot.window_at(element.box.centre)
    alike = [e for e in alike if _id(now.snapshot.window_at(e.box.centre)) == _id(window)]
    if is_misread or had_twins or len(alike) > 1 or not element.name:
        alike = [e for e in alike if e.box.iou(element.box) > 0.6 and _line(e, now) == _line(element, before)]
    if len(alike) != 1:
        raise NotFoundError(
            "The control moved or went before it could be used.", fix="Let the screen settle first."
        )
    return alike[0]


def same_place(element: Element, before: View, now: View) -> list[Element]:
    """Returns what lies where the element did, whatever it says now. Its window may have moved."""
    was = before.snapshot.window_at(element.box.centre)
    if (window := now.snapshot.window(_id(was))) is None and was:
        return []
    box = moved_along(element.box, was, window) if was and window else element.box
    found = (e for e in now.screen.elements if box.holds(e.box.centre) or e.box.iou(box) > 0.5)
    return sorted(
        (e for e in found if now.snapshot.window_at(e.box.centre) == window), key=lambda e: -e.box.iou(box)
    )


def moved_along(box: Box, was: Window, window: Window) -> Box:
    return box.moved(window.box.x1 - was.box.x1, window.box.y1 - was.box.y1)


def front(view: View) -> Window:
    """The window that the person is busy with."""
    snapshot = view.snapshot
    window = snapshot.window(snapshot.focus) or next((w for w in snapshot.windows if w.kind != "menu"), None)
    return window or Window(0, snapshot.frame.box)


def in_front(view: View) -> list[Element]:
    """The front window's elements, without its title bar."""
    window = front(view)
    elements = view.elements_in(window) if window.id else view.screen.elements
    return [element for element in elements if element.box.centre[1] >= window.box.y1 + window.title_bar]


def texts_in(view: View, is_inside: Callable[[Box], bool]) -> list[tuple[str, int]]:
    """Returns the texts there, each with its rough height, so that two views can be compared."""
    shown = (e for e in without_clocks(view).screen.elements if e.text and e.tag != "textarea")
    return [(e.text, e.box.centre[1] // 8) for e in shown if is_inside(e.box)]


def is_behind_a_dialog(element: Element, view: View) -> bool:
    return (
        front(view).kind == "dialog" and _id(view.snapshot.window_at(element.box.centre)) == front(view).owner
    )


def has_open_menu(view: View) -> bool:
    return any(window.kind == "menu" for window in view.snapshot.windows[:1])


def _id(window: Window | None) -> int:
    return window.id if window else 0


def _line(element: Element, view: View) -> list[str]:
    level = (e for e in without_clocks(view).screen.elements if e.box.same_line(element.box))
    return [e.text for e in level if e.tag in ("text", "td")]
