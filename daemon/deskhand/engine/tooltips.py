"""Learning what icons are called by resting the pointer on them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from deskhand.engine.gate import Gate
from deskhand.engine.input_sender import InputSender
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels, differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.store.icon_names import LearntIcons, describes_a_neighbour, is_nameless_icon
from deskhand.engine.task import Task
from deskhand.engine.view import Snapshot, View, has_open_menu
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels, Window

# GTK waits 0.5 s before a first tooltip, and Qt 0.7 s.
TOOLTIP_TIMEOUT = 1.4
POLL = 0.05
NEAR = 60
SMALLEST_TOOLTIP = 14
MAX_NAME_LENGTH = 160

_Shown = tuple[Box, Pixels]
"""A tooltip's place and picture."""


@dataclass(frozen=True)
class TooltipReader:
    reader: ScreenReader
    sender: InputSender
    gate: Gate
    learnt: LearntIcons
    seconds: float

    def explore(
        self,
        view: View,
        ranking: Ranking,
        task: Task,
        rank: Callable[[View], Ranking],
        seconds: float = math.inf,
    ) -> bool:
        """Hovers until the words are settled or the time is up, and says whether it hovered at all."""
        snapshot = view.snapshot
        if ranking.settled or (window := self._window(view, seconds)) is None:
            return False
        icons = [e for e in view.elements_in(window) if is_nameless_icon(e, window)]
        tried = self.learnt.recognise(snapshot, window, icons)
        if not (waiting := [e for e in icons if e not in tried]):
            return False
        deadline, last = time.monotonic() + min(self.seconds, seconds), None
        task.show_search("Reading the icons’ tooltips", view)
        with self.sender.returning_pointer():
            while waiting and not ranking.settled and time.monotonic() < deadline:
                icon = _likeliest(waiting, ranking, view)
                waiting.remove(icon)
                name, last = self._hover(view, window, icon, last, task)
                if name is None:
                    break
                name = "" if describes_a_neighbour(name, icon, view.elements_in(window)) else name
                self.learnt.learn(snapshot, window, icon, name)
                ranking = rank(self.reader.with_learnt_names(view)) if name else ranking
        self._await_quiet(snapshot, last)
        return True

    def find(
        self,
        view: View,
        controls: Sequence[Element],
        task: Task,
        fits: Callable[[str], object],
        seconds: float,
    ) -> Element | None:
        """Returns the first of the controls whose tooltip fits, with that as its label."""
        if not controls or (window := self._window(view, seconds)) is None:
            return None
        deadline, last, found = time.monotonic() + min(self.seconds, seconds), None, None
        task.show_search("Reading the toolbar’s tooltips", view)
        with self.sender.returning_pointer():
            for control in controls:
                name, last = self._hover(view, window, control, last, task)
                if name and is_nameless_icon(control, window):
                    self.learnt.learn(view.snapshot, window, control, name)
                found = replace(control, label=name, source="tooltip") if name and fits(name) else None
                if found or name is None or time.monotonic() > deadline:
                    break
        self._await_quiet(view.snapshot, last)
        return found

    def _window(self, view: View, seconds: float) -> Window | None:
        """Returns the window to hover in, if there is time. Moving away may close an open menu."""
        may_hover = min(self.seconds, seconds) > 0 and not has_open_menu(view)
        return view.snapshot.window(view.snapshot.focus) if may_hover else None

    def _hover(
        self, view: View, window: Window, control: Element, last: _Shown | None, task: Task
    ) -> tuple[str | None, _Shown | None]:
        """Returns the tooltip's text, or None if the person has taken over, so that it may be another's."""
        proposal = Proposal(Input("hover"), view, window, control)
        self.sender.hover(self.gate.permit_looking(proposal), task.checkpoint)
        name, last = self._await_tooltip(view.snapshot, control, last, task)
        now = self.reader.snapshot()
        is_ours = (
            self.sender.rests_on(proposal) and now.window(window.id) == window and now.focus == window.id
        )
        return name if is_ours else None, last

    def _await_tooltip(
        self, before: Snapshot, icon: Element, last: _Shown | None, task: Task
    ) -> tuple[str, _Shown | None]:
        """The last icon's tooltip lingers, so this one's must differ from it, and have faded in."""
        deadline, seen = time.monotonic() + TOOLTIP_TIMEOUT, None
        while time.monotonic() < deadline or (seen and time.monotonic() < deadline + TOOLTIP_TIMEOUT):
            time.sleep(POLL)
            task.checkpoint()
            now = self.reader.snapshot()
            box = _tooltip_box(before, now, icon.box)
            earlier, seen = seen, (box, now.crop(box)) if box else None
            if _same(seen, last):
                seen = None
            elif (
                seen
                and _same(seen, earlier)
                and (text := self.reader.read(now, seen[0].grown(-2)).text.strip())
            ):
                lines = [line for line in text.splitlines() if len(line) > 1]  # a shadow reads as a dash
                return " ".join(lines)[:MAX_NAME_LENGTH], seen
        return "", last

    def _await_quiet(self, before: Snapshot, last: _Shown | None) -> None:
        deadline = time.monotonic() + TOOLTIP_TIMEOUT
        while (
            last
            and time.monotonic() < deadline
            and differ(before.crop(last[0]), self.reader.snapshot().crop(last[0]))
        ):
            time.sleep(POLL)


def _likeliest(icons: list[Element], ranking: Ranking, view: View) -> Element:
    """Those whose guessed names come close, then toolbars, then the rest."""
    places = {c.element.box: place for place, c in enumerate(ranking.candidates) if c.element.label}

    def order(icon: Element) -> tuple[int, bool]:
        in_toolbar = any(region.kind == "toolbar" for region in view.screen.regions_of(icon))
        return places.get(icon.box, len(ranking.candidates)), not in_toolbar

    return min(icons, key=order)


def _same(first: _Shown | None, second: _Shown | None) -> bool:
    return bool(first and second and first[0] == second[0] and not differ(first[1], second[1]))


def _tooltip_box(before: Snapshot, now: Snapshot, icon: Box) -> Box | None:
    """A new window near the icon; or, in a web page or a remote desktop, a patch that has changed there."""
    near = icon.grown(NEAR)
    popups = [box for box in now.ignored if box not in before.ignored]
    popups += [w.box for w in now.windows if w.kind == "menu" and not before.window(w.id)]
    if popups:
        box = Box.around(popups).overlap(now.frame.box)
        return box if box.overlap(near).area else None
    return _changed_patch(before, now, icon, near)


def _changed_patch(before: Snapshot, now: Snapshot, icon: Box, near: Box) -> Box | None:
    import cv2

    area = Box(icon.x1 - 500, icon.y1 - 150, icon.x2 + 500, icon.y2 + 150).overlap(now.frame.box)
    changed = changed_pixels(before.crop(area), now.crop(area)).astype(np.uint8)
    changed[icon.grown(8).moved(-area.x1, -area.y1).slices] = 0  # the icon's own highlight
    joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((5, 15), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    patches = [Box(x, y, x + width, y + height).moved(area.x1, area.y1) for x, y, width, height, _ in stats]
    fitting = [
        p
        for p in patches
        if p.overlap(near).area and p.width > p.height >= SMALLEST_TOOLTIP and not p.holds(icon.centre)
    ]
    return max(fitting, key=lambda patch: patch.area, default=None)
