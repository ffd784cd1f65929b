"""The embedder in torch. `python -m deskhand.ranking.networks FOLDER ADAPTER OUTPUT` makes an ONNX."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file

from deskhand_parsers.errors import ModelError
from deskhand_parsers.runtime.devices import Device

INPUTS = ("input_ids", "attention_mask", "token_type_ids")


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the mean token vector of each text."""

    def __init__(self, folder: Path, adapter: Path | None, device: Device) -> None:
        super().__init__()
        self.device = device
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model, report = transformers.AutoModel.from_pretrained(
                folder,
                local_files_only=True,
                trust_remote_code=False,
                use_safetensors=True,
                attn_implementation="eager",
                output_loading_info=True,
            )
            self.model = model.float().to(device)
        except Exception as error:  # transformers, safetensors and torch each raise their own
            cause = (str(error).splitlines() or [type(error).__name__])[0]
            raise ModelError(f"Can't load {folder}: {cause} Check that its files are whole.") from error
        # transformers fills missing tensors with random numbers, which would rank at random.
        if any(not key.startswith("pooler.") for key in report["missing_keys"]):
            raise ModelError(f"The model in {folder} is no embedder. Choose one that was trained as such.")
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

    def run(self, batch: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        with torch.inference_mode():
            output = self(*(torch.from_numpy(batch[name]).to(self.device) for name in INPUTS))
        return np.asarray(output.cpu(), dtype=np.float32)


def _merge(adapter: Path, model: Any) -> None:
    """Adds each layer's low-rank change to its weights, so that the adapter costs no time."""
    factors = load_file(adapter)
    for name in {key.rpartition(".")[0] for key in factors}:
        weight = model.get_submodule(name).weight.data
        weight += (factors[f"{name}.up"].float() @ factors[f"{name}.down"].float()).to(weight.device)


def export(folder: Path, adapter: Path | None, output: Path) -> None:
    ids = torch.ones((2, 6), dtype=torch.int64)
    mask = ids.clone()
    mask[1, 3:] = 0  # traced without padding, the graph might leave the mask out
    network = Network(folder, adapter, "cpu")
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
