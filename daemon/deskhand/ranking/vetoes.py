"""Reasons not to call a match by meaning found, however sure the model is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deskhand.core.text import likeness, mentions, other_number, same_stem, stems, words_of
from deskhand.ranking.features import HEARD, Block, Evidence, opposed
from deskhand.ranking.lexicon import key_of
from deskhand.ranking.literal import leaves_room
from deskhand.ranking.path_words import overlap, senses
from deskhand.ranking.purposes import purposes
from deskhand.ranking.request import PROPER, Description, Request
from deskhand.ranking.scene import Item, Scene, scene_of_paths
from deskhand.ranking.stages import Scored
from deskhand.ranking.survey import Survey
from deskhand.ranking.vocabulary import LANGUAGES, TEXT, vocabulary
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS

MAX_CAPTION_LENGTH = 2  # words; more than that is a description
WEAKEST_PURPOSE = 0.42  # a cosine to what is said for a standard control
WEAKEST_GUESS = 0.6  # the same, where only an icon's look says which control it is
SAID_FOR_IT = 0.8  # the same, from which the words are one of its sayings
STANDARD = 0.9  # the likeness from which a name is that of a standard control
_FROM_AND_TO = re.compile(r"(\w+) (?:to|into|with|by|zu|in|durch|a|en|por|par|em|para) (\w+)")
_CAPTIONED = ("tab", "button", "menuitem", "a")
_ONE_WAY = ({"down arrow", "right arrow"}, {"up arrow", "left arrow"})  # either may be "next", or "previous"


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
    is_named = item.tag == "td" and row["whole name shared"]
    return (
        request.field  # text goes only into a field that was named
        or item.is_title
        or bool(item.implied)
        or (item.tag in ("text", "td", "textarea") and row["standard"] < STANDARD and not is_named)
        or bool(loosely and (loosely.items != (item,) or (said.content and not item.guessed)))
        or row["another hinted"] > 0
        or _is_an_unwanted_field(request, item)
        or (is_placed and _is_misplaced(block, row, item))
        or _counts_another_kind(said, item, row)
        or _may_be_miscounted(block, item, evidence.scene)
        or _says_more(request, item, block)
        or _is_negated(request, item)
        or row["opposite"] > 0
        or (
            _is_off_its_landmark(request, block, row) or _skips_one(block, item, evidence.scene)
            if block.split
            else _is_doubtful_alone(evidence, index, row, is_placed)
        )
    )


def contradicts(request: Request, path: Sequence[str]) -> bool:
    """Whether a menu entry says the opposite of the words, or has another number."""
    scene = scene_of_paths([path])
    item, opposite = scene.items[0], bool(opposed(request.words, Survey(scene)).any())
    return opposite or _is_negated(request, item) or is_its_sibling(request, item)


def is_its_sibling(request: Request, item: Item) -> bool:
    """Whether the request has the item's name, but with another number."""
    name = " ".join(item.names)
    numbered = all(re.search(r"\w \d", text) for text in (name, request.text))
    return numbered and other_number(request.text, name) and shares_a_word(request, item)


def shares_a_word(request: Request, item: Item) -> bool:
    return bool(_shared(request, item.names).places)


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


def _counts_another_kind(said: Description, item: Item, row: _Row) -> bool:
    """True for "the second tab" and a New Tab icon. In First Tab, the count is a part of the name."""
    is_its_name = row["grammar shared"] and row["name shared"] == 1
    return bool(said.ordinal and said.kind and said.kind.tags and not (item.may_be(said.kind) or is_its_name))


def _may_be_miscounted(block: Block, item: Item, scene: Scene) -> bool:
    """True if plain text stands amid the controls that were counted, since it may be one of them."""
    counted = [item] * bool(block.description.ordinal)
    if block.split and block.anchor is not None and block.split.landmarks[0].ordinal:
        counted.append(scene.items[block.anchor])
    for one in counted:
        line = [other for other in scene.items if other.box.same_line(one.box) and other.window == one.window]
        peers = Box.around(other.box for other in line if other.tag == one.tag)
        if one.tag in _CAPTIONED and any(o.tag == "text" and peers.holds(o.box.centre) for o in line):
            return True
    return False


