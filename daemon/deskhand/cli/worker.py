"""worker: enters the rows that a Temporal server hands out."""

from __future__ import annotations

import os
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from deskhand.core.diagnostics import quoted, tell
from deskhand.core.errors import DeskhandError, stop_on_signals
from deskhand.jobs.temporal import require_sdk


def worker(
    temporal: Annotated[str, typer.Option(metavar="ADDRESS", help="The server, such as localhost:7233.")],
    allow: Annotated[
        list[Path], typer.Option(metavar="JOB", help="A job file that may run here. Repeat it for more.")
    ],
    virtual: Annotated[
        bool, typer.Option("--virtual", help="Work on a private display, a new one for each run.")
    ] = False,
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="Honour a run's --allow-risky on this machine.")
    ] = False,
    one_run: Annotated[bool, typer.Option("--one-run", hidden=True)] = False,
) -> None:
    """Enter rows that `deskhand run --temporal` shares out, until you stop it."""
    require_sdk()
    from deskhand.desktop.system import require_desktop
    from deskhand.jobs.temporal.connection import connect
    from deskhand.jobs.temporal.worker import RemoteWorker, load_jobs
    from deskhand.server.access import open_session

    given = dict(os.environ)
    jobs = load_jobs(allow)
    secrets = {name: value for name, value in given.items() if name not in os.environ}
    if not one_run:  # a mistake shows at once, and an outage later is waited out
        with connect(temporal):
            names = ", ".join(quoted(allowed.job.name) for allowed in jobs.values())
    if not virtual:
        require_desktop()
    leaving = _leave_on_signal(quietly=one_run)
    if not one_run:
        tell(f"Waiting for rows of {names} from {temporal}. Ctrl+C ends it.")
    if virtual:
        flags = [f"--temporal={temporal}", *(f"--allow={file}" for file in allow)]
        _serve_privately([*flags, *["--allow-risky"] * allow_risky], secrets, leaving)
    else:
        RemoteWorker(temporal, jobs, open_session, leaving, allow_risky=allow_risky, one_run=one_run).serve()


def _leave_on_signal(quietly: bool) -> threading.Event:
    """Lets the first signal wait for the row under way, which a stop could leave uncertain."""
    leaving = threading.Event()

    def leave(*_: object) -> None:
        leaving.set()
        stop_on_signals()
        if not quietly:
            os.write(2, b"Leaving after the row under way. Another Ctrl+C stops it now.\n")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    return leaving


def _serve_privately(flags: list[str], secrets: dict[str, str], leaving: threading.Event) -> None:
    """Gives each run a new display and process, so that the last run's apps aren't in its way."""
    from deskhand.desktop.virtual import VirtualDesktop
    from deskhand.jobs.run.private_desktops import SCREEN
    from deskhand_service.background import module_command

    command = module_command("deskhand", "worker", "--one-run", *flags)
    while not leaving.is_set():
        with VirtualDesktop(SCREEN) as desktop:
            process = desktop.launch(command, env=desktop.env | secrets, stderr=None)
            while process.poll() is None:
                if leaving.wait(0.2):
                    process.terminate()
                    process.wait()
        if process.returncode > 0 and not leaving.is_set():  # it has said why
            raise typer.Exit(process.returncode)
        if process.returncode < 0 and not leaving.is_set():
            raise DeskhandError(f"The worker was killed by signal {-process.returncode}. Did memory run out?")
