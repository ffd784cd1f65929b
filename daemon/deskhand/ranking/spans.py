"""The span ranker: which of the user's own words are to be typed, and into which field?"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from deskhand.errors import BadInputError
from deskhand.ranking.span_network import WEIGHTS, SpanNetwork
from deskhand.ranking.span_tokens import spans_of, text_of, tokens_of

Role = Literal[
    "user", "password", "email", "search", "replacement", "file", "name", "number", "date", "other"
]
ROLES: tuple[Role, ...] = get_args(Role)

LONGEST_GOAL = 4000
LIKELY = 0.35  # under a half, since two ways to cut one value share its chance


@dataclass(frozen=True)
class ScoredSpan:
    text: str = dataclasses.field(repr=False)
    """`goal[start:end]`, less the backslash of an escape in double quotes. It may be a password."""
    start: int
    end: int
    chance: float


@dataclass(frozen=True)
class Value(ScoredSpan):
    role: Role


class SpanRanker:
    """Reads its weights when first asked."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights

    def rank(self, goal: str, field: str, *, secret: bool = False) -> list[ScoredSpan]:
        """Best first. What the chances lack of 1 is the chance that nothing in the goal is for this field.

        `field` is its label or placeholder, if any. `secret` says that it is a password field.
        """
        cut, network = _Cut(goal), self._network
        if not cut.spans:
            return []
        cues, vectors, looks = network.lexicon.read(cut.tokens)
        own, matches = network.lexicon.compare(cut.tokens, vectors, field, secret)
        logits = network.fits(network.read(cues, vectors, looks), own, matches, *np.array(cut.spans).T)
        chances = np.exp(logits - np.logaddexp.reduce(logits, initial=0))
        order = map(int, np.argsort(-logits, kind="stable"))
        return [ScoredSpan(*cut.place(index), float(chances[index])) for index in order]

    def values(self, goal: str) -> list[Value]:
        """The texts that the goal gives to be typed, in its order. They don't overlap."""
        cut, network = _Cut(goal), self._network
        if not cut.spans:
            return []
        logits = network.roles(network.read(*network.lexicon.read(cut.tokens)), *np.array(cut.spans).T)
        chances = 0.5 + 0.5 * np.tanh(np.logaddexp.reduce(logits, axis=1) / 2)
        values: list[Value] = []
        for index in sorted(map(int, np.flatnonzero(chances >= LIKELY)), key=lambda index: -chances[index]):
            value = Value(*cut.place(index), float(chances[index]), ROLES[logits[index].argmax()])
            if all(value.end <= other.start or other.end <= value.start for other in values):
                values.append(value)
        return sorted(values, key=lambda value: value.start)

    @cached_property
    def _network(self) -> SpanNetwork:
        return SpanNetwork(self._weights)


class _Cut:
    def __init__(self, goal: str) -> None:
        if len(goal) > LONGEST_GOAL:
            raise BadInputError(f"The goal is over {LONGEST_GOAL} characters. Split it up.")
        self._goal = goal
        self.tokens = tokens_of(goal)
        self.spans = spans_of(self.tokens)

    def place(self, index: int) -> tuple[str, int, int]:
        first, last = (self.tokens[end] for end in self.spans[index])
        return text_of(self._goal, first, last), first.start, last.end
