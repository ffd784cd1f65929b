"""Compares what a person wrote with what was read from the screen, at three levels of strictness.

same_caption   a person's words against a caption: case, accents, articles and decorations don't count
same_literal   a job's text against a caption: only case, spacing and a trailing colon or dots don't
same_glyphs    typed text against its picture: whatever pixels can't tell apart doesn't

The ranker's features read `match` and `likeness`, so a change to those needs new weights.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

MAX_QUOTE_LENGTH = 120
ARTICLES = frozenset(("the", "a", "an", "my", "your", "this"))
FILLERS = ARTICLES | {"to", "of", "in", "on", "for", "and", "with", "at", "it", "is", "me", "i", "from", "as"}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SYMBOLS: tuple[tuple[frozenset[str], frozenset[str]], ...] = tuple(
    (frozenset(glyphs), frozenset([*glyphs, *names.split()]))
    for glyphs, names in (
        ("+", "plus addition"),
        ("-", "minus subtract subtraction"),
        ("×*x", "times multiply multiplication"),
        ("÷/", "divide dividedby division"),
        ("=", "equals equal"),
        (".,", "point dot decimal decimalpoint"),
        ("%", "percent percentage"),
        ("√", "squareroot sqrt"),
        *((str(digit), name) for digit, name in enumerate(_DIGITS)),
    )
)
"""The glyphs that mean one thing, and all that a person may write for them, without spaces."""
_STRAIGHTENED = str.maketrans("‘’“”–—−", "''\"\"---")
# Each group is drawn so much alike at screen sizes that no reading of pixels can part it.
_SAME_SHAPES = ("l1|i!ı", "o0ø", "'‘’`´\"“”„", "-–—−_", "ßβ", "lł", "dđ")

_FOLDED = str.maketrans({twin: group[0] for group in _SAME_SHAPES for twin in group})


class Match(IntEnum):
    NONE = 0
    VARIANT = 1
    """The same but for a decoration or an article, or a symbol's other name."""
    EXACT = 2


_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
# Punctuation goes, except where it changes the meaning: 1.5 and 15, -5 and 5, M+ and M-, C and C#.
_NOISE = re.compile(
    r"""['’`"“”„«»‘!?¿¡()\[\]{}_*;|]|[.,:](?!\d)|(?<!\d)[,:]|(?<=\.)\.|(?<=[^\W\d])\.|-(?=[^\W\d])|(?<=\s)-(?=\s)"""
)
_KEYS = r"(?:(?:ctrl|strg|alt|shift|maj|umschalt|cmd|meta|super)\s?\+\s?)+\S+|(?<=[\s(])f\d\d?"
_DECORATIONS = re.compile(
    rf"\s*(?:\(?(?:{_KEYS})\)?|\((?:\d+|required|optional)\)|\s[x×✕])\s*$"
    r"|^\W+(?=[^\W\d]{2})|(?<=[^\W\d]{2})\s*[>›»→▸▶▾▼˅⌄]+$",
    re.IGNORECASE,
)
_LOOK_ALIKES = ({"o", "0"}, {"l", "1"}, {"i", "1"})


@lru_cache(maxsize=16384)
def words_of(text: str) -> tuple[str, ...]:
    """Lower case, without accents or punctuation. A text of only punctuation stays as it is."""
    letters = unicodedata.normalize("NFKD", text).translate(_DASHES).casefold()
    # Only Latin accents go: in other scripts the marks tell words apart.
    plain = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters)
    return tuple(_NOISE.sub("", plain).split() or plain.split())


@lru_cache(maxsize=16384)
def squashed(text: str) -> str:
    """OCR drops and adds spaces, so names are compared without any."""
    return "".join(words_of(text))


@lru_cache(maxsize=16384)
def undecorated(caption: str) -> str:
    """Without a shortcut, a count, an arrow or a tab's cross."""
    return _DECORATIONS.sub("", caption).strip() or caption


def match(wanted: str, caption: str) -> Match:
    """Whether two names are the same name. Anything merely similar is NONE."""
    key, seen = squashed(wanted), squashed(caption)
    if not key or not seen:
        return Match.NONE
    if _reads_as(key, seen):
        return Match.EXACT
    if any(seen in glyphs for glyphs in _glyphs_called(key)):
        return Match.VARIANT
    bare = undecorated(caption)
    if _reads_as(key, squashed(bare)) or _without_articles(wanted) == _without_articles(bare):
        return Match.VARIANT
    return Match.NONE


def same_caption(seen: str, wanted: str) -> bool:
    """Whether the screen shows a name that a person gave. Most screen fonts draw I as they draw l."""
    return bool(match(wanted, seen) or match(wanted.replace("I", "l"), seen.replace("I", "l")))


def mentions(text: str, wanted: str) -> bool:
    """Whether the wanted name stands in a longer text as whole words."""
    key, words = squashed(wanted), [word.lstrip("#") for word in words_of(text)]
    for start in range(len(words)):
        run = ""
        for word in words[start:]:
            run += word
            if len(run) >= len(key):
                break
        if _reads_as(key, run):
            return True
    return False


