"""A menu or list that a click opened: a window or, in a page or a remote desktop, a changed patch."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from deskhand.actions.marks import last_mark
from deskhand.actions.runner import StepRunner
from deskhand.core.polling import poll
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View, front
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import TOGGLE_TAGS, Element, Window

OPEN_TIMEOUT = 2.0
SUBMENU_TIMEOUT = 1.2
SMALLEST = 16
LEAST_INK = 35
TALLER_THAN_A_TOOLTIP = 50  # pixels. GTK 4 calls its tooltips menus
_PLAIN_KEYS = re.compile(r"(?:[A-Z][a-z]+\+)+[A-HJKMNP-Z]|(?:[A-Z][a-z]+\+)*F\d\d?")


@dataclass(frozen=True)
class Popup:
    box: Box
    window: int | None

    def rows(self, view: View) -> list[Element]:
        """Returns the caption of each line, without its icon and its shortcut, and each named picture."""
        inside = [e for e in view.screen.elements if self.box.holds(e.box.centre) and e.tag != "textarea"]
        if window := view.snapshot.window(self.window):  # a tooltip may lie over it
            inside = [e for e in inside if view.snapshot.window_at(e.box.centre) == window]
        worded = (e for e in inside if e.text and e.tag != "icon")
        firsts = [
            max(line[:2], key=lambda e: (len(e.text) > 1, -e.box.x1))
            for line in in_lines(worded, lambda e: e.box)
        ]
        pictures = [
            replace(e, text=e.label)
            for e in inside
            if e.source == "tree" and e.label and not any(e.box.same_line(first.box) for first in firsts)
        ]
        return [replace(row, tag="menuitem") for row in (*firsts, *pictures)]

    def leads_on(self, row: Element, view: View) -> bool:
        """Whether the line ends in a submenu's arrow: a lone mark, where a shortcut would be text."""
        height, end = row.box.height, self._end_of(row, view).grown(-1)
        if self.ends_in_arrow(row, view) or self.keys_of(row, view):
            return not self.keys_of(row, view)
        if not end.area or any(
            e.tag in TOGGLE_TAGS and end.holds(e.box.centre) for e in view.screen.elements
        ):
            return False
        grey = view.snapshot.crop(end).mean(axis=2)
        marked = np.abs(grey - np.median(grey, axis=1, keepdims=True)) > LEAST_INK
        columns = np.flatnonzero(marked.any(axis=0) & ~marked.all(axis=0))
        return bool(
            len(columns) > 1 and np.ptp(columns) < 0.8 * height and end.width - columns[0] < 2 * height
        )

    def ends_in_arrow(self, row: Element, view: View) -> bool:
        """The same, but sure enough for a click."""
        end = self._end_of(row, view)
        mark = last_mark(view.snapshot, end._replace(y1=end.y1 - 2, y2=end.y2 + 2))
        return mark is not None and mark.shape == "right"

    def _end_of(self, row: Element, view: View) -> Box:
        """Returns the last part of the line, after its caption. A popover's window has a margin beyond it."""
        line = view.snapshot.crop(row.box._replace(x2=self.box.x2)).mean(axis=2)
        paper = np.median(line[:, : row.box.width])
        blank = np.flatnonzero((np.abs(line - paper) < 6).all(axis=0))
        right = row.box.x1 + int(blank[-1]) if len(blank) else self.box.x2 - 2
        caption = row.lines[0].box.x2 if row.lines else row.box.x2
        return row.box._replace(x1=max(caption + 1, right - 3 * row.box.height), x2=right)

    def keys_of(self, row: Element, view: View) -> str:
        """Returns the shortcut that the line shows, unless one of its characters could be another."""
        beside = row.box._replace(x1=row.box.x2, x2=self.box.x2)
        texts = (e.text for e in view.screen.elements if beside.holds(e.box.centre))
        return next((text for text in texts if _PLAIN_KEYS.fullmatch(text)), "")

    def shows(self, runner: StepRunner, opened: Snapshot, closed: Snapshot) -> bool:
        """Whether it is still open: its window is there, or its place looks more as it did when open."""
        now = runner.reader.snapshot()
        if self.window is not None:
            return any(w.id == self.window or (w.kind, w.box) == ("menu", self.box) for w in now.windows)
        unlike = [changed_pixels(each.crop(self.box), now.crop(self.box)).sum() for each in (opened, closed)]
        # Under a dialog that has come since, it looks like neither.
        return bool(
            unlike[0] < unlike[1] and now.window_at(self.box.centre) == opened.window_at(self.box.centre)
        )


