"""Top-level windows and the keyboard focus on Windows."""

from __future__ import annotations

import ctypes
import re
from contextlib import suppress
from ctypes import byref, c_int32, c_uint32, c_void_p
from typing import Literal

import pywintypes
import win32api
import win32con
import win32gui
import win32process

from deskhand.core.polling import poll
from deskhand.desktop.stack import Managed, Stack, WindowBackend, WindowState, cannot_arrange, is_own_ui
from deskhand.desktop.windows.api import bring_forward, dll, use_real_pixels
from deskhand.desktop.windows.processes import name_of
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

FRAME_BOUNDS, CLOAKED = 9, 14
DIALOG_CLASS = "#32770"
MENU_CLASSES = {"#32768", "ComboLBox"}
SHELL_CLASSES = {"Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd"}
# WinForms wraps the system's class names in its own. The others are Qt's and Delphi's.
TOOLTIP_CLASS = re.compile(r"tooltips_class32|QWindowToolTip|^THintWindow$")
EDIT_CLASS = re.compile(r"(?i)edit")
MENU_OBJECT = -3
UNSCALED_DPI = 96
SYSTEM_COMMANDS = {"normal": 0xF120, "minimized": 0xF020, "maximized": 0xF030}
STATE_TIMEOUT = 1.0


class _MenuBarInfo(ctypes.Structure):
    _fields_ = (("size", c_uint32), ("edges", c_int32 * 4), ("handles", c_void_p * 2), ("focus", c_uint32))


class Win32Windows(WindowBackend):
    def __init__(self) -> None:
        use_real_pixels()

    def stack(self) -> Stack:
        windows, ignored = [], []
        for handle in _handles():
            with suppress(pywintypes.error):  # it closed in the meantime
                if not _is_shown(handle):
                    continue
                window = _describe(handle)
                own = window.app.startswith("python") and is_own_ui(window.pid or 0)
                if own or TOOLTIP_CLASS.search(win32gui.GetClassName(handle)):
                    ignored.append(window.box)
                elif min(window.box.width, window.box.height) > 1 and not _lets_clicks_through(handle):
                    windows.append(window)
        return Stack(tuple(windows), tuple(ignored), self.focused())

    def at(self, point: Point) -> int | None:
        with suppress(pywintypes.error):
            if child := win32gui.WindowFromPoint(point):
                return int(dll("user32").GetAncestor(c_void_p(child), win32con.GA_ROOT)) or None
        return None

    def focused(self) -> int | None:
        return int(win32gui.GetForegroundWindow()) or None

    def activate(self, window_id: int) -> None:
        if win32gui.IsIconic(window_id):
            win32gui.ShowWindow(window_id, win32con.SW_RESTORE)
        bring_forward(window_id)

    def managed(self) -> list[Managed]:
        shown, found = {window.id for window in self.stack().windows}, []
        for handle in _handles():
            with suppress(pywintypes.error):
                minimized = win32gui.IsIconic(handle) and win32gui.IsWindowVisible(handle)
                if (minimized or handle in shown) and win32gui.GetClassName(handle) not in SHELL_CLASSES:
                    found.append(_managed(handle))
        return [each for each in found if each.window.kind != "menu"]

    def set_state(self, window_id: int, state: WindowState) -> None:
        if state == "full_screen":
            raise cannot_arrange("Windows leaves the full screen to each app", fix="Try “press f11”.")
        win32gui.PostMessage(window_id, win32con.WM_SYSCOMMAND, SYSTEM_COMMANDS[state], 0)

    def place(self, window_id: int, box: Box) -> None:
        poll(lambda: _managed(window_id).state == "normal", STATE_TIMEOUT)
        # The rectangle that is set includes an invisible border.
        edges = zip(box, win32gui.GetWindowRect(window_id), _describe(window_id).box, strict=True)
        outer = Box(*(wanted + whole - seen for wanted, whole, seen in edges))
        flags = win32con.SWP_NOZORDER | win32con.SWP_ASYNCWINDOWPOS
        win32gui.SetWindowPos(window_id, 0, outer.x1, outer.y1, outer.width, outer.height, flags)

    def close_window(self, window_id: int) -> None:
        win32gui.PostMessage(window_id, win32con.WM_SYSCOMMAND, win32con.SC_CLOSE, 0)

    def password_fields(self, window_id: int) -> list[Box]:
        """Finds the system's own edit controls with the password style. xa11y doesn't pass that on."""
        children: list[int] = []
        with suppress(pywintypes.error):
            win32gui.EnumChildWindows(window_id, lambda handle, _: children.append(handle), None)
            return [Box(*win32gui.GetWindowRect(child)) for child in children if _is_password_field(child)]
        return []

    def from_tree(self, box: Box) -> Box:
        """xa11y keeps each monitor's origin, and divides distances from it by that monitor's scale."""
        for monitor, _, rect in win32api.EnumDisplayMonitors():
            across, down = c_uint32(UNSCALED_DPI), c_uint32()
            dll("shcore").GetDpiForMonitor(c_void_p(int(monitor)), 0, byref(across), byref(down))
            (x, y), scale = rect[:2], across.value / UNSCALED_DPI
            scaled = Box(*(round(edge * scale) for edge in box.moved(-x, -y))).moved(x, y)
            if Box(*rect).holds(scaled[:2]):
                return scaled
        return box


