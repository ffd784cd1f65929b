"""The example invoice job against the example app, judged by the file that the app writes."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from benchmarks.desktop import run_deskhand
from benchmarks.jobs.awkward import Row, write_rows
from benchmarks.jobs.remote import open_remote
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_service.background import module_command

EXAMPLES = Path(str(files("deskhand_assets") / "examples"))
APP_TIMEOUT = 30


class Trial:
    def __init__(self, desktop: VirtualDesktop, folder: Path, delay: float | None = None) -> None:
        """With a `delay`, the app is behind a VNC link that adds as many seconds each way."""
        self.desktop, self.folder = desktop, folder
        self.job, self._rows = folder / "enter-invoices.yaml", folder / "rows.csv"
        self._store = folder / "posted.jsonl"
        shutil.copy(EXAMPLES / self.job.name, self.job)
        self._store.touch()
        env = desktop.env
        if delay is not None:
            env = open_remote(desktop, "Ledger", delay)
            self.add_to_job(f"settle: {2 * delay + 0.1:.2f}\nkey_delay: 0.02")
        self.app = desktop.launch([sys.executable, str(EXAMPLES / "ledger.py"), str(self._store)], env=env)
        for display in (env, desktop.env):  # or the job's setup would start a second copy
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Ledger"]
            subprocess.run(search, env=display, capture_output=True, timeout=APP_TIMEOUT, check=True)
        time.sleep(1)

    def add_to_job(self, text: str) -> None:
        self.job.write_text(f"{self.job.read_text('utf-8')}{text}\n", "utf-8")

    def give(self, rows: Sequence[Row]) -> None:
        write_rows(self._rows, rows)

    def posted(self) -> list[Row]:
        forms = map(json.loads, self._store.read_text("utf-8").splitlines())
        return [{name: text for name, text in form.items() if name != "Reference"} for form in forms]

    def begin(self, *flags: str) -> subprocess.Popen[bytes]:
        arguments = ["run", str(self.job), "--rows", str(self._rows), "--yes", "--json", *flags]
        return self.desktop.launch(
            module_command("deskhand", *arguments), stdout=subprocess.PIPE, stderr=None
        )

    def run(self, *flags: str) -> dict[str, Any]:
        outcome: dict[str, Any] = json.loads(self.begin(*flags).communicate()[0])
        return outcome

    def uncertain(self) -> list[dict[str, Any]]:
        lines = map(json.loads, run_deskhand(self.desktop, "history", "--json").stdout.splitlines())
        return [line for line in lines if line["kind"] == "uncertain"]

    def verdict(self, rows: Sequence[Row]) -> dict[str, int]:
        posted = self.posted()
        times = Counter(form["Invoice"] for form in posted)
        return {
            "rows": len(rows),
            "exact": sum(row in posted for row in rows),
            "wrong": sum(form not in rows for form in posted),
            "repeated": sum(count - 1 for count in times.values()),
            "missing": sum(row["Invoice"] not in times for row in rows),
        }
