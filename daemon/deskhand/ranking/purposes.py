"""What standard controls are for: the things that people say for each, as embeddings and as words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from deskhand.core.text import squashed, undecorated, words_of
from deskhand.ranking.markup import plain
from deskhand.ranking.models import Rows, cosines_to, unit

ROOT_LETTERS = 5
SHORTEST_REPAIRED = 6  # letters; in a shorter caption, another letter makes another word


class Known(NamedTuple):
    rows: Sequence[int]
    """Each thing that a caption may be for: "Next" turns a page or skips a song."""
    whole: bool
    """False where only its start is standard, as in "Refresh Comparison"."""
    repaired: str = ""
    """The standard caption, if OCR got one letter of it wrong."""


def key_of(caption: str) -> str:
    return squashed(undecorated(caption))


def look_of(name: str) -> str:
    """The caption under which the table has what an icon of this name looks like."""
    return f"icon~{name}"


def roots(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s")[:ROOT_LETTERS] for word in words}


class Purposes:
    def __init__(self, table: Mapping[str, Any]) -> None:
        """The table has a row an action in `captions`, `roots` and `starts`, which indexes `sayings`."""
        self._sayings, self._starts = unit(table["sayings"].astype(np.float32)), table["starts"]
        self._means = unit(np.add.reduceat(self._sayings, self._starts))
        self._rows: dict[str, list[int]] = {}
        self._captions: dict[str, str] = {}
        self._users: dict[str, list[int]] = {}
        for row, (captions, used) in enumerate(zip(table["captions"], table["roots"], strict=True)):
            for caption in str(captions).splitlines():
                self._rows.setdefault(key_of(caption), []).append(row)
                self._captions[key_of(caption)] = caption
            for root in used.split():
                self._users.setdefault(root, []).append(row)
        self._long = [key for key in self._rows if len(key) >= SHORTEST_REPAIRED]
        self.known = lru_cache(maxsize=8192)(self._known)

    @classmethod
    def load(cls, path: Path) -> Purposes:
        with np.load(path) as table:
            return cls(table)

    @property
    def names(self) -> list[str]:
        """The names of all standard controls and icons, as the embedder is given them."""
        return sorted({plain(caption.removeprefix(look_of(""))) for caption in self._captions.values()})

    def by_meaning(self, vector: Rows) -> Rows:
        """For each action, between the cosine to its nearest saying and that to their mean."""
        nearest = np.maximum.reduceat(cosines_to(self._sayings, vector), self._starts)
        return np.asarray((nearest + cosines_to(self._means, vector)) / 2)

    def by_words(self, words: Iterable[str]) -> NDArray[np.float64]:
        """For each action, the share of the words that its sayings have. Rare words count more."""
        shares, total = np.zeros(len(self._starts)), 1e-9
        for root in roots(words):
            users = self._users.get(root, [])
            worth = math.log(len(self._starts) / max(4, len(users)))
            shares[users] += worth
            total += worth
        return shares / total

    def _known(self, name: str) -> Known:
        key, words = key_of(name), words_of(undecorated(name))
        if key in self._rows:
            return Known(self._rows[key], True)
        if name.startswith(look_of("")):
            return Known([], False)
        near = process.extractOne(key, self._long, scorer=Levenshtein.distance, score_cutoff=1)
        if near:
            return Known(self._rows[near[0]], True, self._captions[near[0]])
        starts = ("".join(words[:end]) for end in range(len(words) - 1, 0, -1) if len(words) <= 4)
        return Known(next((self._rows[start] for start in starts if start in self._rows), []), False)
