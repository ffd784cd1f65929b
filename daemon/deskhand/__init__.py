"""Deskhand works a desktop from plain words. Only the names below are public; every submodule is internal."""

from deskhand.api import Condition, Desktop, Row, Rows, TableRow, Target, connect
from deskhand.core.errors import (
    AmbiguousError,
    BadInputError,
    DeclinedError,
    DeskhandError,
    ExpiredError,
    NoDesktopError,
    NotFoundError,
    StoppedError,
)

__all__ = [
    "AmbiguousError",
    "BadInputError",
    "Condition",
    "DeclinedError",
    "DeskhandError",
    "Desktop",
    "ExpiredError",
    "NoDesktopError",
    "NotFoundError",
    "Row",
    "Rows",
    "StoppedError",
    "TableRow",
    "Target",
    "connect",
]
