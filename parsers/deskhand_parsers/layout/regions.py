"""Groups elements into windows, dialogs, panels, menus, toolbars, forms and rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.geometry import Box, in_lines, stacks
from deskhand_parsers.layout.surfaces import Surface
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Region, RegionKind, Screen, Window

_SURE = 0.7
_TITLE_BAR = 48


class Containers:
    def __init__(self, found: Sequence[Detection]) -> None:
        self._found = [each for each in found if each.confidence >= _SURE]

    def _boxes(self, *kinds: str) -> list[Box]:
        return [each.box for each in self._found if each.kind in kinds]

    def off_the_title_bars(self, frames: list[Detection]) -> list[Detection]:
        """Drops the doubtful fields that are really a title bar, and would hide its buttons."""
        bars = self._boxes("dialog", "window")
        return [
            frame
            for frame in frames
            if frame.kind not in FIELD_TAGS
            or frame.confidence > 0.85
            or not any(frame.box.share_inside(bar.grown(3)) > 0.8 for bar in bars)
        ]

    def settle(self, elements: list[Element]) -> list[Element]:
        """Corrects tags: a menu's line begins with its item, and a title bar has no toggles."""
        changed: dict[Element, Element] = {}
        for menu in self._boxes("menu"):
            words = [e for e in elements if e.text and e.box.share_inside(menu.grown(4)) > 0.9]
            firsts = [line[0] for line in in_lines(words, lambda e: e.box)]
            edges = [e.box.x1 for e in firsts if e.tag == "menuitem"]
            for first in firsts:
                if first.tag in ("text", "td", "tab") and any(abs(first.box.x1 - x) < 5 for x in edges):
                    changed[first] = replace(first, tag="menuitem")
        for bar in self._boxes("dialog", "window"):
            for element in (e for e in elements if e.box.share_inside(bar.grown(3)) > 0.8):
                if element.tag in TOGGLE_TAGS:
                    changed[element] = Element("icon", element.box)
                elif element.tag in ("menuitem", "tab", "td", "a"):
                    changed[element] = replace(element, tag="text", state=frozenset())
        return [changed.get(element, element) for element in elements]

    def title_above(self, box: Box, outside: list[Element]) -> tuple[RegionKind, list[Element]] | None:
        """The kind of the window whose body this is, and what its title bar holds."""
        for bar in self._found:
            spans_it = (
                bar.box.width > 0.7 * box.width and box.x1 - 12 <= bar.box.x1 < bar.box.x2 <= box.x2 + 12
            )
            if bar.kind in ("dialog", "window") and spans_it and abs(bar.box.y2 - box.y1) <= 8:
                title = sorted((e for e in outside if bar.box.holds(e.box.centre)), key=lambda e: e.box)
                return "dialog" if bar.kind == "dialog" else "window", title
        return None

    def kind_of(self, line: list[Element]) -> RegionKind | None:
        kinds: tuple[RegionKind, ...] = ("toolbar", "row")
        for kind in kinds:
            boxes = self._boxes(kind)
            inside = sum(any(box.holds(element.box.centre) for box in boxes) for element in line)
            if inside > max(1, len(line) / 2):
                return kind
        return None


def arrange(
    size: tuple[int, int],
    area: Box,
    by_window: list[list[Element]],
    windows: Sequence[Window],
    surfaces: list[Surface],
    containers: Sequence[Detection] = (),
) -> Screen:
    """Builds the Screen. `by_window` holds each window's elements, and last those in no window."""
    layout = _Layout(Containers(containers))
    rectangles = [surface.box for surface in reversed(surfaces) if surface.is_rectangle]
    for window, elements in zip([*windows, None], by_window, strict=True):
        if window and (elements or window.box.share_inside(area) > 0.5):
            root = layout.add(window.kind, window.box.overlap(Box(0, 0, *size)), window.title, None)
        elif elements:
            root = layout.add("window", area, "", None)
        else:
            continue
        if root.kind == "menu":
            layout.place(elements, root)
        else:
            layout.divide(
                elements, root, _with_whole_menus(rectangles, elements), look_for_dialogs=not window
            )
    ordered = [element for line in in_lines(layout.elements, _box) for element in line]
    return Screen(size, tuple(ordered), tuple(layout.regions))


