"""Harvests screens: python -m training.harvest. Runs that are there already are left alone."""

from __future__ import annotations

import argparse
import shutil
import time
from collections import Counter
from pathlib import Path
from random import Random

from training.harvest import records, sandbox, stock, wine
from training.harvest.apps import APPS
from training.harvest.overlay import overlay
from training.harvest.runs import Run

WORK = Path(__file__).parents[1] / "work"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.harvest", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these apps or toolkits")
    parser.add_argument("--out", type=Path, default=WORK / "harvest", help="where the screens go")
    parser.add_argument("--work", type=Path, default=WORK / "harvesting", help="where downloads are kept")
    parser.add_argument("--show", type=Path, metavar="SCREEN", help="only draw a screen's labels on it")
    arguments = parser.parse_args()
    if arguments.show:
        overlay(records.Screen.load(arguments.show)).save("overlay.png")
        print("Wrote overlay.png")
        return
    if unknown := set(arguments.names) - {name for app in APPS for name in (app.name, app.toolkit)}:
        parser.error(f"There is no app or toolkit called {min(unknown)}. See training/harvest/apps.py.")
    _harvest(arguments.names, arguments.out.resolve(), arguments.work.resolve())
    counts = Counter((screen.toolkit, screen.split) for screen in records.screens(arguments.out))
    for (toolkit, split), count in sorted(counts.items()):
        print(f"{toolkit:12}{split:12}{count:6} screens")


def _harvest(names: list[str], out: Path, work: Path) -> None:
    apps = [app for app in APPS if not names or {app.name, app.toolkit} & set(names)]
    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)
    if any(app.toolkit == "web" for app in apps):
        stock.prepare(work / "pages")
    if any(app.toolkit == "wine" for app in apps):
        wine.prepare(work)
    # Every app gets its first run before any gets a second, so that a harvest cut short is still varied.
    turns = [(number, app) for app in apps for number in range(app.runs)]
    Random(0).shuffle(turns)
    turns.sort(key=lambda turn: turn[0] / turn[1].runs)
    for number, app in turns:
        run, started = Run(app, number, out), time.monotonic()
        try:
            run.folder.mkdir(parents=True)  # which claims it, so that several harvests can share the work
        except FileExistsError:
            continue
        fault = "" if sandbox.start(run, out, work) else ", and then it failed"
        if not (count := len(list(run.folder.glob("*.png")))):
            shutil.rmtree(run.folder)
        print(f"{run.folder.name}: {count} screens in {time.monotonic() - started:.0f} s{fault}", flush=True)


if __name__ == "__main__":
    main()
