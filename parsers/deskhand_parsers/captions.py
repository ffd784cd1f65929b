"""Makes one control of an icon and its caption."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

_LARGE_ICON = 28
_MOST_LINES = 3


def join_captions(elements: list[Element]) -> list[Element]:
    """For the elements of one window. An icon beside a cell stays apart: it may be a button of that row."""
    result = list(elements)
    for icon in filter(_is_a_picture, elements):
        whole, lines = icon.box, list[Element]()
        for line in sorted((e for e in result if _may_caption(e, icon)), key=lambda e: e.box.y1):
            if len(lines) < _MOST_LINES and _hangs_under(line.box, whole, close=bool(lines)):
                whole = Box.around([whole, line.box])
                lines.append(line)
        if lines:
            first, text = lines[0], " ".join(line.text for line in lines)
            joined = replace(first, tag="button" if first.tag == "button" else "icon", box=whole, text=text)
            result = [joined if e is icon else e for e in result if e not in lines]
    tiles = [e for e in result if e.tag == "icon" and e not in elements]
    return [_as_a_tile(element, tiles, result) for element in result] if len(tiles) > 1 else result


def _is_a_picture(element: Element) -> bool:
    """The recogniser takes some large icons, such as a folder, for one letter."""
    if element.tag == "icon" and not element.text:
        return True
    box, is_bare = element.box, element.tag in ("icon", "text", "td")
    return is_bare and len(element.text) == 1 and element.text.isalpha() and min(box.width, box.height) >= 32


def _as_a_tile(caption: Element, tiles: list[Element], elements: list[Element]) -> Element:
    """In a column of icons with captions, a caption under a free place has an icon that was missed."""
    box = caption.box
    column = [tile.box for tile in tiles if abs(tile.box.centre[0] - box.centre[0]) <= 3]
    if caption.tag != "text" or len(column) < 2:
        return caption
    height = min(tile.height for tile in column)
    steps = sorted(tile.y2 for tile in column)
    pitch = min(lower - upper for upper, lower in pairwise(steps))
    is_in_step = any(abs(abs(box.y2 - bottom) - pitch) <= 4 for bottom in steps)
    whole = box._replace(y1=max(0, box.y2 - height))
    is_free = not any(e is not caption and len(e.text) > 1 and whole.holds(e.box.centre) for e in elements)
    return (
        replace(caption, tag="icon", box=whole) if is_in_step and is_free and height > box.height else caption
    )


def _may_caption(line: Element, icon: Element) -> bool:
    if line is icon or not line.text or line.box.height > max(24, 0.7 * icon.box.height):
        return False
    is_large = max(icon.box.width, icon.box.height) >= _LARGE_ICON
    is_frameless = line.tag == "button" and line.box.height <= 20
    return is_frameless or (is_large and line.tag in ("text", "td", "a", "tab", "menuitem"))


def _hangs_under(line: Box, above: Box, close: bool) -> bool:
    is_centred = abs(line.centre[0] - above.centre[0]) <= max(5, above.width // 8)
    return is_centred and -4 <= line.y1 - above.y2 <= (0.3 if close else 0.9) * line.height
