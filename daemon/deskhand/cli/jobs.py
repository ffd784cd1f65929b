"""The commands `check` and `run`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.acting import RiskyFlag, YesFlag
from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.cli.progress import progress
from deskhand.core.diagnostics import counted, quoted, tell
from deskhand.core.errors import BadInputError, DeskhandError, error_for, translate_errors
from deskhand.jobs.request import Request
from deskhand.jobs.temporal import require_sdk
from deskhand_service.background import module_command

if TYPE_CHECKING:
    from deskhand.jobs.run.preparation import Prepared
    from deskhand.jobs.run.runner import Ending
    from deskhand.jobs.run.runs import Run

JobFile = Annotated[Path, typer.Argument(metavar="JOB", help="The job's YAML file.")]
RowsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="CSV, a workbook or JSON Lines. The steps run once a row.")
]
ResultsFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="For each row's outcome and what was read: .csv, .tsv, .xlsx or .jsonl."
    ),
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Give ${var.NAME} a value.")
]
VirtualFlag = Annotated[bool, typer.Option("--virtual", help="Work on a private display. Needs --yes.")]
Workers = Annotated[int, typer.Option(metavar="N", help="Share the rows over N private displays.")]

MAX_LISTED = 20
row_progress = partial(progress, "Rows")


def variables_from(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    for name, sign, _ in pairs:
        if not (name and sign):
            raise BadInputError(
                f"--set {quoted(name)} lacks a name or a value. Write it like --set month=May."
            )
    return {name: value for name, _, value in pairs}


def check(job: JobFile, rows: RowsFile = None, settings: Settings = None, as_json: JsonFlag = False) -> None:
    """Find the mistakes in a job and its rows. Needs no display."""
    with _errors_as_json(as_json, rows={}, notes=[]):
        prepared = prepared_for(Request(job, rows, variables=variables_from(settings)))
    from deskhand.jobs.rows.preview import preview
    from deskhand.jobs.run.row_status import count, in_words

    masker, lacking = prepared.try_out()
    counts = count(prepared.rows) if rows else {}
    notes = [*map(masker.conceal_exact, prepared.notes()), *(f"Before a run: {error}" for error in lacking)]
    if as_json:
        print_json({"status": "done", "reason": "", "rows": counts, "notes": notes})
    else:
        summary = [f"Rows: {in_words(counts) or 'none'}."] if rows else []
        shown = [preview(prepared.plan.batch, masker)] if prepared.plan.batch else []
        print_text("\n".join([f"{job} has no mistakes.", *shown, *summary, *notes]))


def prepared_for(request: Request) -> Prepared:
    """Checks a request against its files and the ledger, as a run would."""
    from deskhand.jobs.plan import Draft

    draft = Draft(request.file)  # a file past the limits is refused before the rest has loaded
    from deskhand.jobs.run.database import open_database
    from deskhand.jobs.run.preparation import prepare

    with open_database() as database:
        return prepare(draft, request, database)


@contextmanager
def _errors_as_json(as_json: bool, **others: object) -> Iterator[None]:
    try:
        with translate_errors():
            yield
    except DeskhandError as error:
        if as_json:
            print_json({"status": error.status, "reason": str(error), **others})
        raise


def run(
    job: JobFile,
    rows: RowsFile = None,
    results: ResultsFile = None,
    settings: Settings = None,
    yes: YesFlag = False,
    allow_risky: RiskyFlag = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the last run, with its files, variables and date.")
    ] = False,
    again: Annotated[bool, typer.Option("--again", help="Repeat the rows that are finished.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Do only the row with this key. Can be repeated.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Do only the next N waiting rows.")] = None,
    step: Annotated[bool, typer.Option("--step", help="Stop before each step.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what each step would match now, and send no input.")
    ] = False,
    virtual: VirtualFlag = False,
    workers: Workers = 1,
    temporal: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Share the rows among this Temporal server's workers."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a job. Finished rows are never repeated."""
    with _errors_as_json(as_json, run=None):
        if dry_run and (virtual or workers > 1):
            raise BadInputError("A dry run starts no app, so a private display would be empty. Use your own.")
        if as_json and results == Path("-"):
            raise BadInputError("--json and --results - both need standard output. Give --results a file.")
        variables = variables_from(settings)
        request = Request(job, rows, results, variables, yes, allow_risky, virtual, workers, resume, again)
        request = replace(request, only=tuple(only or ()), limit=limit, step=step, temporal=temporal)
        if dry_run:
            _rehearse(prepared_for(request), as_json)
            return
        ending = carry_out(request)
    announce(ending, as_json)


def carry_out(request: Request) -> Ending:
    from deskhand.jobs.plan import Draft

    draft = Draft(request.file)
    if request.temporal is not None:
        require_sdk()
        from deskhand.jobs.temporal.starter import run_shared

        return run_shared(draft, request, row_progress)
    from deskhand.jobs.run.private_desktops import work_privately
    from deskhand.jobs.run.runner import run_job
    from deskhand.server import job_worker
    from deskhand.server.access import open_session

    crew = partial(work_privately, module_command(job_worker.__name__), request.workers)
    # A bar would be drawn over the questions.
    shown = (lambda _: nullcontext(lambda _: None)) if request.step else row_progress
    return run_job(draft, request, open_session, shown, crew if request.private else None)


def run_as_json(run: Run) -> dict[str, Any]:
    return {
        "run": run.id,
        "job": run.name,
        "status": run.status,
        "reason": run.message,
        "began": run.began.isoformat(timespec="seconds"),
        "ended": run.ended and run.ended.isoformat(timespec="seconds"),
        "rows": run.counts,
        "results": run.choices.results,
        "report": str(run.report) if run.report.exists() else None,
    }


def announce(ending: Ending, as_json: bool) -> None:
    """Prints how a run ended, and raises unless it is done."""
    from deskhand.jobs.run.row_status import in_words

    run, doubts = ending.run, ending.uncertain
    if as_json:
        uncertain = [dict(zip(("id", "row", "label"), doubt, strict=True)) for doubt in doubts]
        print_json(run_as_json(run) | {"uncertain": uncertain})
    else:
        summary = in_words(run.counts) or ("no rows" if run.choices.rows else run.status.replace("_", " "))
        report = f" Report: {run.report}" if run.status == "done" else ""
        (tell if run.choices.results == "-" else print_text)(f"{run.name}, run {run.id}: {summary}.{report}")
    if doubts:
        tell(f"{counted(len(doubts), 'row')} may have taken effect. Look in the app, then settle each:")
        for row_id, number, label in doubts[:MAX_LISTED]:
            tell(f"  row {number}, {quoted(label)}: deskhand history settle {row_id} --done (or --redo)")
    if run.status != "done":
        raise error_for(run.status)(f"{run.message} Report: {run.report}")


def _rehearse(prepared: Prepared, as_json: bool) -> None:
    from deskhand.jobs.run.dry_run import rehearse
    from deskhand.server.access import open_session

    for note in prepared.notes():
        tell(note)
    for preview in rehearse(prepared, open_session):
        if as_json:
            print_json(preview._asdict())
        else:
            mark = {True: "✓", False: "✗", None: "·"}[preview.matched]
            print_text(f"{mark} {preview.place} {preview.step}: {preview.description}")
    tell("No input was sent. A target that only an earlier step would bring up can't match yet.")
