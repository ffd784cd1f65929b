"""Exact descriptions of controls, windows and conditions, as jobs and scripts give them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from deskhand.core.cells import addresses
from deskhand.core.patterns import checked, matches
from deskhand_parsers.screen import Tag

RELATIONS = ("right_of", "left_of", "above", "below", "inside", "row_with")

Pattern = Annotated[str, AfterValidator(checked)]
Words = Annotated[str, Field(pattern=r"\S")]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)


def _is_address(text: str) -> str:
    addresses(text)
    return text


class CellName(Spec):
    row: Words
    """The whole text of one of the row's cells."""
    column: Words


class Target(Spec):
    """A control that fits every key given. A plain string stands for `text`."""

    text: Words | None = None
    contains: Words | None = None
    regex: Pattern | None = None
    tag: Tag | None = None
    image: Path | None = None
    describe: Words | None = None
    right_of: Target | None = None
    left_of: Target | None = None
    above: Target | None = None
    below: Target | None = None
    inside: Target | None = None
    row_with: Target | None = None
    cell: Annotated[str, AfterValidator(_is_address)] | CellName | None = None
    nth: Annotated[int, Field(ge=1)] | Literal["last"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not any(value for key, value in self if key != "nth"):
            raise ValueError("a target needs a text, a tag or a relation")
        if self.cell and any(value for key, value in self if key != "cell"):
            raise ValueError("`cell` stands alone. Remove the other keys")
        refuse_cells(*(getattr(self, relation) for relation in RELATIONS))
        return self

    @property
    def named(self) -> bool:
        """Whether it says what the control shows, and not only where or what it is."""
        return any((self.text, self.contains, self.regex, self.image, self.describe))

    def plain(self) -> str | dict[str, Any]:
        """As it would be written in a job."""
        keys = {
            key: value.plain() if isinstance(value, Target) else str(value) if key == "image" else value
            for key, value in self
            if value is not None
        }
        if isinstance(self.cell, CellName):
            keys["cell"] = self.cell.model_dump()
        return self.text if self.text and len(keys) == 1 else keys


def refuse_cells(*targets: Target | None) -> None:
    if any(target and target.cell for target in targets):
        raise ValueError("`cell` is for a step's own target. To test a cell, `read` it into a variable")


class WindowTitle(Spec):
    """A plain string stands for `contains`."""

    contains: Words | None = None
    regex: Pattern | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"contains": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.contains is None) == (self.regex is None):
            raise ValueError("a window is part of its title, or {regex: ...}")
        return self

    def fits(self, title: str) -> bool:
        if self.regex is not None:
            return matches(self.regex, title)
        return (self.contains or "").casefold() in title.casefold()


class Equals(Spec):
    target: Target
    value: str


class Matches(Spec):
    target: Target
    regex: Pattern


class Condition(Spec):
    """Holds when every key given does."""

    visible: Target | None = None
    gone: Target | None = None
    enabled: Target | None = None
    disabled: Target | None = None
    changed: Target | None = None
    """Against the moment before the last input."""
    equals: Equals | None = None
    matches: Matches | None = None
    file: Path | None = None
    """Written since the run began, and no longer growing."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not any(value for _, value in self):
            raise ValueError(f"a condition needs one of {', '.join(type(self).model_fields)}")
        refuse_cells(*(getattr(value, "target", value) for key, value in self if key != "file"))
        return self
