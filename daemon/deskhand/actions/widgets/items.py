"""Finds the files, folders and lines of a list by their names, which may be wrapped or cut off."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from deskhand.core.text import mentions, same_caption, same_glyphs, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import Snapshot, View, front, in_front
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

MAX_LINES = 4
LINE_HEIGHT = 14
SHORTEST_STUB = 8
LEAST_TINT = 16  # levels; a selection is tinted, and what the pointer lights up is only grey


def items_in(view: View) -> list[Element]:
    """Returns what may be an item of the front window. A wrapped name is there whole, and as its lines."""
    tags = ("td", "text", "icon", *["a"] * ("file_manager" in kinds_of(front(view))))  # it has no links
    lines = [as_drawn(e) for e in in_front(view) if e.text and e.tag in tags]
    items = list(lines)
    for top in lines:
        item, last = top, top
        for _ in range(MAX_LINES):
            if (below := next((e for e in lines if _goes_on(last, e)), None)) is None:
                break
            item = replace(top, text=f"{item.text} {below.text}")
            items.append(item)
            last = below
    return items


def called(items: Sequence[Element], names: Sequence[str], *, loosely: bool = True) -> list[Element]:
    """Returns the items with one of the names: as it is, without its extension, or `loosely` as a part."""
    tests: list[Callable[[str, str], bool]] = [same_glyphs, _is_cut_from]
    if loosely:
        tests += [same_caption, _is_stem, lambda shown, name: mentions(re.sub(r"[-_.]", " ", shown), name)]
    for test in tests:
        for name in names:
            if found := [item for item in items if test(item.text, name)]:
                # Of a wrapped name's readings, the last is the whole.
                whole = {item.box: item for item in items if any(item.box == each.box for each in found)}
                return [i for i in whole.values() if not any(_goes_on(other, i) for other in whole.values())]
    return []


def beside_the_sidebar(items: Sequence[Element]) -> list[Element]:
    """Drops the twin in a sidebar or a path, where a folder is also among the files."""
    if len(items) < 2 or len({shapes(item.text) for item in items}) > 1:
        return list(items)
    rightmost = max(item.box.x1 for item in items)
    return [item for item in items if rightmost - item.box.x1 < item.box.height]


def is_selected(item: Element, now: Snapshot, before: Snapshot | None = None) -> bool:
    """Whether the paper behind its name is tinted, or is no longer as it was `before`."""
    paper = _paper(item, now)
    return bool(np.ptp(paper) > LEAST_TINT) or (
        before is not None and bool(np.abs(paper - _paper(item, before)).max() > 2 * LEAST_TINT)
    )


def selected_in(view: View) -> list[Element]:
    """Returns the selected items. The open folder is lit too, in a sidebar or a tab."""
    lit = [e for e in in_front(view) if e.text and e.tag in ("td", "icon") and is_selected(e, view.snapshot)]
    firsts = [e for e in lit if not any(o.box.same_line(e.box) and o.box.x1 < e.box.x1 for o in lit)]
    return [as_drawn(element) for element in firsts if not mentions(front(view).title, element.text)]


def as_drawn(element: Element, margin: int = 1) -> Element:
    """A cell's box may be as wide as its row, most of which is empty, or another item's."""
    if element.tag == "icon" or not element.lines:
        return element
    return replace(element, box=Box.around(line.box for line in element.lines).grown(margin))


def _goes_on(first: Element, second: Element) -> bool:
    """Whether the second is a centred name's next line. A list's rows begin under each other."""
    upper, lower = first.box, second.box
    is_centred = abs(upper.centre[0] - lower.centre[0]) <= 3 and abs(upper.x1 - lower.x1) > 2
    return is_centred and second.tag != "icon" and -3 <= lower.y1 - upper.y2 <= 0.45 * lower.height


def _is_cut_from(shown: str, name: str) -> bool:
    start, *end = (shapes(part) for part in re.split(r"…|\.{2,}", shown, maxsplit=1))
    is_long = len(start) >= SHORTEST_STUB
    return bool(end) and is_long and shapes(name).startswith(start[:-1]) and shapes(name).endswith(end[0])


def _is_stem(shown: str, name: str) -> bool:
    return "." in shown[1:] and same_caption(PurePath(shown).stem, name)


def _paper(item: Element, snapshot: Snapshot) -> np.typing.NDArray[np.float64]:
    name = item.box._replace(y1=max(item.box.y1, item.box.y2 - LINE_HEIGHT))  # under its picture
    return np.asarray(np.median(snapshot.crop(name).reshape(-1, 3), axis=0))
