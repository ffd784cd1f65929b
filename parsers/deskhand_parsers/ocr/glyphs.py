"""Looks at each character of a line by itself, as a second opinion on the recogniser.

The recogniser reads by context, and so is sure that `7078O8` is a number. This network sees only shapes.
"""

from __future__ import annotations

import string
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

import deskhand_assets
from deskhand_parsers.detect.grid import Floats
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.strokes import Ink, bounds

WEIGHTS = Path(deskhand_assets.__file__).with_name("glyphs.npz")
CASE_TWINS = "cosuvwxz"
"""Letters whose capitals differ from them only in size. Both are one class, and heights tell them apart."""
FOREIGN = "Ж"
"""The class of all letters of other scripts that look like no Latin one."""
CLASSES = "".join(c for c in string.digits + string.ascii_letters if c not in CASE_TWINS.upper())
CLASSES += ".,:;-+=/()%$€#@&*?!_" + FOREIGN
TALL = string.digits + "ABDEFGHIJKLMNPQRTYbdfhkl"
SHORT = "aemnrgqy"
X_HEIGHT = 0.73
"""As a share of the capitals' height, in a usual screen font."""

_SOLID = 90
_ROWS, _COLUMNS, _CAP_ROWS = 22, 24, 14
_WIDTHS = {".,:;'|!": 0.2, "iIlj()[]": 0.3, "1frt-/J": 0.48, "mwMW%@…": 1.15, "ABCDGHKNOQRUVXY&#": 0.85}
_IN_PIECES = '"“”„«»%…'


class Glyph(NamedTuple):
    box: Box
    """In the line's ink."""
    excess: float
    """How much wider it is than its character should be, in heights of a capital."""


class Line(NamedTuple):
    glyphs: list[Glyph]
    baseline: float
    cap_height: float
    """Guessed from the small letters, if there are only those."""


def class_of(character: str) -> str:
    """The class that a character belongs to, or "" if the network doesn't know it."""
    plain = unicodedata.normalize("NFD", character)[0] if character.lower() not in "ìíîï" else character
    plain = plain.lower() if plain in CASE_TWINS.upper() else plain
    return plain if plain in CLASSES else ""


def split(ink: Ink, characters: str) -> Line | None:
    """Cuts a line's ink into as many glyphs as there are characters, or gives None if it has too little."""
    solid = ink > _SOLID
    blobs = cv2.connectedComponentsWithStats(solid.astype(np.uint8), connectivity=8)[2][1:]
    if not characters or not len(blobs):
        return None
    tallest = float(blobs[:, 3].max()) / (1 if set(characters) & set(TALL + CASE_TWINS.upper()) else X_HEIGHT)
    if not (cuts := _cuts(ink, characters, max(tallest, 7))):
        return None
    boxes = [bounds(solid[:, left:right]).moved(left, 0) for left, right in pairwise(cuts)]
    standing = [box for box, c in zip(boxes, characters, strict=True) if c.isalnum() and c not in "gjpqyQJ"]
    baseline = float(np.median([box.y2 for box in standing or boxes]))
    tall = [baseline - box.y1 for box, c in zip(boxes, characters, strict=True) if c in TALL]
    short = [(baseline - box.y1) / X_HEIGHT for box, c in zip(boxes, characters, strict=True) if c in SHORT]
    cap_height = max(5.0, float(np.median(tall or short or [max(baseline - box.y1 for box in boxes)])))
    glyphs = [
        Glyph(box, box.width / cap_height - _width(c)) for box, c in zip(boxes, characters, strict=True)
    ]
    return Line(glyphs, baseline, cap_height)


def height(ink: Ink, box: Box, baseline: float) -> float:
    """How far a glyph rises above the baseline, to a fraction of a pixel."""
    strongest = ink[max(0, box.y1 - 1) : box.y1 + 1, box.x1 : box.x2].max(axis=1)
    return float(baseline - box.y1 - 1 + np.minimum(strongest / (0.8 * ink[box.slices].max()), 1).sum())


