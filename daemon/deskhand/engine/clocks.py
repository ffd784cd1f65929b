"""Text that changes by itself, and so says nothing about a control or about what a step did."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

# Only what counts seconds: a time such as 14:30 may be all that tells one row from another.
_TICKS = re.compile(r"\b\d?\d:\d\d:\d\d\b|\d ?(?:s|secs?|seconds?)\b", re.I)


def clocks_in(view: View) -> list[Box]:
    """With room for a digit more."""
    return [element.box.grown(4) for element in _clocks(view)]


def without_clocks(view: View) -> View:
    clocks = _clocks(view)
    kept = tuple(element for element in view.screen.elements if element not in clocks)
    return replace(view, screen=replace(view.screen, elements=kept)) if clocks else view


def _clocks(view: View) -> list[Element]:
    """Several in one column are a list's data."""
    timed = [e for e in view.screen.elements if e.tag in ("text", "td", "menuitem") and _TICKS.search(e.text)]
    return [
        one
        for one in timed
        if not any(
            other is not one and other.box.x1 < one.box.x2 and one.box.x1 < other.box.x2 for other in timed
        )
    ]
