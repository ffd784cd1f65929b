"""The trials. Each is judged by what the app stored."""

from __future__ import annotations

import asyncio
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any, Self

from temporalio.client import Client

from benchmarks.temporal.machine import JOB, POSTED
from benchmarks.temporal.server import Server
from deskhand.core.polling import poll
from deskhand_service.background import module_command

Process = subprocess.Popen[bytes]
ROOT = Path(__file__).parents[2]
STALL_TIMEOUT = 300
ROW_SECONDS = 10


class Site:
    """A folder with the job and its rows, and the processes that work on them."""

    def __init__(self, folder: Path, address: str, rows: int, seconds: float, lease: float = 30) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self._address, self._timing = folder, address, [str(seconds), str(lease)]
        self.invoices = [f"{folder.name}-{number}" for number in range(rows)]
        (folder / "job.yaml").write_text(f"{JOB}# {folder.name} has a task queue of its own\n")
        (folder / "rows.csv").write_text("\n".join(["Invoice", *self.invoices]))
        (folder / POSTED).touch()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def launch(self, home: str, *words: object) -> Process:
        command = [sys.executable, "-m", "benchmarks.temporal.machine", *self._timing, *map(str, words)]
        env = os.environ | {"DESKHAND_HOME": str(self.folder / home), "PYTHONPATH": str(ROOT)}
        with (self.folder / f"{home}.log").open("a") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.PIPE, stderr=log)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def worker(self) -> Process:
        return self.launch("worker", "worker", "--temporal", self._address, "--allow", "job.yaml")

    def crowd(self, workers: int) -> Process:
        return self.launch("worker", "crowd", self._address, workers)

    def starter(self, home: str = "starter") -> Process:
        flags = ["--rows=rows.csv", "--results=out.csv", "--yes", "--resume", "--json"]
        return self.launch(home, "run", "job.yaml", *flags, "--temporal", self._address)

    def run(self, home: str = "starter") -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(self.starter(home).communicate()[0])
        return summary

    def posted(self) -> Counter[str]:
        return Counter(line.split()[0] for line in (self.folder / POSTED).read_text().splitlines())

    def posting_time(self) -> float:
        """Returns the seconds from the first post to the last."""
        times = [float(line.split()[1]) for line in (self.folder / POSTED).read_text().splitlines()]
        return max(times) - min(times)

    def statuses(self) -> dict[str, str]:
        with (self.folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["Invoice"]: row["status"] for row in csv.DictReader(file)}

    def faults(self) -> dict[str, int]:
        """A row is lost if the app lacks it and the results don't call it uncertain."""
        posted, statuses = self.posted(), self.statuses()
        return {
            "lost": sum(not posted[name] and statuses[name] != "uncertain" for name in self.invoices),
            "twice": sum(times > 1 for times in posted.values()),
        }


def kills(folder: Path, rows: int = 200, times: int = 50, seed: int = 0) -> dict[str, Any]:
    """Kills three workers, the starter and the server without warning, spread over the run."""
    random = Random(seed)
    victims = [("worker", "starter", "worker", "server", "worker")[n % 5] for n in range(times)]
    random.shuffle(victims)
    with (
        Server(folder / "server.sqlite") as server,
        Site(folder / "kills", server.address, rows, 1, 8) as site,
    ):
        workers, starter = [site.worker() for _ in range(3)], site.starter()
        for number, victim in enumerate(victims, 1):
            due = number * rows * 0.8 / times
            assert poll(lambda due=due: site.posted().total() >= due, STALL_TIMEOUT, 0.1), "the run stalled"  # type: ignore[misc]
            time.sleep(random.uniform(0, 2))
            if victim == "server":
                server.kill()
                server.start()
            elif victim == "starter":
                starter.kill()
                starter.wait()
                starter = site.starter()
            else:
                workers.pop(random.randrange(3)).kill()
                workers.append(site.worker())
            # One that was just starting when the server died has said so and ended.
            workers = [site.worker() if worker.poll() else worker for worker in workers]
            starter = site.starter() if starter.poll() else starter
        at_last_kill = site.posted().total()
        summary = json.loads(starter.communicate()[0])
        found = {"rows": rows, "kills": dict(Counter(victims)), "posted_at_last_kill": at_last_kill}
        found |= {**site.faults(), "uncertain": len(summary["uncertain"])}

        before = site.posted()
        site.run()
        found["entered_by_second_run"] = (site.posted() - before).total()
        for row in summary["uncertain"]:  # as a person would, after a look at the app
            site.launch(
                "starter", "history", "settle", row["id"], "--done" if before[row["label"]] else "--redo"
            ).wait()
        site.run()
        return found | {
            "exactly_once_after_settling": sum(site.posted()[name] == 1 for name in site.invoices)
        }


def histories(folder: Path, rows: int = 100_000) -> dict[str, Any]:
    """Finds the longest history of a large run. Temporal warns at 10,240 events or 10 MB."""

    async def measure(address: str) -> dict[str, int]:
        client = await Client.connect(address)
        found = [
            (execution.history_length, execution.raw_info.history_size_bytes)
            async for execution in client.list_workflows()
        ]
        events, sizes = zip(*found, strict=True)
        return {"workflows": len(found), "most_events": max(events), "most_bytes": max(sizes)}

    with Server(folder / "server.sqlite") as server, Site(folder / "large", server.address, rows, 0) as site:
        site.crowd(20)
        began, summary = time.monotonic(), site.run()
        found = {"rows": summary["rows"], **site.faults(), "seconds": round(time.monotonic() - began)}
        return found | asyncio.run(measure(server.address))


def throughput(folder: Path) -> dict[str, Any]:
    """Counts the rows a minute of workers that wait 10 s for each, from the first row's start."""
    found = {}
    with Server() as server:
        for workers in (1, 5, 10, 25, 50):
            with Site(folder / f"with-{workers}", server.address, workers * 5, ROW_SECONDS / 2) as site:
                site.crowd(workers)
                site.run()
                pace = 60 * len(site.invoices) / (site.posting_time() + ROW_SECONDS)
                found[f"{workers} workers"] = {"rows_a_minute": round(pace, 1), **site.faults()}
    return found


def desktops(folder: Path) -> dict[str, Any]:
    """Runs the invoice example twice on two real workers, with the real app on their private displays."""
    work = Path(shutil.copytree(ROOT / "assets/examples", folder / "examples"))
    with (work / "invoices.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with Server() as server, ExitStack() as cleanup:

        def launch(home: str, *words: str) -> Process:
            command = module_command("deskhand", *words, "--temporal", server.address)
            env = os.environ | {"DESKHAND_HOME": str(folder / home)}
            process = cleanup.enter_context(subprocess.Popen(command, cwd=work, env=env, stdout=2))
            cleanup.callback(process.terminate)
            return process

        for name in "first", "second":
            launch(name, "worker", "--allow=enter-invoices.yaml", "--virtual")
        run = ("run", "enter-invoices.yaml", "--rows=invoices.csv", "--results=out.csv", "--yes")
        codes = [launch("starter", *run, *more).wait() for more in ([], ["--again"])]
    posted = [json.loads(line) for line in (work / "posted.jsonl").read_text("utf-8").splitlines()]
    exact = sum(sum(row.items() <= form.items() for form in posted) == 2 for row in rows)
    return {"rows": len(rows), "exit_codes": codes, "posted": len(posted), "exact_in_both_runs": exact}
