"""Rebuilds assets/ranker-*: `python -m training.ranker HARVEST [--labelled FILE] [--mind2web PATH...]`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch

from benchmarks.mind2web.reader import read_steps
from deskhand.core.errors import BadInputError
from deskhand.ranking.checkpoints import ADAPTER, BASE, LEXICON, PURPOSES, SCORER
from deskhand.ranking.lexicon import Rows, lexicon
from deskhand.ranking.models import Embedder
from deskhand.ranking.stages import LEAD_FEATURES, Net, Scorer, Stages
from deskhand_parsers.icons.namer import IconNamer
from training.harvest import records
from training.ranker import cases, scorer
from training.ranker.actions import Action, written_actions
from training.ranker.adapter import Tower, train_adapter
from training.ranker.app_texts import APPS, AppTexts, app_texts
from training.ranker.lessons import Lessons
from training.ranker.lexicon import chosen_pieces, train_lexicon
from training.ranker.purposes import purpose_table
from training.ranker.report import plot, summary

ROOT = Path(__file__).parents[2]
PLOT = ROOT / "docs" / "ranking-reliability.png"
LEXICON_MINUTES, ADAPTER_MINUTES = 2.5, 11
SCREENS = {"train": 480, "validation": 150}
GOALS, BROWSERS, MENU_CASES = 500, 50, 12
MAX_STEPS = 1500  # of Mind2Web


def held_out_helps(texts: AppTexts, random: Random) -> list[Action]:
    """Each with its help text, and with one translation of that."""
    actions = []
    for app in APPS["held_out"]:
        for name, text in texts.helps[app]:
            others = [(own, language) for language, own in texts.translations[app].get(text, {}).items()]
            other = dict(
                random.sample(
                    [pair for pair in others if pair[1] in ("de", "es", "fr", "pt")] or [(text, "")], 1
                )
            )
            actions.append(
                Action(
                    app,
                    "menuitem",
                    [name],
                    [*{text: "", **other}],
                    True,
                    {k: v for k, v in other.items() if v},
                )
            )
    return actions


def harvest_cases(
    harvest: Path, split: records.Split, asker: cases.Asker, random: Random
) -> Iterator[cases.Case]:
    screens = list(records.screens(harvest, split))
    # Generated pages are many and alike.
    screens.sort(key=lambda screen: random.random() * (2 if screen.toolkit == "web" else 1))
    yield from asker.screens(screens[: SCREENS[split]], IconNamer("cpu"))
    for commands in {
        run.partition(".")[0]: own for run, own in records.commands(harvest, split) if ".en." in run
    }.values():
        yield from asker.menus(commands, MENU_CASES) if commands else ()


def write_purposes(
    actions: Sequence[Action], lessons: Lessons, embedder: Embedder, *, everything: bool
) -> None:
    tower = Tower(lexicon())
    tower.strength = 0

    def base(texts: Sequence[str]) -> Rows:
        with torch.no_grad():
            return np.concatenate([tower(texts[at : at + 256]).numpy() for at in range(0, len(texts), 256)])

    np.savez_compressed(
        PURPOSES, **purpose_table(actions, lessons, embedder.vectors, base, everything=everything)
    )


def rebuild_scorer(
    actions: Sequence[Action], texts: AppTexts, lessons: Lessons, harvest: Path, given: Sequence[cases.Case]
) -> None:
    random, embedder = Random(1), Embedder(BASE, "cpu")
    write_purposes(actions, lessons, embedder, everything=False)
    known = [*actions, *held_out_helps(texts, random)]
    taught = chain(
        harvest_cases(harvest, "train", cases.Asker(actions, lessons, random), random),
        cases.screen_cases(known, random),
        cases.browser_cases(known, lessons, BROWSERS, random),
        cases.goal_cases(actions, GOALS, random),
        given,
    )
    steps, goals = scorer.examples_of(taught, embedder)
    nets = scorer.fit_steps(steps), scorer.fit_goals(goals)
    Scorer(*nets, Net(LEAD_FEATURES, [np.zeros((len(LEAD_FEATURES) + 1, 1), np.float32)])).save(SCORER)
    stages, unseen = (
        Stages(embedder),
        harvest_cases(harvest, "validation", cases.Asker(actions, lessons, random), random),
    )
    calibration, outcomes = scorer.calibrated([scorer.outcome_of(case, stages) for case in unseen])
    Scorer(*nets, calibration).save(SCORER)
    write_purposes(actions, lessons, embedder, everything=True)
    print(summary(outcomes))
    plot(outcomes, PLOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harvest", type=Path, help="the folder that `python -m training.harvest` filled")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "training" / "work" / "ranker", help="for the apps' texts"
    )
    parser.add_argument("--labelled", type=Path, help='lines for `deskhand rank`, each with a "target" index')
    parser.add_argument("--mind2web", type=Path, nargs="+", default=[], help="task files, or their folder")
    parser.add_argument(
        "--keep-adapter", action="store_true", help="keep it and the lexicon, and fit the rest"
    )
    options, random = parser.parse_args(), Random(2)
    if not all(any(records.screens(options.harvest, split)) for split in ("train", "validation")):
        sys.exit(
            f"{options.harvest} lacks screens to train or to validate on. Run `python -m training.harvest`."
        )
    try:
        given = cases.labelled_cases(options.labelled) if options.labelled else []
        steps = [cases.trimmed(step, random) for step in read_steps(options.mind2web) if step.positives]
    except BadInputError as error:
        sys.exit(str(error))
    given += map(cases.mind2web_case, random.sample(steps, min(MAX_STEPS, len(steps))))
    torch.manual_seed(0)
    actions, texts = written_actions(), app_texts(options.work)
    lessons = Lessons(actions, texts, random)
    if not options.keep_adapter:
        train_lexicon(
            chosen_pieces(lessons.texts(), options.work), actions, lessons, LEXICON_MINUTES, LEXICON
        )
        train_adapter(Tower(lexicon()), actions, lessons, ADAPTER_MINUTES, ADAPTER)
    rebuild_scorer(actions, texts, lessons, options.harvest, given)


if __name__ == "__main__":
    main()
