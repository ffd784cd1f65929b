"""Which items stand in a relation to an anchor."""

from __future__ import annotations

from deskhand.ranking.layout import distance, gap
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import ARROW, Relation
from deskhand_parsers.screen import FIELD_TAGS

LABEL_REACH: dict[Relation, int] = {"right": 16, "below": 2}  # in heights of the label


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
