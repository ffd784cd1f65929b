"""What the span network reads. The trainer uses the same, so a change here needs new weights."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.span_tokens import MOST_WORDS, Token

Rows = NDArray[np.float32]

CUE_WORDS = 400
"""The lexicon begins with the commonest words of instructions, and each of those has a learnt vector too."""
_MOST_LABEL = 120  # characters
_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"^[^\W\d_]+$",
        r"^\d+$",
        r"\d",
        r"[^\W\d_]",
        r"^[$€£+-]?\d[\d.,]*%?$",
        r"^\S+@\S+\.\w+$",
        r"\w\.[A-Za-z]\w{0,4}$",
        r"^(https?:|www\.)|\.(com|org|net)\b",
        r"[/\\~]",
        r"^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$",
        r"^\d\d?(:\d\d|(:\d\d)?[ap]m)$",
        r"^\d+(st|nd|rd|th)$",
        r"[!#$%&*?^@]",
        r"\w[-_]\w",
        r"(?i)^(ctrl|alt|shift|cmd|super)\+|^f\d\d?$",
        r"[a-z][A-Z]",
        r"['’]s$",
        r"\s",
        r"^.{0,2}$",
        r"^.{9}",
    )
]


def words_of(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare.lower().replace("e-mail", "email"))


@lru_cache(maxsize=4096)
def _shape(text: str) -> tuple[bool, ...]:
    return (text[:1].isupper(), text.isupper(), *(bool(shape.search(text[:80])) for shape in _SHAPES))


class Lexicon:
    """Fixed word vectors, which let the network read words that no training goal had."""

    def __init__(self, words: Sequence[str], vectors: NDArray[np.int8]) -> None:
        self._places = {word: place for place, word in enumerate(words)}
        self._vectors = _unit(vectors.astype(np.float32))

    def vector(self, text: str) -> Rows:
        """Zero where no word is known."""
        places = self._known([text.lower()]) or self._known(words_of(text))
        return self._vectors[places[0]] if len(places) == 1 else _unit(self._vectors[places].sum(0))

    def read(self, tokens: Sequence[Token]) -> tuple[NDArray[np.int64], Rows, Rows]:
        """For each token: which cue word it is, its vector, and its look."""
        places = [-1 if token.quoted else self._places.get(token.text.lower(), -1) for token in tokens]
        looks = [
            (token.quoted, token.glued, place < 0, *_shape(token.text))
            for token, place in zip(tokens, places, strict=True)
        ]
        cues = [place if 0 <= place < CUE_WORDS else CUE_WORDS for place in places]
        return np.array(cues), np.array([self.vector(t.text) for t in tokens]), np.array(looks, np.float32)

    def compare(self, tokens: Sequence[Token], vectors: Rows, field: str, secret: bool) -> tuple[Rows, Rows]:
        """The field's own features, and how like its label each token is."""
        label = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", field[:_MOST_LABEL]))
        rows = self._vectors[self._known(label)]
        whole = _unit(rows.sum(0))
        stems = {_stem(word) for word in label}
        said = [stems.intersection(_stems(token.text)) for token in tokens]
        count = max(len(stems), 1)
        nearby = [len(set().union(*said[max(0, i - 2) : i + 1])) / count for i in range(len(said))]
        matches = [(vectors @ rows.T).max(1, initial=0), vectors @ whole, list(map(bool, said)), nearby]
        own = [secret, not label, len(set().union(*said)) / count, len(label) > 1]
        return np.array([*whole, *own], np.float32), np.array(matches, np.float32).T

    def _known(self, words: Sequence[str]) -> list[int]:
        places = (self._places.get(word, self._places.get(word.removesuffix("s"))) for word in words)
        return [place for place in places if place is not None]


def lengths(first: NDArray[np.int64], last: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.asarray(np.minimum(last - first, MOST_WORDS - 1))


@lru_cache(maxsize=4096)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, words_of(text)))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word)


def _unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6))
