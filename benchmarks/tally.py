"""Counts runs that ended right, stopped or wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence


def tally(runs: Sequence[tuple[str, bool]]) -> dict[str, int]:
    """Each run is its outcome, and whether it could be done at all."""
    outcomes = Counter(outcome for outcome, _ in runs)
    possible = [outcome for outcome, can_be_done in runs if can_be_done]
    return {
        "runs": len(runs),
        **{outcome: outcomes[outcome] for outcome in ("right", "stopped", "wrong")},
        "can_be_done": len(possible),
        "right_of_those": possible.count("right"),
    }
