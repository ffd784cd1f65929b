"""Scores menu paths against a request, with "none of these" as an answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile
from typing import Any

import numpy as np

from deskhand.ranking.checkpoints import ADAPTER
from deskhand.ranking.lexicon import Rows, lexicon, plain, unit
from deskhand.ranking.models import Embedder
from deskhand.ranking.path_features import SHORTLIST, Comparison, Path, Sayings, Table
from deskhand.ranking.path_words import Usage
from deskhand.ranking.request import Request
from deskhand.ranking.vetoes import contradicts

WEIGHTS = ADAPTER.with_name("paths.npz")
DOUBTED = 0.6  # what is left of a chance that can't be trusted
# Another embedder's logit is a guess: this much for each unit of likeness above the middling.
STEEPNESS, MIDDLING = 6.0, 1.2

Network = Mapping[str, Any]


def logits(network: Network, table: Any, sketches: Any, einsum: Callable[..., Any] = np.einsum) -> Any:
    """Returns a logit against "none of these" for each row of a `Table`. Training runs it in torch.

    Each word adds what it has to say by itself, so the network learns which words may go unanswered.
    """
    kinds = einsum("wi,ij->wj", sketches, network["kinds"])
    hidden = einsum("pi,ij->pj", table.whole, network["whole"]) + network["whole.bias"]
    for side in ("asked", "own"):
        words = getattr(table, f"{side}_words")
        each = einsum("pwi,ij->pwj", getattr(table, side), network[side]) + network[f"{side}.bias"]
        each = each + einsum("pwi,ij->pwj", kinds[words], network[f"{side}.kind"])
        summed = (each.clip(0) * (words > 0)[..., None]).sum(1)
        hidden = hidden + einsum("pi,ij->pj", summed, network[f"{side}.sum"])
    return einsum("pi,i->p", hidden.clip(0), network["out"])


@dataclass(frozen=True)
class PathScorer:
    sayings: Sayings
    networks: Sequence[Network]
    """Trained alike from different starts. Their chances are averaged."""

    def rank(self, request: Request, paths: Sequence[Path], embedder: Embedder) -> list[float]:
        comparison = Comparison(request, paths)
        if embedder.adapted:
            return self.chances(request, paths, comparison.table(embedder, self.sayings))
        rough = comparison.by_words()
        shortlist = np.argsort(-rough, kind="stable")[:SHORTLIST]
        alike = rough[shortlist] + embedder.similarity(
            comparison.text, [plain(paths[at][-1]) for at in shortlist]
        )
        chances = np.zeros(len(paths))
        chances[shortlist] = DOUBTED * _softmax(STEEPNESS * (alike - MIDDLING))
        return list(map(float, chances))

    def chances(self, request: Request, paths: Sequence[Path], table: Table) -> list[float]:
        sketches, chances = lexicon().vectors(table.words), np.zeros(len(paths))
        chances[table.shortlist] = np.mean(
            [_softmax(logits(net, table, sketches)) for net in self.networks], 0
        )
        for index in np.flatnonzero(chances > DOUBTED / 2).tolist():
            if contradicts(request, paths[index]):
                chances[index] *= DOUBTED
        return list(map(float, chances))


def _softmax(scores: Any) -> Rows:
    return np.asarray(np.exp(scores - np.logaddexp.reduce([0.0, *scores])))


@cache
def path_scorer() -> PathScorer:
    with np.load(WEIGHTS) as file:
        vectors, entries = (unit(file[name].astype(np.float32)) for name in ("vectors", "entries"))
        starts = takewhile(lambda start: f"{start}out" in file, (f"{number}." for number in count()))
        return PathScorer(
            Sayings(file["axes"].astype(np.float32), vectors, entries, Usage(file["keys"], file["counts"])),
            [{key.removeprefix(s): file[key] for key in file if key.startswith(s)} for s in starts],
        )
