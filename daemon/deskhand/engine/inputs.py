"""The one unit of work that every way of using Deskhand hands to the engine."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from deskhand.core.keys import Chord, Direction

Action = Literal[
    "click", "double_click", "right_click", "hover", "drag", "type", "fill", "press", "scroll", "confirm"
]


@dataclass(frozen=True)
class Input:
    action: Action
    target: str | None = None
    """Words for the control. Without them, keys and scrolling go to the focused window."""
    text: str = field(default="", repr=False)
    """What `type` adds or `fill` puts in place. It may be a password."""
    keys: Chord = ()
    """The chord to press, or the modifiers to hold during a click."""
    direction: Direction = "down"
    notches: int = 3
    after_verb: bool = field(default=False, compare=False)
    allow_risky: bool = False
    secret: bool = False
    from_guest: bool = False
    """Its author isn't trusted, and so has no say in what the person is shown."""
    paste: bool = False
    key_delay: float | None = None
    """Overrides the setting."""

    @property
    def query(self) -> str:
        """For the ranker, which drops one verb: without its own, "click Open Recent" would find "Recent"."""
        return f"click {self.target}" if self.after_verb else self.target or ""

    @property
    def writes(self) -> bool:
        return self.action in ("type", "fill")
