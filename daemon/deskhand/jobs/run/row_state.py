"""Tracks one pass through a list of steps: whether it has committed, and the tables that it read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deskhand.core.command import TableRow
from deskhand.jobs.file.commits import may_commit, must_commit
from deskhand.jobs.file.filters import Row, as_result, column_id
from deskhand.jobs.file.job import StepTemplate
from deskhand.jobs.rows.table import Cell
from deskhand.jobs.run.table_pages import Gathered


class NamedTable(Gathered):
    """A table that was read `into` a variable."""

    def __init__(self) -> None:
        super().__init__()
        self._items: list[Row] = []

    def items(self) -> list[Row]:
        """Returns its rows for expressions. Each stays the same object as further pages are added."""
        rows = self.rows
        self._items += [Row() for _ in rows[len(self._items) :]]
        for item, row in zip(self._items, rows, strict=True):
            item.update({column_id(name): _cell(row, name) for name in row.cells})
        return list(self._items)

    def with_variables(self) -> list[TableRow]:
        """Returns its rows, each with what was read or set while a `for_each` was at it."""
        return [
            row.model_copy(
                update={"cells": {name: as_result(v) for name, v in item.read.items()} | row.cells}
            )
            for item, row in zip(self.items(), self.rows, strict=True)
        ]


def _cell(row: TableRow, name: str) -> str:
    if name in row.clipped or name in row.doubtful:
        return Cell(
            row.cells[name], problem=f"is {'cut off' if name in row.clipped else 'in doubt'} on the screen"
        )
    return row.cells[name]


@dataclass
class Paging:
    """What the rounds of one `repeat` share, by the id of the step."""

    tables: dict[int, NamedTable] = field(default_factory=dict)
    visited: set[tuple[int, int]] = field(default_factory=set)
    """The ids of a `for_each` and of a table row that it has been at."""

    def unvisited(self, loop: StepTemplate, items: Sequence[object]) -> list[object]:
        """Returns the items without the rows that this loop met on an earlier page."""
        fresh = [item for item in items if (id(loop), id(item)) not in self.visited]
        paged = {id(row) for table in self.tables.values() for row in table.items()}
        self.visited |= {(id(loop), id(item)) for item in fresh if id(item) in paged}
        return fresh


@dataclass
class RowState:
    """The state of a row, the setup or a reset."""

    on_commit: Callable[[], None] = lambda: None
    commits_at_first_input: bool = False
    awaits_commit_step: bool = False
    ahead: Sequence[StepTemplate] = ()
    """The steps that may follow the one under way."""
    input_sent: bool = False
    committed: bool = False
    commit_unused: bool = False
    """The step that committed then failed, and is known to have sent nothing."""
    begun: bool = False
    """Whether a command has told the session to forget the fields that were filled before."""
    confirms_next: bool = False
    """A step that sends no input has committed, so the next input is the one that may store the row."""
    unproven: list[tuple[object, str, bool]] = field(default_factory=list)
    """The place of a step, what it couldn't see to be right, and whether that was at a commit."""
    tables: Gathered = field(default_factory=Gathered)
    named_tables: list[NamedTable] = field(default_factory=list)
    paging: Paging | None = None

    @property
    def table_rows(self) -> list[TableRow]:
        return [*self.tables.rows, *(row for table in self.named_tables for row in table.with_variables())]

    def commit(self) -> None:
        if not self.committed:
            self.on_commit()
            self.committed = True

    def note_what_is_left(self, steps: Sequence[StepTemplate]) -> None:
        """Treats a row that has gone past all its commit steps like one that never had any."""
        if self.awaits_commit_step and not (self.committed or may_commit(steps) or must_commit(steps)):
            self.awaits_commit_step, self.commits_at_first_input = False, True
            if self.input_sent:
                self.commit()

    def table_for(self, step: StepTemplate) -> NamedTable:
        """Returns a new table, or within a `repeat` the one that holds the step's earlier pages."""
        tables = self.paging.tables if self.paging else {}
        if id(step) not in tables:
            self.named_tables.append(tables.setdefault(id(step), NamedTable()))
        return tables[id(step)]
