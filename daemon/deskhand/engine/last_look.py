"""The last moments before input. The re-check takes a while, so these looks are small and quick."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from deskhand.core.polling import tries
from deskhand.desktop.frame import Frame
from deskhand.desktop.stack import WindowBackend
from deskhand.engine import recheck
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Pixels, Window

Shoot = Callable[[Box], Pixels]

ANSWER_TIMEOUT = 0.25
# A program may offer to answer and never do so, or only to the window manager.
TRIES_FOR_FIRST_ANSWER = 12
# Toolkits draw when they have nothing else to do, which is after they have answered.
DRAWING_PAUSE = 0.005
MAX_BLINK_SECONDS = 1.0
CARET_TIMEOUT = 3.0
POLL = 0.02
# The thickest border of a field that leaves room for a caret at its start.
FRAME = 3


class Apps:
    """Asks apps whether they are idle. A busy one shows an old picture, and clicks land on the next."""

    def __init__(self, windows: WindowBackend) -> None:
        self._windows = windows
        self._heard: set[int | None] = set()
        self._silences: Counter[int | None] = Counter()

    def forget(self) -> None:
        self._heard.clear()
        self._silences.clear()

    def is_idle(self, window: Window, snapshot: Snapshot) -> bool:
        # A menu can't be asked, but the window that it belongs to can.
        kin = [w.id for w in (window, *snapshot.windows) if w.client == window.client and w.kind != "menu"]
        if self._windows.answers(kin, ANSWER_TIMEOUT):
            self._heard.add(window.client)
            return True
        self._silences[window.client] += 1
        return window.client not in self._heard and self._silences[window.client] > TRIES_FOR_FIRST_ANSWER

    def await_idle(
        self, window: Window, snapshot: Snapshot, checkpoint: Callable[[], None], seconds: float
    ) -> bool:
        for _ in tries(seconds, interval=0):
            if self.is_idle(window, snapshot):
                time.sleep(DRAWING_PAUSE)
                if self.is_idle(window, snapshot):
                    return True
            checkpoint()
        return False


class Watch:
    """Some elements, as they were drawn when it was made."""

    def __init__(self, shoot: Shoot, frame: Frame, elements: Sequence[Element]) -> None:
        self._shoot = shoot
        boxes = [element.box.grown(recheck.RIM) for element in elements] or [Box(0, 0, 1, 1)]
        self._area = area = Box.around(boxes).overlap(frame.box)
        self._elements = [replace(e, box=e.box.moved(-area.x1, -area.y1)) for e in elements]
        self._first = shoot(area)

    def is_unchanged(self) -> bool:
        """True if nothing changed except colours or the caret."""
        if (now := self._shoot(self._area)).tobytes() == self._first.tobytes():
            return True
        before, after = (Snapshot(Frame(picture, ())) for picture in (self._first, now))
        return all(recheck.drawn_alike(element, before, after) for element in self._elements)

    def changed_areas(self) -> list[bool]:
        """For each element, whether even a caret or a focus ring has come or gone."""
        changed = changed_pixels(self._first, self._shoot(self._area))
        return [bool(changed[element.box.grown(1).slices].any()) for element in self._elements]

    def was_blank(self) -> bool:
        """Whether the first element is a field that showed nothing, not even a caret."""
        field = self._elements[0]
        _, y = field.box.centre
        middle = self._first[Box(field.box.x1 + FRAME, y, field.box.x2 - FRAME, y + 1).slices]
        return field.tag == "input" and not changed_pixels(middle, middle[:, :1]).any()


def fields_of(proposal: Proposal) -> list[Element]:
    """The field that a step writes in, then the others that could get its keys."""
    if not (proposal.step.writes and (target := proposal.target)):
        return []
    elements = proposal.view.elements_in(proposal.window)
    return [target, *(e for e in elements if e.tag in FIELD_TAGS and not e.box.overlap(target.box).area)]


def caret_stayed_elsewhere(fields: Watch, checkpoint: Callable[[], None]) -> bool:
    """Whether the first field, just clicked, failed to get the caret. Some carets don't blink."""
    began, in_doubt = time.monotonic(), fields.was_blank()
    while True:
        late = time.monotonic() - began > (CARET_TIMEOUT if in_doubt else MAX_BLINK_SECONDS)
        own, *others = fields.changed_areas()
        if own or not (others or in_doubt):
            return False
        if any(others) and not in_doubt:
            in_doubt = True
        elif late:
            return in_doubt
        checkpoint()
        time.sleep(POLL)
