"""Matches users' regular expressions within a time limit, so that none can freeze the daemon."""

from __future__ import annotations

import math

import regex

from deskhand.core.errors import BadInputError
from deskhand.core.text import quote

TIMEOUT = 1.0
MAX_REPEATS = 100_000


def checked(pattern: str) -> str:
    """Returns the pattern, or raises ValueError if it is none."""
    # The library writes a counted repeat out in full when it compiles one, which no time limit covers.
    of_one, of_groups = (
        [int(count[:9]) for count in regex.findall(before + r"\{0*([1-9]\d*)", pattern)]
        for before in (r"(?<!\))", r"\)")
    )
    if max(of_one, default=1) * math.prod(of_groups) > MAX_REPEATS:
        raise ValueError(f"its count of repeats is too large; the most is {MAX_REPEATS}")
    try:
        regex.compile(pattern)
    except (regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"it is no regular expression ({error})") from error
    return pattern


def matches(
    pattern: str, text: str, *, whole: bool = False, partial: bool = False, seconds: float | None = None
) -> bool:
    """Whether the pattern is in the text, or is the `whole` of it. A `partial` text may be a beginning."""
    find, seconds = regex.fullmatch if whole else regex.search, TIMEOUT if seconds is None else seconds
    try:
        # `concurrent` lets the stop chord and `status` be answered meanwhile.
        return find(pattern, text, partial=partial, timeout=seconds, concurrent=True) is not None
    except TimeoutError:
        raise BadInputError(
            f"The pattern {quote(pattern)} takes over {TIMEOUT:g} s to match.",
            fix="Write it without a repeat inside a repeat.",
        ) from None
