"""The learnt reader: cuts a sentence into clauses, and gives each its goal and its spans, in one pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

import deskhand_assets
from deskhand.core.errors import BadInputError
from deskhand.language.clauses import BLANK, Clause
from deskhand.language.encoder import Encoder, Rows
from deskhand.language.goals import Goal, Language
from deskhand.language.spans import Token, tokens_of

WEIGHTS = Path(deskhand_assets.__file__).with_name("reader.npz")
MAX_WORDS = 80
Part = Literal["target", "value", "secret", "old", "new", "place", "order", "amount"]
PARTS: tuple[Part, ...] = get_args(Part)
GOALS: tuple[Goal, ...] = get_args(Goal)
LANGUAGES: tuple[Language, ...] = get_args(Language)
_ARTICLES = frozenset(("the", "a", "an", "my", "die", "das", "den", "el", "la", "le", "o"))
"""A span that has only one of these lacks its noun."""
_NEVER_CUT = frozenset(
    f"{link} {rest}"
    for link in ("in", "into", "on", "to", "at")
    for rest in ("here", "there", "the", "this", "my")
)
"""A span that ends between two such words has taken the first of them from the place that follows."""
_ALIKE: tuple[tuple[Goal, ...], ...] = (
    *(("type", "set", "write"), ("choose", "select"), ("open", "launch", "switch_to"), ("save_as", "export")),
)
_OPPOSITES: tuple[tuple[Goal, Goal], ...] = (
    *(("on", "off"), ("undo", "redo"), ("cut", "copy"), ("move", "copy_to"), ("sort_up", "sort_down")),
    *(("zoom_in", "zoom_out"), ("top", "bottom"), ("back", "forward"), ("maximize", "minimize")),
    *(("tile_left", "tile_right"), ("caret_before", "caret_after"), ("submit", "dismiss")),
    *(("next_tab", "previous_tab"), ("close_tab", "close_window")),
)


@dataclass(frozen=True)
class Span:
    part: Part
    start: int
    end: int
    chance: float = 1.0
    """That of the least certain word in it or beside it."""


@dataclass(frozen=True)
class Reading:
    """One clause. Its places count characters of the whole sentence."""

    goal: Goal
    start: int
    end: int
    spans: tuple[Span, ...] = ()
    chance: float = 1.0
    """Of the goal."""


def words_in(sentence: Clause) -> tuple[list[Token], list[str]]:
    """Returns the tokens, and what the network is shown of each. It never sees into a quotation."""
    tokens = tokens_of(sentence.outline)
    return tokens, ['"x"' if token.quoted or BLANK in token.text else token.text for token in tokens]


class Reader:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        # The prompt, the daemon and the planner each read the same words.
        self._tag = lru_cache(maxsize=8)(Encoder(weights).tag)

    def read(self, sentence: Clause) -> tuple[list[Reading], Language]:
        """Returns the clauses, of which there is at least one. Courtesies and joining words are in none."""
        tokens, words = words_in(sentence)
        if len(words) > MAX_WORDS:
            raise BadInputError(
                f"A part of the task has over {MAX_WORDS} words.",
                fix='Put long text in quotes, and "then" between the parts.',
            )
        # After a full stop, a capital is no sign of a caption.
        words = [w.lower() if at and words[at - 1] == "." else w for at, w in enumerate(words)]
        tags = self._tag(tuple(words))
        readings = []
        for _, first, end in list(_runs(tags["edge"])) or [(0, 0, len(words))]:
            goals = np.exp(tags["goal"][first:end]).mean(0)
            spans = tuple(_spans(tags["role"][first:end], tokens[first:end]))
            place = tokens[first].start, tokens[end - 1].end
            readings.append(Reading(GOALS[goals.argmax()], *place, spans, _sureness(goals)))
        return readings, LANGUAGES[tags["language"].sum(0).argmax()]


def _spans(roles: Rows, tokens: Sequence[Token]) -> Iterator[Span]:
    for kind, first, end in _runs(roles):
        inside = np.exp(roles[:, 2 * kind + 1 : 2 * kind + 3])
        beside = [1 - inside[at].sum() for at in (first - 1, end) if 0 <= at < len(tokens)]
        chance = min(*inside[first:end].sum(1), *beside, 1)
        if PARTS[kind] in ("target", "place") and end == first + 1 and tokens[first].text in _ARTICLES:
            end = min(end + 1, len(tokens))
        if end > first + 1 and " ".join(token.text for token in tokens[end - 1 : end + 1]) in _NEVER_CUT:
            end -= 1
        yield Span(PARTS[kind], tokens[first].start, tokens[end - 1].end, float(chance))


def _sureness(goals: Rows) -> float:
    """Returns the chance of the best goal and its like, less twice that of its harmful opposite."""
    best = GOALS[goals.argmax()]
    opposites = (other for pair in _OPPOSITES if best in pair for other in pair if other != best)
    alike = next((kin for kin in _ALIKE if best in kin), (best,))
    return float(
        sum(goals[GOALS.index(goal)] for goal in alike)
        - 2 * sum(goals[GOALS.index(other)] for other in opposites)
    )


@cache
def shipped_reader() -> Reader:
    return Reader()


def _runs(scores: Rows) -> Iterator[tuple[int, int, int]]:
    """Yields the kind, first word and end of each run. Tag 0 is outside, 2k+1 begins kind k, 2k+2 goes on."""
    tags = _best_path(scores)
    for first, tag in enumerate(tags):
        if tag % 2:
            end = next((at for at in range(first + 1, len(tags)) if tags[at] != tag + 1), len(tags))
            yield tag // 2, first, end


def _best_path(scores: Rows) -> Sequence[int]:
    """Returns the likeliest tags in which no run goes on that hasn't begun."""
    tags = np.arange(scores.shape[1])
    before, goes_on = tags[:, None], (tags > 0) & (tags % 2 == 0)
    barred = np.where(goes_on & (before != tags) & (before != tags - 1), -np.inf, 0)
    best, ways = barred[0] + scores[0], []
    for row in scores[1:]:
        totals = best[:, None] + barred
        ways.append(totals.argmax(0))
        best = totals.max(0) + row
    path = [int(best.argmax())]
    for way in reversed(ways):
        path.append(int(way[path[-1]]))
    return path[::-1]
