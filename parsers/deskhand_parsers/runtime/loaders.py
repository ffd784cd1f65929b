"""Loads models through other people's libraries, so that they read only data and connect to nothing."""

from __future__ import annotations

import importlib
import os
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from deskhand_parsers.errors import model_faults

INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
ONLY_DATA = {"local_files_only": True, "trust_remote_code": False}


def tokenizer(file: Path, max_tokens: int = 512) -> Any:
    """Reads a tokenizer.json, set to cut long texts and to pad none."""
    from tokenizers import Tokenizer

    with model_faults(f"Can't read {file}", "Check that it is whole, or fetch it again."):
        loaded = Tokenizer.from_file(str(file))
    loaded.no_padding()
    loaded.enable_truncation(max_tokens)
    return loaded


def padded(encodings: list[Any], pad_id: int = 0) -> dict[str, NDArray[np.int64]]:
    """Makes one batch of a tokenizer's encodings, under the names that transformers gives its inputs."""
    longest = max(map(len, encodings))
    for encoding in encodings:
        encoding.pad(longest, pad_id=pad_id)
    return {name: np.array([getattr(e, part) for e in encodings], np.int64) for name, part in INPUTS.items()}


def pretrained(kind: str, folder: Path, otherwise: str) -> Any:
    """Loads a transformers model, such as an "AutoModel". `otherwise` says what a lacking tensor means."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    network, report = getattr(transformers, kind).from_pretrained(
        folder,
        dtype="float32",  # whatever the file holds: T5 and DeBERTa overflow in fp16, and bf16 is slow
        attn_implementation="eager",  # config.json could name a kernel to download instead
        use_safetensors=True,
        output_loading_info=True,
        **ONLY_DATA,
    )
    # transformers fills them with random numbers. An embedder never uses its pooler.
    if missing := sorted(k for k in report["missing_keys"] if kind != "AutoModel" or "pooler." not in k):
        raise ValueError(f"it lacks {missing[0]}, so {otherwise}")
    return network.eval()


def import_ultralytics() -> Any:
    """Imports ultralytics.nn.tasks, which would report usage, install packages and take our threads."""
    environment, plain_open, threads = dict(os.environ), Image.open, cv2.getNumThreads()
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(
            YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=settings
        )
        try:
            return importlib.import_module("ultralytics.nn.tasks")
        finally:
            for name in os.environ.keys() - environment.keys():
                del os.environ[name]
            os.environ.update(environment)
            Image.open = plain_open  # its replacement installs a HEIF plugin for any broken picture
            cv2.setNumThreads(threads)
