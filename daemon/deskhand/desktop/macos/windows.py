"""Top-level windows and the keyboard focus on macOS.

Quartz lists the windows, and Accessibility knows their roles and the focus. They share no public id, so a
window is matched by its process and its box.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import AppKit
import ApplicationServices as Accessibility
import objc  # type: ignore[import-not-found, import-untyped, unused-ignore]
import Quartz

from deskhand.desktop.macos.permissions import require_permissions
from deskhand.desktop.stack import Managed, Stack, WindowBackend, WindowState, is_own_ui
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

Kind = Literal["window", "dialog", "menu"]

MODAL_LAYER, DOCK_LAYER, MENU_BAR_LAYER, MENU_LAYER = 8, 20, 24, 101
TOOLTIP_LAYERS = (103, 200)
CURSOR_LAYERS = 2**30
MAX_MONITORS = 32
# An app that hangs would otherwise hold each question up for six seconds.
ANSWER_TIMEOUT = 0.5


class Listed(NamedTuple):
    id: int
    box: Box
    title: str
    app: str
    pid: int
    layer: int


class MacWindows(WindowBackend):
    def __init__(self) -> None:
        require_permissions()
        self._system = Accessibility.AXUIElementCreateSystemWide()
        Accessibility.AXUIElementSetMessagingTimeout(self._system, ANSWER_TIMEOUT)
        self._kinds: dict[int, Kind] = {}

    def stack(self) -> Stack:
        windows, ignored = [], []
        listed, screens = _listed(), monitors()
        self._kinds = {one.id: self._kinds[one.id] for one in listed if one.id in self._kinds}
        for one in listed:
            if one.layer in TOOLTIP_LAYERS or is_own_ui(one.pid):
                ignored.append(one.box)
            elif not _is_veil(one, screens):
                kind = self._kind(one)
                windows.append(Window(one.id, one.box, one.title, one.app, kind, one.pid, client=one.pid))
        focus = self.focused()
        bars = {one.id for one in listed if one.layer == MENU_BAR_LAYER}
        return Stack(_with_menu_bar(_with_owners(windows, listed), bars, focus), tuple(ignored), focus)

    def at(self, point: Point) -> int | None:
        """The list doesn't say which windows let clicks through, so Accessibility names the program."""
        here = [one for one in _listed() if one.box.holds(point) and one.layer not in TOOLTIP_LAYERS]
        failed, element = Accessibility.AXUIElementCopyElementAtPosition(self._system, *point, None)
        if not failed and _ask(element, "AXRole") in ("AXMenuBar", "AXMenuBarItem"):
            reached = [one for one in here if one.layer in (MENU_BAR_LAYER, MENU_BAR_LAYER + 1)][:1]
        else:
            pid = None if failed else _pid_of(element)
            reached = [one for one in here if one.pid == pid]
        # With no answer, whatever lies on top is taken to catch the click. The Dock would have answered.
        return next((one.id for one in reached or here if reached or one.layer != DOCK_LAYER), None)

    def focused(self) -> int | None:
        listed = _listed()
        app = _ask(self._system, "AXFocusedApplication")
        if app is None:  # Chromium's apps answer only when asked by name
            apps = (Accessibility.AXUIElementCreateApplication(one.pid) for one in listed if not one.layer)
            app = next(apps, None)
            if not _ask(app, "AXFrontmost"):
                return None
        place = _pid_of(app), _box_of(_ask(app, "AXFocusedWindow"))
        return next((one.id for one in listed if (one.pid, one.box) == place), None)

    def activate(self, window_id: int) -> None:
        for one in _listed(hidden_too=True):
            if one.id == window_id:
                if (element := _element_of(one)) is not None:
                    if _ask(element, "AXMinimized"):
                        Accessibility.AXUIElementSetAttributeValue(element, "AXMinimized", False)
                    Accessibility.AXUIElementSetAttributeValue(element, "AXMain", True)
                    Accessibility.AXUIElementPerformAction(element, "AXRaise")
                app = Accessibility.AXUIElementCreateApplication(one.pid)
                Accessibility.AXUIElementSetAttributeValue(app, "AXFrontmost", True)

    def managed(self) -> list[Managed]:
        shown = [one for one in _listed() if one.layer in (0, MODAL_LAYER) and not is_own_ui(one.pid)]
        hidden = [one for one in _listed(hidden_too=True) if one.title and not one.layer and one not in shown]
        found = []
        for one in (*shown, *hidden):
            element, area = _element_of(one), _work_area(one.box)
            state: WindowState = "maximized" if one.box == area else "normal"
            if _ask(element, "AXMinimized"):
                state = "minimized"
            elif _ask(element, "AXFullScreen"):
                state = "full_screen"
            if one in shown or state == "minimized":
                kind = self._kind(one) if one in shown else "window"
                window = Window(one.id, one.box, one.title, one.app, kind, one.pid, client=one.pid)
                found.append(Managed(window, state, area))
        return found

    def set_state(self, window_id: int, state: WindowState) -> None:
        """macOS has no maximised state, only a window that is as large as there is room for."""
        if (element := _element_by_id(window_id)) is None or (box := _box_of(element)) is None:
            return
        if state == "minimized":
            Accessibility.AXUIElementSetAttributeValue(element, "AXMinimized", True)
        elif state == "full_screen" or _ask(element, "AXFullScreen"):
            Accessibility.AXUIElementSetAttributeValue(element, "AXFullScreen", state == "full_screen")
        elif state == "maximized":
            self.place(window_id, _work_area(box))
        elif box == _work_area(box):
            self.place(window_id, box.grown(-box.height // 6))

    def place(self, window_id: int, box: Box) -> None:
        if (element := _element_by_id(window_id)) is not None:
            corner = Accessibility.AXValueCreate(Accessibility.kAXValueCGPointType, box[:2])
            size = Accessibility.AXValueCreate(Accessibility.kAXValueCGSizeType, (box.width, box.height))
            Accessibility.AXUIElementSetAttributeValue(element, "AXPosition", corner)
            Accessibility.AXUIElementSetAttributeValue(element, "AXSize", size)

    def close_window(self, window_id: int) -> None:
        if (button := _ask(_element_by_id(window_id), "AXCloseButton")) is not None:
            Accessibility.AXUIElementPerformAction(button, "AXPress")

    def _kind(self, one: Listed) -> Kind:
        if one.layer:
            return "menu" if one.layer == MENU_LAYER else "dialog" if one.layer == MODAL_LAYER else "window"
        if one.id not in self._kinds:
            if (element := _element_of(one)) is None:
                return "window" if one.title else "dialog"  # a dialog gets the stricter checks
            ordinary = _ask(element, "AXSubrole") == "AXStandardWindow" and not _ask(element, "AXModal")
            self._kinds[one.id] = "window" if ordinary else "dialog"
        return self._kinds[one.id]


def _with_owners(windows: list[Window], listed: list[Listed]) -> list[Window]:
    """Gives each dialog the nearest window of its program beneath it. macOS keeps a sheet on its parent."""
    ordinary = {one.id for one in listed if one.layer in (0, MODAL_LAYER)}
    owned = []
    for place, window in enumerate(windows, 1):
        beneath = (other.id for other in windows[place:] if other.pid == window.pid and other.id in ordinary)
        owned.append(replace(window, owner=next(beneath, None)) if window.kind == "dialog" else window)
    return owned


def _with_menu_bar(windows: list[Window], bars: set[int], focus: int | None) -> tuple[Window, ...]:
    """Gives the bar at the top of the screen to the focused window. It holds that app's menus."""
    front = next((window for window in windows if window.id == focus), None)
    candidates = [window for window in windows if window.id in bars]
    if front is None or not candidates:
        return tuple(windows)
    # Each monitor may have one.
    screen = max(monitors(), key=lambda monitor: monitor.overlap(front.box).area)
    bar = max(candidates, key=lambda window: window.box.overlap(screen).area)
    changed = {
        front.id: replace(front, menu_bar=bar.box),
        bar.id: replace(bar, title="", app=front.app, pid=front.pid, client=front.client, owner=front.id),
    }
    return tuple(changed.get(window.id, window) for window in windows)


def monitors() -> list[Box]:
    _, displays, _ = Quartz.CGGetActiveDisplayList(MAX_MONITORS, None, None)
    return [_box(*rect.origin, *rect.size) for rect in map(Quartz.CGDisplayBounds, displays or ())]


def menu_is_open() -> bool:
    return any(one.layer == MENU_LAYER for one in _listed())


def _work_area(box: Box) -> Box:
    """Cocoa counts upwards, from the bottom of the first screen."""
    screens = AppKit.NSScreen.screens()
    top, frames = screens[0].frame().size.height, [screen.visibleFrame() for screen in screens]
    areas = [_box(f.origin.x, top - f.origin.y - f.size.height, *f.size) for f in frames]
    return max(areas, key=lambda area: area.overlap(box).area)


def _listed(*, hidden_too: bool = False) -> list[Listed]:
    """Topmost first."""
    options = Quartz.kCGWindowListExcludeDesktopElements
    options |= 0 if hidden_too else Quartz.kCGWindowListOptionOnScreenOnly
    with objc.autorelease_pool():  # no run loop drains this thread's
        listed = [
            Listed(
                int(info["kCGWindowNumber"]),
                _box(*(info["kCGWindowBounds"][key] for key in ("X", "Y", "Width", "Height"))),
                str(info.get("kCGWindowName") or ""),
                str(info.get("kCGWindowOwnerName") or ""),
                int(info["kCGWindowOwnerPID"]),
                int(info["kCGWindowLayer"]),
            )
            for info in Quartz.CGWindowListCopyWindowInfo(options, Quartz.kCGNullWindowID) or ()
            if info.get("kCGWindowAlpha", 1)
        ]
    return [one for one in listed if one.layer < CURSOR_LAYERS and min(one.box.width, one.box.height) > 1]


def _is_veil(one: Listed, screens: list[Box]) -> bool:
    """The Dock, Notification Centre and others keep a clear window over a whole monitor."""
    return one.layer > 0 and any(screen.share_inside(one.box) == 1 for screen in screens)


def _element_by_id(window_id: int) -> Any:
    return next((_element_of(one) for one in _listed(hidden_too=True) if one.id == window_id), None)


def _element_of(one: Listed) -> Any:
    return next((element for element in _elements(one.pid) if _box_of(element) == one.box), None)


def _elements(pid: int) -> Iterator[Any]:
    windows = _ask(Accessibility.AXUIElementCreateApplication(pid), "AXWindows") or ()
    yield from windows
    for window in windows:
        yield from (child for child in _ask(window, "AXChildren") or () if _ask(child, "AXRole") == "AXSheet")


def _ask(element: Any, attribute: str) -> Any:
    if element is None:
        return None
    failed, value = Accessibility.AXUIElementCopyAttributeValue(element, attribute, None)
    return None if failed else value


def _pid_of(element: Any) -> int | None:
    failed, pid = Accessibility.AXUIElementGetPid(element, None)
    return None if failed else int(pid)


def _box_of(element: Any) -> Box | None:
    position, size = _ask(element, "AXPosition"), _ask(element, "AXSize")
    if position is None or size is None:
        return None
    _, corner = Accessibility.AXValueGetValue(position, Accessibility.kAXValueCGPointType, None)
    _, extent = Accessibility.AXValueGetValue(size, Accessibility.kAXValueCGSizeType, None)
    return _box(*corner, *extent)


def _box(*numbers: float) -> Box:
    x, y, width, height = map(round, numbers)
    return Box(x, y, x + width, y + height)
