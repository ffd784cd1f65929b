"""Where models run: torch on a GPU until its memory runs out, or ONNX on the CPU, with no torch imported."""

from __future__ import annotations

import ctypes
import importlib.util
import logging
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import numpy as np
import platformdirs
from numpy.typing import NDArray

from deskhand_parsers.errors import ModelError, model_faults
from deskhand_parsers.runtime.gpu_probe import has_gpu

Device = Literal["cpu", "cuda", "mps"]
T = TypeVar("T")
R = TypeVar("R")
M = TypeVar("M")

log = logging.getLogger(__name__)

OUT_OF_MEMORY = (
    "The GPU ran out of memory, so the models run on the CPU, which is slower. "
    "Free some of its memory, then start Deskhand again."
)
exhausted = threading.Event()
"""For the whole process: if one model stayed, it would hold memory that another program is short of."""

_GPU_EXTRA = ("torch", "torchvision", "transformers", "ultralytics")
_SIGNS_OF_EXHAUSTION = ("out of memory", "alloc_failed")  # cuBLAS and cuDNN have their own words for it


def choose_device(wanted: Device | Literal["auto"]) -> Device:
    """Returns the device to use. "auto" takes a GPU if the gpu extra is there and torch can use one."""
    if wanted == "cpu" or (wanted == "auto" and not (has_gpu_extra() and has_gpu())):
        return "cpu"
    require_gpu_extra(f'models.device = "{wanted}"')
    import torch

    if wanted in ("auto", "cuda") and torch.cuda.is_available():
        return "cuda"
    if wanted in ("auto", "mps") and torch.backends.mps.is_available():
        return "mps"
    if wanted == "auto":
        return "cpu"
    raise ModelError(f'torch can\'t use a "{wanted}" device here. Set models.device to "auto" or "cpu".')


def has_gpu_extra() -> bool:
    """True if torch and the libraries on it are installed, by the extra or by an earlier release."""
    return all(importlib.util.find_spec(name) for name in _GPU_EXTRA)


def gpu_extra_command() -> str:
    """Returns the command that adds the extra to this installation."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    packages = 'torch torchvision "transformers>=5" ultralytics-opencv-headless'
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject deskhand {packages}"
    if not importlib.util.find_spec("pip"):  # uv's environments have none
        return f"uv pip install --python {python} {packages}"
    return f'{python} -m pip install "deskhand[gpu]"'


def require_gpu_extra(who: str) -> None:
    if not has_gpu_extra():
        fix = f"Run `{gpu_extra_command()}`, or put the setting back to its default."
        raise ModelError(f"{who} needs torch, which comes with the gpu extra. {fix}")


def _cores() -> int:
    return min(4, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


@cache
def workers() -> ThreadPoolExecutor:
    """Returns the threads for work that lets go of the interpreter's lock, as ONNX and OpenCV do."""
    return ThreadPoolExecutor(_cores(), "model")


def side_by_side(work: Callable[[T], R], things: Sequence[T], cost: Callable[[T], int]) -> list[R]:
    """Maps `work` over things in threads, the costliest first, so that all end at about one time."""
    order = sorted(range(len(things)), key=lambda index: -cost(things[index]))
    started = {index: workers().submit(work, things[index]) for index in order}
    return [started[index].result() for index in range(len(things))]


def return_free_memory() -> None:
    """Hands freed memory back to the system: glibc would keep 60 MB after loading."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@cache
def _onnxruntime() -> Any:
    """Imports it, with one pool of working memory for all sessions. A pool for each takes 90 MB more."""
    import onnxruntime as ort

    ort.disable_telemetry_events()
    pool = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(pool, None)
    return ort


def onnx_session(path: Path, threads: int | None = None) -> Any:
    onnxruntime = _onnxruntime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads or _cores()
    options.enable_mem_pattern = False  # it keeps a plan for every size of input that it meets
    # Several sessions take turns on few cores; spinning threads would starve the next one and the app.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.use_env_allocators", "1")
    is_cached = platformdirs.user_cache_path("deskhand") in path.parents
    fix = "Delete that file and try again." if is_cached else "Install Deskhand again."
    with model_faults(f"Can't load {path}", fix):
        session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    return_free_memory()
    return session


def device_in_use(wanted: Device) -> Device:
    return "cpu" if exhausted.is_set() else wanted


class Movable(Generic[M]):
    """Holds a model, and loads it again on the CPU if the GPU runs out of memory."""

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

    def __call__(self: Movable[Callable[..., R]], *arguments: object) -> R:
        """Runs a model that is a function."""
        return self.use(lambda model: model(*arguments))

    @property
    def current(self) -> M:
        """The loaded model, for work that can't run out of memory."""
        if self._model is None:
            self._model = self._load(self._device)
        return self._model


def _is_out_of_memory(error: BaseException | None) -> bool:
    """True if the error or one of its causes says so. Loaders wrap torch's errors in their own."""
    while error is not None:
        if isinstance(error, RuntimeError) and any(s in str(error).lower() for s in _SIGNS_OF_EXHAUSTION):
            return True
        error = error.__cause__
    return False


def placed(network: Any, device: Device, *, half: bool = True) -> Any:
    """Moves a torch network to a device, halved first so that a GPU never holds the full size."""
    return network if device == "cpu" else _moved(network.half() if half else network, device)


def device_of(network: Any) -> Any:
    return next(network.parameters()).device


def _moved(network: Any, device: Device) -> Any:
    return network.to(device)


def input_for(network: Any, values: NDArray[Any]) -> Any:
    """Makes a tensor on the network's device, and in its precision unless it has whole numbers."""
    import torch

    tensor = torch.from_numpy(values).to(device_of(network))
    return tensor.to(next(network.parameters()).dtype) if tensor.is_floating_point() else tensor


def forward(network: Any, *inputs: NDArray[Any]) -> NDArray[np.float32]:
    import torch

    with torch.inference_mode():
        return np.asarray(network(*(input_for(network, each) for each in inputs)).float().cpu().numpy())
