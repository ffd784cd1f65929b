"""Whether a caption, with the menus that lead to it, says what some words ask for and no more."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.core.text import match, squashed, undecorated, words_of
from deskhand.language.clauses import ACTIONS


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GLUE = _set("the a an my this that it to of for with please everywhere")
# Either side may leave these out.
_LIGHT = _GLUE | _set(
    "change set convert make turn use show display enable toggle view current file files document selection"
)
_LIGHT_IN_GOALS = _LIGHT | _set("open everything text")
_SAME = [
    _set("find search"),
    _set("new create"),
    _set("preferences settings options"),
    _set("quit exit"),
    _set("auto automatic automatically"),
    _set("login signin logon"),
    _set("logout signout"),
    _set("color colour"),
]
_STANDS_FOR = {"add": _set("new create insert"), "insert": _set("add paste"), "size": _set("width")}
_WEIGHTY = _set("and but not except without")
_NEGATION = re.compile(r"(?:do not|don['’]?t|never) ", re.I)
_REFUSAL = re.compile(r"\b(?:no|not|don['’]?t|never|without|cancel|skip|discard|later|decline)\b", re.I)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ed|es|s|e)$")


NEARLY = 80
SAME_NAME = 100.0
"""The tightness of a caption that is the very words."""


class Fit(NamedTuple):
    """How well a caption fits. Greater is better."""

    sure: bool
    share: float
    """Of the words asked for, in the path."""
    tightness: float


def fit(words: str, path: Sequence[str]) -> Fit:
    """Scores a path that ends with a caption. Sure means that all that is asked is there, and no more."""
    caption = undecorated(path[-1])
    asked, own = _words(words), _words(caption)
    # "Rows" under "Delete" says more than "rows".
    verbs = [word for name in path[1:-1] for word in _words(name) if word in ACTIONS]
    says_no_more = not verbs or _is_within(verbs, asked)
    if match(words, caption):
        return Fit(says_no_more, 1.0, SAME_NAME)
    # "Save as" isn't "Save", but "export as pdf" is Export > PDF.
    said = [word for word in asked[:-1] if word != "as"] + asked[-1:]
    needed = [word for word in said if word not in _LIGHT_IN_GOALS] or [w for w in said if w not in _GLUE]
    along = [word for name in path for word in _words(name)]
    if not needed or not own:
        return Fit(False, 0.0, 0.0)
    share = sum(_among(word, asked, along) for word in needed) / len(needed)
    fitting = [part for part in _readings(caption) if _is_within(part, asked)]
    names_it = any(_among(word, asked, part) for part in fitting for word in needed)
    spare = sum(not _answers(word, along, asked) for word in along[len(_words(path[0])) * (len(path) > 1) :])
    bonus = sum(_among(word, asked, along) for word in asked if word not in _GLUE)
    return Fit(share == 1 and says_no_more and names_it, share, bonus - 0.3 * spare)


def is_near_miss(wordings: Sequence[str], caption: str) -> bool:
    """Whether a slip in reading it may be all that keeps it from fitting."""
    is_near = any(fuzz.partial_ratio(squashed(words), squashed(caption)) >= NEARLY for words in wordings)
    return is_near and not any(match(words, caption) for words in wordings)


def is_negated(words: str, caption: str) -> bool:
    """Whether the words refuse what the caption does. In meaning, "don't save" is very close to Save."""
    return bool(_NEGATION.match(words)) and not _REFUSAL.search(caption)


def says_more(words: str, path: Sequence[str]) -> bool:
    """Whether a match by meaning would drop a second thing, an exception or a number."""
    dropped = set(_words(words)) - {word for name in path for word in _words(name)}
    return is_negated(words, path[-1]) or any(word in _WEIGHTY or word.isdigit() for word in dropped)


def _readings(caption: str) -> list[list[str]]:
    """Returns each name that a caption answers to, as "Duplicate Line or Selection" has two."""
    bare = re.sub(r"\(.*?\)", " ", caption)
    first, *others = re.split(r" or |\s/\s", bare, flags=re.I)
    verb = " ".join(word for word in _words(first)[:1] if word in ACTIONS)
    parts = [first, *(f"{verb} {other}" for other in (*others, *re.findall(r"\((.*?)\)", caption)))]
    halves = [_words(half) for half in re.split(r" and | & ", bare, flags=re.I)]
    for kept, dropped in (halves, halves[::-1]) if len(halves) == 2 else ():
        # "Save and Quit" does two things, but "Find and Replace" and "Date and Time" do one.
        if not (set(dropped) & ACTIONS) - _LIGHT - _SAME[0] or (
            set(kept) & _SAME[0] and dropped == ["replace"]
        ):
            parts.append(" ".join(kept))
    return [_words(part) for part in parts]


def _is_within(part: list[str], asked: list[str]) -> bool:
    return bool(part) and all(word in _LIGHT or _answers(word, part, asked) for word in part)


def _words(text: str) -> list[str]:
    return list(words_of(re.sub(r"(?<=\w)[-_/](?=\w)", " ", text)))


def _among(word: str, own: Sequence[str], others: Sequence[str]) -> bool:
    """For a word of the words. "upper case" is in "Uppercase"."""
    theirs = [*others, *_pairs(others)]
    ours = [word, *_STANDS_FOR.get(word, ()), *(pair for pair in _pairs(own) if _has_part(pair, word))]
    return any(_alike(one, other) for one in ours for other in theirs)


def _answers(word: str, own: Sequence[str], asked: Sequence[str]) -> bool:
    """Whether a word of the caption was asked for."""
    return _among(word, own, asked) or any(word in _STANDS_FOR.get(each, ()) for each in asked)


def _has_part(pair: str, word: str) -> bool:
    return pair.startswith(word) or pair.endswith(word)


def _pairs(words: Sequence[str]) -> list[str]:
    return [first + second for first, second in pairwise(words) if (first + second).isalpha()]


def _alike(one: str, other: str) -> bool:
    if one == other or any(one in group and other in group for group in _SAME):
        return True
    if not (one.isalpha() and other.isalpha()):
        return False
    stems = [re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word)) for word in (one, other)]
    return stems[0] == stems[1]