def _with_whole_menus(rectangles: list[Box], elements: list[Element]) -> list[Box]:
    """Joins the sections into which separators cut a menu's background. Returns the largest first."""
    items = [element.box for element in elements if element.tag == "menuitem"]
    menus: list[Box] = []
    others = []
    for box in sorted(rectangles, key=lambda each: each.y1):
        edges = [item.x1 for item in items if box.holds(item.centre)]
        if not edges or max(edges) - min(edges) > 5:
            others.append(box)
        elif above := [
            m for m in menus if abs(m.x1 - box.x1) + abs(m.x2 - box.x2) < 5 and box.y1 - m.y2 < 80
        ]:
            menus[menus.index(above[0])] = Box.around([above[0], box])
        else:
            menus.append(box)
    return sorted(menus + others, key=lambda each: -each.area)


def _box(element: Element) -> Box:
    return element.box


class _Layout:
    def __init__(self, seen: Containers) -> None:
        self._seen = seen
        self.regions: list[Region] = []
        self.elements: list[Element] = []

    def add(self, kind: RegionKind, box: Box, name: str, parent: Region | None) -> Region:
        self.regions.append(Region(len(self.regions), kind, box, name, parent.id if parent else None))
        return self.regions[-1]

    def place(self, elements: list[Element], region: Region) -> None:
        self.elements += [replace(element, region=region.id) for element in elements]

    def gather(self, kind: RegionKind, members: list[Element], parent: Region, name: str = "") -> None:
        self.place(members, self.add(kind, Box.around(map(_box, members)), name, parent))

    def divide(
        self, elements: list[Element], parent: Region, rectangles: list[Box], look_for_dialogs: bool
    ) -> None:
        """Makes regions of the rectangles, largest first: each takes what lies in it."""
        for index, box in enumerate(rectangles):
            inside = [element for element in elements if element.box.share_inside(box) > 0.8]
            is_inner = len(inside) >= 2 and box.share_inside(parent.box) >= 0.95
            if not (is_inner and _is_container(box, inside, elements)):
                continue
            outside = _without(elements, inside)
            titled = self._seen.title_above(box, outside) if look_for_dialogs else None
            kind, title = titled or _kind_and_title(box, inside, outside, look_for_dialogs)
            if kind == "panel" and not outside:
                continue
            name = next((element.text for element in title if len(element.text) > 1), "")
            region = self.add(kind, Box.around([box, *map(_box, title)]), name, parent)
            if kind == "menu":
                self.place(inside, region)
            else:
                self.divide(inside + title, region, rectangles[index + 1 :], look_for_dialogs)
            elements = _without(outside, title)
        self._group(elements, parent)

    def _group(self, elements: list[Element], parent: Region) -> None:
        self.place(bars := [element for element in elements if element.tag == "scrollbar"], parent)
        elements = _without(elements, bars)
        for stack in _menus(elements):
            self.gather("menu", stack, parent)
            elements = _without(elements, stack)
        lines = in_lines(elements, _box)
        fields = [index for index, line in enumerate(lines) if any(map(_is_named_field, line))]
        form, span = parent, range(0)
        if sum(map(_is_named_field, elements)) >= 2:
            span = range(fields[0], fields[-1] + 1)
            form = self.add("form", Box.around(e.box for index in span for e in lines[index]), "", parent)
        for index, line in enumerate(lines):
            holder = form if index in span else parent
            is_title_bar = parent.name and line[0].box.y1 < parent.box.y1 + 20 and parent.kind != "panel"
            is_title = is_title_bar and line[-1].tag == "icon" and {e.tag for e in line} <= {"text", "icon"}
            if not is_title and (kind := self._seen.kind_of(line) or _line_kind(line)):
                words = [element.text for element in line if element.tag in ("text", "td", "a")]
                self.gather(kind, line, holder, " ".join(words) if kind == "row" else "")
            else:
                self.place(line, holder)


