"""What each kind of workbook gives for a sheet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.jobs.rows.table import Cell, Record

MAX_SHEET_ROWS = 2**20
MAX_SHEET_COLUMNS = 2**14
UNSAVED_FORMULA = Cell("", problem="is a formula with no saved result. Open the workbook and save it again")


class Merge(NamedTuple):
    rows: range
    """By their numbers, from 1."""
    columns: range
    """From 0."""


@dataclass
class Layout:
    hidden: set[int] = field(default_factory=set)
    merged: list[Merge] = field(default_factory=list)


class Sheet(NamedTuple):
    """Its rows and layout are read on demand, since only one sheet of a workbook is needed whole."""

    name: str
    visible: bool
    records: Callable[[], Iterator[Record]]
    layout: Callable[[], Layout]


def error_cell(text: str) -> Cell:
    return Cell(text, problem=f"shows the error {text}. Mend its formula")
