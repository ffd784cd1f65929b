"""Looks for a control that is out of sight: in a window's other tabs, or further down its lists."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape
from deskhand.actions.runner import StepRunner
from deskhand.actions.scrolling import Holds, Scroller
from deskhand.core.text import mentions, quote
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, front, has_open_menu, in_front
from deskhand.language.clauses import ACTIONS
from deskhand.risk.words import group
from deskhand.tasks.overflow import may_go_on
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element

MAX_COLUMNS = 2
PAGE_TIMEOUT = 0.5
_STEPPING = re.compile(r"previous|prev|next", re.I)
_ALSO_TABS = {"search", "export", "import", "print"}


def bring_into_view(runner: StepRunner, view: View, holds: Holds) -> View | None:
    """Returns a view for which it holds, if one is found. Each other place is put back as it was."""
    if not runner.services.settings.look_seconds or has_open_menu(view):
        return None
    return in_tabs(runner, view, holds) or by_scrolling(runner, runner.look(), holds)


def by_scrolling(runner: StepRunner, view: View, holds: Holds) -> View | None:
    for column in _columns(view)[:MAX_COLUMNS]:
        if found := Scroller(runner, column, runner.look()).search(holds):
            return found
    return None


def _columns(view: View) -> list[Box]:
    """Returns the columns of lines that may go on out of sight, the longest first."""
    lines = [e.box for e in in_front(view) if e.text and e.tag not in ("input", "textarea", "select", "tab")]
    columns: list[Box] = []
    groups = dict.fromkeys(tuple(other for other in lines if abs(other.x1 - line.x1) <= 4) for line in lines)
    for members in sorted(groups, key=len, reverse=True):
        box = Box.around(members)
        is_new = not any(box.overlap(column).area for column in columns)
        if len(members) > 2 and is_new and may_go_on(members, view):
            columns.append(box)
    return columns


def in_tabs(runner: StepRunner, view: View, holds: Holds) -> View | None:
    """Tries each tab. The parser can't tell the open one, so it goes back to the one that looks the same."""
    if not (tabs := tabs_of(view)):
        return None
    strip, now, area = Box.around(tab.box for tab in tabs).grown(12), view, front(view).box
    unlike: dict[Element, int] = {}

    for tab in tabs:
        if (shown := _show(runner, now, tab, strip)) is None:
            continue
        way, now = shown
        if has_open_menu(now):
            escape(runner)
            return None
        if front(now).id != front(view).id:
            raise StuckError(f"looking in the tab {quote(tab.text)} changed the window. See what it shows.")
        if holds(now):
            runner.record_navigation([way])
            return now
        changed = changed_pixels(view.snapshot.crop(area), now.snapshot.crop(area))
        unlike[tab] = int(changed.sum())
    if unlike and (home := min(unlike, key=unlike.__getitem__)) != list(unlike)[-1]:
        _show(runner, now, home, strip)
    return None


def _show(runner: StepRunner, view: View, tab: Element, strip: Box) -> tuple[Proposal, View] | None:
    proposal = Proposal(Input("click", tab.text), view, window := front(view), tab)
    if not (proposal.only_looks and runner.navigate(proposal)):
        return None
    return proposal, runner.await_view(
        lambda now: runner.differs(view.snapshot, now.snapshot, window.box, [strip]), PAGE_TIMEOUT
    )


def tabs_of(view: View) -> list[Element]:
    """Returns the tabs. They are clicked unasked, so neither buttons nor a status bar may pass for them."""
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
    """Whether the tabs are documents or pages, in each of which the same words would mean another thing."""
    window = front(view)
    icons = (e for e in in_front(view) if e.box.overlap(near).area and e.box.same_line(strip[0].box))
    in_title = window.kind != "dialog" and any(mentions(window.title, e.text.strip("….")) for e in strip)
    return in_title or any(icon.tag == "icon" and "close" in icon.label for icon in icons)


def _is_a_button(element: Element) -> bool:
    """Whether it is named like a button. Buttons that touch each other look like tabs."""
    name = element.text
    answers = any(group(each).are(name) for each in ("confirming", "dismissing", "saving"))
    return answers or bool(_STEPPING.fullmatch(name)) or name.casefold() in ACTIONS - _ALSO_TABS
