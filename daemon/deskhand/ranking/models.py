"""The embedder, run by torch on a GPU or by ONNX on the CPU, and its cache of standard vectors."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections import ChainMap, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import platformdirs
from numpy.typing import NDArray

from deskhand.ranking.checkpoints import ADAPTER, checkpoint, fingerprint, is_base
from deskhand_parsers.errors import ModelError
from deskhand_parsers.runtime import devices
from deskhand_parsers.runtime.devices import Device

Rows = NDArray[np.float32]


def cached_vectors(texts: Sequence[str], model: str, embed: Callable[[Sequence[str]], Rows]) -> Rows:
    """`model` must change whenever its vectors do. A file that can't be read or written only costs time."""
    key = hashlib.sha256("\n".join([model, *texts]).encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("deskhand") / f"captions-{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    rows = embed(texts)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(partial := path.with_suffix(f".{os.getpid()}.npy"), rows)
        partial.replace(path)
    return rows


Forward = Callable[[dict[str, NDArray[np.int64]]], Rows]

GRAPH_VERSION = 2  # raise it whenever networks.py exports something else
BATCH_TOKENS = 512
RUN_COST = 20  # in tokens: even the shortest run on a CPU reads all the weights
CACHED_TEXTS = 8192  # 12 MB at 384 dimensions
MAX_TOKENS = 64


def cosines_to(rows: Rows, vector: Rows) -> Rows:
    """Not with `@`: BLAS would share it among threads, which then spin and slow the next model by a third."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))


class Embedder:
    def __init__(self, model: str, device: Device) -> None:
        self._encoder = _Encoder(model, device)
        self._cache: OrderedDict[str, Rows] = OrderedDict()
        self._kept: dict[str, Rows] = {}
        self.adapted = self._encoder.adapter is not None
        """Whether it is our own, so that the weights that were fitted to it apply."""

    def vectors(self, texts: Sequence[str]) -> Rows:
        """A unit vector for each text."""
        wanted = [text for text in dict.fromkeys(texts) if text not in self._kept]
        if new := [text for text in wanted if text not in self._cache]:
            # Copies, since a row that stays in the cache would keep its whole batch alive.
            self._cache.update(zip(new, map(np.copy, self._embed(new)), strict=True))
        known = ChainMap(self._kept, self._cache)
        rows = np.array([known[text] for text in texts], dtype=np.float32)
        for text in wanted:
            self._cache.move_to_end(text)
        while len(self._cache) > CACHED_TEXTS:
            self._cache.popitem(last=False)
        return rows

    def keep(self, texts: Sequence[str]) -> None:
        """For texts that most screens have. They are embedded once for all runs."""
        rows = cached_vectors(texts, self._encoder.edition, self._embed)
        self._kept = dict(zip(texts, rows, strict=True))

    def _embed(self, texts: Sequence[str]) -> Rows:
        return unit(np.array(self._encoder.run(texts), dtype=np.float32))

    def sketches(self, texts: Sequence[str]) -> Rows:
        """Unit vectors from the words alone, at a hundredth of the cost. Only for our own embedder."""
        return unit(np.array([self._encoder.sketch(text) for text in texts], dtype=np.float32))

    def forget(self) -> None:
        self._cache.clear()

    def similarity(self, query: str, texts: Sequence[str]) -> Rows:
        """The cosine between the query and each text."""
        rows = self.vectors([query, *texts])
        return cosines_to(rows[1:], rows[0])


class _Encoder:
    def __init__(self, model: str, device: Device) -> None:
        from tokenizers import Tokenizer

        folder = checkpoint(model)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(f"Can't read {folder / 'tokenizer.json'}: {error}. Fetch it again.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._model = model
        self.adapter = adapter = ADAPTER if is_base(folder) else None
        edition = _edition(folder, adapter)
        self._forward = devices.Movable(
            device, lambda on: _onnx(folder, adapter, edition) if on == "cpu" else _torch(folder, adapter, on)
        )
        self._folder = folder
        self.edition = f"{edition} {device}"
        self._run_cost = RUN_COST if device == "cpu" else BATCH_TOKENS

    @cached_property
    def _words(self) -> NDArray[np.float16]:
        from safetensors import safe_open

        with safe_open(self._folder / "model.safetensors", "numpy") as weights:
            return np.asarray(weights.get_tensor("embeddings.word_embeddings.weight"), np.float16)

    def sketch(self, text: str) -> Rows:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        return np.asarray(self._words[tokens].sum(axis=0, dtype=np.float32))

    def run(self, texts: Sequence[str]) -> list[Rows]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        rows: dict[int, Rows] = {}
        for indices in _batches([len(encoding) for encoding in encodings], self._run_cost):
            batch = [encodings[index] for index in indices]
            for encoding in batch:
                encoding.pad(len(batch[-1]))
            output = self._run_batch(
                {
                    "input_ids": np.array([e.ids for e in batch], dtype=np.int64),
                    "attention_mask": np.array([e.attention_mask for e in batch], dtype=np.int64),
                    "token_type_ids": np.array([e.type_ids for e in batch], dtype=np.int64),
                }
            )
            if not np.isfinite(output).all():
                raise ModelError(f"The model {self._model} gives no finite numbers. Choose another one.")
            rows.update(zip(indices, output, strict=True))
        return [rows[index] for index in range(len(texts))]

    def _run_batch(self, batch: dict[str, NDArray[np.int64]]) -> Rows:
        return self._forward.use(lambda forward: forward(batch))


def _batches(lengths: Sequence[int], run_cost: int) -> Iterator[list[int]]:
    """Shortest first. A batch ends where its padding would cost more than another run."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = sum(lengths[index] - lengths[other] for other in batch)
        if batch and (padding > run_cost or len(batch) * lengths[index] >= BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _edition(folder: Path, adapter: Path | None) -> str:
    # By its content, so that a reinstall doesn't leave another 130 MB in the cache.
    changes = zlib.crc32(adapter.read_bytes()) if adapter else ""
    return f"{GRAPH_VERSION} {fingerprint(folder)}{changes}"


def _onnx(folder: Path, adapter: Path | None, edition: str) -> Forward:
    path = devices.compiled(
        "embedder",
        edition,
        "deskhand.ranking.networks",
        [str(folder), str(adapter or "")],
    )
    session = devices.onnx_session(path)
    names = [item.name for item in session.get_inputs()]
    return lambda batch: np.asarray(session.run(None, {name: batch[name] for name in names})[0])


def _torch(folder: Path, adapter: Path | None, device: Device) -> Forward:
    from deskhand.ranking.networks import Network

    network = devices.placed(Network(folder, adapter, "cpu"), device)
    network.device = devices.device_of(network)
    forward: Forward = network.run
    return forward
