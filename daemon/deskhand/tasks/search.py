"""Looks for a control that is out of sight: in a window's other tabs, or further down its lists."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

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
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element

MAX_COLUMNS = 2
PAGE_TIMEOUT = 0.5
_STEPPING = re.compile(r"previous|prev|next", re.I)
_ALSO_TABS = {"search", "export", "import", "print"}
CONTRAST = 12
WIDEST_BAR = 41  # pixels, at twice the usual scale
THUMB = (24, 3)  # its least height and width
ROWS_OF_SLACK = 1.5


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


def may_go_on(lines: Sequence[Box], view: View) -> bool:
    """Whether the list has a scroll bar, or no room left: many hide their bar until they move."""
    return _fills_its_pane(sorted(lines, key=lambda line: line.y1), view) or _has_scroll_bar(lines, view)


def _fills_its_pane(lines: Sequence[Box], view: View) -> bool:
    steps = [lower.centre[1] - upper.centre[1] for upper, lower in pairwise(lines)]
    reach, column, window = round(ROWS_OF_SLACK * median(steps)), Box.around(lines), front(view).box
    # A line that stands apart, such as a status bar's, is no row of the list.
    for row in (line for line, step in zip(lines[2:], steps[1:], strict=True) if step <= reach):
        beneath = Box(column.x1, row.y2, column.x2, row.y2 + reach)
        if beneath.y2 >= window.y2:
            return True
        grey = _grey(view, beneath)
        edges = (np.abs(np.diff(grey, axis=0)) > CONTRAST) & _is_clear(view, beneath)[1:]
        if (edges.mean(axis=1) > 0.9).any():
            return True
    return False


def _has_scroll_bar(lines: Sequence[Box], view: View) -> bool:
    window = front(view)
    beside = window.box._replace(x1=min(line.x2 for line in lines), y1=window.box.y1 + window.title_bar)
    if not beside.area:
        return False
    grey = _grey(view, beside)
    padded = np.pad(grey, ((0, 0), (0, WIDEST_BAR)), constant_values=np.median(grey))
    across = np.ones((1, WIDEST_BAR), np.uint8)
    for stands_out in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        narrow = cv2.morphologyEx(padded, stands_out, across)[:, : beside.width] > CONTRAST
        narrow &= _is_clear(view, beside, sideways=WIDEST_BAR * (stands_out == cv2.MORPH_TOPHAT))
        if cv2.erode(narrow.astype(np.uint8), np.ones(THUMB, np.uint8), borderValue=0).any():
            return True
    return False


def _grey(view: View, box: Box) -> NDArray[np.float32]:
    return np.asarray(view.snapshot.crop(box).mean(axis=2), np.float32)


def _is_clear(view: View, box: Box, sideways: int = 0) -> NDArray[np.bool_]:
    """Marks what is no control: its border is no pane's edge, and the gap beside it is no thumb."""
    clear = np.ones((box.height, box.width), np.bool_)
    for element in in_front(view):
        if element.tag not in ("text", "td", "a", "textarea"):
            own = element.box.grown(4)
            own = own._replace(x1=own.x1 - sideways, x2=own.x2 + sideways).overlap(box)
            if own.area:
                clear[own.moved(-box.x1, -box.y1).slices] = False
    return clear
