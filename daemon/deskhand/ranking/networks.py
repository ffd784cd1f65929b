"""The embedder in torch. `python -m deskhand.ranking.networks FOLDER ADAPTER OUTPUT` makes an ONNX."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from deskhand_parsers.errors import ModelError, model_faults
from deskhand_parsers.runtime.loaders import INPUTS, pretrained


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the mean token vector of each text."""

    def __init__(self, folder: Path, adapter: Path | None) -> None:
        super().__init__()
        with model_faults(f"Can't load {folder}", "Check that its files are whole, and an embedder's."):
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


def export(folder: Path, adapter: Path | None, output: Path) -> None:
    ids = torch.ones((2, 6), dtype=torch.int64)
    mask = ids.clone()
    mask[1, 3:] = 0  # traced without padding, the graph might leave the mask out
    network = Network(folder, adapter)
    torch.onnx.export(
        network,
        (ids, mask, torch.zeros_like(ids)),
        str(output),
        input_names=list(INPUTS),
        output_names=["rows"],
        dynamic_axes={**{name: {0: "batch", 1: "tokens"} for name in INPUTS}, "rows": {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )
    if (config := network.model.config).model_type == "bert":
        from onnxruntime.transformers.optimizer import optimize_model

        # One operator for a layer's attention instead of thirty, which cost more than short texts' sums.
        fused = optimize_model(
            str(output), "bert", config.num_attention_heads, config.hidden_size, opt_level=0
        )
        fused.save_model_to_file(str(output))


if __name__ == "__main__":
    try:
        export(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2] else None, Path(sys.argv[3]))
    except ModelError as refusal:
        sys.exit(str(refusal).rstrip("."))
