"""The embedder in torch, for a GPU and for models that `bert.py` can't build."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from deskhand_parsers.runtime.loaders import pretrained


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the mean token vector of each text."""

    def __init__(self, folder: Path, adapter: Path | None) -> None:
        super().__init__()
        self.model = pretrained("AutoModel", folder, "it is no embedder")
        if adapter:
            _merge(adapter, self.model)
        self.eval()

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        output = self.model(**inputs)
        mask = attention_mask.unsqueeze(-1).float()
        return (output.last_hidden_state * mask).sum(1) / mask.sum(1)


def _merge(adapter: Path, model: Any) -> None:
    """Adds each layer's low-rank change to its weights, so that the adapter costs no time."""
    factors = load_file(adapter)
    for name in {key.rpartition(".")[0] for key in factors}:
        weight = model.get_submodule(name).weight.data
        weight += factors[f"{name}.up"].float() @ factors[f"{name}.down"].float()
