"""Tells a bare word's role from its neighbours: a menu title, a cell or a label."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.layout.entries import widen_entries
from deskhand_parsers.layout.surfaces import rules_across
from deskhand_parsers.screen import TOGGLE_TAGS, Element, Pixels, Tag, Window

_BARE = ("text", "menuitem", "tab", "td")
_FAINTEST_BORDER = 12
_WIDEST_MARGIN = 250
"""Between a column's title and the table's side."""


def settle_bare_text(image: Pixels, elements: list[Element], window: Window | None) -> list[Element]:
    """Corrects the tags of one window's unframed text."""
    return widen_entries(image, _settled(image, _without_lone_radios(image, elements), window), window)


def _without_lone_radios(image: Pixels, elements: list[Element]) -> list[Element]:
    """No choice has only one option, so a lone one is an icon or, if it is square, a checkbox."""
    toggles = [element for element in elements if element.tag in TOGGLE_TAGS]

    def has_a_rival(radio: Element) -> bool:
        box = radio.box
        return any(
            other is not radio and (other.box.same_line(box) or abs(other.box.y1 - box.y1) < 12 * box.height)
            for other in toggles
        )

    def settled(radio: Element) -> Element:
        return replace(radio, tag="checkbox") if _is_square(image, radio.box) else Element("icon", radio.box)

    return [settled(e) if e.tag == "radio" and not has_a_rival(e) else e for e in elements]


def _is_square(image: Pixels, box: Box) -> bool:
    grey = image[box.grown(2).slices].mean(axis=2)
    drawn = np.argwhere(np.abs(grey - grey[0, 0]) > _FAINTEST_BORDER).astype(np.int32)
    if len(drawn) < 4:
        return False
    return bool(cv2.contourArea(cv2.convexHull(drawn)) > 0.95 * np.ptp(drawn, axis=0).prod())


def _settled(image: Pixels, elements: list[Element], window: Window | None) -> list[Element]:
    bare = [element for element in elements if element.tag in _BARE]
    others = [element for element in elements if element.tag not in _BARE]
    lines = in_lines(bare, lambda element: element.box)
    if window and window.kind == "menu":
        return others + [_as("text" if at else "menuitem", e) for line in lines for at, e in enumerate(line)]
    lines = [_agreed(line, bare) for line in lines]
    room = window.box if window else Box.of(image)
    return others + [element for line in _in_columns(image, lines, room) for element in line]


def _as(tag: Tag, element: Element) -> Element:
    return replace(element, tag=tag, state=frozenset() if tag in ("text", "td") else element.state)


def _agreed(line: list[Element], everything: list[Element]) -> list[Element]:
    """Gives close neighbours the tag of most of them, menu title or tab. A lone menu item becomes text."""
    line = [_as("tab", e) if _is_between_tabs(line, at) else e for at, e in enumerate(line)]
    chains = [[line[0]]]
    for before, after in pairwise(line):
        if after.box.x1 - before.box.x2 > 3 * before.box.height:
            chains.append([])
        chains[-1].append(after)
    result = []
    for chain in chains:
        tags: list[Tag] = [element.tag for element in chain]
        usual = max(tags, key=tags.count)
        if usual in ("menuitem", "tab") and tags.count(usual) > max(1, len(tags) / 2):
            chain = [_as(usual, element) for element in chain]
        result += chain
    return [_as("text", e) if e.tag == "menuitem" and _is_alone(e, everything) else e for e in result]


def _is_between_tabs(line: list[Element], at: int) -> bool:
    """Their crosses keep tabs too far apart to be close neighbours."""
    three = line[max(0, at - 1) : at + 2]
    is_near = all(b.box.x1 - a.box.x2 < 6 * line[at].box.height for a, b in pairwise(three))
    return is_near and [element.tag == "tab" for element in three] == [True, False, True]


def _is_alone(item: Element, everything: list[Element]) -> bool:
    box, near = item.box, item.box.grown(3 * item.box.height)
    others = (e.box for e in everything if e.tag == "menuitem" and e.box != box)
    return not any(b.overlap(near).area and (b.same_line(box) or abs(b.x1 - box.x1) < 6) for b in others)


def _in_columns(image: Pixels, lines: list[list[Element]], room: Box) -> list[list[Element]]:
    """Widens cells to their ruled columns, so that a centred title stands above its left-aligned values."""
    columns: list[tuple[int, int]] = []
    result, bottom = [], 0
    for line in lines:
        cells = [element for element in line if element.tag == "td"]
        if cells and (not columns or cells[0].box.y1 - bottom > 2.5 * cells[0].box.height):
            columns = _ruled_columns(image, cells, room)
        if cells:
            bottom = cells[0].box.y2
            for left, right in columns:
                inside = [e for e in line if left - 3 <= e.box.x1 and e.box.x2 <= right + 3]
                if len(inside) == 1:
                    widened = replace(_as("td", inside[0]), box=inside[0].box._replace(x1=left, x2=right))
                    line = [widened if element is inside[0] else element for element in line]
        result.append(line)
    return result


def _ruled_columns(image: Pixels, titles: list[Element], room: Box) -> list[tuple[int, int]]:
    if len(titles) < 2:
        return []
    strip = Box.around(title.box for title in titles)
    strip = strip._replace(
        x1=max(room.x1, strip.x1 - _WIDEST_MARGIN), x2=min(room.x2, strip.x2 + _WIDEST_MARGIN)
    )
    rules = rules_across(image, strip)
    columns = []
    for title in titles:
        left = max((x for x in rules if x <= title.box.x1 + 2), default=title.box.x1)
        columns.append((left, min((x for x in rules if x >= title.box.x2 - 2), default=title.box.x2)))
    is_ruled = all(-1 <= after[0] - before[1] <= 8 for before, after in pairwise(columns))
    return columns if is_ruled else []
