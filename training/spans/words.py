"""The lexicon: the base embedder's vector for each common word, made small."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deskhand.language.spans import CUE_WORDS, tokens_of, words_of
from deskhand.ranking.checkpoints import checkpoint

BASE = "sentence-transformers/all-MiniLM-L12-v2"
COMMON_WORDS = 10_000
DIMENSIONS = 80
STEPS = 2.2  # whole numbers to a standard deviation, which compress to under 4 bits each
_BATCH = 256


def common_words() -> list[str]:
    """The base model's vocabulary is in order of frequency."""
    places = _tokenizer().get_vocab()
    words = (word for word in sorted(places, key=places.get) if word.isascii() and word.isalpha())
    return list(words)[:COMMON_WORDS]


def chosen_words(goals: Iterable[str], written: str) -> list[str]:
    """The cue words first. `written` is all the text that goals are made from."""
    counts = Counter(token.text.lower() for goal in goals for token in tokens_of(goal) if not token.quoted)
    known = dict.fromkeys(
        [*".,;:!?()&/=-", "i'm", "it's", "i'd", "let's", *words_of(written), *common_words()]
    )
    cues = [word for word, _ in counts.most_common() if word in known][:CUE_WORDS]
    return list(dict.fromkeys([*cues, *known]))


def embedded(words: list[str]) -> NDArray[np.float32]:
    import torch
    import transformers

    model = transformers.AutoModel.from_pretrained(checkpoint(BASE), use_safetensors=True).eval()
    ids = [encoding.ids for encoding in _tokenizer().encode_batch(words)]
    rows = np.zeros((len(words), model.config.hidden_size), np.float32)
    for length in set(map(len, ids)):
        alike = [place for place, each in enumerate(ids) if len(each) == length]
        for start in range(0, len(alike), _BATCH):
            batch = alike[start : start + _BATCH]
            with torch.inference_mode():
                rows[batch] = model(torch.tensor([ids[i] for i in batch])).last_hidden_state.mean(1).numpy()
    return rows


def shrunk(rows: NDArray[np.float32]) -> NDArray[np.int8]:
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    rows -= rows.mean(0)
    reduced = rows @ np.linalg.eigh(rows.T @ rows)[1][:, -DIMENSIONS:]
    reduced /= np.sqrt(reduced.std(0))  # or the few largest directions would decide every cosine
    return np.asarray(np.round(reduced / reduced.std() * STEPS), np.int8)


def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(checkpoint(BASE) / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer
