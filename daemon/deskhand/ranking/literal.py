"""Finds the controls that words name beyond doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from deskhand.core.text import Match, match, mentions
from deskhand.ranking import vocabulary as v
from deskhand.ranking.layout import counted, distance, gap, misplacement, reading_order
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import Place, Relation
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Region

WRONG_PLACE = 0.5  # the misplacement from which a box is in the other half
PLACE_MARGIN = 0.02
LABEL_REACH: dict[Relation, int] = {"right": 16, "below": 2}  # in heights of the label
ROOM_FOR_ONE = {"button": 1, "icon": 2}  # in sizes of the box, which for an icon has no margin


@dataclass(frozen=True)
class Answer:
    items: tuple[Item, ...]
    """All that fit, the likeliest first."""
    sure: bool
    """False where the reading is a stretch, so that even a lone item needs a person's choice."""


class Resolver:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._matches: dict[str, list[Item]] = {}
        self._anchors: dict[tuple[Phrase, ...], list[Item]] = {}

    def answer(self, readings: Sequence[Phrase], *, field: bool) -> Answer | None:
        """Resolves the most literal reading that fits a control, or else one that fits anything."""
        fallback = None
        for phrase in readings:
            items = self._resolve(phrase, field or phrase.typed_into)
            if not items:
                continue
            answer = Answer(
                tuple(sorted(items, key=self._unlikelihood)), self._is_sure(phrase, items[0], field)
            )
            if answer.sure or len(items) > 1:
                return answer
            fallback = fallback or answer
        return fallback

    def lacks_anchor(self, readings: Sequence[Phrase]) -> bool:
        """Whether the words go by a landmark that isn't there, or that has no such control by it."""
        related = [phrase for phrase in readings if phrase.relation and _points_at_something(phrase)]
        if any(p.relation in ("in", "of") and self._may_be_a_region(p.anchor) for p in related):
            return False
        return any(self._pool(p, False) if p.name else not self._anchor_items(p.anchor) for p in related)

    def _unlikelihood(self, item: Item) -> tuple[bool, bool, bool]:
        return "disabled" in item.element.state, not item.in_front, self._scene.front not in item.regions

    def _may_be_a_region(self, anchor: tuple[Phrase, ...]) -> bool:
        """True if the anchor's heading is there, since the parser misses some dialogs and panels."""
        if any(p.kind in (v.ROW, v.COLUMN) or p.relation for p in anchor):
            return False
        return any(not p.name or any(item.tag == "text" for item in self._named(p.name)) for p in anchor)

    def _named(self, name: str) -> list[Item]:
        if name not in self._matches:
            self._matches[name] = [item for item in self._scene.items if item.match(name)]
        return self._matches[name]

    def _resolve(self, phrase: Phrase, field: bool) -> list[Item]:
        items = self._pool(phrase, field)
        if items and phrase.relation:
            items = self._related(items, phrase)
        items = _strongest(items, phrase)
        if phrase.definite and all(item.window and item.window.kind == "window" for item in items):
            items = [item for item in items if item.window is self._scene.front] or items
        if items and phrase.place:
            items = self._placed(items, phrase.place, phrase)
        if phrase.ordinal:
            if phrase.relation not in ("left", "above"):
                items = [items[index] for index in reading_order([item.box for item in items])]
            return counted(items, phrase.ordinal)
        return items

    def _pool(self, phrase: Phrase, field: bool) -> list[Item]:
        """The items of the right name and kind, wherever they are."""
        items = self._named(phrase.name) if phrase.name else list(self._scene.items)
        wants_field = field or (phrase.kind is not None and "input" in phrase.kind.tags)
        if wants_field and not any(item.tag in FIELD_TAGS for item in items):
            labels = [item for item in items if item.tag in ("text", "td") and not item.is_title]
            items = items + [item for label in labels for item in _fields_labelled(label, self._scene)]
        if field:
            items = [item for item in items if item.tag in FIELD_TAGS]
        if kind := phrase.kind:
            items = [item for item in items if (item.may_be(kind) if phrase.name else item.tag in kind.tags)]
            if kind.role and not phrase.name and kind is not v.ARROW:
                meant = [item for item in items if item.plays(kind.role)]
                items = meant if meant or kind.role in ("cross", "swatch") else items
        return items

    def _is_sure(self, phrase: Phrase, item: Item, field: bool) -> bool:
        # A label that stands alone belongs to a control that the parser missed.
        is_label = item.tag == "text" and item.element.text.endswith(":")
        if (item.is_title or is_label) and phrase.kind is not v.TEXT:
            return False
        if item.tag == "text" and phrase.relation and phrase.name in v.vocabulary().kinds:
            return False  # "the folder after Documents" isn't the word folder
        if phrase.name and item.label and item.tag in FIELD_TAGS and not match(phrase.name, item.label):
            # The field has another name. Its content will do for a click, but not for typing.
            return bool(item.match(phrase.name)) and not (field or phrase.typed_into)
        if item.guessed and phrase.kind and phrase.kind.tags and "icon" not in phrase.kind.tags:
            return phrase.kind is v.MENU  # "the last checkbox" is no icon that looks like Last
        if (
            item.element.role == "header"
            and phrase.kind
            and "icon" in phrase.kind.tags
            and len(phrase.name) < 3
        ):
            return False  # "the B icon" is a picture of a letter, and not the column of that name
        # Unless it is a key, a cross is more likely to close something than to multiply.
        is_a_cross = item.tag != "button" and match("times", item.element.text)
        if is_a_cross and item.match(phrase.name) is Match.VARIANT:
            return False
        if phrase.loose_kind and phrase.kind and item.tag not in phrase.kind.tags:
            return "tab" in phrase.kind.tags and not phrase.loose_order and self._is_in_a_strip(item)
        if phrase.loose_order and len(self._pool(phrase, field)) < 2:
            return False
        if phrase.name:
            return True
        if phrase.relation in ("beside", "right", "left", "above", "below") and not phrase.ordinal:
            anchors = self._anchor_items(phrase.anchor)
            return any(_adjacent(phrase.relation, item, anchor, self._scene) for anchor in anchors)
        # One missed or imagined icon would shift a count, so only fields are counted.
        in_a_row = phrase.relation in ("row", "of") or any(p.kind is v.ROW for p in phrase.anchor)
        return item.tag in FIELD_TAGS or (in_a_row and not phrase.ordinal and not phrase.place)

    def _is_in_a_strip(self, item: Item) -> bool:
        """True for one of a row of menu titles, which flat tabs look just like."""
        level = [other for other in self._scene.items if other.box.same_line(item.box)]
        return item.tag == "menuitem" and sum(other.tag in ("menuitem", "tab") for other in level) > 3

    def _anchor_items(self, readings: tuple[Phrase, ...]) -> list[Item]:
        if readings not in self._anchors:
            firm = [p for p in readings if not p.loose_kind or p.kind in (v.ROW, v.COLUMN)]
            whole = (self._whole_anchor(phrase) for phrase in readings)
            partly = (_items_mentioning(p.name, self._scene) for p in firm if p.name and _is_plain(p))
            self._anchors[readings] = next((items for items in chain(whole, partly) if items), [])
        return self._anchors[readings]

    def _whole_anchor(self, phrase: Phrase) -> list[Item]:
        if not (phrase.name or phrase.ordinal or phrase.kind in (v.FIELD, v.TEXTAREA)):
            return []
        if _is_plain(phrase) and phrase.kind in (None, v.ROW, v.COLUMN):
            return self._pool(phrase, False)  # an anchor need not be a control
        return [item for item in self._resolve(phrase, False) if self._is_sure(phrase, item, False)]

    def _related(self, items: list[Item], phrase: Phrase) -> list[Item]:
        relation = phrase.relation
        assert relation
        if relation in ("in", "of"):
            if (inside := self._inside(items, phrase.anchor)) is not None:
                return inside
            lines: dict[v.Kind | None, Relation] = {v.ROW: "row", v.COLUMN: "column"}
            line = next((lines[p.kind] for p in phrase.anchor if p.kind in lines and p.name), None)
            if line is None and relation == "in":
                return []
            relation = line or "row"
        anchors = self._anchor_items(phrase.anchor)
        found = [item for anchor in anchors for item in _standing(relation, items, anchor, phrase)]
        if not found and relation == "below":
            return self._inside(items, phrase.anchor) or []
        return list(dict.fromkeys(found))

    def _inside(self, items: list[Item], anchor: tuple[Phrase, ...]) -> list[Item] | None:
        """Returns the items in the anchor's region, or None if it names no region."""
        for phrase in anchor:
            if phrase.kind is v.SCREEN and not phrase.name:
                return items
            if regions := _regions_meant(phrase, self._scene):
                # A dialog lies over its window's box but is not in it.
                return [item for item in items if any(region in item.regions for region in regions)]
        return None

    def _placed(self, items: list[Item], place: Place, phrase: Phrase) -> list[Item]:
        frame = self._scene.frame
        if len(items) == 1 or phrase.relation:
            # "The top" may be that of the screen or of the window.
            items = [
                item
                for item in items
                if any(misplacement(item.box, place, box) < WRONG_PLACE for box in _frames(item, frame))
            ]
        if len(items) < 2 or phrase.ordinal:
            return items
        if 0 not in place:
            frame = Box.around(item.box for item in items).grown(100)
        errors = {item: misplacement(item.box, place, frame) for item in items}
        best = min(errors.values())
        return [item for item in items if errors[item] <= best + PLACE_MARGIN]


def _points_at_something(phrase: Phrase) -> bool:
    """True for "Edit for Birch", and False for "search for a word", where a purpose follows."""
    return phrase.relation not in ("in", "of") or any(
        anchor.kind in (v.ROW, v.COLUMN) or any(c.isupper() or c.isdigit() for c in anchor.name)
        for anchor in phrase.anchor
    )


def _is_plain(phrase: Phrase) -> bool:
    return not (phrase.relation or phrase.ordinal or phrase.place)


def _frames(item: Item, screen: Box) -> list[Box]:
    return [screen, item.window.box] if item.window else [screen]


def _strongest(items: list[Item], phrase: Phrase) -> list[Item]:
    """Keeps the best: the named kind, a written name, a control and an exact name each beat the rest."""
    kind = phrase.kind
    # Menu titles, tabs and links often come as text, so there a control is no likelier than text.
    text_may_be_it = kind is not None and bool(kind.tags & {"menuitem", "tab", "a", "text"})

    def strength(item: Item) -> tuple[bool, bool, bool, bool, int]:
        return (
            kind is not None and item.tag in kind.tags,
            not item.is_title,
            not (item.guessed and phrase.name),
            item.tag != "text" or text_may_be_it,
            item.match(phrase.name),
        )

    best = max(map(strength, items), default=None)
    strongest = [item for item in items if strength(item) == best]
    return sorted(strongest, key=lambda item: item.tag != "text") if text_may_be_it else strongest


