"""Finds switches by their look: a rounded track with a round knob at one end, which is on at the right."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand.engine.view import Snapshot, View, once_per_snapshot
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Pixels, State

LEAST_STEP = 9  # levels between two colours that are meant to differ
HEIGHTS = range(12, 90)
SHAPE = (1.4, 2.7)  # width over height


def with_switches(view: View) -> View:
    """Returns the view with each switch as a checkbox, named by the words in its line."""
    elements = list(view.screen.elements)
    if not elements:
        return view
    found = False
    for box, on in _switches_in(view.snapshot):
        own = [e for e in elements if box.grown(3).holds(e.box.centre) and e.box.width < 2 * box.width]
        label = _label_of(box, [e for e in elements if e not in own], view)
        if label is None or any(e.source == "tree" and e.tag in TOGGLE_TAGS for e in own):
            continue
        state: set[State] = {"checked"} if on else set()
        if label.tag in TOGGLE_TAGS or label.tag == "button":  # the parser took both for one control
            own.append(label)
        elements = [e for e in elements if e not in own]
        elements.append(
            Element("checkbox", box, label=label.text, state=frozenset(state), region=label.region)
        )
        found = True
    return view.only(e for line in in_lines(elements, lambda e: e.box) for e in line) if found else view


@once_per_snapshot
def _switches_in(snapshot: Snapshot) -> list[tuple[Box, bool]]:
    area = Box.around(window.box for window in snapshot.windows) if snapshot.windows else snapshot.frame.box
    return find_switches(snapshot.frame.image, area)


def find_switches(image: Pixels, area: Box) -> list[tuple[Box, bool]]:
    """Returns each switch's box, and whether it is on."""
    picture = np.ascontiguousarray(image[area.slices])
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2]) >= LEAST_STEP).astype(
        np.uint8
    )
    switches: list[tuple[Box, bool]] = []
    for outline in sorted(
        cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0], key=len, reverse=True
    ):
        x, y, width, height = cv2.boundingRect(outline)
        if height not in HEIGHTS or not SHAPE[0] <= width / height <= SHAPE[1]:
            continue
        box = Box(x, y, x + width, y + height)
        # Letters that touch have a ragged outline.
        if cv2.contourArea(outline) < 0.6 * box.area or cv2.arcLength(outline, True) > 2.2 * (width + height):
            continue
        inside = np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [outline], -1, (1,), cv2.FILLED, offset=(-x, -y))
        left, right = (
            _is_knob(picture[box.slices], inside, at) for at in (height // 2, width - 1 - height // 2)
        )
        box = box.moved(area.x1, area.y1)
        if left != right and not any(other.overlap(box).area for other, _ in switches):
            switches.append((box, right))
    return switches


def _is_knob(picture: Pixels, inside: NDArray[np.uint8], x: int) -> bool:
    """Whether the colour at that end fills a disc, or a rounded square, of about the track's height."""
    height = len(picture)
    for y in (height // 2, height // 3):  # a knob may have a mark at its centre
        alike = (np.abs(picture.astype(int) - picture[y, x]).max(axis=2) < LEAST_STEP) & (inside > 0)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(alike.astype(np.uint8), connectivity=4)
        left, top, wide, high, size = stats[labels[y, x]]
        is_round = abs(wide - high) <= 0.2 * high and 0.66 * wide * high <= size <= 0.93 * wide * high
        is_centred = (
            abs(top + high / 2 - height / 2) <= 0.15 * height and abs(left + wide / 2 - x) <= 0.25 * height
        )
        if is_round and is_centred and high >= 0.4 * height:
            return True
    return False


def _label_of(box: Box, elements: Sequence[Element], view: View) -> Element | None:
    """Returns the words close to its right, or else the nearest ones to its left."""
    window = view.snapshot.window_at(box.centre)
    line = [
        e
        for e in elements
        if len(e.text) > 1
        and e.text.casefold() not in ("on", "off")
        and e.tag not in FIELD_TAGS
        and view.snapshot.window_at(e.box.centre) == window
        and e.box.y1 < box.y2
        and box.y1 < e.box.y2
    ]
    left = [e for e in line if e.box.centre[0] < box.x1]
    # A title may have a second line under it.
    nearest = min(left, key=lambda e: box.x1 - e.box.x2, default=None)
    before = next((e for e in left if nearest and abs(e.box.x1 - nearest.box.x1) < 5), None)
    after = min((e for e in line if e.box.centre[0] > box.x2), key=lambda e: e.box.x1, default=None)
    if after and after.box.x1 - box.x2 < min(box.height, box.x1 - before.box.x2 if before else box.height):
        return after
    return before
