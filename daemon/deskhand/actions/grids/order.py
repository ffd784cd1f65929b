"""Tells whether a column's texts rise or fall, as numbers, sizes, dates or words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from deskhand.core.text import words_of
from deskhand.core.values import date_as_shown, number_in

_SIZE = re.compile(r"([\d.,]+) ?(?:([kmgt])i?[bo]|b|bytes?|octets?)", re.I)
_TIME = re.compile(r"\d?\d:\d\d(?::\d\d)?")


def is_sorted(texts: Sequence[str], *, rising: bool, breaks: int = 0) -> bool:
    """Whether the texts are in that order, but for so many `breaks`, as where folders come before files."""
    for keys in _readings([text for text in texts if text.strip()]):
        steps = [(later > earlier) == rising for earlier, later in pairwise(keys) if later != earlier]
        wrong = steps.count(False)
        if wrong <= breaks and 2 * wrong < len(steps):
            return True
    return False


def _readings(texts: Sequence[str]) -> list[list[Any]]:
    """Returns the texts as keys to sort by, in each way that they may be meant."""
    if len(sizes := [size for text in texts if (size := _size(text)) is not None]) > 1:
        return [sizes]
    dates: list[tuple[Any, ...]] = [(*day, _TIME.findall(text)) for text in texts if (day := _day(text))]
    if 2 * len(dates) > len(texts):
        swapped = [(year, day, month, time) for year, month, day, time in dates]
        return [keys for keys in (dates, swapped) if all(key[1] <= 12 for key in keys)]
    numbers = [number_in(text) for text in texts if not re.match(r"[^\W\d]", text)]
    if 2 * len(numbers := [number for number in numbers if number is not None]) > len(texts):
        return [numbers]
    plain = [" ".join(words_of(text)) for text in texts]
    return [plain, [re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in plain]]


def _size(text: str) -> Decimal | None:
    if not (found := _SIZE.fullmatch(text.strip())) or (number := number_in(found[1])) is None:
        return None
    return number * Decimal(1000) ** " kmgt".index((found[2] or " ").lower())


def _day(text: str) -> tuple[int, ...]:
    """Returns the year first. Month and day stay in the text's order where it doesn't tell them apart."""
    written = date_as_shown(_TIME.sub("", text), "yyyy-mm-dd")
    return tuple(map(int, written.split("-"))) if written else ()
