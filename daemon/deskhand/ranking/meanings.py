"""How close some words are in meaning to each item of a scene."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.markup import plain, pseudo_html
from deskhand.ranking.models import Embedder, Rows, cosines_to
from deskhand.ranking.purposes import Purposes, look_of
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import GLYPHS

Scores = NDArray[np.float64]

PARTLY_KNOWN = 0.7  # how far a purpose counts if only the caption's start is a standard one
BY_WORDS, BY_PURPOSE = 16, 10  # how many names each of the two cheap tests has embedded
_AMOUNT = re.compile(r"\d[\d.,]{2,}")


@dataclass(frozen=True)
class Closeness:
    name: Scores
    """The cosine to the item's nearest name; 0 if it has none. Far names all get one low value."""
    purpose: Scores
    """The cosine to what a standard control of that name is for, or else to its name."""
    best_purpose: float
    """The same for the nearest of all standard controls, on the screen or not."""


class Meanings:
    def __init__(self, scene: Scene, embedder: Embedder, purposes: Purposes | None) -> None:
        self._scene, self._embedder, self._purposes = scene, embedder, purposes
        self._read = [[_as_meant(name, purposes) for name in item.names] for item in scene.items]
        known = [
            [purposes.known(name) for name in (*names, *_looks(item, names))] if purposes else []
            for item, names in zip(scene.items, self._read, strict=True)
        ]
        places: dict[str, int] = {}
        self._name_places = np.array(
            [places.setdefault(plain(name), len(places)) for names in self._read for name in names], np.intp
        )
        self._names = list(places)
        self._shortlists: dict[str, list[int]] = {}
        self._name_owners = [index for index, names in enumerate(self._read) for _ in names]
        rows = [[row for each in own for row in each.rows] for own in known]
        self._rows = [row for own in rows for row in own]
        self._row_owners = [index for index, own in enumerate(rows) for _ in own]
        self.standard = np.array([any(each.whole for each in own) for own in known])

    def prepare(self, texts: Iterable[str]) -> None:
        """Embeds what the texts will need in one batch, which is much faster than a run for each."""
        wanted = [text.lower() for text in texts]
        self._embedder.vectors(wanted)
        self._embedder.vectors([self._names[place] for words in wanted for place in self._shortlist(words)])

    def to(self, words: str) -> Closeness:
        vector = self._embedder.vectors([words.lower()])[0]
        near = self._shortlist(words.lower())
        exact = cosines_to(
            self._embedder.vectors([self._names[at] for at in near]).reshape(-1, len(vector)), vector
        )
        to_names = np.full(len(self._names), exact.min(initial=1))
        to_names[near] = exact
        name = self._best(self._name_owners, to_names[self._name_places])
        if self._purposes is None:
            return Closeness(name, name, 0.0)
        cosines = self._purposes.by_meaning(vector)
        purpose = self._best(self._row_owners, cosines[self._rows])
        otherwise = name + PARTLY_KNOWN * np.maximum(0, purpose - name)
        return Closeness(name, np.where(self.standard, purpose, otherwise), float(cosines.max()))

    def said_for(self, words: Iterable[str]) -> Scores:
        """The share of the words that people are known to say for each item."""
        assert self._purposes
        return self._best(self._row_owners, self._purposes.by_words(words)[self._rows])

    def in_context(self, words: str, indices: Sequence[int]) -> Scores:
        """The cosine to each item's pseudo-HTML. It is long and seldom cached, so this is the slow part."""
        items, contexts = self._scene.items, self._scene.contexts
        texts = [pseudo_html(items[index].tag, self._read[index], contexts[index]) for index in indices]
        return self._embedder.similarity(words.lower(), texts).astype(np.float64)

    @cached_property
    def _sketches(self) -> Rows:
        return self._embedder.sketches(self._names)

    def _shortlist(self, words: str) -> list[int]:
        """The names that are worth embedding, which would otherwise take most of a new screen's time."""
        if self._purposes is None or len(self._names) <= BY_WORDS + BY_PURPOSE:
            return list(range(len(self._names)))
        if words not in self._shortlists:
            cosines = self._purposes.by_meaning(self._embedder.vectors([words])[0])
            purpose = np.zeros(len(self._names))
            of_items = self._best(self._row_owners, cosines[self._rows])
            np.maximum.at(purpose, self._name_places, of_items[self._name_owners])
            sketched = cosines_to(self._sketches, self._embedder.sketches([words])[0])
            near = {*_highest(purpose, BY_PURPOSE), *_highest(sketched, BY_WORDS)}
            # A table's amounts mean nothing to words that have no number.
            skips_numbers = not re.search(r"\d", words)
            self._shortlists[words] = sorted(
                at for at in near if not (skips_numbers and _AMOUNT.fullmatch(self._names[at]))
            )
        return self._shortlists[words]

    def _best(self, owners: list[int], values: NDArray[Any]) -> Scores:
        best = np.zeros(len(self._scene.items))
        np.maximum.at(best, np.array(owners, dtype=np.intp), values)
        return best


def _highest(values: NDArray[Any], count: int) -> list[int]:
    return [int(place) for place in np.argsort(-values, kind="stable")[:count]]


def _as_meant(name: str, purposes: Purposes | None) -> str:
    return GLYPHS.get(name) or (purposes.known(name).repaired if purposes else "") or name


def _looks(item: Item, names: list[str]) -> list[str]:
    """Returns the keys of an icon's look. A guess gives one: its later names fit other looks too."""
    if item.tag != "icon" and item.element.text not in GLYPHS:
        return []
    return [look_of(name) for name in (names[:1] if item.guessed else names)]
