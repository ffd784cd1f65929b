"""How long a row of the example job takes, with all of its checks."""

from __future__ import annotations

import csv
import shutil
import subprocess
import tempfile
import time
from itertools import cycle, pairwise
from pathlib import Path
from statistics import median

import psutil

import deskhand_assets
from benchmarks.speed.figures import Figure
from deskhand.core.errors import DeskhandError
from deskhand.core.polling import tries
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_service.background import module_command

ROWS = 9
TIME_LIMIT = 300


def measure(desktop: VirtualDesktop) -> list[Figure]:
    """Times the gaps between the postings that the example's app writes down."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(Path(deskhand_assets.__file__).with_name("examples"), f"{name}/job"))
        _write_rows(folder / "invoices.csv")
        (posted := folder / "posted.jsonl").touch()
        command = module_command("deskhand", "run", "enter-invoices.yaml", "--rows", "invoices.csv", "--yes")
        job = subprocess.Popen(command, cwd=folder, env=desktop.env, stdout=subprocess.DEVNULL)
        times: list[float] = []
        started: set[psutil.Process] = set()
        for _ in tries(TIME_LIMIT, 0.05):
            if job.poll() is not None:
                break
            if len(posted.read_bytes().splitlines()) > len(times):
                times.append(time.perf_counter())
                started.update(psutil.Process(job.pid).children())
        job.kill()
        for process in filter(psutil.Process.is_running, started):  # the job leaves its app open
            process.kill()
    if job.wait() or len(times) != ROWS:
        raise DeskhandError(f"The example job posted {len(times)} of {ROWS} rows.")
    seconds = median(later - earlier for earlier, later in pairwise(times))
    return [Figure("A row of the example job", seconds, " s", most=2.5, detail=f"the median of {ROWS - 1}")]


def _write_rows(path: Path) -> None:
    """Repeats the example's rows, each under a number of its own."""
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    with path.open("w", encoding="utf-8", newline="") as file:
        numbered = ([f"{4100 + 7 * n}", *row[1:]] for n, row in zip(range(ROWS), cycle(rows), strict=False))
        csv.writer(file).writerows([header, *numbered])
