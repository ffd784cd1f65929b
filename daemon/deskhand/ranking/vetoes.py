"""Reasons not to call a match by meaning found, however sure the model is."""

from __future__ import annotations

import re

from deskhand.core.text import ARTICLES, likeness, mentions, other_number, words_of
from deskhand.ranking import vocabulary as v
from deskhand.ranking.features import Evidence, is_opposite, shared
from deskhand.ranking.purposes import key_of
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Item, Scene
from deskhand_parsers.screen import FIELD_TAGS

MAX_CAPTION_LENGTH = 2  # words; more than that is a description
_NAMED = re.compile(r"""(?<=\s)[A-Z]\w+|\d+|(?<=["“])[^"”]+(?=["”])""")


def is_vetoed(evidence: Evidence, index: int) -> bool:
    request, scene, item = evidence.request, evidence.scene, evidence.scene.items[index]
    reading, standard = evidence.suited[index], bool(evidence.cheap["standard"][index])
    return (
        not (item.names and reading.name)
        or item.is_title
        or bool(item.implied)
        or (item.tag in ("text", "td", "textarea") and not standard)
        # Text goes only into a field that was named, and a position is either literal or a guess.
        or request.field
        or bool(reading.ordinal or reading.place or reading.relation not in (None, "in", "of"))
        or evidence.literal is not None
        or evidence.cheap["hinted"][index] < evidence.cheap["hinted"].max()
        or any(other is not item and _are_twins(item, other) for other in scene.items)
        or _is_an_unwanted_field(request, item)
        or _says_more(request, item)
        or is_opposite(request, item)
        or _is_negated(request, item)
        or _is_another_caption(request, item)
        or _names_another(request, item, scene, scene.contexts[index])
        or (not standard and _shares_only_a_name(request, item))
    )


def is_its_sibling(request: Request, item: Item) -> bool:
    """Whether the request has the item's name, but with another number."""
    name = " ".join(item.names)
    numbered = all(re.search(r"\w \d", text) for text in (name, request.text))
    return numbered and other_number(request.text, name) and bool(shared(request, item.names).places)


def _are_twins(one: Item, other: Item) -> bool:
    return one.tag == other.tag and bool(other.names) and key_of(one.names[0]) == key_of(other.names[0])


def _is_an_unwanted_field(request: Request, item: Item) -> bool:
    """True for a field where another kind is asked for: "the No button" isn't the field below it."""
    kinds = [p.kind for p in request.readings if p.kind and not (p.loose_kind or p.relation)]
    return item.tag in FIELD_TAGS and bool(kinds) and not any(item.may_be(kind) for kind in kinds)


def _says_more(request: Request, item: Item) -> bool:
    """True if the words hold a second wish, or a side that the item's name lacks."""
    words = set(request.words) & {"and", "or", "top", "bottom", *v.ACROSS}
    return not all(mentions(" ".join(item.names), word) for word in words)


def _is_negated(request: Request, item: Item) -> bool:
    """True if only the words or only the name is negated. Nothing is closer to Save than "don't save"."""
    ours, theirs = (bool(v.NEGATIONS & set(words)) for words in (request.words, words_of(item.names[0])))
    return ours != theirs and bool(shared(request, item.names).places)


def _is_another_caption(request: Request, item: Item) -> bool:
    """True if the words are a shorter or longer caption: "Save" doesn't mean "Save as"."""
    found = shared(request, item.names)
    if request.content <= found.places:
        return found.share < 1 or len(request.words) <= MAX_CAPTION_LENGTH
    words = " ".join(request.words[place] for place in sorted(request.content))
    is_caption = len(request.content) <= MAX_CAPTION_LENGTH and ARTICLES.isdisjoint(request.words[1:])
    return is_caption and any(likeness(words, name) > 0 for name in item.names)


def _names_another(request: Request, item: Item, scene: Scene, context: str) -> bool:
    """Whether the words hold a quotation, a proper name or a number that is not this item's."""
    titles = [region.name for region in scene.regions if region.kind == "window"]
    own = " ".join((*item.names, context, *titles))
    return not all(mentions(own, name) for name in _NAMED.findall(request.text))


def _shares_only_a_name(request: Request, item: Item) -> bool:
    """True if only a proper name is shared, as between "close Atlas" and "About Atlas"."""
    found, named = shared(request, item.names), words_of(" ".join(_NAMED.findall(request.text)))
    return 0 < found.share < 1 and all(request.words[place] in named for place in found.places)
