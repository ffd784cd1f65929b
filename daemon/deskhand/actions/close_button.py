"""The cross that closes a dialog drawn inside a page, which has neither a caption nor a window of its own."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from deskhand.engine.view import View, in_front
from deskhand.risk.policy import CROSSES
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels

_DIALOG = r"\b(?:dialog(?:ue)?|pop-?up|modal|message|notice|banner)\b"
_CROSS = r"""["“']?\b(?:x|cross)\b["”']?|×"""
LEAST_STEP = 10  # grey levels across a border


def asks_to_close(words: str) -> bool:
    """Whether the words are "close the dialog", or "the x" in a dialog."""
    closes = rf"(?:close|dismiss) (?:the|this|that) (?:\w+ )?{_DIALOG}(?: box| window)?"
    in_a_dialog = re.search(_DIALOG, words, re.I)
    return bool(re.fullmatch(closes, words, re.I) or (in_a_dialog and re.search(_CROSS, words, re.I)))


def with_close_buttons(view: View) -> View:
    """Names each cross in the top right corner of a box Close. Elsewhere, a cross may remove a row."""
    image = view.snapshot.frame.image
    closers = [
        element
        for element in in_front(view)
        if (element.name.lower() in CROSSES or (element.tag == "icon" and _is_a_cross(image, element)))
        and _is_in_a_corner(image, element.box)
    ]
    elements = (
        replace(e, tag="button", text="", label="Close", source="pixels") if e in closers else e
        for e in view.screen.elements
    )
    return view.only(elements)


def _is_a_cross(image: Pixels, icon: Element) -> bool:
    if icon.label.startswith("close"):
        return True
    grey = image[icon.box.grown(2 * (icon.box.height < 14)).slices].mean(axis=2)
    strength = np.abs(grey - np.median(grey))
    rows, columns = np.nonzero(strength > max(40, 0.6 * strength.max()))
    if len(rows) < 8 or not 0.7 < (np.ptp(rows) + 1) / (np.ptp(columns) + 1) < 1.4:
        return False
    down, across = ((each - each.min()) / max(1, np.ptp(each)) - 0.5 for each in (rows, columns))
    on_a_diagonal = np.abs(np.abs(down) - np.abs(across)) < 0.3
    arms = {(y > 0, x > 0) for y, x in zip(down, across, strict=True) if min(abs(y), abs(x)) > 0.25}
    has_middle = bool((np.maximum(np.abs(down), np.abs(across)) < 0.15).any())
    return on_a_diagonal.mean() > 0.9 and len(arms) == 4 and has_middle


def _is_in_a_corner(image: Pixels, box: Box) -> bool:
    """Whether a border runs down from its right, another leftwards from above it, and neither goes on."""
    size = max(box.height, 20)
    grey = image[Box(box.x1 - 2 * size, box.y1 - size, box.x2 + size, box.y2 + size).slices].mean(axis=2)
    if grey.shape != (box.height + 2 * size, box.width + 3 * size):
        return False
    upright = np.abs(np.diff(grey[:, -size - 2 :], axis=1)) > LEAST_STEP
    level = np.abs(np.diff(grey[: size + 2], axis=0)) > LEAST_STEP
    has_side = (upright[size:].mean(axis=0) > 0.9) & (upright[:2].mean(axis=0) < 0.5)
    has_top = (level[:, : 2 * size].mean(axis=1) > 0.9) & (level[:, -2:].mean(axis=1) < 0.5)
    return bool(has_side.any() and has_top.any())
