"""The reader's network in numpy: four layers of a multilingual MiniLM, with a head for each kind of tag."""

from __future__ import annotations

import json
import math
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deskhand.language.unigram import END, START, Unigram
from deskhand_parsers.errors import ModelError

Rows = NDArray[np.float32]

VERSION = 1
LAYERS = 4
ATTENTION_HEADS = 12
HEADS = ("edge", "role", "goal", "language")
MAX_PIECES_OF_A_WORD = 6
MAX_LETTERS = 200  # of a word
_ON_ONE_THREAD = 2**18  # multiplications; OpenBLAS shares a larger product among threads


class Pieces:
    """Cuts words into the pieces that the network has vectors for."""

    def __init__(self, description: str) -> None:
        self._unigram = Unigram(*zip(*json.loads(description)["model"]["vocab"], strict=True))

    def of(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Returns a sentence's pieces, and where each word starts among them."""
        pieces, starts = [START], []
        for word in words:
            starts.append(len(pieces))
            own = self._unigram.of(word[:MAX_LETTERS]) or [END]
            half = MAX_PIECES_OF_A_WORD // 2
            pieces += own if len(own) <= MAX_PIECES_OF_A_WORD else own[:half] + own[-half:]
        return [*pieces, END], starts


def unpacked(nibbles: NDArray[np.uint8], scales: NDArray[np.float16]) -> Rows:
    """Returns vectors that were stored with four bits a number."""
    levels = np.concatenate([nibbles >> 4, nibbles & 15], axis=-1)
    return np.asarray((levels.astype(np.float32) - 7.5) * scales[:, None], np.float32)


def _products(inputs: Rows, matrix: Rows) -> Rows:
    """Multiplies block by block. BLAS's threads would gain nothing here, and spin on while others work."""
    rows = math.gcd(len(matrix), 1 << (_ON_ONE_THREAD // inputs.size // 2).bit_length())
    return (matrix.reshape(-1, rows, matrix.shape[1]) @ inputs.T).reshape(len(matrix), -1).T


class Encoder:
    def __init__(self, path: Path) -> None:
        try:
            with np.load(path, allow_pickle=False) as file:
                self._weights = dict(file)
            if (version := int(self._weights.pop("version"))) != VERSION:
                raise ValueError(f"it has version {version}, not {VERSION}")
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"Can't read {path}: {error}. Install Deskhand again.") from error
        self._pieces = Pieces(self._weights.pop("tokenizer").tobytes().decode())

    def tag(self, words: Sequence[str]) -> dict[str, Rows]:
        """Returns, for each head, the log of each tag's chance at each word."""
        pieces, starts = self._pieces.of(words)
        weights = self._weights
        states = unpacked(weights["pieces"][pieces], weights["pieces.scale"][pieces])
        states = self._normed("entry", states + weights["places.weight"][: len(pieces)])
        for layer in range(LAYERS):
            states = self._layer(f"layers.{layer}", states)
        ends = [start - 1 for start in (*starts[1:], len(pieces) - 1)]
        logits = {head: self._linear(head, states[starts] + states[ends]) for head in HEADS}
        return {head: rows - np.logaddexp.reduce(rows, 1, keepdims=True) for head, rows in logits.items()}

    def _layer(self, name: str, states: Rows) -> Rows:
        projected = self._linear(f"{name}.attention", states).reshape(len(states), 3, ATTENTION_HEADS, -1)
        queries, keys, values = projected.transpose(1, 2, 0, 3)
        scores = queries @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        attended = (shares / shares.sum(-1, keepdims=True) @ values).swapaxes(0, 1).reshape(states.shape)
        states = self._normed(f"{name}.middle", states + self._linear(f"{name}.merge", attended))
        wide = self._linear(f"{name}.widen", states)
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
        return self._normed(f"{name}.exit", states + self._linear(f"{name}.narrow", wide))

    def _linear(self, name: str, inputs: Rows) -> Rows:
        # The weights stay in int8 between calls, at a quarter of the memory.
        product = _products(inputs, self._weights[f"{name}.weight"].astype(np.float32))
        return np.asarray(product * self._weights[f"{name}.scale"] + self._weights[f"{name}.bias"])

    def _normed(self, name: str, states: Rows) -> Rows:
        standard = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + 1e-12)
        return np.asarray(standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"])
