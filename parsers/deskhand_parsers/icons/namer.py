"""Gives each icon a look that words can be compared with, and a name where the model is sure."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import deskhand_assets
from deskhand_parsers.errors import require_files
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.colours import swatch_name
from deskhand_parsers.icons.crop import surroundings, tile
from deskhand_parsers.parse_cache import Recent, digest
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import Device, onnx_session
from deskhand_parsers.screen import Element, Pixels

SEPARATOR = " / "

Chances = NDArray[np.float32]
"""Icons x concepts."""
Look = NDArray[np.float32]
"""A unit vector in the space of the unadapted text embedder, nearest to the words that fit the picture."""
LOOK_SIZE = 384
WEIGHTS = Path(deskhand_assets.__file__).with_name("icons.safetensors")
VOCABULARY, GRAPH = WEIGHTS.with_suffix(".json"), WEIGHTS.with_suffix(".onnx")

_SMALLEST, _LARGEST = 6, 160
"""A box whose longer side is outside these holds a speck or a picture."""
_CACHE_SIZE = 2048  # 3 MB of looks
_BATCH = 64


@dataclass(frozen=True)
class Vocabulary:
    concepts: list[str]
    """In the model's order. Each is its names, the plainest first. One in brackets is never said."""
    risky: list[str]
    """The names that delete or pay."""
    least_chance: float
    most_risk: float
    """A harmless name needs the chance of all risky concepts together to be below this."""

    @classmethod
    def load(cls, path: Path) -> Vocabulary:
        return cls(**json.loads(path.read_text("utf-8")))

    def is_risky(self, name: str) -> bool:
        return not set(name.split(SEPARATOR)).isdisjoint(self.risky)

    def names(self, chances: Chances) -> list[str]:
        risks = chances[:, self._risky_concepts].sum(1)
        return [self._name(row, risk) for row, risk in zip(chances, risks, strict=True)]

    def _name(self, chances: Chances, risk: float) -> str:
        """Names one icon. Torn between concepts that share a name, it gives only that name."""
        concept = self.concepts[chances.argmax()]
        if concept.startswith("("):
            return ""
        names = concept.split(SEPARATOR)
        sure = [name for name in names if chances[self._bearers[name]].sum() >= self.least_chance]
        if self.is_risky(concept):
            # All or nothing, so that "close / remove" never loses its warning.
            return concept if names[0] in sure else ""
        return SEPARATOR.join(sure) if risk < self.most_risk else ""

    @cached_property
    def _risky_concepts(self) -> list[int]:
        return [index for index, concept in enumerate(self.concepts) if self.is_risky(concept)]

    @cached_property
    def _bearers(self) -> dict[str, list[int]]:
        bearers: dict[str, list[int]] = {}
        for index, concept in enumerate(self.concepts):
            for name in concept.split(SEPARATOR):
                bearers.setdefault(name, []).append(index)
        return bearers


class _Seen(NamedTuple):
    name: str = ""
    look: Look | None = None


_Model = Callable[[Pixels], NDArray[np.float32]]


class IconNamer:
    def __init__(self, device: Device) -> None:
        require_files([WEIGHTS, VOCABULARY, GRAPH])
        self._vocabulary = Vocabulary.load(VOCABULARY)
        self._model = devices.Movable(device, lambda on: _on_cpu() if on == "cpu" else _on_torch(on))
        self._known: Recent[_Seen] = Recent(_CACHE_SIZE)

    def name(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """For each box, up to three names joined by " / ", the plainest first, or "" where it is unsure."""
        return [seen.name for seen in self._see(image, boxes)]

    def looks(self, image: Pixels, boxes: Sequence[Box]) -> list[Look | None]:
        """For each box its look, or None where it is blank or can't hold an icon."""
        return [seen.look for seen in self._see(image, boxes)]

    def label(self, image: Pixels, elements: Sequence[Element]) -> list[Element]:
        """The same elements. Icons and nameless buttons get a look, and a label if they had no name."""
        nameless = [e for e in elements if e.tag in ("icon", "button") and not e.name]
        letters = [e for e in elements if _is_letter_among_icons(e, nameless)]
        shown = [*nameless, *letters, *(e for e in elements if e.tag == "icon" and e.name)]
        changed: dict[Element, Element] = {}
        for element, (name, look) in zip(shown, self._see(image, [e.box for e in shown]), strict=True):
            if element.role == "swatch" and (inside := element.box.overlap(Box.of(image))).area:
                name = swatch_name(image[inside.slices])
            if name and (not element.name or element in letters):
                tag = "icon" if element in letters else element.tag
                changed[element] = replace(element, tag=tag, text="", label=name, source="icon", look=look)
            else:
                changed[element] = replace(element, look=look)
        return [changed.get(element, element) for element in elements]

    def _see(self, image: Pixels, boxes: Sequence[Box]) -> list[_Seen]:
        patches = {box: surroundings(image, box) for box in boxes if _may_hold_an_icon(box, image)}
        found = self._known.get_all([*map(digest, patches.values())], [*patches.values()], self._classify)
        seen = dict(zip(patches, found, strict=True))
        return [seen.get(box, _Seen()) for box in boxes]

    def _classify(self, patches: list[Pixels]) -> list[_Seen]:
        tiles = [tile(patch) for patch in patches]
        drawn, seen = [square for square in tiles if square is not None], list[_Seen]()
        for start in range(0, len(drawn), _BATCH):
            chances, looks = split(self._model(np.stack(drawn[start : start + _BATCH])))
            # Copies, since a row that stays in the cache would keep its whole batch alive.
            seen += map(_Seen, self._vocabulary.names(chances), map(np.copy, looks))
        return [_Seen() if square is None else seen.pop(0) for square in tiles]


def split(answers: NDArray[np.float32]) -> tuple[Chances, Look]:
    """Cuts the model's rows into chances and looks."""
    return answers[:, :-LOOK_SIZE], answers[:, -LOOK_SIZE:]


def _is_letter_among_icons(element: Element, icons: Sequence[Element]) -> bool:
    """True for a lone letter in a row of icons: a misread icon, or a toolbar's B, I or U."""
    if len(element.text) != 1 or not element.text.isalpha() or element.label:
        return False
    near = element.box.grown(3 * max(element.box.height, 20))
    beside = sum(icon.box.same_line(element.box) and near.holds(icon.box.centre) for icon in icons)
    return element.tag in ("text", "button", "icon") and beside >= 2


def _may_hold_an_icon(box: Box, image: Pixels) -> bool:
    shown = box.overlap(Box.of(image))
    # Half an icon can look like another: the badge that deletes may be the half that is missing.
    return shown.area > 0.8 * box.area and _SMALLEST <= max(shown.width, shown.height) <= _LARGEST


def _on_cpu() -> _Model:
    session = onnx_session(GRAPH)
    return lambda tiles: session.run(None, {"tiles": tiles})[0]


def _on_torch(device: Device) -> _Model:
    from deskhand_parsers.icons.network import load_network

    return partial(devices.forward, devices.placed(load_network(WEIGHTS), device))
