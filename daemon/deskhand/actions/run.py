"""What outlives one command: the daemon's services, the session's state and the planner's."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskhand.actions.matching import Matcher
from deskhand.core.command import Interruption
from deskhand.core.settings import TaskSettings
from deskhand.engine.engine import Engine
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import Entry, MenuMemory, MenuPath
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.language.intents import Intent
from deskhand.language.spans import SpanRanker
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box


@dataclass(frozen=True)
class TaskServices:
    """What every task of a daemon shares."""

    engine: Engine
    menus: MenuMemory
    settings: TaskSettings
    spans: SpanRanker = field(default_factory=SpanRanker)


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
    secret_fields: dict[tuple[int, Box], Proposal] = field(default_factory=dict)

    @property
    def engine(self) -> Engine:
        return self.services.engine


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
    upcoming: Sequence[str] = ()
    """The steps after the current one, for the overlay."""
    next_intent: Intent | None = None
    earlier: View | None = None
    """The screen as it was when the person asked. It serves the first proposal only."""
    own_dialog: int = 0
    """The preferences' window, where the task opened it without being told to."""
    menus_read: dict[MenuPath, list[Entry]] = field(default_factory=dict)
    """Since the last step, which may have changed them."""
    read_closely: dict[str, str] = field(default_factory=dict)
    """What menu entries say, by what the parse took them to say."""
    visits: Counter[tuple[str, int]] = field(default_factory=Counter)
    """How often each step was taken from each screen."""
