"""Cuts words into the likeliest pieces, as the unigram tokenizer of our base model does.

The library would keep 40 MB for the ranker's pieces, where this keeps 5.
"""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

START, END, UNKNOWN = 0, 2, 3


class Unigram:
    def __init__(self, texts: Sequence[str], scores: Sequence[float]) -> None:
        self._places, self._scores = {text: place for place, text in enumerate(texts)}, array("f", scores)
        self._longest, self._unknown = max(map(len, texts)), min(scores) - 10
        self._word = lru_cache(maxsize=4096)(self._cut)

    @classmethod
    def read(cls, arrays: Mapping[str, Any]) -> Unigram:
        return cls(arrays["pieces"].tobytes().decode().split("\n"), arrays["scores"].tolist())

    def arrays(self) -> dict[str, Any]:
        """What `read` takes."""
        spelt = np.frombuffer("\n".join(self._places).encode(), np.uint8)
        return {"pieces": spelt, "scores": np.array(self._scores, np.float16)}

    def of(self, text: str) -> list[int]:
        """The numbers of a text's pieces."""
        words = unicodedata.normalize("NFKC", text).split()
        return [piece for word in words for piece in self._word(f"▁{word}")]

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
