"""Faults that a user can mend. Each message names the cause and the fix."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class ImageError(Exception):
    """A picture is missing, broken or too large."""


class ModelError(Exception):
    """A model can't be fetched, compiled or run."""


@contextmanager
def model_faults(what: str, fix: str) -> Iterator[None]:
    """Turns any error into a ModelError, since each library of models raises its own kinds."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        # Only the first sentence: torch and transformers go on to advise loading the file unsafely.
        cause = re.split(r"\. |\n", str(error).strip())[0].rstrip(".:")[:200] or type(error).__name__
        lacks = "it lacks " if isinstance(error, KeyError) else ""
        raise ModelError(f"{what}: {lacks}{cause}. {fix}") from error


def require_files(paths: Sequence[Path]) -> Sequence[Path]:
    """Returns files that come with the package, if all are there."""
    if lost := [path for path in paths if not path.is_file()]:
        raise ModelError(f"{lost[0]} is missing. Install Deskhand again.")
    return paths
