"""Runs a published ultralytics detector. Its predictor, which reports usage, is never used."""

from __future__ import annotations

from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch

from deskhand_parsers import gpu
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.published_checkpoint import load_checkpoint
from deskhand_parsers.published_faults import fault
from deskhand_parsers.published_merging import Found
from deskhand_parsers.runtime import Device
from deskhand_parsers.screen import Pixels


class Thresholds(NamedTuple):
    confidence: float
    overlap: float


OMNIPARSER_THRESHOLDS = Thresholds(0.05, 0.1)
USUAL_THRESHOLDS = Thresholds(0.25, 0.45)

_USUAL_SIDE, _LONGEST_SIDE = 640, 2560
_MOST_BOXES = 1000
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
        self._network = gpu.Movable(
            device, lambda on: network if on == "cpu" else gpu.placed(deepcopy(network), on)
        )
        self._path, self._thresholds = path, thresholds

    def detect(self, image: Pixels) -> list[Found]:
        """Always on the whole picture: it is scaled to the size of training, so a part would look larger."""
        height, width = image.shape[:2]
        scale = self._side / max(height, width)
        size = (
            (self._side,) * 2 if self._is_detr else tuple(max(1, round(n * scale)) for n in (width, height))
        )
        try:
            rows = self._rows(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR))
        except Exception as error:  # the layers are the checkpoint's, so any error is possible
            fix = "Choose another checkpoint, or another models.device."
            raise fault(f"Can't run {self._path}", error, fix) from error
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
            output = self._network.use(lambda network: network(gpu.input_for(network, levels)))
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
                max_det=_MOST_BOXES,
                nc=self._head.nc,
                end2end=self._is_detr or self._head.end2end,
            )[0].numpy()


def _side(trained: object) -> int:
    sides = trained if isinstance(trained, list | tuple) else [trained]
    side = max((n for n in sides if isinstance(n, int) and n > 0), default=_USUAL_SIDE)
    return min(side + -side % 32, _LONGEST_SIDE)
