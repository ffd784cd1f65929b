"""The small learnt networks that turn features into scores, and scores into a confidence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.meanings import Scores

MARGIN = 0.25
"""In logits: by how much the reranker must prefer another item to overrule the first choice."""


@dataclass(frozen=True)
class Net:
    """A linear model beside one hidden layer. Its scores are logits against "none of these", which has 0."""

    names: NDArray[np.str_]
    direct: Scores
    inner: Scores
    offsets: Scores
    outer: Scores
    bias: Scores

    def __call__(self, features: Mapping[str, Scores]) -> Scores:
        table = np.array([features[name] for name in self.names]).T
        hidden = np.tanh(table @ self.inner + self.offsets)
        return np.asarray(table @ self.direct + hidden @ self.outer + self.bias)


@dataclass(frozen=True)
class Scorer:
    first: Net
    """Scores every item by its cheap features."""
    goal: Net
    """The same where the words are a whole goal, in which much is not about the next step."""
    reranker: Net
    """Corrects the scores of a beam."""
    calibration: Net
    """The logit of the chance that the best item is right."""

    @classmethod
    def load(cls, path: Path) -> Scorer:
        with np.load(path) as file:
            return cls(*(Net(*(file[f"{n.name}.{p.name}"] for p in fields(Net))) for n in fields(cls)))

    def save(self, path: Path) -> None:
        parts = {f"{n}.{p}": array for n, net in vars(self).items() for p, array in vars(net).items()}
        np.savez_compressed(path, **parts)

    def confidence(self, scores: Scores, features: Mapping[str, Scores]) -> float:
        logit = float(self.calibration(lead_features(scores, features))[0])
        return 0.5 + 0.5 * float(np.tanh(logit / 2))


def overruled(first: Scores, second: Scores) -> Scores:
    """The second scores, unless they prefer another item only narrowly: then the two change places."""
    scores, ours, theirs = second.copy(), int(first.argmax()), int(second.argmax())
    if second[theirs] - second[ours] < MARGIN:
        scores[[ours, theirs]] = second[[theirs, ours]]
    return scores


def lead_features(scores: Scores, features: Mapping[str, Scores]) -> dict[str, Scores]:
    """How far the best item leads the others and "none of these"."""
    best = int(scores.argmax())
    rest = np.logaddexp.reduce([0.0, *np.delete(scores, best)])
    # Not "said for it": the calibration sees only new words, so it would learn to distrust familiar ones.
    names = ("purpose behind any", "standard", "name shared", "is text")
    kept = {name: features[name][[best]] for name in names}
    return kept | {"lead": np.array([scores[best] - rest]), "score": scores[[best]]}
