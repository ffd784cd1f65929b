"""A published parser's part in a parse. Importing this imports torch."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.surfaces import showing_part, window_at
from deskhand_parsers.published.detector import OMNIPARSER_THRESHOLDS, USUAL_THRESHOLDS, PublishedDetector
from deskhand_parsers.published.files import fetched
from deskhand_parsers.published.merging import Found, merge
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import Element, Pixels, Window


class PublishedParser:
    def __init__(self, model: str, device: Device) -> None:
        """`model` is a value of the setting `models.parser`. What is missing is downloaded."""
        files = fetched(model)
        thresholds = OMNIPARSER_THRESHOLDS if files.captioner else USUAL_THRESHOLDS
        self.detector = PublishedDetector(files.detector, thresholds, device)
        self.captioner = None
        if files.captioner:
            from deskhand_parsers.published.captioner import Captioner

            self.captioner = Captioner(files.captioner, device)

    def controls(
        self, image: Pixels, area: Box, windows: Sequence[Window], read: Sequence[list[Element]]
    ) -> list[list[Element]]:
        """Merges its boxes into `read`, which has a list for each window and a last for the desktop."""
        found: list[list[Found]] = [[] for _ in read]
        for box, kind in self.detector.detect(image):
            owner = window_at(box.centre, windows)
            shown = showing_part(box, owner, windows)
            if shown.area and area.holds(shown.centre):
                found[owner].append(Found(shown, kind))
        return [merge(boxes, elements) for boxes, elements in zip(found, read, strict=True)]
