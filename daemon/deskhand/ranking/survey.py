"""A scene as arrays: what the scorer knows of its items before any request."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deskhand.core.text import FILLERS, match, squashed, words_of
from deskhand.ranking.conventions import Entry, entries_of, is_the_pointer, shows_a_search
from deskhand.ranking.layout import Flags, Offsets, Scores, counted, lines_of, reading_order
from deskhand.ranking.lexicon import lexicon, plain
from deskhand.ranking.purposes import RESEMBLED, purposes
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.vocabulary import GLYPHS, poles_in
from deskhand_parsers.screen import FIELD_TAGS

Features = dict[str, Any]
"""Each is an array with a value for every item, or one value for them all."""

LOOK_SIZE = 384
MAX_NAME_WORDS = 16
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_HUMP = re.compile(r"(?<=[A-Za-z])(?=[A-Z][a-z]{2})")
_FAMILIES = {
    **{
        tag: (tag,)
        for tag in ("text", "td", "icon", "button", "a", "tab", "menuitem", "input", "textarea", "select")
    },
    "toggle": ("checkbox", "radio"),
    "track": ("slider", "scrollbar"),
}


class Texts:
    """Some texts' words, laid end to end. Each has at least one, if only an empty one."""

    def __init__(self, texts: Iterable[str], known: dict[str, int]) -> None:
        words = [[known.setdefault(word, len(known)) for word in _words(text)] for text in texts]
        self.places = np.array([place for own in words for place in own], np.intp)
        self._lengths = np.array(list(map(len, words)), np.intp)
        self._starts = np.cumsum(self._lengths) - self._lengths

    def best(self, values: Any) -> Any:
        return np.maximum.reduceat(values, self._starts, axis=-1)

    def mean(self, values: Any) -> Scores:
        return np.asarray(np.add.reduceat(values, self._starts, dtype=np.float32) / self._lengths, np.float32)


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    words = _WORD.findall(text)[:MAX_NAME_WORDS] or [text]
    return tuple([word for word in words if word not in FILLERS] or words)


@lru_cache(maxsize=8192)
def _senses(name: str) -> tuple[frozenset[int], frozenset[str]]:
    """The sides of opposites that a name takes, and its words and pairs of words."""
    words = words_of(name)
    return poles_in(words), frozenset([*words, *map(" ".join, pairwise(words))])


