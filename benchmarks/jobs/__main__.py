"""Jobs at full size, judged by what the app stored. Prints JSON, and exits 1 if a promise is broken."""

from __future__ import annotations

import argparse
import json
import shutil
import sys
import time
from pathlib import Path

from benchmarks.desktop import pixels_only_desktop
from benchmarks.jobs import scale, trials
from benchmarks.jobs.trial import Trial

FULL_SIZES = {"awkward": 200, "remote": 20, "kills": 20, "append": 10, "scale": 100_000}
MAX_GROWTH = 11


def _on_screen(options: argparse.Namespace, size: int) -> bool:
    with pixels_only_desktop() as (desktop, folder):
        trial = Trial(desktop, folder, options.delay if options.trial == "remote" else None)
        began = time.monotonic()
        try:
            if options.trial == "kills":
                figures = trials.kill_and_resume(trial, size, options.seed)
                held = figures["kills"] == size and figures["most_uncertain_a_kill"] <= 1
                held &= not figures["lost_silently"]
            elif options.trial == "append":
                figures = trials.sort_and_append(trial, size, size, options.seed)
                held = figures["entered_later"] == size
            else:
                figures = trials.enter(trial, size, options.seed)
                held = figures["reported_done"] == size
        finally:
            if options.keep:
                shutil.copytree(
                    folder, options.keep, ignore=shutil.ignore_patterns("run"), dirs_exist_ok=True
                )
    print(json.dumps({"trial": options.trial, **figures, "seconds": round(time.monotonic() - began)}))
    return held and figures["exact"] == figures["rows"] and not figures["repeated"] + figures["wrong"]


def _at_scale(size: int, seed: int) -> bool:
    small, large = scale.measure(size // 10, seed), scale.measure(size, seed)
    growth = {name: round(large[name] / small[name], 1) for name in small}
    print(json.dumps(small), json.dumps(large), json.dumps({"growth": growth}), sep="\n")
    return max(growth.values()) <= MAX_GROWTH and large["results"] == size


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.jobs", description=__doc__)
    parser.add_argument("trial", choices=FULL_SIZES)
    parser.add_argument("--size", type=int, help=f"rows, or kills; by default {FULL_SIZES}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--delay", type=float, default=0.1, help="seconds added each way to the VNC link")
    parser.add_argument("--keep", type=Path, help="a folder for the reports and what the app stored")
    options = parser.parse_args()
    size = options.size or FULL_SIZES[options.trial]
    return not (_at_scale(size, options.seed) if options.trial == "scale" else _on_screen(options, size))


if __name__ == "__main__":
    sys.exit(main())
