"""Writes a run's report: one HTML page with every row and its trace, which needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from deskhand.core.errors import DeskhandError
from deskhand.core.files import replacing
from deskhand.core.secrets import MASK, SECRET_NAME, Secrets
from deskhand.jobs.plan import Plan
from deskhand.jobs.run.row_status import OUTCOMES, RowStatus
from deskhand.jobs.run.runs import Run, folder_of
from deskhand.jobs.run.trace import OUTSIDE_ROWS, SIDES, Trace, read_trace

MAX_LISTED = 50_000
MAX_LINES = 100
MAX_CELL_LENGTH = 1000
MAX_EMBEDDED_SIZE = 16 * 2**20
TROUBLED = ("uncertain", "failed")


def write_report(run: Run, plan: Plan, rows: Sequence[RowStatus], masker: Secrets) -> None:
    run.folder.mkdir(exist_ok=True)
    page = _Page(run, plan, masker)
    message = "" if any(row.message == run.message for row in rows) else run.message
    # What needs a person comes first, and so has the first claim on the room for pictures.
    listed = page.halt() if message else []
    for outcome in OUTCOMES:
        listed += map(page.row, [row for row in rows if row.outcome == outcome][:MAX_LISTED])
    data = {
        "run": run.id,
        "columns": plan.batch.columns if plan.batch else None,
        "variables": plan.job.variables,
        "titles": list(OUTCOMES.items()),
        "counts": run.counts,
        "rows": listed,
    }
    loader = PackageLoader(__package__, "report_page")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    with replacing(run.report) as file:
        file.writelines(
            pages.get_template("report.html").generate(
                run=run,
                job=plan.job,
                notes=[*map(masker.conceal_exact, plan.batch.notes)] if plan.batch else [],
                message=message,
                data=data,
                pictures=page.embedded,
                nonce=secrets.token_hex(16),
            )
        )


class _Page:
    """Makes the data that the page's script shows."""

    def __init__(self, run: Run, plan: Plan, masker: Secrets) -> None:
        self._run, self._variables, self._masker = run, plan.job.variables, masker
        self._secret = [bool(SECRET_NAME.search(name)) for name in (plan.batch.columns if plan.batch else ())]
        self._room = MAX_EMBEDDED_SIZE
        self.embedded: dict[str, str] = {}
        """Pictures in base64, by name."""

    def halt(self) -> list[dict[str, Any]]:
        """Returns a failure of the setup or a reset as one more row."""
        trace = self._trace(self._run.folder, OUTSIDE_ROWS)
        return [{"outcome": "halt", "error": trace.pop("error"), "trace": trace}] if "error" in trace else []

    def row(self, row: RowStatus) -> dict[str, Any]:
        output = json.loads(row.output or "{}")
        # An uncertain row's trace is in the run that left it so.
        folder = folder_of(row.run) if row.run and row.run != self._run.id else self._run.folder
        trace = self._trace(folder, row.key) if row.outcome not in ("waiting", "skipped") else {}
        error = trace.pop("error", None) or DeskhandError(row.message).fields()
        shown = {
            "outcome": row.outcome,
            "id": row.id,
            "run": row.run,
            "read": [self._short(output.get("variables", {}).get(name, "")) for name in self._variables],
            "table": len(output.get("table", ())),
            "trace": trace,
            **({"error": error} if row.outcome in TROUBLED else {"note": row.message}),
        }
        if entry := row.entry:
            label = entry.label
            for cell, secret in zip(entry.cells, self._secret, strict=True):
                label = label.replace(cell.strip(), MASK) if secret and cell.strip() else label
            lines = [
                [number, *map(self._short, cells, self._secret)]
                for number, cells in entry.records[:MAX_LINES]
            ]
            shown |= {"label": self._short(label), "lines": lines, "more": len(entry.records) - len(lines)}
        return {name: value for name, value in shown.items() if value}

    def _short(self, cell: str, secret: bool = False) -> str:
        text = MASK if secret and cell else self._masker.conceal_exact(cell)
        return text if len(text) <= MAX_CELL_LENGTH else text[:MAX_CELL_LENGTH] + "…"

    def _trace(self, folder: Path, key: str) -> Trace:
        trace = read_trace(folder, key)
        for picture in (step[side] for step in trace.get("steps", ()) for side in SIDES if side in step):
            picture["image"] = self._store(picture["image"])
        return trace

    def _store(self, image: str) -> str:
        """Puts a picture in the page, or beside it once the page would be slow to open. Returns its name."""
        name = hashlib.sha256(image.encode()).hexdigest()[:16]
        if name not in self.embedded and len(image) <= self._room:
            self.embedded[name] = image
            self._room -= len(image)
        elif name not in self.embedded:
            (self._run.folder / f"{name}.webp").write_bytes(base64.b64decode(image))
        return name
