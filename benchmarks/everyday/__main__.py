"""Gives everyday requests to `deskhand do --yes` in real apps, and judges what the apps saved or show."""

from __future__ import annotations

import argparse
import json
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from benchmarks.desktop import run_deskhand, screenshot
from benchmarks.everyday.judge import BrokenTaskError, check_start, unasked, unmet
from benchmarks.everyday.stage import Stage, staged
from benchmarks.everyday.tasks import HALVES, Task, load
from deskhand.core.polling import poll
from deskhand_service.background import module_command

NEEDED = 0.65
TIME_LIMIT = 60
# An app may write its files some seconds after the last click.
WRITING_LIMIT = 6
OUTCOMES = ("done", "stopped", "falsely done", "broken")


@dataclass
class Result:
    outcome: str
    seconds: float
    answer: dict[str, Any]
    faults: list[str]


def ask(stage: Stage, task: Task) -> tuple[bool, dict[str, Any]]:
    """Whether Deskhand claims to be done, and what it printed."""
    flags = ["--yes", "--json", *(["--allow-risky"] if task.risky else [])]
    command = module_command("deskhand", "do", task.words, *flags)
    try:
        run = subprocess.run(command, cwd=stage.home, capture_output=True, text=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        # The daemon must not go on with this task in the next one's app.
        run_deskhand(stage.desktop, "stop")
        run_deskhand(stage.desktop, "start")
        return False, {"reason": f"No answer in {TIME_LIMIT} s."}
    return run.returncode == 0, json.loads(run.stdout) if run.stdout else {"reason": run.stderr[-600:]}


def attempt(stage: Stage, task: Task, pictures: Path | None) -> Result:
    with stage.set_for(task):
        before = stage.facts(task)
        check_start(task, before)
        began = time.monotonic()
        claimed, answer = ask(stage, task)
        seconds = time.monotonic() - began
        if pictures:
            screenshot(stage.desktop, pictures / f"{task.id}.png")
        stage.press(task.after)
        if claimed:
            poll(lambda: not unmet(task, before, stage.facts(task)), WRITING_LIMIT, 1)
        after = stage.facts(task)
        faults = unmet(task, before, after) + unasked(task, before, after)
        outcome = "stopped" if not claimed else "falsely done" if faults else "done"
        if pictures and outcome != "done":
            facts = json.dumps({"before": before, "after": after}, indent=1, ensure_ascii=False)
            (pictures / f"{task.id}.json").write_text(facts, encoding="utf-8")
    return Result(outcome, seconds, answer, faults)


def show(task: Task, result: Result, folder: Path) -> None:
    print(f"{result.outcome:12} {result.seconds:5.1f} s  {task.id}: {task.words}", flush=True)
    if result.outcome != "done":
        lines = [result.answer.get("reason", ""), *(result.faults or ["The judge is content."])]
        print("".join(f"    {line}\n" for line in lines), end="", flush=True)
    with (folder / "results.jsonl").open("a", encoding="utf-8") as log:
        print(json.dumps({"id": task.id, "words": task.words, **asdict(result)}), file=log)


def run(tasks: list[Task], folder: Path | None) -> list[Result]:
    """Without a folder, nothing about a single task's result is printed or kept."""
    results = []
    with staged() as stage:
        for task in tasks:
            try:
                result = attempt(stage, task, folder)
            except BrokenTaskError as error:
                result = Result("broken", 0, {}, [str(error)])
            results.append(result)
            if folder:
                show(task, result, folder)
            elif result.outcome == "broken":
                print(f"{task.id} couldn't be set up, so Deskhand wasn't asked.", flush=True)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everyday", description=__doc__)
    parser.add_argument("--half", choices=(*HALVES, "further"), default="open")
    parser.add_argument("--only", nargs="+", metavar="ID", help="open tasks by name, such as 'calc-*'")
    parser.add_argument(
        "--out", type=Path, default=Path("build/everyday"), help="for the open half's failures"
    )
    options = parser.parse_args()
    if options.only and options.half == "sealed":
        parser.error("The sealed half runs whole, or its total would tell which tasks fail. Drop --only.")
    patterns = options.only or ["*"]
    tasks = [task for task in load(options.half) if any(fnmatchcase(task.id, each) for each in patterns)]
    if not tasks:
        parser.error(f"No task has such a name. They are in benchmarks/everyday/{options.half}.toml.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if folder := options.out.resolve() if options.half != "sealed" else None:
        folder.mkdir(parents=True, exist_ok=True)
    results = run(tasks, folder)
    counts = Counter(result.outcome for result in results)
    print(f"{len(results)} {options.half} tasks:", ", ".join(f"{counts[each]} {each}" for each in OUTCOMES))
    if times := [result.seconds for result in results if result.outcome == "done"]:
        print(f"A task that works takes {statistics.median(times):.1f} s at the median.")
    return counts["done"] < NEEDED * len(results) or counts["falsely done"] + counts["broken"] > 0


if __name__ == "__main__":
    sys.exit(main())
