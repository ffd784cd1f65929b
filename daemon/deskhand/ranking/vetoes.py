"""Reasons not to call a match by meaning found, however sure the model is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deskhand.core.text import likeness, mentions, other_number, stems, words_of
from deskhand.ranking.features import Block, Evidence
from deskhand.ranking.lexicon import key_of
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Item
from deskhand.ranking.stages import Scored
from deskhand.ranking.vocabulary import LANGUAGES, vocabulary
from deskhand_parsers.screen import FIELD_TAGS

MAX_CAPTION_LENGTH = 2  # words; more than that is a description
STANDARD = 0.9  # the likeness from which a name is that of a standard control
_QUOTED_OR_NUMBER = r"""\d+|(?<=["“„«])[^"”“»]+(?=["”“»])"""
_PROPER = r"(?<=\s)[A-Z]\w+"


class Shared(NamedTuple):
    share: float
    """Of the name's words, those that the request has."""
    places: frozenset[int]
    """Where the request has them."""


class _Row:
    """The features of the reading that won, for the item that it means."""

    def __init__(self, block: Block, place: int) -> None:
        self._features, self._place = block.features, place

    def __getitem__(self, name: str) -> float:
        values = self._features.get(name, 0)
        return float(values[self._place] if np.ndim(values) else values)


def is_vetoed(scored: Scored) -> bool:
    evidence, request, loosely = scored.evidence, scored.evidence.request, scored.evidence.literal
    block, place = evidence.row(scored.row)
    index, row, said = int(block.items[place]), _Row(block, place), block.description
    item = evidence.scene.items[index]
    # "Align Left" has its side in its name.
    is_placed = bool(said.ordinal or said.row or any(said.sides)) and not row["grammar shared"]
    return (
        request.field  # text goes only into a field that was named
        or item.is_title
        or bool(item.implied)
        or (item.tag in ("text", "td", "textarea") and row["standard"] < STANDARD)
        or bool(loosely and (said.content or loosely.items != (item,)))
        or row["another hinted"] > 0
        or _is_an_unwanted_field(request, item)
        or (is_placed and _is_misplaced(block, row, item))
        or _says_more(request, item, block)
        or _is_negated(request, item)
        or row["opposite"] > 0
        or (
            _is_off_its_landmark(block, row)
            if block.split
            else _is_doubtful_alone(evidence, index, row, is_placed)
        )
    )


def contradicts(evidence: Evidence, index: int) -> bool:
    """Whether an item's name says the opposite of the words, or has another number."""
    request, item = evidence.request, evidence.scene.items[index]
    opposite = _Row(evidence.blocks[0], index)["opposite"] > 0
    return opposite or _is_negated(request, item) or is_its_sibling(request, item)


def is_its_sibling(request: Request, item: Item) -> bool:
    """Whether the request has the item's name, but with another number."""
    name = " ".join(item.names)
    numbered = all(re.search(r"\w \d", text) for text in (name, request.text))
    return numbered and other_number(request.text, name) and bool(_shared(request, item.names).places)


def _shared(request: Request, names: Sequence[str]) -> Shared:
    """Compares the request with the name that shares most words with it."""
    best = Shared(0.0, frozenset())
    for name in names:
        places = [request.place_of(word) for word in stems(name)]
        found = frozenset(place for place in places if place is not None)
        to_beat = len(best.places & request.content), best.share
        if found and (len(found & request.content), len(found) / len(places)) > to_beat:
            best = Shared(len(found) / len(places), found)
    return best


def _is_misplaced(block: Block, row: _Row, item: Item) -> bool:
    """True if the item isn't where the words say, or is counted among icons, of which one may be missed."""
    said = block.description
    sides = zip(said.sides, (row["on the named side"], row["at the named end"]), strict=True)
    is_counted = row["counted there"] if block.split else row["counted among peers"]
    is_countable = item.tag != "icon" or item.element.role == "thumbnail"
    return any(side and way <= 0 for side, way in sides) or bool(
        said.row or (said.ordinal and not (is_counted and is_countable))
    )


def _is_off_its_landmark(block: Block, row: _Row) -> bool:
    """True if the landmark is only something like the one named, or something else stands between them."""
    assert block.split
    said, landmark = block.description, block.split.landmarks[0]
    if landmark.content and (row["anchor request shared"] < 1 or row["anchor other number"]):
        return True
    if (landmark.ordinal and not row["anchor counted among peers"]) or 0 < row["name shared"] < 1:
        return True
    if block.split.relation in ("in", "of", "implied", "row", "column"):
        return not any(
            row[name] for name in ("on that side", "inside it", "under its heading", "is the anchor")
        )
    is_next = row["first on that side"] == 1 or row["is its labelled control"] or row["inside it"]
    return not (is_next or ((said.content or said.ordinal) and row["on that side"]))


def _is_doubtful_alone(evidence: Evidence, index: int, row: _Row, is_placed: bool) -> bool:
    """For a reading without a landmark."""
    request, scene, item = evidence.request, evidence.scene, evidence.scene.items[index]
    return (
        not ((request.whole.name or is_placed) and (item.names or row["has a look"]))
        or any(
            _asks_by_place(request, split.head.content, item)
            for split in request.splits
            if split.relation not in ("in", "of")
        )
        or (not is_placed and any(other is not item and _are_twins(item, other) for other in scene.items))
        or (not is_placed and _is_another_caption(request, item))
        or _names_another(request, item, evidence, index)
        or (row["standard"] < STANDARD and _shares_only_a_name(request, item))
    )


def _asks_by_place(request: Request, head: Sequence[int], item: Item) -> bool:
    """True if the words before a relation already say which control, so that the relation has to hold."""
    return set(head) <= _shared(request, item.names).places


def _are_twins(one: Item, other: Item) -> bool:
    return (
        one.tag == other.tag
        and bool(one.names and other.names)
        and key_of(one.names[0]) == key_of(other.names[0])
    )


def _is_an_unwanted_field(request: Request, item: Item) -> bool:
    """True for a field where another kind is asked for: "the No button" isn't the field below it."""
    kinds = [p.kind for p in request.readings if p.kind and not (p.loose_kind or p.relation)]
    return item.tag in FIELD_TAGS and bool(kinds) and not any(item.may_be(kind) for kind in kinds)


def _says_more(request: Request, item: Item, block: Block) -> bool:
    """True if the words hold a second wish."""
    joints = request.vocabulary["conjunctions"] - request.vocabulary["articles"]
    words = {request.words[place] for place in block.description.places} & joints
    return not all(mentions(" ".join(item.names), word) for word in words)


def _is_negated(request: Request, item: Item) -> bool:
    """True if only the words or only the name is negated. Nothing is closer to Save than "don't save"."""
    name = words_of(next(iter(item.names), ""))
    theirs = any(not vocabulary(language)["negations"].isdisjoint(name) for language in LANGUAGES)
    # In two languages, the words and the name share nothing, though one may be the other's negation.
    shares = bool(_shared(request, item.names).places) or request.vocabulary.language != "en"
    return request.says("negations") != theirs and (shares or theirs)


def _is_another_caption(request: Request, item: Item) -> bool:
    """True if the words are a shorter or longer caption: "Save" doesn't mean "Save as"."""
    found = _shared(request, item.names)
    if request.content <= found.places:
        return found.share < 1 or len(request.words) <= MAX_CAPTION_LENGTH
    words = " ".join(request.words[place] for place in sorted(request.content))
    is_caption = len(request.content) <= MAX_CAPTION_LENGTH and request.vocabulary["articles"].isdisjoint(
        request.words[1:]
    )
    return is_caption and any(likeness(words, name) > 0 for name in item.names)


def _named(request: Request) -> list[str]:
    """Its quotations, numbers and proper names. German gives every noun a capital."""
    proper = "" if request.vocabulary.language == "de" else f"|{_PROPER}"
    return re.findall(_QUOTED_OR_NUMBER + proper, request.text)


def _names_another(request: Request, item: Item, evidence: Evidence, index: int) -> bool:
    """Whether the words hold a quotation, a proper name or a number that is not this item's."""
    titles = [region.name for region in evidence.scene.regions if region.kind == "window"]
    own = " ".join((*item.names, evidence.scene.contexts[index], *titles))
    return not all(mentions(own, name) for name in _named(request))


def _shares_only_a_name(request: Request, item: Item) -> bool:
    """True if only a proper name is shared, as between "close Atlas" and "About Atlas"."""
    found, named = _shared(request, item.names), words_of(" ".join(re.findall(_PROPER, request.text)))
    return 0 < found.share < 1 and all(request.words[place] in named for place in found.places)
