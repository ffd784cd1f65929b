"""The top-level windows that each system reports. Boxes are in pointer coordinates."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Window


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


def is_own_ui(pid: int) -> bool:
    """Knows the overlay by its process, for systems whose windows carry no class of our choosing."""
    try:
        return "deskhand.ui" in psutil.Process(pid).cmdline()
    except (psutil.Error, OSError):  # it has gone, or is another user's
        return False
