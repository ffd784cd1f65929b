"""Tells a menu item that is ticked on and off from one that is a command."""

from __future__ import annotations

import cv2
import numpy as np

from deskhand.actions.widgets.toggles import is_ticked
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

FAINTEST_EDGE = 10
SMALLEST_BOX = 9
# A circle fills 79% of its square.
LEAST_FILL = 0.7


def menu_tick(item: Element, view: View) -> bool | None:
    """Returns whether the item is ticked, or None if it shows neither a tick nor an empty box."""
    if is_ticked(item, view):
        return True
    if item.tag in ("checkbox", "radio"):
        return False
    box, window = item.box, view.snapshot.window_at(item.box.centre)
    gutter = Box(box.x1 - 2 * box.height, box.y1 - 3, box.x1 - 1, box.y2 + 3)
    gutter = gutter.overlap(window.box.grown(-1) if window else view.snapshot.frame.box)
    if min(gutter.width, gutter.height) < SMALLEST_BOX:
        return None
    grey = view.snapshot.crop(gutter).mean(axis=2)
    marks = (np.abs(grey - np.median(grey[:, -2:])) > FAINTEST_EDGE).astype(np.uint8)
    for outline in cv2.findContours(marks, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        square = width >= SMALLEST_BOX and abs(width - height) <= 1
        if square and cv2.contourArea(outline) >= LEAST_FILL * (width - 1) * (height - 1):
            rim = width // 4
            inside = grey[y + rim : y + height - rim, x + rim : x + width - rim]
            edge = grey[y + height // 2, x : x + 2]
            # A plain filled square is an icon, such as Stop's, or a colour.
            if np.ptp(inside) <= 2 * FAINTEST_EDGE and np.abs(edge - inside.mean()).max() > FAINTEST_EDGE:
                return False
    return None
