"""Fits the judge of what is disabled to the shipped detector: `python -m training.detector.fading PAGES`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from deskhand_parsers.detect.detector import Detector
from deskhand_parsers.detect.grid import FRAME_KINDS, TOGGLE_KINDS, Detection, Floats
from deskhand_parsers.detect.network import FADING
from deskhand_parsers.layout.fading import evidence
from training.detector.page import UNSURE, UNSURE_FRAME, Mark, Page, load_image, load_marks

PAGES = {"apps": 500, "sites": 60, "gtk": 220, "qt": 160, "tk": 50, "drawn": 130, "office": 30}
"""How many of each source are looked at."""
FRAMES = ("button", "input", "textarea", "select", *TOGGLE_KINDS)
REAL_WEIGHT, WORDS_WEIGHT = 4, 0.25
"""Of a real app's things, and of plain words, whose state seldom matters."""
HIDDEN, STEPS, BATCH = 32, 12000, 512
FALSE_ALARMS = 0.002
"""The share of real apps' enabled controls that may pass for disabled, which stops a job."""


def examples(folder: Path) -> Iterator[tuple[Floats, bool, bool, bool]]:
    """Each thing's evidence, and whether it is disabled, of a real app, and plain words."""
    detector = Detector("cpu")
    for source, count in PAGES.items():
        paths = sorted(folder.glob(f"{source}-*.json"))
        for path in paths[:: max(1, len(paths) // count)][:count]:
            page = Page(load_image(path), load_marks(path))
            marks = [mark for mark in page.marks if mark.kind not in (UNSURE, UNSURE_FRAME)]
            found = detector.detect(page.image, page.box, ())
            frames = [frame for frame in found.frames if frame.kind in FRAMES]
            if not (things := found.ink + frames):
                continue
            for thing, row in zip(things, evidence(page.image, found.ink, frames), strict=True):
                if (mark := _mark_of(thing, marks)) and not mark.repeated:
                    yield row, mark.disabled, source == "apps", thing.kind in ("text", "td", "a", "hint")


def _mark_of(thing: Detection, marks: list[Mark]) -> Mark | None:
    is_frame = thing.kind in FRAME_KINDS
    return next(
        (m for m in marks if m.box.iou(thing.box) > 0.5 and (m.kind in FRAME_KINDS) == is_frame), None
    )


def fit(rows: Any, disabled: Any, real: Any, plain: Any) -> list[Floats]:
    """The two layers' weights and biases."""
    torch.manual_seed(0)
    first, last = torch.nn.Linear(rows.shape[1], HIDDEN), torch.nn.Linear(HIDDEN, 1)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), last, torch.nn.Flatten(0))
    adam = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    odds = torch.where(real, REAL_WEIGHT, 1) * torch.where(plain, WORDS_WEIGHT, 1)
    for step, batch in enumerate(torch.multinomial(odds, STEPS * BATCH, replacement=True).split(BATCH)):
        adam.param_groups[0]["lr"] = 0.01 * (1 - step / STEPS)
        adam.zero_grad()
        functional.binary_cross_entropy_with_logits(network(rows[batch]), disabled[batch].float()).backward()
        adam.step()
    with torch.no_grad():
        last.bias -= network(rows[real & ~plain & ~disabled]).quantile(1 - FALSE_ALARMS)
    return [layer.detach().numpy() for layer in (first.weight.T, first.bias, last.weight[0], last.bias)]


if __name__ == "__main__":
    columns = zip(*examples(Path(sys.argv[1])), strict=True)
    np.savez(FADING, *fit(*(torch.from_numpy(np.array(column)) for column in columns)))
