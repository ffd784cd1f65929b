"""Random crops of pages, and what each cell of the network should say about them."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np

from deskhand_parsers.detect.grid import CONTAINER_KINDS, LAYERS, REACH, STRIDE, Floats
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.detector.page import UNSURE, Page, scaled

WIDTH, HEIGHT = 256, 192
CONTAINER_WEIGHT = 0.2
"""A rough container does little harm, so the network's room goes to the controls."""
PRESENT, COUNTS, KIND, IS_DISABLED, IS_CHECKED, WEIGHT = range(4, 10)
"""A target's channels, after the four distances."""


def random_crop(rng: Random, pages: list[Page]) -> Page:
    zoom = rng.choices([1, rng.uniform(0.8, 1.3), rng.uniform(1.3, 2)], [8, 1.3, 0.7])[0]
    width, height = round(WIDTH / zoom), round(HEIGHT / zoom)
    source = rng.choice(pages)
    crop = Page(np.empty((height, width, 3), np.uint8))
    crop.image[:] = source.image[-1, -1]
    crop.paste(source.cropped(_window(rng, source, width, height)), 0, 0)
    if rng.random() < 0.12:
        other = rng.choice(pages).cropped(Box(0, 0, width, height))
        other.image[[0, -1]] = other.image[:, [0, -1]] = rng.randint(30, 160)
        crop.paste(other, rng.randint(width // 4, width - 30), rng.randint(-20, height - 40))
    if zoom != 1:
        how = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA])
        crop.image = cv2.resize(crop.image, (WIDTH, HEIGHT), interpolation=how)
        crop.marks = [m._replace(box=scaled(m.box, zoom)) for m in crop.marks]
    crop.image = _degraded(rng, crop.image)
    return crop


def _window(rng: Random, page: Page, width: int, height: int) -> Box:
    """Mostly around something, since blank areas teach little."""
    x, y = rng.randint(0, page.box.width), rng.randint(0, page.box.height)
    if page.marks and rng.random() < 0.85:
        kind = rng.choice(sorted({mark.kind for mark in page.marks}))
        box = rng.choice([mark.box for mark in page.marks if mark.kind == kind])
        x, y = rng.randint(box.x1, box.x2), rng.randint(box.y1, box.y2)
    x = max(0, min(x - rng.randint(30, width - 30), page.box.width - width))
    y = max(0, min(y - rng.randint(20, height - 20), page.box.height - height))
    return Box(x, y, x + width, y + height)


def _degraded(rng: Random, image: Pixels) -> Pixels:
    if rng.random() < 0.1:
        image = 255 - image
    if rng.random() < 0.3:
        image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.85, 1.03), beta=rng.uniform(0, 8))
    if rng.random() < 0.05:
        image = cv2.GaussianBlur(image, (3, 3), rng.uniform(0.4, 0.8))
    if rng.random() < 0.15:
        _, packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 92)])
        image = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return image


def _cells(start: int, end: int, inset: float) -> slice:
    """Those whose centres lie `inset` within the span; at least the one nearest to its middle."""
    first, last = int(np.ceil((start + inset) / STRIDE - 0.5)), int(np.floor((end - inset) / STRIDE - 0.5))
    if first > last:
        first = last = (start + end) // 2 // STRIDE
    return slice(max(0, first), last + 1)


def targets(page: Page) -> Floats:
    """3 layers x 10 channels x rows x columns."""
    rows, columns = page.box.height // STRIDE, page.box.width // STRIDE
    wanted = np.zeros((len(LAYERS), WEIGHT + 1, rows, columns), np.float32)
    wanted[:, COUNTS] = 1
    xs, ys = (np.arange(columns) + 0.5) * STRIDE, (np.arange(rows)[:, None] + 0.5) * STRIDE
    for mark in page.marks:
        if mark.kind == UNSURE:
            wanted[:, COUNTS, _cells(mark.box.y1, mark.box.y2, -2), _cells(mark.box.x1, mark.box.x2, -2)] = 0
    for layer, kinds in zip(wanted, LAYERS, strict=True):
        marks = sorted((m for m in page.marks if m.kind in kinds), key=lambda mark: -mark.box.area)
        for mark in marks:
            box = mark.box
            down, across = _cells(box.y1, box.y2, 0), _cells(box.x1, box.x2, 0)
            x, y = xs[across], ys[down]
            edges = np.stack(np.broadcast_arrays(x - box.x1, y - box.y1, box.x2 - x, box.y2 - y))
            if not edges.size:
                continue
            cells = layer[:, down, across]
            cells[:4] = np.minimum(edges, REACH) / STRIDE
            # Cells on a rim answer faintly, which keeps touching controls apart.
            depth = edges.min(axis=0)
            cells[PRESENT] = (
                np.clip((depth + 0.5) / min(3, depth.max() + 0.5), 0, 1) if depth.max() > 0 else 1
            )
            cells[COUNTS] = depth < REACH  # deep inside a text area, nothing in sight tells what it is
            cells[KIND] = kinds.index(mark.kind)
            cells[IS_DISABLED], cells[IS_CHECKED] = mark.disabled, mark.checked
            cells[WEIGHT] = cells[COUNTS] * cells[PRESENT] * max(0.2, min(2, (8 / depth.size) ** 0.5))
    wanted[LAYERS.index(CONTAINER_KINDS), [COUNTS, WEIGHT]] *= CONTAINER_WEIGHT
    return wanted
