"""Scores candidates with a published ranker: Julia-1-Mind2Web or the DeBERTa candidate ranker."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from deskhand.ranking.checkpoints import checkpoint
from deskhand.ranking.published_formats import FORMATS, Format
from deskhand.ranking.results import Listed
from deskhand_parsers import gpu
from deskhand_parsers.errors import ModelError
from deskhand_parsers.published_faults import fault
from deskhand_parsers.runtime import Device

_MOST_TOKENS = 512
_MOST_CHARACTERS = 16 * _MOST_TOKENS  # spares tokenising a whole page only to cut it off
_BATCH = 16


class PublishedScorer:
    """`model` is a hub name or a folder. It runs in torch on every device, so making one imports torch."""

    def __init__(self, model: str, device: Device) -> None:
        folder = checkpoint(model)
        self._model = model
        self._format = _format_for(folder)
        try:
            self._tokenizer = _tokenizer(folder)
            self._movable = gpu.Movable(device, partial(_placed, folder))
        except Exception as error:  # tokenizers, transformers, safetensors and torch each raise their own
            raise fault(
                f"Can't load the ranker {model}", error, "Check that its files are a ranker's, and whole."
            ) from error

    @property
    def _network(self) -> Any:
        return self._movable.current

    def score(self, task: str, history: Sequence[str], candidates: Sequence[Listed]) -> list[float]:
        """The model's logit for each candidate, in their order. Higher is better; it is no probability."""
        pairs = [self._format(task, history, candidate) for candidate in candidates]
        # Pairs of like length share a batch, so that little of it is padding.
        distinct = sorted(dict.fromkeys(pairs), key=lambda pair: sum(map(len, pair)))
        scores: dict[tuple[str, str], float] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            try:
                scores.update(zip(batch, self._movable.use(partial(self._logits, batch)), strict=True))
            except (RuntimeError, IndexError, ValueError) as error:
                raise fault(
                    f"Can't run the ranker {self._model}",
                    error,
                    "Check its files, or try another models.device.",
                ) from error
        return [scores[pair] for pair in pairs]

    def _logits(self, pairs: Sequence[tuple[str, str]], network: Any) -> list[float]:
        import torch

        encodings = [self._tokenizer.encode(*map(_encodable, pair)) for pair in pairs]
        longest, config = max(map(len, encodings)), self._network.config
        for encoding in encodings:
            encoding.pad(longest, pad_id=config.pad_token_id or 0)
        inputs = {
            "input_ids": [encoding.ids for encoding in encodings],
            "attention_mask": [encoding.attention_mask for encoding in encodings],
        }
        if getattr(config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = [encoding.type_ids for encoding in encodings]
        with torch.inference_mode():
            tensors = {
                name: torch.tensor(rows, device=gpu.device_of(network)) for name, rows in inputs.items()
            }
            logits: list[float] = network(**tensors).logits[:, 0].tolist()
        if not all(map(math.isfinite, logits)):
            raise ValueError("it gives no finite numbers")
        return logits


def _encodable(text: str) -> str:
    """JSON can carry half a surrogate pair, which a tokenizer refuses."""
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()


def _format_for(folder: Path) -> Format:
    config = folder / "config.json"
    try:
        kind = str(json.loads(config.read_bytes())["model_type"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise ModelError(f"{config} names no model_type, or is no whole JSON. Fetch it again.") from error
    if kind not in FORMATS:
        raise ModelError(
            f"The ranker in {folder} is of type {kind!a}, whose input format is unknown. "
            'Set models.ranker to "builtin", Julia-1-Mind2Web or the DeBERTa candidate ranker.'
        )
    return FORMATS[kind]


def _tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.encode_special_tokens = True  # "[SEP]" on a page is text, not the end of the candidate
    return tokenizer


def _placed(folder: Path, device: Device) -> Any:
    network = _network(folder)
    overflows_in_half = network.config.model_type.startswith("deberta")
    return gpu.placed(network, device, half=not overflows_in_half)


def _network(folder: Path) -> Any:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    network, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder,
        dtype=torch.float32,  # whatever the file holds: DeBERTa's attention overflows in fp16
        attn_implementation="eager",  # config.json could name a kernel to download instead
        use_safetensors=True,
        trust_remote_code=False,
        local_files_only=True,
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):  # transformers has filled them with random numbers
        raise ValueError(f"it lacks {missing[0]}, so it was not trained to rank")
    if network.config.num_labels != 1:
        raise ValueError(f"it gives {network.config.num_labels} scores for a candidate, not one")
    return network.eval()
