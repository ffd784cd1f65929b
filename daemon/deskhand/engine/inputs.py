"""One press, or one run of keys, as the runner hands it to the engine. A command takes one or several."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, get_args

from deskhand.core.command import Arrangement, Command
from deskhand.core.keys import Chord, Direction, parse_chord, typable
from deskhand.desktop.apps import App
from deskhand.desktop.stack import WindowState
from deskhand_parsers.geometry import Box

Action = Literal[
    "click", "double_click", "right_click", "middle_click", "hover", "drag",
    "type", "fill", "press", "scroll", "confirm", "start_app", "arrange",
]  # fmt: skip

_ACTIONS: dict[str, Action] = {"focus": "type", **{action: action for action in get_args(Action)}}
STATES: dict[Arrangement, WindowState] = {
    "maximize": "maximized",
    "minimize": "minimized",
    "full_screen": "full_screen",
    "restore": "normal",
    "tile_left": "normal",
    "tile_right": "normal",
}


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
    app: App | None = None
    arrangement: Arrangement = "front"
    place: Box | None = None
    """Where the window is to go, in pointer coordinates."""

    @classmethod
    def of(cls, command: Command) -> Input:
        """Returns the command's main input.

        The risk policy reads its words, so an anchor's text is left out: a row about a payment doesn't make
        Edit risky.
        """
        target, action = command.target, _ACTIONS.get(command.action, "click")
        words = command.text if command.asks_desktop else command.words
        return cls(
            action,
            (target.text or target.contains or target.describe) if target else words,
            typable(command.text) if command.writes else "",
            parse_chord(command.text) if action == "press" else command.held,
            command.direction,
            command.notches,
            command.after_verb,
            caption=command.caption,
            arrangement=command.arrangement,
        )

    @property
    def query(self) -> str:
        """For the ranker, which drops one verb: without its own, "click Open Recent" would find "Recent"."""
        return f"click {self.target}" if self.after_verb else self.target or ""

    @property
    def asks_desktop(self) -> bool:
        return self.action in ("start_app", "arrange")

    @property
    def writes(self) -> bool:
        return self.action in ("type", "fill")
