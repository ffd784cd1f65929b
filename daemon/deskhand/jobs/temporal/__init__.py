"""Shares a job's rows among many machines, through a Temporal server."""

from importlib.util import find_spec

from deskhand.core.errors import BadInputError


def require_sdk() -> None:
    """Must be called before `starter` or `worker` is imported."""
    if find_spec("temporalio") is None:
        raise BadInputError("--temporal needs Temporal's SDK.", fix="Run: pip install 'deskhand[temporal]'")
