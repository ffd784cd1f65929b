"""Random crops of pages, and what each cell of the network should say about them."""

from __future__ import annotations

import math
from random import Random

import cv2
import numpy as np

from deskhand_parsers.detect.grid import CONTAINER_KINDS, FRAME_KINDS, LAYERS, REACH, STRIDE, Floats
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.detector.page import UNSURE, UNSURE_FRAME, Page, scaled
from training.detector.pool import Pool, Spot

CONTAINER_WEIGHT = 0.4
"""A rough container does little harm, so the network's room goes to the controls."""
PRESENT, COUNTS, KIND, IS_DISABLED, IS_CHECKED, WEIGHT = range(4, 10)
"""A target's channels, after the four distances."""
_EMPHASIS = {"cell": 0.4, "swatch": 0.6, "checkbox": 1.4, "radio": 1.4, "switch": 1.4, "input": 1.3}
_THIN = ("slider", "scrollbar", "thumb")
_THINNEST = 10
"""Anything thinner can fall between two rows of cells, and then neither is sure of it."""
_PLACES = {kind: (layer, index) for layer, kinds in enumerate(LAYERS) for index, kind in enumerate(kinds)}


def crop_at(rng: Random, pool: Pool, spot: Spot, size: tuple[int, int]) -> Page:
    """A crop that shows the spot: perhaps rescaled, partly covered by another window, or degraded."""
    zoom = rng.choices(
        [1, rng.uniform(0.68, 1), rng.uniform(1, 1.5), rng.uniform(1.5, 2)], [15, 2.5, 1.5, 1]
    )[0]
    width, height = (round(side / zoom) for side in size)
    source = pool.page(spot)
    x = max(0, min(spot.x - rng.randint(24, width - 24), source.box.width - width))
    y = max(0, min(spot.y - rng.randint(16, height - 16), source.box.height - height))
    crop = source.cropped(Box(x, y, x + width, y + height))
    spare = 0, height - crop.box.height, 0, width - crop.box.width
    crop.image = cv2.copyMakeBorder(crop.image, *spare, cv2.BORDER_REPLICATE)
    if rng.random() < 0.08:
        other = pool.page(pool.spot(rng)).cropped(Box(0, 0, width, height))
        other.image[[0, -1]] = other.image[:, [0, -1]] = rng.randint(30, 160)
        crop.paste(other, rng.randint(width // 4, width - 30), rng.randint(-20, height - 40))
    if zoom != 1:
        how = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA])
        crop.image = cv2.resize(crop.image, size, interpolation=how)
        crop.marks = [m._replace(box=scaled(m.box, zoom)) for m in crop.marks]
    crop.image = _degraded(rng, crop.image)
    return crop


def _degraded(rng: Random, image: Pixels) -> Pixels:
    if rng.random() < 0.08:
        image = 255 - image
    if rng.random() < 0.3:
        image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.88, 1.03), beta=rng.uniform(0, 8))
    if rng.random() < 0.04:
        image = cv2.GaussianBlur(image, (3, 3), rng.uniform(0.4, 0.8))
    if rng.random() < 0.15:  # the coloured fringes of subpixel text
        share = rng.uniform(0.15, 0.33)
        for channel, own, beside in ((0, np.s_[1:], np.s_[:-1]), (2, np.s_[:-1], np.s_[1:])):
            plane = np.ascontiguousarray(image[..., channel])
            image[:, own, channel] = cv2.addWeighted(plane[:, own], 1 - share, plane[:, beside], share, 0)
    if rng.random() < 0.27:
        _, packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 92)])
        image = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return image


def _cells(start: int, end: int, inset: float) -> slice:
    """Those whose centres lie `inset` within the span; at least the one nearest to its middle."""
    first, last = math.ceil((start + inset) / STRIDE - 0.5), math.floor((end - inset) / STRIDE - 0.5)
    if first > last:
        first = last = (start + end) // 2 // STRIDE
    return slice(max(0, first), last + 1)


def targets(page: Page) -> Floats:
    """3 layers x 10 channels x rows x columns."""
    rows, columns = page.box.height // STRIDE, page.box.width // STRIDE
    counts = np.ones((len(LAYERS), rows, columns), np.float32)
    owners = np.zeros(counts.shape, np.intp)
    facts = [(0.0,) * 9]  # the first stands for the background
    for mark in sorted(page.marks, key=lambda mark: -mark.box.area):
        box = mark.box.at_least(_THINNEST) if mark.kind in _THIN else mark.box
        if mark.kind in (UNSURE, UNSURE_FRAME):
            layers = slice(None) if mark.kind == UNSURE else LAYERS.index(FRAME_KINDS)
            counts[layers, _cells(box.y1, box.y2, -2), _cells(box.x1, box.x2, -2)] = 0
            continue
        layer, kind = _PLACES[mark.kind]
        down, across = _cells(box.y1, box.y2, 0), _cells(box.x1, box.x2, 0)
        if size := (cells := owners[layer, down, across]).size:
            cells[...] = len(facts)
            deepest = min(_deepest(box.x1, box.x2), _deepest(box.y1, box.y2))
            weight = max(0.2, min(2, (8 / size) ** 0.5)) * _EMPHASIS.get(mark.kind, 1)
            facts.append((*box, kind, mark.disabled, mark.checked, weight, deepest))
    x1, y1, x2, y2, kinds, disabled, checked, weights, deepests = np.array(facts, np.float32).T[:, owners]
    x, y = (np.arange(columns) + 0.5) * STRIDE, (np.arange(rows)[:, None] + 0.5) * STRIDE
    edges = np.stack([x - x1, y - y1, x2 - x, y2 - y])
    depth = edges.min(axis=0)
    # Cells on a rim answer faintly, which keeps touching controls apart.
    present = np.where(deepests > 0, ((depth + 0.5) / (deepests + 0.5).clip(0.5, 3)).clip(0, 1), owners > 0)
    counts = np.where(owners > 0, depth < REACH, counts)  # deep in a text area, nothing tells what it is
    counts[LAYERS.index(CONTAINER_KINDS)] *= CONTAINER_WEIGHT
    planes = [*np.minimum(edges, REACH) / STRIDE, present, counts, kinds, disabled, checked]
    return np.stack([*planes, counts * present * weights], axis=1, dtype=np.float32)


def _deepest(start: int, end: int) -> float:
    """How far within a span the centre of the cell nearest to its middle lies."""
    centre = ((start + end) // 2 // STRIDE + 0.5) * STRIDE
    return min(centre - start, end - centre)
