"""What standard controls are for: the things that people say for each, as vectors."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from deskhand.ranking.checkpoints import PURPOSES
from deskhand.ranking.lexicon import Rows, cosines_to, key_of, lexicon, plain, products, unit

NEAREST = 4  # standard captions that a name is compared through
RESEMBLED = 6  # and those that a look is
SHORTEST_REPAIRED = 6  # letters; in a shorter caption, another letter makes another word
SHARPNESS = 20.0
SHORTLIST = 48  # actions whose sayings are compared one by one


class Known(NamedTuple):
    name: str
    """The name, or the standard caption of which OCR got one letter wrong."""
    actions: NDArray[np.intp]
    """What it may be for: "Next" turns a page or skips a song."""
    likeness: Rows
    """Of the name and each of those actions' captions, in whatever language."""


class Head(NamedTuple):
    """A small network over the embedder's vectors. Each matrix has a row for each of its outputs."""

    axes: Rows
    widen: Rows
    bias: Rows
    narrow: Rows

    def __call__(self, vectors: Rows) -> Rows:
        hidden = (products(vectors, self.widen) + self.bias).clip(0)
        return unit(products(vectors, self.axes) + products(hidden, self.narrow))


class Purposes:
    def __init__(self, table: Mapping[str, Any]) -> None:
        """The table has a row an action in `captions`, `is_look`, `sketches`, `pictures` and `starts`."""
        self._sayings = np.split(table["sayings"], table["starts"][1:])  # in int8, for the memory
        self._means = unit(np.array([own.sum(0) for own in self._sayings], np.float32))
        self.head = Head(*(table[name].astype(np.float32) for name in Head._fields))
        self._unadapt = table["unadapt"].astype(np.float32)
        self._sketches, self._pictures = (unit(table[n].astype(np.float32)) for n in ("sketches", "pictures"))
        captions = [str(lines).splitlines() for lines in table["captions"]]
        self.names = [plain(caption) for own in captions for caption in own]
        """The names of all standard controls and icons, as the embedder is given them."""
        self._owners = np.repeat(np.arange(len(captions)), list(map(len, captions)))
        self._is_look, self._vectors = table["is_look"][self._owners], lexicon().vectors(self.names)
        self._long = {key_of(name): name for name in self.names if len(key_of(name)) >= SHORTEST_REPAIRED}
        self.known = lru_cache(maxsize=8192)(self._known)
        self._resembled = lru_cache(maxsize=512)(self._nearest_pictures)
        self._called: dict[str, list[int]] = {}
        for name, owner in zip(self.names, self._owners.tolist(), strict=True):
            self._called.setdefault(name, []).append(owner)

    def called(self, name: str) -> list[int]:
        """The actions that have this caption."""
        return self._called.get(name, [])

    def by_meaning(self, vector: Rows) -> Rows:
        """For each action, between the cosine to its nearest saying and that to their mean."""
        narrow = self.head(vector[None])[0]
        cosines = cosines_to(self._means, narrow)
        best = np.argsort(-cosines)[:SHORTLIST]
        sayings = [self._sayings[action] for action in best]
        each = cosines_to(unit(np.concatenate(sayings, dtype=np.float32)), narrow)
        nearest = np.maximum.reduceat(each, np.cumsum([0, *map(len, sayings[:-1])]))
        cosines[best] = (cosines[best] + nearest) / 2
        return cosines

    def for_names(self, values: Rows) -> Rows:
        """From a value for each action to one for each of `names`."""
        return values[self._owners]

    def by_words(self, sketch: Rows) -> Rows:
        """For each action, the cosine between a vector of the lexicon and that of its sayings."""
        return cosines_to(self._sketches, sketch)

    def unadapted(self, vector: Rows) -> Rows:
        """Maps a vector into the space of the embedder without our adapter, where icons' looks lie."""
        return unit(cosines_to(self._unadapt, vector))

    def picture(self, meant: Rows) -> Rows:
        """In that space, the captions of the actions that are meant most."""
        best = np.argsort(-meant)[:NEAREST]
        return unit(cosines_to(self._pictures[best].T, np.exp(SHARPNESS * (meant[best] - meant.max()))))

    def resembled(self, look: Rows) -> Known:
        """The actions whose captions an icon looks most like."""
        return self._resembled(look.astype(np.float32).tobytes())

    def _nearest_pictures(self, look: bytes) -> Known:
        cosines = cosines_to(self._pictures, np.frombuffer(look, np.float32))
        best = np.argsort(-cosines)[:RESEMBLED]
        return Known("", best.copy(), cosines[best])

    def _known(self, name: str, is_a_picture: bool) -> Known:
        key = key_of(name)
        if SHORTEST_REPAIRED <= len(key) < 30 and key not in self._long:
            near = process.extractOne(key, self._long.keys(), scorer=Levenshtein.distance, score_cutoff=1)
            name = self._long[near[0]] if near else name
        cosines = cosines_to(self._vectors, lexicon().vectors([name])[0])
        cosines[self._is_look & (not is_a_picture)] = 0
        best = np.argpartition(-cosines, NEAREST)[:NEAREST]
        return Known(name, self._owners[best], cosines[best])


@cache
def purposes() -> Purposes:
    with np.load(PURPOSES) as table:
        return Purposes(table)
