"""The files of a local language model, whose weights may come in several parts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from deskhand_parsers import hub

_ALWAYS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WHOLE, _TEMPLATE = "model.safetensors", "chat_template.jinja"


def present(model: str) -> list[Path]:
    """Empty until all are downloaded. Connects to nothing."""
    given = Path(model).expanduser()
    names = _needed(hub.names_in(given) if given.is_dir() else hub.cached_names(model))
    folder = hub.local_folder(model, names)
    return [folder / name for name in names] if folder else []


def fetched(model: str) -> Path:
    """The folder that holds them."""
    if files := present(model):
        return files[0].parent
    return hub.model_folder(model, _needed(hub.published_names(model, ", ".join((*_ALWAYS, _WHOLE)))))


def _needed(names: Sequence[str]) -> list[str]:
    """The weights come last, so that a download that has them has the rest."""
    parts = (re.fullmatch(r"model-\d{5}-of-(00\d{3})\.safetensors", name) for name in names)
    count = 0 if _WHOLE in names else next((int(part[1]) for part in parts if part), 0)
    shards = [f"model-{number:05}-of-{count:05}.safetensors" for number in range(1, count + 1)]
    weights = [f"{_WHOLE}.index.json", *shards] if shards else [_WHOLE]
    return [*_ALWAYS, *([_TEMPLATE] if _TEMPLATE in names else []), *weights]
