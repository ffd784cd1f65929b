"""The tools that a client can call. It is told each one's docstring, and can give only its fields."""

from __future__ import annotations

import os
import threading
from abc import abstractmethod
from contextlib import suppress
from itertools import takewhile
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

from deskhand.core.errors import DeskhandError, NoDesktopError, StoppedError
from deskhand.core.paths import Paths
from deskhand.core.polling import tries
from deskhand.ipc.client import Client
from deskhand.ipc.wire import Message
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.history import past_runs
from deskhand.jobs.saved import SavedJob, saved_job, saved_jobs, start_saved_job
from deskhand.language.verbs import MAX_INSTRUCTION_LENGTH
from deskhand.server.access import acting, looking
from deskhand.server.launch import display_note, is_held
from deskhand.server.untrusted import MAX_TEXT_LENGTH, only_step

JOB_START_TIMEOUT = 25.0


class Call:
    """One tool call's access to the desktop."""

    # Without a daemon, two calls would share an engine that the first one closes.
    _acting: ClassVar = threading.Lock()
    _latest: ClassVar[Call | None] = None

    def __init__(self, has_display: bool) -> None:
        self._has_display = has_display
        self._client: Client | None = None
        self.ended = threading.Event()

    def look(self, op: str, **request: object) -> Message:
        self._find_display()
        with looking() as ask:
            return ask(op, request)

    def suggest(self, op: str, words: str) -> Message:
        self._find_display()
        if not self._acting.acquire(timeout=0.5):
            raise DeskhandError("Your last proposal is still waiting. Wait for its answer.")
        Call._latest = self
        try:
            with acting() as self._client:
                if self.ended.is_set():
                    raise StoppedError("The call was cancelled.")
                return self._client.ask(op, words=words)
        finally:
            self._client = None
            self._acting.release()

    def cancel(self) -> None:
        """Closes the connection, at which the daemon takes its proposal back."""
        self.ended.set()
        if client := self._client:
            client.__exit__()

    @classmethod
    def end_all(cls) -> None:
        """Cancels the running call and waits for it, so that an engine in this process releases its keys."""
        if cls._latest:
            cls._latest.cancel()
        cls._acting.acquire(timeout=5)

    def _find_display(self) -> None:
        """Takes DISPLAY from the running daemon, since most hosts start a server without it."""
        if self._has_display:
            return
        displays = []
        for note in Paths.current().runtime.glob(f"*{display_note(Paths.current()).suffix}"):
            with suppress(OSError):
                if is_held(note.with_suffix(".lock")):
                    displays.append(note.read_text())
        if len(displays) != 1:
            raise NoDesktopError(
                f"This server was given no DISPLAY, and Deskhand runs on {len(displays) or 'no'} displays. "
                "The user can run `deskhand start`, or add DISPLAY and XAUTHORITY to the server's `env`."
            )
        os.environ["DISPLAY"] = displays[0]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    only_looks: ClassVar[bool] = True

    @abstractmethod
    def run(self, call: Call) -> Message | str: ...


class ReadScreen(Tool):
    """Read the user's screen as pseudo-HTML, nested by window and region. Sends no input."""

    def run(self, call: Call) -> str:
        return str(call.look("parse", html=True)["html"])


class Locate(Tool):
    """Find the control that the words mean. Sends no input. `status` is found, ambiguous or not_found.
    `best` is the top candidate whatever the status, so rely on it only when found."""

    words: str = Field(
        max_length=MAX_INSTRUCTION_LENGTH, description="Such as: Open in the row of Invoice 1004"
    )

    def run(self, call: Call) -> Message:
        return call.look("locate", instruction=self.words)


class ProposeStep(Tool):
    """Show the user one step, and carry it out if they confirm it. Waits for their answer, by default for 30
    seconds. `status` is done, declined, expired, stopped, not_found, ambiguous or failed. The step says
    whether input was sent, and whether its effect was seen."""

    only_looks = False
    words: str = Field(
        max_length=MAX_INSTRUCTION_LENGTH,
        description="One of: click Save | double-click report.pdf | right-click Edit | "
        "middle-click Terms | ctrl+click notes.txt | drag notes.txt onto Archive | "
        'type "Zoë" into Name | fill Amount with "12.50" | press ctrl+s | scroll down 5 in Orders | '
        "start the calculator | switch to Firefox | maximize this window | close this window. "
        f"Text may have {MAX_TEXT_LENGTH} characters; type longer text in parts.",
    )

    def run(self, call: Call) -> Message:
        only_step(self.words)  # bad words are refused before any model loads
        return call.suggest("guest_step", self.words)


class ListJobs(Tool):
    """List the jobs that the user has saved, each with its last run. Call it again to follow a run."""

    def run(self, call: Call) -> Message:
        return {"jobs": [{"name": job.name, "last": _last_run(job)} for job in saved_jobs()]}


class RunJob(Tool):
    """Ask the user to start one of their saved jobs, exactly as they saved it. Returns once it has begun;
    list_jobs tells how it ends."""

    only_looks = False
    name: str = Field(max_length=1000, description="As list_jobs gives it.")

    def run(self, call: Call) -> Message:
        job = saved_job(self.name)
        before = _last_run(job)
        if not call.suggest("guest_job", job.name)["started"]:
            start_saved_job(job.name)
        for _ in takewhile(lambda _: not call.ended.is_set(), tries(JOB_START_TIMEOUT, 0.2)):
            if (run := _last_run(job)) and (before is None or run["run"] != before["run"]):
                return run
        raise DeskhandError("The job was started, but its run hasn't begun yet. Watch list_jobs for it.")


TOOLS: dict[str, type[Tool]] = {
    "read_screen": ReadScreen,
    "locate": Locate,
    "propose_step": ProposeStep,
    "list_jobs": ListJobs,
    "run_job": RunJob,
}


def _last_run(job: SavedJob) -> Message | None:
    with open_database() as database:
        for run in past_runs(database, job.job, 1):
            return {"run": run.id, "status": run.status, "reason": run.message, "rows": run.counts}
    return None
