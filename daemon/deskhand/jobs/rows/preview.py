"""Shows the first rows of a file as they were read."""

from __future__ import annotations

import heapq

from rich.cells import cell_len, set_cell_size

from deskhand.core.diagnostics import counted
from deskhand.core.secrets import MASK, SECRET_NAME, Secrets
from deskhand.jobs.rows.batch import Batch

MAX_ROWS = 5
MAX_COLUMNS = 8
MAX_WIDTH = 24


def preview(batch: Batch, masker: Secrets | None = None) -> str:
    """Returns a small table. A column that is named like a password is masked."""
    records = [record for entry in batch.entries for record in entry.records]
    names, conceal = batch.columns[:MAX_COLUMNS], (masker or Secrets()).conceal_exact
    lines = [["Row", *map(_short, names)]]
    for number, cells in heapq.nsmallest(MAX_ROWS, records, key=lambda record: record.number):
        pairs = zip(names, cells, strict=False)
        lines.append(
            [str(number), *(MASK if SECRET_NAME.search(n) else _short(conceal(c)) for n, c in pairs)]
        )
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    size = f"{counted(len(records), 'row')} and {counted(len(batch.columns), 'column')}"
    title = f"Read {size} from {batch.file}" + f" ({batch.origin})" * bool(batch.origin)
    table = ["  " + "  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines]
    return "\n".join([f"{title}:", *table, *["  …"] * (len(records) > MAX_ROWS)])


def _short(cell: str) -> str:
    text = "".join(c if c.isprintable() else "↵" if c == "\n" else " " for c in cell[: MAX_WIDTH + 1])
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 1] + "…"
