"""Rebuilds the detector's files in assets/: `python -m training.detector`."""

from __future__ import annotations

import argparse
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

from deskhand_parsers.detect.network import WEIGHTS

PAGES = {"drawn": 2200, "office": 1000, "qt": 600, "tk": 350, "gtk": 330, "web": 120}
ROOT = Path(__file__).parents[2]
_KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**30))
"""glibc would hand each step's tensors back to the system, which takes a quarter of the time."""


def _run(module: str, *arguments: object) -> None:
    """Each in a process of its own, since Qt, Tk and torch all expect to own one."""
    command = [sys.executable, "-m", f"training.{module}", *map(str, arguments)]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | _KEEP_MEMORY)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.detector", description=__doc__)
    parser.add_argument("names", nargs="*", help="harvest only these apps or toolkits")
    parser.add_argument("--steps", type=int, default=4000, help="how long to train")
    parser.add_argument("--pages", type=float, default=1, help="the share of the usual pages to generate")
    parser.add_argument("--afresh", action="store_true", help="don't start from the shipped weights")
    parser.add_argument("--work", type=Path, default=ROOT / "training/work", help="where the data is kept")
    options = parser.parse_args()
    if options.steps < 1 or options.pages <= 0:
        parser.error("--steps and --pages must be above 0")
    work = options.work.resolve()
    pages, harvest, checkpoint = work / "pages", work / "harvest", work / WEIGHTS.name
    subprocess.run([ROOT / "scripts/system-packages", "train"], check=True)
    _run("harvest", *options.names, "--out", harvest, "--work", work / "harvesting")
    _run("detector.harvested", harvest, pages)
    for source, usual in PAGES.items():
        print(f"Making {(count := math.ceil(usual * options.pages))} {source} pages", flush=True)
        _run("detector.generate", source, count, pages)
    _run("detector.train", pages, checkpoint, options.steps, *([] if options.afresh else [WEIGHTS]))
    shutil.copyfile(checkpoint, WEIGHTS)
    _run("export", "detector")
    _run("detector.fading", pages)


if __name__ == "__main__":
    main()