class Survey:
    def __init__(self, scene: Scene) -> None:
        self._scene, self.items = scene, scene.items
        known = [
            purposes().known(plain(GLYPHS.get(name, name)), item.tag == "icon" or name in GLYPHS)
            for item in self.items
            for name in item.names or [""]
        ]
        counts = np.array([max(1, len(item.names)) for item in self.items])
        self.names = [each.name for each in known]
        """Every item's names, end to end."""
        self.owners, self._starts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
        self.is_named = np.array(list(map(bool, self.names)))
        self.sketches = lexicon().vectors(self.names)
        self.actions, self.likeness = (
            np.array([k.actions for k in known]),
            np.array([k.likeness for k in known]),
        )
        self.senses = list(map(_senses, self.names))
        self.has_a_number: Flags = self.best(np.array([bool(re.search(r"\d", name)) for name in self.names]))

        spelt: dict[str, int] = {}
        self.name_words, self.context_words = (
            Texts(self.names, spelt),
            Texts(map(plain, scene.contexts), spelt),
        )
        self.words, self.word_sketches = list(map(squashed, spelt)), lexicon().vectors(list(spelt))
        self.starting: dict[str, list[int]] = {}
        for place, word in enumerate(self.words):
            self.starting.setdefault(word[:1], []).append(place)
        self.compounds: dict[str, list[int]] = {}
        """For the Terminal of LXTerminal, the words that it is a part of."""
        humped = (name for item in self.items for name in item.names if _HUMP.search(name))
        for word in _WORD.findall(" ".join(humped)):
            if (parts := _HUMP.split(word))[1:] and word.lower() in spelt:
                for part in parts:
                    self.compounds.setdefault(part.lower(), []).append(spelt[word.lower()])

        items, nothing = self.items, np.zeros(LOOK_SIZE, np.float32)
        self.looks = np.array([nothing if item.element.look is None else item.element.look for item in items])
        self.pictured = np.flatnonzero(self.looks.any(1))
        alike = [purposes().resembled(self.looks[at]) for at in self.pictured]
        self.look_actions = np.array([k.actions for k in alike], np.intp).reshape(-1, RESEMBLED)
        self.look_likeness = np.array([k.likeness for k in alike], np.float32).reshape(-1, RESEMBLED)
        self.keys = list(map(squashed, self.names))
        self.boxes, self.extents = (
            _columns(item.box for item in items),
            _columns(item.extent for item in items),
        )
        self.labels = _columns(item.label_box or item.box for item in items)
        self.is_labelled = np.array([bool(item.label) and item.tag != "icon" for item in items])
        self.windows = np.array([item.window.id if item.window else -1 for item in items])
        self.regions = np.array([item.regions[0].id if item.regions else -1 for item in items])
        self.x, self.y = self._within(_columns([scene.frame]))
        self.window_x, self.window_y = self._within(
            _columns(i.window.box if i.window else scene.frame for i in items)
        )
        self.line_height = float(
            np.clip(np.median(self.boxes[3] - self.boxes[1]), 12, scene.frame.height / 30 + 12)
        )
        self.families = [f"is {name}" for name in _FAMILIES]

    def best(self, values: Any) -> Any:
        """From a value for each name to the highest for each item."""
        return np.maximum.reduceat(values, self._starts, axis=-1)

    def of_pictured(self, values: Scores) -> Scores:
        """From a value for each item that has a look to one for each item."""
        spread = np.zeros(len(self.items), np.float32)
        spread[self.pictured] = values
        return spread

    def tagged(self, tags: Iterable[str]) -> Flags:
        wanted = frozenset(tags)
        return np.array([item.tag in wanted for item in self.items])

    def playing(self, role: str) -> Flags:
        return np.array([bool(role) and item.plays(role) for item in self.items])

    def counted(self, among: Flags, ordinal: int) -> Flags:
        """Marks the one at an ordinal among some items, in reading order."""
        members, flags = np.flatnonzero(among), np.zeros(len(self.items), bool)
        if ordinal:
            flags[members[counted(reading_order([self.items[at].box for at in members]), ordinal)]] = True
        return flags

    def headed_by(self, anchor: int) -> Flags:
        """Marks the items of the regions that are named after an item, or that it stands at the top of."""
        heading = self.items[anchor]
        box, name = heading.box, next(iter(heading.names), "")
        meant = {
            region.id
            for region in self._scene.regions
            if match(name, region.name)
            or (
                abs(box.centre[1] - region.box.y1) <= 2 * box.height
                and 0 <= box.centre[0] - region.box.x1 < region.box.width
                and region.kind in ("panel", "form")
            )
        }
        return np.array([any(region.id in meant for region in item.regions) for item in self.items])

    @cached_property
    def neighbours(self) -> dict[str, tuple[NDArray[np.intp], Scores]]:
        """For each item, the one before and the one after it on its line, and how near, from 1 down to 0."""
        before, after = np.tile(np.arange(len(self.items)), (2, 1))
        for line in self._lines:
            before[line[1:]], after[line[:-1]] = line[:-1], line[1:]
        return {
            side: (others, self._nearness(others)) for side, others in (("before", before), ("after", after))
        }

    def _nearness(self, others: NDArray[np.intp]) -> Scores:
        offsets = Offsets(self.boxes, self.boxes[:, others])
        is_beside = (
            offsets.same_line & (others != np.arange(len(others))) & (self.windows == self.windows[others])
        )
        return np.asarray(is_beside / (1 + offsets.distance / (3 * self.line_height)), np.float32)

    @cached_property
    def _lines(self) -> list[list[int]]:
        return lines_of([item.box for item in self.items])

    @cached_property
    def features(self) -> Features:
        scene, items = self._scene, self.items
        width, height = (self.boxes[2:] - self.boxes[:2]).clip(0)
        twins = Counter((item.tag, item.names[:1]) for item in items)
        in_front = np.array([item.in_front for item in items])
        columns: Features = {f"is {name}": self.tagged(tags) for name, tags in _FAMILIES.items()}
        columns |= {
            f"is a {role}": self.playing(role) for role in ("cross", "expander", "thumbnail", "header")
        }
        columns |= {
            f"in a {kind}": [any(region.kind == kind for region in item.regions[:2]) for item in items]
            for kind in ("menu", "dialog", "toolbar", "row")
        }
        written = np.array([bool(item.element.text.strip()) for item in items])
        for side, (others, nearness) in self.neighbours.items():
            columns |= {
                f"caption {side}": nearness * written[others],
                f"icon {side}": nearness * columns["is icon"][others],
            }
        columns |= {
            "is a label": [item.element.text.endswith(":") for item in items],
            "is a sign": [0 < len(item.element.text) < 3 for item in items],
            "familiar look": self.of_pictured(self.look_likeness[:, 0]),
            "across": self.x,
            "down": self.y,
            "is nameless": [not item.names for item in items],
            "is written": written,
            "is guessed": [item.guessed for item in items],
            "is implied": [bool(item.implied) for item in items],
            "is content": [item.tag in FIELD_TAGS and bool(item.element.text) for item in items],
            "is labelled": self.is_labelled,
            "is title": [item.is_title for item in items],
            "is disabled": ["disabled" in item.element.state for item in items],
            "is in front": in_front,
            "is behind": in_front.any() & ~in_front,
            "is in another window": [
                bool(item.regions) and scene.front not in (None, item.regions[-1]) for item in items
            ]
            & ~in_front,
            "is huge": width * height > 0.3 * scene.frame.area,
            "is hidden": (np.minimum(width, height) < 5) & (scene.frame.area > 0),
            "is drawn": width * height > 0,
            "has a look": self.looks.any(1),
            "standard": self.best(self.likeness.max(1)),
            "twins": [math.log(twins[item.tag, item.names[:1]]) for item in items],
            "name length": [math.log1p(len(_words(item.names[0]))) if item.names else 0 for item in items],
            "width": np.log1p(width / self.line_height),
            "height": np.log1p(height / self.line_height),
        }
        return {
            name: np.asarray(column, np.float32) for name, column in (columns | self._conventions()).items()
        }

    @cached_property
    def _entries(self) -> list[Entry]:
        return entries_of(self._scene) if self._scene.chrome.address else []

    def under_headlines(self, values: Scores) -> Scores:
        """Gives each headline the highest value among the other lines of its entry."""
        best = np.zeros(len(self.items), np.float32)
        for headline, body in self._entries:
            best[self.items.index(headline)] = max(values[self.items.index(line)] for line in body)
        return best

    def _conventions(self) -> Features:
        scene, chrome, entries = self._scene, self._scene.chrome, self._entries
        groups: dict[str, Sequence[Item | None]] = {
            "is the address": [chrome.address],
            "is the pointer": [item for item in self.items if is_the_pointer(item, scene)],
            "in the title bar": chrome.title_bar,
            "in the tab strip": chrome.above_the_address,
            "in the task bar": chrome.task_bar,
            "on a page": chrome.content if chrome.address else [],
            "on a page of results": chrome.content if shows_a_search(scene) else [],
            "headline": [entry.headline for entry in entries],
            "first headline": [entry.headline for entry in entries[:1]],
            "under a headline": [line for entry in entries for line in entry.body],
        }
        return {
            name: [item in members for item in self.items]
            for name, group in groups.items()
            for members in [set(group)]
        }

    @cached_property
    def groups(self) -> dict[str, tuple[Scores, Scores]]:
        """For several ways to count, each item's place from 1 among its own, and how many those are."""
        kinds = [(item.tag, window) for item, window in zip(self.items, self.windows, strict=True)]
        step = self.line_height / 2
        lines = {at: number for number, line in enumerate(self._lines) for at in line}
        keys: dict[str, Iterable[Hashable]] = {
            "kind": self._looks,
            "line": [(kind, lines[at]) for at, kind in enumerate(kinds)],
            "column": zip(kinds, np.rint(self.boxes[0] / step), strict=True),
            "region": zip(kinds, self.regions, strict=True),
        }
        return {name: self._places(own, by_line=False) for name, own in keys.items()}

    @cached_property
    def lines(self) -> tuple[Scores, Scores]:
        """The line that each item is in among those that look like it, and how many lines they fill."""
        return self._places(self._looks, by_line=True)

    @cached_property
    def _looks(self) -> list[Hashable]:
        """The same for things that look alike: "the third picture" skips the icons between them."""
        return [
            (item.tag, 0 if item.element.text else _size_class(item.box.width), _size_class(item.box.height))
            for item in self.items
        ]

    def _places(self, keys: Iterable[Hashable], *, by_line: bool) -> tuple[Scores, Scores]:
        groups: dict[Hashable, list[int]] = {}
        for index, key in enumerate(keys):
            groups.setdefault(key, []).append(index)
        places, sizes = np.ones((2, len(self.items)), np.float32)
        for members in groups.values():
            lines = lines_of([self.items[index].box for index in members])
            steps = lines if by_line else [[at] for line in lines for at in line]
            sizes[members] = len(steps)
            for place, step in enumerate(steps, 1):
                places[[members[at] for at in step]] = place
        return places, sizes

    def _within(self, frames: Scores) -> Scores:
        """Each item's centre in its frame, from -1 to 1 across and down."""
        spans = (self.boxes[:2] + self.boxes[2:] - frames[:2] - frames[2:]) / (frames[2:] - frames[:2]).clip(
            1
        )
        return np.asarray(spans.clip(-1, 1) * (self.boxes[2] > self.boxes[0]))


@lru_cache(maxsize=1)
def survey_of(scene: Scene) -> Survey:
    return Survey(scene)


def _columns(boxes: Iterable[Sequence[int]]) -> Scores:
    return np.array(list(boxes), np.float32).T


def _size_class(pixels: int) -> int:
    return round(3 * math.log2(max(1, pixels)))
