"""Names icons by their look."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import deskhand_assets
from deskhand_parsers import gpu
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.icon_crop import surroundings, tile
from deskhand_parsers.icon_vocabulary import Chances, Vocabulary
from deskhand_parsers.memory import digest
from deskhand_parsers.runtime import Device, compiled, onnx_session
from deskhand_parsers.screen import Element, Pixels

WEIGHTS = Path(deskhand_assets.__file__).with_name("icons.safetensors")
VOCABULARY = WEIGHTS.with_suffix(".json")

_SMALLEST, _LARGEST = 6, 160
"""A box whose longer side is outside these holds a speck or a picture."""
_REMEMBERED = 4096
_BATCH = 64

_Model = Callable[[Pixels], Chances]


class IconNamer:
    def __init__(self, device: Device) -> None:
        if not (WEIGHTS.is_file() and VOCABULARY.is_file()):
            raise ModelError(f"The icon model is missing from {WEIGHTS.parent}. Install Deskhand again.")
        self._vocabulary = Vocabulary.load(VOCABULARY)
        self._model = gpu.Movable(device, lambda on: _on_cpu() if on == "cpu" else _on_torch(on))
        self._known: OrderedDict[bytes, str] = OrderedDict()

    def name(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """For each box, up to three names joined by " / ", the plainest first, or "" where it is unsure."""
        patches = [surroundings(image, box) if _may_hold_an_icon(box, image) else None for box in boxes]
        keys = [b"" if patch is None else digest(patch) for patch in patches]
        names = {key: self._known.pop(key, None) for key in dict.fromkeys(keys)}
        tiles = {
            key: square
            for key, patch in dict(zip(keys, patches, strict=True)).items()
            if names[key] is None and patch is not None and (square := tile(patch)) is not None
        }
        names |= zip(tiles, self._classify(list(tiles.values())), strict=True)
        self._known.update((key, name or "") for key, name in names.items())
        while len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return [names[key] or "" for key in keys]

    def label(self, image: Pixels, elements: Sequence[Element]) -> list[Element]:
        """The same elements, with a label on the icons and buttons that had no name."""
        nameless = [e for e in elements if e.tag in ("icon", "button") and not e.name]
        letters = [e for e in elements if _is_letter_among_icons(e, nameless)]
        nameless += letters
        names = dict(zip(nameless, self.name(image, [e.box for e in nameless]), strict=True))
        return [
            replace(e, tag="icon" if e in letters else e.tag, text="", label=names[e], source="icon")
            if names.get(e)
            else e
            for e in elements
        ]

    def _classify(self, tiles: list[Pixels]) -> list[str]:
        batches = (np.stack(tiles[start : start + _BATCH]) for start in range(0, len(tiles), _BATCH))
        return [name for batch in batches for name in self._vocabulary.names(self._chances(batch))]

    def _chances(self, tiles: Pixels) -> Chances:
        return self._model.use(lambda model: model(tiles))


def _is_letter_among_icons(element: Element, icons: Sequence[Element]) -> bool:
    """The recogniser reads some icons as letters, and a toolbar's B, I and U really are."""
    if len(element.text) != 1 or not element.text.isalpha() or element.label:
        return False
    near = element.box.grown(3 * max(element.box.height, 20))
    beside = sum(icon.box.same_line(element.box) and near.holds(icon.box.centre) for icon in icons)
    return element.tag in ("text", "button", "icon") and beside >= 2


def _may_hold_an_icon(box: Box, image: Pixels) -> bool:
    shown = box.overlap(Box(0, 0, image.shape[1], image.shape[0]))
    # Half an icon can look like another: the badge that deletes may be the half that is missing.
    return shown.area > 0.8 * box.area and _SMALLEST <= max(shown.width, shown.height) <= _LARGEST


def _on_cpu() -> _Model:
    exporter = Path(__file__).with_name("icon_network.py")  # importing it would import torch
    fingerprint = hashlib.sha256(WEIGHTS.read_bytes() + exporter.read_bytes()).hexdigest()
    session = onnx_session(compiled("icons", fingerprint, f"{__package__}.{exporter.stem}", [str(WEIGHTS)]))
    return lambda tiles: session.run(None, {"tiles": tiles})[0]


def _on_torch(device: Device) -> _Model:
    from deskhand_parsers.icon_network import load_network

    return partial(gpu.forward, gpu.placed(load_network(WEIGHTS), device))
