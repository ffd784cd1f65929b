"""models: list, fetch and check the models."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.errors import BadInputError, DeskhandError

if TYPE_CHECKING:
    from deskhand.core.settings import ModelSettings
    from deskhand.server.model_catalog import Model, Report

app = typer.Typer(help="List, fetch and check the models.", rich_markup_mode=None)

Roles = Annotated[
    list[str] | None, typer.Argument(help="Only these, by the role that `deskhand models` shows first.")
]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, as_json: JsonFlag = False) -> None:
    context.obj = as_json  # so that `models --json check` is not quietly plain text
    if context.invoked_subcommand is None:
        list_models(context, as_json)


@app.command("list")
def list_models(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the models that the settings call for. The default."""
    from deskhand.server.model_catalog import listed

    models, as_json = _chosen(_settings(), None), as_json or context.obj
    reports = _show(map(listed, models), as_json)
    if not as_json and any(report.status == "missing" for report in reports):
        print("\nWhat is missing is downloaded when first needed, or now by `deskhand models fetch`.")


@app.command()
def fetch(context: typer.Context, roles: Roles = None, as_json: JsonFlag = False) -> None:
    """Download the models that are not on this machine yet."""
    from deskhand.server.model_catalog import fetched

    _demand(_show(map(fetched, _chosen(_settings(), roles)), as_json or context.obj))


@app.command()
def check(context: typer.Context, roles: Roles = None, as_json: JsonFlag = False) -> None:
    """Verify, load and try each model, without the network. A remote chooser is asked only if named."""
    from deskhand.server.model_catalog import checked
    from deskhand_parsers.runtime.devices import choose_device

    settings = _settings()
    models, device = _chosen(settings, roles), choose_device(settings.device)
    _demand(_show((checked(model, device, connect=bool(roles)) for model in models), as_json or context.obj))


def _settings() -> ModelSettings:
    from deskhand.core.paths import Paths
    from deskhand.core.settings import load_settings

    return load_settings(Paths.current().settings).models


def _chosen(settings: ModelSettings, roles: list[str] | None) -> list[Model]:
    from deskhand.server.model_catalog import catalog

    models = catalog(settings)
    known = [model.role for model in models]
    if unknown := [role for role in roles or () if role not in known]:
        raise BadInputError(
            f"These settings use no model with the role “{unknown[0]}”. Choose from {', '.join(known)}."
        )
    return [model for model in models if not roles or model.role in roles]


def _show(reports: Iterable[Report], as_json: bool) -> list[Report]:
    """Prints each report as soon as it is known: a download takes a while."""
    shown = []
    for report in reports:
        if as_json:
            print_json(asdict(report))
        else:
            size = "" if report.bytes is None else f"{report.bytes / 1e6:.1f} MB"
            print_text(f"{report.role:15}{report.status:8}{size:>10}  {report.model}")
            if report.error:
                print_text(f"  {report.error}")
        shown.append(report)
    return shown


def _demand(reports: list[Report]) -> None:
    faults = []
    if failed := [report.role for report in reports if report.status == "failed"]:
        faults.append(f"Failed: {', '.join(failed)}. The cause is listed with each.")
    if missing := [report.role for report in reports if report.status == "missing"]:
        faults.append(f"Not downloaded: {', '.join(missing)}. Run `deskhand models fetch`.")
    if faults:
        raise DeskhandError(" ".join(faults))
