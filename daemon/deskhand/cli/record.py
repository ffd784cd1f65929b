"""record, and what is said about any job that Deskhand has written."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output import print_text
from deskhand.core.diagnostics import counted, tell
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError
from deskhand.core.files import STANDARD_STREAM
from deskhand.recorder.destination import checked_destination

if TYPE_CHECKING:
    from deskhand.ipc.wire import Message

ForceFlag = Annotated[bool, typer.Option("--force", help="Replace the job's file if it exists.")]


def record(
    job: Annotated[Path, typer.Argument(metavar="JOB", help="The YAML file to write.")],
    rows: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Enter one of this file's rows, and its values become columns."),
    ] = None,
    last: Annotated[
        bool, typer.Option("--last", help="Save the daemon's last finished task instead of watching.")
    ] = False,
    force: ForceFlag = False,
) -> None:
    """Watch you do something once, and write it down as a job."""
    request = {"job": str(checked_destination(job, force)), "rows": _checked_rows(rows), "force": force}
    saved = _save_last(request) if last else _watch(request)
    print_text(report(saved))


def report(saved: Message) -> str:
    """Tells the notes, and returns the result."""
    for note in saved["notes"]:
        tell(note)
    return f"Wrote {counted(saved['steps'], 'step')}. Read the job, then run: {saved['command']}"


def _checked_rows(rows: Path | None) -> str | None:
    if rows is None:
        return None
    if rows == STANDARD_STREAM:
        raise BadInputError("The rows can't come from stdin here. Give their file.")
    from deskhand.jobs.file.grammar import RowOptions
    from deskhand.jobs.rows.reader import read_rows

    read_rows(rows, RowOptions(), ())
    return str(rows.absolute())


def _save_last(request: Message) -> Message:
    from deskhand.ipc.client import Client

    if (client := Client.find()) is None:
        raise DeskhandError(
            "Only a running daemon remembers its last task. Use `deskhand do WORDS --save JOB` instead."
        )
    with client:
        return client.ask("save_last", **request)


def _watch(request: Message) -> Message:
    from deskhand.server.access import acting

    began = time.time()
    with acting() as client:
        try:
            return client.ask("record", **request)
        except StoppedError:  # Ctrl+C is one of the ways to finish
            if client.abandoned_result:
                return client.abandoned_result
            if client.last_error:
                raise client.last_error from None
            if (job := Path(request["job"])).exists() and job.stat().st_mtime >= began:
                raise StoppedError(
                    f"The recording was cut off. What was read until then is in {job}."
                ) from None
            raise
