"""Makes the scorer's tables and sayings, and fits its networks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from deskhand.engine.store.menus import MenuPath
from deskhand.ranking.lexicon import Rows, lexicon, unit
from deskhand.ranking.models import Embedder
from deskhand.ranking.path_features import Comparison, Sayings, Table, sketch
from deskhand.ranking.path_words import Usage, counted
from deskhand.ranking.paths import Network, PathScorer, logits
from deskhand.ranking.request import Request
from training.paths.corpus import Case
from training.ranker.actions import written_actions

AXES, LEVELS = 128, 15  # of a stored saying; so few levels halve the file
KINDS, WORD_WIDTH, WIDTH = 6, 16, 32
BATCH, EPOCHS, RATE, DECAY = 32, 5, 0.01, 0.3
CHANGED = 0.3  # the weight of a changed case, in which a sibling may do as well as the missing answer


@dataclass(frozen=True)
class Example:
    case: Case
    paths: list[MenuPath]
    table: Table
    is_written: bool


def sayings_of(cases: Sequence[Case], embedder: Embedder) -> Sayings:
    answered = [case for case in cases if case.right]
    vectors = embedder.vectors([case.words.lower() for case in answered])
    axes = np.linalg.eigh(vectors.T @ vectors)[1].T[-AXES:]
    entries = np.array([sketch(min(case.right)) for case in answered])
    return Sayings(axes, unit(vectors @ axes.T), entries, Usage.of(_standard_counts() + _counts(cases)))


def _standard_counts() -> Counter[int]:
    return counted((saying, action.captions[0]) for action in written_actions() for saying in action.sayings)


def _counts(cases: Sequence[Case]) -> Counter[int]:
    """An entry of a submenu is counted with that menu's name, since Left alone says little."""
    paths = [(case.words, min(case.right)) for case in cases if case.right]
    return counted((words, " ".join(path[1:][-2:] or path)) for words, path in paths)


def examples_of(cases: Sequence[Case], embedder: Embedder, sayings: Sayings) -> list[Example]:
    """No request recalls a saying of its own app, so that the networks learn how far other apps' help."""
    random, examples, counts = Random(0), [], _standard_counts() + _counts(cases)
    for family in dict.fromkeys(case.family for case in cases):
        others = np.array([case.family != family for case in cases if case.right])
        own = [case for case in cases if case.family == family]
        usage = Usage.of(counts - _counts(own))
        known = Sayings(sayings.axes, sayings.vectors[others], sayings.entries[others], usage)
        for case in own:
            for each in [case, _changed(case, random)] if case.right else [case]:
                if paths := each.ranked:
                    table = Comparison(Request(each.words), paths).table(embedder, known)
                    examples.append(Example(each, paths, table, each is case))
    return examples


def _changed(case: Case, random: Random) -> Case:
    """Takes the answer away, or leaves one menu, as when a search has opened only that."""
    title = random.choice([case.paths[0], min(case.right), random.choice(case.paths)])[0]
    if random.random() < 0.5 or len(case.paths[0]) == 1:
        return case.without_its_answer()
    paths = tuple(path for path in case.paths if path[0] == title)
    return replace(case, paths=paths, right=case.right.intersection(paths))


class Tensors:
    """Examples in arrays of one size."""

    def __init__(self, examples: Sequence[Example]) -> None:
        known = {"": 0}
        places = [np.array([known.setdefault(word, len(known)) for word in e.table.words]) for e in examples]
        self._sketches = torch.tensor(lexicon().vectors(list(known)))
        columns = {name: [getattr(e.table, name) for e in examples] for name in ("asked", "own", "whole")}
        for name in ("asked_words", "own_words"):
            columns[name] = [at[getattr(e.table, name)] for at, e in zip(places, examples, strict=True)]
        self._columns = {name: _joined(arrays) for name, arrays in columns.items()}
        self._right = _joined(
            [np.array([e.paths[at] in e.case.right for at in e.table.shortlist]) for e in examples]
        )
        self._weights = torch.tensor([1.0 if example.is_written else CHANGED for example in examples])
        self._lengths = [example.table.asked.shape[1] for example in examples]

    def fit(self, chosen: Sequence[int], seed: int) -> Network:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        random, sizes = (
            Random(seed),
            {name: self._columns[name].shape[-1] for name in ("asked", "own", "whole")},
        )
        shapes = {
            "kinds": (self._sketches.shape[1], KINDS),
            "whole": (sizes["whole"], WIDTH),
            "out": (WIDTH,),
        }
        shapes["whole.bias"] = (WIDTH,)
        for side in ("asked", "own"):
            shapes |= {side: (sizes[side], WORD_WIDTH), f"{side}.bias": (WORD_WIDTH,)}
            shapes |= {f"{side}.kind": (KINDS, WORD_WIDTH), f"{side}.sum": (WORD_WIDTH, WIDTH)}
        network = {name: (0.15 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
        optimiser = torch.optim.AdamW(network.values(), RATE, weight_decay=DECAY, fused=True)
        order = [at for _ in range(EPOCHS) for at in random.sample(chosen, len(chosen))]
        for start in range(0, len(order), BATCH):
            optimiser.param_groups[0]["lr"] = RATE * min((1 + start / BATCH) / 20, 1 - start / len(order))
            self._loss(network, order[start : start + BATCH]).backward()
            optimiser.step()
            optimiser.zero_grad()
        return {name: weights.detach().numpy() for name, weights in network.items()}

    def _loss(self, network: Network, batch: list[int]) -> Any:
        """The odds of the right paths, or of "none of these", against those of all."""
        table = SimpleNamespace(**{name: rows[batch].flatten(0, 1) for name, rows in self._columns.items()})
        longest = max(self._lengths[at] for at in batch)
        table.asked, table.asked_words = table.asked[:, :longest], table.asked_words[:, :longest]
        scores = logits(network, table, self._sketches, torch.einsum).view(len(batch), -1)
        odds, right = (
            scores.clamp(-30, 30).exp() * (table.own_words[:, 0] > 0).view_as(scores),
            self._right[batch],
        )
        chances = ((odds * right).sum(1) + ~right.any(1)) / (1 + odds.sum(1))
        return -(chances.log() * self._weights[batch]).mean()


def _joined(arrays: Sequence[Any]) -> Any:
    joined = np.zeros((len(arrays), *np.max([array.shape for array in arrays], 0)), arrays[0].dtype)
    for row, array in zip(joined, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(joined)


def save(scorer: PathScorer, path: Path) -> None:
    axes, vectors, entries, usage = scorer.sayings
    arrays = {
        f"{n}.{name}": each for n, network in enumerate(scorer.networks) for name, each in network.items()
    }
    arrays |= vars(usage)
    np.savez_compressed(
        path, axes=axes.astype(np.float16), vectors=_rounded(vectors), entries=_rounded(entries), **arrays
    )


def _rounded(rows: Rows) -> Any:
    return np.rint(LEVELS * rows / np.abs(rows).max(1, keepdims=True)).astype(np.int8)
