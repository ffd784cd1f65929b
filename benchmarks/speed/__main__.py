"""Speed and memory on a private desktop with real apps. Prints a table, and exits 1 if a target is missed."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from benchmarks.speed import cuda, plot, prompt, resident, rows, sizes
from benchmarks.speed.figures import HEADING, Figure
from benchmarks.speed.scenes import SCENES, own_desktop, showing
from benchmarks.speed.steps import Steps, eyes_of
from deskhand.core.errors import DeskhandError
from deskhand.core.settings import ModelSettings
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.engine.view import Snapshot
from deskhand.server.models import Models

PARTS = ("steps", "prompt", "4k", "row", "command", "idle", "memory", "cuda")
PLOT = Path(__file__).parents[2] / "docs/figures.png"


def _parts(desktop: VirtualDesktop, rounds: int, steps: int) -> dict[str, Callable[[], list[Figure]]]:
    @cache
    def beside_baseline() -> Steps:
        return Steps(desktop, rounds)

    @cache
    def frames() -> list[tuple[Snapshot, str]]:
        taken = []
        with eyes_of(Models(ModelSettings(device="cpu"))) as reader:
            for scene in SCENES.values():
                with showing(scene, desktop):
                    taken.append((reader.snapshot(), scene.first.by_name))
        return taken

    return {
        "steps": lambda: beside_baseline().measure(),
        "prompt": lambda: prompt.measure(desktop, beside_baseline()),
        "4k": lambda: sizes.measure([snapshot.frame.image for snapshot, _ in frames()]),
        "row": lambda: rows.measure(desktop),
        "command": lambda: resident.one_command(desktop),
        "idle": lambda: resident.idle(desktop),
        "memory": lambda: resident.memory(desktop, steps),
        "cuda": lambda: cuda.measure(frames),
    }


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=_count, default=1, help="how often each scene's steps are timed")
    parser.add_argument("--steps", type=_count, default=2000, help="over how many steps memory is watched")
    parser.add_argument("--plot", type=Path, default=PLOT, help="redrawn when steps and prompt both run")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}; give any of {', '.join(PARTS)}")
    chosen, figures = [part for part in PARTS if part in (options.parts or PARTS)], []
    try:
        with own_desktop() as desktop:
            parts = _parts(desktop, options.rounds, options.steps)
            for part in chosen:
                try:
                    figures += parts[part]()
                except DeskhandError as error:  # the other parts still count
                    figures.append(Figure(part, None, "", detail=str(error), failed=True))
    except DeskhandError as error:
        sys.exit(str(error))
    print("", HEADING, *(figure.row for figure in figures), sep="\n")
    if {"steps", "prompt"} <= set(chosen) and not any(figure.failed for figure in figures):
        plot.draw(figures, options.plot)
    return int(any(figure.verdict in ("MISS", "FAILED") for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
