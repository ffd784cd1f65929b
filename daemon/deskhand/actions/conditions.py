"""Whether a condition holds, and whether it has become true."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from deskhand.actions.matching import Matcher
from deskhand.actions.scope import windows_over
from deskhand.core.patterns import matches
from deskhand.core.targets import Condition, Target
from deskhand.core.text import same_literal, shapes
from deskhand.engine.pixels import differ, same_ink
from deskhand.engine.view import Snapshot, moved_along
from deskhand_parsers.screen import Element

# A file counts as no longer growing once it has been left alone this long. An empty one may not have begun.
FILE_REST, EMPTY_FILE_REST = 1.0, 3.0
# File times come from a coarser clock than ours.
CLOCK_SLACK = 0.02


def holds(condition: Condition, now: Matcher, before: Matcher | None, since: float) -> bool:
    """`before` is the screen ahead of the last input, and `since` the time from which files count."""

    def disabled(target: Target) -> list[bool]:
        return ["disabled" in element.state for element in now.find(target, "press")]

    c = condition
    checks: list[Callable[[], object]] = [
        lambda: not c.visible or now.find(c.visible, "see"),
        lambda: not c.gone or not now.find(c.gone, "see"),
        lambda: not c.enabled or False in disabled(c.enabled),
        lambda: not c.disabled or set(disabled(c.disabled)) == {True},
        lambda: not c.changed or (before and _changed(c.changed, before, now)),
        lambda: not c.equals or _reads(now, c.equals.target, partial(_equal, c.equals.value)),
        lambda: not c.matches or _reads(now, c.matches.target, partial(matches, c.matches.regex)),
        lambda: not c.file or _written(c.file, since),
    ]
    return all(check() for check in checks)


class ConditionWatcher:
    """A condition that was true before the input proves nothing until it has lapsed and come back."""

    def __init__(self, condition: Condition, before: Matcher, input_time: float) -> None:
        self._condition, self._before, self._since = condition, before, input_time
        self.stale = holds(condition, before, None, input_time)
        self._to_go = before.find(condition.gone, "see") if condition.gone else []
        self.covered = False
        """What should have gone may only be behind another window."""
        self._watch(before)

    def glimpse(self, snapshot: Snapshot) -> None:
        """Pixels are quick to compare, so they catch a lapse that is shorter than a parse."""
        for element in self._evidence:
            window = self._earlier.window_at(element.box.centre)
            if window and not snapshot.window(window.id):
                self.stale = False
            elif not self._in_plain_sight(element, snapshot):
                self._hidden.add(element)
            elif same_ink(self._earlier.crop(element.box), snapshot.crop(element.box)):
                self._hidden.discard(element)
            elif element not in self._hidden:  # a busy app is slow to draw again what was covered
                self._changed = True

    def reached(self, now: Matcher) -> bool:
        c, true = self._condition, holds(self._condition, now, self._before, self._since)
        self.glimpse(snapshot := now.view.snapshot)
        if self.stale and true:
            self._weigh(now)
        elif self.stale and (self._changed or c.gone or c.enabled or c.disabled):
            self.stale = not all(self._in_plain_sight(element, snapshot) for element in self._evidence)
        self.covered = true and any(self._is_newly_covered(element, snapshot) for element in self._to_go)
        return true and not self.stale and not self.covered

    def _watch(self, now: Matcher) -> None:
        self._earlier = now.view.snapshot
        self._evidence = _evidence(self._condition, now) if self.stale else []
        self._hidden: set[Element] = set()
        self._changed = False

    def _weigh(self, now: Matcher) -> None:
        """The old words in a new font, theme or place stir the pixels too, and are no news."""
        shown, snapshot = _evidence(self._condition, now), now.view.snapshot
        one_more = self._condition.visible and len(shown) > len(self._evidence)  # as in a log
        other_words = [shapes(e.text) for e in shown] != [shapes(e.text) for e in self._evidence]
        as_before = all(self._is_drawn_as_before(element, snapshot) for element in self._evidence)
        if one_more or (self._changed and (other_words or as_before)):
            self.stale = False
        elif len(shown) == len(self._evidence):
            self._watch(now)

    def _is_drawn_as_before(self, element: Element, snapshot: Snapshot) -> bool:
        box = element.box
        if (was := self._earlier.window_at(box.centre)) and (window := snapshot.window(was.id)):
            box = moved_along(box, was, window)
        return not differ(self._earlier.crop(element.box), snapshot.crop(box))

    def _is_newly_covered(self, element: Element, snapshot: Snapshot) -> bool:
        earlier = self._before.view.snapshot
        if (was := earlier.window_at(element.box.centre)) is None or not (window := snapshot.window(was.id)):
            return False
        same_size = (was.box.width, was.box.height) == (window.box.width, window.box.height)
        place = moved_along(element.box, was, window) if same_size else window.box
        old = {other.id for other in windows_over(earlier, was, element.box)}
        return any(other.id not in old for other in windows_over(snapshot, window, place))

    def _in_plain_sight(self, element: Element, snapshot: Snapshot) -> bool:
        """Being covered or moved for a moment is not a lapse."""
        window = self._earlier.window_at(element.box.centre)
        top = next((w for w in snapshot.windows if w.box.overlap(element.box).area), None)
        same = (top and (top.id, top.box)) == (window and (window.id, window.box))
        return same and not any(box.overlap(element.box).area for box in snapshot.ignored)


def _evidence(condition: Condition, screen: Matcher) -> list[Element]:
    c = condition
    shown = [e for target in (c.visible, c.enabled, c.disabled) if target for e in screen.find(target, "see")]
    return shown + [e for test in (c.equals, c.matches) if test for e in screen.nearest(test.target, "read")]


def _equal(wanted: str, seen: str) -> bool:
    return same_literal(seen, wanted) if wanted.strip() else not seen.strip()


def _reads(now: Matcher, target: Target, test: Callable[[str], object]) -> bool:
    found = now.nearest(target, "read")
    return len(found) == 1 and bool(test(found[0].text))


def _changed(target: Target, before: Matcher, now: Matcher) -> bool:
    """A table that is empty while it loads hasn't changed yet, nor has text that is only misread."""
    old, new = before.find(target, "read"), now.find(target, "read")
    if not new or [(e.text, e.state) for e in old] == [(e.text, e.state) for e in new]:
        return False
    first, second = before.view.snapshot, now.view.snapshot
    return any(not same_ink(first.crop(e.box), second.crop(e.box)) for e in (*old, *new))


def _written(path: Path, since: float) -> bool:
    try:
        found = path.stat()
    except OSError:
        return False
    rest = FILE_REST if found.st_size else EMPTY_FILE_REST
    return since - CLOCK_SLACK <= found.st_mtime <= time.time() - rest
