"""The cells and headers of ruled grids: they part the text in them, and name the cells that have none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.surfaces import rules_across
from deskhand_parsers.screen import Element, Pixels

CELL_KINDS = ("cell", "header")
_SURE = 0.7
_TOUCHING = 5
_NARROWEST_PART = 4


class Cells:
    def __init__(self, frames: Sequence[Detection]) -> None:
        """A cell counts only beside another, since a lone one is some other box."""
        found = [frame for frame in frames if frame.kind in CELL_KINDS]
        edges = _edges(cell.box for cell in found)
        self._found = [cell for cell in found if _meeting(edges, cell.box.grown(_TOUCHING)).sum() > 1]
        self._edges = _edges(cell.box for cell in self._found)
        kept = set(map(id, self._found))
        self.others = [
            frame.other_than(*CELL_KINDS) if frame.kind in CELL_KINDS else frame
            for frame in frames
            if id(frame) not in kept and frame.kind != "header"
        ]
        """The frames that are no part of a grid."""

    def _along(self, box: Box) -> list[Detection]:
        """The cells that a box's middle line runs through."""
        line = box._replace(y1=box.centre[1], y2=box.centre[1] + 1)
        return [self._found[index] for index in np.flatnonzero(_meeting(self._edges, line))]

    def parted(self, image: Pixels, ink: Iterable[Detection]) -> Iterator[Detection]:
        """Cuts each run of text at the rules that cross it. Text that spills over its cell hides the rule."""
        for run in ink:
            box, cuts = run.box, []
            for cell in sorted(each.box for each in self._along(box)) if run.kind != "icon" else ():
                is_within = box.x1 + _NARROWEST_PART < cell.x2 < box.x2 - _NARROWEST_PART
                border = Box(cell.x2 - 4, cell.y1 + 2, cell.x2 + 4, cell.y2 - 2)
                if is_within and border.height > box.height and (rules := rules_across(image, border)):
                    cuts.append(rules[0])
            for left, right in pairwise([box.x1 - 2, *sorted(cuts), box.x2 + 1]):
                if (part := box._replace(x1=left + 2, x2=right - 1)).area:
                    yield replace(run, box=part) if cuts else run

    def settle(self, elements: list[Element]) -> list[Element]:
        """Makes a cell of the text in each, as wide as its column if nothing else is in it."""
        if not self._found:
            return elements
        everything, settled = _edges(element.box for element in elements), []
        for element in elements:
            box = element.box
            cell = next((each for each in self._along(box) if each.box.holds(box.centre)), None)
            if cell and _is_its_text(element, cell):
                is_alone = _meeting(everything, cell.box.grown(-4)).sum() <= 1
                wide = box._replace(x1=min(box.x1, cell.box.x1), x2=max(box.x2, cell.box.x2))
                element = replace(element, tag="td", box=wide if is_alone else box, state=frozenset())
                element = replace(element, role="header") if cell.kind == "header" else element
            settled.append(element)
        return settled

    def empty(self, elements: Sequence[Element]) -> tuple[Element, ...]:
        """The cells that show nothing, in reading order."""
        shown = _edges(element.box for element in elements if element.tag not in ("textarea", "scrollbar"))
        texts = [element for element in elements if element.tag == "td"]
        headers, text_edges = [e for e in texts if e.role == "header"], _edges(e.box for e in texts)
        header_edges, blanks = _edges(header.box for header in headers), []
        for cell in self._found:
            box, (x, y) = cell.box, cell.centre
            if cell.confidence < _SURE or _meeting(shown, box.grown(-4)).any():
                continue
            above = [headers[at] for at in np.flatnonzero(_meeting(header_edges, Box(x, 0, x + 1, box.y1)))]
            before = [texts[at] for at in np.flatnonzero(_meeting(text_edges, Box(0, y, box.x1, y + 1)))]
            column = max(above, key=lambda header: header.box.y1, default=None)
            label, region = _name(column, before, headers), column.region if column else None
            blanks.append(Element("td", box, label=label, region=region))
        return tuple(sorted(blanks, key=lambda blank: (blank.box.centre[1] // 8, blank.box)))


def _is_its_text(element: Element, cell: Detection) -> bool:
    """Tabs and menu titles can be ruled off just as headers are."""
    if element.tag in ("menuitem", "tab"):
        return cell.kind == "cell" and cell.confidence > _SURE
    return element.tag == "td" or (element.tag == "text" and cell.confidence > _SURE)


def _name(column: Element | None, before: list[Element], headers: list[Element]) -> str:
    """An address such as C4, or else the column's title and the row's first text."""
    if column is None:
        return ""
    if numbers := [element for element in before if element.role == "header"]:
        row = max(numbers, key=lambda element: element.box).text
    else:
        left = min(header.box.x1 for header in headers if header.box.same_line(column.box))
        row = min(((e.box, e.text) for e in before if e.box.x2 > left), default=(None, ""))[1]
    is_address = row.isdigit() and column.text.isalpha() and len(column.text) <= 2
    return column.text.upper() + row if is_address else ", ".join(filter(None, [column.text, row]))


def _edges(boxes: Iterable[Box]) -> NDArray[np.int32]:
    return np.array(list(boxes), np.int32).reshape(-1, 4).T.copy()


def _meeting(edges: NDArray[np.int32], box: Box) -> NDArray[np.bool_]:
    x1, y1, x2, y2 = edges
    return np.asarray((x1 < box.x2) & (x2 > box.x1) & (y1 < box.y2) & (y2 > box.y1))
