"""Features of where an item stands and what state it is in, after GUI-JEPA's click reranker."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from deskhand.ranking import vocabulary as v
from deskhand.ranking.headlines import Entry
from deskhand.ranking.layout import counted, lines_of
from deskhand.ranking.meanings import Scores
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Item, Scene
from deskhand_parsers.screen import FIELD_TAGS


def count_features(request: Request, scene: Scene, entries: Sequence[Entry]) -> dict[str, Scores]:
    """People count among things that look alike: "the third picture" skips the icons between them."""
    counts, alike = np.zeros((2, len(scene.items)))
    groups: dict[tuple[str, int, int], list[int]] = {}
    for index, item in enumerate(scene.items if request.ordinals else ()):
        width = 0 if item.tag in ("text", "a", "td") else _size_class(item.box.width)
        groups.setdefault((item.tag, width, _size_class(item.box.height)), []).append(index)
    for members in groups.values():
        alike[members] = math.log(len(members))
        if len(members) > 1:
            counts[[members[i] for i in _counted(request, [scene.items[i] for i in members])]] = 1
    return {"counted": counts, "look-alikes": alike, "result": _results(request, scene, entries)}


def _results(request: Request, scene: Scene, entries: Sequence[Entry]) -> Scores:
    """For "the first result"."""
    fits = np.zeros(len(scene.items))
    if not v.RESULTS.isdisjoint(request.words):
        headlines = [scene.items.index(entry.headline) for entry in entries]
        fits[headlines] = 0.5
        fits[counted(headlines, next((number for number, _ in request.ordinals), 1))] = 1
    return fits


def _size_class(pixels: int) -> int:
    return round(3 * math.log2(max(1, pixels)))


def _counted(request: Request, items: list[Item]) -> list[int]:
    lines = lines_of([item.box for item in items])
    row = next((number for number, word in request.ordinals if word in ("row", "line")), None)
    number = next((number for number, word in request.ordinals if word not in ("row", "line")), None)
    across, down = request.sides if "from" in request.words else (0, 0)
    backwards = across > 0 or (down > 0 and not (across or row))
    lines = [line[::-1] if backwards else line for line in (lines[::-1] if down > 0 else lines)]
    order = [index for line in (counted(lines, row) if row else lines) for index in line]
    return counted(order, number) if number else order


def place_features(request: Request, scene: Scene, indices: Sequence[int]) -> dict[str, Scores]:
    items, frame = [scene.items[index] for index in indices], scene.frame
    width, height = max(1, frame.width), max(1, frame.height)
    drawn = np.array([item.box.area > 0 for item in items])
    x = drawn * np.array([2 * (item.box.centre[0] - frame.x1) / width - 1 for item in items]).clip(-1, 1)
    y = drawn * np.array([2 * (item.box.centre[1] - frame.y1) / height - 1 for item in items]).clip(-1, 1)
    across, down = request.sides
    columns = {
        # Only real layouts can teach where targets tend to be, and those that we have are lists.
        "x": x * request.listed,
        "y": y * request.listed,
        "on the named side": across * x,
        "at the named end": down * y,
        "off centre": np.hypot(x, y) * bool({"middle", "centre", "center"} & set(request.words)),
        "width": [min(1.0, item.box.width / width) ** 0.5 for item in items],
        "height": [min(1.0, item.box.height / height) ** 0.5 for item in items],
        "squareness": [
            min(item.box.width, item.box.height) / max(1, item.box.width, item.box.height) for item in items
        ],
        "editable": [item.tag in FIELD_TAGS for item in items],
        "checked": ["checked" in item.element.state for item in items],
        "disabled": ["disabled" in item.element.state for item in items],
    }
    return {name: np.array(column, dtype=np.float64) for name, column in columns.items()}
