"""Turns the written errands into the precedents that the network for goals recalls."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from deskhand.ranking.goals import GoalEvidence
from deskhand.ranking.precedents import Precedents, Situation, sketches
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import scene_of
from training.ranker.goals import errands

LEVELS = 40  # for each unit of a vector, whose numbers are mostly under a quarter


@cache
def _steps() -> list[tuple[int, Situation, str, str]]:
    """Each step's site, what stood before it, and its control's caption and tag."""
    steps = []
    for site, own in enumerate(errands()):
        for task, moves in own:
            for place, move in enumerate(moves):
                request = Request(task, [each.done for each in moves[:place]], listed=True)
                scene = scene_of([Listed(move.tag, text=move.caption)])
                situation = GoalEvidence(request, scene, None).situation
                steps.append((site, situation, move.caption, scene.items[0].tag))
    return steps


@cache
def precedents_without(site: int | None) -> Precedents:
    """A step that could recall its own site would teach the network to trust precedents too far."""
    _, situations, captions, tags = zip(*(step for step in _steps() if step[0] != site), strict=True)
    before = Situation(*map(np.array, zip(*situations, strict=True)))
    return Precedents(before, sketches(captions), np.array(tags))


def write_precedents(path: Path) -> None:
    every = precedents_without(None)
    arrays: dict[str, Any] = every.before._asdict() | {"captions": every.captions, "tags": every.tags}
    np.savez_compressed(
        path, **{name: np.rint(LEVELS * a).astype(np.int8) if a.ndim > 1 else a for name, a in arrays.items()}
    )
