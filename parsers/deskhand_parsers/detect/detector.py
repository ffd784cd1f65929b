"""Finds ink (text runs and icons), frames (boxed controls) and containers, at the picture's own size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from deskhand_parsers.detect import grid, network
from deskhand_parsers.detect.grid import COARSEST_STRIDE, STRIDE, Detection, Floats, link
from deskhand_parsers.detect.incremental import Stage, advance, on_grid
from deskhand_parsers.errors import require_files
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.surfaces import showing_part
from deskhand_parsers.parse_cache import Memory
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import Device, onnx_session
from deskhand_parsers.screen import Pixels, Role, Window

_CONTEXT = 96
"""Pixels looked at around an area, so that what is in it is judged as in the whole picture."""

_ICON_ROLES: tuple[Role, ...] = ("expander", "cross")

_Network = Callable[[Pixels, Memory], Floats]


class Detections(NamedTuple):
    ink: list[Detection]
    frames: list[Detection]
    containers: list[Detection]
    thumbs: list[Detection]


class Detector:
    def __init__(self, device: Device) -> None:
        require_files(network.FILES)
        self._network = devices.Movable(device, lambda on: _on_cpu() if on == "cpu" else _on_torch(on))

    def detect(
        self, image: Pixels, area: Box, windows: Sequence[Window], memory: Memory | None = None
    ) -> Detections:
        """Finds the things whose centres lie in `area`."""
        whole, seen = Box.of(image), seen_for(area, image)
        patch = image[seen.slices]
        padding = (0, seen.height - patch.shape[0], 0, seen.width - patch.shape[1])
        picture = cv2.copyMakeBorder(patch, *padding, cv2.BORDER_REPLICATE)
        cells = self._network(picture, memory or Memory())
        owners = np.full(cells.shape[2:], len(windows), np.int32)
        for index, window in reversed(list(enumerate(windows))):
            edges = window.box.moved(-seen.x1, -seen.y1)
            owners[Box(*((edge + STRIDE // 2 - 1) // STRIDE for edge in edges)).slices] = index

        def found(layer: int) -> list[Detection]:
            linked = link(cells[layer], grid.LAYERS[layer], owners, (seen.x1, seen.y1))
            parts = ((d, showing_part(d.box.overlap(whole), d.window, windows)) for d in linked)
            shown = (d if part == d.box else replace(d, box=part) for d, part in parts)
            return [each for each in shown if each.box.area and area.holds(each.centre)]

        ink, frames, containers = map(found, range(len(grid.LAYERS)))
        ink = [_with_role(each) for each in ink]
        thumbs = [each for each in ink if each.kind == "thumb"]
        return Detections([each for each in ink if each.kind != "thumb"], frames, containers, thumbs)


def seen_for(area: Box, image: Pixels) -> Box:
    """The part that is looked at. It is on the picture's grid, since answers depend on where cells fall."""
    return on_grid(area.grown(_CONTEXT).overlap(Box.of(image)), COARSEST_STRIDE)


def _with_role(ink: Detection) -> Detection:
    """Counts a tree's arrow or a cross as an icon, which has that role where the network is sure of it."""
    odds = {role: ink.odds[role] for role in _ICON_ROLES}
    if sum(odds.values()) < 0.02:
        return ink
    role = max(odds, key=odds.__getitem__)
    merged = ink.odds | dict.fromkeys(_ICON_ROLES, 0.0) | {"icon": ink.odds["icon"] + sum(odds.values())}
    return replace(ink, odds=merged, role=role if odds[role] > 0.6 else "")


def _on_cpu() -> _Network:
    sessions = {stage: onnx_session(path) for stage, path in network.STAGE_FILES.items()}

    def run(stage: Stage, inputs: list[Floats]) -> Floats:
        return np.asarray(sessions[stage].run(None, dict(zip(stage.inputs, inputs, strict=True)))[0])

    def cells(picture: Pixels, memory: Memory) -> Floats:
        maps = advance(network.STAGES, run, picture, memory.maps.take(picture.shape))
        return memory.maps.put(picture.shape, maps).answers["cells"]

    return cells


def _on_torch(device: Device) -> _Network:
    """Runs on the whole picture each time, since a GPU's rounding depends on the input's size."""
    model = devices.placed(network.build_network(network.WEIGHTS), device)

    def run(_: Stage, inputs: list[Floats]) -> Floats:
        return devices.forward(model, inputs[0])

    return lambda picture, _: advance([network.AT_ONCE], run, picture, None).answers["cells"]
