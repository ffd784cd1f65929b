"""Checks of everything that Deskhand needs, each with its fix."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warning", "failed", "skipped"]
    """A warning is something that Deskhand can work without."""
    detail: str
    fix: str | None = None
