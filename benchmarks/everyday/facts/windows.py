"""The window manager's state, and the X selections."""

from __future__ import annotations

import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.error import XError

from benchmarks.everyday.facts import Facts

STATES = {"HIDDEN": "minimized", "FULLSCREEN": "fullscreen", "ABOVE": "above"}
SLACK = 60


@dataclass(frozen=True)
class Window:
    app: str
    title: str
    state: str
    pid: int
    active: bool


def open_windows() -> list[Window]:
    found = []
    with closing(Display()) as display:
        for number in _property(display, display.screen().root, "_NET_CLIENT_LIST"):
            with suppress(XError):  # It closed meanwhile.
                found.append(_window(display, display.create_resource_object("window", number)))
    return found


def windows() -> Facts:
    found = open_windows()
    facts = {
        f"window {app}": " ".join(window.state for window in found if window.app == app)
        for app in {window.app for window in found}
    }
    facts["titles"] = "\n".join(window.title for window in found)
    for window in found:
        if window.active:
            facts |= {"active": window.app, "title": window.title}
    return facts


def selection(name: str) -> str:
    command = ["timeout", "3", "xclip", "-out", "-selection", name]
    return subprocess.run(command, capture_output=True).stdout.decode(errors="replace").strip()


def _property(display: Any, window: Any, name: str) -> Any:
    found = window.get_full_property(display.intern_atom(name), X.AnyPropertyType)
    return found.value if found else b""


def _window(display: Any, window: Any) -> Window:
    return Window(
        app=(window.get_wm_class() or ("", ""))[1].lower(),
        title=bytes(_property(display, window, "_NET_WM_NAME")).decode(errors="replace"),
        state=_state(display, window),
        pid=next(iter(_property(display, window, "_NET_WM_PID")), 0),
        active=window.id in list(_property(display, display.screen().root, "_NET_ACTIVE_WINDOW")),
    )


def _state(display: Any, window: Any) -> str:
    atoms = _property(display, window, "_NET_WM_STATE")
    states = {display.get_atom_name(atom).removeprefix("_NET_WM_STATE_") for atom in atoms}
    if named := [word for state, word in STATES.items() if state in states]:
        return named[0]
    if {"MAXIMIZED_VERT", "MAXIMIZED_HORZ"} <= states:
        return "maximized"
    screen, size = display.screen(), window.get_geometry()
    half, left = screen.width_in_pixels / 2, screen.root.translate_coords(window, 0, 0).x
    if abs(size.width - half) < SLACK and size.height > screen.height_in_pixels - SLACK:
        for side, edge in {"left": 0, "right": half}.items():
            if abs(left - edge) < SLACK:
                return side
    return "normal"
