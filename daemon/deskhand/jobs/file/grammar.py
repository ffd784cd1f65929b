"""The keys of a job file and the values they take. The loader and the JSON Schema follow these tables."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    WrapValidator,
    model_validator,
)

from deskhand.core.command import ACTIONS, ActionSpec, Arrangement, Command, TableOptions
from deskhand.core.errors import BadInputError
from deskhand.core.keys import Direction, parse_chord, parse_held, typable
from deskhand.core.targets import Condition, Spec, Target, WindowTitle, Words
from deskhand.jobs.file.expressions import Expression
from deskhand.language.intents import spelled_out

MAX_TEXT_LENGTH = 100_000
UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
AMOUNT = r"(\d+(?:\.\d+)?) ?(ms|s|m|h) ?"


def _seconds(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(f"(?:{AMOUNT})+", value):
        return sum(float(number) * UNITS[unit] for number, unit in re.findall(AMOUNT, value))
    return value


def _deadline(text: str) -> float | time:
    try:
        if clock := re.fullmatch(r"(\d\d?):(\d\d)", text):
            return time(int(clock[1]), int(clock[2]))
        if 0 < (seconds := float(_seconds(text))) < 366 * 86400:
            return seconds
    except ValueError:
        pass
    raise ValueError("write a length of time, such as 90s, 45m or 2h30m, or a time of day, such as 06:00")


def _accepted_by(read: Callable[[str], object]) -> AfterValidator:
    def check(text: str) -> str:
        try:
            read(text)
        except (BadInputError, LookupError) as error:
            raise ValueError(str(error)) from error
        return text

    return AfterValidator(check)


def _matching(pattern: str, problem: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.S):
            raise ValueError(problem)
        return text

    return AfterValidator(check)


Seconds = Annotated[float, BeforeValidator(_seconds)]
Typed = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), _accepted_by(typable)]
Name = Annotated[str, _matching(r"\w(?:[\w -]*\w)?", "a name is made of letters, digits, _, - and spaces")]
Program = Annotated[
    list[Annotated[str, _matching(r"[^\0]*", "an argument can't hold U+0000")]],
    Field(min_length=1),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
Test = Annotated[
    Condition,
    WrapValidator(lambda value, validate: value if isinstance(value, Expression) else validate(value)),
]
"""A condition on the screen, or an expression."""


class RowOptions(Spec):
    key: Words | None = None
    group_by: Words | None = None
    sheet: Words | None = None
    header: int | None = Field(default=None, ge=1, le=1000)
    separator: Annotated[str, _matching(r'tab|[^"\r\n]', "a separator is one character, or tab")] | None = (
        None
    )
    encoding: Annotated[Words, _accepted_by(lambda name: "".encode(codecs.lookup(name).name))] | None = None
    date_format: Words | None = None
    hidden: Literal["include", "skip"] | None = None
    merged: Literal["first", "fill"] | None = None
    numbers: Literal["displayed", "raw"] | None = None


class Retries(Spec):
    """A plain number stands for `max`."""

    max: int = Field(ge=0, le=100)
    wait: Seconds = Field(default=1, ge=0, le=300)

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, value: Any) -> Any:
        return {"max": value} if isinstance(value, str) else value


class Repeat(Spec):
    until: Test
    max: int = Field(default=100, ge=1, le=1_000_000)


class TableSpec(TableOptions):
    columns: list[Words] = Field(min_length=1)
    key: Words | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("a column is named twice. Remove one")
        if self.key is not None and self.key not in self.columns:
            raise ValueError("the key must be one of the columns. Add it to them")
        if stray := self.patterns.keys() - set(self.columns):
            raise ValueError(f"there is a pattern for {min(stray)}, which is not among the columns")
        return self


@dataclass(frozen=True)
class Kind:
    value: Any
    summary: str
    field: str = "target"
    """The Command field that the step's own value goes into."""
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    acts: bool = True

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.needs, *self.takes, *INHERITED, "commit", *(("then", "risky") if self.acts else ()))


