"""Saying where to scroll without naming what scrolls away."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.recording.draft import Entry
from deskhand.recording.targets import Describer
from deskhand.scripted.matching import DIRECTIONS, Matcher
from deskhand.tasks.targets import Target
from deskhand_parsers.geometry import Box

# A status line or a clock may have changed too.
BULK = (2, 98)


@dataclass(frozen=True)
class Scrolled:
    entry: Entry
    before: Matcher
    after: Matcher

    def revealed(self, wanted: str | dict[str, Any]) -> bool:
        if isinstance(wanted, dict) and wanted.keys() & {"nth", "image"}:
            return False
        target = Target.model_validate(wanted)
        return bool(self.after.find(target, "see")) and not self.before.find(target, "see")

    def until(self, wanted: str | dict[str, Any], picks_data: bool) -> Entry:
        """One notch at a time, since more could pass it by in a short list."""
        keys = self.entry.keys | {"notches": 1, "until": {"visible": wanted}}
        notes = [note for note in self.entry.notes if "`until`" not in note]
        return replace(self.entry, keys=keys, notes=notes, picks_data=picks_data)


def moved_part(scroll: Proposal, after: View | None) -> Box | None:
    """None over a control that the wheel sets, as there the exact place matters."""
    box = scroll.window.box
    now = after and after.snapshot.window(scroll.window.id)
    if not (after and now and now.box == box) or (scroll.target and scroll.target.tag in ("select", "input")):
        return None
    rows, columns = np.nonzero(changed_pixels(scroll.view.snapshot.crop(box), after.snapshot.crop(box)))
    if not len(rows):
        return None
    (top, bottom), (left, right) = (map(int, np.percentile(each, BULK)) for each in (rows, columns))
    return Box(left, top, right + 1, bottom + 1).moved(box.x1, box.y1)


def first_under_heading(moved: Box, known: Describer) -> Target | None:
    """Whatever stands at the top of the list, however far it has been scrolled."""
    elements = known.matcher.view.screen.elements
    headings = [e for e in elements if DIRECTIONS["above"](e.box, moved) and known.is_steady(e.text)]
    for heading in sorted(headings, key=lambda e: moved.y1 - e.box.y2):
        for tag in ("td", "text", "a"):
            target = Target(tag=tag, below=Target(text=heading.text), nth=1)
            if any(e.box.overlap(moved).area for e in known.matcher.find(target, "press")):
                return target
    return None
