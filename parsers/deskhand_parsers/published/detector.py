"""Runs a published ultralytics detector.

Its .pt file, a pickle, is opened without running anything. Its predictor, which reports usage, is unused.
"""

from __future__ import annotations

import importlib
import re
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch

from deskhand_parsers.errors import ModelError, model_faults
from deskhand_parsers.geometry import Box
from deskhand_parsers.published.merging import Found
from deskhand_parsers.runtime import devices, loaders
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import Pixels

_LAYER_MODULES = re.compile(r"(torch|ultralytics)\.nn\.modules(\.[a-z]\w*)?|ultralytics\.nn\.tasks")
_RENAMED = {
    "ultralytics.nn.modules.block.Silence": "torch.nn.modules.Identity",
    "ultralytics.nn.tasks.YOLOv10DetectionModel": "ultralytics.nn.tasks.DetectionModel",
}
_LEFT_BY_TRAINING = re.compile(
    r"ultralytics(\.yolo)?\.utils\.(IterableSimpleNamespace|(loss|tal)\.\w+)"
    r"|numpy\.(dtype|_?core\.multiarray\.scalar)|pathlib(\._local)?\.(Posix|Windows)Path|builtins\.getattr"
)


class _Ignored:
    """Takes the place of what only training needs, so that the real thing is never called."""

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, _: object) -> None:
        pass


class _Restored:
    """A saved layer is restored, never constructed: some constructors evaluate text or download."""

    def __init__(self, *_: object) -> None:
        raise TypeError(f"it calls {type(self).__name__}, which a saved model never does")


def load_checkpoint(path: Path) -> tuple[Any, dict[str, Any]]:
    """The network, on the CPU and ready to run, and the arguments that it was trained with."""
    loaders.import_ultralytics()
    fault = f"{path} is no whole ultralytics checkpoint", "Fetch it again, or choose another."
    with model_faults(*fault):
        names = torch.serialization.get_unsafe_globals_in_checkpoint(path)
    stand_ins = {name: _stand_in(name) for name in sorted(names)}
    if refused := [name for name, stand_in in stand_ins.items() if stand_in is None]:
        raise ModelError(
            f"Refused {path}: it names {', '.join(map(ascii, refused[:5]))}, outside the allowed torch and "
            "ultralytics layers, and loading it could run code. Use a checkpoint saved by plain ultralytics."
        )
    with model_faults(*fault):
        with torch.serialization.safe_globals([(stand_in, name) for name, stand_in in stand_ins.items()]):
            saved = torch.load(path, map_location="cpu", weights_only=True)
        network = (saved.get("ema") or saved.get("model")) if isinstance(saved, dict) else None
        if not isinstance(network, torch.nn.Module):
            raise TypeError("it holds no network")
        for layer in network.modules():
            if isinstance(layer, _Restored):
                layer.__class__ = type(layer).__bases__[-1]
        return network.float().eval(), dict(saved.get("train_args") or {})


def _stand_in(name: str) -> type | None:
    """What the pickle gets when it asks for a name. None for a name that is not allowed."""
    if _LEFT_BY_TRAINING.fullmatch(name):
        return _Ignored
    module, _, attribute = _RENAMED.get(name, name).rpartition(".")
    if not _LAYER_MODULES.fullmatch(module):
        return None
    try:
        layer = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError):
        return None
    is_layer = isinstance(layer, type) and issubclass(layer, torch.nn.Module)
    return type(attribute, (_Restored, layer), {}) if is_layer else None


class Thresholds(NamedTuple):
    confidence: float
    overlap: float


OMNIPARSER_THRESHOLDS = Thresholds(0.05, 0.1)
USUAL_THRESHOLDS = Thresholds(0.25, 0.45)

_USUAL_SIDE, _MAX_SIDE = 640, 2560
_MAX_BOXES = 1000
_PADDING_GREY = (114, 114, 114)


class PublishedDetector:
    def __init__(self, path: Path, thresholds: Thresholds, device: Device) -> None:
        network, trained_with = load_checkpoint(path)
        from ultralytics.nn.modules import OBB, Detect, RTDETRDecoder

        layers = getattr(network, "model", None)
        head = layers[-1] if isinstance(layers, torch.nn.Sequential) and len(layers) else None
        if not isinstance(head, Detect | RTDETRDecoder) or isinstance(head, OBB):
            raise ModelError(f"The model in {path} finds no upright boxes. Choose a detection checkpoint.")
        names = getattr(network, "names", {})
        self._names = names if isinstance(names, dict) else dict(enumerate(names))
        self._head, self._is_detr = head, isinstance(head, RTDETRDecoder)
        self._side = _side(trained_with.get("imgsz"))
        # A copy goes to the GPU, so that the CPU can take over with the weights in full precision.
        self._network = devices.Movable(
            device, lambda on: network if on == "cpu" else devices.placed(deepcopy(network), on)
        )
        self._path, self._thresholds = path, thresholds

    def detect(self, image: Pixels) -> list[Found]:
        """Detects on the whole picture: it is scaled to a fixed size, so a part would look larger."""
        height, width = image.shape[:2]
        scale = self._side / max(height, width)
        size = (
            (self._side,) * 2 if self._is_detr else tuple(max(1, round(n * scale)) for n in (width, height))
        )
        with model_faults(f"Can't run {self._path}", "Choose another checkpoint, or another models.device."):
            rows = self._rows(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR))
        edges = np.rint(rows[:, :4] * np.tile((width / size[0], height / size[1]), 2)).astype(int).tolist()
        whole = Box(0, 0, width, height)
        return [
            Found(box, str(self._names.get(int(row[5]), "")))
            for corners, row in zip(edges, rows, strict=True)
            if (box := Box(*corners).overlap(whole)).area
        ]

    def _rows(self, scaled: Any) -> Any:
        """x1, y1, x2, y2, confidence and class for each box."""
        from ultralytics.utils.nms import non_max_suppression
        from ultralytics.utils.ops import xywh2xyxy

        step = 32 if self._is_detr else int(self._head.stride.max())
        below, right = (-side % step for side in scaled.shape[:2])
        padded = cv2.copyMakeBorder(scaled, 0, below, 0, right, cv2.BORDER_CONSTANT, value=_PADDING_GREY)
        with torch.inference_mode():
            levels = padded.transpose(2, 0, 1)[None] / np.float32(255)
            output = self._network.use(lambda network: network(devices.input_for(network, levels)))
            while isinstance(output, tuple | list):
                output = output[0]
            output = output.float().cpu()
            if not output.isfinite().all():
                raise ValueError("it gives no finite numbers")
            if self._is_detr:
                output[..., :4] = xywh2xyxy(output[..., :4]) * self._side
            return non_max_suppression(
                output,
                *self._thresholds,
                agnostic=True,
                max_det=_MAX_BOXES,
                nc=self._head.nc,
                end2end=self._is_detr or self._head.end2end,
            )[0].numpy()


def _side(trained: object) -> int:
    sides = trained if isinstance(trained, list | tuple) else [trained]
    side = max((n for n in sides if isinstance(n, int) and n > 0), default=_USUAL_SIDE)
    return min(side + -side % 32, _MAX_SIDE)
