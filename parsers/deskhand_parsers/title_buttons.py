"""Finds the buttons at the end of a title bar, which some themes draw too small for the detector."""

from __future__ import annotations

import numpy as np

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels, Window

_SMALLEST, _LARGEST = 5, 16
_BUTTONS = 3
_INK = 60
_BORDER = 2


def missed_title_buttons(image: Pixels, elements: list[Element], window: Window | None) -> list[Element]:
    """Only a full set counts: three small marks in a row, evenly spaced, in the bar's last part."""
    bar = _title_bar(image, elements, window)
    if bar is None:
        return []
    end = bar._replace(x1=max(bar.x1, bar.x2 - 6 * bar.height), x2=bar.x2 - _BORDER)
    grey = image[end.slices][..., 1].astype(np.int16)
    if not grey.size:
        return []
    ink = np.abs(grey - np.median(grey, axis=1, keepdims=True)) > _INK
    edges = np.flatnonzero(np.diff(ink.any(axis=0), prepend=False, append=False)).reshape(-1, 2).tolist()
    rows = np.flatnonzero(ink.any(axis=1)).tolist()
    marks = [
        Box(x1, rows[0], x2, rows[-1] + 1).moved(end.x1, end.y1) for x1, x2 in edges if x2 - x1 >= _SMALLEST
    ]
    if len(marks) != _BUTTONS or any(max(mark.width, mark.height) > _LARGEST for mark in marks):
        return []
    first, second, third = (mark.centre[0] for mark in marks)
    if abs(first + third - 2 * second) > 4:
        return []
    boxes = (mark.grown(1).overlap(bar) for mark in marks)
    return [Element("icon", box) for box in boxes if not any(e.box.holds(box.centre) for e in elements)]


def _title_bar(image: Pixels, elements: list[Element], window: Window | None) -> Box | None:
    whole = Box(0, 0, image.shape[1], image.shape[0])
    if window:
        return window.box._replace(y2=window.box.y1 + window.title_bar).overlap(whole)
    title = next((e.box for e in elements if len(e.text) > 2 and e.box.y1 < 0.6 * e.box.height), None)
    return whole._replace(y2=title.y2 + title.y1) if title else None
