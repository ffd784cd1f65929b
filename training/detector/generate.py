"""Writes labelled pages: `python -m training.detector.generate SOURCE COUNT FOLDER [SEED]`."""

from __future__ import annotations

import importlib
import sys
from itertools import islice
from pathlib import Path
from random import Random

from PySide6.QtWidgets import QApplication

from training.detector.surroundings import on_desktop


def generate(source: str, count: int, folder: Path, seed: int = 0) -> None:
    application = QApplication(["generate", "-platform", "offscreen"])  # Qt draws the icons of every source
    rng = Random(f"{source} {seed}")
    folder.mkdir(parents=True, exist_ok=True)
    pages = importlib.import_module(f"training.detector.{source}").render(rng)
    previous = None
    for index, page in enumerate(islice(pages, count)):
        is_framed = source != "office" and rng.random() < 0.35
        framed = on_desktop(rng, page, rng.choice([previous, None])) if is_framed else page
        framed.save(folder / f"{source}-{seed}-{index}")
        previous = page
    pages.close()
    application.shutdown()


if __name__ == "__main__":
    generate(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]), *map(int, sys.argv[4:]))
