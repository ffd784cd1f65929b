"""Rebuilds the visual predictor: `python -m training.predictor`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from deskhand.ranking.predictor import WEIGHTS, Latent, Predictor
from training.icons.texts import Texts
from training.predictor.clicks import RIVALS, Click, clicks
from training.predictor.fitting import agreements, fit
from training.predictor.ranking import right_first

WORK = Path(__file__).parents[1] / "work" / "predictor"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.predictor", description=__doc__)
    parser.add_argument(
        "--harvest", type=Path, default=WORK.with_name("harvest"), help="what training.harvest wrote"
    )
    harvest = parser.parse_args().harvest
    torch.set_num_threads(1)
    learnt, held_out = list(clicks(harvest, "train")), list(clicks(harvest, "validation"))
    if not learnt or not held_out:
        parser.error(f"{harvest} has too few clicks; run python -m training.harvest")
    WORK.mkdir(parents=True, exist_ok=True)
    predictor = fit(learnt, texts := Texts(WORK))
    np.savez_compressed(WEIGHTS, **vars(predictor))
    print(f"Learnt from {len(learnt)} clicks in {len({click.app for click in learnt})} apps")
    report(predictor, held_out, texts)
    count, without, with_it = right_first(harvest)
    print(f"Right control first, of {count}: {without:.1%} without the predictor, and {with_it:.1%} with it")


def report(predictor: Predictor, held_out: Sequence[Click], texts: Texts) -> None:
    asked = [click for click in held_out if len(click.others) >= RIVALS]
    ours = np.mean([_is_nearest(predictor.predict(c.before, c.conditions), c) for c in asked])
    unchanged = np.mean([_is_nearest(c.before, c) for c in asked])
    print(f"True next screen among eight, of {len(asked)}: {ours:.1%}, and {unchanged:.1%} for no change")
    named = [click for click in held_out if click.words and len(click.controls) > RIVALS]
    vectors = texts.vectors(click.words for click in named)
    first = np.mean([agreements(predictor, *pair).argmax() == 0 for pair in zip(named, vectors, strict=True)])
    print(f"Clicked control among eight, by its effect alone, of {len(named)}: {first:.1%}")


def _is_nearest(predicted: Latent, click: Click) -> bool:
    distances = np.square(np.array([click.after, *click.others[:RIVALS]]) - predicted).sum((1, 2))
    return bool(distances[0] < distances[1:].min())


if __name__ == "__main__":
    main()