def _items_mentioning(name: str, scene: Scene) -> list[Item]:
    """Items that hold the name among other words, or share it with a neighbour or their column's header."""
    named = [item for item in scene.items if item.names]
    if whole := [item for item in named if any(mentions(own, name) for own in item.names)]:
        return whole
    start, _, end = name.rpartition(" ")
    starts = [item for item in named if item.match(start)]
    ends = [item for item in named if starts and item.match(end)]
    return [item for item in ends if any(_continues(item, other) for other in starts)]


def _continues(item: Item, start: Item) -> bool:
    """True if the item follows on the same line, or is a number under a column's header."""
    is_under = any(c.isdigit() for c in item.names[0]) and gap("below", item.box, start.box) is not None
    return start.window == item.window and (is_under or gap("right", item.box, start.box) is not None)


def _regions_meant(phrase: Phrase, scene: Scene) -> list[Region]:
    """The regions that "the Save As dialog", "the toolbar" or "Shipping" may mean."""
    if phrase.relation or phrase.ordinal or phrase.place or phrase.kind in (v.ROW, v.COLUMN):
        return []
    regions = [r for r in scene.regions if phrase.kind is None or r.kind in phrase.kind.regions]
    if not phrase.name:
        dialogs = [region for region in regions if region.kind == "dialog"]
        return dialogs if dialogs and phrase.kind is v.DIALOG else regions
    if phrase.kind and phrase.kind.regions and phrase.kind is not v.MENU:
        # An in-page dialog may be parsed as a panel, and a group as a form.
        regions = [region for region in scene.regions if region.kind not in ("row", "menu")]
    headings = [item for item in scene.items if item.match(phrase.name)]
    return (
        [r for r in regions if match(phrase.name, r.name)]
        or [r for r in regions if r.kind != "row" and any(_heads(item, r) for item in headings)]
        or [r for r in regions if mentions(r.name, phrase.name)]
    )


