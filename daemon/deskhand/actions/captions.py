"""Whether a caption, with the menus that lead to it, says what some words ask for and no more."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from deskhand.actions.wording import Phrases, group, plain, section, sides
from deskhand.core.text import match, squashed, undecorated
from deskhand.risk.words import act_in

_STANDS_FOR = {
    "add": ("new", "create", "insert"),
    "another": ("new", "insert"),
    "insert": ("add", "paste"),
    "remove": ("delete",),
    "size": ("width",),
    "start": ("record",),
}
_TOWARDS = frozenset({"to", "into", "with", "zu", "durch", "en", "por", "par", "para", "em"})
_NAME = re.compile(r"""\S+\.[A-Za-z]\w{1,3}\b|["“„«].+?["”“»]""")
_PROPER_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+")
_WISH = re.compile(r"^i(?: need| want|['’]d like| would like) (?=(?:an?|another) )", re.I)
_A_COPY = re.compile(r"\b(?:a copy|eine kopie|u[nm]a copia|une copie)\b")
_TOOLBARS = re.compile(
    r"toolbars|(?:symbol|werkzeug)leisten|barr[ae]s de? (?:herramientas|ferramentas|outils)"
)
_BAR = re.compile(r"bars?\b|leiste|\bbarr[ae]s?\b")
_ENDING = re.compile(r"(?<=\w{3})(?:(?:ation|ing|ed|en|er|(?<=ct)or|ar|ie|y|e|a|n)s?|s)$")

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
    asked, own = _words(_WISH.sub("add ", words)), _words(caption)
    # "Rows" under "Delete" says more than "rows".
    verbs = [word for name in path[1:-1] for word in _words(name) if _is("verbs", word)]
    says_no_more = (not verbs or _is_within(verbs, asked)) and not _is_an_unasked_toolbar(words, path)
    if match(words, caption):
        return Fit(says_no_more, 1.0, SAME_NAME)
    # "Save as" isn't "Save", but "export as pdf" is Export > PDF.
    said = [word for word in asked[:-1] if word != "as"] + asked[-1:]
    needed = [word for word in said if not (_is_light(word) or _is("light_in_requests", word))]
    needed = needed or [word for word in said if not _is("glue", word)]
    along = [word for name in path for word in _words(name)]
    if not needed or not own:
        return Fit(False, 0.0, 0.0)
    share = sum(_among(word, asked, along) for word in needed) / len(needed)
    fitting = [part for part in _readings(caption) if _is_within(part, asked)]
    names_it = any(_among(word, asked, part) for part in fitting for word in needed)
    spare = sum(not _answers(word, along, asked) for word in along[len(_words(path[0])) * (len(path) > 1) :])
    bonus = sum(_among(word, asked, along) for word in asked if not _is("glue", word))
    is_sure = share == 1 and says_no_more and names_it and not _only_sounds_alike(words, path)
    return Fit(is_sure, share, bonus - 0.3 * spare)


def _only_sounds_alike(words: str, path: Sequence[str]) -> bool:
    """Whether the order of the words, or one that mostly doesn't count, makes it another command."""
    asked, caption = _words(words), path[-1]
    # "Delete this file" is not Delete Selection.
    loses_another = (
        act_in(caption)
        and _has_its_own(_words(caption), asked)
        and _has_its_own(asked, [word for name in path for word in _words(name)])
    )
    only_copies = _A_COPY.search(plain(words)) and group("copying").begin(caption)
    # "Show the comments" is not Insert > Comment.
    inserts = len(path) > 1 and group("creating").are(path[0]) and group("opening").begin(words)
    # Sheet > Named Ranges > Create makes no sheet.
    is_bare = len(path) > 2 and all(_is("verbs", word) for word in _words(caption))
    is_anothers = is_bare and not shares_a_word(words, path[-2])
    only_shows = group("converting").begin(words) and group("opening").begin(caption)
    does_otherwise = loses_another or only_copies or inserts or is_anothers or only_shows
    return bool(does_otherwise or _turns_around(words, caption))


def _is_an_unasked_toolbar(words: str, path: Sequence[str]) -> bool:
    """Toolbars > Drawing only shows the buttons for drawing."""
    return any(_TOOLBARS.search(plain(name)) for name in path[:-1]) and not _BAR.search(plain(words))


def is_said(caption: str, words: str) -> bool:
    """Whether all of the caption is among the words, which may say more."""
    return shares_a_word(words, caption) and _is_within(_words(caption), _words(words))


def shares_a_word(words: str, caption: str) -> bool:
    """A quick test, without which a caption can't fit."""
    return bool(_roots(words) & _roots(caption) or match(words, caption))


def is_near_miss(wordings: Sequence[str], caption: str) -> bool:
    """Whether a slip in reading it may be all that keeps it from fitting."""
    is_near = any(fuzz.partial_ratio(squashed(words), squashed(caption)) >= NEARLY for words in wordings)
    return is_near and not any(match(words, caption) for words in wordings)


def is_negated(words: str, caption: str) -> bool:
    """Whether the words refuse what the caption does. In meaning, "don't save" is very close to Save."""
    return group("negating").begin(words) and not group("refusing").occur_in(caption)


def contradicts(words: str, path: Sequence[str]) -> bool:
    """Whether the path takes another side than the words do: left for right, or rows for columns."""
    asked = _sides(words)
    taken = _sides(" ".join(path[1:] or path)) if asked else {}
    return any(asked.get(n, side) != side for n, side in taken.items()) or _turns_around(words, path[-1])


