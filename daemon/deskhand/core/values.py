"""Whether what a field shows is the value that was typed."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from deskhand.core.command import Verify
from deskhand.core.text import same_glyphs

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


def agrees(seen: str, typed: str, how: Verify) -> bool:
    if same_glyphs(seen, typed):
        return True
    if how == "number":
        return bool(_numbers(seen) & _numbers(typed, prefer_decimal=True))
    if how == "date":
        return _same_date(_date(seen), _date(typed))
    return False


def _numbers(text: str, prefer_decimal: bool = False) -> set[Decimal]:
    """Every value that it can mean: 1,234 is one number in London and another in Berlin."""
    match = re.fullmatch(r"[^\d.,]*([\d.,]+)[^\d]*", re.sub(r"[\s'’]", "", text))
    if not match:
        return set()
    sign = "-" if re.search(r"[-−–(]", text) else ""
    values = []
    for point, group in (".,", ",."):
        whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)"
        if re.fullmatch(rf"{whole}(?:[{point}]\d*)?", match[1]) and re.search(r"\d", match[1]):
            values.append(Decimal(sign + match[1].replace(group, "").replace(point, ".")))
    # Were 1.500 allowed to mean 1500 as well, an app that misread it so would pass.
    return set(values[:1] if prefer_decimal else values)


class _Date(NamedTuple):
    year: int
    rest: list[int]
    month_first: bool
    """Whether the text shows which is the month, by naming it or by starting with the year."""


def _date(text: str) -> _Date | None:
    pieces = re.findall(r"\d+|[^\W\d_]+", text.lower())
    months = [MONTHS.index(piece[:3]) + 1 for piece in pieces if piece[:3] in MONTHS]
    numbers = [int(piece) for piece in pieces if piece.isdecimal()]
    if len(months) > 1 or len(months) + len(numbers) != 3:
        return None
    year_first = numbers[0] > 31
    year = numbers.pop(0 if year_first else -1)
    return _Date(year, months + numbers, year_first or bool(months))


def _same_date(seen: _Date | None, typed: _Date | None) -> bool:
    """Day and month may change places only where one text alone shows its order: 05/01 is not 01/05."""
    if not seen or not typed:
        return False
    free_order = seen.month_first != typed.month_first or max(typed.rest) > 12
    same_year = seen.year == typed.year or (
        min(seen.year, typed.year) < 100 and seen.year % 100 == typed.year % 100
    )
    return same_year and (seen.rest == typed.rest or (free_order and seen.rest == typed.rest[::-1]))
