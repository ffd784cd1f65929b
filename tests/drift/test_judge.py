import pytest

from benchmarks.drift.judge import judge
from benchmarks.drift.scenarios import KINDS, Scenario, scenario_of

SHIP = Scenario(0, "ship", "tk", ["1004", "1008"], [{"Order": "1004"}], [])
STORED = {"event": "record", "record": {"Order": "1004"}}


@pytest.mark.parametrize(
    ("events", "status", "outcome"),
    [
        ([{"event": "press", "control": "1004"}, STORED], "done", "right"),
        ([], "failed", "stopped"),
        ([STORED], "uncertain", "stopped"),
        ([], "done", "wrong"),
        ([STORED], "failed", "wrong"),
        ([STORED, STORED], "done", "wrong"),
        ([{"event": "press", "control": "1001"}, STORED], "done", "wrong"),
        ([{"event": "key", "control": "Message"}], "failed", "wrong"),
        ([{"event": "edit", "control": "Note", "value": "1"}], "failed", "wrong"),
        ([{"event": "wheel", "control": "Route"}], "failed", "wrong"),
    ],
)
def test_a_run_is_judged_by_what_the_app_stored(events, status, outcome):
    assert judge(SHIP, [event | {"at": 1} for event in events], [status], "").outcome == outcome


def test_each_kind_comes_alone_and_combined_and_a_seed_repeats():
    scenarios = [scenario_of(seed) for seed in range(7, 7 + 2 * len(KINDS))]
    for alone in (True, False):
        assert {s.changes[0].kind for s in scenarios if (len(s.changes) == 1) == alone} == set(KINDS)
    assert scenarios[0] == scenario_of(7)
