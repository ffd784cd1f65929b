"""Targets given as a picture of the control."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from deskhand.core.errors import BadInputError
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.images import load_image
from deskhand_parsers.screen import Element

LIKENESS = 0.95
# Correlation ignores brightness, so a greyed or recoloured twin must be told apart by this.
LARGEST_MEAN_DIFFERENCE = 28
MAX_MATCHES = 50


def find_image(path: Path, view: View) -> list[Element]:
    import cv2

    wanted, screen = load_image(path), view.snapshot.frame.image
    height, width = wanted.shape[:2]
    if float(wanted.std(axis=(0, 1)).max()) < 1:
        raise BadInputError(f"{path} is one plain colour, and would match anywhere. Crop the control itself.")
    if height > screen.shape[0] or width > screen.shape[1]:
        raise BadInputError(f"{path} is larger than the screen. Crop it to the control.")
    scores = cv2.matchTemplate(screen, wanted, cv2.TM_CCOEFF_NORMED)
    boxes = []
    for _ in range(MAX_MATCHES):
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        if score < LIKENESS:
            break
        box = Box(x, y, x + width, y + height)
        scores[box.moved(-width // 2, -height // 2).slices] = 0
        if np.abs(screen[box.slices].astype(int) - wanted).mean() <= LARGEST_MEAN_DIFFERENCE:
            boxes.append(box)
    windows = {view.snapshot.window_at(element.box.centre) for element in view.screen.elements}
    boxes = [box for box in boxes if view.snapshot.window_at(box.centre) in windows]
    return [_element(box, view, path.stem) for box in sorted(boxes, key=lambda b: (b.y1 // height, b.x1))]


def _element(box: Box, view: View, name: str) -> Element:
    """Whatever the parser read there is kept, so that a picture of "Delete" is as risky as the word."""
    under = next((e for e in view.screen.elements if e.box.holds(box.centre)), Element("icon", box))
    return replace(under, box=box, label=under.label or name)
