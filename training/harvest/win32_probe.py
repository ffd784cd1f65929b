"""Prints the windows that show, lowest first, as one line of JSON for each line read. It runs under Wine."""

import ctypes
import json
import struct
import sys
from ctypes import byref, c_void_p
from ctypes.wintypes import POINT, RECT
from typing import Any

user, kernel = (vars(ctypes)["WinDLL"](name) for name in ("user32", "kernel32"))
kernel.VirtualAllocEx.restype = c_void_p

WM_GETTEXT, BM_GETCHECK = 0x0D, 0xF0
TB_BUTTONCOUNT, TB_GETBUTTON, TB_GETITEMRECT = 0x418, 0x417, 0x41D
# The messages that count a control's items and give the rectangle of one.
ITEMS = {"systabcontrol32": ("tab", 0x1304, 0x130A), "sysheader32": ("column_header", 0x1200, 0x1207)}
GW_HWNDNEXT, GW_CHILD, GWL_STYLE = 2, 5, -16
WS_CAPTION, WS_VSCROLL, WS_HSCROLL = 0xC00000, 0x200000, 0x100000
ES_MULTILINE = 4
BUTTONS = {2: "checkbox", 3: "checkbox", 4: "radio", 5: "checkbox", 6: "checkbox", 7: "group", 9: "radio"}
CLASSES = {
    "static": "text",
    "combobox": "select",
    "richedit20w": "textarea",
    "listbox": "list",
    "systreeview32": "tree",
    "syslistview32": "table",
    "msctls_statusbar32": "statusbar",
    "msctls_trackbar32": "slider",
    "toolbarwindow32": "toolbar",
    "systabcontrol32": "tablist",
}
BAR, TITLE = 17, 18


def shown_children(parent: int) -> list[int]:
    found, child = [], user.GetWindow(parent, GW_CHILD)
    while child:
        found += [child] * bool(user.IsWindowVisible(child))
        child = user.GetWindow(child, GW_HWNDNEXT)
    return found


def class_of(window: int) -> str:
    user.GetClassNameW(window, name := ctypes.create_unicode_buffer(80), 80)
    return name.value.lower()


def client_box(window: int) -> list[int]:
    user.ClientToScreen(window, byref(origin := POINT()))
    user.GetClientRect(window, byref(size := RECT()))
    return [origin.x, origin.y, origin.x + size.right, origin.y + size.bottom]


def ask_each(window: int, count_message: int, message: int) -> list[bytes]:
    """Sends a message for each item, and gives the answers that the other process wrote in its own memory."""
    user.GetWindowThreadProcessId(window, byref(pid := ctypes.c_ulong()))
    process = kernel.OpenProcess(0x38, False, pid)
    remote = c_void_p(kernel.VirtualAllocEx(process, None, 64, 0x3000, 4))
    answers = []
    for index in range(min(user.SendMessageW(window, count_message, 0, 0), 60)):
        user.SendMessageW(window, message, index, remote)
        kernel.ReadProcessMemory(process, remote, answer := ctypes.create_string_buffer(64), 64, None)
        answers.append(answer.raw)
    kernel.CloseHandle(process)
    return answers


def items(window: int, kind: str) -> list[dict[str, Any]]:
    def boxes(count_message: int, message: int) -> list[list[int]]:
        origin = client_box(window)[:2] * 2
        rectangles = (struct.unpack_from("4i", raw) for raw in ask_each(window, count_message, message))
        return [[edge + by for edge, by in zip(own, origin, strict=True)] for own in rectangles]

    if kind in ITEMS:
        return [{"role": ITEMS[kind][0], "box": box} for box in boxes(*ITEMS[kind][1:])]
    if kind != "toolbarwindow32":
        return []
    facts = (struct.unpack_from("2B", raw, 8) for raw in ask_each(window, TB_BUTTONCOUNT, TB_GETBUTTON))
    return [
        {"role": "button", "box": box, "disabled": not state & 4, "selected": bool(state & 1)}
        for box, (state, style) in zip(boxes(TB_BUTTONCOUNT, TB_GETITEMRECT), facts, strict=True)
        if not style & 1 and not state & 8  # neither a separator nor hidden
    ]


def describe(window: int) -> dict[str, Any]:
    kind, style = class_of(window), user.GetWindowLongW(window, GWL_STYLE)
    user.GetWindowRect(window, byref(box := RECT()))
    user.SendMessageW(window, WM_GETTEXT, 200, text := ctypes.create_unicode_buffer(200))
    role = CLASSES.get(kind)
    if kind == "button":
        role = BUTTONS.get(style & 15, "button")
    elif kind == "edit":
        role = "textarea" if style & ES_MULTILINE else "input"
    inner = shown_children(window) if role != "select" else []
    left, top, right, bottom = client_box(window)
    bars = {WS_VSCROLL: [right, top, right + BAR, bottom], WS_HSCROLL: [left, bottom, right, bottom + BAR]}
    parts = [{"role": "scrollbar", "box": own, "fraction": 0} for flag, own in bars.items() if style & flag]
    return {
        "role": role,
        "box": [box.left, box.top, box.right, box.bottom],
        "name": text.value.replace("&", ""),
        "disabled": not user.IsWindowEnabled(window) and role is not None,
        "checked": role in ("checkbox", "radio") and user.SendMessageW(window, BM_GETCHECK, 0, 0) == 1,
        "fraction": 0 if role == "slider" else None,
        "unlisted": role == "statusbar",
        "children": parts * (role != "select") + items(window, kind) + [describe(each) for each in inner],
    }


def describe_top(window: int) -> dict[str, Any]:
    found, kind, style = describe(window), class_of(window), user.GetWindowLongW(window, GWL_STYLE)
    if kind in ("#32768", "combolbox"):
        return found | {"role": "menu", "unlisted": True}
    if style & WS_CAPTION == WS_CAPTION:
        left, client_top, right, _ = client_box(window)
        top = found["box"][1] + max(3, left - found["box"][0])
        title = {"role": "text", "name": found["name"], "box": [left + 19, top, right - 60, top + TITLE]}
        bar = {"role": "titlebar", "box": [left, top, right, top + TITLE], "children": [title]}
        menus = {"role": "menubar", "box": [left, top + TITLE + 1, right, client_top], "unlisted": True}
        found["children"] += [bar, menus]
    return found | {"role": "dialog" if kind == "#32770" else "window"}


if __name__ == "__main__":
    for _ in sys.stdin:
        windows = reversed(shown_children(user.GetDesktopWindow()))
        print(json.dumps([describe_top(window) for window in windows]), flush=True)
