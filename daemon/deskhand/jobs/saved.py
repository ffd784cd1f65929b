"""Saved jobs: a job file with its options, under a name that a hotkey, the tray or a schedule can start."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Annotated, Literal

from cronsim import CronSim, CronSimError
from filelock import FileLock
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, ValidationError

from deskhand.core.diagnostics import quoted, suggestion
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.files import read_at_most, replacing
from deskhand.core.keys import parse_chord
from deskhand.core.paths import Paths
from deskhand.core.settings import ChordText, is_ordinary_typing, load_settings
from deskhand.desktop.notify import notify
from deskhand.jobs.request import Request
from deskhand.jobs.run.runs import is_running, job_id, now
from deskhand_service.background import detach, module_command

MAX_BYTES = 2**20


def _cron(text: str) -> str:
    fix = "Write minute, hour, day, month and weekday, such as “30 6 * * mon-fri”."
    try:
        if len(text.split()) != 5:
            raise CronSimError("it doesn't have five fields")
        next(CronSim(text, datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise BadInputError(
            f"{quoted(text)} is no schedule: {str(error) or 'it never comes'}. {fix}"
        ) from None
    return text


class SavedJob(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    job: str
    """The name in the job's file, which its runs and its ledger go by."""
    request: Request
    saved: AwareDatetime
    cron: Annotated[str, AfterValidator(_cron)] | None = None
    hotkey: ChordText | None = None

    def times_after(self, moment: datetime) -> Iterator[datetime]:
        """Yields its local times. One that the clocks repeat comes once, and one they skip comes late."""
        for wall in CronSim(self.cron, moment.astimezone().replace(tzinfo=None)) if self.cron else ():
            if (due := datetime.fromtimestamp(wall.timestamp()).astimezone()) > moment:
                yield due


class _File(BaseModel):
    version: Literal[1]
    jobs: list[SavedJob]


def saved_jobs() -> list[SavedJob]:
    if not (path := Paths.current().saved_jobs).exists():
        return []
    try:
        return _File.model_validate_json(read_at_most(path, MAX_BYTES, "Remove some jobs.")).jobs
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInputError(
            f"{path} can't be used ({'.'.join(map(str, first['loc']))} {first['msg']}). "
            "Mend it, or delete it and add its jobs again."
        ) from None


def saved_job(name: str) -> SavedJob:
    jobs = saved_jobs()
    if found := next((job for job in jobs if job_id(job.name) == job_id(name)), None):
        return found
    fix = suggestion(name, [job.name for job in jobs]) if jobs else "Save one with `deskhand schedule add`."
    raise BadInputError(f"No saved job is called {quoted(name)}. {fix}")


def save_job(name: str, job: str, request: Request, cron: str | None, hotkey: str | None) -> SavedJob:
    """Saves a job, in place of any of the same name."""
    if not name.strip() or not name.isprintable():
        raise BadInputError("A saved job's name is one line of text. Give another with --name.")
    if cron is not None and not request.yes:
        raise BadInputError("A scheduled run has nobody to confirm its steps. Add --yes.")
    if hotkey is not None:
        _vet_hotkey(hotkey, name)
    new = SavedJob(name=name, job=job, request=request, saved=now(), cron=cron, hotkey=hotkey)
    _rewrite(lambda jobs: [*(other for other in jobs if job_id(other.name) != job_id(name)), new])
    return new


def forget_job(name: str) -> None:
    old = saved_job(name)
    _rewrite(lambda jobs: [job for job in jobs if job.name != old.name])


def start_saved_job(name: str) -> subprocess.Popen[bytes]:
    """Starts it in a process of its own, with the options that it was saved with, and returns at once.

    Raises if there is no such job, or if it is running. A later failure raises a desktop notification, the
    process exits as `deskhand run` would, and `deskhand history` has the run.
    """
    job = saved_job(name)
    if is_running(job.job):
        raise DeskhandError(f"{quoted(job.job)} is still running. Wait for it to end, or stop it.")
    with Paths.current().log.open("ab") as log:
        process = detach(
            module_command("deskhand", "schedule", "run", "--", job.name), stdout=log, stderr=log
        )

    def watch() -> None:
        if process.wait() < 0:  # it can't say so itself
            notify(f"{job.name} was killed", "Look at `deskhand history`, then start it again.")

    threading.Thread(target=watch, name="job", daemon=True).start()
    return process


def _vet_hotkey(hotkey: str, name: str) -> None:
    chord = parse_chord(hotkey)
    if is_ordinary_typing(chord):
        raise BadInputError(f"Ordinary typing would press {hotkey}. Add ctrl, alt or super to it.")
    own = load_settings(Paths.current().settings).hotkeys.chords()
    taken = {other: f"Deskhand's {purpose} hotkey" for purpose, other in own.items()}
    for job in saved_jobs():
        if job.hotkey and job_id(job.name) != job_id(name):
            taken[parse_chord(job.hotkey)] = f"the hotkey of {quoted(job.name)}"
    if chord in taken:
        raise BadInputError(f"{hotkey} is {taken[chord]}. Choose another.")


def _rewrite(change: Callable[[list[SavedJob]], list[SavedJob]]) -> None:
    path = Paths.current().saved_jobs
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")), replacing(path) as file:
        print(_File(version=1, jobs=change(saved_jobs())).model_dump_json(indent=1), file=file)
