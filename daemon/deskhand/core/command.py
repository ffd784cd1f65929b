"""One thing to do, with every value filled in. Whoever wants to act makes one. Its paths are absolute."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field

from deskhand.core.keys import Chord, Direction
from deskhand.core.targets import Condition, Spec, Target, WindowTitle, Words

Verify = Literal["exact", "number", "date", "none"]


class Command(Spec):
    """Which fields an action uses:

    click, double_click, right_click, hover, check, uncheck, read    target
    focus          target: the field to click into, or a window's title
    fill           target, text, verify
    select         target, text (the option)
    type           text, at the caret or at the end of the target
    press          text (the chord)
    menu           path
    drag           target, to
    scroll         direction, notches, and optionally target and until
    read_table     columns
    expect         until
    do             text (plain words)
    confirm        text (the question for a person)
    """

    action: Literal[
        "click",
        "double_click",
        "right_click",
        "hover",
        "focus",
        "fill",
        "type",
        "press",
        "select",
        "check",
        "uncheck",
        "menu",
        "drag",
        "scroll",
        "read",
        "read_table",
        "expect",
        "do",
        "confirm",
    ]
    target: Target | None = None
    words: str | None = None
    """Plain words for the control, in place of `target`."""
    after_verb: bool = False
    """Whether a verb stood before the words, so that they are a name and not a goal."""
    held: Chord = ()
    """The modifiers to hold during a click."""
    text: str = Field(default="", repr=False, max_length=100_000)
    to: Target | None = None
    path: tuple[Target, ...] = ()
    columns: tuple[Words, ...] = ()
    direction: Direction = "down"
    notches: int = Field(default=3, ge=1, le=100)
    verify: Verify = "exact"
    until: Condition | None = None
    then: Condition | None = None
    """Must become true after the action."""
    window: WindowTitle | None = None
    timeout: float = Field(default=10, ge=0, le=86400)
    settle: float = Field(default=0, ge=0, le=60)
    """Seconds that the window must stay still before a target counts, and after input."""
    key_delay: float | None = Field(default=None, ge=0, le=2)
    input: Literal["keys", "paste"] = "keys"
    allow_risky: bool = False

    @classmethod
    def click(cls, words: str, *, after_verb: bool = False) -> Self:
        return cls(action="click", words=words, after_verb=after_verb)

    @property
    def writes(self) -> bool:
        return self.action in ("type", "fill")


class Interruption(Spec):
    when: Condition
    window: WindowTitle | None = None


class TableRow(Spec):
    cells: dict[str, str]
    """By the column names that were asked for."""
    clipped: tuple[str, ...] = ()
    """The columns whose text runs into the cell's edge, and may go on unseen."""


class Reply(Spec):
    input_sent: bool = False
    text: str = ""
    """What `read` read."""
    rows: tuple[TableRow, ...] = ()
    """What `read_table` read, top to bottom."""
    candidates: tuple[str, ...] = ()
    """The control that was acted on."""
    read_back: str | None = None
    """What the control showed afterwards, where that was read."""
    unproven: str = ""
    """What could not be seen to be as asked, and why."""
