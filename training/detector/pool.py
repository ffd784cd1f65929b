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
from training.detector.page import Mark, Page, load_image, load_marks

SHARES = {"apps": 25, "sites": 22, "office": 14, "drawn": 16, "gtk": 6, "qt": 7, "tk": 7, "web": 3}
"""Of the crops, by source. `apps` and `sites` are harvested."""
_EVENNESS = 0.45
"""An app's controls of one kind are drawn by their number to this power, so that rare ones are seen."""
_ANYWHERE = 0.08


class Spot(NamedTuple):
    page: Path
    x: int
    y: int


class Pool:
    """A folder of pages named `SOURCE-APP-NUMBER`, which may grow."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._marks: dict[Path, list[Mark]] = {}
        self._names: set[str] = set()
        self._groups: dict[tuple[str, str, str, bool], list[tuple[Path, Box]]] = defaultdict(list)
        self._choices: list[list[tuple[Path, Box]]] = []
        self._odds: list[float] = []

    def __len__(self) -> int:
        return len(self._marks)

    def refresh(self) -> None:
        gc.disable()  # it would walk a million marks again and again
        for path in sorted(path for path in self._folder.glob("*.json") if path.name not in self._names):
            self._names.add(path.name)
            self._marks[path] = load_marks(path)
            source, app, _ = path.stem.split("-", 2)
            for mark in self._marks[path]:
                if not mark.repeated and mark.kind in INK_KINDS + FRAME_KINDS:
                    self._groups[source, app, mark.kind, mark.disabled].append((path, mark.box))
        gc.freeze()
        gc.enable()
        weights = [(source, len(group) ** _EVENNESS) for (source, *_), group in self._groups.items()]
        totals: dict[str, float] = defaultdict(float)
        for source, weight in weights:
            totals[source] += weight
        # A source that has few pages so far would be learnt by heart.
        pages = Counter(name.split("-")[0] for name in self._names)
        shares = {
            source: SHARES[source] * min(1, count / (20 * SHARES[source])) for source, count in pages.items()
        }
        self._odds = list(accumulate(shares[source] * weight / totals[source] for source, weight in weights))
        self._choices = list(self._groups.values())

    def spot(self, rng: Random) -> Spot:
        """Mostly on something, since blank areas teach little."""
        path, box = rng.choice(rng.choices(self._choices, cum_weights=self._odds)[0])
        if rng.random() < _ANYWHERE:
            box = Box.of(load_image(path))
        x, y = rng.randint(box.x1, box.x2), rng.randint(box.y1, box.y2)
        return Spot(path, x, y)

    def page(self, spot: Spot) -> Page:
        return Page(load_image(spot.page), self._marks[spot.page])
