"""Reads a caption or a request for the words in wording.toml."""

from __future__ import annotations

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from rapidfuzz import fuzz

from deskhand.core.text import squashed, undecorated, words_of

NEARLY = 86


class Phrases:
    """A listing of wording.toml."""

    def __init__(self, listing: str) -> None:
        self.all = [" ".join(entry.split()) for entry in listing.split(",")]
        either = "|".join(re.escape(plain(entry)) + r"\w*" * entry.endswith("*") for entry in self.all)
        self._pattern = re.compile(rf"(?<!\w)(?:{either})(?!\w)")

    def are(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(plain(text)))

    def begin(self, text: str) -> bool:
        return bool(self._pattern.match(plain(text)))

    def resemble(self, caption: str, *, start: bool = False) -> bool:
        """Whether the caption, or its `start`, is one of them but for a slip in reading it."""
        seen, entries = squashed(caption), [squashed(entry) for entry in self.all]
        return any(fuzz.ratio(seen[: len(entry)] if start else seen, entry) >= NEARLY for entry in entries)

    def occur_in(self, text: str) -> bool:
        return bool(self._pattern.search(plain(text)))

    def taken_from(self, text: str) -> str:
        return " ".join(self._pattern.sub("", plain(text)).split())


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Returns its words in lower case, without accents, punctuation or a shortcut."""
    return " ".join(words_of(re.sub(r"(?<=\w)[-_/](?=\w)|(?<=\b[ldLD])['’]", " ", undecorated(text))))


def group(name: str) -> Phrases:
    return section("groups")[name]


def stripped_of(text: str, *groups: str) -> str:
    """Returns what is left once each of those groups is taken from it, in that order."""
    for name in groups:
        text = group(name).taken_from(text)
    return text


@cache
def section(name: str) -> dict[str, Phrases]:
    return {key: Phrases(listing) for key, listing in _table()[name].items()}


@cache
def sides() -> list[list[Phrases]]:
    """Returns each set of words that rule each other out, such as left and right."""
    return [[Phrases(listing) for listing in listings] for listings in _table()["sides"].values()]


@lru_cache(maxsize=512)
def usual_entries(menu: str) -> list[str]:
    """Returns what a menu of that name tends to hold."""
    return [entry for names, entries in _homes() if names.are(menu) for entry in entries.all]


@cache
def _homes() -> list[tuple[Phrases, Phrases]]:
    return [(Phrases(names), entries) for names, entries in section("homes").items()]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files("deskhand.actions").joinpath("wording.toml").read_text("utf-8"))
