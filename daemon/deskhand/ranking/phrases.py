"""Reads words strictly as descriptions of a control: each reading accounts for every word."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from deskhand.ranking.vocabulary import (
    MAX_ENTRY_LENGTH,
    TOGGLE,
    Kind,
    Place,
    Relation,
    Vocabulary,
    vocabularies_for,
    vocabulary,
)

_CONTRACTED = "(?:let|it|what|that|there|here|who|where)['’]"
_PROPER = r"(?-i:[A-Z\d])\w{0,30}"
Words = tuple[str, ...]

MAX_WORDS = 30  # a longer text is a goal or a paragraph, and is only read literally
MAX_NESTING = 2

_WORD = re.compile(
    r"""("[^"]+"|“[^”]+”|„[^“]+“|«[^»]+»|'.{1,200}?'|‘.{1,200}?’)(?=[\s.,:;!?]|$)[.,:;!?]*|(\S+)"""
)
_LOOSE_QUOTES = re.compile(r'(?<=\w)" ([^"]{1,200}) "')  # as in: click the" Save "button
_ASIDE = re.compile(r"\s\(([^()]{3,80})\)")
_QUOTED = re.compile(r"""["“„«'‘](.+)["”“»'’]""")


@cache
def _forms(v: Vocabulary) -> tuple[tuple[str, str], ...]:
    nth, leads = "|".join(v.ordinals), "|".join(("to the left of", "to the right of", *v.relations))
    verbs = "|".join(sorted(v["pointing_verbs"] | v["choosing_verbs"]))
    return (
        # "in the Export dialog, click Close"
        (rf"^((?:{leads}) [^,]+), (.+?)\.?$", r"\2 \1"),
        # "the icon in the second row, third column"
        (
            rf"the (\w+) (?:(?:which|that) is )?in (?:the )?({nth}) row,? (?:and )?(?:the )?({nth}) \w+",
            r"the \3 \1 in the \2 row",
        ),
        # "second row third image"
        (rf"\b({nth}) row,? ({nth}) (\w+)", r"\2 \3 in the \1 row"),
        # "Birch's Delete button"
        (rf"\b(?!(?:{verbs}) |{_CONTRACTED})((?:{_PROPER} ){{0,3}}{_PROPER})['’]s (.+)$", r"\2 for \1"),
    )


def in_plain_order(v: Vocabulary, text: str) -> str:
    is_fronted = re.match(_forms(v)[0][0], text, re.IGNORECASE)
    text = text[:1].lower() + text[1:] if is_fronted else text
    for pattern, plain in _forms(v):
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
    definite: bool = False
    """It is "the" or "this" control, as one would say of the window in front."""


def read(text: str) -> tuple[Phrase, ...]:
    """The most literal reading comes first, and those in English before those in another language."""
    if len(whole := _split(text)) > MAX_WORDS:
        return (Phrase(" ".join(whole)),)
    readings = [Phrase(_name(whole))]
    for v in dict.fromkeys([vocabulary(), *vocabularies_for(text)]):
        words = _uncourteous(v, whole if v.language == "en" else _parted(v, whole))
        readings += _readings(v, words)
        if (reordered := _split(in_plain_order(v, " ".join(words)))) != words:
            readings += _readings(v, reordered)
    return tuple(dict.fromkeys(phrase for phrase in readings if phrase.name or phrase.kind))


def _uncourteous(v: Vocabulary, words: Words) -> Words:
    while rest := next(_after(v, words, v["courtesies"]), ()):
        words = rest
    ends = range(max(1, len(words) - MAX_ENTRY_LENGTH), len(words))
    return next((words[:end] for end in ends if _key(v, words[end:]) in v["endings"]), words)


def _parted(v: Vocabulary, words: Words) -> Words:
    """Parts an elided article from its noun, and a name from the kind word that is joined to it."""
    return tuple(part for word in words for part in ([word] if _QUOTED.fullmatch(word) else v.parts(word)))


def _readings(v: Vocabulary, words: Words) -> list[Phrase]:
    # Only one verb goes, so that "click Select All" never means "All".
    if rests := list(_after(v, words, v["pointing_verbs"])):
        return [phrase for rest in reversed(rests) for phrase in _phrases(v, rest, 0)]
    return [*_phrases(v, words, 0), *_after_other_verbs(v, words)]


