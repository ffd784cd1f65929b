"""The values of expressions, and the filters and operators on them.

Cells are text, and text is never taken for a number or a date unasked: `9 > 10` would be true of it.
"""

from __future__ import annotations

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import regex

from deskhand.core.diagnostics import quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.core.patterns import checked

MAX_SIZE = 1_000_000
"""Characters and items in one value."""
MAX_SECONDS = 1.0
MAX_DIGITS = 30
# Far more digits than a number may have, so that sums and products are exact.
EXACT = Context(prec=4 * MAX_DIGITS, rounding=ROUND_HALF_UP, Emax=MAX_DIGITS, Emin=-MAX_DIGITS)
QUOTIENT = Context(prec=28, rounding=ROUND_HALF_UP, Emax=MAX_DIGITS, Emin=-MAX_DIGITS)
NUMBER_SAMPLE = re.compile(r"1([.,' ]?)234(?:([.,])(\d{1,12}))?")
CURRENCIES = re.compile(r"USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|CZK|BRL")
SIGNED = re.compile(r"\((?P<a>.*)\)|-(?P<b>.*)|(?P<c>.*)-|\+?(?P<plain>.*)", re.S)
ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}
TO_CONVERT = "Put `| number` or `| date` after a cell."


def column_id(name: str) -> str:
    """Returns a header without its case and spacing, which don't count."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\u200b", "").casefold().split())


class Row(dict[str, str]):
    """The cells of a row of a file, or of a table on the screen, by column id."""

    def __init__(self, cells: Any = ()) -> None:
        super().__init__(cells)
        self.read: dict[str, Any] = {}
        """The variables that got their value while a `for_each` was at this row."""

    def __missing__(self, name: str) -> str:
        if (key := column_id(str(name))) not in self:
            raise BadInputError(f"there is no column {quoted(name)}. {suggestion(key, self)}")
        return self[key]


class _Stored(str):
    """What a workbook stores, whose point is always a decimal point."""


def kind_of(value: object) -> str:
    kinds = {
        bool: "true or false",
        str: "text",
        int: "a number",
        Decimal: "a number",
        datetime: "a date",
        list: "a list",
        Row: "a row",
    }
    return next((name for kind, name in kinds.items() if isinstance(value, kind)), "a table of values")


def size_of(value: object) -> int:
    if isinstance(value, dict) and not isinstance(value, Row):
        return size_of(list(value.values()))
    if isinstance(value, list):
        return len(value) + sum(map(size_of, value))
    return len(value) if isinstance(value, str) else 0


def require_size(size: int) -> None:
    if size > MAX_SIZE:
        raise BadInputError(f"a value would be over {MAX_SIZE:,} characters. Make it smaller.")


def as_text(value: object) -> str:
    """Returns a value as it is typed. Numbers get a decimal point and dates the ISO form."""
    if isinstance(value, str):
        if problem := getattr(value, "problem", ""):
            raise BadInputError(f"the cell {quoted(value)} {problem}.")
        return value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if kind_of(value) == "a number":
        found = _number(value)
        return format(found if found else found.copy_abs(), "f")
    fixes = {
        "true or false": "Use it in `if`, or write `'yes' if ... else 'no'`.",
        "a list": "Add `| join(', ')`.",
    }
    raise BadInputError(f"this is {kind_of(value)}, not text. {fixes.get(kind_of(value), 'Name one cell.')}")


def as_result(value: object) -> str:
    """Returns any value as the text of a cell of the results."""
    if isinstance(value, list | dict):
        return ", ".join(map(as_result, value.values() if isinstance(value, dict) else value))
    return (
        str(value).lower() if isinstance(value, bool) else value if isinstance(value, str) else as_text(value)
    )


def _number(value: Any) -> Decimal:
    if kind_of(value) != "a number":
        raise BadInputError(f"{_described(value)} is no number. Put `| number` after a cell.")
    return Decimal(value)


def _described(value: object) -> str:
    return f"the text {quoted(value)}" if isinstance(value, str) else kind_of(value)


def _list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise BadInputError(f"{_described(value)} is no list.")
    return value


def number_format(sample: str) -> tuple[str, str, int]:
    """Returns the group mark, the decimal mark and the number of decimals that a sample shows."""
    found = NUMBER_SAMPLE.fullmatch(as_text(sample))
    if not found or found[1] == found[2]:
        raise BadInputError(
            f"{quoted(sample)} is no number format. Write 1234 as it should look, such as '1,234.56', "
            "'1.234,56' or '1234'."
        )
    return found[1], found[2] or ("," if found[1] == "." else "."), len(found[3] or "")


def number(value: Any, sample: str | None = None) -> Decimal:
    """Reads a number in the sample's format, or without one in whichever format alone fits."""
    if kind_of(value) == "a number":
        return Decimal(value)
    if not (text := as_text(value)).strip():
        raise BadInputError(
            "an empty cell is no number. Fill it in, or put `| default(0)` before `| number`."
        )
    if isinstance(text, _Stored) and re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d\d?)?", text):
        return EXACT.plus(Decimal(text))
    bare = CURRENCIES.sub("", re.sub(r"\s", " ", text[:100]), 1)
    bare = "".join(c for c in bare if unicodedata.category(c) != "Sc").replace("−", "-").replace("’", "'")
    signed = SIGNED.fullmatch(bare.strip())
    assert signed is not None and signed.lastgroup is not None
    marks = [number_format(sample)[:2]] if sample else [(", '", "."), (". '", ",")]
    digits = signed[signed.lastgroup].strip()
    readings = {found for group, point in marks if (found := _digits(digits, group, point)) is not None}
    if len(readings) > 1 and isinstance(stored := raw(text), _Stored):
        with suppress(BadInputError):  # the workbook tells which of the two is meant
            size = number(stored).copy_abs()
            readings = {reading for reading in readings if abs(reading - size) < 1} or readings
    if len(readings) > 1:
        raise BadInputError(
            f"{quoted(text)} could be {' or '.join(map(as_text, sorted(readings)))}. "
            "Name the format: `number('1,234.56')` or `number('1.234,56')`."
        )
    if not readings or len(digits) > MAX_DIGITS or len(text) > 100 or re.search(r"\d[^\d.,'’\s]+\d", text):
        raise BadInputError(f"{quoted(text)} is no number{f' like {sample}' if sample else ''}.")
    return readings.pop() if signed.lastgroup == "plain" else readings.pop().copy_negate()


