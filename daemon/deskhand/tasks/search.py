"""Looks for a control that is out of sight: in a window's other tabs, or further down its lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand.actions.menu_titles import titles_of
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape
from deskhand.actions.runner import StepRunner
from deskhand.actions.scrolling import Holds, Scroller
from deskhand.actions.wording import group as words_for
from deskhand.core.polling import poll
from deskhand.core.text import mentions, quote
from deskhand.desktop.apps import kinds_of
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, front, has_open_menu, in_front
from deskhand.language.usual import chord_for
from deskhand.risk.words import group
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

MAX_COLUMNS = 2
PAGE_TIMEOUT = 0.5
BACK_TIMEOUT = 3.0
_ALSO_TABS = {"search", "export", "import", "print"}
CONTRAST = 12
WIDEST_BAR = 41  # pixels, at twice the usual scale
THUMB = (24, 3)  # its least height and width
ROWS_OF_SLACK = 1.5


def bring_into_view(runner: StepRunner, view: View, holds: Holds, words: str = "") -> View | None:
    """Returns a view for which it holds, if one is found. Each other place is put back as it was.

    The tabs whose names are closest to `words` are tried first.
    """
    if not runner.may_search() or has_open_menu(view):
        return None
    if "browser" in kinds_of(front(view)):  # where the wheel is harmless, and a tab may turn out to be a link
        return by_scrolling(runner, view, holds) or in_tabs(runner, runner.look(), holds, words)
    return in_tabs(runner, view, holds, words) or by_scrolling(runner, runner.look(), holds)


def is_a_page(view: View) -> bool:
    """Whether the front window is a web page or a dialog, whose controls lie in it rather than in menus."""
    return front(view).kind == "dialog" or "browser" in kinds_of(front(view))


def may_hide_controls(view: View) -> bool:
    """Whether the front window's lists may hold controls. What scrolls in an editor is a document."""
    return is_a_page(view) or not kinds_of(front(view))


def in_preferences(runner: StepRunner, view: View, holds: Holds, words: str) -> View | None:
    """Searches a dialog that the task has opened and will close, so that its pages may stay as they are."""

    def on_page(now: View) -> View | None:
        return (
            now
            if holds(now)
            else by_scrolling(runner, now, holds, but=Box.around(page.box for page in pages))
        )

    if not (pages := tabs_of(view) or _pages_of(view)):
        return by_scrolling(runner, view, holds)
    now = view
    for page in _likeliest_first(runner, pages, words):
        if not runner.may_search():
            break
        if shown := _show(runner, now, page, pages):
            now = shown[1]
            inner = [tab for tab in tabs_of(now) if not any(tab.box.iou(p.box) for p in pages)]
            if found := (inner and not holds(now) and in_tabs(runner, now, holds, words)) or on_page(now):
                runner.record_navigation([shown[0]])
                return found
            now = runner.look()
    return None


def by_scrolling(runner: StepRunner, view: View, holds: Holds, but: Box | None = None) -> View | None:
    for column in [box for box in _columns(view) if not (but and but.overlap(box).area)][:MAX_COLUMNS]:
        if runner.may_search() and (found := Scroller(runner, column, runner.look()).search(holds)):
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


def in_tabs(runner: StepRunner, view: View, holds: Holds, words: str = "") -> View | None:
    """Tries each tab. The parser can't tell the open one, so it goes back to the one that looks the same."""
    if not (tabs := tabs_of(view)):
        return None
    now, area, strip = view, front(view).box, Box.around(tab.box for tab in tabs).grown(12)
    unlike: dict[Element, int] = {}
    for tab in _likeliest_first(runner, tabs, words):
        is_home_known = 0 in unlike.values()
        if not runner.may_search() and (is_home_known or not unlike):
            break
        if (shown := _show(runner, now, tab, tabs)) is None:
            continue
        way, now = shown
        if has_open_menu(now):
            escape(runner)
            return None
        if "browser" in kinds_of(front(view)) and front(now).title != front(view).title:
            _come_back(runner, view, tab)
            return None
        if holds(now):
            runner.record_navigation([way])
            return now
        changed = changed_pixels(view.snapshot.crop(area), now.snapshot.crop(area))
        unlike[tab] = int(changed.sum()) * runner.differs(view.snapshot, now.snapshot, area, [strip])
    if unlike and (home := min(unlike, key=unlike.__getitem__)) != list(unlike)[-1]:
        _show(runner, now, home, tabs)
    if unlike:
        _give_caret_back(runner, view)
    return None


