"""Region first against scoring every element, on generated screens: `python -m benchmarks.ranking`.

Times are CPU seconds of the ranking alone. "New screen" starts with nothing embedded; "seen screen" has the
names of its controls cached, as they are once an app has been looked at. "Every element" takes no short cut:
it embeds every name.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from deskhand.ranking.checkpoints import BASE
from deskhand.ranking.lexicon import plain
from deskhand.ranking.models import Embedder
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Scene
from deskhand.ranking.stages import BEAMS, Stages
from deskhand_parsers.screen import Screen
from training.ranker.actions import Action, written_actions
from training.ranker.cases import meant_by
from training.ranker.screens import Page, Stock

LEAST_GAIN, MAX_LOSS = 3, 0.01
ALL = 10**6
REGION_FIRST, EVERY_ELEMENT = "region first", "every element"
WAYS = {REGION_FIRST: BEAMS, EVERY_ELEMENT: ((ALL, ALL),)}
TIMED = {150: 12, 500: 2, 1000: 1, 2000: 1}  # elements, and screens of that size


def questions(actions: Sequence[Action], size: int) -> Iterator[tuple[str, Scene, list[int]]]:
    """Sayings that are new to the adapter, though not to the shipped purposes, on screens of this size."""
    random, stock = Random(size), Stock(actions)
    sayings = [(action, saying) for action in actions for saying in action.held_out]
    for action, saying in random.sample(sayings, len(sayings)):
        page = Page(stock, action, random, clutter=2 + size // 22)
        meant, screen = meant_by(action, page), page.screen()
        # The wanted control's own region comes last, so the cut is made before it.
        kept = (*screen.elements[: size - 25], *screen.elements[-25:])
        scene = Scene.of(Screen(screen.size, kept, screen.regions))
        if right := [index for index, item in enumerate(scene.items) if item.element in meant]:
            yield saying, scene, right


def seconds(stages: Stages, words: str, scene: Scene) -> tuple[float, float]:
    """On a new screen and on a seen one."""
    stages.embedder.forget()
    start = time.process_time()
    stages.run(Request(words), scene)
    new = time.process_time() - start
    stages.embedder.forget()
    stages.embedder.vectors([plain(name) for item in scene.items for name in item.names])
    start = time.process_time()
    stages.run(Request(words), scene)
    return new, time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200, help="how many requests top-1 is measured on")
    count, actions, embedder = parser.parse_args().cases, written_actions(), Embedder(BASE, "cpu")

    top, gains = {}, {}
    asked = list(islice(questions(actions, 150), count))
    ways = {way: Stages(embedder, beams=beams) for way, beams in WAYS.items()}
    for way, stages in ways.items():
        hits = sum(
            stages.run(Request(words), scene).scores.argmax() in right for words, scene, right in asked
        )
        top[way] = hits / len(asked)
        print(f"{way}: top-1 {top[way]:.1%} of {len(asked)} at 150 elements", flush=True)

    for size, screens in TIMED.items():
        timed, times = list(islice(questions(actions, size), screens)), {}
        for way, stages in ways.items():
            times[way] = np.mean([seconds(stages, words, scene) for words, scene, _ in timed], axis=0)
            new, seen = times[way]
            print(f"{size} elements, {way}: {seen:.2f} s on a seen screen, {new:.2f} s on a new one")
        new, seen = gains[size] = times[EVERY_ELEMENT] / times[REGION_FIRST]
        print(f"{size} elements: {seen:.1f}x on a seen screen, {new:.1f}x on a new one", flush=True)
    passed = min(gains[150]) >= LEAST_GAIN and round(top[EVERY_ELEMENT] - top[REGION_FIRST], 6) <= MAX_LOSS
    print(f"{LEAST_GAIN}x at 150 elements, with top-1 within a point: {'pass' if passed else 'MISS'}")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
