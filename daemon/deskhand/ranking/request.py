"""What is asked of the ranker, and the ways in which its words may divide into a control and a landmark.

Unlike the strict readings of `phrases.py`, these take any sentence. The scorer chooses among them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from deskhand.core.text import same_stem
from deskhand.ranking.phrases import Phrase, hints, in_plain_order, read
from deskhand.ranking.vocabulary import ARROW, MAX_ENTRY_LENGTH, ROW, Kind, Vocabulary, vocabularies_for

MAX_WORDS = 60
MAX_CHARACTERS = 600
MAX_SPLITS = 3
_SEARCH_RESULT = re.compile(r"\bsearch (?=results?\b)", re.IGNORECASE)
_FIND_A_CONTROL = re.compile(
    r"^(?:find|locate|look for) (?:and (?=(?:click|select|open|choose|press) )"
    r"|(?=the .*\b(?:button|icon|option|menu|tab|field|box|link|tool|function|folder)s?\b))",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"""["“„«]([^"“”„«»]+)["”“»]|(?<!\w)['‘](.+?)['’](?!\w)""")
_WORD = re.compile(r"[^\W_]+(?:['’](?!s\b)[^\W_]+)*|[+×÷=%√←→]")
_QUOTED_OR_NUMBER = r"""\d+|(?<=["“„«])[^"”“»]+(?=["”“»])"""
PROPER = r"(?<=\s)[A-Z]\w+"
_POSSESSIVE = re.compile(r"['’]s\b")
_NO_CAPTION_WORDS = ("button", "icon", "field", "box", "link", "item", "screen")

Part = Literal["name", "relation", "kind", "ordinal", "side", "empty"]


class Term(NamedTuple):
    """One word, or several that the vocabulary has as one entry."""

    part: Part
    key: str
    places: range


@dataclass(frozen=True)
class Description:
    """What some of the words say of one control."""

    places: tuple[int, ...]
    content: tuple[int, ...]
    """The places of the words that can only be part of a name or a purpose."""
    name: str
    kind: Kind | None
    area: Kind | None
    """The kind of region that it is said to be in."""
    ordinal: int
    """From 1, from -1 for the last, or 0."""
    row: int
    sides: tuple[int, int]
    """Across and down: -1, 1, or 0 where nothing was said."""
    points: bool
    """It starts as "the…" or "click…" does, and not as a wish."""


class Split(NamedTuple):
    head: Description
    relation: str
    landmarks: tuple[Description, ...]
    """One, or two for "between"."""


