"""Writes a run's report: one HTML file that needs no other."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from deskhand.core.files import replacing
from deskhand.core.secrets import Secrets
from deskhand.jobs.plan import Plan
from deskhand.jobs.run.row_status import OUTCOMES, RowStatus
from deskhand.jobs.run.runs import Run, folder_of
from deskhand.jobs.run.trace import OUTSIDE_ROWS, read_trace

MAX_LISTED = 5000


def write_report(run: Run, plan: Plan, rows: Sequence[RowStatus], masker: Secrets) -> None:
    def shown(row: RowStatus) -> dict[str, Any]:
        output = json.loads(row.output or "{}")
        troubled = row.outcome in ("failed", "uncertain")
        return {
            "id": row.id,
            "number": row.entry and row.entry.number,
            "label": masker.conceal_exact(row.entry.label) if row.entry else "",
            "cells": [masker.conceal_exact(cell) for cell in row.entry.cells] if row.entry else [],
            "read": [output.get("variables", {}).get(name, "") for name in plan.job.variables],
            "table_rows": len(output.get("table", ())),
            "run": row.run,
            "note": row.message,
            **(read_trace(folder_of(row.run or run.id), row.key, row.message) if troubled else {}),
        }

    sections = {outcome: [row for row in rows if row.outcome == outcome] for outcome in OUTCOMES}
    told_by_a_row = any(row.message == run.message for row in rows)
    loader = PackageLoader(__package__, "")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    run.folder.mkdir(exist_ok=True)
    with replacing(run.report) as file:
        file.writelines(
            pages.get_template("report.html").generate(
                run=run,
                job=plan.job,
                columns=plan.batch.columns if plan.batch else None,
                titles=OUTCOMES,
                halt=None if told_by_a_row else read_trace(run.folder, OUTSIDE_ROWS, run.message),
                sections={name: list(map(shown, found[:MAX_LISTED])) for name, found in sections.items()},
            )
        )
