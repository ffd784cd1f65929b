"""The span model: which of the user's own words belong in a given field.

The trainer uses the same tokens and features, so a change to them needs new weights.
"""

from __future__ import annotations

import dataclasses
import re
import unicodedata
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

import deskhand_assets
from deskhand.core.errors import BadInputError
from deskhand_parsers.errors import ModelError

MAX_WORDS = 16
MAX_SPANS = 800

_TOKEN = re.compile(
    r"""(?<![\w"'])(?:"((?:[^"\\]|\\.)*)"|'(.*?)'(?!\w)|[“„](.*?)[”“]|‘(.*?)’(?!\w)|« ?(.*?) ?»|`(.*?)`)"""
    # A mark at a word's edge may be the sentence's or the value's ("Inc.", "pa55!"), so it stands alone.
    r"""|[(,;:!?)]|\.(?![^\s.,;:!?)])|\S(?:(?![:=]["“'])\S)*?(?=[.,;:!?)]{0,6}(?:\s|$)|[:=]["“'])""",
    re.S,
)
_NEVER_LAST = frozenset(",;:(")
_NEVER_FIRST = frozenset(".,;:)")
Rows = NDArray[np.float32]

CUE_WORDS = 400
"""The lexicon begins with the commonest words of instructions, and each of those has a learnt vector too."""
_MAX_LABEL = 120  # characters
_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"^[^\W\d_]+$",
        r"^\d+$",
        r"\d",
        r"[^\W\d_]",
        r"^[$€£+-]?\d[\d.,]*%?$",
        r"^\S+@\S+\.\w+$",
        r"\w\.[A-Za-z]\w{0,4}$",
        r"^(https?:|www\.)|\.(com|org|net)\b",
        r"[/\\~]",
        r"^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$",
        r"^\d\d?(:\d\d|(:\d\d)?[ap]m)$",
        r"^\d+(st|nd|rd|th)$",
        r"[!#$%&*?^@]",
        r"\w[-_]\w",
        r"(?i)^(ctrl|alt|shift|cmd|super)\+|^f\d\d?$",
        r"[a-z][A-Z]",
        r"['’]s$",
        r"\s",
        r"^.{0,2}$",
        r"^.{9}",
    )
]
WEIGHTS = Path(deskhand_assets.__file__).with_name("spans.npz")
VERSION = 1
WORD_GAIN = 4.0  # brings a unit vector's entries near the size of the other features

Indices = NDArray[np.int64]
Role = Literal[
    "user", "password", "email", "search", "replacement", "file", "name", "number", "date", "other"
]
ROLES: tuple[Role, ...] = get_args(Role)

MAX_GOAL_LENGTH = 4000


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    quoted: bool
    """A whole quotation is one token. Its start and end leave out the quotes."""
    glued: bool
    """Whether no space comes before it."""


def tokens_of(goal: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(goal):
        group = match.lastindex or 0
        text = re.sub(r'\\(["\\])', r"\1", match[1]) if group == 1 else match[group]
        glued = bool(goal[: match.start()][-1:].strip())
        tokens.append(Token(text, *match.span(group), quoted=bool(group), glued=glued))
    return tokens


def spans_of(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """The first and last token of each. Quotations come first, and then the shortest."""
    by_words: list[list[tuple[int, int]]] = [[] for _ in range(MAX_WORDS + 1)]
    for first, opening in enumerate(tokens):
        if opening.quoted:
            by_words[0].append((first, first))
        elif opening.text not in _NEVER_FIRST:
            words = 1
            for last, token in enumerate(tokens[first : first + 2 * MAX_WORDS], first):
                words += last > first and not token.glued
                if token.quoted or words > MAX_WORDS:
                    break
                if token.text not in _NEVER_LAST:
                    by_words[words].append((first, last))
    return list(islice((span for spans in by_words for span in spans), MAX_SPANS))


def text_of(goal: str, first: Token, last: Token) -> str:
    return first.text if first.quoted else goal[first.start : last.end]


def words_of(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare.lower().replace("e-mail", "email"))


@lru_cache(maxsize=4096)
def _shape(text: str) -> tuple[bool, ...]:
    return (text[:1].isupper(), text.isupper(), *(bool(shape.search(text[:80])) for shape in _SHAPES))


class Lexicon:
    """Fixed word vectors, which let the network read words that no training goal had."""

    def __init__(self, words: Sequence[str], vectors: NDArray[np.int8]) -> None:
        self._places = {word: place for place, word in enumerate(words)}
        self._vectors = _unit(vectors.astype(np.float32))

    def vector(self, text: str) -> Rows:
        """Zero where no word is known."""
        places = self._known([text.lower()]) or self._known(words_of(text))
        return self._vectors[places[0]] if len(places) == 1 else _unit(self._vectors[places].sum(0))

    def read(self, tokens: Sequence[Token]) -> tuple[NDArray[np.int64], Rows, Rows]:
        """For each token: which cue word it is, its vector, and its look."""
        places = [-1 if token.quoted else self._places.get(token.text.lower(), -1) for token in tokens]
        looks = [
            (token.quoted, token.glued, place < 0, *_shape(token.text))
            for token, place in zip(tokens, places, strict=True)
        ]
        cues = [place if 0 <= place < CUE_WORDS else CUE_WORDS for place in places]
        return np.array(cues), np.array([self.vector(t.text) for t in tokens]), np.array(looks, np.float32)

    def compare(self, tokens: Sequence[Token], vectors: Rows, field: str, secret: bool) -> tuple[Rows, Rows]:
        """The field's own features, and how like its label each token is."""
        label = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", field[:_MAX_LABEL]))
        rows = self._vectors[self._known(label)]
        whole = _unit(rows.sum(0))
        stems = {_stem(word) for word in label}
        said = [stems.intersection(_stems(token.text)) for token in tokens]
        count = max(len(stems), 1)
        nearby = [len(set().union(*said[max(0, i - 2) : i + 1])) / count for i in range(len(said))]
        matches = [(vectors @ rows.T).max(1, initial=0), vectors @ whole, list(map(bool, said)), nearby]
        own = [secret, not label, len(set().union(*said)) / count, len(label) > 1]
        return np.array([*whole, *own], np.float32), np.array(matches, np.float32).T

    def _known(self, words: Sequence[str]) -> list[int]:
        places = (self._places.get(word, self._places.get(word.removesuffix("s"))) for word in words)
        return [place for place in places if place is not None]


def lengths(first: NDArray[np.int64], last: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.asarray(np.minimum(last - first, MAX_WORDS - 1))


@lru_cache(maxsize=4096)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, words_of(text)))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word)


