"""Time and memory on a CUDA GPU."""

from __future__ import annotations

import gc
import subprocess
from collections.abc import Callable
from functools import partial
from statistics import mean

from benchmarks.speed.figures import MEGABYTE, Figure, timed
from benchmarks.speed.stand_ins import work_published_sizes
from benchmarks.speed.steps import warmed
from deskhand.core.errors import DeskhandError
from deskhand.core.settings import ModelSettings
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand.server.models import Models
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import choose_device

ROWS = (
    ("CUDA, default models: a never-seen frame to a proposal", " ms", 60),
    ("CUDA, default models: memory", " MB", 1000),
    ("CUDA, models the size of OmniParser with Julia-1: memory", " MB", 4000),
)


def measure(frames: Callable[[], list[tuple[Snapshot, str]]]) -> list[Figure]:
    """Each frame comes with the words to look for."""
    if choose_device("auto") != "cuda":
        return [Figure(name, None, unit, most=most, detail="no CUDA GPU") for name, unit, most in ROWS]
    before, seconds = _megabytes_in_use(), []
    for snapshot, words in frames():
        # cuDNN picks its kernels for each new size of input, as a daemon's has long done.
        _propose(warmed(ModelSettings(device="cuda")), snapshot, words)
        gc.collect()
        models = warmed(ModelSettings(device="cuda"))
        seconds.append(timed(partial(_propose, models, snapshot, words))[1].wall)
        del models
        gc.collect()
    values = [1000 * mean(seconds), _megabytes_in_use() - before]
    models = warmed(ModelSettings(device="cuda"))
    work_published_sizes(frames()[0][0].frame.image, models.device)
    values.append(_megabytes_in_use() - before)
    if devices.exhausted.is_set():
        raise DeskhandError(devices.OUT_OF_MEMORY)
    return [
        Figure(name, value, unit, most=most) for (name, unit, most), value in zip(ROWS, values, strict=True)
    ]


def _propose(models: Models, snapshot: Snapshot, words: str) -> str | None:
    view = View(snapshot, models.parser.parse(snapshot.frame.image, windows=snapshot.windows))
    best = models.ranker.locate(words, view.screen).candidates[0]
    return Proposal.at(Input("click", words), view, best.element).risk


def _megabytes_in_use() -> float:
    """As the driver counts, so CUDA's own context is included. torch holds on to its peak."""
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return sum(map(float, subprocess.check_output(query, text=True).split())) * 2**20 / MEGABYTE
