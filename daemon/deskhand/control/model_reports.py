"""What `deskhand models` finds out about a model. One that fails doesn't keep the others from their turn."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Literal

from deskhand.control.model_catalog import Model
from deskhand_parsers import hub
from deskhand_parsers.errors import ModelError
from deskhand_parsers.runtime import Device


@dataclass(frozen=True)
class Report:
    role: str
    model: str
    status: Literal["present", "missing", "remote", "works", "failed"]
    bytes: int | None = None
    files: tuple[str, ...] = ()
    error: str | None = None


def listed(model: Model) -> Report:
    try:
        files = model.files()
        size = sum(file.stat().st_size for file in files)
    except (ModelError, OSError) as error:
        return Report(model.role, model.name, "failed", error=_explained(error))
    if not files:
        return Report(model.role, model.name, "remote" if model.remote else "missing")
    return Report(model.role, model.name, "present", size, tuple(map(os.fspath, files)))


def fetched(model: Model) -> Report:
    try:
        model.download()
    except (ModelError, OSError) as error:
        return Report(model.role, model.name, "failed", error=_explained(error))
    return listed(model)


def checked(model: Model, device: Device, *, connect: bool = False) -> Report:
    """Downloads nothing, so that it tells whether this machine would work offline.

    A remote model is tried only if it may `connect`.
    """
    report = listed(model)
    if report.status != "present" and not (model.remote and connect):
        return report
    try:
        for file in model.files():
            hub.verify(file)
        model.trial(device)
    except Exception as error:  # a damaged file can make a library raise anything, and that is the answer
        return replace(report, status="failed", error=_explained(error))
    return replace(report, status="works")


def _explained(error: Exception) -> str:
    if isinstance(error, ModelError):
        return str(error)
    return f"{type(error).__name__}: {str(error).rstrip('.')}. Check that its files are whole and readable."
