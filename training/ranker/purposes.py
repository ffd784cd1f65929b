"""Builds the table of what standard controls are for, and the map into the space of icons' looks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from deskhand.ranking.lexicon import Rows, key_of, lexicon, plain, unit
from training.ranker.actions import Action
from training.ranker.head import trained_head
from training.ranker.lessons import Lessons

MAX_HELPS = 3  # of real apps, for one action
MAX_HELP_WORDS = 10
RIDGE = 0.3

Vectors = Callable[[Sequence[str]], Rows]


def purpose_table(
    actions: Sequence[Action], lessons: Lessons, adapted: Vectors, base: Vectors, *, everything: bool
) -> dict[str, Any]:
    """Without the held-out sayings while the scorer is fitted, and with them in the end."""
    helps: dict[str, list[str]] = {}
    pairs = [pair for own in lessons.helps.values() for pair in own if len(pair[1].split()) <= MAX_HELP_WORDS]
    for name, text in pairs:
        helps.setdefault(key_of(name), []).append(text)
    known = [action for action in actions if everything or action.taught]
    texts = [
        [
            *(a.sayings if everything else a.taught),
            *a.captions,
            *helps.get(key_of(a.captions[0]), [])[:MAX_HELPS],
        ]
        for a in known
    ]
    vectors = adapted([text.lower() for own in texts for text in own])
    starts = np.cumsum([0, *map(len, texts[:-1])])
    sides = (adapted([text.lower() for text in side]) for side in zip(*pairs, strict=True))
    head = trained_head(np.split(vectors, starts[1:]), *sides)
    names = sorted({plain(caption) for action in actions for caption in action.captions})
    ours, theirs, ridge = adapted(names), base(names), RIDGE * np.eye(vectors.shape[1])
    return {
        "sayings": _levels(head(vectors)),
        "starts": starts,
        **{name: part.astype(np.float16) for name, part in head._asdict().items()},
        "captions": ["\n".join(action.captions) for action in known],
        "is_look": [action.tag == "icon" for action in known],
        "sketches": _levels(np.array([lexicon().vectors(own).sum(0) for own in texts])),
        "pictures": _levels(base([plain(action.captions[0]) for action in known])),
        # Drawn towards no change, where the captions say nothing.
        "unadapt": np.linalg.solve(ours.T @ ours + ridge, ours.T @ theirs + ridge).T.astype(np.float16),
    }


def _levels(rows: Rows) -> Any:
    """Whole numbers that keep each row's direction, and compress to about four bits."""
    return np.rint(4 * rows.shape[1] ** 0.5 * unit(rows)).astype(np.int8)
