"""The text space that looks are learnt in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 128


class Texts:
    """Unit vectors of phrases, by the unadapted embedder. They are kept in the work folder."""

    def __init__(self, work: Path) -> None:
        self._path = work / "texts.npz"
        self._known: dict[str, NDArray[np.float16]] = {}
        if self._path.exists():
            with np.load(self._path) as file:
                self._known = dict(zip(file["texts"].tolist(), file["vectors"], strict=True))

    def vectors(self, texts: Iterable[str]) -> NDArray[np.float32]:
        wanted = list(texts)
        if new := sorted(set(wanted) - self._known.keys()):
            self._known |= _embedded(new)
            np.savez(self._path, texts=list(self._known), vectors=list(self._known.values()))
        return np.array([self._known[text] for text in wanted], np.float32)


@cache
def _embedder() -> tuple[Any, Any]:
    return AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER).eval()


def _embedded(texts: Sequence[str]) -> dict[str, NDArray[np.float16]]:
    """Texts of one length go together, so nothing is padded."""
    tokenizer, model = _embedder()
    tokens = dict(
        zip(texts, tokenizer(list(texts), truncation=True, max_length=32)["input_ids"], strict=True)
    )
    vectors: dict[str, NDArray[np.float16]] = {}
    for _, group in groupby(
        sorted(texts, key=lambda text: len(tokens[text])), lambda text: len(tokens[text])
    ):
        alike = list(group)
        with torch.inference_mode():
            batches = torch.tensor([tokens[text] for text in alike]).split(BATCH)
            means = torch.cat([model(batch).last_hidden_state.mean(1) for batch in batches])
        vectors.update(zip(alike, torch.nn.functional.normalize(means).half().numpy(), strict=True))
    return vectors
