"""Scores operation and element together, for candidates from a DOM: what to do, where, and with what."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from deskhand.language.spans import ScoredSpan, SpanRanker, words_of
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import scene_of

Operation = Literal["CLICK", "TYPE", "SELECT"]

# Set by judgement, not fitted.
CLICKS_A_FIELD = 0.3  # the weight of clicking into a field that the task has no text for
REPEATS = 0.1  # the weight of giving a value that was given already
_UNLIKELY = 1e-6
_PAST = re.compile(r"(?:\[[^]]*])?\s*(.*?)\s*-> *([A-Z]+)(?:: ?(.*))?", re.S)
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NOT_FOR_TEXT = ("image", "file", "range", "color", "hidden")


@dataclass(frozen=True)
class Past:
    name: str
    operation: str
    value: str = field(repr=False)


@dataclass(frozen=True)
class ScoredAction:
    index: int
    """The candidate's place."""
    operation: Operation
    value: str = field(repr=False)
    score: float


def read_action(action: str) -> Past:
    """From "[textbox] From -> TYPE: Oslo". Words in any other form have no operation."""
    match = _PAST.fullmatch(action)
    return Past(*match.groups("")) if match else Past(action, "", "")


def score_actions(
    task: str,
    history: Sequence[str],
    candidates: Sequence[Listed],
    scores: Sequence[float],
    options: Mapping[int, Sequence[str]],
    spans: SpanRanker,
) -> list[ScoredAction]:
    """Best first: an element's logit plus the log of the operation's weight there. Ties keep their order.

    `options` has the entries of each drop-down, by the candidate's place.
    """
    past = [read_action(action) for action in history]
    actions = []
    for index, (candidate, item) in enumerate(zip(candidates, scene_of(candidates).items, strict=True)):
        name = item.label or candidate.text
        weights: list[tuple[Operation, str, float]] = [("CLICK", "", 1.0)]
        if entries := options.get(index):
            weights = [("SELECT", *_entry(entries, task, spans.rank(task, item.label), past, item.label))]
        elif _takes_text(candidate, item.tag):
            secret = candidate.attributes.get("type", "").lower() == "password"
            text, chance = _text(spans.rank(task, name, secret=secret), past, name, secret=secret)
            weights = [("CLICK", "", CLICKS_A_FIELD * (1 - chance)), ("TYPE", text, chance)]
        actions += [
            ScoredAction(index, operation, value, scores[index] + math.log(max(weight, _UNLIKELY)))
            for operation, value, weight in weights
        ]
    return sorted(actions, key=lambda action: -action.score)


def _takes_text(candidate: Listed, kind: str) -> bool:
    """An input with suggestions calls itself a combobox, and is still typed into."""
    attributes = candidate.attributes
    if "readonly" in attributes or attributes.get("type", "").lower() in _NOT_FOR_TEXT:
        return False
    return kind in ("input", "textarea") or (kind == "select" and candidate.tag.lower() == "input")


def _text(spans: Sequence[ScoredSpan], past: Sequence[Past], name: str, *, secret: bool) -> tuple[str, float]:
    """A password is rightly typed twice, though not into one field."""
    given = {done.value.casefold() for done in past if not secret or _is_same(done.name, name)}
    weighed = ((s.text, s.chance * (REPEATS if s.text.casefold() in given else 1)) for s in spans)
    return max(weighed, key=lambda each: each[1], default=("", 0.0))


def _entry(
    entries: Sequence[str], task: str, spans: Sequence[ScoredSpan], past: Sequence[Past], name: str
) -> tuple[str, float]:
    """The entry that the task says most fully, and above all where it speaks of this drop-down."""
    said = _terms(task)
    likely = [(_terms(span.text), span.chance) for span in spans[:5]]
    chosen = {done.value for done in past if done.operation == "SELECT" and _is_same(done.name, name)}

    def fit(entry: str) -> float:
        terms = _terms(entry)
        share = len(terms & said) / (len(terms) + 0.5)  # of two that are wholly said, the longer wins
        meant = sum(chance * len(terms & own) / max(len(terms | own), 1) for own, chance in likely)
        return (share + meant) / 2

    best = max(entries, key=fit)
    return best, (0.5 + fit(best) / 2) * (REPEATS if best in chosen else 1)


def _terms(text: str) -> set[str]:
    words = (str(_NUMBERS.index(w)) if w in _NUMBERS else w.removesuffix("s") for w in words_of(text))
    return {*words, *(number.lstrip("0") or "0" for number in re.findall(r"\d+", text))}


def _is_same(one: str, other: str) -> bool:
    return _terms(one) == _terms(other)
