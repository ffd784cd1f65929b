"""The top-level windows that each system reports. Boxes are in pointer coordinates."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import psutil

from deskhand.core.errors import DeskhandError
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window

WindowState = Literal["normal", "minimized", "maximized", "full_screen"]


@dataclass(frozen=True)
class Managed:
    """A window as a task bar knows it, on view or not."""

    window: Window
    state: WindowState
    work_area: Box
    """Its monitor, without the panels."""


@dataclass(frozen=True)
class Stack:
    windows: tuple[Window, ...] = ()
    """Topmost first."""
    ignored: tuple[Box, ...] = ()
    """Deskhand's own windows and tooltips, which hold no candidates."""
    focus: int | None = None


class WindowBackend(ABC):
    @abstractmethod
    def stack(self) -> Stack: ...

    @abstractmethod
    def at(self, point: Point) -> int | None:
        """Returns the window that a click there would reach, as the system itself works it out."""

    @abstractmethod
    def focused(self) -> int | None:
        """Returns the window that keys would reach."""

    @abstractmethod
    def activate(self, window_id: int) -> None:
        """Asks for a window to be raised and given the keyboard. Only `focused` says whether it was."""

    @abstractmethod
    def managed(self) -> list[Managed]:
        """Lists the apps' windows and dialogs, topmost first, with those that are minimised or elsewhere."""

    # Each of these only asks, and `managed` tells what came of it. It raises where the system has no way.

    @abstractmethod
    def set_state(self, window_id: int, state: WindowState) -> None: ...

    @abstractmethod
    def place(self, window_id: int, box: Box) -> None: ...

    @abstractmethod
    def close_window(self, window_id: int) -> None:
        """Asks as its close button does, so the app may first ask about unsaved work."""

    def knows_places(self) -> bool:
        """Whether the windows' boxes are real. If not, each is the whole screen."""
        return True

    def answers(self, window_ids: Sequence[int], seconds: float) -> bool:
        """Whether the program of these windows has caught up with its events, or can't be asked."""
        return True

    def password_fields(self, window_id: int) -> list[Box]:
        """Lists the window's fields that hide their text, on a system whose tree doesn't mark them."""
        return []

    def from_tree(self, box: Box) -> Box:
        """Converts a box of the accessibility tree."""
        return box

    def close(self) -> None:  # noqa: B027
        pass


def cannot_arrange(
    why: str, fix: str = "Use the desktop's own keys, as in “press super+up”."
) -> DeskhandError:
    return DeskhandError(f"Deskhand can't arrange windows that way here: {why}.", fix=fix)


def is_own_ui(pid: int) -> bool:
    """Knows the overlay by its process, for systems whose windows carry no class of our choosing."""
    try:
        return "deskhand.ui" in psutil.Process(pid).cmdline()
    except (psutil.Error, OSError):  # it has gone, or is another user's
        return False