def _turns_around(words: str, caption: str) -> bool:
    """Whether the words go from one thing to another, and the caption the other way: "tabs to spaces"."""
    if not (ours := _ends(words)) or not (theirs := _ends(caption, "and")):
        return False
    is_straight = ours[0] & theirs[0] and ours[1] & theirs[1]
    is_crossed = ours[0] & theirs[1] and ours[1] & theirs[0]
    return bool((is_crossed and not is_straight) or (is_straight and not _ends(caption)))


@lru_cache(maxsize=4096)
def _ends(text: str, joint: str = "") -> tuple[frozenset[str], ...]:
    """Returns the roots before and after its first "to", "with" or the like, or nothing if it has none."""
    words = _words(text)
    at = next((at for at, word in enumerate(words) if word == joint or word in _TOWARDS), 0)
    return (_roots(" ".join(words[:at])), _roots(" ".join(words[at + 1 :]))) if at else ()


def takes_a_side(words: str) -> bool:
    return bool(_sides(words))


def differs_in_weight(words: str, path: Sequence[str]) -> bool:
    """Whether a match by meaning would drop a second thing, an exception or a number, or add a grave one."""
    whole, caption = " ".join(path), path[-1]
    numbers = set(re.findall(r"\d+", words)) - set(re.findall(r"\d+", whole))
    said = group("one_thing").taken_from(words)
    drops = any(each.occur_in(said) and not each.occur_in(whole) for each in section("kept").values())
    adds = any(each.occur_in(caption) and not each.occur_in(words) for each in section("unasked").values())
    # "Delete the account" names another thing than a bare Delete acts on.
    is_rash = bool(act_in(" ".join(path[1:] or path))) and not (act_in(words) and len(_words(caption)) > 1)
    adds = adds or _is_an_unasked_toolbar(words, path)
    counts, every = group("counts"), section("unasked")["all"]
    # "Delete all the rows" would take only one, and be called done.
    does_less = (counts.occur_in(words) and not counts.occur_in(whole)) or (
        bool(act_in(words)) and every.occur_in(words) and not every.occur_in(whole)
    )
    drops = drops or bool(numbers) or does_less
    return drops or adds or is_rash or is_negated(words, caption) or contradicts(words, path)


def drops_a_name(words: str, path: Sequence[str], language: str) -> bool:
    """Whether the words name a thing that the path doesn't. The entry would act on the selection."""
    names = _NAME.findall(words) + ([] if language == "de" else _PROPER_NAME.findall(words))
    return not all(shares_a_word(name, " ".join(path)) for name in names)


def heads_of(words: str) -> list[str]:
    """Returns the words up to each "with", "to" or the like, the longest first."""
    said = words.split()
    ends = (end for end in range(len(said), 0, -1) if end == len(said) or group("linking").are(said[end]))
    return [" ".join(said[:end]) for end in ends if not group("linking").are(said[end - 1])]


@lru_cache(maxsize=4096)
def _sides(text: str) -> dict[int, int]:
    """Returns the side that it takes, for the number of each set of words in which it takes one."""
    return {n: side for n, options in enumerate(sides()) if (side := _side(text, options)) is not None}


def _side(text: str, options: Sequence[Phrases]) -> int | None:
    """Returns the only side that it takes. Each is struck out, as "counter-clockwise" holds the next."""
    taken = []
    for number, phrases in enumerate(options):
        if phrases.occur_in(text):
            taken.append(number)
            text = phrases.taken_from(text)
    return taken[0] if len(taken) == 1 else None


def _readings(caption: str) -> list[list[str]]:
    """Returns each name that a caption answers to, as "Duplicate Line or Selection" has two."""
    bare = re.sub(r"\(.*?\)", " ", caption)
    first, *others = re.split(r" or |\s/\s", bare, flags=re.I)
    verb = " ".join(word for word in _words(first)[:1] if _is("verbs", word))
    parts = [first, *(f"{verb} {other}" for other in (*others, *re.findall(r"\((.*?)\)", caption)))]
    halves = [_words(half) for half in re.split(r" (?:and|und|y|et|e|&) ", bare, flags=re.I)]
    for kept, dropped in (halves, halves[::-1]) if len(halves) == 2 else ():
        # "Save and Quit" does two things, but "Find and Replace" and "Date and Time" do one.
        acts = [word for word in dropped if _is("verbs", word) and not _is_light(word)]
        searches = any(_is("search_field", word) for word in kept)
        if all(_is("search_field", act) or (searches and _is("replace_one", act)) for act in acts):
            parts.append(" ".join(kept))
    return [_words(part) for part in parts]


def _has_its_own(words: Sequence[str], others: Sequence[str]) -> bool:
    return any(_is("light", word) and not _among(word, words, others) for word in words)


def _is_within(part: list[str], asked: list[str]) -> bool:
    return bool(part) and all(_is_light(word) or _answers(word, part, asked) for word in part)


def _words(text: str) -> list[str]:
    return plain(text).split()


@lru_cache(maxsize=16384)
def _is(name: str, word: str) -> bool:
    return group(name).are(word)


def _is_light(word: str) -> bool:
    return _is("glue", word) or _is("light", word)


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


@lru_cache(maxsize=16384)
def _roots(text: str) -> frozenset[str]:
    words = _words(text)
    others = (other for word in words for other in _STANDS_FOR.get(word, ()))
    return frozenset(_root(word) for word in (*words, *_pairs(words), *others) if not _is("glue", word))


def _alike(one: str, other: str) -> bool:
    return one == other or _root(one) == _root(other)


@lru_cache(maxsize=16384)
def _root(word: str) -> str:
    word = next((name for name, words in section("same").items() if words.are(word)), word)
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word)) if word.isalpha() else word
