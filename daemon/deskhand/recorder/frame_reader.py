"""Reads pictures of the screen after the fact, and finds the control under a point."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from deskhand.engine.pixels import differ, same_ink
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot, View
from deskhand.recorder.naming import family_of
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Screen, Window

REMEMBERED = 3
# Text is drawn tighter than the control that it names.
NEAR = 8


class FrameReader:
    def __init__(self, pixels: ScreenReader, live: ScreenReader) -> None:
        """`pixels` has no accessibility tree, which would tell of the app as it is now."""
        self._pixels, self._live = pixels, live
        self._seen: deque[tuple[Box, View]] = deque(maxlen=REMEMBERED)

    def view(self, snapshot: Snapshot, window: Window) -> View:
        """Parses the windows of that window's program. The window itself may have gone."""
        family = family_of(window, snapshot) if window.id else [window]
        if not family:
            return View(snapshot, Screen(snapshot.frame.box[2:], ()))
        area = Box.around(each.box for each in family)
        for where, view in self._seen:
            earlier = view.snapshot
            alike = (where, earlier.windows, earlier.ignored) == (area, snapshot.windows, snapshot.ignored)
            if alike and not differ(earlier.crop(area), snapshot.crop(area)):
                return View(snapshot, view.screen)
        self._seen.append((area, view := self._pixels.parse(snapshot, area)))
        return view

    def read(self, snapshot: Snapshot, box: Box) -> str:
        return self._pixels.read(snapshot, box)[0]

    def is_masked(self, snapshot: Snapshot, box: Box) -> bool:
        text, confidence = self._pixels.read(snapshot, box)
        return not text and not confidence

    def with_icons_named(self, view: View, window: Window, unhovered: Snapshot, icon: Element) -> View:
        """Takes the tree's names for icons that still look the same, and the pointer's light off this one."""
        image, lit = view.snapshot.frame.image.copy(), icon.box.grown(NEAR)
        if _same_shape(unhovered, view.snapshot, icon.box):
            image[lit.slices] = unhovered.crop(lit)
        snapshot = replace(view.snapshot, frame=replace(view.snapshot.frame, image=image))
        now, named = self._live.snapshot(), []
        if (still := now.window(window.id)) and still.box == window.box:
            live = self._live.parse(now, window.box).elements_in(still)
            named = [
                e
                for e in live
                if e.tag == "icon" and e.source == "tree" and _same_shape(snapshot, now, e.box)
            ]
        elements = []
        for element in view.screen.elements:
            twin = next((e for e in named if element.tag == "icon" and e.box.holds(element.box.centre)), None)
            elements.append(replace(element, text="", label=twin.label, source="tree") if twin else element)
        return self._pixels.with_learnt_names(View(snapshot, replace(view.screen, elements=tuple(elements))))


def _same_shape(first: Snapshot, second: Snapshot, box: Box) -> bool:
    inside = box.grown(-min(box.width, box.height) // 6)
    return same_ink(first.crop(inside), second.crop(inside))


def control_at(view: View, point: Point) -> Element | None:
    """Returns what a click there meant. A label stands for its box, and a menu's line for its caption."""
    window = view.snapshot.window_at(point)
    own = [e for e in view.screen.elements if view.snapshot.window_at(e.box.centre) == window]
    level = [e for e in own if e.box.y1 - NEAR <= point[1] < e.box.y2 + NEAR]
    if window and window.kind == "menu" and (captions := [e for e in level if e.text and e.tag != "icon"]):
        nearest = min(captions, key=lambda e: abs(e.box.centre[1] - point[1]))
        line = [e for e in captions if e.box.same_line(nearest.box)]
        if all(e.tag != "button" for e in line) and len(line) < 4:  # unlike a calendar's week
            return min(line, key=lambda e: (len(e.text) < 2, e.box.x1))
    under = [e for e in own if e.box.holds(point)] or [e for e in level if e.box.grown(NEAR).holds(point)]
    if not under:
        cells = [e for e in level if e.tag == "td" and e.text]
        under = cells if cells and cells[0].box.x1 <= point[0] < cells[-1].box.x2 else []
    found = min(under, key=lambda e: (distance(e.box, point), e.box.area), default=None)
    if found and found.tag in ("text", "icon"):
        for control in own:
            names_it = control.tag in TOGGLE_TAGS and control.box.same_line(found.box) and control.label
            if (
                names_it
                and control.label == found.text.rstrip(" :")
                and distance(found.box, control.box.centre) < 3 * found.box.height
            ) or (control.tag == "select" and control.box.holds(point)):
                return control
    return found


def distance(box: Box, point: Point) -> int:
    return max(box.x1 - point[0], point[0] - box.x2, 0) + max(box.y1 - point[1], point[1] - box.y2, 0)


def is_text_field(element: Element | None) -> bool:
    return element is not None and element.tag in FIELD_TAGS - {"select"}
