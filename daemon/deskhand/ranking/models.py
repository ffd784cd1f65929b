"""The embedder, run by torch on a GPU or by ONNX on the CPU, and its cache of standard vectors."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from deskhand.ranking import bert
from deskhand.ranking.checkpoints import ADAPTER, checkpoint, fingerprint, is_base
from deskhand.ranking.lexicon import MAX_TOKENS, Rows, cosines_to, lexicon, unit
from deskhand_parsers.errors import ModelError, model_faults
from deskhand_parsers.parse_cache import Recent
from deskhand_parsers.runtime import devices, loaders
from deskhand_parsers.runtime.devices import Device


def cached_vectors(texts: Sequence[str], model: str, embed: Callable[[Sequence[str]], Rows]) -> Rows:
    """Embeds texts once and keeps them in a file. `model` must change whenever its vectors do."""
    path = _cache_file("captions", "\n".join([model, *texts]), ".npy")
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    rows = embed(texts)
    with suppress(OSError):
        _write(path, lambda draft: np.save(draft, rows))
    return rows


def _cache_file(name: str, key: str, suffix: str) -> Path:
    digest = hashlib.sha256(key.encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("deskhand") / f"{name}-{digest}{suffix}"


def _write(path: Path, write: Callable[[Path], None]) -> None:
    """Writes a file whole or not at all, even while another process does the same."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}{path.suffix}")
    try:
        write(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


Forward = Callable[[dict[str, NDArray[np.int64]]], Rows]

BATCH_TOKENS = 512
RUN_COST = 20  # in tokens: even the shortest run on a CPU reads all the weights
CACHED_TEXTS = 8192  # 12 MB at 384 dimensions


class Embedder:
    def __init__(self, model: str, device: Device) -> None:
        self._model, self._folder = model, checkpoint(model)
        self.adapted = is_base(self._folder)
        """Whether it is our own, so that the weights that were fitted to it apply."""
        # Our model's whole tokenizer would take more memory than the rest of the daemon.
        self._tokens = lexicon().tokens if self.adapted else _tokenizer(self._folder / "tokenizer.json")
        source = self._folder, ADAPTER if self.adapted else None
        self._forward = devices.Movable(device, partial(_load, *source))
        self._edition = f"{_edition(*source)} {device}"
        self._run_cost = RUN_COST if device == "cpu" else BATCH_TOKENS
        self._cache: Recent[Rows] = Recent(CACHED_TEXTS)
        self._kept: dict[str, Rows] = {}

    def vectors(self, texts: Sequence[str]) -> Rows:
        """Returns a unit vector for each text."""
        wanted = [text for text in texts if text not in self._kept]
        # Copies, since a row that stays in the cache would keep its whole batch alive.
        rows = iter(self._cache.get_all(wanted, wanted, lambda new: map(np.copy, self._embed(new))))
        return np.array([self._kept[t] if t in self._kept else next(rows) for t in texts], dtype=np.float32)

    def keep(self, texts: Sequence[str]) -> None:
        """Embeds texts that most screens have, once for all runs."""
        self._kept = dict(zip(texts, cached_vectors(texts, self._edition, self._embed), strict=True))

    def forget(self) -> None:
        self._cache.clear()

    def similarity(self, query: str, texts: Sequence[str]) -> Rows:
        """Returns the cosine between the query and each text."""
        rows = self.vectors([query, *texts])
        return cosines_to(rows[1:], rows[0])

    def _embed(self, texts: Sequence[str]) -> Rows:
        tokens = list(map(self._tokens, texts))
        rows: dict[int, Rows] = {}
        for indices in _batches(list(map(len, tokens)), self._run_cost):
            output = self._forward(_padded([tokens[index] for index in indices]))
            if not np.isfinite(output).all():
                raise ModelError(f"The model {self._model} gives no finite numbers. Choose another one.")
            rows.update(zip(indices, output, strict=True))
        return unit(np.array([rows[index] for index in range(len(texts))], dtype=np.float32))


def _tokenizer(file: Path) -> Callable[[str], list[int]]:
    tokenizer = loaders.tokenizer(file, MAX_TOKENS)
    return lambda text: list(tokenizer.encode(text).ids)


def _padded(texts: Sequence[list[int]]) -> dict[str, NDArray[np.int64]]:
    ids, mask = np.zeros((2, len(texts), max(map(len, texts))), np.int64)
    for row, tokens in enumerate(texts):
        ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
    return {"input_ids": ids, "attention_mask": mask}


def _batches(lengths: Sequence[int], run_cost: int) -> Iterator[list[int]]:
    """Groups texts, shortest first. A batch ends where its padding would cost more than another run."""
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
    # By its content, so that a reinstall doesn't leave another copy in the cache.
    changes = zlib.crc32(adapter.read_bytes()) if adapter else ""
    return f"{bert.GRAPH_VERSION} {fingerprint(folder)}{changes}"


def _load(folder: Path, adapter: Path | None, device: Device) -> Forward:
    with model_faults(f"Can't load {folder}", "Check that its files are whole, and an embedder's."):
        is_light = device == "cpu" and bert.is_supported(folder)
        return _onnx(folder, adapter) if is_light else _torch(folder, adapter, device)


def _onnx(folder: Path, adapter: Path | None) -> Forward:
    edition, weights = _edition(folder, adapter), bert.Weights(folder)
    graph = _built(_cache_file("embedder", edition, ".onnx"), partial(bert.write_graph, folder, adapter))
    words: Callable[[Sequence[int]], bert.Floats] = weights.words
    if adapter:
        rows = lexicon().rows
        path = _cache_file("words", f"{fingerprint(folder)}{zlib.crc32(rows.tobytes())}", ".npy")
        words = bert.read_words(_built(path, partial(bert.write_words, folder, rows.tolist())))
    return bert.forward(devices.onnx_session(graph), weights, words)


def _built(path: Path, write: Callable[[Path], None]) -> Path:
    try:
        if not path.exists():
            _write(path, write)
    except OSError as error:
        raise ModelError(
            f"Can't write to the model cache {path.parent}: {error}. Make it writable."
        ) from error
    return path


def _torch(folder: Path, adapter: Path | None, device: Device) -> Forward:
    devices.require_gpu_extra(f"The embedder in {folder} is no plain BERT, so it")
    import torch

    class Pooled(torch.nn.Module):  # type: ignore[misc]
        """Gives the mean token vector of each text."""

        def __init__(self, model: Any) -> None:
            super().__init__()
            self.model = model

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            mask = attention_mask.unsqueeze(-1).float()
            states = self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
            return (states * mask).sum(1) / mask.sum(1)

    model = loaders.pretrained("AutoModel", folder, "it is no embedder")
    network = devices.placed(Pooled(_adapted(model, adapter) if adapter else model).eval(), device)
    return lambda batch: devices.forward(network, *batch.values())


def _adapted(model: Any, adapter: Path) -> Any:
    """Keeps only the lexicon's pieces, and merges the adapter in."""
    import torch

    words = model.get_input_embeddings().weight.data[lexicon().rows]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(words))
    _merge(adapter, model)
    return model


def _merge(adapter: Path, model: Any) -> None:
    """Adds each layer's low-rank change to its weights, so that the adapter costs no time."""
    from safetensors.torch import load_file

    factors = load_file(adapter)
    for name in {key.rpartition(".")[0] for key in factors}:
        weight = model.get_submodule(name).weight.data
        weight += factors[f"{name}.up"].float() @ factors[f"{name}.down"].float()