def _is_off_its_landmark(request: Request, block: Block, row: _Row) -> bool:
    """True if the landmark is only something like the one named, or something else stands between them."""
    assert block.split
    said, landmark = block.description, block.split.landmarks[0]
    if landmark.content and (row["anchor request shared"] < 1 or row["anchor other number"]):
        return True
    # With a capital, the First of "First name" is no count.
    is_a_name = any(request.vocabulary.key(name) in request.vocabulary.ordinals for name in request.named)
    if (landmark.ordinal and (is_a_name or not row["anchor counted among peers"])) or 0 < row[
        "name shared"
    ] < 1:
        return True
    if row["is text"] and row["grammar shared"] and not said.content:  # the word "folder" is no folder
        return True
    # Every tab's cross is in line with the tab that was named.
    if block.split.relation in ("in", "of", "implied") and row["anchor is tab"] and row["on that side"]:
        return row["first on that side"] < 1 or not row["in line right"]
    if block.split.relation in ("in", "of", "implied", "row", "column"):
        return not any(
            row[name] for name in ("on that side", "inside it", "under its heading", "is the anchor")
        )
    is_next = row["first on that side"] == 1 or row["is its labelled control"] or row["inside it"]
    return not (is_next or ((said.content or said.ordinal) and row["on that side"]))


def _skips_one(block: Block, item: Item, scene: Scene) -> bool:
    """True if the words ask only for a neighbour, and the real one may have been missed."""
    assert block.anchor is not None
    said, anchor = block.description, scene.items[block.anchor]
    return not (said.content or said.ordinal) and leaves_room(item, anchor)


def _is_doubtful_alone(evidence: Evidence, index: int, row: _Row, is_placed: bool) -> bool:
    """For a reading without a landmark."""
    request, scene, item = evidence.request, evidence.scene, evidence.scene.items[index]
    says_which = request.whole.name or is_placed or len(request.content) > 1
    has_twins = not item.guessed and any(
        other is not item and _are_twins(item, other) for other in scene.items
    )
    return (
        not (says_which and item.names)
        or (item.guessed and _is_a_loose_guess(request, item, row, scene))
        or _swaps_a_word(request, item)
        or _goes_the_other_way(request, item)
        or _drops_a_verb(request, item, row)
        or (not row["request shared"] and _another_spells_it(evidence))
        or any(
            _asks_by_place(request, split.head.content, item)
            for split in request.splits
            if split.relation not in ("in", "of")
        )
        or (not is_placed and (has_twins or _is_another_caption(request, item, row)))
        or _is_far_fetched(item, row)
        or _drops_a_kind(request, item, row)
        or _names_another(request, item, evidence, index)
        or (row["standard"] < STANDARD and _shares_only_a_name(request, item))
    )


def _asks_by_place(request: Request, head: Sequence[int], item: Item) -> bool:
    """True if the words before a relation already say which control, so that the relation has to hold."""
    return set(head) <= _shared(request, item.names).places


def _is_far_fetched(item: Item, row: _Row) -> bool:
    """True for a standard control that leads only for want of a rival, as Sort does for "order a pizza"."""
    is_unrelated = not row["request shared"] and 0 < row[f"{HEARD} purpose"] < WEAKEST_PURPOSE
    return is_unrelated and row["standard"] >= STANDARD and not item.guessed


def _is_a_loose_guess(request: Request, item: Item, row: _Row, scene: Scene) -> bool:
    """True if an icon's look leaves room for another meaning, as that of a plus or an arrow does."""
    if row["request shared"] == 1:
        return False
    level = (other for other in scene.items if other.guessed and other.box.same_line(item.box))
    arrows = {name for other in level for name in other.names if "expand" not in other.names}
    is_one_of_two = any(pair <= arrows and not pair.isdisjoint(item.names) for pair in _ONE_WAY)
    return row[f"{HEARD} purpose"] < WEAKEST_GUESS or (is_one_of_two and request.says("in_turn"))


def _swaps_a_word(request: Request, item: Item) -> bool:
    """True if the words are the caption but for one: "save the toolbar position" isn't the window's."""
    said = [word for word in stems(request.gist) if word not in request.vocabulary["pointing_verbs"]]
    own = stems(item.names[0])
    pairs = [pair for pair in zip(said, own, strict=False) if not same_stem(*pair)]
    is_swapped = len(said) == len(own) > MAX_CAPTION_LENGTH and len(pairs) == 1
    return is_swapped and not overlap(*(senses([word])[0] for word in pairs[0]))


