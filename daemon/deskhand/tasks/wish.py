"""What one clause of a task asks for. The screen decides which steps that takes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from deskhand.tasks.step import Step

Kind = Literal["step", "path", "command", "choose", "switch", "set", "write", "expand", "visit"]


@dataclass(frozen=True)
class Wish:
    """
    step       one exact action: click Save, press enter, type "x" into Name
    path       entries that lead to each other: File > Export > PDF
    command    something that the app can do, perhaps with values: save this as report.txt
    choose     options to be selected: select Tea and Milk from Extras
    switch     settings to be on or off: hide the sidebar
    set        a setting and its value: set the tab size to 4
    write      values for a form: enter the name Ada and the city Lyon
    expand     a section to be opened
    visit      a dialog or tab that the next clause happens in: in the preferences, ...
    """

    kind: Kind
    words: str = field(repr=False)
    """The clause. It may hold a password."""
    step: Step | None = None
    """Its reading as one step, which for any other kind than `step` is a click on those very words."""
    name: str = ""
    """What is to be chosen, switched, set, expanded or visited."""
    place: str = ""
    """The list to choose from; for a step, the kind of section that its target may be hidden in."""
    value: str = field(default="", repr=False)
    on: bool = True
    purpose: str = ""
    """The first half of "close it by clicking the cross"."""
