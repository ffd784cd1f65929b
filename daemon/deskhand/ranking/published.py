"""Scores candidates with a published ranker: Julia-1-Mind2Web or the DeBERTa candidate ranker.

Each gets the texts that it was trained on. Another wording would quietly rank worse.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from deskhand.ranking.checkpoints import checkpoint
from deskhand.ranking.results import Listed
from deskhand_parsers.errors import ModelError, model_faults
from deskhand_parsers.runtime import devices, loaders
from deskhand_parsers.runtime.devices import Device

Format = Callable[[str, Sequence[str], Listed], tuple[str, str]]
"""From a task, its history and a candidate to the model's pair of texts."""

# Both models know only web pages, so the tags that only Deskhand has become what a page would use.
_AS_HTML: dict[str, tuple[str, dict[str, str]]] = {
    "icon": ("button", {}),
    "checkbox": ("input", {"type": "checkbox"}),
    "radio": ("input", {"type": "radio"}),
    "tab": ("button", {"role": "tab"}),
    "menuitem": ("li", {"role": "menuitem"}),
    "text": ("span", {}),
}
# In its trainer's order.
_DEBERTA_FIELDS = (
    "tag candidate_id backend_node_id role type name class title alt aria_label placeholder value "
    "input_value input_checked is_clickable bounding_box_rect"
)
_MAX_TOKENS = 512
_MAX_CHARACTERS = 16 * _MAX_TOKENS  # spares tokenising a whole page only to cut it off
_BATCH = 16
_RUN_FIX = "Check its files, or try another models.device."


def julia_pair(task: str, history: Sequence[str], candidate: Listed) -> tuple[str, str]:
    node = _as_html(candidate)
    last = history[-1] if history else "None"
    return (
        f"Task: {task}\nPrevious Action: {last}\nWhich element should be interacted with?",
        f"<{node.tag}> {node.label} {node.text}".rstrip(),
    )


def deberta_pair(task: str, history: Sequence[str], candidate: Listed) -> tuple[str, str]:
    node = _as_html(candidate)
    box = node.box and f"{node.box.x1},{node.box.y1},{node.box.width},{node.box.height}"
    fields = {
        **node.attributes,
        "tag": node.tag,
        # It was never shown inner text, so that goes where it does look for a name.
        "aria_label": " ".join(dict.fromkeys(filter(None, (node.label, node.text)))),
        "bounding_box_rect": node.attributes.get("bounding_box_rect") or box,
    }
    return (
        " | ".join(f"{name}: {fields[name]}" for name in _DEBERTA_FIELDS.split() if fields.get(name)),
        f"task is: {task}\nPrevious actions: {'; '.join(history[-3:])}",
    )


FORMATS: dict[str, Format] = {"modernbert": julia_pair, "deberta-v2": deberta_pair}
"""By the model_type in config.json. DeBERTa-v3 models have the type of v2."""


def _as_html(candidate: Listed) -> Listed:
    tag, implied = _AS_HTML.get(candidate.tag.lower(), (candidate.tag.lower(), {}))
    attributes = implied | {name.replace("-", "_"): value for name, value in candidate.attributes.items()}
    label = candidate.label or attributes.get("aria_label", "")
    return replace(candidate, tag=tag, label=label, attributes=attributes)


class PublishedScorer:
    """Scores with a hub model or a folder. It runs in torch on every device."""

    def __init__(self, model: str, device: Device) -> None:
        devices.require_gpu_extra(f'models.ranker = "{model}"')
        folder = checkpoint(model)
        self._model = model
        self._format = _format_for(folder)
        self._tokenizer = loaders.tokenizer(folder / "tokenizer.json", _MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True  # "[SEP]" on a page is text, and ends no candidate
        with model_faults(
            f"Can't load the ranker {model}", "Check that its files are a ranker's, and whole."
        ):
            self._network = devices.Movable(device, partial(_load, folder))

    def score(self, task: str, history: Sequence[str], candidates: Sequence[Listed]) -> list[float]:
        """The model's logit for each candidate, in their order. Higher is better; it is no probability."""
        pairs = [self._format(task, history, candidate) for candidate in candidates]
        # Pairs of like length share a batch, so that little of it is padding.
        distinct = sorted(dict.fromkeys(pairs), key=lambda pair: sum(map(len, pair)))
        scores: dict[tuple[str, str], float] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            with model_faults(f"Can't run the ranker {self._model}", _RUN_FIX):
                scores.update(zip(batch, self._network.use(partial(self._logits, batch)), strict=True))
        return [scores[pair] for pair in pairs]

    def _logits(self, pairs: Sequence[tuple[str, str]], network: Any) -> list[float]:
        import torch

        encodings = [self._tokenizer.encode(*map(_encodable, pair)) for pair in pairs]
        inputs = loaders.padded(encodings, network.config.pad_token_id or 0)
        if getattr(network.config, "type_vocab_size", 0) <= 1:
            del inputs["token_type_ids"]
        with torch.inference_mode():
            tensors = {name: devices.input_for(network, rows) for name, rows in inputs.items()}
            logits: list[float] = network(**tensors).logits[:, 0].tolist()
        if not all(map(math.isfinite, logits)):
            raise ValueError("it gives no finite numbers")
        return logits


def _encodable(text: str) -> str:
    """Cuts a text and replaces half a surrogate pair, which JSON can carry and a tokenizer refuses."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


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


def _load(folder: Path, device: Device) -> Any:
    network = loaders.pretrained("AutoModelForSequenceClassification", folder, "it was not trained to rank")
    if network.config.num_labels != 1:
        raise ValueError(f"it gives {network.config.num_labels} scores for a candidate, not one")
    overflows_in_half = network.config.model_type.startswith("deberta")
    return devices.placed(network, device, half=not overflows_in_half)
