"""The word pieces that our embedder keeps, each with a small vector that no network has to read.

A text's vector is the sum of its pieces'. That is rough, but takes microseconds, and it was trained on apps'
own translations, so it knows that Ebene, calque and layer are one thing.
"""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import squashed, undecorated
from deskhand.ranking.checkpoints import LEXICON

Rows = NDArray[np.float32]

MAX_NAME = 80  # characters
MAX_CHARACTERS, MAX_TOKENS = 600, 64
START, END, UNKNOWN = 0, 2, 3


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


class Pieces:
    """Cuts text into the likeliest pieces, as the base model's unigram tokenizer does.

    That library would keep 40 MB for these pieces, where this keeps 5.
    """

    def __init__(self, texts: Sequence[str], scores: Sequence[float]) -> None:
        self._places, self._scores = {text: place for place, text in enumerate(texts)}, array("f", scores)
        self._longest, self._unknown = max(map(len, texts)), min(scores) - 10
        self._word = lru_cache(maxsize=4096)(self._cut)

    def of(self, text: str) -> list[int]:
        """The numbers of a text's pieces, in lower case, between START and END."""
        words = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS].lower()).split()
        return [START, *[piece for word in words for piece in self._word(f"▁{word}")][: MAX_TOKENS - 2], END]

    def _cut(self, word: str) -> tuple[int, ...]:
        best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
        for end in range(1, len(word) + 1):
            score, before = best[-1]
            # A run of unknown characters is one piece.
            ways = [(score + self._unknown, before if before[-1:] == (UNKNOWN,) else (*before, UNKNOWN))]
            for start in range(max(0, end - self._longest), end):
                if (piece := self._places.get(word[start:end], 0)) > UNKNOWN:
                    ways.append((best[start][0] + self._scores[piece], (*best[start][1], piece)))
            best.append(max(ways, key=lambda way: way[0]))
        return best[-1][1]


class Lexicon:
    def __init__(self) -> None:
        with np.load(LEXICON) as file:
            self.pieces = Pieces(file["pieces"].tobytes().decode().split("\n"), file["scores"].tolist())
            self.rows: NDArray[np.intp] = np.cumsum(file["steps"], dtype=np.intp)
            """Where the base model has each piece."""
            self._levels, self._scales = file["levels"], file["scales"].astype(np.float32)
        self._vector = lru_cache(maxsize=8192)(self._summed)

    def vectors(self, texts: Sequence[str]) -> Rows:
        """Returns a unit vector for each text, and zeros for one without words."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, self._levels.shape[1])

    def _summed(self, text: str) -> Rows:
        ids = self.pieces.of(text)[1:-1]
        return unit(np.einsum("i,ij->j", self._scales[ids], self._levels[ids]))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
