"""Reads words as descriptions of a control."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from deskhand.core.text import ARTICLES
from deskhand.ranking import vocabulary as v
from deskhand.ranking.vocabulary import Kind, Place, Relation

_NTH = "|".join(v.ORDINALS)
_LEADS = "|".join(("to the left of", "to the right of", *v.RELATIONS))
_VERBS = "|".join(sorted(v.POINTING_VERBS | v.CHOOSING_VERBS))
_CONTRACTED = "(?:let|it|what|that|there|here|who|where)['’]"
_PROPER = r"(?-i:[A-Z\d])\w{0,30}"
_FRONTED = re.compile(rf"^((?:{_LEADS}) [^,]+), (.+?)\.?$", re.IGNORECASE)
_FORMS = (
    # "in the Export dialog, click Close"
    (_FRONTED.pattern, r"\2 \1"),
    # "the icon in the second row, third column"
    (
        rf"the (\w+) (?:(?:which|that) is )?in (?:the )?({_NTH}) row,? (?:and )?(?:the )?({_NTH}) \w+",
        r"the \3 \1 in the \2 row",
    ),
    # "second row third image"
    (rf"\b({_NTH}) row,? ({_NTH}) (\w+)", r"\2 \3 in the \1 row"),
    # "Birch's Delete button"
    (rf"\b(?!(?:{_VERBS}) |{_CONTRACTED})((?:{_PROPER} ){{0,3}}{_PROPER})['’]s (.+)$", r"\2 for \1"),
)
Words = tuple[str, ...]

MAX_WORDS = 30  # a longer text is a goal or a paragraph, and is only read literally
MAX_NESTING = 2
MAX_ENTRY_LENGTH = 4  # words, in the vocabulary

_WORD = re.compile(
    r"""("[^"]+"|“[^”]+”|„[^“]+“|«[^»]+»|'.{1,200}?'|‘.{1,200}?’)(?=[\s.,:;!?]|$)[.,:;!?]*|(\S+)"""
)
_LOOSE_QUOTES = re.compile(r'(?<=\w)" ([^"]{1,200}) "')  # as in: click the" Save "button
_ASIDE = re.compile(r"\s\(([^()]{3,80})\)")
_QUOTED = re.compile(r"""["“„«'‘](.+)["”“»'’]""")


def in_plain_order(text: str) -> str:
    text = text[:1].lower() + text[1:] if _FRONTED.match(text) else text
    for pattern, plain in _FORMS:
        text = re.sub(pattern, plain, text, count=1, flags=re.IGNORECASE)
    return text


@dataclass(frozen=True)
class Phrase:
    name: str = ""
    kind: Kind | None = None
    ordinal: int | None = None
    """From 1, or from -1 for the last."""
    place: Place | None = None
    relation: Relation | None = None
    anchor: tuple[Phrase, ...] = ()
    """The readings of what the relation points to."""
    loose_kind: bool = False
    """The kind word may be the end of a caption, as in "New tab"."""
    loose_order: bool = False
    """The ordinal or place may be the start of a caption, as in "Last name"."""
    typed_into: bool = False


def read(text: str) -> tuple[Phrase, ...]:
    words = _split(text)
    if len(words) > MAX_WORDS:
        return (Phrase(" ".join(words)),)
    readings = [Phrase(_name(words))]
    while rest := next(_after(words, v.COURTESIES), ()):
        words = rest
    if len(words) > 1 and _key(words[-1:]) == "please":
        words = words[:-1]
    readings += _readings(words)
    if (reordered := _split(in_plain_order(" ".join(words)))) != words:
        readings += _readings(reordered)
    return tuple(dict.fromkeys(phrase for phrase in readings if phrase.name or phrase.kind))


def _readings(words: Words) -> list[Phrase]:
    # Only one verb goes, so that "click Select All" never means "All".
    if rests := list(_after(words, v.POINTING_VERBS)):
        return [phrase for rest in reversed(rests) for phrase in _phrases(rest, 0)]
    return [*_phrases(words, 0), *_after_other_verbs(words)]