def _come_back(runner: StepRunner, start: View, link: Element) -> None:
    """A site's links look like tabs, but lead to pages on which the words would mean other things."""
    window = front(start)
    if back := chord_for("back", ("browser",)):
        runner.follow_up(window, back)
    if (
        front(runner.await_view(lambda now: front(now).title == window.title, BACK_TIMEOUT)).title
        != window.title
    ):
        raise StuckError(f"looking in {quote(link.text)} led to another page. Go back.")


def _likeliest_first(runner: StepRunner, tabs: list[Element], words: str) -> list[Element]:
    if not words:
        return tabs
    chances = dict(
        zip(tabs, runner.engine.ranker.rank_paths(words, [(tab.text,) for tab in tabs]), strict=True)
    )
    return sorted(tabs, key=lambda tab: -chances[tab])


def _show(runner: StepRunner, view: View, tab: Element, tabs: list[Element]) -> tuple[Proposal, View] | None:
    proposal = Proposal(Input("click", tab.text), view, window := front(view), tab)
    runner.task.show_search(f"Looking in the tab {quote(tab.text)}", view)
    if not (proposal.only_looks and runner.navigate(proposal)):
        return None
    strip = Box.around(tab.box for tab in tabs).grown(12)
    poll(lambda: runner.differs(view.snapshot, runner.snapshot(), window.box, [strip]), PAGE_TIMEOUT)
    if front(now := runner.settled()).id != window.id and not has_open_menu(now):
        raise StuckError(f"looking in the tab {quote(tab.text)} changed the window. See what it shows.")
    return proposal, now


def _give_caret_back(runner: StepRunner, before: View) -> None:
    """A click on a tab takes the keyboard from a field. Only the tree tells which one had it."""
    for node in (node for node in before.screen.nodes if node.focused and node.tag == "input"):
        now = runner.look()
        for field in (e for e in in_front(now) if e.tag == "input" and e.box.iou(node.box) > 0.6):
            runner.navigate(Proposal.at(Input("type", follows_up=True), now, field))


def _pages_of(view: View) -> list[Element]:
    """Returns the names in a list down the left side of a dialog, which stand for its pages."""
    window = front(view).box
    left = window._replace(x2=window.x1 + window.width // 3)
    elements = [e for e in in_front(view) if left.holds(e.box.centre)]
    controls = [e.box for e in elements if e.tag in TOGGLE_TAGS | FIELD_TAGS and e.box.height < 60]
    names = [e for e in elements if e.text and e.tag in ("text", "td", "tab", "menuitem", "icon")]
    names = [e for e in names if e.box.x2 <= left.x2 and len(e.text.split()) <= 4 and not _is_a_button(e)]
    column = max(
        (
            [
                e
                for e in names
                if abs(e.box.x1 - one.box.x1) < 5 or abs(e.box.centre[0] - one.box.centre[0]) < 5
            ]
            for one in names
        ),
        key=len,
        default=[],
    )
    # A click on a checkbox's caption would tick it.
    if len(column) < 3 or any(box.same_line(e.box) and box.x1 < e.box.x1 for box in controls for e in column):
        return []
    has_colons = any(e.text.endswith(":") for e in column)
    return [] if has_colons else [replace(element, tag="tab", region=None) for element in column]


def tabs_of(view: View) -> list[Element]:
    """Returns the tabs. They are clicked unasked, so neither buttons nor a status bar may pass for them."""
    elements, window = in_front(view), front(view)
    words = [e for e in elements if e.text and e.tag in ("tab", "button", "menuitem", "text")]
    if words and window.kind == "dialog" and not titles_of(view):  # flat tabs look like a menu bar
        top = min(words, key=lambda e: e.box.y1).box
        words = [replace(e, tag="tab") if e.tag == "menuitem" and e.box.same_line(top) else e for e in words]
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
    acts = words_for("verbs").are(name) and name.casefold() not in _ALSO_TABS
    return answers or acts or words_for("stepping").are(name)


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
