"""Finds the field that typed text went into, and whether it showed there."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from deskhand.core.text import shapes
from deskhand.core.values import agrees
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand.recorder.click_kind import control_after
from deskhand.recorder.frame_reader import FrameReader
from deskhand.recorder.gestures import Typing
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Window

CLOSE_ENOUGH = 80
SHORTEST_FUZZY = 5
# Of a long text, a field shows only so much of the end for sure.
TAIL = 10
LEAST_VARIETY = 3


@dataclass(frozen=True)
class Landing:
    """Where typed text went."""

    field: Element | None = None
    shown: bool = False
    old: str = ""
    new: str = ""
    """What the field read before and after."""
    misread: bool = False
    masked: bool = False


def shows(seen: str, text: str) -> int:
    """Counts how often the text stands there, allowing for misreading, overflow and added punctuation."""
    seen, wanted = _letters(seen), _letters(text)
    if not wanted:
        return 0
    if count := seen.count(wanted) or seen.count(wanted[-TAIL:]):
        return count
    enough = len(wanted) >= SHORTEST_FUZZY and len(seen) >= min(len(wanted) - 1, TAIL)
    return int(enough and fuzz.partial_ratio(wanted, seen) >= CLOSE_ENOUGH)


def holds_only(seen: str, text: str) -> bool:
    return len(_letters(seen)) <= len(_letters(text)) + len(text) // 8


def is_reformatted(seen: str, text: str) -> bool:
    """Whether the field shows that date or number, in whichever format."""
    return agrees(seen, text, "date") or agrees(seen, text, "number")


def is_in_sight(snapshot: Snapshot, window: Window, box: Box) -> bool:
    """Whether the window is where it was, with nothing over that box."""
    top = snapshot.window_at(box.centre)
    return top is not None and (top.id, top.box) == (window.id, window.box)


def _letters(text: str) -> str:
    bare = shapes(text)
    return "".join(filter(str.isalnum, bare)) or bare.strip("*•●·∙.-")


@dataclass(frozen=True)
class LandingSearch:
    reader: FrameReader
    typing: Typing
    text: str
    view: View
    """At the end of the typing."""
    window: Window
    clicked: Proposal | None
    left: Sequence[Box]
    """The fields that Tab has just left, which may still be catching up."""

    def landing(self) -> Landing:
        start, end, later = self.typing.before.snapshot, self.view.snapshot, self.typing.later.result()
        fields = [e for e in self.view.elements_in(self.window) if e.tag in FIELD_TAGS]
        if self.clicked and self.clicked.target:
            now = control_after(self.clicked, self.view, FIELD_TAGS)
            fields = [replace(self.clicked.target, state=now.state) if now else self.clicked.target]
        else:
            fields = [e for e in fields if not self._was_left(e)]
        changed = [e for e in fields if self.clicked or self._changed(start, end, e.box)]
        if masked := [e for e in changed if "password" in e.state]:
            return Landing(masked[0] if len(masked) == 1 else None, masked=True)
        for snapshot in (end, later):
            for field in fields:
                if (field in changed or self._changed(start, snapshot, field.box)) and (
                    found := self._in_field(field, snapshot, snapshot is end)
                ):
                    return found
        if not self.clicked and self._loose_in_window(end, later):
            return Landing(shown=True)
        changed = changed or [e for e in fields if self._changed(start, later, e.box)]
        if len(changed) > 1:  # the others may only have lost or gained the focus
            changed = [e for e in changed if self._is_masked(e, later) or self._old(e) != self._new(e, later)]
            changed = [e for e in changed if self._is_masked(e, later)] or changed
        return self._unread(changed[0]) if len(changed) == 1 else Landing()

    def _was_left(self, element: Element) -> bool:
        return any(box.holds(element.box.centre) for box in self.left)

    def _is_masked(self, field: Element, snapshot: Snapshot) -> bool:
        return self._in_sight(snapshot, field.box) and self.reader.is_masked(snapshot, field.box)

    def _new(self, field: Element, snapshot: Snapshot) -> str:
        return self.reader.read(snapshot, field.box) if self._in_sight(snapshot, field.box) else ""

    def _in_field(self, field: Element, snapshot: Snapshot, at_once: bool) -> Landing | None:
        if not self._in_sight(snapshot, field.box):
            return None
        old, new = self._old(field), self.reader.read(snapshot, field.box)
        retyped = field.tag != "textarea" and holds_only(new, self.text)
        arrived = shows(new, self.text) > (0 if retyped else shows(old, self.text))
        jumped = field.tag == "select" and shapes(new).startswith(shapes(self.text))
        arrived |= new != old and (jumped or is_reformatted(new, self.text))
        # Enter may follow the last key before the app has drawn it.
        begun = _letters(new).removeprefix(_letters(old))
        under_way = at_once and len(begun) >= LEAST_VARIETY and _letters(self.text).startswith(begun[:-1])
        return Landing(field, True, old, new) if arrived or (under_way and new != old) else None

    def _unread(self, field: Element) -> Landing:
        """Tells a misread field from a masked one, which shows one sign over and over."""
        old, new = self._old(field), self._new(field, self.view.snapshot)
        varied = len(set(filter(str.isalnum, new.removeprefix(old)))) >= LEAST_VARIETY and new != old
        # A terminal may print while a password is typed, so there the script must be to blame.
        foreign = sum(c.isalpha() and "LATIN" not in unicodedata.name(c, "") for c in self.text)
        shown = varied and (field.tag == "input" or 2 * foreign > len(self.text))
        return Landing(field, shown, old, new, shown, self._is_masked(field, self.typing.later.result()))

    def _loose_in_window(self, end: Snapshot, later: Snapshot) -> bool:
        def count(snapshot: Snapshot) -> int:
            window = snapshot.window(self.window.id)
            elements = self.reader.view(snapshot, window).elements_in(window) if window else []
            kept = [e for e in elements if not self._was_left(e)]
            return shows(" ".join(element.text for element in kept), self.text)

        start = self.typing.before.snapshot
        if start.window(self.window.id) is None:  # all of it is new, its captions too
            return False
        earlier = count(start)
        return any(count(snapshot) > earlier for snapshot in (end, later))

    def _old(self, field: Element) -> str:
        if self.clicked and self.clicked.target and self.clicked.view.snapshot.window(self.window.id):
            return self.clicked.target.text  # the click may since have cleared a hint or selected the text
        return self._new(field, self.typing.before.snapshot)

    def _in_sight(self, snapshot: Snapshot, box: Box) -> bool:
        return is_in_sight(snapshot, self.window, box)

    def _changed(self, first: Snapshot, second: Snapshot, box: Box) -> bool:
        inside = box.grown(-3)
        return not self._in_sight(first, box) or differ(first.crop(inside), second.crop(inside))