def hints(v: Vocabulary, text: str) -> tuple[Phrase, ...]:
    """Readings of a part of a sentence: what is quoted or in brackets, or the "OK" of "click OK to go on".

    They leave words out, so they may order and offer candidates but never find one.
    """
    words = _split(_ASIDE.sub("", text))[: 2 * MAX_WORDS]
    typing = any(_key(v, (word,)) in v["typing_verbs"] for word in words)  # then a quote is what is typed
    found = [Phrase(quoted[1]) for word in words if not typing and (quoted := _QUOTED.fullmatch(word))]
    clauses = [
        rest for i in range(len(words)) for rest in list(_after(v, words[i:], v["pointing_verbs"]))[:1]
    ]
    clauses += _after(v, words, v["finding_verbs"])
    clauses += [_split(aside) for aside in _ASIDE.findall(text)[:2]]
    clauses += [choice for clause in clauses for choice in _choices(clause)]
    for clause in dict.fromkeys([*clauses, words]):
        part = _before_purpose(v, clause)
        # With no verb before it, only a kind word shows that a part names a control.
        names_one = clause != words or _key(v, part[-1:]) in v["never_in_captions"]
        if names_one and len(part) <= MAX_WORDS // 2:
            found += [phrase for phrase in _phrases(v, part, 1) if phrase.name]
    return tuple(found)


def _choices(words: Words) -> list[Words]:
    """Splits "Apply or OK" into its two choices."""
    return [words[: words.index("or")], words[words.index("or") + 1 :]] if "or" in words[1:-1] else []


def _before_purpose(v: Vocabulary, words: Words) -> Words:
    """Cuts "to go on" off, but neither "to the left" nor the end of "next to"."""
    for i in range(1, len(words) - 1):
        is_a_relation = words[i + 1] == "the" or _key(v, words[i - 1 : i + 1]) in v.relations
        if words[i] in ("to", "and") and not is_a_relation:
            return words[:i]
    return words


def _split(text: str) -> Words:
    tidy = _LOOSE_QUOTES.sub(r' "\1" ', text)
    return tuple(quoted or plain for quoted, plain in _WORD.findall(tidy))


def _after_other_verbs(v: Vocabulary, words: Words) -> Iterator[Phrase]:
    for rest in _after(v, words, v["choosing_verbs"]):
        if _key(v, rest) not in ("all", "none"):
            yield from (replace(phrase, loose_kind=False) for phrase in _phrases(v, rest, 0))
    for rest in _after(v, words, v["toggling_verbs"]):
        yield from (p if p.kind else replace(p, kind=TOGGLE, loose_kind=True) for p in _phrases(v, rest, 0))
    fields: list[Words] = []
    for rest in _after(v, words, v["typing_verbs"]):
        if (
            _key(v, rest[:1]) in ("a", "an") and len(rest) > 1
        ):  # "put a picture in the document" types nothing
            continue
        places = [i for i in range(len(rest)) if _key(v, rest[i : i + 1]) in ("in", "into")]
        fields += [rest[i + 1 :] for i in places] or [rest]
    for rest in _after(v, words, v["filling_verbs"]):
        fields += [rest, *(rest[:i] for i in range(len(rest)) if _key(v, rest[i : i + 1]) in ("with", "to"))]
    yield from (replace(phrase, typed_into=True) for field in fields for phrase in _phrases(v, field, 0))


@lru_cache(maxsize=1024)
def _phrases(v: Vocabulary, words: Words, depth: int) -> tuple[Phrase, ...]:
    phrases = list(_heads(v, words))
    for start in range(1, len(words)):
        head = _without_glue(v, words[:start])
        if not head:
            continue
        # "Oben rechts" needs no word to lead up to it, as "at the top right" does.
        is_led_up_to = len(head) < start or (v.language != "en" and words[start].islower())
        if is_led_up_to and (place := _place(v, words[start:])):
            counted_from = any(v.key(word) in v["counting_from"] for word in words[len(head) : start])
            phrases += [_placed(p, place, counted_from) for p in _heads(v, head)]
        if depth < MAX_NESTING:
            phrases += _related(v, head, words[start:], depth, after_glue=len(head) < start)
    return tuple(dict.fromkeys(phrases))


