"""Which scripts can be read from pixels, and the second reader, for Cyrillic and Greek.

RapidOCR's recogniser knows no Cyrillic and no Greek accents, and would give Latin look-alikes. A small
network reads the quick look's inner shapes again: it spells those scripts, and marks others as unreadable.
"""

from __future__ import annotations

import re
import string
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNREADABLE = "\ufffd"
"""Stands in a reading for a word in a script that can't be read."""
OTHER = "□"
"""The second reader's answer for symbols and East Asian text, which are left to the first."""
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџѓќѕ"
_GREEK = "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ"
_LATIN = string.ascii_lowercase + "àáâäçèéêëíîïñóôöúüýčěřšžąęłńśżığş"
_LETTERS = "".join(dict.fromkeys(_LATIN + _CYRILLIC + _GREEK + (_LATIN + _CYRILLIC + _GREEK).upper()))
ALPHABET = f" {UNREADABLE}{OTHER}{string.digits}{string.punctuation}№«»—€°ßςΐ{_LETTERS}"
"""The second reader's characters, after CTC's blank. A change needs new weights."""

_ALPHABETS = ("Latin", "Cyrillic", "Greek")
_TWINS = (
    "AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YΥ ZΖ ËЁ ÏЇΪ "
    "aа cс eе iі jј oоο pр sѕ vν xх yу ëё ïї óό ГΓ ПΠ ФΦ кκ"
)
"""Letters of different scripts that are drawn alike. Only the rest of the word tells which is meant."""
_LIKE_LATIN = "".join(twins for twins in _TWINS.split() if twins[0] in _LATIN + _LATIN.upper())
_SURE = 0.8
_LIKE_THE_LINE = 3.0
"""In log odds: how much likelier a word is to be in the script of the rest of its line."""
READABLE = ("", "Latin", "Cyrillic", "Greek", "East Asian")
_CLASSES = ["", *ALPHABET]
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "FULLWIDTH", "IDEOGRAPHIC")
_NO_SCRIPT = ("COMBINING", "MODIFIER", "VARIATION", "MICRO", "OHM", "FEMININE", "MASCULINE", "MATHEMATICAL")


@lru_cache(maxsize=4096)
def script_of(character: str) -> str:
    """Names a letter's script, such as "Latin" or "Hebrew". Digits and signs have none."""
    word = unicodedata.name(character, "?").replace("-", " ").split()[0]
    if unicodedata.category(character)[0] not in "LM" or word in _NO_SCRIPT:
        return ""
    return "East Asian" if word in _EAST_ASIAN else word.capitalize()


def unreadable(text: str) -> str:
    """Names the first script in a text that can't be read from pixels, such as "Hebrew", or returns ""."""
    return next((script for script in map(script_of, text) if script not in READABLE), "")


class Spelling(NamedTuple):
    text: str
    confidence: float
    evidence: int
    """How many of its letters are surely not Latin. "Сахар" has none, since "Caxap" looks the same."""


def spell(log_odds: NDArray[np.float32]) -> Spelling | None:
    """Decodes the second reader's steps x classes. Returns None for a line that the first can read."""
    if not _foreign_classes()[log_odds.argmax(axis=1)].any():
        return None
    pooled = np.exp(log_odds) @ _pools()
    best, odds = pooled.argmax(axis=1), pooled.max(axis=1)
    runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
    steps = [int(run[odds[run].argmax()]) for run in runs if best[run[0]]]
    looks = "".join(_CLASSES[best[step]] for step in steps)
    sure = [look for look, step in zip(looks, steps, strict=True) if odds[step] > _SURE]
    if UNREADABLE in sure:
        return Spelling(" ".join(looks.replace(OTHER, UNREADABLE).split()), 0.0, 1)
    text = list(looks)
    for word in re.finditer(r"[^\W\d_]+", looks):
        rows = log_odds[steps[word.start() : word.end()]]
        script = max(_ALPHABETS, key=lambda each: _fit(word[0], rows, each, sure))
        text[word.start() : word.end()] = [_twin(letter, script) or letter for letter in word[0]]
    words = re.findall(r"[^\W\d_]{2,}", spelt := " ".join("".join(text).split()))
    # A lone letter is more likely a sign or a digit, and a word of two scripts a misreading.
    scripts = [{*map(script_of, word)} for word in words]
    if OTHER in looks or not any(own in ({"Cyrillic"}, {"Greek"}) for own in scripts):
        return None
    evidence = sum(map(has_evidence, sure))
    is_mixed = any(len(own) > 1 for own in scripts)
    return Spelling(spelt, float(odds[steps].min()) / (1 + is_mixed), evidence)


def _fit(word: str, log_odds: NDArray[np.float32], script: str, line: list[str]) -> float:
    """Returns the log odds that a word is in a script. A letter that it lacks all but rules that out."""
    twins = [_twin(letter, script) for letter in word]
    own = sum(row[_CLASSES.index(twin)] if twin else -50.0 for twin, row in zip(twins, log_odds, strict=True))
    is_in_line = any(_twins_of(look) == look and script_of(look) == script for look in line)
    return float(own) + _LIKE_THE_LINE * is_in_line


@cache
def _twins_of(letter: str) -> str:
    return next((twins for twins in _TWINS.split() if letter in twins), letter)


def _twin(letter: str, script: str) -> str:
    return next((twin for twin in _twins_of(letter) if script_of(twin) == script), "")


@cache
def _pools() -> NDArray[np.float32]:
    """Returns the matrix that gives all twins' odds to the first of them."""
    firsts = [_CLASSES.index(_twins_of(each)[0]) if each else 0 for each in _CLASSES]
    return np.eye(len(_CLASSES), dtype=np.float32)[firsts]


@cache
def _foreign_classes() -> NDArray[np.bool_]:
    return np.array([is_foreign(each) for each in _CLASSES])


def is_foreign(text: str) -> bool:
    """True if a text holds Cyrillic, Greek or the mark of an unreadable word."""
    return not text.isascii() and any(c == UNREADABLE or script_of(c) in _ALPHABETS[1:] for c in text)


def has_evidence(text: str) -> bool:
    """True if a text is foreign and looks like no Latin one."""
    return is_foreign("".join(character for character in text if character not in _LIKE_LATIN))


def is_a_word(text: str) -> bool:
    """True if a text has enough small letters for its spelling to tell its script, as "OK" has not."""
    return sum(map(str.islower, text)) >= 3
