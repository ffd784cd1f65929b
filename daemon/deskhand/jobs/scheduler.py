"""Starts saved jobs when they are due, and records the times that were missed."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from datetime import datetime, timedelta

from deskhand.core.diagnostics import counted
from deskhand.desktop.notify import notify
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.runs import Runs, is_running, job_id
from deskhand.jobs.saved import SavedJob

# Later than this, a start would take the mouse at a time when nobody expects it.
LATEST_START = timedelta(minutes=15)
MAX_COUNTED = 10_000


def keep_time(job: SavedJob, moment: datetime, desktop_is_busy: bool, start: Callable[[str], None]) -> None:
    """Starts the job if it is due. Each time is dealt with once, even by several displays' daemons."""
    with open_database() as database, database.transaction():
        stored = database.query("SELECT checked FROM clocks WHERE name = ?", job_id(job.name))
        checked = max([job.saved, *(datetime.fromisoformat(text) for (text,) in stored)])
        earliest = moment - LATEST_START
        missed = _times(job, checked, earliest)
        due = _times(job, max(checked, earliest), moment)
        if not missed and not due:
            return
        reason = "Deskhand was stopped, the computer was asleep, or the desktop was busy or locked"
        if due and is_running(job.job):
            missed, due, reason = missed + due, [], "the run before was still going"
        missed += due[:-1]
        waits = bool(due) and desktop_is_busy and not job.request.private
        handled = due[-1] - timedelta(seconds=1) if waits else moment
        database.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?)", job_id(job.name), handled.isoformat())
        if missed:
            more = f" and {counted(len(missed) - 1, 'later time')}" if missed[1:] else ""
            message = f"It didn't start at {missed[0]:%Y-%m-%d %H:%M}{more}: {reason}."
            Runs(database).add_unstarted(job.job, missed[0], message)
    if missed:
        notify(f"{job.name} was missed", message)
    if due and not waits:
        start(job.name)


def _times(job: SavedJob, after: datetime, until: datetime) -> list[datetime]:
    times = itertools.takewhile(lambda due: due <= until, job.times_after(after))
    return list(itertools.islice(times, MAX_COUNTED))
