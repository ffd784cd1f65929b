"""Rebuilds assets/ranker-*: `python -m training.ranker [--labelled FILE] [--mind2web PATH...]`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.mind2web.reader import Step, read_steps
from deskhand.core.errors import BadInputError
from deskhand.core.text import words_of
from deskhand.ranking.checkpoints import ADAPTER, BASE, PURPOSES, SCORER
from deskhand.ranking.features import Evidence
from deskhand.ranking.markup import plain
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import Purposes, look_of, roots
from training.ranker.actions import Action, written_actions
from training.ranker.cases import (
    Case,
    familiar_cases,
    goal_cases,
    labelled_cases,
    mind2web_case,
    screen_cases,
    trimmed,
)
from training.ranker.help_texts import fetched_actions

ROOT = Path(__file__).parents[2]
WORK = ROOT / "training" / "work" / "ranker"
PLOT = ROOT / "docs" / "ranking-reliability.png"
GOALS = 300
FAMILIAR_CASES = 450
MAX_STEPS = 1500  # of Mind2Web, for the scorer; the adapter draws from the others


def purpose_table(actions: Sequence[Action], embedder: Embedder, *, everything: bool) -> dict[str, Any]:
    """Without the held-out sayings while the scorer is fitted, and with them in the end."""
    known = [action for action in actions if not action.fetched and (everything or action.taught)]
    texts = [[*(a.sayings if everything else a.taught), plain(a.captions[0])] for a in known]
    vectors = embedder.vectors([text.lower() for own in texts for text in own])
    return {
        "sayings": np.round(127 * vectors / np.abs(vectors).max(1, keepdims=True)).astype(np.int8),
        "starts": np.cumsum([0, *map(len, texts[:-1])]),
        "captions": ["\n".join(map(look_of, a.captions) if a.tag == "icon" else a.captions) for a in known],
        "roots": [" ".join(sorted(roots(words_of(" ".join(own))))) for own in texts],
    }


def rebuild_scorer(actions: Sequence[Action], given: Sequence[Case]) -> None:
    from training.ranker.report import plot, summary
    from training.ranker.scorer import train_scorer

    random, embedder = Random(1), Embedder(BASE, "cpu")
    cases = [*screen_cases(actions, random), *goal_cases(actions, GOALS, random), *given]
    cases += familiar_cases(actions, FAMILIAR_CASES, random)
    purposes = Purposes(purpose_table(actions, embedder, everything=False))
    scorer, outcomes = train_scorer(cases, [Evidence(c.request, c.scene, embedder, purposes) for c in cases])
    scorer.save(SCORER)
    np.savez_compressed(PURPOSES, **purpose_table(actions, embedder, everything=True))
    print(summary(outcomes))
    plot(outcomes, PLOT)


def _split(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """By task, since the scorer must see how the adapter does on goals that are new to it."""
    held_out = set(list(dict.fromkeys(step.task for step in steps))[1::4])
    return [s for s in steps if s.task not in held_out], [s for s in steps if s.task in held_out][:MAX_STEPS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labelled", type=Path, help='lines for `deskhand rank`, each with a "target" index')
    parser.add_argument("--mind2web", type=Path, nargs="+", default=[], help="task files, or their folder")
    parser.add_argument("--keep-adapter", action="store_true", help="fit only the scorer and the calibration")
    options, random = parser.parse_args(), Random(2)
    try:
        given = labelled_cases(options.labelled) if options.labelled else []
        taught, held_out = _split([trimmed(s, random) for s in read_steps(options.mind2web) if s.positives])
    except BadInputError as error:
        sys.exit(str(error))
    actions = written_actions() + fetched_actions(WORK)
    if not options.keep_adapter:
        from training.ranker.adapter import train_adapter

        train_adapter(actions, taught, WORK / ADAPTER.name)
        (WORK / ADAPTER.name).replace(ADAPTER)
    rebuild_scorer(actions, [*given, *map(mind2web_case, held_out)])


if __name__ == "__main__":
    main()
