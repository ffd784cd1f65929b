"""What only the compositor knows: the windows, the pointer and the keys that are down."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from deskhand.desktop.stack import Stack
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

OWN_APP = "deskhand"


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

    def at(self, point: Point) -> int | None:
        return next((window.id for window in self.stack().windows if window.box.holds(point)), None)

    def seat(self) -> Seat:
        return Seat()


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
