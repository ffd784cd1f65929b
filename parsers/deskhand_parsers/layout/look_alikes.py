"""What has a button's or a drop-down's frame, but is told apart by its text: date fields and small lists."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from deskhand_parsers.screen import Element

_FEWEST_ENTRIES = 3
_PART = r"(?:\d{1,6}|mm|dd|tt|jj+|yy+|aa+)"
_DATE = re.compile(rf"{_PART} ?([/.-]) ?{_PART} ?\1 ?{_PART}(?!\d).{{0,3}}", re.I)


def told_apart(elements: list[Element]) -> list[Element]:
    return [each for element in elements for each in _as_entries(_as_date_field(element))]


def _as_entries(element: Element) -> list[Element]:
    """A caption of several lines is centred. Three that begin under each other are a list's."""
    lines = element.lines
    is_a_column = all(abs(a.box.x1 - b.box.x1) <= 2 and a.box.y2 <= b.box.y1 + 2 for a, b in pairwise(lines))
    if element.tag != "button" or len(lines) < _FEWEST_ENTRIES or not is_a_column:
        return [element]
    return [Element("menuitem", line.box.grown(2), line.text, lines=(line,)) for line in lines]


def _as_date_field(element: Element) -> Element:
    """Makes a field of one that shows a hint such as mm/dd/yyyy, or of a button with a date at its left."""
    if element.tag not in ("button", "select") or not _DATE.fullmatch(element.text):
        return element
    has_hint = re.search(r"([a-z])\1", element.text, re.I)
    box, text = element.box, element.lines[0].box if element.lines else element.box
    is_at_left = (box.x2 - text.x2) - (text.x1 - box.x1) > text.height
    return replace(element, tag="input") if has_hint or (element.tag == "button" and is_at_left) else element