def _heads(item: Item, region: Region) -> bool:
    """Whether the item is a heading at the region's top, or the title from which a menu hangs."""
    box: Box = item.box
    if region.kind == "menu":
        starts_here = abs(box.x1 - region.box.x1) <= 1.5 * box.height
        return region not in item.regions and starts_here and distance(box, region.box) <= box.height
    at_top = abs(box.centre[1] - region.box.y1) <= 2 * box.height
    own = not item.regions or item.regions[0].id in (region.id, region.parent)
    return item.tag == "text" and own and at_top and region.box.x1 <= box.centre[0] < region.box.x2


def _standing(relation: Relation, items: list[Item], anchor: Item, phrase: Phrase) -> list[Item]:
    """The items that stand so to one anchor, nearest first; only the nearest where that is what is meant."""
    # A drop-down's own arrow lies inside it, yet is said to be beside it.
    if phrase.kind is v.ARROW and anchor.tag == "select" and relation in ("beside", "right"):
        own = [item for item in items if item.tag == "icon" and anchor.box.holds(item.box.centre)]
        if own:
            return own
    if phrase.name or anchor not in items or not anchor.label or anchor.tag in ("icon", "button"):
        return _neighbours(relation, items, anchor, phrase)
    # "The box next to Remember me" is the control that this label belongs to.
    if relation in ("beside", "row"):
        return [anchor]
    if anchor.label_box is None:
        return [anchor, *_neighbours(relation, items, anchor, phrase)]
    if gap(relation, anchor.box, anchor.label_box) is not None:
        return [anchor]
    return _neighbours(relation, items, anchor, phrase)


def _neighbours(relation: Relation, items: list[Item], anchor: Item, phrase: Phrase) -> list[Item]:
    row = next((region for region in anchor.regions if region.kind == "row"), None)
    gaps = {}
    for item in items:
        if item is anchor or item.window != anchor.window:
            continue
        pixels = gap(relation, item.box, anchor.box)
        if pixels is None and relation in ("above", "below"):
            pixels = gap(relation, item.extent, anchor.extent)
        if pixels is None and relation == "row" and row in item.regions:
            pixels = distance(item.box, anchor.box)
        if pixels is not None:
            gaps[item] = pixels
    ordered = sorted(gaps, key=gaps.__getitem__)
    if not ordered or phrase.ordinal or phrase.place or relation in ("row", "column"):
        return ordered
    nearest = gaps[ordered[0]]
    reach = 2 * nearest + anchor.box.height if relation == "beside" else nearest + anchor.box.height / 3
    return [item for item in ordered if gaps[item] <= reach]


def _adjacent(relation: Relation, item: Item, anchor: Item, scene: Scene) -> bool:
    """Whether nothing stands between them, not even something that the parser took for another kind."""
    if item is anchor:
        return True
    pixels = gap(relation, item.extent, anchor.box)
    if pixels is None:
        pixels = gap(relation, item.extent, anchor.extent)
    if pixels is None or leaves_room(item, anchor):
        return False
    sides: tuple[Relation, ...] = ("right", "left") if relation == "beside" else (relation,)
    return not any(
        gap(side, other.box, anchor.box) is not None and gap(side, item.box, other.box) is not None
        for other in scene.items
        if other not in (item, anchor) and other.window == anchor.window
        for side in sides
    )


def leaves_room(item: Item, anchor: Item) -> bool:
    """Whether a third fits between two like buttons or icons, which the parser may have missed."""
    is_as_wide = abs(item.box.width - anchor.box.width) < anchor.box.width / 3
    if item.tag != anchor.tag or item.tag not in ROOM_FOR_ONE or not is_as_wide:
        return False
    (across, down), box, times = item.box.apart(anchor.box), anchor.box, ROOM_FOR_ONE[item.tag]
    return across > times * box.width or down > times * box.height


def _fields_labelled(text: Item, scene: Scene) -> list[Item]:
    """The field that follows a text on its line, or else the one just under it."""
    for relation, reach in LABEL_REACH.items():
        fields = [
            item
            for item in scene.items
            if item.tag in FIELD_TAGS
            and item.window == text.window
            and (pixels := gap(relation, item.box, text.box)) is not None
            and pixels <= reach * text.box.height
            and _adjacent(relation, item, text, scene)
        ]
        if fields:
            return fields
    return []
