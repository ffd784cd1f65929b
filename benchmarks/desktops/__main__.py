"""Runs every scenario on every desktop, and prints the table. Exits 0 only if all that can run here hold."""

from __future__ import annotations

import argparse
import importlib
import json
import pkgutil
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from benchmarks.desktops import entries
from benchmarks.desktops.desktop import CACHE, REPOSITORY, Desktop
from benchmarks.desktops.person import Person, ScenarioError
from benchmarks.desktops.scenarios import SCENARIOS

Outcomes = dict[str, tuple[str, str]]
"""For each scenario: passed, FAILED or not run, and why."""


def desktops() -> dict[str, type[Desktop]]:
    names = (f"{entries.__name__}.{module.name}" for module in pkgutil.iter_modules(entries.__path__))
    return {kind.name: kind for name in names for kind in importlib.import_module(name).DESKTOPS}


def play(desktop: Desktop, names: list[str]) -> None:
    """Runs the scenarios, and writes down each outcome as soon as it is known."""
    (desktop.folder / "home").mkdir(exist_ok=True)
    (desktop.folder / "home/settings.toml").write_text(desktop.settings)
    outcomes: Outcomes = {}
    with desktop.cleanup:
        desktop.start()
        person = Person(desktop)
        desktop.cleanup.callback(person.run, "stop")
        person.run("start")
        for name in names:
            began, person.folder = time.monotonic(), desktop.folder / name
            person.folder.mkdir()
            try:
                SCENARIOS[name](person)
                outcomes[name] = "passed", ""
            except (ScenarioError, subprocess.SubprocessError, OSError, ValueError, LookupError) as error:
                outcomes[name] = "FAILED", str(error)
                person.begin("cancel").wait()
            seconds = time.monotonic() - began
            print(f"{desktop.name}, {name} ({seconds:.0f} s):", *outcomes[name], file=sys.stderr, flush=True)
            (desktop.folder / "outcomes.json").write_text(json.dumps(outcomes))


def run_on(kind: type[Desktop], names: list[str]) -> Outcomes:
    """Plays in a process of its own. What that doesn't report has failed."""
    reasons = {name: reason for name in names if (reason := kind.not_run.get(name) or kind.not_run.get("*"))}
    outcomes: Outcomes = {name: ("not run", reason) for name, reason in reasons.items()}
    if wanted := [name for name in names if name not in reasons]:
        folder = CACHE / "runs" / kind.name.lower().replace(" ", "-")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        outcomes |= dict.fromkeys(wanted, ("FAILED", "The desktop or the daemon didn't start, or ended."))
        inside = [sys.executable, "-m", "benchmarks.desktops", kind.name, "--inside", str(folder), "--only"]
        try:
            subprocess.run([*kind.prepare(folder), *inside, *wanted], cwd=REPOSITORY, stdout=sys.stderr)
            outcomes |= json.loads((folder / "outcomes.json").read_text())
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{kind.name}: {error}", file=sys.stderr)
    return outcomes


def table(results: Mapping[str, Outcomes], names: list[str]) -> str:
    rows = [["Desktop", *names], ["---"] * (len(names) + 1)]
    rows += [[desktop, *(outcomes[name][0] for name in names)] for desktop, outcomes in results.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    notes: dict[tuple[str, str, str], list[str]] = {}
    for desktop, outcomes in results.items():
        for name, (verdict, why) in outcomes.items():
            if why:
                notes.setdefault((desktop, verdict, why), []).append(name)
    lines += [
        "",
        *(f"- {d}, {', '.join(each)}: {verdict}. {why}" for (d, verdict, why), each in notes.items()),
    ]
    return "\n".join(lines)


def main() -> int:
    known = desktops()
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"Logs and pictures stay in {CACHE / 'runs'}."
    )
    parser.add_argument(
        "desktops", nargs="*", metavar="DESKTOP", help=f"of {', '.join(known)}; all by default"
    )
    parser.add_argument(
        "--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS), help="these scenarios"
    )
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.desktops) - set(known):
        parser.error(f"there is no desktop called {min(unknown)}; choose from {', '.join(known)}")
    if options.inside:
        play(known[options.desktops[0]](options.inside), options.only)
        return 0
    results = {name: run_on(known[name], options.only) for name in options.desktops or known}
    print(table(results, options.only))
    return int(any(verdict == "FAILED" for each in results.values() for verdict, _ in each.values()))


if __name__ == "__main__":
    sys.exit(main())
