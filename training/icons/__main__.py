"""Rebuilds the icon model: `python -m training.icons`."""

from __future__ import annotations

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import cv2
import torch

from deskhand_parsers.icons.namer import VOCABULARY, WEIGHTS
from deskhand_parsers.icons.network import load_network
from training.export import export_icons
from training.icons import library, measure
from training.icons.sets import DEBIAN, NPM, TESTING, TUNING
from training.icons.train import train

WORK = Path(__file__).parents[1] / "work" / "icons"
CHECKPOINT = WORK / WEIGHTS.name


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.icons", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="0 only tunes and measures the checkpoint")
    minutes = parser.parse_args().minutes
    if minutes <= 0 and not CHECKPOINT.exists():
        parser.error(f"there is no checkpoint at {CHECKPOINT}; give --minutes above 0")
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    sets = {name: library.load(name, WORK) for name in [*NPM, *DEBIAN]}
    learnt = {name: icons for name, icons in sets.items() if name not in TUNING + TESTING}
    if minutes > 0:
        train(learnt, CHECKPOINT, minutes)
    # Themes borrow from each other, and a borrowed icon is not unseen.
    seen = {icon.pixels.tobytes() for icons in learnt.values() for icon in icons}
    unseen = {name: [i for i in sets[name] if i.pixels.tobytes() not in seen] for name in TUNING + TESTING}
    network = load_network(CHECKPOINT)
    tuning = measure.trial(network, [unseen[name] for name in TUNING])
    vocabulary = measure.tuned(tuning)
    shutil.copyfile(CHECKPOINT, WEIGHTS)
    export_icons()
    VOCABULARY.write_text(json.dumps(asdict(vocabulary), indent=1) + "\n", "utf-8")
    print(f"Least chance {vocabulary.least_chance}, most risk {vocabulary.most_risk}")
    print(f"{', '.join(TUNING)}: {measure.figures(tuning, vocabulary)}")
    for name in TESTING:
        print(f"{name}: {measure.figures(measure.trial(network, [unseen[name]]), vocabulary)}")
    print(f"Non-icons named: {measure.non_icons_named(network, vocabulary):.1%}")


if __name__ == "__main__":
    main()
