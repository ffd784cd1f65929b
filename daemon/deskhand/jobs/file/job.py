"""A job as loaded: steps whose values still hold their placeholders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import time
from functools import cached_property
from pathlib import Path
from typing import Any

from deskhand.core.command import Command
from deskhand.core.diagnostics import SourceLocation
from deskhand.jobs.file.grammar import INHERITED, STEPS, RowOptions
from deskhand.jobs.file.placeholders import Lookup, references, texts
from deskhand.jobs.file.source import Node
from deskhand.jobs.file.values import value_of

COMMAND_FIELDS = {"with": "text", "option": "text", "over": "target"}


@dataclass(frozen=True)
class StepTemplate:
    kind: str
    """A key of STEPS, or `when`, `done_if` or `on_failure`, which are filled in the same way."""
    place: SourceLocation
    nodes: Mapping[str, Node]
    """Its own keys and those it inherits."""
    steps: tuple[StepTemplate, ...] = ()
    otherwise: tuple[StepTemplate, ...] = ()
    commit: bool = False

    def value(self, key: str, lookup: Lookup) -> Any:
        return value_of(key, self.nodes[key], lookup) if key in self.nodes else None

    def command(self, lookup: Lookup) -> Command:
        values = {key: self.value(key, lookup) for key in self.nodes if key not in ("into", "commit")}
        own = values.pop(self.kind)
        fields = {"action": self.kind, "allow_risky": values.pop("risky", None) == "allow"}
        fields |= {"columns": own.columns} if self.kind == "read_table" else {STEPS[self.kind].field: own}
        return Command.model_validate(fields | {COMMAND_FIELDS.get(k, k): v for k, v in values.items()})

    def expectation(self, key: str, lookup: Lookup) -> Command:
        """Waiting for the condition under this key, in the step's window and with its patience."""
        inherited = {name: self.value(name, lookup) for name in INHERITED if name in self.nodes}
        return Command(action="expect", until=self.value(key, lookup), **inherited)

    @property
    def acts(self) -> bool:
        return any(STEPS[step.kind].acts for step in walk([self]))


@dataclass(frozen=True)
class Job:
    name: str
    file: Path
    files: tuple[Path, ...]
    """Its own and those it includes."""
    rows: RowOptions
    reset: tuple[StepTemplate, ...]
    setup: tuple[StepTemplate, ...]
    steps: tuple[StepTemplate, ...]
    interruptions: tuple[StepTemplate, ...]
    done_if: StepTemplate | None
    on_failure: StepTemplate | None
    go_on_after_failure: bool
    deadline: float | time | None

    @cached_property
    def variables(self) -> list[str]:
        """Those that its steps read, which become columns of the results."""
        steps = walk((*self.setup, *self.steps))
        return list(dict.fromkeys(str(step.nodes["into"]) for step in steps if "into" in step.nodes))

    @cached_property
    def done_if_columns(self) -> list[str]:
        written = texts(self.done_if.nodes["done_if"], "") if self.done_if else ()
        return [name for _, text in written for space, name in references(text) if space == "row"]

    @cached_property
    def table_columns(self) -> list[str]:
        specs = [step.value("read_table", str) for step in walk(self.steps) if step.kind == "read_table"]
        return list(dict.fromkeys(column for spec in specs for column in spec.columns))


def walk(steps: Iterable[StepTemplate]) -> Iterator[StepTemplate]:
    for step in steps:
        yield step
        yield from walk((*step.steps, *step.otherwise))