def _goes_the_other_way(request: Request, item: Item) -> bool:
    """True for "turn tabs into spaces" and Replace Spaces with Tabs."""
    ours, theirs = (_FROM_AND_TO.findall(text.lower()) for text in (request.gist, item.names[0]))
    return any(same_stem(a, d) and same_stem(b, c) for a, b in ours for c, d in theirs if a != b)


def _drops_a_verb(request: Request, item: Item, row: _Row) -> bool:
    """True if the caption is only the verb's object: "delete this row" isn't the Rows of an Insert menu."""
    alters = _has_one_of("altering_verbs", " ".join(item.names))
    return request.says("altering_verbs") and row["name shared"] == 1 and not alters


def _another_spells_it(evidence: Evidence) -> bool:
    """True if a control's caption has all of the words, as Brightness-Contrast has "brightness"."""
    survey, shared = evidence.survey, evidence.blocks[0].features["request shared"]
    return bool(((shared == 1) & survey.tagged((*_CAPTIONED, *TOGGLE_TAGS))).any())


def _drops_a_kind(request: Request, item: Item, row: _Row) -> bool:
    """True if the words add only a kind of control that the item isn't: "close the tab" is no plain Close."""
    kind = request.whole.kind
    if kind is None or kind is TEXT or not kind.tags or item.guessed or item.tag in kind.tags:
        return False
    return item.may_be(kind) and row["request shared"] == 1 and len(_shared(request, item.names).places) == 1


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
    """True if the words hold a second wish. "Black and white" is only one."""
    v, words = request.vocabulary, request.words
    joints = [at for at in block.description.places if words[at] in v["conjunctions"] - v["articles"]]
    return any(_starts_a_wish(request, at) and not mentions(" ".join(item.names), words[at]) for at in joints)


def _starts_a_wish(request: Request, joint: int) -> bool:
    """Whether a command's name follows, or a word with an object. Only English is known so well."""
    after = request.words[joint + 1 : joint + 3]
    if request.words[joint] != "and" or not after:
        return True
    return bool(purposes().called(after[0])) or not request.vocabulary.empty.isdisjoint(after)


def _has_one_of(words: str, caption: str) -> bool:
    """Whether a caption has a word of one of the vocabulary's lists, in any language."""
    return any(not vocabulary(language)[words].isdisjoint(words_of(caption)) for language in LANGUAGES)


def _is_negated(request: Request, item: Item) -> bool:
    """True if only the words or only the name is negated. Nothing is closer to Save than "don't save"."""
    theirs = _has_one_of("negations", next(iter(item.names), ""))
    # In two languages, the words and the name share nothing, though one may be the other's negation.
    shares = shares_a_word(request, item) or request.vocabulary.language != "en"
    return request.says("negations") != theirs and (shares or theirs)


def _is_another_caption(request: Request, item: Item, row: _Row) -> bool:
    """True if the words are a shorter or longer caption: "Save" doesn't mean "Save as"."""
    found = _shared(request, item.names)
    if request.content <= found.places:
        return found.share < 1 or (len(request.words) <= MAX_CAPTION_LENGTH and not item.guessed)
    words = " ".join(request.words[place] for place in sorted(request.content))
    is_caption = len(request.content) <= MAX_CAPTION_LENGTH and request.vocabulary["articles"].isdisjoint(
        request.words[1:]
    )
    is_alike = row["name shared"] > 0 or any(likeness(words, name) > 0 for name in item.names)
    # "Make it bold" is what people say for Bold, and for no other control.
    is_its_saying = row[f"{HEARD} purpose"] >= SAID_FOR_IT and row[f"{HEARD} purpose behind any"] > -0.02
    return is_caption and is_alike and not is_its_saying


def _names_another(request: Request, item: Item, evidence: Evidence, index: int) -> bool:
    """Whether the words hold a quotation, a proper name or a number that is not this item's."""
    scene = evidence.scene
    titles = [region.name for region in scene.regions if region.kind == "window"]
    titles += scene.chrome.title.names if scene.chrome.title else ()
    own = " ".join((*item.names, scene.contexts[index], *titles))
    return not all(mentions(own, name) for name in request.named)


def _shares_only_a_name(request: Request, item: Item) -> bool:
    """True if only a proper name is shared, as between "close Atlas" and "About Atlas"."""
    found, named = _shared(request, item.names), words_of(" ".join(re.findall(PROPER, request.text)))
    return 0 < found.share < 1 and all(request.words[place] in named for place in found.places)