def _without(elements: list[Element], taken: list[Element]) -> list[Element]:
    gone = set(map(id, taken))
    return [element for element in elements if id(element) not in gone]


def _is_named_field(element: Element) -> bool:
    return bool(element.label) and (element.tag in FIELD_TAGS or element.tag in TOGGLE_TAGS)


def _share(elements: list[Element], test: Callable[[Element], bool]) -> float:
    return sum(map(test, elements)) / len(elements)


def _is_container(box: Box, inside: list[Element], everything: list[Element]) -> bool:
    """True unless the box is a control's face, or a table's cell or column: rows must stay whole."""
    if any(element.tag != "textarea" and element.box.iou(box) > 0.7 for element in inside):
        return False
    is_one_line = all(element.box.same_line(inside[0].box) for element in inside)
    is_column = _share(inside, lambda e: e.tag == "td") > 0.8 and any(
        element.tag == "td"
        and not box.holds(element.box.centre)
        and element.box.same_line(inside[0].box)
        and element.box.same_line(box)
        and box.grown(200).holds(element.box.centre)
        for element in everything
    )
    return not is_one_line and not is_column


def _kind_and_title(
    box: Box, inside: list[Element], outside: list[Element], look_for_dialogs: bool
) -> tuple[RegionKind, list[Element]]:
    items = [element for element in inside if element.tag == "menuitem"]
    if len(items) >= 0.4 * len(inside) and len(in_lines(items, _box)) == len(items) > 1:
        return "menu", []
    bar = Box(box.x1 - 4, box.y1 - _TITLE_BAR, box.x2 + 4, box.y1 + 10)
    lines = in_lines((element for element in outside if element.box.share_inside(bar) > 0.9), _box)
    above = lines[-1] if lines else []
    texts = [element for element in above if element.tag != "icon" and len(element.text) > 1]
    if len(texts) != 1:
        return "panel", []
    can_close = above[-1].tag == "icon" and box.x2 - above[-1].box.x2 < 30
    if look_for_dialogs and can_close and any(element.tag == "button" for element in inside):
        return "dialog", above
    is_legend = texts[0].tag == "text" and box.y1 - texts[0].box.y2 < 12 and texts[0].box.x1 - box.x1 < 40
    return "panel", texts if is_legend else []


def _menus(elements: list[Element]) -> list[list[Element]]:
    """Stacks of items with one left edge, and the icons and shortcuts among them."""
    menus = []
    for stack in stacks([e for e in elements if e.tag == "menuitem"], _box, reach=2.5):
        if len(stack) > 2:
            around = Box.around(map(_box, stack))
            room = around._replace(x1=around.x1 - 30, x2=around.x2 + 120)
            beside = (e for e in elements if room.holds(e.box.centre))
            extras = [e for e in beside if e.tag == "icon" or (e.tag == "text" and "+" in e.text)]
            elements = _without(elements, extras)
            menus.append(stack + extras)
    return menus


def _line_kind(line: list[Element]) -> RegionKind | None:
    if len(line) < 2:
        return None
    if _share(line, lambda e: e.tag == "menuitem") > 0.6:
        return "menu"
    icons = [element for element in line if element.tag == "icon"]
    are_close = any(b.box.x1 - a.box.x2 < 60 for a, b in pairwise(icons))
    if are_close and len(icons) >= max(3, len(line) / 2) and not any(e.tag == "td" for e in line):
        return "toolbar"
    labels = {element.label for element in line}
    content = [e for e in line if e.tag in ("text", "td") and e.text.rstrip(" :：*") not in labels]
    has_action = any(element.tag in ("button", "a", "icon") for element in line)
    return "row" if content or (has_action and any(e.tag == "text" for e in line)) else None
