"""Tells from two pictures of the same text whether it has gained or lost a style."""

from __future__ import annotations

from typing import Literal

import cv2
import numpy as np

from deskhand.engine.pixels import changed_pixels, differ
from deskhand_parsers.ocr.strokes import bounds
from deskhand_parsers.screen import Pixels

Style = Literal["bold", "italic", "underline"]

STYLES: dict[str, Style] = {"bold": "bold", "italic": "italic", "underline": "underline"}
PAPER_REACH = 15  # pixels; wider than any stroke, so that the median is the paper's colour


def gain(style: Style, before: Pixels, after: Pixels) -> int:
    """Returns 1 if the text has more of the style, -1 if it has less, and 0 if it looks the same."""
    if before.shape != after.shape or not differ(before, after):
        return 0
    changed = bounds(changed_pixels(before, after)).grown(PAPER_REACH)
    return int(np.sign(_amount(style, after[changed.slices]) - _amount(style, before[changed.slices])))


def _amount(style: Style, picture: Pixels) -> float:
    """Each measure is a sum over pixels, and so stays the same for text that has only moved along."""
    grey = cv2.cvtColor(np.ascontiguousarray(picture), cv2.COLOR_RGB2GRAY)
    ink = np.abs(grey.astype(np.float32) - cv2.medianBlur(grey, PAPER_REACH))
    down, across = np.gradient(ink)
    return float({"bold": ink**2, "italic": across * down, "underline": down**2}[style].sum())
