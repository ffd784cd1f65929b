"""One thing to do, with every value filled in. Whoever wants to act makes one. Its paths are absolute."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from deskhand.core.errors import BadInputError
from deskhand.core.keys import Chord, Direction, parse_held
from deskhand.core.targets import Condition, Pattern, Spec, Target, WindowTitle, Words, refuse_cells

Verify = Literal["exact", "number", "date", "none"]
Arrangement = Literal[
    "front", "maximize", "minimize", "restore", "full_screen", "tile_left", "tile_right", "close"
]


def _modifiers(keys: Any) -> Any:
    try:
        return parse_held([*map(str, keys)] if isinstance(keys, list | tuple) else str(keys))
    except BadInputError as error:
        raise ValueError(str(error)) from error


class ActionSpec(NamedTuple):
    summary: str
    needs: tuple[str, ...] = ("target",)
    """The fields of a Command that it must have, its main value first."""
    takes: tuple[str, ...] = ()
    """The fields that it may have, besides the window, the timing and `then`."""
    sends_input: bool = True


ACTIONS = {
    "click": ActionSpec("Click a control.", takes=("held",)),
    "double_click": ActionSpec("Double-click a control.", takes=("held",)),
    "right_click": ActionSpec("Right-click a control.", takes=("held",)),
    "middle_click": ActionSpec("Click a control with the middle button.", takes=("held",)),
    "hover": ActionSpec("Rest the pointer on a control."),
    "focus": ActionSpec("Give the keyboard to a field, or to the window with this title."),
    "fill": ActionSpec("Replace a field's text, and read it back.", ("target", "text"), ("verify",)),
    "type": ActionSpec("Type at the caret.", ("text",)),
    "press": ActionSpec("Press a key or a chord.", ("text",)),
    "select": ActionSpec("Choose an option of a list.", ("target", "text")),
    "check": ActionSpec("Tick a box, unless it is ticked.", takes=("path",)),
    "uncheck": ActionSpec("Clear a box, unless it is clear.", takes=("path",)),
    "menu": ActionSpec("Walk down a menu.", ("path",)),
    "drag": ActionSpec("Drag a control onto another.", ("target", "to"), ("held",)),
    "scroll": ActionSpec("Turn the wheel.", ("direction",), ("target", "notches", "until", "held")),
    "start_app": ActionSpec("Start an installed app, by its name or its kind.", ("text",)),
    "arrange": ActionSpec("Raise, resize or close the window.", ("arrangement",)),
    "do": ActionSpec("Carry out plain words.", ("text",)),
    "read": ActionSpec("Read a control's text into a variable.", takes=("pattern",), sends_input=False),
    "read_table": ActionSpec("Read a table's rows into the results.", ("columns",), sends_input=False),
    "expect": ActionSpec("Wait until a condition holds.", ("until",), sends_input=False),
    "confirm": ActionSpec("Ask the user a question.", ("text",), sends_input=False),
}


class TableOptions(Spec):
    """How `read_table` reads."""

    to_end: bool = False
    """Whether it scrolls through the whole table, from the top."""
    next_page: Target | None = None
    """A button to click for more rows, until it is disabled or gone."""
    patterns: dict[str, Pattern] = Field(default_factory=dict)
    """What each text of a column must fit, by the column's name."""
    clipboard: bool | None = None
    """Whether a cell that is in doubt is clicked and copied. Unless this says, only a spreadsheet's is."""


class Command(Spec):
    """`ACTIONS` says which fields each action uses."""

    action: Literal[
        "click",
        "double_click",
        "right_click",
        "middle_click",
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
        "start_app",
        "arrange",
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
    held: Annotated[Chord, BeforeValidator(_modifiers)] = ()
    """The modifiers to hold during a click, a drag or a turn of the wheel."""
    caption: str = ""
    """What a chord or a turn of the wheel stands for, such as Undo. The proposal says it."""
    text: str = Field(default="", repr=False, max_length=100_000)
    to: Target | None = None
    to_words: str | None = None
    """Plain words for where a drag ends, in place of `to`."""
    path: tuple[Target, ...] = ()
    columns: tuple[Words, ...] = ()
    table: TableOptions = TableOptions()
    pattern: Pattern | None = None
    """What all of the text that `read` reads must fit. It settles look-alikes."""
    arrangement: Arrangement = "front"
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
    begins_row: bool = False
    """Whether it is a row's first, so that the fields filled before it are forgotten."""
    confirms_fields: bool = False
    """Whether the fields that the row has filled are read once more before its input."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        refuse_cells(self.to, *self.path, self.table.next_page)
        if stray := self.table.patterns.keys() - set(self.columns):
            raise ValueError(f"there is a pattern for {min(stray)}, which is not among the columns")
        return self

    @classmethod
    def click(cls, words: str, *, after_verb: bool = False) -> Self:
        return cls(action="click", words=words, after_verb=after_verb)

    @property
    def asks_desktop(self) -> bool:
        """Whether it is a request to the desktop itself, with no pointer or keys."""
        return self.action in ("start_app", "arrange")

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
    doubtful: tuple[str, ...] = ()
    """The columns whose text may be misread, or doesn't fit its pattern."""
    number: int | None = None
    """The row's number in the table, where the screen or the accessibility tree tells it."""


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
