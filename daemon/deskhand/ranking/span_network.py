"""The span network in numpy. `training/spans/network.py` is the same one in torch."""

from __future__ import annotations

import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import deskhand_assets
from deskhand.ranking.span_features import Lexicon, Rows, lengths
from deskhand_parsers.errors import ModelError

WEIGHTS = Path(deskhand_assets.__file__).with_name("spans.npz")
VERSION = 1
WORD_GAIN = 4.0  # brings a unit vector's entries near the size of the other features

Indices = NDArray[np.int64]


class SpanNetwork:
    """One recurrent layer reads the goal, and a second reads it again with a field in mind."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path, allow_pickle=False) as file:
                arrays = dict(file)
            if (version := int(arrays.pop("version"))) != VERSION:
                raise ValueError(f"it has version {version}, not {VERSION}")
            self.lexicon = Lexicon(arrays.pop("words").tobytes().decode().split("\n"), arrays.pop("vectors"))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"Can't read {path}: {error}. Install Deskhand again.") from error
        self._weights: dict[str, Rows] = {name: array.astype(np.float32) for name, array in arrays.items()}

    def read(self, cues: Indices, vectors: Rows, looks: Rows) -> Rows:
        inputs = np.hstack([self._weights["cues.weight"][cues], vectors * WORD_GAIN, looks])
        return self._both_ways("reader", inputs)

    def roles(self, states: Rows, first: Indices, last: Indices) -> Rows:
        """For each span and role, a logit against "this is no value"."""
        return self._spans("roles", states, first, last)

    def fits(self, states: Rows, field: Rows, matches: Rows, first: Indices, last: Indices) -> Rows:
        """For each span, a logit against "nothing here is for this field"."""
        wanted = np.tanh(self._linear("field", field * WORD_GAIN))
        keyed = np.tanh(self._linear("keys", states)) * wanted
        inputs = np.hstack([states, keyed, np.broadcast_to(wanted, keyed.shape), matches * WORD_GAIN])
        fits = self._spans("fits", self._both_ways("matcher", inputs), first, last)[:, 0]
        is_value = -np.logaddexp(0, -np.logaddexp.reduce(self.roles(states, first, last), axis=1))
        return np.asarray(fits + is_value)

    def _spans(self, head: str, states: Rows, first: Indices, last: Indices) -> Rows:
        inside = self._linear(f"{head}.inside", states)
        sums = inside.cumsum(0)
        hidden = (
            self._linear(f"{head}.first", states)[first]
            + self._linear(f"{head}.last", states)[last]
            + (sums[last] - sums[first] + inside[first]) / (last - first + 1)[:, None]
            + self._weights[f"{head}.lengths.weight"][lengths(first, last)]
        )
        return self._linear(f"{head}.out", np.maximum(hidden, 0))

    def _linear(self, name: str, inputs: Rows) -> Rows:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _both_ways(self, name: str, inputs: Rows) -> Rows:
        return np.hstack([self._lstm(name, "l0", inputs), self._lstm(name, "l0_reverse", inputs[::-1])[::-1]])

    def _lstm(self, name: str, way: str, inputs: Rows) -> Rows:
        entry, recurrent, *biases = (
            self._weights[f"{name}.{part}_{way}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros(recurrent.shape[1], np.float32)
        states = []
        for drive in inputs @ entry.T + sum(biases):
            gates = (drive + recurrent @ state).reshape(4, -1)
            admit, keep, _, show = 0.5 + 0.5 * np.tanh(gates / 2)
            cell = keep * cell + admit * np.tanh(gates[2])
            states.append(state := show * np.tanh(cell))
        return np.array(states)
