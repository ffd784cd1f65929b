"""Trims the base model's 250,000 pieces to those that the five languages need."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

SIZE = 22_000
SPECIAL = 4
_WESTERN = re.compile(r"▁?[ -~äöüßàâçéèêîôùáíóúñãõ]*", re.I)


def trimmed(folder: Path, words: Iterable[str]) -> tuple[str, list[int]]:
    """Returns a tokenizer with the pieces of these words and the commonest others, and their old numbers."""
    description = json.loads((folder / "tokenizer.json").read_bytes())
    description |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    description["normalizer"] = {"type": "NFKC"}
    whole, pieces = Tokenizer.from_str(json.dumps(description)), description["model"]["vocab"]
    kept = {*range(SPECIAL), *(piece for word in set(words) for piece in whole.encode(word).ids)}
    western = (number for number, (text, _) in enumerate(pieces[:-1]) if _WESTERN.fullmatch(text))
    for number in sorted(western, key=lambda n: (len(pieces[n][0]) > 1, -pieces[n][1])):
        if len(kept) < SIZE:
            kept.add(number)
    description["model"]["vocab"] = [[pieces[n][0], round(pieces[n][1], 2)] for n in sorted(kept)]
    return json.dumps(description, ensure_ascii=False, separators=(",", ":")), sorted(kept)


def packed(vectors: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Returns the vectors with four bits a number, and the scale of each."""
    scales = (np.quantile(np.abs(vectors), 0.995, axis=1) / 7.5).astype(np.float16)
    levels = np.clip(np.round(vectors / np.maximum(scales, 1e-6)[:, None] + 7.5), 0, 15).astype(np.uint8)
    high, low = np.split(levels, 2, axis=1)
    return high << 4 | low, scales
