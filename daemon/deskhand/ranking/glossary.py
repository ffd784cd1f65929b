"""Puts standard captions of other languages into English, which is all that the embedder knows."""

from __future__ import annotations

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from deskhand.ranking.spelling import squashed, undecorated
from deskhand_parsers.recogniser import FIRST_EAST_ASIAN

LONGEST_TERM = 8  # characters of a script without spaces
LONGEST_CAPTION = 60
_ACCESS_KEY = re.compile(r"[(（]&?[A-Z][)）]")


@lru_cache(maxsize=8192)
def in_english(caption: str) -> str:
    """Empty if no word of it is known."""
    bare = _ACCESS_KEY.sub("", undecorated(caption))[:LONGEST_CAPTION]
    if whole := _terms().get(squashed(bare)):
        return whole
    # Languages with spaces share too many words with English to be read word by word.
    return _term_by_term(bare) if max(bare, default="") >= FIRST_EAST_ASIAN else ""


def _term_by_term(text: str) -> str:
    """What is not known stays, so that a long line doesn't pass for the one word that is."""
    parts, start, known = [], 0, False
    while start < len(text):
        ends = range(min(len(text), start + LONGEST_TERM), start + 1, -1)
        end = next((end for end in ends if text[start:end] in _terms()), None)
        if end and text[start] >= FIRST_EAST_ASIAN:
            parts.append(f" {_terms()[text[start:end]]} ")
            start, known = end, True
        else:
            parts.append(text[start])
            start += 1
    return " ".join("".join(parts).split()) if known else ""


@cache
def _terms() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {squashed(term): english for english, terms in table.items() for term in terms.split(", ")}