INHERITED = ("window", "timeout", "settle", "key_delay", "input")
STEP_LISTS = ("steps", "else", "setup", "reset")
MenuPath = Annotated[list[Target], Field(min_length=1)]
Tick = Annotated[
    Annotated[Target, Tag("one")] | Annotated[MenuPath, Tag("path")],
    Discriminator(lambda value: "path" if isinstance(value, list) else "one"),
]
"""A box, or the way to a menu's item."""
# What an action's own value is, where it isn't a target.
OWN_VALUES: dict[str, Any] = {
    "type": Typed,
    "press": Annotated[str, _accepted_by(parse_chord)],
    "check": Tick,
    "uncheck": Tick,
    "menu": MenuPath,
    "scroll": Direction,
    "start_app": Words,
    "arrange": Arrangement,
    "do": Annotated[str, _accepted_by(spelled_out)],
    "read_table": TableSpec,
    "expect": Test,
    "confirm": Words,
}
# The job's keys for the fields of a Command, where they differ.
KEYS = {("fill", "text"): "with", ("select", "text"): "option", ("scroll", "target"): "over"}


def _kind_of(action: str, spec: ActionSpec) -> Kind:
    own, *needs = (KEYS.get((action, field), field) for field in spec.needs)
    takes = [KEYS.get((action, field), field) for field in spec.takes if field != "path"]
    if action in ("read", "read_table"):
        (needs if action == "read" else takes).append("into")
    return Kind(OWN_VALUES.get(action, Target), spec.summary, own, (*needs,), (*takes,), spec.sends_input)


STEPS = {
    **{action: _kind_of(action, spec) for action, spec in ACTIONS.items()},
    "launch": Kind(Program, "Start a program: its name, then its arguments."),
    "screenshot": Kind(
        Annotated[str, _matching(r"(?i).*\.png", "the name must end in .png")], "Save a picture.", acts=False
    ),
    "if": Kind(Test, "Do steps if a condition holds now.", needs=("steps",), takes=("else",), acts=False),
    "repeat": Kind(Repeat, "Do steps until a condition holds.", needs=("steps",), acts=False),
    "for_each": Kind(
        Name, "Do steps for each row of the group, or of a list.", needs=("steps",), takes=("in",), acts=False
    ),
    "set": Kind(Annotated[dict[Name, str], Field(min_length=1)], "Give variables a value.", acts=False),
    "skip": Kind(str, "Leave this row out, for this reason.", acts=False),
    "run": Kind(str, "Do the steps of another file.", acts=False),
}
VALUES: dict[str, Any] = {
    # An option has the type of its field.
    **{
        key: Command.model_fields[key].rebuild_annotation()
        for kind in STEPS.values()
        for key in kind.keys
        if key in Command.model_fields and key not in INHERITED
    },
    **{name: kind.value for name, kind in STEPS.items()},
    "with": Typed,
    "option": Annotated[Words, _accepted_by(typable)],
    "over": Target,
    "held": Annotated[Words, _accepted_by(parse_held)],
    "into": Name,
    "in": Words,
    "commit": bool,
    "risky": Literal["allow"],
    "window": WindowTitle,
    "timeout": Annotated[Seconds, Field(ge=0, le=86400)],
    "settle": Annotated[Seconds, Field(ge=0, le=60)],
    "key_delay": Annotated[Seconds, Field(ge=0, le=2)],
    "input": Literal["keys", "paste"],
    "when": Condition,
    "version": Annotated[
        str, _matching("1", "this Deskhand reads version 1. Upgrade it, or write version: 1")
    ],
    "name": Annotated[Words, Field(max_length=200)],
    "rows": RowOptions,
    "done_if": Condition,
    "retries": Retries,
    "on_row_failure": Literal["stop", "continue"],
    "deadline": Annotated[str, AfterValidator(_deadline)],
    "on_failure": Program,
}
JOB_NEEDS = ("version", "name", "steps")
JOB_KEYS = (
    *JOB_NEEDS,
    *INHERITED,
    *("rows", "reset", "setup", "interruptions", "done_if"),
    *("retries", "on_row_failure", "deadline", "on_failure"),
)
INCLUDED_KEYS = (*JOB_NEEDS, *INHERITED)
INTERRUPTION_NEEDS = ("when", "steps")
INTERRUPTION_KEYS = (*INTERRUPTION_NEEDS, *INHERITED)
# These shape the run before it has any values to fill in.
LITERAL_KEYS = (
    *("version", "name", "rows", "retries", "on_row_failure", "deadline"),
    *("commit", "into", "for_each", "read_table", "run"),
)


@cache
def adapter(key: str) -> TypeAdapter[Any]:
    return TypeAdapter(VALUES[key])
