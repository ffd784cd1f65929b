"""The reader's network in torch, with the tensor names that `deskhand.language.encoder` reads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from deskhand.language.encoder import ATTENTION_HEADS, HEADS, LAYERS
from deskhand.language.reader import GOALS, LANGUAGES, PARTS

WIDTH = 384
PLACES = 512
DROPOUT = 0.1
_BASE_NAMES = {
    "merge": "attention.output.dense",
    "middle": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "exit": "output.LayerNorm",
}


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.attention, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.middle, self.exit = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.attention(states).unflatten(-1, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*projected, mask[:, None, None])
        states = self.middle(states + self.merge(attended.transpose(1, 2).flatten(2)))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.exit(states + functional.dropout(change, DROPOUT, self.training))


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.places, self.entry = nn.Embedding(PLACES, WIDTH), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        sizes = (3, 1 + 2 * len(PARTS), len(GOALS), len(LANGUAGES))
        for head, size in zip(HEADS, sizes, strict=True):
            self.add_module(head, nn.Linear(WIDTH, size))

    def start_from(self, base: Mapping[str, Tensor]) -> None:
        """Takes the base model's lowest layers."""
        places = base["embeddings.position_embeddings.weight"]
        start = {"places.weight": places + base["embeddings.token_type_embeddings.weight"][0]}
        for kind in ("weight", "bias"):
            start[f"entry.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
            for layer in range(LAYERS):
                ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
                three = [base[f"{theirs}.attention.self.{name}.{kind}"] for name in ("query", "key", "value")]
                start[f"{ours}.attention.{kind}"] = torch.cat(three)
                start |= {f"{ours}.{a}.{kind}": base[f"{theirs}.{b}.{kind}"] for a, b in _BASE_NAMES.items()}
        self.load_state_dict(start, strict=False)

    def forward(self, vectors: Tensor, mask: Tensor, starts: Tensor, ends: Tensor) -> dict[str, Tensor]:
        """`starts` and `ends` are each word's first and last piece, counted through the whole batch."""
        states = self.entry(vectors + self.places.weight[: vectors.shape[1]])
        states = functional.dropout(states, DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, mask)
        words = states.flatten(0, 1)[starts] + states.flatten(0, 1)[ends]
        return {head: self.get_submodule(head)(words) for head in HEADS}

    def resume(self, arrays: Mapping[str, Any]) -> None:
        """Takes the weights that `arrays` gave."""
        for name, tensor in self.state_dict().items():
            scale = arrays.get(name.replace(".weight", ".scale")) if name.endswith(".weight") else None
            tensor.copy_(torch.from_numpy(arrays[name] if scale is None else arrays[name] * scale[:, None]))

    def arrays(self) -> dict[str, Any]:
        """Returns its tensors, with the linear layers' weights in int8."""
        arrays = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        arrays["places.weight"] = arrays["places.weight"].astype(np.float16)
        for name in (name for name, module in self.named_modules() if isinstance(module, nn.Linear)):
            scale = arrays[f"{name}.scale"] = np.abs(arrays[f"{name}.weight"]).max(1) / 127
            arrays[f"{name}.weight"] = np.round(arrays[f"{name}.weight"] / scale[:, None]).astype(np.int8)
        return arrays
