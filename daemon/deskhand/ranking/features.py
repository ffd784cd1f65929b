"""What the learnt scorers know of a request and a scene's items: shared words, position and history.

The position features follow GUI-JEPA's click reranker.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deskhand.core.text import likeness, mentions, other_number, squashed, stems, words_of
from deskhand.ranking import vocabulary as v
from deskhand.ranking.headlines import Entry, entries_of
from deskhand.ranking.layout import counted, lines_of
from deskhand.ranking.literal import Answer, Resolver
from deskhand.ranking.markup import state
from deskhand.ranking.meanings import Meanings, Scores
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import Purposes
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.signals import TERMS, Signals
from deskhand_parsers.screen import FIELD_TAGS

_LOW, _HIGH = "(?:small|low|old|cheap|earl|short|a\\b)\\w*", "(?:large|big|high|new|late|long|z\\b)\\w*"
MAX_ACTIONS = 30
_ACTION = re.compile(r"(?:\[[^\]]*\])?(.*?)(?:->[^:]*:?(.*))?", re.DOTALL)
Features = dict[str, Scores]

_KEPT = ("is text", "is icon", "is button", "is field", "is nameless", "asks ")
_FAMILIES = {
    "text": ("text", "td"),
    "icon": ("icon",),
    "button": ("button",),
    "option": ("a", "tab", "menuitem"),
    "field": ("input", "textarea", "select"),
    "toggle": ("checkbox", "radio"),
}


class Shared(NamedTuple):
    share: float
    """Of the name's words, those that the request has."""
    places: frozenset[int]
    """Where the request has them."""


def shared(request: Request, names: Sequence[str]) -> Shared:
    """Compares the request with the name that shares most words with it."""
    best = Shared(0.0, frozenset())
    for name in names:
        places = [request.place_of(word) for word in stems(name)]
        found = frozenset(place for place in places if place is not None)
        to_beat = len(best.places & request.content), best.share
        if found and (len(found & request.content), len(found) / len(places)) > to_beat:
            best = Shared(len(found) / len(places), found)
    return best


def is_opposite(request: Request, item: Item) -> bool:
    """Whether the name has the opposite of a word of the request, and the request lacks the name's own."""
    ours, names = {*request.words, *_orders(request)}, [words_of(name) for name in item.names[:1]]
    theirs = {word for name in names for word in name}
    pairs = {pair for name in names for pair in pairwise(name)}
    return (
        any(
            ours & one and theirs & other and not (ours & other or theirs & one)
            for pair in v.OPPOSITES
            for one, other in (pair, pair[::-1])
        )
        or any((word, v.PARTICLES.get(particle)) in pairs for word, particle in pairwise(request.words))
        or any(
            prefix + word in others
            for own, others in ((ours - theirs, theirs - ours), (theirs - ours, ours - theirs))
            for word in own
            for prefix in ("un", "dis", "de")
        )
    )


def _orders(request: Request) -> list[str]:
    """Names the sort order that is asked for: an embedding can't tell "high to low" from its reverse."""
    text = " ".join(request.words)
    forms = {"ascending": rf"\b{_LOW} to {_HIGH}", "descending": rf"\b{_HIGH} to {_LOW}"}
    return [order for order, form in forms.items() if re.search(form, text)]


def _features(columns: Mapping[str, object]) -> Features:
    return {name: np.array(column, dtype=np.float64) for name, column in columns.items()}


