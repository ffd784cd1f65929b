"""Reads a caption or a sentence for the words in words.toml, forgiving OCR's slips."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from deskhand.core.text import shapes

Words = tuple[str, ...]
Group = Literal[
    "innocent",
    "dismissing",
    "keeping",
    "cancelling",
    "standing",
    "confirming",
    "saving",
    "warnings",
    "bins",
    "looking",
    "kept",
    "ending",
    "unsaved",
    "finished",
    "pending",
]

LONG_ENTRY = 6  # letters; shorter entries are too common inside other words and among their neighbours
MAX_RUN_LENGTH = 5  # words in an entry
MAX_CHARACTERS = 600

_WORD = re.compile(r"(?:[^\W_]|[|\u0300-\u036f])+|[$€£🗑]")
_CURRENCY = r"(?:[$€£¥₹₿]|(?<![a-z])(?:usd|eur|gbp|chf|cad|aud|mxn|euros?|dollars?)(?![a-z]))"
_PRICE = re.compile(rf"{_CURRENCY}\s?\d|\d\s?{_CURRENCY}", re.IGNORECASE)


class Entries:
    def __init__(self, listing: str) -> None:
        entries = [(entry.strip(), "".join(_words(entry))) for entry in listing.split(",")]
        self._all = frozenset(letters for entry, letters in entries if "*" not in entry) - {""}
        # A stem keeps a space on the side where the word has to end.
        self._stems = [
            f"{'' if entry.startswith('*') else ' '}{letters}{'' if entry.endswith('*') else ' '}"
            for entry, letters in entries
            if "*" in entry
        ]
        self._long = sorted(entry for entry in self._all if len(entry) >= LONG_ENTRY)

    def are(self, text: str) -> bool:
        return "".join(_words(text)) in self._all

    def begin(self, text: str) -> bool:
        words = _words(text)
        return any(
            self._is_entry("".join(words[:end])) for end in range(1, min(len(words), MAX_RUN_LENGTH) + 1)
        )

    def end(self, text: str) -> bool:
        return not self._all.isdisjoint(_words(text)[-1:])

    def occur_in(self, words: Words) -> bool:
        line = f" {' '.join(words)} "
        return (
            not self._all.isdisjoint(run for _, _, run in _runs(words))
            or any(part in line for part in (*self._stems, *self._long))
            or any(self._is_entry(word) for word in words)
        )

    def glued_to(self, others: Entries, words: Words) -> bool:
        """Whether a word is one of these entries and one of the others, with the space between them lost."""
        return any(
            word[:cut] in self._all and word[cut:].removeprefix("my").removeprefix("your") in others._all
            for word in words
            for cut in range(3, min(len(word), 20))
        )

    def taken_from(self, words: Words) -> Words:
        gone = {i for start, end, run in _runs(words) if run in self._all for i in range(start, end)}
        return tuple("-" if index in gone else word for index, word in enumerate(words))

    def _is_entry(self, word: str) -> bool:
        if word in self._all:
            return True
        if len(word) < LONG_ENTRY - 1:
            return False
        return process.extractOne(word, self._long, scorer=Levenshtein.distance, score_cutoff=1) is not None


@dataclass(frozen=True)
class Danger:
    does: str
    acts: Entries
    topics: Entries
    hints: Entries
    fields: Entries
    pairs: tuple[tuple[Entries, Entries], ...]


@lru_cache(maxsize=4096)
def act_in(text: str) -> str:
    """What a control with this caption does that is risky, as in "deletes something". Otherwise ""."""
    words = group("innocent").taken_from(_words(text))
    for danger in _lexicon()[0]:
        if danger.acts.occur_in(words) or any(
            (verbs.occur_in(words) and nouns.occur_in(_words(text))) or verbs.glued_to(nouns, words)
            for verbs, nouns in danger.pairs
        ):
            return danger.does
    return ""


def is_a_noun(text: str) -> bool:
    """Whether it is one word that is risky only when read as a verb, as Deposit is."""
    words, dangers = _words(text), _lexicon()[0]
    is_listed = any(nouns.are(text) for danger in dangers for _, nouns in danger.pairs)
    return len(words) == 1 and is_listed and not any(danger.acts.occur_in(words) for danger in dangers)


def topic_in(text: str) -> str:
    """Names the risk of a sentence that a person would be agreeing to, or returns ""."""
    words = _words(text)
    return act_in(text) or next((d.does for d in _lexicon()[0] if d.topics.occur_in(words)), "")


def hint_in(text: str) -> str:
    """Names the risk of a prompt's message, where a word for money, an account or a loss is enough."""
    sentences = re.split(r"(?<=[.!])\s+", text[:MAX_CHARACTERS])
    if "?" not in text and not mentions("pending", text):
        sentences = [sentence for sentence in sentences if not mentions("finished", sentence)]
    ahead = " ".join(sentences)
    words = group("innocent").taken_from(_words(ahead))
    hinted = (danger.does for danger in _lexicon()[0] if danger.hints.occur_in(words))
    return topic_in(ahead) or price_in(ahead) or next(hinted, "")


def price_in(text: str) -> str:
    return "names a price" if _PRICE.search(text) else ""


def field_in(label: str) -> str:
    """Names the risk of sending a form that has a field with this label, or returns ""."""
    return next((danger.does for danger in _lexicon()[0] if danger.fields.occur_in(_words(label))), "")


def mentions(name: Group, text: str) -> bool:
    return group(name).occur_in(_words(text))


def group(name: Group) -> Entries:
    return _lexicon()[1][name]


@cache
def _lexicon() -> tuple[list[Danger], dict[str, Entries]]:
    data = tomllib.loads(files("deskhand.risk").joinpath("words.toml").read_text("utf-8"))
    dangers = [
        Danger(
            danger["does"],
            Entries(danger["acts"]),
            Entries(danger["topics"]),
            Entries(danger["hints"]),
            Entries(danger.get("fields", "")),
            tuple((Entries(verbs), Entries(nouns)) for verbs, nouns in danger["pairs"]),
        )
        for danger in data["danger"]
    ]
    return dangers, {name: Entries(listing) for name, listing in data["ordinary"].items()}


@lru_cache(maxsize=4096)
def _words(text: str) -> Words:
    """Splits text into words by their shapes, also where OCR lost a space."""
    spaced = re.sub(
        r"(?<=[a-z]{2})(?=[A-HJ-Z][a-z])|(?<=[^\W\d]{3})(?=\d\d|[2-9])", " ", text[:MAX_CHARACTERS]
    )
    return tuple(filter(None, map(shapes, _WORD.findall(unicodedata.normalize("NFKC", spaced).casefold()))))


@lru_cache(maxsize=64)
def _runs(words: Words) -> list[tuple[int, int, str]]:
    return [
        (start, end, "".join(words[start:end]))
        for start in range(len(words))
        for end in range(start + 1, min(len(words), start + MAX_RUN_LENGTH) + 1)
    ]
