"""Gives each episode's own instruction to `deskhand do --yes`, and lets the page judge."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

from benchmarks.desktop import chromium, pixels_only_desktop, run_deskhand, running_daemon, screenshot
from benchmarks.miniwob.suite import Suite

TASKS = (
    *("click-button", "click-link", "click-checkboxes", "click-option", "click-tab", "click-dialog"),
    *("click-collapsible", "choose-list", "enter-text", "focus-text", "login-user", "search-engine"),
)
# These came later, and guided less of the work.
OTHERS = (
    *(
        "click-button-sequence",
        "click-checkboxes-large",
        "click-checkboxes-soft",
        "click-checkboxes-transfer",
    ),
    *("click-menu", "click-scroll-list", "click-test", "click-test-2", "click-widget", "enter-date"),
    *("enter-text-dynamic", "enter-time", "login-user-popup", "multi-layouts", "multi-orderings"),
    *("use-autocomplete", "use-slider", "use-spinner"),
)
NEEDED = 0.85


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miniwob", description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--others", action="store_true", help="18 further tasks")
    parser.add_argument("--seeds", type=int, default=10, help="episodes of each task")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="the browser's device scale")
    parser.add_argument("--with-toolbar", action="store_true", help="show the browser's tabs and address bar")
    parser.add_argument("--pictures", type=Path, help="a folder for the last screen of each failure")
    options = parser.parse_args()
    suite, wins, seconds = Suite(), [], []
    with pixels_only_desktop((1024, 768)) as (desktop, folder), running_daemon(desktop):
        address = suite.address if options.with_toolbar else f"--app={suite.address}"
        desktop.launch([*chromium(folder), f"--force-device-scale-factor={options.scale}", address])
        for task in OTHERS if options.others else options.tasks:
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                words, began = suite.begin(task, seed), time.monotonic()
                outcome = json.loads(run_deskhand(desktop, "do", words, "--yes", "--json").stdout)
                seconds.append(time.monotonic() - began)
                reward = suite.reward()
                wins.append(reward == 1)
                if reward != 1:
                    print(f"  {task} {seed}, reward {reward}: {words}", file=sys.stderr)
                    print(f"    {outcome['status']}: {outcome['reason']}", file=sys.stderr)
                    if options.pictures:
                        screenshot(desktop, options.pictures / f"{task}-{seed}.png")
            typical = statistics.median(seconds[-options.seeds :])
            won = sum(wins[-options.seeds :])
            print(f"{task:26} {won:3} of {options.seeds}  {typical:5.1f} s", flush=True)
    print(f"{'all':26} {sum(wins):3} of {len(wins)}  {statistics.mean(wins):.1%}")
    return statistics.mean(wins) < NEEDED and not options.others


if __name__ == "__main__":
    sys.exit(main())
