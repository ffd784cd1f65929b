"""Runs a BERT embedder on the CPU without torch, as an ONNX graph that is built from its safetensors."""

from __future__ import annotations

import json
import math
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]
Words = Callable[[Sequence[int]], Floats]

GRAPH_VERSION = 4  # raise it whenever `write_graph` writes something else
MAX_WEIGHT = 64
"""Not 127: without VNNI, x86 adds pairs of products in 16 bits, and larger weights would overflow them."""
_CHUNK = 2048  # tokens
_RUNTIME, _RUNTIME_OWN = "com.microsoft", ("MultiHeadAttention", "Gelu", "MatMulIntegerToFloat")


def is_supported(folder: Path) -> bool:
    """True if `write_graph` can build the model."""
    config = json.loads((folder / "config.json").read_bytes())
    needs = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
    is_plain = "model_type" in config and all(config.get(key, value) == value for key, value in needs.items())
    return is_plain and "bfloat16" not in (config.get("dtype"), config.get("torch_dtype"))  # numpy has none


class Weights:
    """A model's tensors, which are read from its file as they are needed."""

    def __init__(self, folder: Path) -> None:
        file: Any = safe_open(folder / "model.safetensors", "numpy")
        self._file = file
        self._names = {name.removeprefix("bert."): name for name in file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)

    def words(self, tokens: Sequence[int]) -> Floats:
        """Returns the tokens' vectors. The whole table would take more memory than the rest of the model."""
        table = self._file.get_slice(self._names["embeddings.word_embeddings.weight"])
        return np.array([table[token] for token in tokens], np.float32).reshape(-1, table.get_shape()[1])


def write_words(folder: Path, rows: Sequence[int], output: Path) -> None:
    """Writes some tokens' vectors in int8, each with its scale, for `read_words`."""
    width = Weights(folder).words([0]).shape[1]
    table = np.zeros(len(rows), [("levels", np.int8, width), ("scale", np.float32)])
    for start in range(0, len(rows), _CHUNK):
        # Opened anew, since what was read of a mapped file counts as memory until it is closed.
        words, part = Weights(folder).words(rows[start : start + _CHUNK]), table[start : start + _CHUNK]
        part["scale"] = np.abs(words).max(axis=1) / 127
        part["levels"] = np.rint(words / part["scale"][:, None])
    np.save(output, table)


def read_words(path: Path) -> Words:
    """Keeps the file open, since a cache may be emptied while the daemon runs."""
    table, file = np.load(path, mmap_mode="r"), path.open("rb")
    kind, start = table.dtype, table.offset

    def words(tokens: Sequence[int]) -> Floats:
        # Mapped only during the call, so that the rows that were read take no memory afterwards.
        rows = np.memmap(file, kind, "r", start)[tokens]
        return np.asarray(rows["levels"] * rows["scale"][:, None])

    weakref.finalize(words, file.close)
    return words


def forward(session: Any, weights: Weights, words: Words) -> Callable[[dict[str, NDArray[np.int64]]], Floats]:
    """Returns a function from a batch to the mean token vector of each of its texts."""
    places = weights["embeddings.position_embeddings.weight"]
    places = places + weights["embeddings.token_type_embeddings.weight"][0]

    def run(batch: dict[str, NDArray[np.int64]]) -> Floats:
        ids, mask = batch["input_ids"], batch["attention_mask"].astype(np.int32)
        tokens = words(ids.ravel().tolist()).reshape(*ids.shape, -1) + places[: ids.shape[1]]
        states = session.run(None, {"tokens": tokens, "mask": mask})[0]
        return np.asarray((states * mask[..., None]).sum(1) / mask.sum(1, keepdims=True), np.float32)

    return run


def write_graph(folder: Path, adapter: Path | None, output: Path) -> None:
    """Writes the encoder's layers, with the adapter merged in and their matrices in int8."""
    import onnx
    from onnx import TensorProto, helper
    from safetensors.numpy import load_file

    config = json.loads((folder / "config.json").read_bytes())
    graph = _Graph(folder, load_file(adapter) if adapter else {}, config.get("layer_norm_eps", 1e-12))
    states = graph.normalised("embeddings", "tokens")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        asked = [graph.linear(f"{layer}.attention.self.{part}", states) for part in ("query", "key", "value")]
        heard = graph.add("MultiHeadAttention", *asked, "", "mask", num_heads=config["num_attention_heads"])
        states = graph.residual(f"{layer}.attention.output", heard, states)
        wide = graph.add("Gelu", graph.linear(f"{layer}.intermediate.dense", states))
        states = graph.residual(f"{layer}.output", wide, states)
    shape = ["batch", "length", config["hidden_size"]]
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.FLOAT, shape),
        helper.make_tensor_value_info("mask", TensorProto.INT32, shape[:2]),
    ]
    outputs = [helper.make_tensor_value_info(states, TensorProto.FLOAT, shape)]
    whole = helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    onnx.save(helper.make_model(whole, opset_imports=versions, ir_version=8), output)


class _Graph:
    """Collects ONNX nodes. Each method returns the name of its result."""

    def __init__(self, folder: Path, adapter: dict[str, Any], epsilon: float) -> None:
        self._weights, self._adapter, self._epsilon = Weights(folder), adapter, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, kind: str, *inputs: str | NDArray[Any], **options: object) -> str:
        from onnx import helper, numpy_helper

        result, names = f"{kind}{len(self.nodes)}", []
        for place, each in enumerate(inputs):
            names.append(each if isinstance(each, str) else f"{result}.{place}")
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(each, names[-1]))
        domain = _RUNTIME if kind in _RUNTIME_OWN else ""
        self.nodes.append(helper.make_node(kind, names, [result], domain=domain, **options))
        return result

    def linear(self, name: str, source: str) -> str:
        matrix, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{factor}"].astype(np.float32) for factor in ("up", "down"))
            matrix = matrix + up @ down
        source, matrix = self._rotated(source, matrix)
        scales = np.abs(matrix).max(axis=1).clip(1e-12) / MAX_WEIGHT
        levels = np.rint(matrix.T / scales).astype(np.int8)
        # Each token is scaled by its own largest value, so that no text's vector depends on its batch.
        size = self.add("ReduceMax", self.add("Abs", source), axes=[-1])
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.add("QuantizeLinear", self.add("Div", source, size), step, zero)
        product = self.add("MatMulIntegerToFloat", rounded, levels, step, scales, zero)
        return self.add("Add", self.add("Mul", product, size), bias)

    def _rotated(self, source: str, matrix: Floats) -> tuple[str, Floats]:
        """Turns inputs and weights by one Hadamard matrix, which leaves their product as it is.

        That spreads BERT's few huge inputs over their neighbours, and int8 then errs a quarter as much.
        """
        size, turn = math.gcd(matrix.shape[1], 64), np.ones((1, 1), np.float32)
        while len(turn) < size:
            turn = np.block([[turn, turn], [turn, -turn]]) / np.float32(math.sqrt(2))
        groups = self.add("MatMul", self.add("Reshape", source, np.array([0, 0, -1, size], np.int64)), turn)
        turned = (matrix.reshape(-1, size) @ turn).reshape(matrix.shape)
        return self.add("Reshape", groups, np.array([0, 0, -1], np.int64)), turned

    def normalised(self, name: str, source: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", source, scale, bias, epsilon=self._epsilon)

    def residual(self, name: str, source: str, earlier: str) -> str:
        return self.normalised(name, self.add("Add", self.linear(f"{name}.dense", source), earlier))
