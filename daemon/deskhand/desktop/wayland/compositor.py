"""What only the compositor knows: the windows, the pointer and the keys that are down."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from deskhand.desktop.stack import Managed, Stack, WindowState, cannot_arrange
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

OWN_APP = "deskhand"
NOWHERE = Box(0, 0, 0, 0)
Request = WindowState | Literal["place", "close"]


class Seat(NamedTuple):
    """None stands for what this compositor doesn't tell."""

    pointer: Point | None = None
    held: bool | None = None
    caps_lock: bool | None = None
    grabbed: bool = False


class Compositor(ABC):
    name: str
    knows_places = True
    missing_guards: tuple[str, ...]
    """What Deskhand can't check here, in words for `doctor`."""

    @abstractmethod
    def stack(self) -> Stack: ...

    @abstractmethod
    def activate(self, window_id: int) -> None: ...

    def managed(self) -> list[Managed]:
        return [Managed(window, "normal", window.box) for window in self.stack().windows]

    def arrange(self, window_id: int, request: Request, box: Box = NOWHERE) -> None:
        raise cannot_arrange("this compositor takes no requests about windows")

    def at(self, point: Point) -> int | None:
        return next((window.id for window in self.stack().windows if window.box.holds(point)), None)

    def seat(self) -> Seat:
        return Seat()


def managed_from(report: Mapping[str, Any]) -> list[Managed]:
    """Reads a report in which each window also has its state and its work area."""
    listed = {each["id"]: each for each in report["windows"]}
    windows = (window for window in stack_from(report).windows if window.kind != "menu")
    return [Managed(w, listed[w.id]["state"], Box(*listed[w.id]["work_area"])) for w in windows]


def stack_from(report: Mapping[str, Any]) -> Stack:
    """Reads what our GNOME Shell extension or KWin script reports."""
    windows, tooltips = [], []
    for each in report["windows"]:
        box, pid = Box(*each["box"]), each["pid"] if each["pid"] > 0 else None
        if each["app"].lower() == OWN_APP:
            continue
        if each["kind"] == "tooltip":
            tooltips.append(box)
        else:
            details = each["title"], each["app"], each["kind"], pid, each["owner"], pid, each["title_bar"]
            windows.append(Window(each["id"], box, *details))
    return Stack(tuple(windows), tuple(tooltips), report["focus"])
