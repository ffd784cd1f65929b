"""Whether time grows faster than the pixels."""

from __future__ import annotations

from functools import partial

import cv2
import numpy as np

from benchmarks.speed.figures import Figure, timed
from benchmarks.speed.steps import warmed
from deskhand.core.settings import ModelSettings
from deskhand_parsers.screen import Pixels


def measure(frames: list[Pixels]) -> list[Figure]:
    """Both kinds of 4K screen have four times the pixels of the 1080p frames that they are made of."""
    four = [frames[index % len(frames)] for index in range(4)]
    single = [_seconds(frame) for frame in frames]
    usual = sum(single[index % len(frames)] for index in range(4)) / 4
    tiled = _seconds(np.vstack([np.hstack(four[:2]), np.hstack(four[2:])]))
    doubled = _seconds(cv2.resize(frames[0], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC))
    return [
        Figure(f"Parsing 4K against 1080p, {kind}", large / small, "x", most=4, detail=f"{large:.2f} s")
        for kind, large, small in (
            ("four screens in one", tiled, usual),
            ("at twice the scale", doubled, single[0]),
        )
    ]


def _seconds(frame: Pixels) -> float:
    return timed(partial(warmed(ModelSettings(device="cpu")).parser.parse, frame))[1].wall
