"""One press, or one run of keys, as the runner hands it to the engine. A command takes one or several."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, get_args

from deskhand.core.command import Command
from deskhand.core.keys import Chord, Direction, parse_chord, typable

Action = Literal[
    "click", "double_click", "right_click", "middle_click", "hover", "drag",
    "type", "fill", "press", "scroll", "confirm",
]  # fmt: skip

_ACTIONS: dict[str, Action] = {"focus": "type", **{action: action for action in get_args(Action)}}


@dataclass(frozen=True)
class Input:
    action: Action
    target: str | None = None
    """Words for the control. Without them, keys and scrolling go to the focused window."""
    text: str = field(default="", repr=False)
    """What `type` adds or `fill` puts in place. It may be a password."""
    keys: Chord = ()
    """The chord to press, or the modifiers to hold while the pointer acts."""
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
    follows_up: bool = False
    """Whether it only finishes or checks an approved input, within the same control."""
    caption: str = ""
    """What its keys stand for, such as Undo."""

    @classmethod
    def of(cls, command: Command) -> Input:
        """Returns the command's main input.

        The risk policy reads its words, so an anchor's text is left out: a row about a payment doesn't make
        Edit risky.
        """
        target, action = command.target, _ACTIONS.get(command.action, "click")
        return cls(
            action,
            (target.text or target.contains or target.describe) if target else command.words,
            typable(command.text) if command.writes else "",
            parse_chord(command.text) if action == "press" else command.held,
            command.direction,
            command.notches,
            command.after_verb,
            caption=command.caption,
        )

    @property
    def query(self) -> str:
        """For the ranker, which drops one verb: without its own, "click Open Recent" would find "Recent"."""
        return f"click {self.target}" if self.after_verb else self.target or ""

    @property
    def writes(self) -> bool:
        return self.action in ("type", "fill")
