"""What is asked of the ranker, and what its words say whether or not the grammar can read them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from deskhand.core.text import same_stem, words_of
from deskhand.ranking import vocabulary as v
from deskhand.ranking.phrases import Phrase, hints, read

MAX_WORDS = 60
MAX_CHARACTERS = 600
_SEARCH_RESULT = re.compile(r"\bsearch (?=results?\b)", re.IGNORECASE)
_FIND_A_CONTROL = re.compile(
    r"^(?:find|locate|look for) (?:and (?=(?:click|select|open|choose|press) )"
    r"|(?=the .*\b(?:button|icon|option|menu|tab|field|box|link|tool|function|folder)s?\b))",
    re.IGNORECASE,
)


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
    def readings(self) -> tuple[Phrase, ...]:
        return read(self.text[:MAX_CHARACTERS]) or (Phrase(),)

    @cached_property
    def hints(self) -> tuple[Phrase, ...]:
        return hints(self.text[:MAX_CHARACTERS])

    @cached_property
    def all_readings(self) -> tuple[Phrase, ...]:
        readings = tuple(dict.fromkeys(self.readings + self.hints))
        # In a goal, "in Rome" and "under $50" are not places on the screen.
        return tuple(p for p in readings if not (self.is_goal and p.relation)) or (Phrase(),)

    @cached_property
    def names(self) -> list[str]:
        """Every text that a reading takes for a name, those of landmarks too."""
        return list(dict.fromkeys(_names(self.all_readings)))

    @cached_property
    def wanted(self) -> list[str]:
        """Every text that a reading takes for the name of the control itself."""
        return list(dict.fromkeys(phrase.name for phrase in self.all_readings if phrase.name))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(re.sub(r"(?<=\w)[-_/](?=\w)", " ", self.gist))[:MAX_WORDS]

    @cached_property
    def content(self) -> frozenset[int]:
        """The places of the words that may be part of a name or a purpose."""
        return frozenset(place for place, word in enumerate(self.words) if word not in v.EMPTY_WORDS)

    @cached_property
    def ordinals(self) -> list[tuple[int, str]]:
        """Each ordinal, with the word that follows it."""
        pairs = zip(self.words, (*self.words[1:], ""), strict=False)
        return [(v.ORDINALS[word], following) for word, following in pairs if word in v.ORDINALS]

    @cached_property
    def sides(self) -> tuple[int, int]:
        """Across and down, -1 or 1 where a word such as "left" or "bottom" occurs."""
        across = [v.ACROSS[word] for word in self.words if word in v.ACROSS]
        down = [v.DOWN[word] for word in self.words if word in v.DOWN]
        return next(iter(across), 0), next(iter(down), 0)

    @cached_property
    def noun(self) -> str:
        """The first word for a kind of control, by its family."""
        return next((v.NOUNS[word] for word in self.words if word in v.NOUNS), "")

    @cached_property
    def is_goal(self) -> bool:
        """Whether it says where to get, as in "book a room in Rome", and not which control to use."""
        points = " ".join(self.words[:1]) in v.POINTING_VERBS or self.noun in ("icon", "button", "option")
        placed = any(
            p.kind and (p.relation not in (None, "in", "of") or p.ordinal or p.place) for p in self.readings
        )
        return self.listed and not (points or placed) and (bool(self.history) or len(self.content) > 3)

    def place_of(self, word: str) -> int | None:
        """Where the request has this word or another form of it."""
        if word not in self._places:
            self._places[word] = next((i for i, own in enumerate(self.words) if same_stem(word, own)), None)
        return self._places[word]

    @cached_property
    def _places(self) -> dict[str, int | None]:
        return {}


def _names(readings: Sequence[Phrase]) -> Iterator[str]:
    for phrase in readings:
        if phrase.name:
            yield phrase.name
        yield from _names(phrase.anchor)