def likeness(wanted: str, caption: str) -> float:
    """From 0 to 1, by shared words and by spelling."""
    caption = undecorated(caption)
    ours, theirs = stems(wanted), stems(caption)
    if not ours or not theirs:
        return 0.0
    shared = sum(any(same_stem(word, other) for other in theirs) for word in ours)
    by_words = 0.5 * shared / len(ours) + 0.5 * min(1.0, shared / len(theirs))
    by_letters = fuzz.ratio(squashed(wanted), squashed(caption), score_cutoff=78) / 100
    return max(by_words, by_letters)


def other_number(wanted: str, caption: str) -> bool:
    """Whether a number that matters is missing: Invoice 1001 is no near miss for Invoice 1004."""
    ours, theirs = (set(re.findall(r"\d+", text)) for text in (wanted, caption))
    return not ours <= theirs and bool(theirs or len(wanted.split()) <= 2)


@lru_cache(maxsize=256)
def _glyphs_called(key: str) -> tuple[Container[str], ...]:
    return tuple(glyphs for glyphs, names in SYMBOLS if key in names)


def _reads_as(key: str, seen: str) -> bool:
    """Equal but for glyphs that look the same, as in "De1ete" or "lnvoice"."""
    if key == seen:
        return True
    if len(key) != len(seen):
        return False
    slips = [(place, {a, b}) for place, (a, b) in enumerate(zip(key, seen, strict=True)) if a != b]
    # Inside a short word, i for l makes another word: Mail and Mall.
    return 2 * len(slips) <= len(key) and all(
        pair in _LOOK_ALIKES or (pair == {"i", "l"} and len(key) > 2 and (place == 0 or len(key) > 5))
        for place, pair in slips
    )


@lru_cache(maxsize=16384)
def _without_articles(text: str) -> str:
    """Only between other words: "My account" is not "Account", nor "Plan A" "Plan"."""
    words = words_of(text)
    inner = ARTICLES - {"a"} if re.search(r"\sA\s", text) else ARTICLES
    return "".join(w for place, w in enumerate(words) if w not in inner or place in (0, len(words) - 1))


@lru_cache(maxsize=16384)
def stems(text: str) -> tuple[str, ...]:
    words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)[-_/](?=\w)", " ", text))[:40]
    return tuple(word for word in words if word not in FILLERS) or words


@lru_cache(maxsize=16384)
def same_stem(one: str, other: str) -> bool:
    if one == other:
        return True
    short, long = sorted((one, other), key=len)
    if len(short) < 3 or not short.isalpha():
        return False
    if long.startswith(short):
        return len(long) - len(short) <= (3 if len(short) > 3 else 1)
    return len(short) > 4 and OSA.distance(one, other, score_cutoff=1) <= 1


def text_key(text: str) -> str:
    """Without spacing, and without the dots, colon or star that decorate the end of a caption."""
    bare = "".join(unicodedata.normalize("NFKC", text).translate(_STRAIGHTENED).split())
    return re.sub(r"(?<=[^.:*])(\.{2,}|[:*]+)$", "", bare)


def _literal_pattern(wanted: str) -> re.Pattern[str]:
    """Most screen fonts draw a capital I and a small l alike, and some run r and n together."""
    twins = {"I": "(?:i|(?-i:l))", "l": "(?:l|(?-i:I))", "rn": "(?:rn|(?-i:m))"}
    pieces = re.findall("rn|.", text_key(wanted))
    return re.compile("".join(twins.get(piece, re.escape(piece)) for piece in pieces), re.I)


def same_literal(seen: str, wanted: str) -> bool:
    """Whether the screen shows a job's text."""
    return _literal_pattern(wanted).fullmatch(text_key(seen)) is not None


def contains_literal(seen: str, wanted: str) -> bool:
    """Whether a job's text is a part of what the screen shows."""
    return _literal_pattern(wanted).search(text_key(seen)) is not None


def shapes(text: str) -> str:
    """What pixels can vouch for: which characters in what order, but not spacing, accents or case."""
    letters = unicodedata.normalize("NFKD", text.replace("´", "'").lower())
    bare = "".join(c for c in letters if not c.isspace() and not unicodedata.combining(c))
    return re.sub("'+", "'", bare.translate(_FOLDED).replace("rn", "m"))


def same_glyphs(seen: str, typed: str) -> bool:
    """Whether a reading of pixels can be that text."""
    return shapes(seen) == shapes(typed)


def quote(text: object, limit: int = MAX_QUOTE_LENGTH) -> str:
    """Puts text in quotation marks for a message: on one line, printable, and cut at `limit`."""
    shown = str(text)[: limit + 1].replace("\n", "⏎").replace("\t", "⇥")
    shown = "".join(c if c.isprintable() else " " for c in shown)
    return f"“{shown}”" if len(shown) <= limit else f"“{shown[:limit]}…”"