def _handles() -> list[int]:
    """Topmost first."""
    handles: list[int] = []
    win32gui.EnumWindows(lambda handle, _: handles.append(handle), None)
    return handles


def _managed(handle: int) -> Managed:
    window = _describe(handle)
    monitor = win32api.GetMonitorInfo(win32api.MonitorFromWindow(handle, win32con.MONITOR_DEFAULTTONEAREST))
    state: WindowState = "full_screen" if window.box == Box(*monitor["Monitor"]) else "normal"
    if win32gui.IsIconic(handle):
        state = "minimized"
    elif win32gui.GetWindowPlacement(handle)[1] == win32con.SW_SHOWMAXIMIZED:
        state = "maximized"
    return Managed(window, state, Box(*monitor["Work"]))


def _is_shown(handle: int) -> bool:
    if not win32gui.IsWindowVisible(handle) or win32gui.IsIconic(handle):
        return False
    cloaked = c_uint32()  # as on another virtual desktop
    dll("dwmapi").DwmGetWindowAttribute(c_void_p(handle), CLOAKED, byref(cloaked), ctypes.sizeof(cloaked))
    return not cloaked.value


def _is_password_field(handle: int) -> bool:
    hides = win32gui.GetWindowLong(handle, win32con.GWL_STYLE) & win32con.ES_PASSWORD
    return bool(
        hides and EDIT_CLASS.search(win32gui.GetClassName(handle)) and win32gui.IsWindowVisible(handle)
    )


def _menu_bar(handle: int) -> Box | None:
    info = _MenuBarInfo(ctypes.sizeof(_MenuBarInfo))
    if dll("user32").GetMenuBarInfo(c_void_p(handle), MENU_OBJECT, 0, byref(info)) and Box(*info.edges).area:
        return Box(*info.edges)
    if not dll("user32").GetMenu(c_void_p(handle)):
        return None
    # Wine doesn't measure another process's bar, so it is taken to be one line high.
    (x, y), width = win32gui.ClientToScreen(handle, (0, 0)), win32gui.GetClientRect(handle)[2]
    return Box(x, y - win32api.GetSystemMetrics(win32con.SM_CYMENU), x + width, y)


def _lets_clicks_through(handle: int) -> bool:
    """Shadows, and the sheets that recorders and graphics drivers lay over the whole screen."""
    both = win32con.WS_EX_LAYERED | win32con.WS_EX_TRANSPARENT
    return bool(win32gui.GetWindowLong(handle, win32con.GWL_EXSTYLE) & both == both)


def _describe(handle: int) -> Window:
    edges = (c_int32 * 4)()  # the window's own rectangle includes an invisible border
    failed = dll("dwmapi").DwmGetWindowAttribute(c_void_p(handle), FRAME_BOUNDS, edges, ctypes.sizeof(edges))
    box = Box(*(win32gui.GetWindowRect(handle) if failed else edges))
    _, pid = win32process.GetWindowThreadProcessId(handle)
    owner = dll("user32").GetWindow(c_void_p(handle), win32con.GW_OWNER)
    # Delphi and Tk give main windows a hidden owner.
    owner = owner if owner and _is_shown(owner) and Box(*win32gui.GetWindowRect(owner)).area else None
    app = name_of(pid)
    # A native menu bar lies outside the client area, as the title bar does.
    menu_bar = _menu_bar(handle)
    title_bar = max(0, (menu_bar.y1 if menu_bar else win32gui.ClientToScreen(handle, (0, 0))[1]) - box.y1)
    title = win32gui.GetWindowText(handle)
    return Window(handle, box, title, app, _kind(handle, owner), pid, owner, pid, title_bar, menu_bar)


def _kind(handle: int, owner: int | None) -> Literal["window", "dialog", "menu"]:
    name = win32gui.GetClassName(handle)
    if name in SHELL_CLASSES:
        return "window"
    captioned = (
        win32gui.GetWindowLong(handle, win32con.GWL_STYLE) & win32con.WS_CAPTION == win32con.WS_CAPTION
    )
    fleeting = win32gui.GetWindowLong(handle, win32con.GWL_EXSTYLE) & (
        win32con.WS_EX_TOOLWINDOW | win32con.WS_EX_NOACTIVATE
    )
    if name in MENU_CLASSES or (fleeting and not captioned and name != DIALOG_CLASS):
        return "menu"
    return "dialog" if owner or name == DIALOG_CLASS else "window"