def has_centre(ink: Ink, box: Box) -> bool:
    """Whether a ring holds a dot or a slash."""
    if box.width < 5 or box.height < 7:
        return False
    inside = ink[box.y1 + 1 : box.y2 - 1, (box.x1 + box.x2 - 1) // 2 : (box.x1 + box.x2) // 2 + 1].mean(
        axis=1
    )
    third = len(inside) // 3
    return bool(inside[third:-third].max() - inside.min() > 0.33 * ink[box.slices].max())


def features(ink: Ink, line: Line) -> Floats:
    """Each glyph at one size, then a coarser picture of it among its neighbours, which show the font."""
    scale, rows = _CAP_ROWS / line.cap_height, []
    levels = ink.astype(np.float32) / 255
    if scale < 0.7:
        levels = np.asarray(cv2.GaussianBlur(levels, (0, 0), 0.4 / scale))
    for box, _ in line.glyphs:
        own = np.zeros_like(levels)
        own[:, max(0, box.x1 - 1) : box.x2 + 1] = 0.5
        own[:, box.x1 : box.x2] = 1
        shift = _COLUMNS - scale * (box.x1 + box.x2 - 1) / 2, _ROWS - 4.5 - scale * (line.baseline - 0.5)
        move = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]], np.float32)
        alone, among = (cv2.warpAffine(each, move, (2 * _COLUMNS, _ROWS)) for each in (levels * own, levels))
        coarse = cv2.resize(among, (_COLUMNS, _ROWS // 2), interpolation=cv2.INTER_AREA)
        rows.append(np.concatenate([alone[:, 15:33].ravel(), coarse.ravel(), [min(scale, 2.0) - 1]]))
    return np.array(rows, np.float32)


def likelihoods(ink: Ink, line: Line) -> list[dict[str, float]]:
    """For each glyph, how well each class explains it. They add up to 1."""
    values = features(ink, line)
    for depth, (weights, bias) in enumerate(_layers()):
        values = (np.maximum(values, 0) if depth else values) @ weights + bias
    odds = np.exp(values - values.max(axis=1, keepdims=True))
    return [dict(zip(CLASSES, (row / row.sum()).tolist(), strict=True)) for row in odds]


@cache
def _layers() -> Sequence[tuple[Floats, Floats]]:
    with np.load(WEIGHTS) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return next((width for group, width in _WIDTHS.items() if character in group), 0.68)


def _cuts(ink: Ink, characters: str, cap_height: float) -> list[int]:
    """The columns that part the glyphs best: through little ink, at every gap, and into likely widths."""
    inked = np.flatnonzero((ink > _SOLID).any(axis=0))
    levels = ink.astype(np.float32) / 255
    joints = np.minimum(levels[:, :-1], levels[:, 1:]).sum(axis=0)
    is_gap = np.diff(inked) > 1
    strength = np.where(is_gap, 0, joints[inked[:-1]])
    padded = np.pad(strength, 1, constant_values=np.inf)
    inner = np.flatnonzero((strength <= padded[:-2]) & (strength <= padded[2:]))
    starts, ends = inked[[0, *(inner + 1)]], inked[[*inner, -1]] + 1
    if len(starts) < len(characters):
        return []
    cutting = np.append(strength[inner], 0) * 4 / cap_height
    skipped = np.concatenate([[0], np.cumsum(np.where(is_gap[inner], 0.6, 0))])
    widths, skipping = (ends[None] - starts[:, None]) / cap_height, skipped[None] - skipped[:, None]
    backwards = np.where(np.tri(len(starts), k=-1), np.inf, 0)
    best, choices = np.where(np.arange(len(starts)) == 0, 0, np.inf), []
    for character in characters:
        cost = 2 * (widths - _width(character)) ** 2 + skipping * (character not in _IN_PIECES) + backwards
        total = best[:, None] + cost + cutting[None]
        choices.append(total.argmin(axis=0))
        best = np.concatenate([[np.inf], total.min(axis=0)[:-1]])
    cuts, end = [int(ends[-1])], len(starts) - 1
    for choice in reversed(choices):
        cuts.append(int(starts[choice[end]]))
        end = choice[end] - 1
    return cuts[::-1]
