"""The CPU time and peak memory of checking and of resuming a large file. Needs no display."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.jobs.awkward import awkward_rows, write_rows
from benchmarks.jobs.trial import EXAMPLES
from deskhand_service.background import module_command

JOB = EXAMPLES / "enter-invoices.yaml"


def measure(count: int, seed: int) -> dict[str, float]:
    """The resumed run was killed after its last row, so it has the fullest ledger to read."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"DESKHAND_HOME": f"{folder}/home"}
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", __name__, folder, str(count), str(seed)], env=env, check=True)
        figures: dict[str, float] = {"rows": count}
        for name, arguments in {
            "check": ["check", str(JOB), "--rows", f"{folder}/rows.csv"],
            "resume": ["run", str(JOB), "--resume", "--yes"],
        }.items():
            quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
            child = os.posix_spawn(
                sys.executable, module_command("deskhand", *arguments), env, file_actions=quiet
            )
            _, status, usage = os.wait4(child, 0)
            if status:
                raise SystemExit(f"`deskhand {arguments[0]}` failed.")
            figures[f"{name}_cpu_seconds"] = round(usage.ru_utime + usage.ru_stime, 2)
            figures[f"{name}_peak_mib"] = round(usage.ru_maxrss / 1024)
        figures["results"] = Path(folder, "results.csv").read_text("utf-8").count(",done,")
    return figures


def _leave_killed_run(folder: Path, count: int, seed: int) -> None:
    from deskhand.jobs.plan import Draft
    from deskhand.jobs.run.database import open_database
    from deskhand.jobs.run.ledger import Ledger, remember_keying
    from deskhand.jobs.run.runs import Choices, Runs

    write_rows(rows := folder / "rows.csv", awkward_rows(count, seed))
    plan = Draft(JOB).checked(rows, {})
    assert plan.batch is not None
    with open_database() as database, database.transaction():
        remember_keying(database, plan.job.name, plan.batch)
        run = Runs(database).begin(plan.job.name, Choices(str(rows), str(folder / "results.csv")), None)
        ledger = Ledger(database, run)
        for entry in plan.batch.entries:
            ledger.claim(entry.key)
            ledger.finish(entry.key, entry, '{"variables": {"reference": "R-5001"}, "table": []}')


if __name__ == "__main__":
    _leave_killed_run(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
