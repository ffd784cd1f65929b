"""Text that changes by itself, and so says nothing about a control or about what a step did."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

_PLAIN = ("text", "td", "menuitem", "a", "tab")
# Only what counts seconds: a time such as 14:30 may be all that tells one row from another.
_TICKS = re.compile(r"\b\d?\d:\d\d:\d\d\b|\d ?(?:s|secs?|seconds?)\b|\btime (?:left|remaining)", re.I)


def clocks_in(view: View) -> list[Box]:
    """With room for a digit more."""
    return [element.box.grown(4) for element in _clocks(view)]


def without_clocks(view: View) -> View:
    clocks = _clocks(view)
    kept = tuple(element for element in view.screen.elements if element not in clocks)
    return replace(view, screen=replace(view.screen, elements=kept)) if clocks else view


def _clocks(view: View) -> list[Element]:
    """Several in one column are a list's data. The parser may cut one into pieces."""
    numbers = [e for e in view.screen.elements if e.tag in _PLAIN and any(c.isdigit() for c in e.text)]
    timed = [e.box for e in numbers if _TICKS.search(e.text)]
    alone = [one for one in timed if not any(_is_in_line_with(one, other) for other in timed)]
    return [e for e in numbers if any(_adjoins(e.box, box) for box in alone)]


def _is_in_line_with(one: Box, other: Box) -> bool:
    return other.x1 < one.x2 and one.x1 < other.x2 and not one.same_line(other)


def _adjoins(one: Box, other: Box) -> bool:
    return one.same_line(other) and bool(one.grown(one.height // 2).overlap(other).area)
