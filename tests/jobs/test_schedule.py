"""Saved jobs and their times."""

import json
import os
import time
from datetime import datetime, timedelta
from itertools import islice
from unittest import mock

import pytest

from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.paths import Paths
from deskhand.jobs.request import Request
from deskhand.jobs.run.runs import only_run_of
from deskhand.jobs.saved import save_job, saved_jobs, start_saved_job
from deskhand.jobs.scheduler import keep_time
from tests.support.person import deskhand

NOON = datetime(2026, 5, 4, 12).astimezone()


@pytest.fixture(autouse=True)
def notifications(tmp_path, monkeypatch):
    program = tmp_path / "notify-send"
    program.write_text('#!/bin/sh\necho "$@" >> "$0.log"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (log := tmp_path / "notify-send.log").touch()
    return log.read_text


@pytest.fixture
def hourly(bench):
    job = save_job("Hourly", "Enter", Request(bench.file, yes=True), "0 * * * *", "ctrl+alt+h")
    return job.model_copy(update={"saved": NOON})


def starts(job, *minutes, busy=False):
    started = []
    for minute in minutes:
        keep_time(job, NOON + timedelta(minutes=minute), busy, lambda _, at=minute: started.append(at))
    return started


def test_each_time_starts_one_run(hourly, notifications):
    assert starts(hourly, 0, 59, 60.1, 60.2, 59, 61, 120) == [60.1, 120]
    assert not notifications()


def test_times_that_went_by_are_reported_once_and_not_made_up_for(hourly, bench, notifications):
    assert starts(hourly, 210, 211, 240) == [240]
    [run] = bench.history()
    assert run.status == "missed" and "13:00 and 2 later times" in run.message
    assert notifications().count("Hourly was missed") == 1


def test_runs_do_not_overlap(hourly, notifications):
    with only_run_of("Enter"):
        assert not starts(hourly, 60)
        with pytest.raises(DeskhandError, match="still running"):
            start_saved_job("hourly")
    assert not starts(hourly, 61)
    assert "the run before was still going" in notifications()


def test_a_busy_desktop_is_waited_for_but_not_for_long(hourly, bench):
    assert not starts(hourly, 60, 65, busy=True)
    assert starts(hourly, 66) == [66]
    assert not bench.history()
    assert not starts(hourly, 120, 136, busy=True) + starts(hourly, 137)
    assert [run.status for run in bench.history()] == ["missed"]


@pytest.mark.parametrize(
    ("day", "expected"),
    [((3, 28), ["28 02:30", "29 03:30", "30 02:30"]), ((10, 24), ["24 02:30", "25 02:30", "26 02:30"])],
)
def test_a_daily_job_runs_once_when_the_clocks_change(hourly, day, expected):
    job = hourly.model_copy(update={"cron": "30 2 * * *"})
    with mock.patch.dict(os.environ, TZ="CET-1CEST,M3.5.0,M10.5.0/3"):
        time.tzset()
        times = [f"{due:%d %H:%M}" for due in islice(job.times_after(datetime(2026, *day).astimezone()), 3)]
    time.tzset()
    assert times == expected


@pytest.mark.parametrize(
    ("yes", "cron", "hotkey", "message"),
    [
        (False, "0 * * * *", None, "Add --yes"),
        (True, "daily", None, "no schedule"),
        (True, "61 * * * *", None, "no schedule"),
        (True, "0 0 30 2 *", None, "no schedule"),
        (True, None, "shift+a", "Ordinary typing"),
        (True, None, "ctrl+alt+x", "stop hotkey"),
        (True, None, "alt+ctrl+h", "the hotkey of “Hourly”"),
    ],
)
def test_bad_triggers_are_refused(hourly, bench, yes, cron, hotkey, message):
    with pytest.raises(BadInputError, match=message):
        save_job("Other", "Enter", Request(bench.file, yes=yes), cron, hotkey)
    assert [job.name for job in saved_jobs()] == ["Hourly"]


def test_a_damaged_list_is_never_overwritten(hourly, bench):
    Paths.current().saved_jobs.write_text('{"version": 2}')
    with pytest.raises(BadInputError, match="can't be used"):
        save_job("Other", "Enter", Request(bench.file), None, None)
    assert Paths.current().saved_jobs.read_text() == '{"version": 2}'


def test_a_saved_job_that_fails_raises_a_notification(bench, notifications):
    bench.rows("1")
    options = ["--rows", "rows.csv", "--cron", "0 6 * * mon", "--yes", "--name", "-May"]
    assert deskhand("schedule", "add", "job.yaml", *options, cwd=bench.folder).returncode == 0
    assert start_saved_job("-may").wait(60) == 5
    assert "-May didn't finish There is no display" in notifications()
    listed = json.loads(deskhand("schedule", "--json").stdout)
    assert (listed["last"]["status"], listed["next"][11:16]) == ("no_desktop", "06:00")
    bench.rows_file.unlink()
    assert start_saved_job("-may").wait(60) == 2
    assert "Can't read" in notifications() and bench.history()[0].status == "missed"
    assert deskhand("schedule", "remove", "--", "-May").returncode == 0
    assert not saved_jobs()
