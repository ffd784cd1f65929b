"""The steps of written errands, which tell what tends to come next where a goal's own words don't."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskhand.ranking.checkpoints import PRECEDENTS
from deskhand.ranking.lexicon import Rows, cosines_to, lexicon, plain, products, unit

NOTHING, TYPED, SELECTED, CLICKED = range(4)
SHARPNESS, GOAL_SHARPNESS = 8.0, 10.0
RARE = 2e-3  # a share of the steps that counts as none


class Situation(NamedTuple):
    """Where an errand stands before a step. Among precedents, each field has a row for every step."""

    operation: Any
    """That of the last step."""
    left: Any
    """The share of the goal's words that no step has used."""
    last: Rows
    """The sketch of the last step's caption."""
    unused: Rows
    goal: Rows


def sketches(texts: Sequence[str]) -> Rows:
    """The lexicon's vectors, with all digits alike: one date or price is a precedent for another."""
    return lexicon().vectors([re.sub(r"\d+", "5", plain(text)) for text in texts])


@dataclass(frozen=True)
class Precedents:
    before: Situation
    captions: Rows
    """The sketch of the control that each step used."""
    tags: NDArray[np.str_]

    def usual(self, now: Situation, captions: Rows, tags: Sequence[str]) -> dict[str, Rows]:
        """For each control, the log of how much commoner its like was in such situations than in all."""
        alike = np.exp(SHARPNESS * (products(captions, self.captions) - 1))
        alike *= np.where(np.array(tags)[:, None] == self.tags, 1, 0.5)
        then = self.before
        same = then.operation == now.operation
        weights = {
            "after this step": (same + 0.02) * np.exp(SHARPNESS * cosines_to(then.last, now.last)),
            "this far on": (same + 0.1) * np.exp(-4 * np.abs(then.left - now.left)),
            "for these words": (same + 0.3) * np.exp(GOAL_SHARPNESS * cosines_to(then.unused, now.unused)),
            "for this goal": (same + 0.3) * np.exp(GOAL_SHARPNESS * cosines_to(then.goal, now.goal)),
        }
        anywhere = alike.mean(1) + RARE
        return {"anywhere": np.log(anywhere)} | {
            name: np.log((cosines_to(alike, (own / own.sum()).astype(np.float32)) + RARE) / anywhere)
            for name, own in weights.items()
        }


@cache
def precedents() -> Precedents:
    with np.load(PRECEDENTS) as file:
        last, unused, goal, captions = (
            unit(file[name].astype(np.float32)) for name in ("last", "unused", "goal", "captions")
        )
        return Precedents(
            Situation(file["operation"], file["left"], last, unused, goal), captions, file["tags"]
        )
