"""Which windows a command may look at."""

from __future__ import annotations

from dataclasses import replace

from deskhand.core.targets import WindowTitle
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen, Window

TALLEST_LINE = 40
FRAME_SLACK = 3


def windows_in_scope(snapshot: Snapshot, title: WindowTitle | None) -> list[Window]:
    """Those with that title, and their dialogs and menus. Topmost first."""
    if title is None:
        return list(snapshot.windows)
    chosen = {window for window in snapshot.windows if title.fits(window.title)}
    while more := {w for w in snapshot.windows if w not in chosen and any(_belongs(w, to) for to in chosen)}:
        chosen |= more
    return [window for window in snapshot.windows if window in chosen]


def area_of(snapshot: Snapshot, title: WindowTitle | None) -> Box:
    if title is None:
        return snapshot.frame.box
    windows = windows_in_scope(snapshot, title)
    return Box.around(window.box for window in windows) if windows else Box(0, 0, 0, 0)


def look_within(reader: ScreenReader, snapshot: Snapshot, title: WindowTitle | None) -> View:
    if title is None:
        return reader.parse(snapshot)
    if not (windows := windows_in_scope(snapshot, title)):
        return View(snapshot, Screen(snapshot.frame.box[2:], ()))
    screen = reader.parse(snapshot, area_of(snapshot, title)).screen
    kept = (element for element in screen.elements if snapshot.window_at(element.box.centre) in windows)
    return View(snapshot, replace(screen, elements=tuple(kept)))


def is_covered(snapshot: Snapshot, title: WindowTitle) -> bool:
    """Whether another program's window has come over one of these, and taken the keyboard."""
    own = [window for window in windows_in_scope(snapshot, title) if window.kind != "menu"]
    if (focused := snapshot.window(snapshot.focus)) is None or focused in own:
        return False
    return any(focused in windows_over(snapshot, window, window.box) for window in own)


def windows_over(snapshot: Snapshot, window: Window, box: Box) -> list[Window]:
    higher = snapshot.windows[: snapshot.windows.index(window)]
    return [other for other in higher if other.box.overlap(box).area]


def may_go_on_unseen(snapshot: Snapshot, element: Element) -> bool:
    """Whether its text meets the edge of a window that lies over it, as "Save" of "Save as" might."""
    if (window := snapshot.window_at(element.box.centre)) is None:
        return False
    box, (_, middle) = element.box, element.box.centre
    space = min(box.height, TALLEST_LINE) // 2 if element.tag in ("text", "td", "a") else FRAME_SLACK
    return bool(windows_over(snapshot, window, Box(box.x1 - space, middle, box.x2 + space, middle + 1)))


def _belongs(window: Window, to: Window) -> bool:
    if window.owner is not None and window.kind != "menu":
        return window.owner == to.id
    # A program's other documents share its class. Tk's plain dialogs have only another class to show for it.
    subordinate = window.kind != "window" or (to.kind == "window" and window.app != to.app)
    return window.owner == to.id or (window.client is not None and window.client == to.client and subordinate)