def _digits(text: str, groups: str, point: str) -> Decimal | None:
    grouped = (
        rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+|[1-9]\d?(?:[{mark}]\d\d)+[{mark}]\d{{3}}" for mark in groups
    )
    found = re.fullmatch(rf"({'|'.join([*grouped, '[0-9]*'])})(?:[{point}](\d+))?", text, re.A)
    return Decimal(f"0{re.sub('[^0-9]', '', found[1])}.{found[2] or ''}") if found and text else None


def date(value: Any, pattern: str | None = None) -> datetime:
    """Reads a date by a strptime pattern, or without one in the ISO form or from a workbook's date cell."""
    if isinstance(value, datetime):
        return value
    text = (as_text(value) if pattern else raw(value)).strip()
    with suppress(ValueError):
        if pattern:
            return datetime.strptime(text, as_text(pattern)).replace(tzinfo=None)
        if re.match(r"\d{4}-\d\d-\d\d", text):
            return datetime.fromisoformat(text).replace(tzinfo=None)
    if pattern:
        raise BadInputError(f"{quoted(text)} is no date like {pattern}.")
    raise BadInputError(f"{quoted(text)} is no date like 2026-05-31. Name its format: `date('%d/%m/%Y')`.")


def formatted(value: Any, pattern: str) -> str:
    """Writes a date by a strftime pattern, or a number like a sample."""
    if isinstance(value, datetime):
        if "%" not in pattern:
            raise BadInputError(f"{quoted(pattern)} is no date format. Write it like '%d.%m.%Y'.")
        return value.strftime(pattern)
    if kind_of(value) != "a number":
        raise BadInputError(f"{_described(value)} has no format. {TO_CONVERT}")
    group, point, places = number_format(pattern)
    found = rounded(value, places)
    return format(found if found else found.copy_abs(), ",f").translate({ord(","): group, ord("."): point})


def raw(value: Any) -> str:
    """Returns what a workbook stores for a cell, which its display may round or change."""
    return _Stored(value.raw) if getattr(value, "kind", "") else as_text(value)


def rounded(value: Any, places: Any = 0) -> Decimal:
    return _number(value).quantize(Decimal(1).scaleb(-whole(places)), context=EXACT)


def whole(value: Any) -> int:
    if (found := number(value)) != found.to_integral_value():
        raise BadInputError(f"{as_text(found)} is no whole number. Put `| round` before it.")
    return int(found)


