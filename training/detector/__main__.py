"""Rebuilds assets/detector.safetensors: `python -m training.detector [--minutes N] [--afresh]`."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from deskhand_parsers.detect.network import WEIGHTS

PAGES = {"drawn": 2200, "office": 1500, "qt": 800, "tk": 600, "gtk": 400, "web": 240}
ROOT = Path(__file__).parents[2]
WORK = ROOT / "training" / "work"
_KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**30))
"""glibc would hand each step's tensors back to the system, which takes a quarter of the time."""


def _run(step: str, *arguments: object) -> None:
    """Each in a process of its own, since Qt, Tk and torch all expect to own one."""
    command = [sys.executable, "-m", f"training.detector.{step}", *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | _KEEP_MEMORY)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--minutes", type=float, default=35, help="how long to train")
    options.add_argument("--afresh", action="store_true", help="don't start from the shipped weights")
    options.add_argument("--harvest", type=Path, default=WORK / "harvest", help="where its screens are kept")
    chosen = options.parse_args()
    subprocess.run([ROOT / "scripts/system-packages", "train"], check=True)
    for source, count in PAGES.items():
        print(f"Making {count} {source} pages", flush=True)
        _run("generate", source, count, WORK / "pages")
    subprocess.run([sys.executable, "-m", "training.harvest", "--out", chosen.harvest], check=True)
    _run("harvested", chosen.harvest, WORK / "pages")
    _run("train", WORK / "pages", WORK / WEIGHTS.name, chosen.minutes, *([] if chosen.afresh else [WEIGHTS]))
    (WORK / WEIGHTS.name).replace(WEIGHTS)
    subprocess.run([sys.executable, "-m", "training.export", "detector"], check=True)


if __name__ == "__main__":
    main()
