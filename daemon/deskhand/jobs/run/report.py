"""A run's report: one HTML file that needs no other."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from deskhand.core.files import replacing
from deskhand.core.secrets import Secrets
from deskhand.jobs.plan import Plan
from deskhand.jobs.run.row_status import OUTCOMES, RowStatus
from deskhand.jobs.run.runs import Run, picture_of
from deskhand.jobs.run.worker import OUTSIDE_ROWS

MAX_LISTED = 5000
CANDIDATE = re.compile(r" +\d+\. (.*)")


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
            **(_failure(row.message, picture_of(row.run or run.id, row.key)) if troubled else {}),
        }

    sections = {outcome: [row for row in rows if row.outcome == outcome] for outcome in OUTCOMES}
    told_by_a_row = any(row.message == run.message for row in rows)
    run.folder.mkdir(exist_ok=True)
    with replacing(run.report) as file:
        file.writelines(
            _template().generate(
                run=run,
                job=plan.job,
                columns=plan.batch.columns if plan.batch else None,
                titles=OUTCOMES,
                halt=None if told_by_a_row else _failure(run.message, picture_of(run.id, OUTSIDE_ROWS)),
                sections={name: list(map(shown, found[:MAX_LISTED])) for name, found in sections.items()},
            )
        )


@cache
def _template() -> Template:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)


def _failure(message: str, picture: Path) -> dict[str, Any]:
    problem, *lines = message.split("\n")
    return {
        "problem": problem,
        "candidates": [found[1] for line in lines if (found := CANDIDATE.fullmatch(line))],
        "fix": " ".join(line for line in lines if not CANDIDATE.fullmatch(line)),
        "picture": base64.b64encode(picture.read_bytes()).decode() if picture.is_file() else None,
    }
