"""The word pieces that our embedder keeps, each with a small vector that no network has to read.

A text's vector is the sum of its pieces'. That is rough, but takes microseconds, and it was trained on apps'
own translations, so it knows that Ebene, calque and layer are one thing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import squashed, undecorated
from deskhand.language.unigram import END, START, Unigram
from deskhand.ranking.checkpoints import LEXICON

Rows = NDArray[np.float32]

MAX_NAME = 80  # characters
MAX_CHARACTERS, MAX_TOKENS = 600, 64


def plain(name: str) -> str:
    """A name as the embedder and the lexicon read it. A change here needs new weights."""
    return undecorated(name)[:MAX_NAME].rstrip(".…: ").lower() or name[:MAX_NAME]


def key_of(caption: str) -> str:
    return squashed(undecorated(caption))


def unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9))


def cosines_to(rows: Rows, vector: Rows) -> Rows:
    """Multiplies without BLAS, whose threads would spin and slow the next model by a third."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def products(rows: Rows, others: Rows) -> Rows:
    """Of each row with each of the others, also without BLAS."""
    return np.asarray(np.einsum("ij,kj->ik", rows, others))


def tokens_of(text: str, pieces: Unigram) -> list[int]:
    """The numbers of a text's pieces, in lower case, between START and END."""
    return [START, *pieces.of(text[:MAX_CHARACTERS].lower())[: MAX_TOKENS - 2], END]


class Lexicon:
    def __init__(self) -> None:
        with np.load(LEXICON) as file:
            self._pieces = Unigram.read(file)
            self.rows: NDArray[np.intp] = np.cumsum(file["steps"], dtype=np.intp)
            """Where the base model has each piece."""
            self._levels, self._scales = file["levels"], file["scales"].astype(np.float32)
        self._vector = lru_cache(maxsize=8192)(self._summed)

    def tokens(self, text: str) -> list[int]:
        return tokens_of(text, self._pieces)

    def vectors(self, texts: Sequence[str]) -> Rows:
        """Returns a unit vector for each text, and zeros for one without words."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, self._levels.shape[1])

    def _summed(self, text: str) -> Rows:
        ids = self.tokens(text)[1:-1]
        return unit(np.einsum("i,ij->j", self._scales[ids], self._levels[ids]))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
