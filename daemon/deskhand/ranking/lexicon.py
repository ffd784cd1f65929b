"""The word pieces that our embedder keeps, each with a small vector that no network has to read.

A text's vector is the sum of its pieces'. That is rough, but takes microseconds, and it was trained on apps'
own translations, so it knows that Ebene, calque and layer are one thing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import squashed, undecorated
from deskhand.ranking.checkpoints import LEXICON

Rows = NDArray[np.float32]

MAX_NAME = 80  # characters
MAX_TOKENS = 64
START, END, UNKNOWN = 0, 2, 3


def plain(name: str) -> str:
    """A name as the embedder and the lexicon read it. A change here needs new weights."""
    return undecorated(name)[:MAX_NAME].rstrip(".…: ").lower() or name[:MAX_NAME]


def key_of(caption: str) -> str:
    return squashed(undecorated(caption))


def encodable(text: str) -> str:
    """Replaces half a surrogate pair, which JSON can carry and a tokenizer refuses."""
    return text.encode(errors="replace").decode()


def unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9))


def cosines_to(rows: Rows, vector: Rows) -> Rows:
    """Multiplies without BLAS, whose threads would spin and slow the next model by a third."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def piece_tokenizer(vocabulary: Sequence[tuple[str, float]]) -> Any:
    """Returns the base model's tokenizer, for some of its pieces and their scores."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    tokenizer = Tokenizer(models.Unigram(list(vocabulary), UNKNOWN))
    tokenizer.normalizer = normalizers.NFKC()
    splits = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(splits)
    ends = [("<s>", START), ("</s>", END)]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


class Lexicon:
    def __init__(self) -> None:
        with np.load(LEXICON) as file:
            pieces = file["pieces"].tobytes().decode().split("\n")
            self.tokenizer = piece_tokenizer(list(zip(pieces, file["scores"].tolist(), strict=True)))
            self.rows: NDArray[np.intp] = np.cumsum(file["steps"], dtype=np.intp)
            """Where the base model has each piece."""
            self._levels, self._scales = file["levels"], file["scales"].astype(np.float32)
        self._vector = lru_cache(maxsize=8192)(self._summed)

    def vectors(self, texts: Sequence[str]) -> Rows:
        """Returns a unit vector for each text, and zeros for one without words."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, self._levels.shape[1])

    def _summed(self, text: str) -> Rows:
        ids = self.tokenizer.encode(encodable(text.lower())).ids[1:-1]
        return unit(np.einsum("i,ij->j", self._scales[ids], self._levels[ids]))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
