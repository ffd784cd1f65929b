"""Runs a convolutional network stage by stage, and again only where its input has changed.

A cell of the detector depends on pixels up to 300 away, so a small change would mean running the whole
network on most of the screen. But only the coarse stages see that far, and they are cheap. With each stage's
answer kept, the costly ones redo little more than the change, and the result is that of a whole run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from deskhand_parsers.detect import grid
from deskhand_parsers.detect.grid import COARSEST_STRIDE, Floats
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

PICTURE = "features"
_TILE = (1024, 544)
"""Bounds the memory that a run takes. A stage that reaches far takes little, and gets twice the sides."""


class Stage(NamedTuple):
    name: str
    inputs: tuple[str, ...]
    stride: int
    reach: int
    """How many pixels away a change can still alter its answer. A multiple of `step`."""
    step: int
    """The coarsest stride in it. Its answers depend on where that grid falls."""


Run = Callable[[Stage, list[Floats]], Floats]


@dataclass
class Maps:
    """A picture, whose sides are multiples of COARSEST_STRIDE, and each stage's answer for it."""

    picture: Pixels
    answers: dict[str, Floats] = field(default_factory=dict)


def advance(stages: Sequence[Stage], run: Run, picture: Pixels, earlier: Maps | None) -> Maps:
    """Brings each stage's answer up to date. `earlier`, of a picture of this size, is used up."""
    whole = Box.of(picture)
    maps = Maps(picture, earlier.answers if earlier else {})
    changed = {PICTURE: _differences(earlier.picture, picture) if earlier else [whole]}
    strides = {stage.name: stage.stride for stage in stages}
    for stage in stages:
        reached = (_reached(box, stage, whole) for name in stage.inputs for box in changed[name])
        changed[stage.name] = _merged(reached, stage.reach)
        for tile in _tiles(changed[stage.name], stage):
            seen = _reached(tile, stage, whole)
            inputs = [
                grid.features(picture[seen.slices])
                if name == PICTURE
                else _part(maps.answers[name], seen, strides[name])
                for name in stage.inputs
            ]
            answer = run(stage, [np.ascontiguousarray(each)[None] for each in inputs])[0]
            if stage.name not in maps.answers:
                size = whole.height // stage.stride, whole.width // stage.stride
                maps.answers[stage.name] = np.empty((*answer.shape[:-2], *size), np.float32)
            own = _part(answer, tile.moved(-seen.x1, -seen.y1), stage.stride)
            _part(maps.answers[stage.name], tile, stage.stride)[...] = own
    return maps


def on_grid(box: Box, step: int) -> Box:
    x1, y1, x2, y2 = box
    return Box(x1 - x1 % step, y1 - y1 % step, x2 + -x2 % step, y2 + -y2 % step)


def _reached(box: Box, stage: Stage, whole: Box) -> Box:
    return on_grid(box.grown(stage.reach), stage.step).overlap(whole)


def _part(answer: Floats, box: Box, stride: int) -> Floats:
    rows, columns = Box(*(edge // stride for edge in box)).slices
    return answer[..., rows, columns]


def _differences(before: Pixels, after: Pixels) -> list[Box]:
    step = COARSEST_STRIDE
    blocks = np.zeros((len(after) // step, after.shape[1] // step), np.uint8)
    for row, band in enumerate(slice(y, y + step) for y in range(0, len(after), step)):
        if cv2.norm(before[band], after[band], cv2.NORM_INF):
            blocks[row] = (
                cv2.absdiff(before[band], after[band]).max(axis=0).reshape(len(blocks[row]), -1).max(axis=1)
            )
    places = cv2.connectedComponentsWithStats(blocks)[2][1:, :4] * step
    return [Box(x, y, x + width, y + height) for x, y, width, height in places.tolist()]


def _merged(boxes: Iterable[Box], reach: int) -> list[Box]:
    """Joins boxes wherever one run over both is less work than two."""
    kept: list[Box] = []
    for box in boxes:
        while near := [other for other in kept if _better_together(box.grown(reach), other.grown(reach))]:
            kept.remove(near[0])
            box = Box.around([box, near[0]])
        kept.append(box)
    return kept


def _better_together(first: Box, second: Box) -> bool:
    return Box.around([first, second]).area <= first.area + second.area


def _tiles(boxes: list[Box], stage: Stage) -> Iterator[Box]:
    width, height = (side * 2 if stage.reach > COARSEST_STRIDE else side for side in _TILE)
    for box in boxes:
        for y in range(box.y1, box.y2, height):
            for x in range(box.x1, box.x2, width):
                yield Box(x, y, x + width, y + height).overlap(box)
