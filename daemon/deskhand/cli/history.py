"""The command `history`: past runs, and the rows that they left uncertain."""

from __future__ import annotations

from typing import Annotated

import typer

from deskhand.cli.jobs import run_as_json
from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.diagnostics import counted, quoted
from deskhand.core.errors import BadInputError

app = typer.Typer(help="List the runs of jobs, and settle uncertain rows.", rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _list(
    context: typer.Context,
    job: Annotated[str | None, typer.Option(metavar="NAME", help="Only the job of this name.")] = None,
    last: Annotated[int, typer.Option(metavar="N", min=1, max=10**9, help="How many runs.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    if context.invoked_subcommand is not None:
        return
    from deskhand.jobs.run.database import open_database
    from deskhand.jobs.run.history import past_runs, uncertain_rows
    from deskhand.jobs.run.row_status import in_words

    with open_database() as database:
        runs, doubts = past_runs(database, job, last), uncertain_rows(database, job)
    if as_json:
        for run in reversed(runs):
            print_json({"kind": "run", **run_as_json(run)})
        for row in doubts:
            print_json({"kind": "uncertain", **row._asdict()})
        return
    for run in reversed(runs):
        details = [in_words(run.counts), run.message * (run.status == "missed")]
        details.append(str(run.report) * run.report.exists())
        start = f"{run.id:4}  {run.began:%Y-%m-%d %H:%M}  {run.status.replace('_', ' '):11}"
        print_text("  ".join(filter(None, [start, run.name, *details])))
    if not runs:
        print_text(f"No job called {quoted(job)} has run." if job else "No job has run yet.")
    if doubts:
        print("\nUncertain rows. Look in the app, then run `deskhand history settle ID --done`, or --redo:")
    for row in doubts:
        print_text(f"  id {row.id}: {row.job}, run {row.run}, row {row.row}, {quoted(row.label)}")


@app.command()
def settle(
    ids: Annotated[list[int], typer.Argument(metavar="ID...", help="As `deskhand history` lists them.")],
    done: Annotated[bool, typer.Option("--done", help="The app has the row. Never enter it again.")] = False,
    redo: Annotated[bool, typer.Option("--redo", help="The app lacks it. The next run enters it.")] = False,
) -> None:
    """Say what became of uncertain rows."""
    from deskhand.jobs.run import history
    from deskhand.jobs.run.database import open_database

    if done == redo:
        raise BadInputError("Give --done if the app has the row, or --redo if it doesn't.")
    with open_database() as database:
        rows = history.settle(database, ids, done=done)
    print(f"Settled {counted(len(rows), 'row')} as {'done' if done else 'to be entered by the next run'}.")
