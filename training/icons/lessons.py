"""What is learnt from: tiles, each with a concept or with the phrases that people would say for it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Generic, NamedTuple, TypeVar

from deskhand_parsers.icons.colours import COLOURS, NEUTRALS, colour_name
from deskhand_parsers.icons.namer import SEPARATOR
from deskhand_parsers.screen import Pixels
from training.icons import samples
from training.icons.harvested import Crop
from training.icons.library import Icon, concepts
from training.icons.sets import LOOKS_ONLY, NPM
from training.icons.wording import Phrases, Wording, shared

T = TypeVar("T")

NO_CONCEPT = -100  # torch's losses skip it
NON_ICON_SHARE, SWATCH_SHARE, HARVEST_SHARE = 0.035, 0.02, 0.06
OTHER_WEIGHT = 22
NON_ICON = shared((1, ["text", "letters", "line", "picture"]))
SWATCHES = {
    name: shared((2, [name]), (1, [f"{name} {thing}" for thing in ("colour", "color", "swatch", "square")]))
    for name in COLOURS
}


class Lesson(NamedTuple):
    tile: Pixels
    concept: int
    phrases: Phrases
    colour: str = ""
    """May be said before a phrase."""


class _Groups(Generic[T]):
    """Picks a group by its weight, and then any of its members."""

    def __init__(self, weighted: Sequence[tuple[float, list[T]]]) -> None:
        self._groups = [group for _, group in weighted]
        self._weights = list(accumulate(weight for weight, _ in weighted))

    def pick(self, rng: Random) -> T:
        return rng.choice(rng.choices(self._groups, cum_weights=self._weights)[0])


class Lessons:
    """Each set's drawings of a concept or a name count as one, however many sizes and styles it has."""

    def __init__(self, sets: dict[str, list[Icon]], crops: Sequence[Crop], wording: Wording) -> None:
        self._rng, labels = Random(), concepts().labels
        self._other = len(labels) - 1
        self._mirrored = [not concepts().handed & set(re.findall(r"\w+", label)) for label in labels]
        by_concept: dict[tuple[str, int], list[tuple[Icon, Phrases]]] = defaultdict(list)
        by_name: dict[tuple[str, str], list[tuple[Icon, Phrases]]] = defaultdict(list)
        for name, icons in sets.items():
            for icon in icons:
                worded = icon, wording.phrases(name, icon)
                if name not in LOOKS_ONLY:
                    by_concept[name, icon.concept].append(worded)
                by_name[name, icon.names[0]].append(worded)
        self._concepts = _Groups([(self._weight(*key), group) for key, group in by_concept.items()])
        # What many sets draw is what apps show. Desktop themes are fewer and harder, so they count more.
        users = Counter(own for _, own in by_name)
        self._names = _Groups(
            [
                (users[own] ** 0.4 * (1 if name in NPM else 1.6), group)
                for (name, own), group in by_name.items()
            ]
        )
        by_caption: dict[tuple[str, str], list[Crop]] = defaultdict(list)
        for crop in crops:
            by_caption[crop.app, crop.name].append(crop)
        self._crops = _Groups([(1, group) for group in by_caption.values()]) if crops else None
        spoken = [phrases for group in by_name.values() for _, phrases in group]
        spoken += [NON_ICON, *SWATCHES.values(), *(crop.phrases for crop in crops)]
        self.phrases = sorted({phrase for phrases in spoken for phrase in phrases})

    def _weight(self, name: str, concept: int) -> float:
        if concept == self._other:
            return OTHER_WEIGHT
        is_risky = not set(concepts().labels[concept].split(SEPARATOR)).isdisjoint(concepts().risky)
        return (2.5 if is_risky else 1) * (1 if name in NPM else 1.5)

    def for_names(self) -> Lesson | None:
        """One that teaches a concept too. None where its tile came out blank."""
        rng = self._rng
        if rng.random() < NON_ICON_SHARE:
            return _lesson(samples.shown(rng, samples.non_icon(rng)), self._other, NON_ICON)
        icon, phrases = self._concepts.pick(rng)
        tile = samples.shown(rng, icon.pixels)
        if tile is not None and self._mirrored[icon.concept] and rng.random() < 0.2:
            tile = tile[:, ::-1]
        return _lesson(tile, icon.concept, phrases)

    def for_looks(self) -> Lesson | None:
        """One of all the icons. Most are of no concept, and as many of those would silence the names."""
        rng, kind = self._rng, self._rng.random()
        if kind < SWATCH_SHARE:
            if (tile := samples.swatch(rng)) is None:
                return None
            return Lesson(tile, self._other, SWATCHES[colour_name(*tile[len(tile) // 2, len(tile) // 2])])
        if self._crops and kind < SWATCH_SHARE + HARVEST_SHARE:
            crop = self._crops.pick(rng)
            return _lesson(samples.recut(rng, crop.patch), NO_CONCEPT, crop.phrases)
        icon, phrases = self._names.pick(rng)
        return _lesson(samples.shown(rng, icon.pixels), NO_CONCEPT, phrases)


def _lesson(tile: Pixels | None, concept: int, phrases: Phrases) -> Lesson | None:
    if tile is None or not phrases:
        return None
    colour = samples.main_colour(tile)
    return Lesson(tile, concept, phrases, "" if colour in NEUTRALS else colour)
