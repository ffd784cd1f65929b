"""Cuts a goal into tokens, and lists the runs of them that could be typed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

MOST_WORDS = 16
MOST_SPANS = 800

_TOKEN = re.compile(
    r"""(?<![\w"'])(?:"((?:[^"\\]|\\.)*)"|'(.*?)'(?!\w)|[“„](.*?)[”“]|‘(.*?)’(?!\w)|« ?(.*?) ?»|`(.*?)`)"""
    # A mark at a word's edge may be the sentence's or the value's ("Inc.", "pa55!"), so it stands alone.
    r"""|[(,;:!?)]|\.(?![^\s.,;:!?)])|\S(?:(?![:=]["“'])\S)*?(?=[.,;:!?)]{0,6}(?:\s|$)|[:=]["“'])""",
    re.S,
)
_NEVER_LAST = frozenset(",;:(")
_NEVER_FIRST = frozenset(".,;:)")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    quoted: bool
    """A whole quotation is one token. Its start and end leave out the quotes."""
    glued: bool
    """Whether no space comes before it."""


def tokens_of(goal: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(goal):
        group = match.lastindex or 0
        text = re.sub(r'\\(["\\])', r"\1", match[1]) if group == 1 else match[group]
        glued = bool(goal[: match.start()][-1:].strip())
        tokens.append(Token(text, *match.span(group), quoted=bool(group), glued=glued))
    return tokens


def spans_of(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """The first and last token of each. Quotations come first, and then the shortest."""
    by_words: list[list[tuple[int, int]]] = [[] for _ in range(MOST_WORDS + 1)]
    for first, opening in enumerate(tokens):
        if opening.quoted:
            by_words[0].append((first, first))
        elif opening.text not in _NEVER_FIRST:
            words = 1
            for last, token in enumerate(tokens[first : first + 2 * MOST_WORDS], first):
                words += last > first and not token.glued
                if token.quoted or words > MOST_WORDS:
                    break
                if token.text not in _NEVER_LAST:
                    by_words[words].append((first, last))
    return list(islice((span for spans in by_words for span in spans), MOST_SPANS))


def text_of(goal: str, first: Token, last: Token) -> str:
    return first.text if first.quoted else goal[first.start : last.end]