def hints(text: str) -> tuple[Phrase, ...]:
    """Readings of a part of a sentence: what is quoted or in brackets, or the "OK" of "click OK to go on".

    They leave words out, so they may order and offer candidates but never find one.
    """
    words = _split(_ASIDE.sub("", text))[: 2 * MAX_WORDS]
    typing = any(_key((word,)) in v.TYPING_VERBS for word in words)  # then a quote is what is typed
    found = [Phrase(quoted[1]) for word in words if not typing and (quoted := _QUOTED.fullmatch(word))]
    clauses = [rest for i in range(len(words)) for rest in list(_after(words[i:], v.POINTING_VERBS))[:1]]
    clauses += _after(words, v.FINDING_VERBS)
    clauses += [_split(aside) for aside in _ASIDE.findall(text)[:2]]
    clauses += [choice for clause in clauses for choice in _choices(clause)]
    for clause in dict.fromkeys([*clauses, words]):
        part = _before_purpose(clause)
        # With no verb before it, only a kind word shows that a part names a control.
        names_one = clause != words or _key(part[-1:]) in v.NEVER_IN_CAPTIONS
        if names_one and len(part) <= MAX_WORDS // 2:
            found += [phrase for phrase in _phrases(part, 1) if phrase.name]
    return tuple(found)


def _choices(words: Words) -> list[Words]:
    """Splits "Apply or OK" into its two choices."""
    return [words[: words.index("or")], words[words.index("or") + 1 :]] if "or" in words[1:-1] else []


def _before_purpose(words: Words) -> Words:
    """Cuts "to go on" off, but neither "to the left" nor the end of "next to"."""
    for i in range(1, len(words) - 1):
        is_a_relation = words[i + 1] == "the" or _key(words[i - 1 : i + 1]) in v.RELATIONS
        if words[i] in ("to", "and") and not is_a_relation:
            return words[:i]
    return words


def _split(text: str) -> Words:
    tidy = _LOOSE_QUOTES.sub(r' "\1" ', text)
    return tuple(quoted or plain for quoted, plain in _WORD.findall(tidy))


def _after_other_verbs(words: Words) -> Iterator[Phrase]:
    for rest in _after(words, v.CHOOSING_VERBS):
        if _key(rest) not in ("all", "none"):
            yield from (replace(phrase, loose_kind=False) for phrase in _phrases(rest, 0))
    for rest in _after(words, v.TOGGLING_VERBS):
        yield from (p if p.kind else replace(p, kind=v.TOGGLE, loose_kind=True) for p in _phrases(rest, 0))
    fields: list[Words] = []
    for rest in _after(words, v.TYPING_VERBS):
        if _key(rest[:1]) in ("a", "an") and len(rest) > 1:  # "put a picture in the document" types nothing
            continue
        places = [i for i in range(len(rest)) if _key(rest[i : i + 1]) in ("in", "into")]
        fields += [rest[i + 1 :] for i in places] or [rest]
    for rest in _after(words, v.FILLING_VERBS):
        fields += [rest, *(rest[:i] for i in range(len(rest)) if _key(rest[i : i + 1]) in ("with", "to"))]
    yield from (replace(phrase, typed_into=True) for field in fields for phrase in _phrases(field, 0))


@lru_cache(maxsize=1024)
def _phrases(words: Words, depth: int) -> tuple[Phrase, ...]:
    phrases = list(_heads(words))
    for start in range(1, len(words)):
        head = _without_glue(words[:start])
        if not head:
            continue
        if len(head) < start and (place := _place(words[start:])):
            counted_from = "from" in words[len(head) : start]
            phrases += [_placed(p, place, counted_from) for p in _heads(head)]
        if depth < MAX_NESTING:
            phrases += _related(head, words[start:], depth, after_glue=len(head) < start)
    return tuple(dict.fromkeys(phrases))


