"""Running a model on a GPU, and on the CPU once the GPU's memory has run out."""

from __future__ import annotations

import logging
import sys
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.runtime import Device

M = TypeVar("M")
R = TypeVar("R")

log = logging.getLogger(__name__)

OUT_OF_MEMORY = (
    "The GPU ran out of memory, so the models run on the CPU, which is slower. "
    "Free some of its memory, then start Deskhand again."
)
exhausted = threading.Event()
"""For the whole process: if one model stayed, it would hold memory that another program is short of."""

_SIGNS_OF_EXHAUSTION = ("out of memory", "alloc_failed")  # cuBLAS and cuDNN have their own words for it


def device_in_use(wanted: Device) -> Device:
    return "cpu" if exhausted.is_set() else wanted


class Movable(Generic[M]):
    """A model that `load` can make for any device."""

    def __init__(self, device: Device, load: Callable[[Device], M]) -> None:
        self._device, self._load = device, load
        self._model: M | None = None
        self.use(lambda _: None)

    def use(self, work: Callable[[M], R]) -> R:
        if device_in_use(self._device) != "cpu":
            try:
                return work(self.current)
            except Exception as error:
                if not _is_out_of_memory(error):
                    raise
            exhausted.set()
            log.warning(OUT_OF_MEMORY)
        if self._device != "cpu":
            self._model, self._device = None, "cpu"
            if torch := sys.modules.get("torch"):
                torch.cuda.empty_cache()
        return work(self.current)

    @property
    def current(self) -> M:
        """For work inside `use`, or for what no device can run out of memory at."""
        if self._model is None:
            self._model = self._load(self._device)
        return self._model


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Loaders wrap torch's errors in their own."""
    while error is not None:
        if isinstance(error, RuntimeError) and any(s in str(error).lower() for s in _SIGNS_OF_EXHAUSTION):
            return True
        error = error.__cause__
    return False


def placed(network: Any, device: Device, *, half: bool = True) -> Any:
    """Halved before it moves, so that the GPU never holds the full size."""
    return network if device == "cpu" else _moved(network.half() if half else network, device)


def device_of(network: Any) -> Any:
    return next(network.parameters()).device


def _moved(network: Any, device: Device) -> Any:
    return network.to(device)


def input_for(network: Any, values: NDArray[Any]) -> Any:
    """On the network's device, and in its precision unless they are whole numbers."""
    import torch

    tensor = torch.from_numpy(values).to(device_of(network))
    return tensor.to(next(network.parameters()).dtype) if tensor.is_floating_point() else tensor


def forward(network: Any, values: NDArray[Any]) -> NDArray[np.float32]:
    import torch

    with torch.inference_mode():
        return np.asarray(network(input_for(network, values)).float().cpu().numpy())
