"""The ways in which the recogniser's network is run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from deskhand_parsers import gpu
from deskhand_parsers.grid import Floats
from deskhand_parsers.runtime import Device, compiled, onnx_session, side_by_side
from deskhand_parsers.strokes import Ink

FULL_HEIGHT = 48
QUICK_HEIGHT = 32
_GRAPH_VERSION = 1  # raise it whenever recogniser_network.py or quantising.py exports something else
_NARROWEST_ON_GPU = 64
_GPU_BATCH_WIDTH = 12288  # its odds take 115 MB


class Guesses(NamedTuple):
    """The likeliest character at each step along a line, and its odds."""

    best: NDArray[np.int64]
    odds: Floats


Steps = tuple[Guesses, Guesses]
"""Among all characters, and among the western ones."""


class LineModel(Protocol):
    characters: list[str]
    has_quick_look: bool

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        """No line's answer may depend on the others, or a cached parse would differ from a fresh one."""


def load(model: Path, first_eastern: str, device: Device) -> LineModel:
    return _OnCpu(model, first_eastern) if device == "cpu" else _OnTorch(model, first_eastern, device)


def _alphabet(session: Any, first_eastern: str) -> tuple[list[str], NDArray[np.int64]]:
    """All characters, and the places of the western ones."""
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].rstrip("\n").split("\n"), " "]
    return characters, np.flatnonzero([character < first_eastern for character in characters])


def _levels(lines: Ink) -> Floats:
    return np.asarray(1 - lines[:, None].astype(np.float32) / 127.5)


class _OnCpu:
    """Lines of QUICK_HEIGHT go through int8, and the others through RapidOCR's file as it is."""

    has_quick_look = True

    def __init__(self, model: Path, first_eastern: str) -> None:
        fingerprint = f"{_GRAPH_VERSION} {model.name} {model.stat().st_size}"
        quick = compiled("recogniser", fingerprint, f"{__package__}.recogniser_network", [str(model)])
        # A line is too small to share among threads, so each thread takes its own.
        self._quick, self._full = onnx_session(quick, threads=1), onnx_session(model, threads=1)
        self.characters, self._western = _alphabet(self._full, first_eastern)

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        return side_by_side(self._steps, lines, cost=lambda line: line.size)

    def _steps(self, line: Ink) -> Steps:
        levels = _levels(line[None])
        session, channels = (self._quick, 1) if len(line) == QUICK_HEIGHT else (self._full, 3)
        odds = session.run(None, {"x": levels.repeat(channels, axis=1)})[0][0]
        best, western = odds.argmax(axis=1), self._western[odds[:, self._western].argmax(axis=1)]
        steps = np.arange(len(odds))
        return Guesses(best, odds[steps, best]), Guesses(western, odds[steps, western])


class _OnTorch:
    """Starting a run costs a GPU more than padding does, so lines are padded to a few fixed widths."""

    has_quick_look = False

    def __init__(self, model: Path, first_eastern: str, device: Device) -> None:
        from deskhand_parsers.recogniser_network import load_network

        self._network = gpu.placed(load_network(model), device)
        self.characters, western = _alphabet(onnx_session(model, threads=1), first_eastern)
        self._western = gpu.input_for(self._network, western)

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        by_width: dict[int, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            by_width[max(_NARROWEST_ON_GPU, 1 << (line.shape[1] - 1).bit_length())].append(index)
        # All batches are queued before any answer is fetched, so the GPU never waits for Python.
        queued: list[tuple[list[int], Callable[[], list[Steps]]]] = []
        for width, indices in by_width.items():
            size = _GPU_BATCH_WIDTH // width
            for batch in (indices[start : start + size] for start in range(0, len(indices), size)):
                padded = [np.pad(lines[i], ((0, 0), (0, width - lines[i].shape[1]))) for i in batch]
                queued.append((batch, self._queue(np.stack(padded))))
        answers = {i: steps for batch, fetch in queued for i, steps in zip(batch, fetch(), strict=True)}
        return [answers[index] for index in range(len(lines))]

    def _queue(self, lines: Ink) -> Callable[[], list[Steps]]:
        import torch

        with torch.inference_mode():
            odds = self._network(gpu.input_for(self._network, _levels(lines)))
            top, western = odds.max(2), odds[..., self._western].max(2)
            results: list[Any] = [top.indices, top.values, self._western[western.indices], western.values]

        def fetch() -> list[Steps]:
            rows = zip(*(each.cpu().numpy() for each in results), strict=True)
            return [(Guesses(*row[:2]), Guesses(*row[2:])) for row in rows]

        return fetch