def wording_features(request: Request, scene: Scene, shares: Sequence[Shared]) -> Features:
    items, content = scene.items, request.content
    holders = np.zeros(len(request.words))
    for found in shares:
        holders[list(found.places)] += 1
    # A word that many items have says little.
    worth = np.array([(place in content) / max(1.0, count) ** 0.5 for place, count in enumerate(holders)])
    around = {context: shared(request, [context]).places for context in set(scene.contexts)}
    hinted = {phrase.name for phrase in request.hints}
    opposite = {item.names[:1]: item for item in items}
    opposed = {names for names, item in opposite.items() if is_opposite(request, item)}
    columns = {
        "name shared": [found.share for found in shares],
        "whole name shared": [found.share == 1 and bool(found.places & content) for found in shares],
        "request shared": [len(found.places & content) / max(1, len(content)) for found in shares],
        "rare words shared": [min(3.0, worth[list(found.places)].sum()) for found in shares],
        "shared early": [
            1 / (1 + sum(c < min(f.places) for c in content)) if f.places else 0 for f in shares
        ],
        "context shared": [
            min(2, len(around[context] & content - found.places))
            for context, found in zip(scene.contexts, shares, strict=True)
        ],
        "hinted": [any(item.match(name) for name in hinted) for item in items],
        "holds a hint": [any(mentions(own, name) for name in hinted for own in item.names) for item in items],
        "holds the request": [bool(content) and content <= found.places for found in shares],
        "opposite": [item.names[:1] in opposed for item in items],
        "other number": [other_number(request.text, " ".join(item.names)) for item in items],
        "name length": [np.log1p(len(stems(item.names[0]))) if item.names else 0 for item in items],
    }
    return _features(columns)


def count_features(request: Request, scene: Scene, entries: Sequence[Entry]) -> Features:
    """Counts among things that look alike: "the third picture" skips the icons between them."""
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
    """Marks the headlines, for words such as "the first result"."""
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


def place_features(request: Request, scene: Scene, indices: Sequence[int]) -> Features:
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
    return _features(columns)


def actions_of(history: Sequence[str]) -> list[tuple[str, str]]:
    """The name of each control that was used, and what was typed or selected there."""
    parts = (_ACTION.fullmatch(line.strip()[:400]) for line in history[-MAX_ACTIONS:])
    return [(part[1].strip(), (part[2] or "").strip()) for part in parts if part]


def already_used(scene: Scene, history: Sequence[str]) -> Scores:
    """Marks the controls that an earlier step used, where a goal's next step seldom is."""
    used = {squashed(name) for name, _ in actions_of(history)}
    return np.array([float(any(squashed(name) in used for name in item.names)) for item in scene.items])


def history_features(request: Request, scene: Scene, shares: Sequence[Shared]) -> Features:
    # The steps of a task on the desktop each have their own words, so only a goal is used up by its history.
    history = request.history if request.is_goal else ()
    actions, count = actions_of(history), len(scene.items)
    spent = {place for action in actions for text in action for place in shared(request, [text]).places}
    left = request.content - spent
    typed = actions[-1][1] if actions else ""
    last = np.flatnonzero(already_used(scene, history[-1:]))
    steps_on = np.arange(count) - (last[0] if len(last) else count)
    used = already_used(scene, history)
    empty = [
        i for i, item in enumerate(scene.items) if request.is_goal and item.tag == "input" and not used[i]
    ]
    columns = {
        "first empty field": np.isin(np.arange(count), empty[:1]),
        "started": [bool(actions)] * count,
        "just typed": [bool(typed)] * count,
        "goal left": [len(left) / max(1, len(request.content)) if actions else 1] * count,
        "used": used,
        "spent words": [bool(found.places & spent) and not found.places & left for found in shares],
        "open words": [found.share * bool(actions and found.places & left) for found in shares],
        "suggests": [max((likeness(typed, name) for name in item.names), default=0) for item in scene.items],
        "follows": np.where(steps_on > 0, 1 / np.maximum(1, steps_on) ** 0.5, 0),
    }
    return _features(columns)


