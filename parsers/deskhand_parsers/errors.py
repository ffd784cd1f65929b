"""Faults that a user can mend. Each message names the cause and the fix."""

from __future__ import annotations

import re


class ImageError(Exception):
    """A picture is missing, broken or too large."""


class ModelError(Exception):
    """A model can't be fetched, compiled or run."""


def fault(what: str, error: Exception, fix: str) -> ModelError:
    # Only the first sentence: torch and transformers go on to advise loading the file unsafely.
    cause = re.split(r"\. |\n", str(error).strip())[0].rstrip(".:")[:200] or type(error).__name__
    return ModelError(f"{what}: {'it lacks ' if isinstance(error, KeyError) else ''}{cause}. {fix}")
