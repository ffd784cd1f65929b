"""Resolves a relation, as in "Delete in the row of Invoice 1004": its anchor, and the items so placed."""

from __future__ import annotations

from deskhand.core.text import match, mentions
from deskhand.ranking import vocabulary as v
from deskhand.ranking.layout import distance, gap
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import ARROW, Relation
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Region

LABEL_REACH: dict[Relation, int] = {"right": 16, "below": 2}  # in heights of the label


def items_mentioning(name: str, scene: Scene) -> list[Item]:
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


def regions_meant(phrase: Phrase, scene: Scene) -> list[Region]:
    """The regions that "the Save As dialog", "the toolbar" or "Shipping" may mean."""
    if phrase.relation or phrase.ordinal or phrase.place or phrase.kind in (v.ROW, v.COLUMN):
        return []
    regions = [r for r in scene.regions if phrase.kind is None or r.kind in phrase.kind.regions]
    if not phrase.name:
        dialogs = [region for region in regions if region.kind == "dialog"]
        return dialogs if dialogs and phrase.kind is v.KINDS["dialog"] else regions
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


def standing(relation: Relation, items: list[Item], anchor: Item, phrase: Phrase) -> list[Item]:
    """The items that stand so to one anchor, nearest first; only the nearest where that is what is meant."""
    # A drop-down's own arrow lies inside it, yet is said to be beside it.
    if phrase.kind is ARROW and anchor.tag == "select" and relation in ("beside", "right"):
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


def adjacent(relation: Relation, item: Item, anchor: Item, scene: Scene) -> bool:
    """Whether nothing stands between them, not even something that the parser took for another kind."""
    if item is anchor:
        return True
    pixels = gap(relation, item.extent, anchor.box)
    if pixels is None:
        pixels = gap(relation, item.extent, anchor.extent)
    if pixels is None:
        return False
    sides: tuple[Relation, ...] = ("right", "left") if relation == "beside" else (relation,)
    return not any(
        gap(side, other.box, anchor.box) is not None and gap(side, item.box, other.box) is not None
        for other in scene.items
        if other not in (item, anchor) and other.window == anchor.window
        for side in sides
    )


def fields_labelled(text: Item, scene: Scene) -> list[Item]:
    """The field that follows a text on its line, or else the one just under it."""
    for relation, reach in LABEL_REACH.items():
        fields = [
            item
            for item in scene.items
            if item.tag in FIELD_TAGS
            and item.window == text.window
            and (pixels := gap(relation, item.box, text.box)) is not None
            and pixels <= reach * text.box.height
            and adjacent(relation, item, text, scene)
        ]
        if fields:
            return fields
    return []
