"""What a person does with the mouse and the keyboard. Times are those of `time.monotonic`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from deskhand.core.keys import Chord, Direction
from deskhand_parsers.geometry import Point


@dataclass(frozen=True)
class MoveEvent:
    time: float
    point: Point


@dataclass(frozen=True)
class ButtonEvent:
    time: float
    point: Point
    button: str
    down: bool
    held: Chord = ()


@dataclass(frozen=True)
class WheelEvent:
    time: float
    point: Point
    direction: Direction
    held: Chord = ()


@dataclass(frozen=True)
class KeyEvent:
    """A key, which may be part of a password. It has neither chord nor text if jobs have no name for it."""

    time: float
    chord: Chord = field(default=(), repr=False)
    text: str = field(default="", repr=False)


InputEvent = MoveEvent | ButtonEvent | WheelEvent | KeyEvent


class Watcher(Protocol):
    """Passes each event to a function, which runs on the listener's thread and must return at once."""

    @property
    def alive(self) -> bool: ...

    def close(self) -> None: ...
