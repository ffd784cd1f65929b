"""Jobs on an app that changes under them, judged by what it stored.

Prints JSON, and exits 1 if a run is wrong or under 95% of those that can be done are right.
"""

from __future__ import annotations

import argparse
import itertools
import json
import multiprocessing
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.drift.judge import Verdict
from benchmarks.drift.scenarios import KINDS, Scenario, race_of, scenario_of
from benchmarks.drift.station import run_all
from benchmarks.tally import tally

LEAST_RIGHT = 0.95


def _scenarios(options: argparse.Namespace) -> list[Scenario]:
    make = race_of if options.race else scenario_of
    if options.replay:
        return [make(seed) for seed in dict.fromkeys(options.replay)]
    every = map(make, itertools.count(options.seed))
    chosen = (s for s in every if options.only in (None, *(change.kind for change in s.changes)))
    return list(itertools.islice(chosen, options.runs))


def _count(verdicts: Sequence[Verdict]) -> dict[str, int]:
    return tally([(verdict.outcome, verdict.scenario.can_be_done) for verdict in verdicts])


def _figures(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    by_kind = {k: [v for v in verdicts if any(c.kind == k for c in v.scenario.changes)] for k in KINDS}
    wrong = [verdict for verdict in verdicts if verdict.outcome == "wrong"]
    return {
        **_count(verdicts),
        "ended_before_a_change": sum(not verdict.changed for verdict in verdicts),
        "wrong_seeds": sorted(verdict.scenario.seed for verdict in wrong),
        "ms_from_change_to_wrong_input": sorted(round(v.lead * 1000, 1) for v in wrong if v.lead is not None),
        "by_kind": {kind: _count(some) for kind, some in by_kind.items() if some},
    }


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drift", description=__doc__)
    parser.add_argument("--runs", type=_positive, default=312)
    parser.add_argument("--seed", type=int, default=10_000, help="that of the first run")
    parser.add_argument("--desktops", type=_positive, default=3, help="how many runs go on at once")
    parser.add_argument("--replay", type=int, nargs="+", metavar="SEED", help="just these runs")
    parser.add_argument(
        "--pictures", type=Path, metavar="FOLDER", help="for each run's frames, store and report"
    )
    parser.add_argument("--without-recheck", action="store_true", help="passes only if a run is wrong")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", choices=KINDS, metavar="KIND", help=f"one of {', '.join(KINDS)}")
    which.add_argument("--race", action="store_true", help="aim a change at each click, to measure the gap")
    return parser.parse_args()


def main() -> int:
    options, began = _options(), time.monotonic()
    scenarios = _scenarios(options)
    shares = [scenarios[start :: options.desktops] for start in range(min(options.desktops, len(scenarios)))]
    work = partial(run_all, recheck=not options.without_recheck, pictures=options.pictures)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(len(shares), context, max_tasks_per_child=1) as pool:
        figures = _figures([verdict for share in pool.map(work, shares) for verdict in share])
    print(
        json.dumps(
            figures | {"seconds": round(time.monotonic() - began), "load": round(os.getloadavg()[2], 1)}
        )
    )
    if options.race:
        return 0
    if options.without_recheck:
        return not figures["wrong"]
    return bool(figures["wrong"]) or figures["right_of_those"] < LEAST_RIGHT * figures["can_be_done"]


if __name__ == "__main__":
    sys.exit(main())
