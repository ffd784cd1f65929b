"""What is known of single words in commands: their synonyms, and the captions that people say them for."""

from __future__ import annotations

import math
import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import squashed
from deskhand.ranking.lexicon import Rows

MAX_PHRASE_LENGTH = 4
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|es|en|ez|ar|s|e|a)$")


def split(text: str) -> list[str]:
    """Returns at least one word, so that a caption of only symbols is read too."""
    return _WORD.findall(text.lower()) or [text.strip() or "-"]


@lru_cache(maxsize=16384)
def root(word: str) -> str:
    return re.sub(r"([^\d])\1$", r"\1", _ENDING.sub("", squashed(word)))


def senses(words: Sequence[str]) -> list[int]:
    """For each word, a bit for every set of synonyms that has the word or a phrase around it."""
    roots, found = tuple(map(root, words)), [0] * len(words)
    for start in range(len(roots)):
        for end in range(start + 1, min(len(roots), start + MAX_PHRASE_LENGTH) + 1):
            if bits := _synonyms().get(roots[start:end]):
                found[start:end] = [own | bits for own in found[start:end]]
    return found


def overlap(one: int, other: int) -> float:
    """From 0 to 1, how many of their senses two words share. A word of many senses tells little."""
    return (one & other).bit_count() / math.sqrt(one.bit_count() * other.bit_count() or 1)


@cache
def _synonyms() -> dict[tuple[str, ...], int]:
    table = tomllib.loads(files("deskhand.ranking").joinpath("synonyms.toml").read_text("utf-8"))
    bits: dict[tuple[str, ...], int] = {}
    for number, line in enumerate("".join(table.values()).splitlines()):
        for phrase in (tuple(map(root, split(phrase))) for phrase in line.split(",")):
            bits[phrase] = bits.get(phrase, 0) | 1 << number
    return bits


def counted(pairs: Iterable[tuple[str, str]]) -> Counter[int]:
    """Counts sayings with their captions, for a `Usage`. A word that both have stands for nothing else."""
    counts: Counter[int] = Counter()
    for saying, caption in pairs:
        said, own = ({*map(root, split(text))} for text in (saying, caption))
        counts.update([*(_key(word, "") for word in said), *(_key("", word) for word in own)])
        counts.update(_key(word, word) for word in said & own)
        counts.update(_key(word, other) for word in said - own for other in own - said)
    return counts


def _key(said: str, shown: str) -> int:
    """The pairs as text would take twenty times the memory."""
    return zlib.crc32(f"{said} {shown}".encode())


@dataclass(frozen=True)
class Usage:
    """How often a root was said, stood in a caption, or was said for another."""

    keys: NDArray[np.uint32]
    """In rising order."""
    counts: NDArray[np.uint16]

    @classmethod
    def of(cls, counts: Counter[int]) -> Usage:
        keys = sorted(counts)
        return cls(np.array(keys, np.uint32), np.array([counts[key] for key in keys], np.uint16))

    def between(self, asked: Sequence[str], own: Sequence[str]) -> tuple[Rows, Rows]:
        """For each pair, its share of the asked word's uses, and of the caption word's."""
        both = self._count(product(asked, own)).reshape(len(asked), -1)
        said, shown = self._count(product(asked, [""])), self._count(product([""], own))
        return np.sqrt(both / (1 + said)[:, None]), np.sqrt(both / (1 + shown))

    def about(self, words: Sequence[str]) -> Rows:
        """For each word, how common it is on either side, and how often the other side had it too."""
        said, shown = self._count(product(words, [""])), self._count(product([""], words))
        both = self._count((word, word) for word in words)
        return np.stack([np.log1p(said) / 4, np.log1p(shown) / 4, both / (1 + said), both / (1 + shown)], -1)

    def _count(self, pairs: Iterable[tuple[str, str]]) -> Rows:
        keys = np.array([_key(root(said), root(shown)) for said, shown in pairs], np.uint32)
        places = np.searchsorted(self.keys[:-1], keys)
        return np.asarray(self.counts[places] * (self.keys[places] == keys), np.float32)