def _unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6))


class SpanNetwork:
    """One recurrent layer reads the goal, and a second reads it again with a field in mind."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path, allow_pickle=False) as file:
                arrays = dict(file)
            if (version := int(arrays.pop("version"))) != VERSION:
                raise ValueError(f"it has version {version}, not {VERSION}")
            self.lexicon = Lexicon(arrays.pop("words").tobytes().decode().split("\n"), arrays.pop("vectors"))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"Can't read {path}: {error}. Install Deskhand again.") from error
        self._weights: dict[str, Rows] = {name: array.astype(np.float32) for name, array in arrays.items()}

    def read(self, cues: Indices, vectors: Rows, looks: Rows) -> Rows:
        inputs = np.hstack([self._weights["cues.weight"][cues], vectors * WORD_GAIN, looks])
        return self._both_ways("reader", inputs)

    def roles(self, states: Rows, first: Indices, last: Indices) -> Rows:
        """For each span and role, a logit against "this is no value"."""
        return self._spans("roles", states, first, last)

    def fits(self, states: Rows, field: Rows, matches: Rows, first: Indices, last: Indices) -> Rows:
        """For each span, a logit against "nothing here is for this field"."""
        wanted = np.tanh(self._linear("field", field * WORD_GAIN))
        keyed = np.tanh(self._linear("keys", states)) * wanted
        inputs = np.hstack([states, keyed, np.broadcast_to(wanted, keyed.shape), matches * WORD_GAIN])
        fits = self._spans("fits", self._both_ways("matcher", inputs), first, last)[:, 0]
        is_value = -np.logaddexp(0, -np.logaddexp.reduce(self.roles(states, first, last), axis=1))
        return np.asarray(fits + is_value)

    def _spans(self, head: str, states: Rows, first: Indices, last: Indices) -> Rows:
        inside = self._linear(f"{head}.inside", states)
        sums = inside.cumsum(0)
        hidden = (
            self._linear(f"{head}.first", states)[first]
            + self._linear(f"{head}.last", states)[last]
            + (sums[last] - sums[first] + inside[first]) / (last - first + 1)[:, None]
            + self._weights[f"{head}.lengths.weight"][lengths(first, last)]
        )
        return self._linear(f"{head}.out", np.maximum(hidden, 0))

    def _linear(self, name: str, inputs: Rows) -> Rows:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _both_ways(self, name: str, inputs: Rows) -> Rows:
        return np.hstack([self._lstm(name, "l0", inputs), self._lstm(name, "l0_reverse", inputs[::-1])[::-1]])

    def _lstm(self, name: str, way: str, inputs: Rows) -> Rows:
        entry, recurrent, *biases = (
            self._weights[f"{name}.{part}_{way}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros(recurrent.shape[1], np.float32)
        states = []
        for drive in inputs @ entry.T + sum(biases):
            gates = (drive + recurrent @ state).reshape(4, -1)
            admit, keep, _, show = 0.5 + 0.5 * np.tanh(gates / 2)
            cell = keep * cell + admit * np.tanh(gates[2])
            states.append(state := show * np.tanh(cell))
        return np.array(states)


@dataclass(frozen=True)
class ScoredSpan:
    text: str = dataclasses.field(repr=False)
    """`goal[start:end]`, less the backslash of an escape in double quotes. It may be a password."""
    start: int
    end: int
    chance: float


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

    @cached_property
    def _network(self) -> SpanNetwork:
        return SpanNetwork(self._weights)


class _Cut:
    def __init__(self, goal: str) -> None:
        if len(goal) > MAX_GOAL_LENGTH:
            raise BadInputError(f"The goal is over {MAX_GOAL_LENGTH} characters. Split it up.")
        self._goal = goal
        self.tokens = tokens_of(goal)
        self.spans = spans_of(self.tokens)

    def place(self, index: int) -> tuple[str, int, int]:
        first, last = (self.tokens[end] for end in self.spans[index])
        return text_of(self._goal, first, last), first.start, last.end
