"""The `deskhand` command. Each command imports what it needs late, so that --help is instant."""

from __future__ import annotations

import os
import sys
from typing import Annotated

import typer

from deskhand.cli import (
    acting,
    history,
    jobs,
    learnt,
    looking,
    models,
    record,
    running,
    schedule,
    service,
    worker,
)
from deskhand.cli.output import prepare_streams
from deskhand.core.diagnostics import tell
from deskhand.core.errors import DeskhandError, stop_on_signals, translate_errors
from deskhand.core.logs import log_to_stderr

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in (
    running.demo,
    running.start,
    running.stop,
    running.status,
    acting.do,
    acting.confirm,
    acting.cancel,
    acting.hotkey,
    looking.parse,
    looking.locate,
    looking.rank,
    record.record,
    jobs.check,
    jobs.run,
    worker.worker,
    running.doctor,
    running.mcp,
):
    app.command()(command)
app.add_typer(history.app, name="history")
app.add_typer(schedule.app, name="schedule")
app.add_typer(learnt.app, name="learnt")
app.add_typer(models.app, name="models")
app.add_typer(service.app, name="service")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"deskhand {version('deskhand')}")
        raise typer.Exit


@app.callback(
    epilog="Exit codes: 0 done, 1 failed, 2 bad arguments or file, 3 not found or ambiguous, "
    "4 declined, expired or stopped, 5 no usable desktop."
)
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Work a desktop from plain words. Deskhand acts on the right control, or it stops and says why."""


def main() -> None:
    prepare_streams()
    log_to_stderr()
    stop_on_signals()
    try:
        with translate_errors():
            app(prog_name="deskhand")
    except DeskhandError as error:
        if isinstance(error.__cause__, BrokenPipeError):  # as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            tell(f"deskhand: {error}")
        sys.exit(error.exit_code)
