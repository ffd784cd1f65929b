"""Chooses which of the base model's 250,000 word pieces to keep, and trains a small vector for each."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch.nn import functional

from deskhand.language.unigram import UNKNOWN, Unigram
from deskhand.ranking.checkpoints import BASE, checkpoint
from deskhand.ranking.lexicon import tokens_of
from training.ranker.actions import Action
from training.ranker.app_texts import unpacked
from training.ranker.lessons import Group, Lessons, batches, by_the_clock, held_out_accuracy, listwise_loss

WORD_LISTS = "wamerican wngerman wspanish wfrench wbrazilian"
SPECIAL = 4  # the first pieces: start, padding, end and unknown
MIN_USES = 3
DIMENSIONS = 128
LEVELS = 7  # on each side of zero, which compress to under 4 bits
RATES = 2e-3, 0.25  # of the projection and of the changes
BATCH = 512
SHARPNESS = 12.0
DROPPED = 0.08  # of the pieces of a text
# How many of the commonest pieces of each kind are kept, whether or not an app uses them.
COMMONEST = {
    r"▁?[\u4e00-\u9fff]": 4500,
    r"[\u4e00-\u9fff]{2,}": 4000,
    r"[\u3040-\u30ff]+": 800,
    r"▁?[\u0400-\u04ff]+": 2000,
    r"▁?[a-z]+": 5000,
    r"▁?[\d\W]+": 1200,
    r"[\x21-\u052f\u2000-\u2bff\u3000-\u30ff]": 2000,
}


def chosen_pieces(texts: Iterable[str], work: Path) -> list[int]:
    """The pieces that the texts use, whole words of the five languages, and the commonest of each script."""
    vocabulary = _vocabulary()
    reader = Tokenizer.from_file(str(checkpoint(BASE) / "tokenizer.json"))
    reader.no_padding()
    words = Counter(word for text in texts for word in text.lower().split())
    uses: Counter[int] = Counter()
    for count, encoding in zip(words.values(), reader.encode_batch_fast(list(words)), strict=True):
        uses.update(dict.fromkeys(encoding.ids, count))
    lists = (unpacked(WORD_LISTS, work / "apps" / "word-lists") / "usr/share/dict").iterdir()
    known = {f"▁{word}" for path in lists for word in path.read_text("utf-8", "ignore").lower().split()}
    by_score = sorted(range(len(vocabulary)), key=lambda piece: -vocabulary[piece][1])
    kept = {piece for piece in by_score if vocabulary[piece][0] in known or uses[piece] >= MIN_USES}
    for kind, count in COMMONEST.items():
        pattern = re.compile(kind)
        alike = (p for p in by_score if pattern.fullmatch(text := vocabulary[p][0]) and text == text.lower())
        kept.update(list(alike)[:count])
    return sorted(kept | set(range(SPECIAL)))


class Bags:
    """Each piece's vector is a projection of the base model's, plus a change of its own."""

    def __init__(self, pieces: Sequence[int]) -> None:
        with safe_open(checkpoint(BASE) / "model.safetensors", "pt") as file:
            words = file.get_tensor("embeddings.word_embeddings.weight")[list(pieces)]
        self._words = (words - words.mean(0)) / words.std()
        axes = torch.linalg.eigh(self._words.T @ self._words)[1][:, -DIMENSIONS:]
        self.projection = (0.5 * axes).contiguous().requires_grad_()
        self.changes = torch.zeros(len(pieces), DIMENSIONS, requires_grad=True)
        self.dropped = DROPPED
        cutter = _cutter(pieces)
        self._ids = cache(lambda text: tokens_of(text, cutter)[1:-1])

    def __call__(self, texts: Sequence[str]) -> Any:
        ids = [self._ids(text) for text in texts]
        used, places = torch.tensor([piece for own in ids for piece in own]).unique(return_inverse=True)
        table = self._words[used] @ self.projection + functional.embedding(used, self.changes, sparse=True)
        starts = torch.tensor([0, *accumulate(map(len, ids[:-1]))])
        weights = (torch.rand(len(places)) >= self.dropped) + 1e-3
        sums = functional.embedding_bag(places, table, starts, mode="sum", per_sample_weights=weights)
        return functional.normalize(sums)

    def table(self) -> Any:
        table = (self._words @ self.projection + self.changes).detach().numpy()
        table[UNKNOWN] = 0
        return table


def train_lexicon(
    pieces: Sequence[int], actions: Sequence[Action], lessons: Lessons, minutes: float, output: Path
) -> None:
    bags = Bags(pieces)
    optimisers = torch.optim.Adam([bags.projection]), torch.optim.Adagrad([bags.changes])
    for batch, left in by_the_clock(_batches(lessons), minutes):
        listwise_loss(bags, batch, SHARPNESS).backward()
        for optimiser, rate in zip(optimisers, RATES, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(1, 2 * left)
            optimiser.step()
            optimiser.zero_grad()
    _save(pieces, bags.table(), output)
    bags.dropped = 0
    print(f"Lexicon: {held_out_accuracy(bags, actions)}", flush=True)


def _batches(lessons: Lessons) -> Iterator[Group]:
    random = lessons.random
    while True:
        groups = [*lessons.captions(5), *lessons.captions(3, min_apps=2), *lessons.help_texts(30)]
        yield from batches([*groups, *lessons.sayings(), *lessons.sayings()], BATCH, random)


def _save(pieces: Sequence[int], table: Any, output: Path) -> None:
    scales = np.abs(table).max(1).clip(1e-4) / LEVELS
    np.savez_compressed(
        output,
        **_cutter(pieces).arrays(),
        steps=np.diff(pieces, prepend=0).astype(np.uint16),
        levels=np.rint(table / scales[:, None]).astype(np.int8),
        scales=scales.astype(np.float16),
    )


def _cutter(pieces: Sequence[int]) -> Unigram:
    return Unigram(*zip(*(_vocabulary()[piece] for piece in pieces), strict=True))


@cache
def _vocabulary() -> list[tuple[str, float]]:
    tokenizer = json.loads((checkpoint(BASE) / "tokenizer.json").read_bytes())
    return [(text, score) for text, score in tokenizer["model"]["vocab"]]