@dataclass(frozen=True)
class Request:
    text: str
    history: Sequence[str] = ()
    field: bool = False
    """Text is to be typed into the control."""
    listed: bool = False
    """The candidates come from another parser, and the text may be a whole goal."""

    @cached_property
    def gist(self) -> str:
        """The text, without words that only look like a wish to search."""
        text = self.text[:MAX_CHARACTERS]
        return text if self.listed else _SEARCH_RESULT.sub("", _FIND_A_CONTROL.sub("", text))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabularies_for(self.gist)[0]

    @cached_property
    def readings(self) -> tuple[Phrase, ...]:
        return read(self.text[:MAX_CHARACTERS]) or (Phrase(),)

    @cached_property
    def hinted(self) -> list[str]:
        """The names that a part of the sentence gives, as "OK" in "click OK to go on"."""
        return list(dict.fromkeys(p.name for p in hints(self.vocabulary, self.text[:MAX_CHARACTERS])))

    @cached_property
    def spelt(self) -> tuple[str, ...]:
        """Its words as they are written, in lower case."""
        v = self.vocabulary
        parts = [part for word in in_plain_order(v, self.gist).split() for part in v.parts(word)]
        return tuple(_WORD.findall(_POSSESSIVE.sub("", " ".join(parts)).lower())[:MAX_WORDS])

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Its words as the vocabulary has them."""
        return tuple(map(self.vocabulary.key, self.spelt))

    @cached_property
    def terms(self) -> list[Term]:
        quoted = {
            word
            for one, other in _QUOTATION.findall(self.gist)
            for word in _WORD.findall((one or other).lower())
        }
        terms: list[Term] = []
        while (start := terms[-1].places.stop if terms else 0) < len(self.words):
            word = Term("name", self.words[start], range(start, start + 1))
            terms.append(
                word if self.spelt[start] in quoted else next(self._terms_at(start, terms[-1:]), word)
            )
        return terms

    def _terms_at(self, start: int, before: list[Term]) -> Iterator[Term]:
        v = self.vocabulary
        for end in range(min(len(self.words), start + MAX_ENTRY_LENGTH), start, -1):
            key, places = " ".join(self.words[start:end]), range(start, end)
            if key in v.relations and not self._is_a_place(v.relations[key], before, end):
                yield Term("relation", key, places)
            tables: dict[Part, bool] = {
                "ordinal": key in v.ordinals,
                "side": key in v.across or key in v.down or key in v["middle"],
                "kind": key in v.kinds,
                "empty": key in v.empty,
            }
            yield from (Term(part, key, places) for part, holds in tables.items() if holds)

    def _is_a_place(self, relation: str, before: list[Term], end: int) -> bool:
        """True for the "right of" in "top right of" and in "right of the window"."""
        v = self.vocabulary
        kind = v.kinds.get(next((word for word in self.words[end:] if word not in v["articles"]), ""))
        is_an_area = kind is not None and not kind.tags and kind.name != "item"
        return relation in ("left", "right") and (is_an_area or any(term.key in v.down for term in before))

    @cached_property
    def content(self) -> frozenset[int]:
        """The places of the words that may be part of a name or a purpose."""
        v, kinds = self.vocabulary, self.vocabulary.kinds
        return frozenset(
            place
            for term in self.terms
            for place in term.places
            if term.part == "name"
            or (term.part == "kind" and kinds[term.key].name not in _NO_CAPTION_WORDS)
            or (term.part not in ("kind", "empty") and self.words[place] not in v.empty)
        )

    @cached_property
    def whole(self) -> Description:
        return self.describe(self.terms)

    @cached_property
    def splits(self) -> list[Split]:
        """A reading for each word of relation, with what stands before it and after it."""
        terms, v, splits = self.terms, self.vocabulary, []
        cuts = [place for place, term in enumerate(terms) if term.part == "relation"]
        for cut in cuts:
            head, relation = self.describe(terms[:cut]), v.relations[terms[cut].key]
            ends = (end for end in cuts if any(term.part == "name" for term in terms[cut:end]))
            tail = terms[cut + 1 : next(ends, None)]
            joint = next((i for i, term in enumerate(tail) if term.key in v["conjunctions"]), 0)
            parts = [tail[:joint], tail[joint + 1 :]] if relation == "between" else [tail]
            landmarks = tuple(map(self.describe, parts))
            is_vague = relation in ("in", "of")
            if (head.content or head.kind or not is_vague) and all(
                each.content or (each.kind and each.kind.tags and (each.ordinal or not is_vague))
                for each in landmarks
            ):
                splits.append(Split(head, relation, landmarks))
        return sorted(splits, key=lambda split: split.relation in ("in", "of"))[:MAX_SPLITS]

    def around(self, places: frozenset[int]) -> Split:
        """The reading in which these words name a landmark, as in "close the Layers panel"."""
        own = [place for place, term in enumerate(self.terms) if not places.isdisjoint(term.places)]
        start, end = own[0], own[-1] + 1
        kinds = {at: self.vocabulary.kinds[t.key] for at, t in enumerate(self.terms) if t.part == "kind"}
        holds_things = {at for at, kind in kinds.items() if kind.regions or kind.name in ("tab", "item")}
        start, end = (
            start - (start - 1 in holds_things and end not in holds_things),
            end + (end in holds_things),
        )
        rest = [*self.terms[:start], *self.terms[end:]]
        return Split(self.describe(rest), "implied", (self.describe(self.terms[start:end]),))

    def describe(self, terms: Sequence[Term]) -> Description:
        v = self.vocabulary
        cut = next((i for i, term in enumerate(terms) if term.part == "relation" and i), len(terms))
        kinds = {i: v.kinds[term.key] for i, term in enumerate(terms) if term.part == "kind"}
        counts = {i: v.ordinals[term.key] for i, term in enumerate(terms) if term.part == "ordinal"}
        row = next(
            (counts.pop(i) for i in list(counts) if kinds.get(i + 1) is ROW and (i > cut or len(counts) > 1)),
            0,
        )
        # Of "the search box button" the last kind word counts, and the others may be its name.
        own = [i for i in kinds if i < cut and i + 1 not in kinds]
        kind = next((kinds[i] for i in own if kinds[i].tags), kinds[own[0]] if own else None)
        placed = [term.key for term in (terms[cut:] if kind is ARROW else terms) if term.part == "side"]
        across, down = (next((side[key] for key in placed if key in side), 0) for side in (v.across, v.down))
        ordinal = next(iter(counts.values()), 0)
        if ordinal and any(word in v["counting_from"] for word in self.words) and max(across, down) > 0:
            ordinal, across, down = -ordinal, 0, 0
        content = [t for i, t in enumerate(terms) if t.part == "name" or (i in kinds and i + 1 in kinds)]
        # An arrow or a cross is also a look, and an arrow's side is the way that it points.
        looks = [
            t
            for i, t in enumerate(terms[:cut])
            if kind and kind.role and (i in kinds or (kind is ARROW and t.part == "side"))
        ]
        named = sorted({place for term in (*content, *looks) for place in term.places})
        return Description(
            tuple(place for term in terms for place in term.places),
            tuple(place for term in content for place in term.places),
            " ".join(self.spelt[place] for place in named),
            kind,
            next((each for i, each in kinds.items() if i > cut and each.regions), None),
            ordinal,
            row,
            (across, down),
            bool(terms) and terms[0].part != "name" and terms[0].key not in v["courtesies"] | v["fillers"],
        )

    @cached_property
    def named(self) -> list[str]:
        """Its quotations, numbers and proper names. German gives every noun a capital."""
        proper = "" if self.vocabulary.language == "de" else f"|{PROPER}"
        return re.findall(_QUOTED_OR_NUMBER + proper, self.text[:MAX_CHARACTERS])

    def says(self, name: str) -> bool:
        """Whether it has a word of one of the vocabulary's lists."""
        return not self.vocabulary[name].isdisjoint(self.words)

    @cached_property
    def is_goal(self) -> bool:
        """Whether it says where to get, as in "book a room in Rome", and not which control to use."""
        whole, v = self.whole, self.vocabulary
        kind = whole.kind.name if whole.kind else ""
        points = any(term.key in v["pointing_verbs"] for term in self.terms[:1]) or kind in ("icon", "button")
        is_placed = (
            whole.ordinal or any(whole.sides) or any(s.relation not in ("in", "of") for s in self.splits)
        )
        points = points or bool(whole.points and kind and is_placed and not self.history)
        return self.listed and not points and (bool(self.history) or len(self.content) > 3)

    def place_of(self, word: str) -> int | None:
        """Where the request has this word or another form of it."""
        return next((place for place, own in enumerate(self.words) if same_stem(word, own)), None)
