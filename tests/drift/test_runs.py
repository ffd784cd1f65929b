"""Two runs of the benchmark, with the changes that jobs once stopped at."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks.drift.scenarios import Change, Scenario
from benchmarks.drift.station import run_all

ROW = {"Id": "1", "Order": "1004", "Customer": "Edda Marsh", "Carrier": "Rail"}
ORDERS = ["1002", "1004", "1006", "1008"]


def test_jobs_outlast_a_thief_a_move_and_reordered_rows():
    while_typing = [
        Change("theme", "before", "", 0, 0, seed=0),
        Change("moved", "typing", "", 2, 0, seed=0),
        Change("focus", "typing", "", 6, 0, seed=1),
    ]
    while_choosing = [
        Change("reordered", "arrival", "row", 0, 0, seed=0),
        Change("focus", "timed", "", 2, 0, seed=1),
    ]
    scenarios = [
        Scenario(1, "enter", "tk", ORDERS, [ROW], while_typing),
        Scenario(2, "route", "qt", ORDERS, [ROW], while_choosing),
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:  # it adopts its desktop
        verdicts = pool.submit(run_all, scenarios, True, None).result()
    assert [(v.outcome, v.reason, v.changed) for v in verdicts] == [("right", "", True)] * 2
