"""The harvest's clicks, with the screens before and after each as latents."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np

from deskhand.ranking.predictor import Floats, Latent, conditions, encode, pooled
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels, Tag
from training.harvest.records import Node, Screen, Split, screens
from training.icons.harvested import plain

RIVALS = 7
TAGS: dict[str, Tag] = {
    "button": "button", "link": "a", "input": "input", "textarea": "textarea", "select": "select",
    "checkbox": "checkbox", "radio": "radio", "switch": "checkbox", "tab": "tab", "menuitem": "menuitem",
    "item": "td", "cell": "td", "column_header": "td", "expander": "icon",
}  # fmt: skip


@dataclass(frozen=True)
class Click:
    app: str
    words: str
    """The control's name. Empty where it has none."""
    before: Latent
    after: Latent
    conditions: Floats
    effect: Floats
    """The pooled change."""
    others: list[Latent]
    """The run's other screens, nearest first in the walk. None is the same as `before` or `after`."""
    controls: list[tuple[Box, Floats]]
    """The box and conditions of the clicked control, and then of some others of its screen."""
    size: tuple[int, int]


def tag_of(node: Node, screen: Screen) -> Tag:
    """As the parser would tag it."""
    captioned = any(n.role == "text" and node.box.holds(n.box.centre) for n in screen.nodes)
    return "icon" if node.role == "button" and not captioned else TAGS.get(node.role, "text")


def clicks(harvest: Path, split: Split) -> Iterator[Click]:
    for _, run in groupby(screens(harvest, split), lambda screen: screen.path.parent):
        yield from of_run({screen.path.stem: screen for screen in run})


def of_run(run: dict[str, Screen]) -> Iterator[Click]:
    if not any(screen.click for screen in run.values()):
        return
    picture = lru_cache(None)(lambda name: run[name].image())
    latents = {name: encode(picture(name)) for name in run}
    for name, screen in run.items():
        if not screen.click or screen.click.before not in run:
            continue
        image: Pixels = picture(screen.click.before)
        earlier, before, after = run[screen.click.before], latents[screen.click.before], latents[name]
        node, size = earlier.nodes[screen.click.node], (image.shape[1], image.shape[0])
        nearest = (latents[other] for other in sorted(run, key=lambda other: abs(int(other) - int(name))))
        others = [
            each for each in nearest if not any(np.allclose(each, z, atol=1e-3) for z in (before, after))
        ]
        rivals = [n for n in earlier.nodes if n.role in TAGS and n is not node and not n.disabled]
        shown = [node, *Random(name).sample(rivals, min(RIVALS, len(rivals)))]
        yield Click(
            screen.app,
            plain(node.name or node.description) if screen.click.button == "left" else "",
            before,
            after,
            conditions(image, before, tag_of(node, earlier), node.box, screen.click.button),
            pooled(after - before, node.box, size),
            others,
            [(n.box, conditions(image, before, tag_of(n, earlier), n.box)) for n in shown],
            size,
        )
