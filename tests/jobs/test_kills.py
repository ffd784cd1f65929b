"""A run is killed, or interrupted, at each line of the code that works its rows."""

import os
import random
import signal
import sys
from pathlib import Path

import pytest

from deskhand.core.errors import StoppedError
from tests.jobs.memory import ENTER, Bench

INVOICES = ["1", "2"]
WATCHED = {"database", "ledger", "memory", "runner", "worker"}

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def traced_run(bench, on_line):
    def trace(frame, event, _):
        if event == "line":
            on_line((frame.f_code.co_filename, frame.f_lineno))
        return trace

    def choose(frame, *_):
        path = frame.f_code.co_filename
        return trace if os.path.basename(path)[:-3] in WATCHED and "jobs" in path else None  # noqa: PTH119

    sys.settrace(choose)
    try:
        bench.run()
    finally:
        sys.settrace(None)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise StoppedError("Interrupted.")


def cut_off(bench, moment, how):
    """In a child process, so that no `finally` can tidy up after a kill."""
    if (child := os.fork()) == 0:
        countdown = iter(range(moment, -(10**9), -1))
        try:
            traced_run(bench, lambda _: next(countdown) or how())
        finally:
            os._exit(0)
    os.waitpid(child, 0)


@pytest.mark.parametrize(
    ("job", "how", "sample"),
    [(ENTER, kill, None), (ENTER, interrupt, 30), (ENTER.replace("commit: true", ""), kill, 30)],
    ids=["killed", "interrupted", "killed without a commit step"],
)
def test_no_row_is_lost_or_repeated(tmp_path, monkeypatch, job, how, sample):
    def fresh(name):
        bench = Bench(tmp_path / str(name))
        monkeypatch.setenv("DESKHAND_HOME", str(bench.folder / "home"))
        bench.job(job)
        bench.rows(*INVOICES)
        return bench

    lines = []
    traced_run(fresh("whole"), lines.append)
    pick = random.Random(3)
    start = next(n for n, (file, _) in enumerate(lines) if Path(file).stem == "worker")
    moments = [pick.randrange(start) for _ in range(10)]
    for place in sorted(set(lines[start:])):
        moments.append(pick.choice([n for n, line in enumerate(lines) if line == place and n >= start]))
    outcomes = set()
    for moment in sorted(set(pick.sample(moments, sample) if sample else moments)):
        bench = fresh(moment)
        cut_off(bench, moment, how)
        assert "running" not in [run.status for run in bench.history()]
        ending = bench.run(resume=True)
        uncertain = bench.uncertain()
        assert len(uncertain) <= 1 and ending.exit_code == len(uncertain), lines[moment]
        for row in uncertain:
            outcomes.add(arrived := row.label in bench.app.invoices)
            bench.settle(row, done=arrived)
            assert bench.run().exit_code == 0
        assert sorted(bench.app.invoices) == INVOICES, lines[moment]
        assert bench.statuses == ["done", "done"]
    assert outcomes == {True, False} if sample is None else outcomes
