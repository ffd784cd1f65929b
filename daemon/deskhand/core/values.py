"""Whether what a field shows is the value that was typed, and how a date field wants its value."""

from __future__ import annotations

import datetime
import re
from decimal import Decimal
from typing import NamedTuple

from deskhand.core.command import Verify
from deskhand.core.text import same_glyphs

_MONTHS = re.compile(
    "(j[aä]n|ene)|(f[eé][bv])|(m[aä]r|mrz)|(a[pvb]r)|(ma[yi])|(jui?n)|(jui?l)|(aug|ao[uû]|ago)|(se[pt])"
    "|(o[cku]t)|(nov)|(d[eé][cz]|dic)"
)
"""How each begins in English, German, Spanish, French and Portuguese."""
# Leading zeros make it an id, which is no longer the same without them.
_PLAIN_NUMBER = re.compile(r"[-+−(]?[^\w\s.,]? ?[-+−]?(?!0\d)[\d.,' ]*\d[.,]?\)? ?[^\w\s]?")
_PARTS = {"d": "d", "t": "d", "g": "d", "j": "d", "m": "m"}
_PART = r"(?:\d{1,4}|dd|tt|gg|j{2,4}|mm|y{2,4}|a{2,4})"
_SHOWN_DATE = re.compile(rf"\W*({_PART}) ?([/.-]) ?({_PART}) ?\2 ?({_PART})(?!\d).{{0,3}}", re.I)


def agrees(seen: str, typed: str, how: Verify) -> bool:
    """Whether the reading is the typed text, or its number or date where `how` asks for that."""
    if same_glyphs(seen, typed):
        return True
    if how == "number":
        return bool(_numbers(seen) & _numbers(typed, prefer_decimal=True))
    if how == "date":
        return _same_date(_date(seen), _date(typed))
    return False


def same_value(seen: str, typed: str) -> bool:
    """Whether it is the same text, or the same number, date or digits in another format."""
    if agrees(seen, typed, "date"):
        return True
    if _numbers(seen):
        is_code = re.match(r"(?![A-Z]{3}\b)[^\W\d]", seen.strip())  # B12 is not 12, but EUR 12 is
        return bool(_PLAIN_NUMBER.fullmatch(typed.strip())) and not is_code and agrees(seen, typed, "number")
    return typed.isdecimal() and re.sub(r"[ ()./:-]", "", seen) == typed and seen.strip()[0] != "-"


def number_in(text: str) -> Decimal | None:
    """Returns the number that the text is, with or without a unit."""
    return next(iter(_numbers(text, prefer_decimal=True)), None)


def iso_date(text: str, *, day_first: bool) -> str | None:
    """Returns a date with a whole year as 2027-03-14. `day_first` settles one that is written in numbers."""
    if (date := _date(text)) is None or date.is_short or not (date.month_first or day_first):
        return None
    month, day = date.rest if date.month_first else reversed(date.rest)
    try:
        return datetime.date(date.year, month, day).isoformat()
    except (ValueError, OverflowError):
        return None


def date_as_shown(typed: str, shown: str) -> str | None:
    """Writes a date as a field does, which shows another date or a hint such as mm/dd/yyyy.

    None if either is no date, or if the order of day and month can't be told.
    """
    if not (found := _SHOWN_DATE.fullmatch(_mended_hint(shown.replace(" ", "")))) or not (
        date := _date(typed)
    ):
        return None
    first, separator, *others = found.groups()
    parts = [first.lower(), *map(str.lower, others)]
    year_at = 0 if len(parts[0]) > 2 else 2
    # A hint's four letters run together, and may be read as three.
    is_short = len(parts.pop(year_at)) == 2 or date.is_short
    year = f"{date.year % 100:02}" if is_short else f"{date.year:04}"
    numbers = list(date.rest)
    if date.month_first and (day_first := year_at == 2 and _is_day_first(*parts)) is not False:
        if day_first is None and numbers[0] != numbers[1]:
            return None
        numbers.reverse()
    written = [f"{number:02}" for number in numbers]
    written.insert(year_at, year)
    return separator.join(written)


def times_as_shown(typed: str) -> list[str]:
    """Writes a time of day as a field with AM and PM does, and as one with 24 hours. Empty if it is none."""
    if not (found := re.fullmatch(r"(\d\d?):([0-5]\d) ?(?:([ap])\.?m\.?)?", typed.strip(), re.I)):
        return []
    hour, half = int(found[1]), (found[3] or "").upper()
    if hour > (12 if half else 23):
        return []
    hour = hour % 12 + 12 * (half == "P") if half else hour
    return [f"{hour % 12 or 12:02}:{found[2]} {'AP'[hour // 12]}M", f"{hour:02}:{found[2]}"]


def date_and_time(text: str) -> tuple[str, str, str] | None:
    """Returns the date, what follows it and the time, of a text or a hint that has both."""
    found = re.fullmatch(r"(.{6,}?)(T|,? ?)((?:\d\d?|-+) ?:.*)", text.strip())
    return (found[1], found[2], found[3]) if found else None


def _mended_hint(shown: str) -> str:
    """Spells out a hint such as mm/dd/yyyy again, since its strokes and like letters are often misread."""
    found = re.fullmatch(r"\W*(m+|d+)(\W|[il1]?) ?(m+|d+)[\Wil1]{0,2}([yvwу ]{3,6}).{0,3}", shown, re.I)
    if not found:
        return shown
    return (found[2] if found[2] in (".", "-") else "/").join([2 * found[1][0], 2 * found[3][0], "yyyy"])


def _is_day_first(first: str, second: str) -> bool | None:
    if first[0] in _PARTS:
        return _PARTS[first[0]] == "d"
    big = [part.isdecimal() and int(part) > 12 for part in (first, second)]
    return big[0] if any(big) else None


def _numbers(text: str, prefer_decimal: bool = False) -> set[Decimal]:
    """Returns every value that it can mean: 1,234 is one number in London and another in Berlin."""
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
    is_short: bool
    """Whether the year has two digits. 0027 is not short for 2027."""


def _date(text: str) -> _Date | None:
    pieces = re.findall(r"\d+|[^\W\d_]+", text.lower())
    months = [found.lastindex or 0 for piece in pieces if (found := _MONTHS.match(piece))]
    digits = [piece for piece in pieces if piece.isdecimal()]
    numbers = list(map(int, digits))
    if len(months) > 1 or len(months) + len(numbers) != 3:
        return None
    year_first = numbers[0] > 31 or len(digits[0]) == 4
    year = numbers.pop(0 if year_first else -1)
    return _Date(
        year, months + numbers, year_first or bool(months), len(digits[0 if year_first else -1]) <= 2
    )


def _same_date(seen: _Date | None, typed: _Date | None) -> bool:
    """Compares two dates. Day and month may swap only where one text alone shows its order."""
    if not seen or not typed:
        return False
    free_order = seen.month_first != typed.month_first or max(typed.rest) > 12
    same_year = (seen.year, seen.is_short) == (typed.year, typed.is_short) or (
        any(one.is_short and 1900 <= other.year < 2100 for one, other in ((seen, typed), (typed, seen)))
        and seen.year % 100 == typed.year % 100
    )
    return same_year and (seen.rest == typed.rest or (free_order and seen.rest == typed.rest[::-1]))
