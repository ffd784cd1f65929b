"""Records one row in each app, runs the job unedited on all ten, and judges by what the app saved.

Prints a line of JSON for each app, and exits 1 unless every row was saved exactly once.
"""

from __future__ import annotations

import argparse
import csv
import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.desktop import pixels_only_desktop, run_deskhand, running_daemon, screenshot
from benchmarks.recording.apps import APPS, App, Keys
from deskhand.core.polling import poll
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_service.background import module_command

# These zones are 26 hours apart, so the app's today differs between the recording and the run.
FIRST_DAY, SECOND_DAY = "WEST+12", "EAST-14"
WITHOUT_NETWORK = ("unshare", "--map-current-user", "--net")


def xdotool(desktop: VirtualDesktop, *arguments: object) -> bool:
    command, env = ["xdotool", *map(str, arguments)], desktop.env | {"LC_ALL": "C.UTF-8"}
    return not subprocess.run(command, env=env, capture_output=True).returncode


@contextmanager
def opened(desktop: VirtualDesktop, app: App, home: Path, zone: str, pause: float) -> Iterator[None]:
    env = {name: value for name, value in desktop.env.items() if not name.endswith("_HOME")}
    env |= {"HOME": str(home), "TZ": zone, "LC_ALL": "C.UTF-8"} | app.env
    process = desktop.launch([*WITHOUT_NETWORK, *(a.replace("~", str(home)) for a in app.command)], env=env)
    try:
        if not poll(lambda: xdotool(desktop, "search", "--onlyvisible", "--class", app.command[0]), 60, 0.5):
            raise SystemExit(f"{app.command[0]} didn't start. Run: scripts/system-packages bench")
        time.sleep(3 * pause)
        yield
        time.sleep(pause)
    finally:
        desktop.end(process)


def record(desktop: VirtualDesktop, app: App, job: Path, rows: Path, pause: float) -> str:
    """Plays the person with xdotool, which knows nothing of Deskhand. Returns what `record` said."""
    command = module_command("deskhand", "record", str(job), "--rows", str(rows))
    recording = desktop.launch(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert recording.stdout is not None
    while (line := recording.stdout.readline()) and b"Recording." not in line:
        pass
    for step in [*app.demonstration, Keys("ctrl+alt+x")]:
        time.sleep(pause)
        if isinstance(step, Keys):
            xdotool(desktop, "key", step.chord)
        elif isinstance(step, str):
            xdotool(desktop, "type", "--delay", 120, step)
        else:
            xdotool(desktop, "mousemove", *step, "sleep", 0.3, "click", 1)
    return recording.communicate()[0].decode()


def trial(app: App, count: int, pause: float, keep: Path | None) -> dict[str, Any]:
    wanted = app.rows[:count]
    with pixels_only_desktop() as (desktop, folder), running_daemon(desktop):
        home, job, rows = folder / "person", folder / "job.yaml", folder / "rows.csv"
        home.mkdir()
        for name, content in app.files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(content, "utf-8")
        with rows.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([app.columns, *wanted])
        with opened(desktop, app, home, FIRST_DAY, pause):
            said = record(desktop, app, job, rows, pause)
        demonstrated = app.saved(home) == wanted[:1]
        with opened(desktop, app, home, SECOND_DAY, pause):
            run = run_deskhand(desktop, "run", job, "--rows", rows, "--yes", *app.flags)
            screenshot(desktop, folder / "end.png")
        (folder / "said.txt").write_text(said + run.stdout + run.stderr, "utf-8")
        saved = Counter(app.saved(home))
        if keep:
            shutil.copytree(folder, keep, ignore=shutil.ignore_patterns("run"), dirs_exist_ok=True)
    return {
        "toolkit": app.toolkit,
        "demonstrated": demonstrated,
        "exit": run.returncode,
        "others": len(wanted) - 1,
        "exact": sum(row in saved for row in wanted[1:]),
        "repeated": sum(saved.values()) - len(saved),
        "wrong": [row for row in saved if row not in wanted],
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recording", description=__doc__)
    parser.add_argument("--app", action="append", choices=APPS, help="Only this one.")
    parser.add_argument("--rows", type=int, default=10, help="Only the first so many.")
    parser.add_argument("--pause", type=float, default=1.5, help="The person's seconds between steps.")
    parser.add_argument("--keep", type=Path, help="A folder for the jobs, reports and apps' files.")
    options, held = parser.parse_args(), True
    for name in options.app or APPS:
        found = trial(APPS[name], options.rows, options.pause, options.keep and options.keep / name)
        print(json.dumps({"app": name, **found}, ensure_ascii=False), flush=True)
        held &= found["demonstrated"] and found["exact"] == found["others"]
        held &= not (found["exit"] or found["repeated"] or found["wrong"])
    return int(not held)


if __name__ == "__main__":
    sys.exit(main())