class Evidence:
    def __init__(self, request: Request, scene: Scene, embedder: Embedder, purposes: Purposes | None) -> None:
        self.request, self.scene = request, scene
        self._text = request.gist
        self._state = state(self._text, request.history if request.is_goal else ())
        self._meanings = Meanings(scene, embedder, purposes)
        self._meanings.prepare([self._text, self._state, *request.names])
        self._signals = Signals(scene, self._meanings)
        self.fits, self.suited = self._signals.best(request.all_readings)
        """Each item's score by fixed weights, and the reading that gives it."""

    @cached_property
    def literal(self) -> Answer | None:
        return Resolver(self.scene).answer(self.request.readings, field=self.request.field)

    @cached_property
    def entries(self) -> list[Entry]:
        may_matter = self.scene.chrome.address or not v.RESULTS.isdisjoint(self.request.words)
        return entries_of(self.scene) if may_matter and not self.request.listed else []

    @cached_property
    def cheap(self) -> Features:
        """The features of every item. They need only the embeddings of names, which are mostly cached."""
        request, scene = self.request, self.scene
        shares = [shared(request, item.names) for item in scene.items]
        return (
            self._reading_features()
            | self._meaning_features()
            | self._item_features()
            | wording_features(request, scene, shares)
            | history_features(request, scene, shares)
            | count_features(request, scene, self.entries)
        )

    def close(self, beam: Sequence[int]) -> Features:
        """Returns the reranker's features for the items of a beam."""
        cosines = self.in_context(beam)
        kept = {name: column[beam] for name, column in self.cheap.items() if name.startswith(_KEPT)}
        return (
            kept
            | place_features(self.request, self.scene, beam)
            | {"html": cosines, "html over name": cosines - self.cheap["state"][beam]}
        )

    def in_context(self, beam: Sequence[int]) -> Scores:
        return self._meanings.in_context(self._state, beam)

    def _reading_features(self) -> Features:
        request, suited, answer = self.request, self.suited, self.literal
        terms = np.array([self._signals.terms(phrase)[:, index] for index, phrase in enumerate(suited)])
        literal = np.array([answer is not None and item in answer.items for item in self.scene.items])
        columns = {
            "fit": self.fits,
            "fit behind best": self.fits - self.fits.max(),
            **{f"{name} fit": terms[:, place] for place, name in enumerate(TERMS)},
            "relation met": terms[:, TERMS.index("relation")] > 0.4,
            "read by name": [bool(phrase.name) for phrase in suited],
            "read by relation": [phrase.relation not in (None, "in", "of") for phrase in suited],
            "read by hint": [phrase not in request.readings for phrase in suited],
            "name's share of words": [len(p.name.split()) / max(1, len(request.words)) for p in suited],
            "landmark": self._signals.landmarks(request.all_readings),
            "literal": literal,
            "surely literal": literal & bool(answer and answer.sure),
        }
        return _features(columns)

    def _meaning_features(self) -> Features:
        close, now = self._meanings.to(self._text), self._meanings.to(self._state)
        said = self._meanings.said_for(self.request.words[place] for place in self.request.content)
        return {
            "name": close.name,
            "name behind best": close.name - close.name.max(),
            "purpose": close.purpose,
            "purpose behind best": close.purpose - close.purpose.max(),
            # Where "Export" fits far better than the "Import" that is there, Export is meant.
            "purpose behind any": np.clip(close.purpose - close.best_purpose, -0.4, 0),
            "said for it": said,
            "said more for another": said - said.max(),
            "state": now.name,
            "standard": self._meanings.standard.astype(np.float64),
        }

    def _item_features(self) -> Features:
        request, items, frame = self.request, self.scene.items, self.scene.frame
        columns = {f"is {name}": [item.tag in tags for item in items] for name, tags in _FAMILIES.items()}
        columns |= {
            "is nameless": [not item.names for item in items],
            "is written": [bool(item.element.text.strip()) for item in items],
            "is guessed": [item.guessed for item in items],
            "is content": [
                item.tag in FIELD_TAGS and bool(item.label and item.element.text) for item in items
            ],
            "is title": [item.is_title for item in items],
            "is in front": [item.in_front for item in items],
            "is huge": [item.box.area > 0.3 * frame.area for item in items],
            "is hidden": [frame.area > 0 and min(item.box.width, item.box.height) < 5 for item in items],
            "is the named kind": [item.tag in _FAMILIES.get(request.noun, ()) for item in items],
        }
        asks = {noun: request.noun == noun for noun in sorted(set(v.NOUNS.values()))} | {
            "of a list": request.listed,
            "at length": len(request.content) > 5,
            "by position": any(p.relation not in (None, "in", "of") or p.place for p in request.readings),
        }
        columns |= {f"asks {name}": [flag] * len(items) for name, flag in asks.items()}
        return _features(columns)
