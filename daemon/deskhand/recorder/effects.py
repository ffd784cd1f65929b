"""What a step was seen to do, as a condition that will come true again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from deskhand.actions.matching import Matcher
from deskhand.actions.selectors import TargetMaker, stable_words
from deskhand.core.targets import Condition, Equals, Target
from deskhand.engine.pixels import differ, same_ink
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element

# Loose text may be data, such as a customer's name. This is how an app reports that it has finished.
STATUS = re.compile(
    r"\b([a-z]{2,}[^e]ed|sent|done|ready|complete|success\w*|thank|welcome|editing|draft)\b", re.I
)
WELL_READ = re.compile(r"(?:[^\W\d_]|[ ',.!?:…&-]){2,40}")
MAX_IN_A_MESSAGE = 12
STATUS_BAR_LINES = 1.5


def effect_of(
    done: Proposal, before: TargetMaker, after: Matcher, new_windows_only: bool
) -> Condition | None:
    """Returns the step's `then`. Both screens are limited to its window, as when the job runs."""
    old, new = before.matcher, after
    closed = done.window.kind != "menu" and not new.view.snapshot.window(done.window.id)
    if closed:
        for element in _ranked([*filter(None, [done.target]), *old.view.elements_in(done.window)], done):
            if (target := _target_for(element, before)) and not new.find(target, "see"):
                return Condition(gone=target)
    arrivals = [e for e in _differences(old, new) if not _is_chatter(e, new.view)]
    if new_windows_only:
        arrivals = [
            e for e in arrivals if new.view.snapshot.window_at(e.box.centre) not in old.view.snapshot.windows
        ]
    for element in _ranked(arrivals, done):
        if (target := _target_for(element, before)) and not old.find(target, "see"):
            return Condition(visible=target)
    pressed = done.target if done.target and done.target.tag == "button" else None
    if pressed and not closed and pressed in _differences(new, old) and not new_windows_only:
        target = _target_for(pressed, before)
        return Condition(gone=target) if target and not new.find(target, "see") else None
    return None


def emptied_field(
    done: Proposal, fills: Sequence[tuple[Proposal, Target | None]], before: Matcher, after: Matcher
) -> Condition | None:
    """Returns a `then` for a form that stays open and is cleared once it is stored."""
    if done.step.action != "click" and done.step.keys != ("enter",):
        return None
    for fill, target in fills:
        if target and fill.window.id == done.window.id and not fill.step.secret:
            was, now = (each.nearest(target, "read") for each in (before, after))
            if len(was) == len(now) == 1 and now[0].tag in FIELD_TAGS and was[0].text and not now[0].text:
                return Condition(equals=Equals(target=target, value=""))
    return None


def was_redrawn(box: Box, first: View, later: View) -> bool:
    """Whether one and the same window has drawn something else in that place."""
    one, other = (view.snapshot.window_at(box.centre) for view in (first, later))
    same = one and other and (one.id, one.box) == (other.id, other.box)
    return bool(same) and differ(first.snapshot.crop(box), later.snapshot.crop(box))


def _is_chatter(element: Element, view: View) -> bool:
    """Whether it is in a status bar, or beside a field, whose value it may follow as a weekday does."""
    window, box = view.snapshot.window_at(element.box.centre), element.box
    at_foot = window and window.kind == "window" and window.box.y2 - box.y2 < STATUS_BAR_LINES * box.height
    if at_foot and element.tag == "text":
        return True
    return any(
        e.tag in FIELD_TAGS
        and e.box.same_line(box)
        and 0 <= box.centre[0] - e.box.x2 < box.width + 2 * box.height
        for e in view.screen.elements
    )


def _ranked(elements: list[Element], done: Proposal) -> list[Element]:
    """Returns the best evidence first. A dialog's own buttons are at its foot; others may name files."""
    brief = len(elements) <= MAX_IN_A_MESSAGE

    def doubt(element: Element) -> tuple[bool, bool, bool, int]:
        reports = brief and element.tag == "text" and STATUS.search(element.text) is not None
        return element != done.target, not reports, element.tag == "text", -element.box.centre[1] // 20

    return sorted((e for e in elements if e.tag in ("button", "tab", "text")), key=doubt)


def _target_for(element: Element, known: TargetMaker) -> Target | None:
    words = stable_words(element.text, known.values)
    if not WELL_READ.fullmatch(words) or known.is_secret(element.text) or words in known.cells:
        return None
    if element.tag == "text" and not (STATUS.search(words) or element.text.endswith(":")):
        return None
    return Target(text=words) if words == element.text.strip(" :") else Target(contains=words)


def _differences(old: Matcher, new: Matcher) -> Iterator[Element]:
    """Yields what is new, and not just uncovered, moved, lit by the pointer or read another way."""
    first, second = old.view.snapshot, new.view.snapshot
    fields = [e.box for e in new.view.screen.elements if e.tag in FIELD_TAGS]
    for element in new.view.screen.elements:
        place = element.box.centre
        window = second.window_at(place)
        if not window or window.kind == "menu" or place[1] < window.box.y1 + window.title_bar:
            continue
        if any(box.holds(place) for box in fields):
            continue
        if (was := first.window(window.id)) is None or (
            was.box == window.box
            and not any(w.box.overlap(element.box).area for w in first.windows[: first.windows.index(was)])
            and not any(box.overlap(element.box).area for box in first.ignored)
            and not same_ink(first.crop(element.box), second.crop(element.box))
        ):
            yield element
