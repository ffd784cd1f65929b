"""Tells what is disabled. The network sees only so far, and faint means faint beside the rest of a window."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.screen import Pixels

_FADED = 0.6
"""The share of a window's usual contrast that says nothing either way."""
_WORTH_OF_CONTRAST = 4
# What is taken off the log odds, since a job waits in vain for a control that is wrongly called disabled.
# Icons come in all shades. An empty field shows little, so the network is never sure of one.
_CAUTION = {"icon": 0.9, "input": -0.5}
_USUAL_CAUTION = 0.4


def weigh_fading(
    image: Pixels, ink: list[Detection], frames: list[Detection]
) -> tuple[list[Detection], list[Detection]]:
    """Returns both with their final odds of being disabled."""
    contrasts = [int(np.ptp(image[run.box.grown(1).slices][..., 1])) for run in ink]
    by_window = defaultdict(list)
    for run, contrast in zip(ink, contrasts, strict=True):
        by_window[run.window].append(contrast)
    usual = {window: max(100, sorted(own)[len(own) * 4 // 5]) for window, own in by_window.items()}
    scores = {
        id(run): _log_odds(run) + _WORTH_OF_CONTRAST * (_FADED - min(0.9, max(0.3, own / usual[run.window])))
        for run, own in zip(ink, contrasts, strict=True)
    }
    weighed = []
    for frame in frames:
        # Many themes draw an enabled box pale, so its words have as much of a say.
        words = _words_of(frame, ink)
        score = (_log_odds(frame) + scores[id(words)]) / 2 if words else _log_odds(frame)
        weighed.append(_scored(frame, score, words.kind if words and frame.kind == "button" else frame.kind))
    return [_scored(run, scores[id(run)], run.kind) for run in ink], weighed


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


def _log_odds(found: Detection) -> float:
    return math.log((found.disabled + 1e-4) / (1 - found.disabled + 1e-4))


def _scored(found: Detection, score: float, kind: str) -> Detection:
    return replace(found, disabled=1 / (1 + math.exp(_CAUTION.get(kind, _USUAL_CAUTION) - score)))
