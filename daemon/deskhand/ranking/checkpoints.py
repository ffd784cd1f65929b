"""Finds the files of ranking models and of a local language model."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

import deskhand_assets
from deskhand.core.settings import EMBEDDER
from deskhand_parsers.runtime import hub

BASE = EMBEDDER
"""The embedder that our own weights were trained for."""
# Safetensors only: a pickle or a repository's own code could run anything.
FILES = ("config.json", "tokenizer.json", "model.safetensors")

ADAPTER = Path(deskhand_assets.__file__).with_name("ranker-adapter.safetensors")
LEXICON = ADAPTER.with_name("ranker-lexicon.npz")
PURPOSES = ADAPTER.with_name("ranker-purposes.npz")
PRECEDENTS = ADAPTER.with_name("ranker-precedents.npz")
SCORER = ADAPTER.with_name("ranker-scorer.npz")

_SAMPLE = 1 << 20
_BASE_SAMPLE = "1291ab6470363831"
_ALWAYS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WHOLE, _TEMPLATE = "model.safetensors", "chat_template.jinja"


def checkpoint(model: str) -> Path:
    """The folder that holds FILES. The network is used only if one of them is not cached."""
    return hub.model_folder(model, FILES)


def is_base(folder: Path) -> bool:
    """True if the weights end as BASE's do, so that a copy counts and a fine-tuned model doesn't."""
    with (folder / "model.safetensors").open("rb") as weights:
        weights.seek(max(0, weights.seek(0, os.SEEK_END) - _SAMPLE))
        return hashlib.sha256(weights.read()).hexdigest().startswith(_BASE_SAMPLE)


def fingerprint(folder: Path) -> str:
    """Returns a text that changes when the weights do, without reading them."""
    real = [(folder / name).resolve() for name in FILES]
    return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in real])


def present(model: str) -> list[Path]:
    """Returns a language model's files, or none until all are downloaded. Connects to nothing."""
    given = Path(model).expanduser()
    names = _needed(hub.names_in(given) if given.is_dir() else hub.cached_names(model))
    folder = hub.local_folder(model, names)
    return [folder / name for name in names] if folder else []


def fetched(model: str) -> Path:
    """Returns a language model's folder, downloading what it lacks."""
    if files := present(model):
        return files[0].parent
    return hub.model_folder(model, _needed(hub.published_names(model, ", ".join((*_ALWAYS, _WHOLE)))))


def _needed(names: Sequence[str]) -> list[str]:
    """Chooses the files to fetch. The weights come last, so that a download with them has the rest."""
    parts = (re.fullmatch(r"model-\d{5}-of-(00\d{3})\.safetensors", name) for name in names)
    count = 0 if _WHOLE in names else next((int(part[1]) for part in parts if part), 0)
    shards = [f"model-{number:05}-of-{count:05}.safetensors" for number in range(1, count + 1)]
    weights = [f"{_WHOLE}.index.json", *shards] if shards else [_WHOLE]
    return [*_ALWAYS, *([_TEMPLATE] if _TEMPLATE in names else []), *weights]
