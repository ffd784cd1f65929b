"""Other tabs, closed sections and what is scrolled away. Each is put back unless it held what was sought."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import replace

from deskhand.desktop.keys import Direction
from deskhand.engine.clocks import clocks_in
from deskhand.engine.proposal import Proposal
from deskhand.engine.risk_words import group
from deskhand.engine.view import View
from deskhand.goals.popups import escape
from deskhand.goals.walk import StuckError, Walk, front, has_open_menu, in_front
from deskhand.ranking.spelling import mentions, words_of
from deskhand.tasks.clauses import ACTIONS
from deskhand.tasks.step import Step
from deskhand_parsers.geometry import Box
from deskhand_parsers.ordering import in_lines
from deskhand_parsers.screen import Element

Holds = Callable[[View], object]

NOTCH = 150  # pixels; the most that an app scrolls by, so that no line is skipped
MOST_SCROLLS = 80
_NO_TAB = re.compile(r"previous|prev|next|ok|no", re.I)


def bring_into_view(walk: Walk, view: View, holds: Holds) -> View | None:
    if not walk.skills.settings.look_seconds or has_open_menu(view):
        return None
    deadline = time.monotonic() + walk.skills.settings.look_seconds
    return in_tabs(walk, view, holds) or by_scrolling(walk, walk.look(), holds, deadline)


def tabs_of(view: View) -> list[Element]:
    """They are clicked unasked, so neither buttons nor a status bar may pass for them."""
    elements, window = in_front(view), front(view)
    words = [e for e in elements if e.text and e.tag in ("tab", "button", "menuitem", "text")]
    tabs = [e for e in words if e.tag == "tab"]
    columns = [[e for e in tabs if abs(e.box.centre[0] - tab.box.centre[0]) < 30] for tab in tabs]
    for line in (*in_lines(words, lambda element: element.box), *(c for c in columns if len(c) > 2)):
        if not (seeds := [e for e in line if e.tag == "tab"]):
            continue
        near = Box.around(e.box for e in seeds).grown(3 * seeds[0].box.height)
        strip = [e for e in line if e.box.overlap(near).area]
        has_a_page = window.box.y2 - strip[0].box.y2 > 5 * strip[0].box.height
        is_strip = len(strip) > 1 and 2 * len(seeds) >= len(strip) and has_a_page
        if is_strip and not _hold_documents(strip, near, view) and not any(map(_is_a_button, strip)):
            return [replace(element, tag="tab", region=None) for element in strip]
    return []


def _hold_documents(strip: list[Element], near: Box, view: View) -> bool:
    """In another document or browser tab, the same words would mean another thing."""
    window = front(view)
    icons = (e for e in in_front(view) if e.box.overlap(near).area and e.box.same_line(strip[0].box))
    in_title = window.kind != "dialog" and any(mentions(window.title, e.text.strip("….")) for e in strip)
    return in_title or any(icon.tag == "icon" and "close" in icon.label for icon in icons)


def _is_a_button(element: Element) -> bool:
    """Buttons that touch each other look like tabs."""
    name = element.text
    answers = any(group(each).are(name) for each in ("confirming", "dismissing", "saving"))
    return (
        answers
        or bool(_NO_TAB.fullmatch(name))
        or name.casefold() in ACTIONS - {"search", "export", "import"}
    )


def in_tabs(walk: Walk, view: View, holds: Holds) -> View | None:
    tabs, window, now, home = tabs_of(view), front(view), view, None
    strip = Box.around(tab.box for tab in tabs).grown(12) if tabs else window.box

    def show(tab: Element) -> Proposal | None:
        proposal = Proposal(Step("click", tab.text), now, window, tab)
        return proposal if proposal.only_looks and walk.peek(proposal) else None

    for tab in tabs:
        if (way := show(tab)) is None:
            continue
        before = now
        now = walk.await_view(
            lambda v, before=before: walk.differs(before.snapshot, v.snapshot, window.box, [strip]), 0.5
        )  # type: ignore[misc]
        if has_open_menu(now):
            escape(walk)
            return None
        if front(now).id != window.id:
            raise StuckError(f"looking in the tab “{tab.text}” changed the window. See what it shows.")
        window = front(now)
        if holds(now):
            walk.note_way([way])
            return now
        if home is None and _texts(now, strip) == _texts(view, strip):
            home = tab
    if home and home != tabs[-1]:
        show(home)
        walk.settled()
    return None


def in_sections(walk: Walk, view: View, noun: str, holds: Holds) -> View | None:
    """The words asked for these to be opened, so each is a step of its own."""
    for name in [heading.text for heading in headings(view, noun)]:
        if heading := next((e for e in headings(view, noun) if e.text == name), None):
            walk.act_on(Step("click", name), view, heading, ["Look inside it"])
            if holds(view := walk.await_view(holds, 0.3)):
                return view
    return None


def headings(view: View, noun: str) -> list[Element]:
    """Such as "Section 2" or "Billing section"."""
    key = noun.casefold()
    short = [e for e in in_front(view) if 1 < len(words_of(e.text)) <= 3 and e.tag != "textarea"]
    return [e for e in short if key in (words_of(e.text)[0], words_of(e.text)[-1]) and e.text[0].isupper()]


def by_scrolling(
    walk: Walk, view: View, holds: Holds, deadline: float, within: Box | None = None
) -> View | None:
    for column in _columns(view, within)[:2]:
        for direction, back in _WAYS:
            found, turns = scroll(walk, view, column, direction, holds, deadline)
            if found:
                return found
            if turns:
                scroll(
                    walk,
                    walk.look(),
                    column,
                    back,
                    lambda now: (
                        not walk.differs(view.snapshot, now.snapshot, column)
                        or _texts(now, None, column) == _texts(view, None, column)
                    ),
                    deadline + 60,
                    notches=1,
                    note=False,
                )  # noqa: B023
    return None


_WAYS: tuple[tuple[Direction, Direction], ...] = (("down", "up"), ("up", "down"))


def scroll(
    walk: Walk,
    view: View,
    column: Box,
    direction: Direction,
    holds: Holds,
    deadline: float,
    notches: int = 0,
    note: bool = True,
) -> tuple[View | None, int]:
    """Until it holds or nothing moves. Also gives how often it moved."""
    step = Step("scroll", direction=direction, notches=notches or max(1, min(4, column.height // NOTCH)))
    way: list[Proposal] = []
    while len(way) < MOST_SCROLLS * (4 if notches else 1) and time.monotonic() < deadline:
        window, spot = view.snapshot.window_at(column.centre), _spot(view, column)
        if window is None or spot is None or not walk.peek(turn := Proposal(step, view, window, None, spot)):
            break
        before, view = (
            view,
            walk.await_view(
                lambda now, before=view: _texts(now, None, column) != _texts(before, None, column), 0.2
            ),
        )  # type: ignore[misc]
        if _texts(view, None, column) == _texts(before, None, column):
            break
        way.append(turn)
        if holds(view):
            walk.note_way(way if note else [])
            return view, len(way)
    return None, len(way)


def _columns(view: View, within: Box | None) -> list[Box]:
    """Where lines stand under each other, the longest first."""
    pool = [e for e in view.screen.elements if within.holds(e.box.centre)] if within else in_front(view)
    lines = [e for e in pool if e.text and e.tag not in ("input", "textarea", "select", "tab")]
    columns: list[Box] = []
    groups = ([other for other in lines if abs(other.box.x1 - e.box.x1) <= 4] for e in lines)
    for members in sorted(groups, key=len, reverse=True):
        box = Box.around(member.box for member in members)
        if len(members) > 2 and not any(box.overlap(column).area for column in columns):
            columns.append(box)
    return columns


def _spot(view: View, column: Box) -> tuple[int, int] | None:
    """The wheel changes a drop-down, a spin box or a row of tabs that passes under it."""
    touchy = [e.box.grown(4) for e in view.screen.elements if e.tag in ("select", "input", "tab")]
    lines = [
        e.box
        for e in view.screen.elements
        if e.text and e.tag != "textarea" and e.box.share_inside(column) > 0.5
    ]
    for line in sorted(lines, key=lambda box: abs(box.centre[1] - column.centre[1])):
        x, y = line.x1 + min(8, line.width // 2), line.centre[1]
        if not any(box.x1 <= x < box.x2 and column.y1 < box.centre[1] < column.y2 for box in touchy):
            return x, y
    return None


def _texts(view: View, but: Box | None, within: Box | None = None) -> list[tuple[str, int]]:
    elements = [e for e in view.screen.elements if within.overlap(e.box).area] if within else in_front(view)
    shown = (e for e in elements if e.text and e.tag != "textarea" and not (but and but.holds(e.box.centre)))
    return [
        (e.text, e.box.centre[1] // 8)
        for e in shown
        if not any(box.holds(e.box.centre) for box in clocks_in(view))
    ]