def await_popup(
    runner: StepRunner,
    before: Snapshot,
    anchor: Box,
    apart_from: Sequence[Box] = (),
    seconds: float = OPEN_TIMEOUT,
    least_height: int = 0,
) -> tuple[Popup, View] | None:
    """Waits for a popup near the anchor, by pixels and windows alone, and parses it once it is there."""
    known = {(w.id, w.box) for w in before.windows}

    def is_a_menu(window: Window) -> bool:
        return window.kind == "menu" and window.box.height >= least_height

    def new_menu(snapshot: Snapshot) -> Window | None:
        return next((w for w in snapshot.windows if is_a_menu(w) and (w.id, w.box) not in known), None)

    def probe() -> tuple[Popup, View] | None:
        now = runner.snapshot()
        has_windows = any(is_a_menu(window) for window in (*before.windows, *now.windows))
        if not (new_menu(now) or (not has_windows and _patch(before, now, anchor, apart_from))):
            return None
        runner.still_snapshot()
        view = runner.look_in_menus() or runner.look()
        window = new_menu(view.snapshot)
        box = window.box if window else _patch(before, view.snapshot, anchor, apart_from)
        popup = Popup(box, window.id if window else None) if box else None
        return (popup, view) if popup and popup.box.height >= least_height and popup.rows(view) else None

    return poll(probe, seconds)


def escape(runner: StepRunner, view: View | None = None) -> None:
    view = view or runner.look()
    runner.navigate(Proposal(Input("press", keys=("escape",)), view, front(view), None))


def _patch(before: Snapshot, now: Snapshot, anchor: Box, apart_from: Sequence[Box]) -> Box | None:
    """Returns the largest changed area near the anchor."""
    changed = changed_pixels(before.frame.image, now.frame.image).astype(np.uint8)
    for box in (anchor.grown(3), *apart_from, *now.ignored):
        changed[box.slices] = 0
    joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((25, 25), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    near = Box.around([anchor, *apart_from[-1:]]).grown(2 * anchor.height)
    patches = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats if w > 2 * SMALLEST and h > SMALLEST]
    return max((box for box in patches if box.overlap(near).area), key=lambda box: box.area, default=None)


def new_menus(snapshot: Snapshot, before: View) -> list[Window]:
    return [w for w in snapshot.windows if w.kind == "menu" and not before.snapshot.window(w.id)]


def opened_by(opener: Proposal, now: View) -> list[Element]:
    """Returns what a new menu window holds or, as on a remote desktop, whatever wasn't there before."""
    before = opener.view
    snapshot, earlier = now.snapshot, before.screen.elements
    menus = new_menus(snapshot, before)
    more = Counter(e.text for e in now.screen.elements) - Counter(e.text for e in earlier)

    def is_new(element: Element) -> bool:
        if menus:
            return snapshot.window_at(element.box.centre) in menus
        window = snapshot.window_at(element.box.centre)
        if window and (
            element.box.centre[1] < window.box.y1 + window.title_bar
            or (window.id != opener.window.id and before.snapshot.window(window.id))
        ):
            return False
        # Words that have only moved, with their window or their row, are no more numerous than before.
        stood_there = any(old.text == element.text and old.box.iou(element.box) > 0.5 for old in earlier)
        return bool(element.text) and not stood_there and (element.text in more or opened(element))

    def opened(element: Element) -> bool:
        """Whether new words stand above or below it: a list may hide the same words as it shows."""
        return any(
            other.text in more and abs(other.box.x1 - element.box.x1) < element.box.height
            for other in now.screen.elements
            if other.text
        )

    return [element for element in now.screen.elements if is_new(element)]