def total(items: Any, attribute: str | None = None) -> Decimal:
    """Adds numbers, or a column of rows. Text is read as `number` reads it."""
    found = Decimal(0)
    for item in _list(items):
        found = EXACT.add(found, number(item if attribute is None else item[attribute]))
    return found


def join(items: Any, separator: Any = "") -> str:
    texts, between = [as_text(item) for item in _list(items)], as_text(separator)
    require_size(size_of(texts) + len(between) * len(texts))
    return between.join(texts)


def replace(value: Any, old: Any, new: Any) -> str:
    text, old, new = map(as_text, (value, old, new))
    require_size(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


def pad(value: Any, width: Any, filler: str = "0") -> str:
    require_size(whole(width))
    return as_text(value).zfill(whole(width)) if filler == "0" else as_text(value).rjust(whole(width), filler)


def extract(value: Any, pattern: str) -> str:
    """Returns the pattern's first group, or its whole match."""
    if not (found := regex.search(checked(pattern), text := as_text(value), timeout=MAX_SECONDS)):
        raise BadInputError(f"{quoted(text)} has nothing like {pattern}.")
    return found[1 if found.re.groups else 0] or ""


def split(value: Any, separator: str | None = None) -> list[str]:
    return [part.strip() for part in as_text(value).split(separator) if part.strip()]


def is_blank(value: Any) -> bool:
    return not raw(value).strip() if isinstance(value, str) else value == []


def _extreme(pick: Callable[..., Any]) -> Callable[[Any], Any]:
    def extreme(items: Any) -> Any:
        if not _list(items) or any(isinstance(item, str) for item in items):
            raise BadInputError("this needs a list of numbers or dates. Put `| map('number')` before it.")
        return pick(items)

    return extreme


def compare(left: Any, how: str, right: Any) -> bool:
    if how in ("in", "notin"):
        if isinstance(right, str):
            return (as_text(left) in as_text(right)) == (how == "in")
        among = list(right) if isinstance(right, Mapping) else _list(right)
        return any(compare(left, "eq", item) for item in among) == (how == "in")
    if kind_of(left) != kind_of(right):
        raise BadInputError(f"{_described(left)} can't be compared with {_described(right)}. {TO_CONVERT}")
    if isinstance(left, str):
        if how in ORDERS:
            raise BadInputError(
                f"{quoted(left)} and {quoted(right)} are text, which has no order. {TO_CONVERT}"
            )
        left, right = as_text(left), as_text(right)
    return bool({"eq": operator.eq, "ne": operator.ne, **ORDERS}[how](left, right))


def calculate(left: Any, how: str, right: Any) -> Decimal:
    if how == "-" and isinstance(left, datetime) and isinstance(right, datetime):
        return Decimal((left.date() - right.date()).days)
    if how == "+" and str in (type(left), type(right)):
        raise BadInputError("`+` adds numbers. Put `| number` after a cell, or join text with `~`.")
    if isinstance(left, datetime):
        raise BadInputError("a date is moved with `| add_days(30)`.")
    first, second = _number(left), _number(right)
    if how in ("/", "//", "%") and not second:
        raise BadInputError(f"{as_text(first)} is divided by zero.")
    operations = {"+": EXACT.add, "-": EXACT.subtract, "*": EXACT.multiply, "/": QUOTIENT.divide}
    return {**operations, "//": EXACT.divide_int, "%": EXACT.remainder}[how](first, second)


FILTERS: dict[str, Callable[..., Any]] = {
    "number": number,
    "date": date,
    "format": formatted,
    "raw": raw,
    "round": rounded,
    "int": whole,
    "abs": lambda value: _number(value).copy_abs(),
    "sum": total,
    "min": _extreme(min),
    "max": _extreme(max),
    "add_days": lambda value, days: date(value) + timedelta(whole(days)),
    "string": as_text,
    "trim": lambda value: as_text(value).strip(),
    "upper": lambda value: as_text(value).upper(),
    "lower": lambda value: as_text(value).lower(),
    "title": lambda value: as_text(value).title(),
    "replace": replace,
    "pad": pad,
    "extract": extract,
    "split": split,
    "join": join,
    "default": lambda value, other: other if is_blank(value) else value,
}
TESTS: dict[str, Callable[..., bool]] = {
    "blank": is_blank,
    "startswith": lambda value, start: as_text(value).startswith(as_text(start)),
    "endswith": lambda value, end: as_text(value).endswith(as_text(end)),
    "in": lambda value, among: compare(value, "in", among),
    "==": lambda value, other: compare(value, "eq", other),
    "!=": lambda value, other: compare(value, "ne", other),
}
