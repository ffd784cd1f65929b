"""What outlives one command: the daemon's services, the session's state and the planner's."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss
from deskhand.core.command import Interruption
from deskhand.core.settings import TaskSettings
from deskhand.engine.engine import Engine
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import Entry, MenuMemory, MenuPath
from deskhand.engine.task import Task
from deskhand.engine.view import Snapshot, View, same_place
from deskhand.language.goals import Language
from deskhand.language.intents import Intent
from deskhand.language.spans import SpanRanker
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

# Each keeps a picture of the screen.
MAX_FILLED = 60


@dataclass(frozen=True)
class TaskServices:
    """What every task of a daemon shares."""

    engine: Engine
    menus: MenuMemory
    settings: TaskSettings
    spans: SpanRanker = field(default_factory=SpanRanker)


@dataclass(eq=False)
class Filled:
    """A value that was put into a field, and is to be read again before the form is sent."""

    done: Proposal
    text: str
    find: Callable[[View], Element]
    """Finds the field on a later look, or raises Miss."""
    proven: bool = True
    look: tuple[str, int] | None = None
    """What its pixels read as, and how wide they were, when a copy of the text proved it right."""
    proven_in: Snapshot | None = None
    """The screen on which a whole number was read back."""
    is_setting: bool = False
    """Whether it is a box, a switch or a slider. The text of what `find` gives is then its state."""
    has_caret: bool = True
    was_left: bool = False
    """Whether it has surely lost the focus. In some toolkits, a click on a checkbox doesn't take that."""
    was_submitted: bool = False
    """Whether a button has been pressed since, which may rightly have emptied or closed the form."""


@dataclass
class Run:
    """What the commands of one session or task share."""

    services: TaskServices
    task: Task
    planner: Callable[[Any], None]
    """Is given the runner of a `do` command, and executes the commands that its words come to."""
    began: float = field(default_factory=time.time)
    scripted: bool = False
    """Whether a job or a script gives the commands. It waits for a control, and never asks which."""
    untrusted: bool = False
    ranked: tuple[Input, View, Ranking] | None = None
    """What the prompt has already worked out."""
    before_last_input: Matcher | None = None
    marks: Sequence[Box] = ()
    """The last command's candidates, for a picture."""
    found_in: Proposal | None = None
    """The last command's target, as it was first found."""
    filled: list[Filled] = field(default_factory=list)
    """Since the row began or the last commit, oldest first."""
    still: tuple[Snapshot, float] | None = None
    """The whole screen as it was last seen at rest, and since when. Any input ends that."""
    secret_fields: dict[tuple[int, Box], Proposal] = field(default_factory=dict)

    @property
    def engine(self) -> Engine:
        return self.services.engine

    def note_setting(self, done: Proposal, state: str, find: Callable[[View], Element]) -> None:
        def is_same(old: Filled) -> bool:
            with suppress(Miss):
                return old.is_setting and old.find(done.view).box.iou(done.box) > 0.5
            return False

        self.filled = [old for old in self.filled if not is_same(old)]
        self.note_filled(Filled(done, state, find, is_setting=True, has_caret=False, was_left=True))

    def note_filled(self, new: Filled) -> None:
        """Keeps it in place of what the same field held before."""
        now = new.done.view

        def is_same_field(old: Filled) -> bool:
            there = same_place(old.done.target, old.done.view, now) if old.done.target else []
            return any(element.box.iou(new.done.box) > 0.5 for element in there)

        others = [
            replace(old, has_caret=False, was_left=old.was_left or new.has_caret)
            for old in self.filled
            if not is_same_field(old)
        ]
        self.filled = [*others, new][-MAX_FILLED:]


@dataclass(frozen=True)
class Callbacks:
    """How a command reaches back to the job that gave it."""

    before_input: Callable[[], None] = lambda: None
    interrupt: Callable[[int], None] = lambda index: None
    interruptions: Sequence[Interruption] = ()


@dataclass
class Plan:
    """Where the planner stands in a task. It has no goal while none is under way."""

    goal: str = ""
    language: Language = "en"
    """That of the intent that is being carried out."""
    upcoming: Sequence[str] = ()
    """The steps after the current one, for the overlay."""
    next_intent: Intent | None = None
    earlier: View | None = None
    """The screen as it was when the person asked. It serves the first proposal only."""
    own_dialog: int = 0
    """The preferences' window, where the task opened it without being told to."""
    menus_read: dict[MenuPath, list[Entry]] = field(default_factory=dict)
    """Since the last step, which may have changed them."""
    menus_told: dict[int, dict[MenuPath, list[Entry]]] = field(default_factory=dict)
    """The same for the closed menus that the accessibility tree has, by window."""
    search_ends: float | None = None
    """When the search for the next step's control is given up. None until it begins."""
    read_closely: dict[str, str] = field(default_factory=dict)
    """What menu entries say, by what the parse took them to say."""
    visits: Counter[tuple[str, int]] = field(default_factory=Counter)
    """How often each step was taken from each screen."""
