"""Vectors that every run needs, kept in the user's cache. Nothing from a screen goes here."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import platformdirs
from numpy.typing import NDArray

Rows = NDArray[np.float32]


def cached_vectors(texts: Sequence[str], model: str, embed: Callable[[Sequence[str]], Rows]) -> Rows:
    """`model` must change whenever its vectors do. A file that can't be read or written only costs time."""
    key = hashlib.sha256("\n".join([model, *texts]).encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("deskhand") / f"captions-{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    rows = embed(texts)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(partial := path.with_suffix(f".{os.getpid()}.npy"), rows)
        partial.replace(path)
    return rows
