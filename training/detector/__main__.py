"""Rebuilds assets/detector.safetensors: `python -m training.detector [--minutes N]`."""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path

from deskhand_parsers.detect.network import WEIGHTS

PAGES = {"drawn": 1700, "gtk": 1500, "tk": 900, "web": 450, "qt": 550}
ROOT = Path(__file__).parents[2]
WORK = ROOT / "training" / "work"


def _run(step: str, *arguments: object) -> None:
    """Each in a process of its own, since Qt, Tk and torch all expect to own one."""
    subprocess.run([sys.executable, "-m", f"training.detector.{step}", *map(str, arguments)], check=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--minutes", type=float, default=80, help="how long to train")
    minutes = options.parse_args().minutes
    subprocess.run([ROOT / "scripts/system-packages", "train"], check=True)
    for source, count in PAGES.items():
        print(f"Making {count} {source} pages", flush=True)
        _run("generate", source, count, WORK / "pages")
    _run("train", WORK / "pages", WORK / WEIGHTS.name, minutes)
    (WORK / WEIGHTS.name).replace(WEIGHTS)
    subprocess.run([sys.executable, "-m", "training.export", "detector"], check=True)


if __name__ == "__main__":
    main()
