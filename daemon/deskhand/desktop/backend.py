"""The primitives that each system supplies, in modules named x11_*, mac_* and win_*.

Points and boxes are in pointer coordinates: pixels on X11 and Windows, and points on macOS.
"""

from __future__ import annotations

import importlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, Generic, Literal, Protocol, TypeVar

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord, Direction
from deskhand_parsers.geometry import Box, Point

SYSTEM = {"darwin": "mac", "win32": "win"}.get(sys.platform, "x11")
IN_A_CORNER = "The pointer is in a corner of the screen, which stops Deskhand. Move it away and try again."

Button = Literal["left", "right"]
Key = TypeVar("Key")


def load(part: Literal["session", "input", "hotkeys", "windows", "clipboard"]) -> Any:
    """Late, since each module imports libraries that only its own system has."""
    return importlib.import_module(f"deskhand.desktop.{SYSTEM}_{part}")


class BaseHands(ABC, Generic[Key]):
    @abstractmethod
    def monitors(self) -> list[Box]: ...

    @abstractmethod
    def position(self) -> Point: ...

    @abstractmethod
    def anything_held(self) -> bool: ...

    @abstractmethod
    def keyboard_is_grabbed(self) -> bool: ...

    @abstractmethod
    def check_reach(self, pid: int | None) -> None:
        """Raises where the system would silently drop input to that process."""

    @abstractmethod
    def move(self, point: Point) -> None: ...

    @abstractmethod
    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        """`nth` is 2 for the second half of a double click."""

    @abstractmethod
    def wheel(self, point: Point, direction: Direction, notches: int) -> None: ...

    @abstractmethod
    def keys_of_chord(self, chord: Chord) -> list[Key]:
        """They go down in this order, and up in the reverse."""

    @abstractmethod
    def keys_of_character(self, character: str) -> list[Key]: ...

    @abstractmethod
    def key(self, key: Key, down: bool) -> None: ...

    def keyboard(self) -> AbstractContextManager[None]:
        """Surrounds each run of keys."""
        return nullcontext()

    def release(self, keys: Collection[Key], buttons: Collection[Button]) -> None:
        """After a fault. One release that fails must not keep the others down."""
        for key in keys:
            with suppress(DeskhandError):
                self.key(key, down=False)
        for button in buttons:
            with suppress(DeskhandError):
                self.button(self.position(), button, down=False)

    def close(self) -> None:
        pass


class Hear(Protocol):
    def __call__(self, key: int, name: str | None, down: bool, fresh: bool = False) -> bool:
        """Takes a key and the binding that it matches, and says whether to keep it from the focused app.

        `fresh` is for a press that is known to be no repeat, even if the release before it was never heard.
        """


class BaseEars(ABC):
    """Built from a `Hear` and a function to call when the desktop ends. Injected keys are not passed on."""

    @property
    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def bind(self, bindings: Mapping[str, Chord]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...
