"""Fits the network to labelled sentences, for a given time."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from deskhand.language.encoder import HEADS, Pieces
from deskhand.language.reader import GOALS, LANGUAGES, PARTS, words_in
from training.reader.corpus import Line
from training.reader.network import Network
from training.reader.variants import Variants

PIECES_A_BATCH = 384
RATE = 2e-4
WARM_UP = 0.04
UNLABELLED = -100


class Example(NamedTuple):
    pieces: list[int]
    starts: list[int]
    tags: list[list[int]]
    """For each word, one for each head."""


def example(line: Line, pieces: Pieces) -> Example:
    sentence, readings = line.labels()
    tokens, words = words_in(sentence)
    outside = UNLABELLED if line.language == "other" else 0
    tags = [[outside, outside, UNLABELLED, LANGUAGES.index(line.language)] for _ in tokens]

    def within(start: int, end: int) -> list[list[int]]:
        return [own for own, t in zip(tags, tokens, strict=True) if t.start < end and start < t.end]

    for reading in readings if line.language != "other" else ():
        for at, own in enumerate(within(reading.start, reading.end)):
            own[0], own[2] = 2 if at else 1, GOALS.index(reading.goal)
        for span in reading.spans:
            for at, own in enumerate(within(span.start, span.end)):
                own[1] = 2 * PARTS.index(span.part) + (2 if at else 1)
    return Example(*pieces.of(words), tags)


class Trainer:
    def __init__(self, network: Network, pieces: Pieces, vectors: Tensor, seconds: float) -> None:
        self._network, self._pieces, self._vectors, self._seconds = network, pieces, vectors, seconds
        self._optimiser = torch.optim.AdamW(network.parameters(), RATE, (0.9, 0.98), fused=True)

    def fit(self, lines: Sequence[Line]) -> None:
        """Trains until its seconds of CPU time are spent. The pieces' vectors stay as they are."""
        self._network.train()
        began, count = time.process_time(), 0
        for batch in self._batches(lines):
            spent, count = (time.process_time() - began) / self._seconds, count + len(batch)
            if spent >= 1:
                break
            self._optimiser.param_groups[0]["lr"] = RATE * min(spent / WARM_UP, 1 - spent)
            self._optimiser.zero_grad()
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
        print(f"Trained on {count} variants of {len(lines)} sentences.", flush=True)

    def _batches(self, lines: Sequence[Line]) -> Iterator[list[Example]]:
        variants, shuffler = Variants(lines), random.Random(0)
        while True:
            examples = [example(variants.of(line), self._pieces) for line in lines]
            batches: list[list[Example]] = [[]]
            for each in sorted(examples, key=lambda each: (len(each.pieces), shuffler.random())):
                if (len(batches[-1]) + 1) * len(each.pieces) > PIECES_A_BATCH:
                    batches.append([])
                batches[-1].append(each)
            yield from shuffler.sample(batches, len(batches))

    def _loss(self, batch: Sequence[Example]) -> Tensor:
        width = len(batch[-1].pieces)
        pieces = torch.tensor([each.pieces + [-1] * (width - len(each.pieces)) for each in batch])
        starts = [row * width + at for row, each in enumerate(batch) for at in each.starts]
        ends = [
            row * width + at - 1
            for row, each in enumerate(batch)
            for at in (*each.starts[1:], len(each.pieces) - 1)
        ]
        logits = self._network(self._vectors[pieces], pieces >= 0, torch.tensor(starts), torch.tensor(ends))
        tags = torch.tensor([own for each in batch for own in each.tags])
        losses = (
            functional.cross_entropy(logits[head], tags[:, at], reduction="sum", label_smoothing=0.02)
            for at, head in enumerate(HEADS)
        )
        return sum(weight * loss for weight, loss in zip((1, 1, 1, 0.2), losses, strict=True)) / len(tags)
