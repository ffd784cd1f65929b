"""Measures the whole ranker on held-out apps, with the predictor and without."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from deskhand.core.settings import EMBEDDER
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.screen import Element, Screen
from training.icons.harvested import app_screens, plain
from training.predictor.clicks import TAGS, tag_of


def right_first(harvest: Path) -> tuple[int, float, float]:
    """Asks for each control by a tooltip that isn't its name. Gives the count, and top-1 off and on."""
    ranker, answers = Ranker("cpu", EMBEDDER, predictor=True), dict[tuple[str, str], list[bool]]()
    for screen in app_screens(harvest, "validation"):
        nodes = [node for node in screen.nodes if node.role in TAGS and node.name]
        asked = {(screen.app, plain(node.description)): node.name for node in nodes}
        asked = {key: name for key, name in asked.items() if key[1] not in ("", plain(name))}
        if not asked.keys() - answers.keys():
            continue
        image = screen.image()
        shown = Screen(image.shape[1::-1], tuple(Element(tag_of(n, screen), n.box, n.name) for n in nodes))
        for key in asked.keys() - answers.keys():
            rankings = [ranker.locate(key[1], shown, image=each) for each in (None, image)]
            answers[key] = [ranking.candidates[0].element.name == asked[key] for ranking in rankings]
    without, with_it = np.mean(list(answers.values()), axis=0)
    return len(answers), float(without), float(with_it)
