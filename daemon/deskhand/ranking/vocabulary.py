"""The words in which people point at controls, in five languages, as vocabulary.toml lists them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, Literal, TypeVar

from deskhand.core.text import words_of

Relation = Literal["beside", "right", "left", "above", "below", "between", "row", "column", "in", "of"]
Place = tuple[int | None, int | None]
"""Across and down: -1, 0 or 1 for the start, the middle or the end, and None where nothing was said."""

T = TypeVar("T")

LANGUAGES = ("en", "de", "es", "fr", "pt")
MAX_ENTRY_LENGTH = 4  # words
_ENDS_OF_COMPOUNDS = ("button", "icon", "field", "toggle", "tab", "menu", "slider")
_ELISION = re.compile(r"\b([ldj])['’](?=\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Kind:
    """What a word such as "button" may stand for."""

    name: str
    tags: frozenset[str]
    mistaken_for: frozenset[str]
    """What a parser may call such a control by mistake."""
    regions: frozenset[str]
    role: str


def _kind(name: str, tags: str, mistaken_for: str = "", regions: str = "", role: str = "") -> Kind:
    return Kind(
        name, frozenset(tags.split()), frozenset(mistaken_for.split()), frozenset(regions.split()), role
    )


_CONTROLS = "button icon input textarea select checkbox radio tab menuitem a slider"
_NO_ICON = "button text td a menuitem tab"

KINDS = {
    kind.name: kind
    for kind in (
        _kind("button", "button icon", "text a tab menuitem select td radio"),
        _kind("icon", "icon", _NO_ICON),
        _kind("picture", "icon", _NO_ICON, role="thumbnail"),
        _kind("arrow", "icon", _NO_ICON, role="expander"),
        _kind("cross", "icon", "button text", role="cross"),
        _kind("swatch", "icon", "button", role="swatch"),
        _kind("field", "input textarea select"),
        _kind("textarea", "textarea", "input"),
        _kind("box", "input textarea select checkbox", "radio"),
        _kind("bar", "input", "text select textarea slider"),
        _kind("dropdown", "select", "input button text"),
        _kind("toggle", "checkbox radio", "text menuitem icon"),
        _kind("radio", "radio", "checkbox text menuitem icon"),
        _kind("slider", "slider", "scrollbar"),
        _kind("scrollbar", "scrollbar", "slider"),
        _kind("tab", "tab", "text button a menuitem td"),
        _kind("menu", "menuitem select", "text button icon tab a", "menu"),
        _kind("menuitem", "menuitem", "text button a td checkbox radio"),
        _kind("link", "a", "text button td tab menuitem"),
        _kind("cell", "td", "text input"),
        _kind("item", "", f"{_CONTROLS} text td"),
        _kind("text", "text td", _CONTROLS),
        _kind("row", "td", "text menuitem a button", "row"),
        _kind("column", "td text", "button tab", role="header"),
        _kind("dialog", "", "", "dialog window"),
        _kind("toolbar", "", "", "toolbar"),
        _kind("panel", "", "text tab td", "panel form"),
        _kind("list", "", "text tab td", "panel form"),
        _kind("screen", ""),
    )
}
BUTTON, FIELD, TEXTAREA, TOGGLE = (KINDS[name] for name in ("button", "field", "textarea", "toggle"))
ARROW, TEXT, MENU, DIALOG = (KINDS[name] for name in ("arrow", "text", "menu", "dialog"))
ROW, COLUMN, SCREEN = (KINDS[name] for name in ("row", "column", "screen"))

GLYPHS = {
    glyph: name
    for name, glyphs in {
        "up arrow": "↑ ▲ ˄",
        "down arrow": "↓ ▼ ▾ ˅ ⌄",
        "left arrow": "‹ « ◀",
        "right arrow": "→ -> › » ▶",
        "←": "<-",
        "close": "✕ ✖",
        "menu": "☰ ≡",
        "more": "… ... ⋮",
    }.items()
    for glyph in glyphs.split()
}
"""Captions that are pictures, which the embedder can't read."""


