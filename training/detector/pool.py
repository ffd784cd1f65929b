"""The pages to learn from, and which places on them to look at."""

from __future__ import annotations

import gc
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from deskhand_parsers.detect.grid import FRAME_KINDS, INK_KINDS
from deskhand_parsers.geometry import Box
from training.detector.page import Page, load_image, load_marks

SHARES = {"apps": 23, "sites": 17, "office": 13, "drawn": 26, "gtk": 11, "qt": 10, "tk": 5, "web": 2}
"""Of the crops, by source. `apps` and `sites` are harvested."""
_EVENNESS = 0.45
"""An app's controls of one kind are drawn by their number to this power, so that rare ones are seen."""
_ANYWHERE = 0.08


class Spot(NamedTuple):
    page: Path
    x: int
    y: int


class Pool:
    """A folder of pages named `SOURCE-APP-NUMBER`."""

    def __init__(self, folder: Path) -> None:
        gc.disable()  # it would walk a million marks again and again
        self._marks = {path: load_marks(path) for path in sorted(folder.glob("*.json"))}
        groups: dict[tuple[str, str, str, bool], list[tuple[Path, Box]]] = defaultdict(list)
        for path, marks in self._marks.items():
            source, app, _ = path.stem.split("-", 2)
            for mark in marks:
                if not mark.repeated and mark.kind in INK_KINDS + FRAME_KINDS:
                    groups[source, app, mark.kind, mark.disabled].append((path, mark.box))
        gc.freeze()
        gc.enable()
        weights = [(source, len(group) ** _EVENNESS) for (source, *_), group in groups.items()]
        totals: dict[str, float] = defaultdict(float)
        for source, weight in weights:
            totals[source] += weight
        # A source that has few pages would be learnt by heart.
        pages = Counter(path.name.split("-")[0] for path in self._marks)
        shares = {source: min(SHARES[source], count / 20) for source, count in pages.items()}
        self._odds = list(accumulate(shares[source] * weight / totals[source] for source, weight in weights))
        self._choices = list(groups.values())

    def spot(self, rng: Random) -> Spot:
        """Mostly on something, since blank areas teach little."""
        path, box = rng.choice(rng.choices(self._choices, cum_weights=self._odds)[0])
        if rng.random() < _ANYWHERE:
            box = Box.of(load_image(path))
        x, y = rng.randint(box.x1, box.x2), rng.randint(box.y1, box.y2)
        return Spot(path, x, y)

    def page(self, spot: Spot) -> Page:
        return Page(load_image(spot.page), self._marks[spot.page])
