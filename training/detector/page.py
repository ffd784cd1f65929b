"""A picture with exact labels."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deskhand_parsers.detect.grid import CONTAINER_KINDS, INK_KINDS
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Pixels

UNSURE = "unsure"
"""The kind of a part that is neither taught nor punished, such as half a line of text."""
UNSURE_FRAME = "unsure frame"
"""As UNSURE, for boxed controls alone: the text and icons in it are labelled."""
_EXACT = (*CONTAINER_KINDS, UNSURE, UNSURE_FRAME, "cell", "header", "thumb", "thumbnail", "swatch")
_OWN_SHAPE = ("checkbox", "radio", "switch", "slider", "scrollbar")


class Mark(NamedTuple):
    kind: str
    box: Box
    disabled: bool = False
    checked: bool = False
    text: str = ""
    """A real button's caption or field's value. It is for measuring, and isn't saved."""
    repeated: bool = False
    """Whether an earlier screen of its app showed the same."""


@dataclass
class Page:
    image: Pixels
    marks: list[Mark] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    def cropped(self, box: Box) -> Page:
        box = box.overlap(self.box)
        kept = [_cut(mark, mark.box.overlap(box)) for mark in self.marks if _meets(mark.box, box)]
        return Page(
            np.array(self.image[box.slices]), [m._replace(box=m.box.moved(-box.x1, -box.y1)) for m in kept]
        )

    def paste(self, other: Page, x: int, y: int) -> None:
        cover = other.box.moved(x, y).overlap(self.box)
        if not cover.area:
            return
        shown = other.cropped(cover.moved(-x, -y))
        self.image[cover.slices] = shown.image
        self.marks = [piece for mark in self.marks for piece in uncovered(mark, cover)]
        self.marks += [mark._replace(box=mark.box.moved(cover.x1, cover.y1)) for mark in shown.marks]

    def as_a(self, container: str) -> Page:
        return Page(self.image, [*self.marks, Mark(container, self.box)])

    def with_rows(self) -> Page:
        lines = in_lines([mark.box for mark in self.marks if mark.kind == "td"], lambda box: box)
        rows = [Box.around(line).grown(2) for line in lines if len(line) > 1]
        return Page(self.image, self.marks + [Mark("row", row) for row in rows if len(rows) > 1])

    def tightened(self) -> Page:
        """Toolkits report the room that a thing was given; the label is what shows in it."""
        marks, frameless = [], []
        for mark in self.marks:
            room = mark.box.overlap(self.box)
            if not room.area:
                continue
            if mark.kind in _EXACT:
                box = room
            elif mark.kind in INK_KINDS:
                box = ink_box(self.image, room)
            else:
                box = ink_box(self.image, room, of_frame=True)
                if mark.kind not in _OWN_SHAPE and box.area < 0.55 * room.area:
                    frameless += [room] * (mark.kind == "button")
                    box = Box(0, 0, 0, 0) if mark.kind == "button" else room
            if box.area:
                marks.append(mark._replace(box=box) if room == mark.box else _cut(mark, box))
        for index, mark in enumerate(marks):
            if mark.kind == "text" and any(room.holds(mark.box.centre) for room in frameless):
                marks[index] = mark._replace(kind="flat")
        return Page(self.image, marks)

    def save(self, path: Path) -> None:
        """The picture stays unpacked, so that training reads no more of it than a crop."""
        np.save(path.with_suffix(".npy"), self.image)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps([mark._replace(text="") for mark in self.marks]))
        partial.replace(path.with_suffix(".json"))


def load_marks(path: Path) -> list[Mark]:
    return [Mark(kind, Box(*box), *states) for kind, box, *states in json.loads(path.read_text())]


def load_image(path: Path) -> Pixels:
    return np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))


def scaled(box: Sequence[float], scale: float) -> Box:
    return Box(*(round(edge * scale) for edge in box))


def _meets(a: Box, b: Box) -> bool:
    return a.x1 < b.x2 and b.x1 < a.x2 and a.y1 < b.y2 and b.y1 < a.y2


def _cut(mark: Mark, rest: Box) -> Mark:
    if mark.kind in (*CONTAINER_KINDS, UNSURE, UNSURE_FRAME) or rest == mark.box:
        return mark._replace(box=rest)
    whole = mark.box
    tall_enough = rest.height >= min(0.65 * whole.height, 40)
    wide_enough = rest.width >= min(0.65 * whole.width, 20 if mark.kind in INK_KINDS else 50)
    unsure = UNSURE if mark.kind in INK_KINDS else UNSURE_FRAME
    return mark._replace(box=rest, kind=mark.kind if tall_enough and wide_enough else unsure, text="")


def uncovered(mark: Mark, cover: Box) -> list[Mark]:
    box = mark.box
    if not _meets(box, cover):
        return [mark]
    hidden = box.overlap(cover)
    pieces = [
        Box(box.x1, box.y1, hidden.x1, box.y2),
        Box(hidden.x2, box.y1, box.x2, box.y2),
        Box(hidden.x1, box.y1, hidden.x2, hidden.y1),
        Box(hidden.x1, hidden.y2, hidden.x2, box.y2),
    ]
    pieces = [piece for piece in pieces if piece.area]
    if hidden.height < box.height and len(pieces) > 1 and mark.kind not in CONTAINER_KINDS:
        return [
            Mark(UNSURE if mark.kind in (*INK_KINDS, UNSURE) else UNSURE_FRAME, piece) for piece in pieces
        ]
    return [_cut(mark, piece) for piece in pieces]


def ink_box(image: Pixels, box: Box, of_frame: bool = False) -> Box:
    patch, around = image[box.slices].astype(np.int16), image[box.grown(of_frame).slices]
    if not patch.size:
        return Box(0, 0, 0, 0)
    rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
    contrast = np.abs(patch - np.median(rim, axis=0)).max(axis=2)
    ink = contrast > (6 if of_frame else max(14, 0.3 * contrast.max()))
    if not ink.any():
        return Box(0, 0, 0, 0)
    columns, rows = np.flatnonzero(ink.any(axis=0)), np.flatnonzero(ink.any(axis=1))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1).moved(box.x1, box.y1)
