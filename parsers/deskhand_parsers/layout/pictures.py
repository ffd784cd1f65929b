"""Thumbnails and colour swatches, which are icons to whoever clicks them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.screen import Element, Role

PICTURE_KINDS = ("thumbnail", "swatch")
_SIDES = {"thumbnail": range(20, 640), "swatch": range(8, 200)}
_SURE = 0.6


def with_pictures(elements: list[Element], frames: Sequence[Detection]) -> list[Element]:
    """Adds them in place of the icons that they were also taken for. One with controls is a backdrop."""
    for frame in frames:
        box, sides = frame.box, _SIDES.get(frame.kind, ())
        if frame.confidence < _SURE or box.width not in sides or box.height not in sides:
            continue
        inside = [element for element in elements if box.holds(element.box.centre)]
        is_part = any(
            e.tag in ("button", "icon", "select") and box.share_inside(e.box) > 0.8 and e.box.iou(box) < 0.5
            for e in elements
        )
        if not is_part and all(element.tag in ("icon", "text", "a", "td") for element in inside):
            twins = [e for e in inside if e.tag == "icon" and e.box.iou(box) > 0.4]
            elements = [element for element in elements if element not in twins] if twins else elements
            elements = [*elements, Element("icon", box, role=cast(Role, frame.kind))]
    return elements
