"""Finds the expression that turns a cell into what the person made of it: a date, a number or a tick."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from deskhand.core.errors import BadInputError
from deskhand.jobs.file import filters

NUMERIC_DATES = [
    mark.join(order)
    for year in ("%Y", "%y")
    for order in (("%d", "%m", year), ("%m", "%d", year))
    for mark in "/.-"
]
DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", *NUMERIC_DATES, "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:[.,]\d+)?")
YES, NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "", "0")


def conversion(column: str, cell: str, typed: str) -> str | None:
    """Returns an expression for the column that gives the typed date or number, if the cell means it."""
    if not any(map(str.isdigit, cell)):
        return None
    chain = _date_filters(cell, typed) or _number_filters(cell, typed)
    return chain and f"${{{{ {_cell(column)} | {chain} }}}}"


def tick_test(column: str, cells: Iterable[str], demonstrated: str, ticked: bool) -> str | None:
    """Returns a test for a column that holds only yes and no, and that agrees with the box."""
    if {cell.strip().lower() for cell in cells} <= {*YES, *NO} and (
        demonstrated.strip().lower() in YES
    ) == ticked:
        return f"${{{{ {_cell(column)} | trim | lower in {list(YES)} }}}}"
    return None


def _cell(column: str) -> str:
    return f"row.{column}" if column.isascii() and column.isalpha() else f"row[{column!r}]"


def _date_filters(cell: str, typed: str) -> str | None:
    """None also where two readings would treat other dates differently, as those of 03/03/2024 would."""
    typed_as = _readings(typed)
    readings = _readings(cell)
    with suppress(BadInputError):  # the ISO form, or a workbook's date
        readings = {"": filters.date(cell)}
    pairs = [(old, new) for old, day in readings.items() for new, other in typed_as.items() if day == other]
    # 05/03/2024 typed as 05.03.2024 keeps its order, whichever that is.
    if len(pairs) > 1 and re.findall(r"\d+", cell)[:2] == re.findall(r"\d+", typed)[:2]:
        marks = re.findall(r"\D", cell)[0], re.findall(r"\D", typed)[0]
        return f"replace({marks[0]!r}, {marks[1]!r})" if cell.replace(*marks) == typed else None
    if len(pairs) != 1:
        return None
    old, new = pairs[0]
    return f"{f'date({old!r})' if old else 'date'} | format({new!r})"


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[str, datetime]:
    found = {}
    for pattern in DATE_FORMATS:
        with suppress(ValueError):
            found[pattern] = datetime.strptime(text.strip(), pattern)
    # May is spelt alike in full and in short.
    return {p: day for p, day in found.items() if "%B" not in p or p.replace("%B", "%b") not in found}


def _number_filters(cell: str, typed: str) -> str | None:
    """Never rounds, so a row with more decimals than the demonstrated one keeps them."""
    with suppress(BadInputError):
        if PLAIN_NUMBER.fullmatch(typed) and filters.number(cell) == Decimal(typed.replace(",", ".")):
            return "number | string | replace('.', ',')" if "," in typed else "number"
    return None
