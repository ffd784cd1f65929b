"""Rebuilds assets/ranker-*: `python -m training.ranker HARVEST [--labelled FILE] [--mind2web PATH...]`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch

from benchmarks.mind2web.reader import read_steps
from deskhand.core.errors import BadInputError
from deskhand.ranking.checkpoints import ADAPTER, BASE, LEXICON, PRECEDENTS, PURPOSES, SCORER
from deskhand.ranking.lexicon import Rows, lexicon
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import purposes
from deskhand.ranking.stages import LEAD_FEATURES, Net, Scorer, Stages
from deskhand.ranking.vocabulary import LANGUAGES
from training.harvest import records
from training.ranker import cases, scorer
from training.ranker.actions import Action, written_actions
from training.ranker.adapter import Tower, train_adapter
from training.ranker.app_texts import APPS, AppTexts, app_texts
from training.ranker.lessons import Lessons
from training.ranker.lexicon import chosen_pieces, train_lexicon
from training.ranker.precedents import write_precedents
from training.ranker.purposes import purpose_table
from training.ranker.report import plot, summary

ROOT = Path(__file__).parents[2]
PLOT = ROOT / "docs" / "ranking-reliability.png"
LEXICON_MINUTES, ADAPTER_MINUTES = 2.5, 11
GOALS, BROWSERS = 200, 80
MAX_STEPS = 1500  # of Mind2Web


def held_out_helps(texts: AppTexts, random: Random) -> Iterator[Action]:
    """Each with its help text, and with one translation of that."""
    for app in APPS["held_out"]:
        for name, text in texts.helps[app]:
            translations = texts.translations[app].get(text, {})
            others = [(own, language) for language, own in translations.items() if language in LANGUAGES]
            other = dict(random.sample(others, min(1, len(others))))
            yield Action(app, "menuitem", [name], [text, *other], fetched=True, languages=other)


def harvest_cases(harvest: Path, asker: cases.Asker) -> Iterator[cases.Case]:
    for record, screen, written in cases.written_screens(harvest, "train"):
        yield from (*written, *asker.varied(written, screen), *asker.sparse(written, screen))
        yield from (*asker.sentences(screen), *asker.strangers(screen))
        yield from (*asker.pointing(record, screen), *asker.naming(record, screen))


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
    purposes.cache_clear()


def rebuild_scorer(
    actions: Sequence[Action], texts: AppTexts, lessons: Lessons, harvest: Path, given: Sequence[cases.Case]
) -> None:
    random, embedder = Random(1), Embedder(BASE, "cpu")
    write_purposes(actions, lessons, embedder, everything=False)
    known = [*actions, *held_out_helps(texts, random)]
    taught = chain(
        harvest_cases(harvest, cases.Asker(actions, lessons, random)),
        cases.screen_cases(random.sample(known, len(known) // 3), random),
        cases.browser_cases(known, lessons, BROWSERS, random),
        given,
    )
    nets = scorer.fit_steps(taught, embedder), goal_network(actions, embedder, given)
    Scorer(*nets, Net(LEAD_FEATURES, [np.zeros((len(LEAD_FEATURES) + 1, 1), np.float32)])).save(SCORER)
    write_purposes(actions, lessons, embedder, everything=True)


def goal_network(actions: Sequence[Action], embedder: Embedder, given: Sequence[cases.Case]) -> Net:
    """Also writes the precedents that it recalls."""
    random = Random(3)
    write_precedents(PRECEDENTS)
    taught = chain(
        cases.screen_cases(random.sample(actions, len(actions) // 2), random),
        cases.errand_cases(random),
        cases.goal_cases(actions, GOALS, random),
        given,
    )
    return scorer.fit_goals(taught, embedder)


def calibrate(harvest: Path) -> None:
    stages = Stages(Embedder(BASE, "cpu"))
    unseen = (case for _, _, written in cases.written_screens(harvest, "validation") for case in written)
    calibration, outcomes = scorer.calibrated([scorer.outcome_of(case, stages) for case in unseen])
    replace(stages.scorer, calibration=calibration).save(SCORER)
    print(summary(outcomes))
    plot(outcomes, PLOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "harvest", type=Path, nargs="?", help="the folder that `python -m training.harvest` filled"
    )
    parser.add_argument(
        "--work", type=Path, default=ROOT / "training" / "work" / "ranker", help="for the apps' texts"
    )
    parser.add_argument("--labelled", type=Path, help='lines for `deskhand rank`, each with a "target" index')
    parser.add_argument("--mind2web", type=Path, nargs="+", default=[], help="task files, or their folder")
    parser.add_argument(
        "--keep-adapter", action="store_true", help="keep it and the lexicon, and fit the rest"
    )
    parser.add_argument("--only-calibrate", action="store_true", help="keep all else, as after a new parser")
    parser.add_argument("--only-goals", action="store_true", help="keep all else; this needs no harvest")
    options, random = parser.parse_args(), Random(2)
    if options.only_goals:
        goal = goal_network(written_actions(), Embedder(BASE, "cpu"), given_cases(options, random))
        replace(Scorer.load(SCORER), goal=goal).save(SCORER)
        return
    if options.harvest is None:
        parser.error("give the harvest's folder, or --only-goals")
    if not all(any(records.screens(options.harvest, split)) for split in ("train", "validation")):
        sys.exit(
            f"{options.harvest} lacks screens to train or to validate on. Run `python -m training.harvest`."
        )
    if not options.only_calibrate:
        rebuild(options, random)
    calibrate(options.harvest)


def given_cases(options: argparse.Namespace, random: Random) -> list[cases.Case]:
    try:
        given = cases.labelled_cases(options.labelled) if options.labelled else []
        steps = [cases.trimmed(step, random) for step in read_steps(options.mind2web) if step.positives]
    except BadInputError as error:
        sys.exit(str(error))
    return [*given, *map(cases.mind2web_case, random.sample(steps, min(MAX_STEPS, len(steps))))]


def rebuild(options: argparse.Namespace, random: Random) -> None:
    given = given_cases(options, random)
    torch.manual_seed(0)
    actions, texts = written_actions(), app_texts(options.work)
    lessons = Lessons(actions, texts, random)
    if not options.keep_adapter:
        train_lexicon(
            chosen_pieces(lessons.texts(), options.work), actions, lessons, LEXICON_MINUTES, LEXICON
        )
        lexicon.cache_clear()
        train_adapter(Tower(lexicon()), actions, lessons, ADAPTER_MINUTES, ADAPTER)
    rebuild_scorer(actions, texts, lessons, options.harvest, given)


if __name__ == "__main__":
    main()
