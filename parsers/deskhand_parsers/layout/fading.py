"""Tells what is disabled. The detector sees only so far, and faint means faint beside the rest of a window.

So a small second network judges each thing, from the detector's odds and from the shades of the thing, of its
words, of its neighbours and of its window.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.detect.grid import Detection, Floats, sigmoid
from deskhand_parsers.detect.network import FADING
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

_FAMILIES = (
    ("icon",), ("hint",), ("menuitem", "flat", "tab"), ("button",), ("input", "textarea"), ("select",),
    ("checkbox", "radio"), ("switch",),
)  # fmt: skip
_FAMILY_OF = {kind: place for place, family in enumerate(_FAMILIES) for kind in family}
_LARGEST = 160, 48
"""Of a larger thing, only the top left corner is looked at."""
_LEVEL, _FARTHEST = 7, 60
"""How far a neighbour may be, down and across."""
_COMPARED_AT_ONCE = 128


def weigh_fading(
    image: Pixels, ink: list[Detection], frames: list[Detection]
) -> tuple[list[Detection], list[Detection]]:
    """Returns both with their final odds of being disabled."""
    if not ink + frames:
        return [], []
    first, first_bias, last, last_bias = _layers()
    odds = sigmoid(np.maximum(evidence(image, ink, frames) @ first + first_bias, 0) @ last + last_bias)
    weighed = [replace(found, disabled=own) for found, own in zip(ink + frames, odds.tolist(), strict=True)]
    return weighed[: len(ink)], weighed[len(ink) :]


@cache
def _layers() -> list[Floats]:
    with np.load(FADING) as file:
        return list(file.values())


def evidence(image: Pixels, ink: list[Detection], frames: list[Detection]) -> Floats:
    """A row for each piece of ink, and then for each frame."""
    things = ink + frames
    edges = np.array([each.box for each in things])
    windows, said = np.array([(each.window, each.disabled) for each in things]).T
    families = np.array([_FAMILY_OF.get(each.kind, -1) for each in things])
    darkest, lightest, mean, spread, ground, colour = (
        np.array([_shades(image, t.box) for t in things]).T / 255
    )
    is_dark = ground < 0.5
    contrast, tone = lightest - darkest, np.where(is_dark, lightest, 1 - darkest)
    is_ink = np.arange(len(things)) < len(ink)
    relative = [
        own - _usual(own, windows, is_ink & among)
        for own in (contrast, tone)
        for among in (families == 0, families != 0)
    ]
    log_odds = np.log((said + 1e-3) / (1 - said + 1e-3)) / 4
    sizes = np.log((edges[:, 2:] - edges[:, :2]).clip(4, 160)).T - 3
    brief = np.stack([np.ones(len(things)), families == 0, log_odds, contrast, colour, relative[1]], 1)
    rest = [is_dark, tone, ground, np.abs(mean - ground), spread, *relative, *sizes]
    own = np.column_stack([brief, *rest, families[:, None] == np.arange(1, len(_FAMILIES))])
    place_of = {id(run): place for place, run in enumerate(ink)}
    words = [-1] * len(ink) + [place_of.get(id(_words_of(frame, ink)), -1) for frame in frames]
    own, brief = (np.pad(rows, ((0, 1), (0, 0))) for rows in (own, brief))  # the last row stands for none
    before, after = _neighbours(edges, windows, is_ink)
    return np.column_stack([own[:-1], own[words], brief[before], brief[after]]).astype(np.float32)


def _shades(image: Pixels, box: Box) -> tuple[float, ...]:
    """The darkest, lightest and mean grey, its spread, the grey around it, and the strongest colour."""
    x, y = max(0, box.x1 - 1), max(0, box.y1 - 1)
    patch = image[y : min(box.y2 + 1, y + _LARGEST[1]), x : min(box.x2 + 1, x + _LARGEST[0])]
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    mean, spread = cv2.meanStdDev(grey)
    ground = sorted((grey.item(0, 0), grey.item(0, -1), grey.item(-1, 0)))[1]
    colour = cv2.norm(patch, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), cv2.NORM_INF)
    return *cv2.minMaxLoc(grey)[:2], mean.item(), spread.item(), ground, colour


def _usual(values: Floats, windows: Floats, among: NDArray[np.bool_]) -> Floats:
    """For each thing, the value of the stronger ones in its window."""
    usual = values.copy()
    for window in np.unique(windows[among]):
        own = np.sort(values[among & (windows == window)])
        usual[windows == window] = own[len(own) * 4 // 5]
    return usual


def _neighbours(edges: NDArray[np.intp], windows: Floats, is_ink: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The nearest ink before each thing on its line, and the nearest after it, or -1."""
    x1, y1, x2, y2 = edges.T
    middles, found = (y1 + y2) // 2, np.full((2, len(edges)), -1)
    for some in np.array_split(np.argsort(middles), 1 + len(edges) // _COMPARED_AT_ONCE):
        near = np.flatnonzero((middles > middles[some[0]] - _LEVEL) & (middles < middles[some[-1]] + _LEVEL))
        is_level = np.abs(middles[some, None] - middles[near]) < _LEVEL
        counts = is_level & (windows[some, None] == windows[near]) & is_ink[near]
        gaps = np.stack([x1[some, None] - x2[near], x1[near] - x2[some, None]])
        gaps = np.where(counts & (gaps > -2), gaps, _FARTHEST)
        found[:, some] = np.where(gaps.min(2) < _FARTHEST, near[gaps.argmin(2)], -1)
    return found


def _words_of(frame: Detection, ink: list[Detection]) -> Detection | None:
    """What a control shows, or else its label. A placeholder is always faint."""
    box = frame.box
    level = [run for run in ink if box.y1 <= run.centre[1] < box.y2 and run.window == frame.window]
    words = [run for run in level if run.kind not in ("icon", "hint")]
    if frame.kind in ("checkbox", "radio"):
        after = (run for run in words if -3 <= run.box.x1 - box.x2 <= 2 * box.height)
        return min(after, key=lambda run: run.box.x1, default=None)
    inside = [run for run in words if box.holds(run.centre) and frame.kind != "switch"]
    if frame.kind == "button":
        inside = inside or [run for run in level if box.holds(run.centre)]
    if inside or frame.kind in ("button", "textarea"):
        return max(inside, key=lambda run: run.box.area, default=None)
    before = (run for run in words if -3 <= box.x1 - run.box.x2 <= 6 * box.height)
    return max(before, key=lambda run: run.box.x2, default=None)
