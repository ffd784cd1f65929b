"""A menu's entry is its whole row, of which the detector sees only the caption."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

import numpy as np

from deskhand_parsers.geometry import Box, stacks
from deskhand_parsers.screen import Element, Pixels, Window

_MAX_WIDTH = 24  # in heights of the caption
_MIN_ENTRIES = 3
_INK, _SHADE = 40, 4  # by how much one pixel, or a whole column, must differ from the row's background
_CLEAR_OF_TEXT = 3
_WIDEST_MARK = 1.8  # in its own heights


def widen_entries(image: Pixels, elements: list[Element], window: Window | None) -> list[Element]:
    """Widens each menu entry over its own background, up to a shortcut, an arrow or the menu's side.

    Menus are windows of their own, so a stack inside another window may be links, with dead space beside.
    """
    if window and window.kind != "menu":
        return elements
    right = min(window.box.x2, image.shape[1]) if window else image.shape[1]
    wide: dict[Element, Element] = {}
    for stack in [[e for e in elements if e.tag == "menuitem"]] if window else _stacks(elements):
        ends = {entry: end for entry in stack if (end := _end_of_blank(image, entry.box, right))}
        if ends and (window or (len(ends) >= _MIN_ENTRIES and _is_a_menu(stack, ends, elements))):
            # One row's background may run on into whatever lies beside the menu.
            side = right if window else _side(list(ends.values()))
            for entry, end in ends.items():
                wide[entry] = replace(entry, box=entry.box._replace(x2=max(entry.box.x2, min(end, side))))
    return [wide.get(element, element) for element in elements]


def marks_beside_captions(inks: Collection[Box], icons: Collection[Box]) -> tuple[list[Box], list[Box]]:
    """Of all the ink in a menu, the lone marks that line up with its icons, and those that end a row."""
    captions = [box for box in inks if box.width > _WIDEST_MARK * box.height]
    marks = [box for box in inks if box not in captions and any(map(box.same_line, captions))]
    return (
        [m for m in marks if sum(abs(icon.centre[0] - m.centre[0]) <= 3 for icon in icons) >= _MIN_ENTRIES],
        [m for m in marks if all(caption.x2 <= m.x1 for caption in captions if caption.same_line(m))],
    )


def _stacks(elements: list[Element]) -> list[list[Element]]:
    found = stacks((e for e in elements if e.tag in ("menuitem", "td")), lambda e: e.box, reach=4)
    cells = [element.box for element in elements if element.tag == "td"]
    return [stack for stack in found if len(stack) >= _MIN_ENTRIES and not _is_a_column(stack, cells)]


def _is_a_column(stack: list[Element], cells: list[Box]) -> bool:
    sample = stack[:_MIN_ENTRIES]
    return all(e.tag == "td" and any(c != e.box and c.same_line(e.box) for c in cells) for e in sample)


def _is_a_menu(stack: list[Element], ends: dict[Element, int], elements: list[Element]) -> bool:
    """True if most entries are menu items, or if nothing but arrows follows those that look like cells."""
    if 2 * sum(entry.tag == "menuitem" for entry in stack) > len(stack):
        return True
    stops = [
        other
        for entry, end in ends.items()
        for other in elements
        if other is not entry and other.box.same_line(entry.box) and other.box.x1 - 4 <= end < other.box.x2
    ]
    return bool(stops) and all(other.tag == "icon" or other.text in ("›", ">") for other in stops)


def _side(ends: list[int]) -> int:
    """The farthest end that two rows share, or else the middle one."""
    shared = [end for end in ends if sum(abs(end - other) <= 3 for other in ends) > 1]
    return max([median_high(ends), *shared])


def _end_of_blank(image: Pixels, caption: Box, right: int) -> int | None:
    start, limit = caption.x2 + _CLEAR_OF_TEXT, caption.x1 + _MAX_WIDTH * max(14, caption.height)
    row = image[Box(start, caption.y1 + 2, min(right, limit), caption.y2 - 2).slices][..., 1].astype(np.int16)
    if not row.size:
        return None
    off = row - np.median(row[:, :8])
    marked = np.flatnonzero((np.abs(off).max(axis=0) > _INK) | (np.abs(np.median(off, axis=0)) > _SHADE))
    if len(marked):
        return start + int(marked[0]) - _CLEAR_OF_TEXT
    return right if right <= limit else None


def is_a_list(lines: Sequence[Box], frame: Box) -> bool:
    """True if the lines begin at one edge and stand apart. A button's own are centred, and close together."""
    if len(lines) < 2 or max(line.x1 for line in lines) - min(line.x1 for line in lines) > 2:
        return False
    height = max(line.height for line in lines)
    is_centred = all(abs(line.centre[0] - frame.centre[0]) <= 2 for line in lines)
    are_apart = all(lower.y1 - upper.y1 >= 1.5 * height for upper, lower in pairwise(lines))
    return are_apart and not is_centred and lines[0].x1 - frame.x1 < 1.5 * height


def is_a_floating_label(line: Box, field: Box) -> bool:
    """True if a line lies in a field's upper part, with room for just one more below it."""
    return line.y2 - field.y1 < 0.45 * field.height and 2.5 * line.height < field.height < 5.5 * line.height
