"""The command `schedule`: saved jobs, and what starts them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli import jobs
from deskhand.cli.acting import RiskyFlag, YesFlag
from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.diagnostics import quoted, tell
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, translate_errors
from deskhand.jobs.request import Request

if TYPE_CHECKING:
    from deskhand.jobs.saved import SavedJob

app = typer.Typer(help="Save jobs for the tray, a hotkey or a cron schedule.", rich_markup_mode=None)
SavedName = Annotated[str, typer.Argument(help="As `deskhand schedule` lists it.")]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_jobs(as_json)


@app.command("list")
def list_jobs(as_json: JsonFlag = False) -> None:
    """List the saved jobs, each with its next time and its last run."""
    from deskhand.jobs.saved import saved_jobs

    saved = saved_jobs()
    for job in saved:
        _show(job, as_json)
    if saved:
        _warn_if_stopped()
    elif not as_json:
        print("No job is saved. Save one with `deskhand schedule add JOB`.")


@app.command()
def add(
    job: jobs.JobFile,
    cron: Annotated[str | None, typer.Option(help="Such as '30 6 * * mon-fri'. Needs --yes.")] = None,
    hotkey: Annotated[str | None, typer.Option(help="Such as ctrl+alt+i.")] = None,
    name: Annotated[str | None, typer.Option(help="The job's own name by default.")] = None,
    rows: jobs.RowsFile = None,
    results: jobs.ResultsFile = None,
    settings: jobs.Settings = None,
    yes: YesFlag = False,
    allow_risky: RiskyFlag = False,
    virtual: jobs.VirtualFlag = False,
    workers: jobs.Workers = 1,
) -> None:
    """Check a job and save it with these options. It replaces one of the same name."""
    from deskhand.jobs.saved import save_job

    if Path("-") in (job, rows, results):
        raise BadInputError("A saved job has no standard input or output. Give it files.")
    rows, results = (path.absolute() if path else None for path in (rows, results))
    variables = jobs.variables_from(settings)
    request = Request(job.absolute(), rows, results, variables, yes, allow_risky, virtual, workers)
    plan = jobs.prepared_for(request).plan
    plan.require_rows()
    _show(save_job(name or plan.job.name, plan.job.name, request, cron, hotkey), as_json=False)
    _warn_if_stopped()


@app.command()
def remove(name: SavedName) -> None:
    """Forget a saved job. Its file and its ledger stay."""
    from deskhand.jobs.saved import forget_job

    forget_job(name)
    print_text(f"Removed {quoted(name)}.")


@app.command("run")
def run_saved(name: SavedName) -> None:
    """Run a saved job now. A failure raises a desktop notification."""
    from deskhand.desktop.interrupts import accept_interrupts
    from deskhand.desktop.notify import notify
    from deskhand.jobs.run.database import open_database
    from deskhand.jobs.run.runs import Runs, now
    from deskhand.jobs.saved import saved_job

    accept_interrupts()
    job = saved_job(name)
    ending = None
    try:
        with translate_errors():
            jobs.announce(ending := jobs.carry_out(job.request), as_json=False)
    except DeskhandError as error:
        notify(f"{job.name} didn't finish", str(error))
        if ending is None and not isinstance(error, StoppedError):  # the notification may go unseen
            with open_database() as database:
                Runs(database).add_unstarted(job.job, now(), f"It couldn't start: {error}")
        raise typer.Exit(error.exit_code) from error


def _show(job: SavedJob, as_json: bool) -> None:
    from deskhand.jobs.run.database import open_database
    from deskhand.jobs.run.history import past_runs
    from deskhand.jobs.run.runs import now

    with open_database() as database:
        last = next(iter(past_runs(database, job.job, 1)), None)
    due = next(job.times_after(now()), None)
    if as_json:
        facts = {"name": job.name, "file": str(job.request.file), "cron": job.cron, "hotkey": job.hotkey}
        print_json(facts | {"next": due and due.isoformat(), "last": last and jobs.run_as_json(last)})
        return
    starts = ["the tray", job.hotkey, f"“{job.cron}”, next at {due:%Y-%m-%d %H:%M}" if due else None]
    print_text(f"{job.name}: {job.request.file}\n  Started by {'; '.join(filter(None, starts))}")
    if last:
        print(f"  Last run: {last.began:%Y-%m-%d %H:%M}, {last.status.replace('_', ' ')}")


def _warn_if_stopped() -> None:
    from deskhand.ipc.client import Client

    if client := Client.find():
        with client:
            if not client.ask("status")["embedded"]:
                return
    tell("Deskhand isn't running on this display, and saved jobs start only while it does: `deskhand start`.")
