"""Numbers and dates as each language writes and says them."""

from __future__ import annotations

import re

from text_to_num import alpha2digit

from deskhand.core.values import date_as_shown, iso_date
from deskhand.language.goals import Language

_TWICE = re.compile(r"twice|a couple\b.*", re.I)
_NUMBER = r"[-+−]?\d{{1,3}}(?:[{group}]\d{{3}})*(?:[{point}]\d+)?|[-+−]?\d+(?:[{point}]\d+)?"


def in_digits(words: str, language: Language) -> str:
    """Returns the words with "twelve" as 12 and "third" as 3rd."""
    return words if language == "other" else str(alpha2digit(words, language, threshold=0))


def count_in(words: str, language: Language) -> int | None:
    """Returns the number in "twice", "3 times" or "dreimal". A percentage or a size is no count."""
    if _TWICE.fullmatch(words):
        return 2
    digits = in_digits(re.sub(r"(?<=\w)mal\b", "", words), language)
    found = re.fullmatch(r"\D*?(\d{1,9})(?![.,\d]| ?(?:%|p[tx]\b))\D*", digits)
    return int(found[1]) if found else None


def ordinal_in(words: str, language: Language) -> int | None:
    found = re.search(
        r"\b(\d{1,4})(?:st|nd|rd|th|\.(?!\d)|\.?[ºª]|ᵉʳ|[eè]re?|[eè]me|e)(?!\w)", in_digits(words, language)
    )
    return int(found[1]) if found else None


def for_field(said: str, language: Language, shown: str) -> str:
    """Returns a date or a number as the field writes the one that it shows. Any other text stays as it is."""
    digits = in_digits(said, language)
    if (date := iso_date(digits, day_first=language != "en")) and date_as_shown(date, shown):
        return date
    point, group = (".", ", ") if language == "en" else (",", ". ")
    is_a_number = re.fullmatch(_NUMBER.format(point=point, group=group), digits)
    theirs = re.fullmatch(r"\W*[\d.,' ]*?\d(?:([.,])(?:\d\d?|\d{4,}))? ?[^\d\s]{0,3}", shown)
    if not (is_a_number and theirs):
        return said
    if theirs[1] is None and point in digits:  # a whole number doesn't show the field's decimal mark
        return digits
    return re.sub(f"[{group}]", "", digits).replace(point, theirs[1] or point)