class Vocabulary:
    """The words of one language, and the English ones, which people mix in. Each is kept as its `key`."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._contractions: dict[str, str] = {}
        self.key = lru_cache(maxsize=4096)(self._key)
        self._contractions = self._table("contractions", str)
        self.key.cache_clear()
        self.kinds = self._table("kinds", KINDS.__getitem__)
        self.relations: dict[str, Any] = self._table("relations", str)
        self.ordinals, self.across, self.down = (
            self._table(name, int) for name in ("ordinals", "across", "down")
        )
        self._sets = {name: frozenset(self._entries(texts)) for name, texts in _file()["words"].items()}
        leads = ("articles", "glue", "fillers", "courtesies", "endings", "pointing_verbs", "choosing_verbs")
        self.empty = frozenset().union(*(self._sets[name] for name in (*leads, "naming", "place_nouns")))
        """What says nothing of a control."""
        tables = (
            self.empty,
            self.kinds,
            self.relations,
            self.ordinals,
            self.across,
            self.down,
            self._contractions,
        )
        self.known = {word for table in tables for entry in table for word in entry.split()} - set(
            _file()["also_english"].split()
        )

    def __getitem__(self, name: str) -> frozenset[str]:
        return self._sets[name]

    def parts(self, word: str) -> list[str]:
        """Parts "l'icône", "Speichern-Knopf" and "Suchfeld" into their two words."""
        if self.key(word) in self.kinds:
            return [word]
        for cut in range(2, len(word) - 2) if self.language == "de" else ():
            kind = self.kinds.get(self.key(word[cut:]))
            if kind and (word[cut - 1] == "-" or (cut > 3 and kind.name in _ENDS_OF_COMPOUNDS)):
                return [word[:cut].rstrip("-"), word[cut:]]
        return _ELISION.sub(r"\1' ", word).split()

    def _key(self, text: str) -> str:
        return " ".join(self._contractions.get(word, word) for word in _plain(text).split())

    def _entries(self, texts: Sequence[str]) -> list[str]:
        # Only its own entries are contracted: the English "no" isn't the Portuguese one, which means "in".
        ways = (texts[0], _plain), (texts[LANGUAGES.index(self.language)], self.key)
        return [key(entry) for text, key in ways for entry in text.split(",") if entry.strip()]

    def _table(self, name: str, value: Callable[[str], T]) -> dict[str, T]:
        return {entry: value(key) for key, texts in _file()[name].items() for entry in self._entries(texts)}


def _plain(text: str) -> str:
    return " ".join(words_of(re.sub(r"(?<=\w)-(?=\w)", " ", _ELISION.sub(r"\1 ", text))))


@cache
def vocabulary(language: str = "en") -> Vocabulary:
    return Vocabulary(language)


def vocabularies_for(text: str) -> list[Vocabulary]:
    """Those that know most words of a text, or only the English one where no other knows more."""
    words = vocabulary().key(text).split()
    counts = {each: sum(word in each.known for word in words) for each in map(vocabulary, LANGUAGES)}
    best = [each for each, count in counts.items() if count == max(counts.values())]
    return best[:1] if best[0].language == "en" else best


def poles_in(words: Sequence[str]) -> frozenset[int]:
    """Numbers the pairs of opposites that the words are in. A pair's other side has the negative number."""
    return frozenset().union(*map(_poles_of, (*words, *map("".join, pairwise(words)))))


@lru_cache(maxsize=8192)
def _poles_of(word: str) -> frozenset[int]:
    return frozenset(pole for pole, pattern in _poles().items() if pattern.fullmatch(word))


@cache
def _poles() -> dict[int, re.Pattern[str]]:
    return {
        sign * number: re.compile("|".join(words.split()).replace("*", r"\w*"))
        for number, pair in enumerate(_file()["opposites"]["pairs"], 1)
        for sign, words in zip((1, -1), pair, strict=True)
    }


@cache
def _file() -> Mapping[str, Any]:
    return tomllib.loads(files("deskhand.ranking").joinpath("vocabulary.toml").read_text("utf-8"))
