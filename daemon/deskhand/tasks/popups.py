"""A menu or list that a click opened: a window or, in a page or a remote desktop, a changed patch."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View, front
from deskhand.tasks.walk import Walk
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element

OPEN_TIMEOUT = 2.0
POLL = 0.04
SMALLEST = 16
LEAST_INK = 35


@dataclass(frozen=True)
class Popup:
    box: Box
    window: int | None

    def rows(self, view: View) -> list[Element]:
        """The caption of each line, without its icon and its shortcut."""
        inside = [
            e
            for e in view.screen.elements
            if self.box.holds(e.box.centre) and e.text and e.tag not in ("icon", "textarea")
        ]
        firsts = (
            max(line[:2], key=lambda e: (len(e.text) > 1, -e.box.x1))
            for line in in_lines(inside, lambda e: e.box)
        )
        return [replace(first, tag="menuitem") if first.tag != "menuitem" else first for first in firsts]

    def leads_on(self, row: Element, view: View) -> bool:
        """Whether the line ends in a submenu's arrow: a lone mark, where a shortcut would be text."""
        height = row.box.height
        end = Box(max(row.box.x2, self.box.x2 - 3 * height), row.box.y1 + 1, self.box.x2 - 2, row.box.y2 - 1)
        if not end.area:
            return False
        grey = view.snapshot.crop(end).mean(axis=2)
        marked = np.abs(grey - np.median(grey, axis=1, keepdims=True)) > LEAST_INK
        columns = np.flatnonzero(marked.any(axis=0) & ~marked.all(axis=0))
        return bool(
            len(columns) > 1 and np.ptp(columns) < 0.8 * height and end.width - columns[0] < 2 * height
        )

    def shows(self, walk: Walk, opened: Snapshot, closed: Snapshot) -> bool:
        now = walk.engine.reader.snapshot()
        if self.window is not None:
            return any(w.id == self.window or (w.kind, w.box) == ("menu", self.box) for w in now.windows)
        unlike = [changed_pixels(each.crop(self.box), now.crop(self.box)).sum() for each in (opened, closed)]
        return bool(unlike[0] < unlike[1])


def await_popup(
    walk: Walk, before: Snapshot, anchor: Box, apart_from: Sequence[Box] = (), seconds: float = OPEN_TIMEOUT
) -> tuple[Popup, View] | None:
    known, began = {(w.id, w.box) for w in before.windows}, time.monotonic()
    while True:
        late = time.monotonic() - began > seconds
        time.sleep(POLL)
        walk.task.checkpoint()
        now = walk.engine.reader.snapshot()
        menus = [w for w in now.windows if w.kind == "menu" and (w.id, w.box) not in known]
        has_windows = any(w.kind == "menu" for w in (*before.windows, *now.windows))
        if menus or (not has_windows and _patch(before, now, anchor, apart_from)):
            walk.await_stillness()
            view = walk.look_in_menus() or walk.look()
            window = view.snapshot.window(menus[0].id) if menus else None
            window = window or next(
                (w for w in view.snapshot.windows if w.kind == "menu" and (w.id, w.box) not in known), None
            )
            box = window.box if window else _patch(before, view.snapshot, anchor, apart_from)
            if box and (popup := Popup(box, window.id if window else None)).rows(view):
                return popup, view
        if late:
            return None


def escape(walk: Walk) -> None:
    view = walk.look()
    walk.navigate(Proposal(Input("press", keys=("escape",)), view, front(view), None))


def _patch(before: Snapshot, now: Snapshot, anchor: Box, apart_from: Sequence[Box]) -> Box | None:
    changed = changed_pixels(before.frame.image, now.frame.image).astype(np.uint8)
    for box in (anchor.grown(3), *apart_from, *now.ignored):
        changed[box.slices] = 0
    joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((25, 25), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    near = Box.around([anchor, *apart_from[-1:]]).grown(2 * anchor.height)
    patches = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats if w > 2 * SMALLEST and h > SMALLEST]
    return max((box for box in patches if box.overlap(near).area), key=lambda box: box.area, default=None)
