"""The ways in which the recogniser's network is run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

import deskhand_assets
from deskhand_parsers.detect.grid import Floats
from deskhand_parsers.ocr.scripts import Spelling, spell
from deskhand_parsers.ocr.strokes import Ink
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import Device, onnx_session, side_by_side

FULL_HEIGHT = 48
QUICK_HEIGHT = 32
QUICK_FILE = Path(deskhand_assets.__file__).with_name("recogniser-quick.onnx")
SCRIPTS_FILE = QUICK_FILE.with_name("recogniser-scripts.onnx")
_CPU_BATCH_WIDTH = 200
_NARROWEST_ON_GPU = 64
_GPU_BATCH_WIDTH = 8192  # its odds take 77 MB


class Guesses(NamedTuple):
    """The likeliest character at each step along a line, and its odds."""

    best: NDArray[np.int64]
    odds: Floats


class Steps(NamedTuple):
    every: Guesses
    western: Guesses
    spelling: Spelling | None = None
    """What the second reader makes of a line of QUICK_HEIGHT, if that isn't Latin or East Asian."""


class LineModel(Protocol):
    characters: list[str]

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        """Reads each line alone, so that a cached parse equals a fresh one."""


def load(model: Path, first_eastern: str, device: Device) -> LineModel:
    return _OnCpu(model, first_eastern) if device == "cpu" else _OnTorch(model, first_eastern, device)


def characters_of(session: Any) -> list[str]:
    """Returns a network's characters, from CTC's blank to the space."""
    return ["", *session.get_modelmeta().custom_metadata_map["character"].rstrip("\n").split("\n"), " "]


def _alphabet(session: Any, first_eastern: str) -> tuple[list[str], NDArray[np.int64]]:
    """All characters, and the places of the western ones."""
    characters = characters_of(session)
    return characters, np.flatnonzero([character < first_eastern for character in characters])


def levels(lines: Ink) -> Floats:
    return np.asarray(1 - lines[:, None].astype(np.float32) / 127.5)


def _batches(shapes: Sequence[tuple[int, ...]], most: Callable[[tuple[int, ...]], int]) -> list[list[int]]:
    """The places of lines of one shape, at most so many of each."""
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        alike[shape].append(index)
    sizes = {shape: max(1, most(shape)) for shape in alike}
    return [
        own[at : at + sizes[shape]] for shape, own in alike.items() for at in range(0, len(own), sizes[shape])
    ]


def _in_order(batches: list[list[int]], answers: Iterable[list[Steps]]) -> list[Steps]:
    placed = dict(zip(chain(*batches), chain(*answers), strict=True))
    return [placed[index] for index in range(len(placed))]


def _second_reader() -> Callable[[Floats], Spelling | None]:
    session = onnx_session(SCRIPTS_FILE, threads=1)
    return lambda shapes: spell(session.run(None, {"shapes": shapes[None]})[0][0])


class _OnCpu:
    """Reads lines of QUICK_HEIGHT in int8, and the others with RapidOCR's file as it is."""

    def __init__(self, model: Path, first_eastern: str) -> None:
        # A line is too small to share among threads, so each thread takes its own.
        self._full = onnx_session(model, threads=1)
        self.characters, self._western = _alphabet(self._full, first_eastern)
        self._quick, self._spell = onnx_session(QUICK_FILE, threads=1), _second_reader()
        places = {character: place for place, character in enumerate(self.characters)}
        # The quick look's last answer stands for every character that it lacks.
        known = [*characters_of(self._quick), max(self.characters)]
        self._quickly_known = np.array([places.get(each, places[known[-1]]) for each in known])

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        # Narrow lines share a run, which is mostly the reading of weights. In int8 they would share a scale.
        shapes = [line.shape for line in lines]
        batches = _batches(
            shapes, lambda shape: 1 if shape[0] == QUICK_HEIGHT else _CPU_BATCH_WIDTH // shape[1]
        )
        stacks = [np.stack([lines[index] for index in batch]) for batch in batches]
        return _in_order(batches, side_by_side(self._steps, stacks, cost=lambda stack: stack.size))

    def _steps(self, lines: Ink) -> list[Steps]:
        if lines.shape[1] == QUICK_HEIGHT:
            quick, shapes = self._quick.run(None, {"x": levels(lines)})
            guesses = _guesses(quick[0], self._quickly_known)
            return [Steps(guesses, guesses, self._spell(shapes[0]))]
        return [
            Steps(_guesses(odds), _guesses(odds[:, self._western], self._western))
            for odds in self._full.run(None, {"x": levels(lines).repeat(3, axis=1)})[0]
        ]


def _guesses(odds: Floats, places: NDArray[np.int64] | None = None) -> Guesses:
    best = odds.argmax(axis=1)
    return Guesses(best if places is None else places[best], odds[np.arange(len(best)), best])


class _OnTorch:
    """Reads lines on a GPU, padded to a few widths, since a run's start costs more than padding."""

    def __init__(self, model: Path, first_eastern: str, device: Device) -> None:
        from deskhand_parsers.ocr.network import load_network

        self._network = devices.placed(load_network(model), device)
        self.characters, western = _alphabet(onnx_session(model, threads=1), first_eastern)
        self._western, self._spell = devices.input_for(self._network, western), _second_reader()

    def run(self, lines: Sequence[Ink]) -> list[Steps]:
        widths = [max(_NARROWEST_ON_GPU, 1 << (line.shape[1] - 1).bit_length()) for line in lines]
        padded = [
            np.pad(line, ((0, 0), (0, w - line.shape[1]))) for line, w in zip(lines, widths, strict=True)
        ]
        batches = _batches([line.shape for line in padded], lambda shape: _GPU_BATCH_WIDTH // shape[1])
        # All batches are queued before any answer is fetched, so the GPU seldom waits for Python.
        queued = [
            self._queue(np.stack([padded[at] for at in batch]), [lines[at].shape[1] for at in batch])
            for batch in batches
        ]
        return _in_order(batches, (fetch() for fetch in queued))

    def _queue(self, lines: Ink, widths: list[int]) -> Callable[[], list[Steps]]:
        import torch

        with torch.inference_mode():
            shapes = self._network.shapes(devices.input_for(self._network, levels(lines)))
            odds = self._network.odds(shapes)
            top, western = odds.max(2), odds[..., self._western].max(2)
            results: list[Any] = [top.indices, top.values, self._western[western.indices], western.values]

        def fetch() -> list[Steps]:
            rows = zip(*(each.cpu().numpy() for each in results), strict=True)
            steps = [Steps(Guesses(*row[:2]), Guesses(*row[2:])) for row in rows]
            if lines.shape[1] != QUICK_HEIGHT:
                return steps
            unpadded = zip(steps, shapes.float().cpu().numpy(), widths, strict=True)
            return [
                each._replace(spelling=self._spell(own[..., : width // 8])) for each, own, width in unpadded
            ]

        return fetch