def _placed(phrase: Phrase, place: Place, counted_from: bool) -> Phrase:
    if phrase.ordinal and counted_from:  # "the second from the bottom"
        return replace(phrase, ordinal=-phrase.ordinal if 1 in place else phrase.ordinal)
    return replace(phrase, place=place)


def _related(head: Words, rest: Words, depth: int, *, after_glue: bool) -> Iterator[Phrase]:
    for length in range(1, min(MAX_ENTRY_LENGTH, len(rest) - 1) + 1):
        if (relation := v.RELATIONS.get(_key(rest[:length]))) is None:
            continue
        anchor = _phrases(rest[length:], depth + 1)
        yield from (replace(p, relation=relation, anchor=anchor) for p in _heads(head))
    # "at the top right of the dialog"
    for end in range(1, len(rest) - 1):
        if after_glue and _key(rest[end : end + 1]) in ("of", "in", "on") and (place := _place(rest[:end])):
            anchor = _phrases(rest[end + 1 :], depth + 1)
            yield from (replace(p, place=place, relation="in", anchor=anchor) for p in _heads(head))


def _heads(words: Words) -> Iterator[Phrase]:
    """The readings of "the second Delete button", from the whole as a name down to "Delete"."""
    if not words:
        return
    bare = next(_after(words, ARTICLES), words)
    definite = bare != words
    if definite:
        yield Phrase(_name(words))
    yield from _with_kind(bare, Phrase(), definite)
    for length in range(1, min(3, len(bare) - 1) + 1):
        ordinal, place = v.ORDINALS.get(_key(bare[:length])), _place(bare[:length])
        if ordinal or place:
            rest = bare[length:]
            loose = not (bare[0].islower() and (not rest[0].islower() or _key(rest) in v.KINDS))
            yield from _with_kind(rest, Phrase(ordinal=ordinal, place=place, loose_order=loose), definite)


def _with_kind(words: Words, base: Phrase, definite: bool) -> Iterator[Phrase]:
    if not (base.ordinal and not base.loose_order and words[0].islower() and _key(words) in v.KINDS):
        yield replace(base, name=_name(words))
    for length in range(1, min(2, len(words)) + 1):
        for kind_words, name in ((words[-length:], words[:-length]), (words[:length], words[length:])):
            key = _key(kind_words)
            # In "close the tab", "close the" is no name.
            if key not in v.KINDS or (len(name) > 1 and _key(name[-1:]) in ARTICLES - {"a"}):
                continue
            named = next(_after(name, v.NAMING), name)
            capital = not kind_words[-1].islower()
            loose = (
                bool(name) and named == name and key not in v.NEVER_IN_CAPTIONS and (capital or not definite)
            )
            yield replace(base, name=_name(named), kind=v.KINDS[key], loose_kind=loose)


def _place(words: Words) -> Place | None:
    parts = [part for part in _key(words).replace("-", " ").split() if part not in v.PLACE_NOUNS]
    across = [v.ACROSS[part] for part in parts if part in v.ACROSS]
    down = [v.DOWN[part] for part in parts if part in v.DOWN]
    middle = [0 for part in parts if part in v.MIDDLE]
    if not parts or len(across) + len(down) + len(middle) < len(parts) or len(across) > 1 or len(down) > 1:
        return None
    return next(iter(across + middle), None), next(iter(down + middle), None)


def _after(words: Words, starts: Collection[str]) -> Iterator[Words]:
    """What is left after each of the starts that the words have, longest start first."""
    for length in range(min(MAX_ENTRY_LENGTH, len(words) - 1), 0, -1):
        if _key(words[:length]) in starts:
            yield words[length:]


def _without_glue(words: Words) -> Words:
    # A capital marks a caption's own last word: "Zoom In at the top".
    while words and words[-1].rstrip(",") in v.GLUE:
        words = words[:-1]
    return words


def _key(words: Words) -> str:
    return " ".join(word.lower().rstrip(".,!") for word in words)


def _name(words: Words) -> str:
    return " ".join(quoted[1] if (quoted := _QUOTED.fullmatch(word)) else word for word in words)