def _placed(phrase: Phrase, place: Place, counted_from: bool) -> Phrase:
    if phrase.ordinal and counted_from:  # "the second from the bottom"
        return replace(phrase, ordinal=-phrase.ordinal if 1 in place else phrase.ordinal)
    return replace(phrase, place=place)


def _related(v: Vocabulary, head: Words, rest: Words, depth: int, *, after_glue: bool) -> Iterator[Phrase]:
    for length in range(1, min(MAX_ENTRY_LENGTH, len(rest) - 1) + 1):
        if (relation := v.relations.get(_key(v, rest[:length]))) in (None, "between"):
            continue
        anchor = _phrases(v, rest[length:], depth + 1)
        yield from (replace(p, relation=relation, anchor=anchor) for p in _heads(v, head))
    # "at the top right of the dialog"
    for end in range(1, len(rest) - 1):
        if (
            after_glue
            and v.relations.get(v.key(rest[end])) in ("of", "in")
            and (place := _place(v, rest[:end]))
        ):
            anchor = _phrases(v, rest[end + 1 :], depth + 1)
            yield from (replace(p, place=place, relation="in", anchor=anchor) for p in _heads(v, head))


def _heads(v: Vocabulary, words: Words) -> Iterator[Phrase]:
    """The readings of "the second Delete button", from the whole as a name down to "Delete"."""
    if not words:
        return
    bare = next(_after(v, words, v["articles"]), words)
    definite = bare != words
    if definite:
        yield Phrase(_name(words))
    yield from _with_kind(v, bare, Phrase(definite=definite))
    for length in range(1, min(3, len(bare) - 1) + 1):
        ordinal, place = v.ordinals.get(_key(v, bare[:length])), _place(v, bare[:length])
        if ordinal or place:
            rest = bare[length:]
            loose = not (bare[0].islower() and (not rest[0].islower() or _key(v, rest[:1]) in v.kinds))
            yield from _with_kind(
                v, rest, Phrase(ordinal=ordinal, place=place, loose_order=loose, definite=definite)
            )


def _with_kind(v: Vocabulary, words: Words, base: Phrase) -> Iterator[Phrase]:
    is_a_noun = words[0].islower() or v.language == "de"
    if not (base.ordinal and not base.loose_order and is_a_noun and _key(v, words) in v.kinds):
        yield replace(base, name=_name(words))
    for length in range(1, min(2, len(words)) + 1):
        for kind_words, name in ((words[-length:], words[:-length]), (words[:length], words[length:])):
            key = _key(v, kind_words)
            # In "close the tab", "close the" is no name.
            if key not in v.kinds or (len(name) > 1 and _key(v, name[-1:]) in v["articles"] - {"a"}):
                continue
            named = next(_after(v, name, v["naming"]), name)
            capital = not kind_words[-1].islower() and v.language != "de"
            loose = (
                bool(name)
                and named == name
                and key not in v["never_in_captions"]
                and (capital or not base.definite)
            )
            yield replace(base, name=_name(named), kind=v.kinds[key], loose_kind=loose)


def _place(v: Vocabulary, words: Words) -> Place | None:
    parts = [part for part in _key(v, words).split() if part not in v["place_nouns"]]
    across = [v.across[part] for part in parts if part in v.across]
    down = [v.down[part] for part in parts if part in v.down]
    middle = [0 for part in parts if part in v["middle"]]
    if not parts or len(across) + len(down) + len(middle) < len(parts) or len(across) > 1 or len(down) > 1:
        return None
    return next(iter(across + middle), None), next(iter(down + middle), None)


def _after(v: Vocabulary, words: Words, starts: Collection[str]) -> Iterator[Words]:
    """What is left after each of the starts that the words have, longest start first."""
    for length in range(min(MAX_ENTRY_LENGTH, len(words) - 1), 0, -1):
        if _key(v, words[:length]) in starts:
            yield words[length:]


def _without_glue(v: Vocabulary, words: Words) -> Words:
    # A capital marks a caption's own last word: "Zoom In at the top".
    while words and words[-1].islower() and v.key(words[-1]) in v["glue"]:
        words = words[:-1]
    return words


def _key(v: Vocabulary, words: Words) -> str:
    return " ".join(word if _QUOTED.match(word) else v.key(word) for word in words)


def _name(words: Words) -> str:
    return " ".join(quoted[1] if (quoted := _QUOTED.fullmatch(word)) else word for word in words)
