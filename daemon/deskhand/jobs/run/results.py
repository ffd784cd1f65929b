"""Writes the results file: every row of the rows file with its outcome, and what the job read."""

from __future__ import annotations

import codecs
import csv
import errno
import io
import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TextIO, cast

from deskhand.core.errors import BadInputError
from deskhand.core.files import STANDARD_STREAM, replacing
from deskhand.core.secrets import Secrets
from deskhand.jobs.plan import Plan
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.run.row_status import RowStatus

FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".xlsx")
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
NUMBER = re.compile(r"-\d[\d.,]*")
MAX_CELL_LENGTH = 32_767
MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 2**20, 2**14
# XlsxWriter takes "<r>…</r>" for its own markup, and escapes only the first of "_x0041_x0042_". Such text
# is written in pieces, none of which looks like markup or an escape.
MISTAKEN = re.compile(r"(?<=^<)(?=r>)|(?<=_)(?=x[0-9a-fA-F]{4}_)")


def vet_destination(path: Path, plan: Plan) -> None:
    """Refuses a path that can't be written, or that names one of the job's inputs."""
    if path == STANDARD_STREAM:
        return
    if path.suffix.lower() not in FORMATS:
        raise BadInputError(
            f"{path} is no kind of results file. End its name in one of {', '.join(FORMATS)}."
        )
    if path.is_dir() or not os.access(path.resolve().parent, os.W_OK) or not path.parent.is_dir():
        raise BadInputError(f"Can't write {path}. Give a file in a folder that you can write to.")
    inputs = [*plan.job.files, *([plan.batch.file] if plan.batch else [])]
    if path.exists() and any(_is_same(path, file) for file in inputs):
        raise BadInputError(f"The results would replace {path}, which the job reads. Give another name.")


def _is_same(path: Path, source: Path) -> bool:
    try:
        found = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
    except OSError:
        return False
    return os.path.samestat(path.stat(), found)


def would_only_erase(path: Path, plan: Plan, rows: Sequence[RowStatus]) -> bool:
    """True if a job without rows read nothing. It has no ledger, so the file is the only copy there is."""
    if plan.batch or not (plan.job.variables or plan.job.table_columns) or rows[0].outcome == "done":
        return False
    return path != STANDARD_STREAM and path.exists() and not any(json.loads(rows[0].output or "{}").values())


def write_results(path: Path, plan: Plan, rows: Iterable[RowStatus], masker: Secrets) -> None:
    given = plan.batch.columns if plan.batch else ()
    header = _distinct([*given, *plan.job.variables, *plan.job.table_columns, "status", "problem"])
    lines = ([masker.conceal_exact(cell) for cell in line] for row in rows for line in _lines(plan, row))
    try:
        if path == STANDARD_STREAM:
            # As bytes, or Windows would write its code page and double each carriage return.
            sys.stdout.flush()
            stream = codecs.getwriter("utf-8")(sys.stdout.buffer, "replace")
            _write_text(cast(TextIO, stream), ".csv", header, lines)
            stream.flush()
            return
        with replacing(path.resolve()) as file:
            if path.suffix.lower() == ".xlsx":
                file.buffer.write(_workbook(header, lines))
            else:
                _write_text(file, path.suffix.lower(), header, lines)
    except OSError as error:
        fix = (
            "The results are safe in the ledger: go on with --resume and another --results."
            if plan.batch
            else "Give another --results. The job has no rows, so its steps will all be done again."
        )
        raise BadInputError(f"Can't write {path}: {error.strerror}. {fix}") from error


def _lines(plan: Plan, row: RowStatus) -> Iterator[list[str]]:
    """Yields a line for each row of the file, or, where the job read a table, for each row of that."""
    output = json.loads(row.output) if row.output else {"variables": {}, "table": []}
    variables = [output["variables"].get(name, "") for name in plan.job.variables]
    status, problem = row.of_line(None)
    for cells, *flawed in output["table"]:  # an older ledger has no list of doubtful cells
        flaws = zip(("Cut off on the screen", "In doubt"), flawed, strict=False)
        note = " ".join(
            filter(None, [*(f"{flaw}: {', '.join(names)}." for flaw, names in flaws if names), problem])
        )
        read = [cells.get(name, "") for name in plan.job.table_columns]
        yield [*(row.entry.cells if row.entry else ()), *variables, *read, status, note]
    empty_table = row.entry is None and plan.job.table_columns and status == "done"
    if not output["table"] and not empty_table:
        lines = _with_line_variables(plan, row.entry, output.get("lines", {}))
        for record, (given, own) in zip(row.entry.records if row.entry else [None], lines, strict=True):
            read = [own.get(name, shared) for name, shared in zip(plan.job.variables, variables, strict=True)]
            yield [*given, *read, *[""] * len(plan.job.table_columns), *row.of_line(record)]


def _with_line_variables(
    plan: Plan, entry: Entry | None, lines: Mapping[str, Mapping[str, str]]
) -> Iterator[tuple[Sequence[str], Mapping[str, str]]]:
    """Yields each line's cells, and what `for_each` read for it; what it read for others is blank."""
    if entry is None or plan.batch is None:
        yield (), {}
        return
    blanks = {name: "" for read in lines.values() for name in read}
    keys = entry.line_keys(plan.batch.ids) if lines else [""] * len(entry.records)
    for record, key in zip(entry.records, keys, strict=True):
        yield record.cells, {**blanks, **lines.get(key, {})}


def _distinct(names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        taken = {other.casefold() for other in found}
        options = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        found.append(next(option for option in options if option.casefold() not in taken))
    return found


def _as_text(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell


def _write_text(file: TextIO, suffix: str, header: list[str], lines: Iterable[list[str]]) -> None:
    if suffix == ".jsonl":
        for line in lines:
            print(json.dumps(dict(zip(header, line, strict=True)), ensure_ascii=False), file=file)
        return
    writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerows(map(_as_text, line) for line in itertools.chain([header], lines))


def _workbook(header: list[str], lines: Iterable[list[str]]) -> bytes:
    """Makes it in memory, so that a full disk fails one plain write."""
    from xlsxwriter import Workbook

    book = Workbook(content := io.BytesIO(), {"in_memory": True})
    sheet, as_text = book.add_worksheet("Results"), book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    for row, line in enumerate(itertools.chain([header], lines)):
        if row >= MAX_SHEET_ROWS or len(line) > MAX_SHEET_COLUMNS:
            raise OSError(errno.EFBIG, "there are more lines or columns than a sheet holds")
        if cut := [name for name, text in zip(header, line, strict=True) if _fitted(text) != text]:
            note = f"Cut to the {MAX_CELL_LENGTH:,} characters that a cell holds: {', '.join(cut)}."
            line[-1] = f"{note} CSV and JSON Lines results keep all. {line[-1]}".strip()
        for column, text in enumerate(map(_fitted, line)):
            if len(pieces := MISTAKEN.split(text)) > 1:
                sheet.write_rich_string(row, column, as_text, *pieces, as_text)
            elif text:
                sheet.write_string(row, column, text, as_text)
    book.close()
    return content.getvalue()


def _fitted(text: str) -> str:
    """Cuts it to a cell's length, which Excel counts in UTF-16 units."""
    if len(text) * 2 <= MAX_CELL_LENGTH:
        return text
    return text.encode("utf-16-le", "replace")[: MAX_CELL_LENGTH * 2].decode("utf-16-le", "ignore")
