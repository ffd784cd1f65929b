"""Reads the rows of an XLSX, XLS or ODS workbook, from the sheet that has the job's columns."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from deskhand.core.diagnostics import quoted, suggestion
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.file.placeholders import column_id
from deskhand.jobs.rows.ods import ods_sheets
from deskhand.jobs.rows.sheet import Merge, Sheet
from deskhand.jobs.rows.table import Covered, Record, Table, find_headings, under_header
from deskhand.jobs.rows.xls import xls_sheets
from deskhand.jobs.rows.xlsx import xlsx_sheets

MAX_UNPACKED_SIZE = 1024 * 2**20


def read_workbook(file: Path, content: bytes, options: RowOptions, wanted: Collection[str]) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which don't matter here
            return _table(file, _sheets(file, content, options.date_format), options, wanted)
    except DeskhandError:
        raise
    except Exception as error:  # the libraries let out whatever their parsers raise
        raise BadInputError(
            f"{file} can't be read as a workbook ({error}). Save it as .xlsx or CSV, with no password."
        ) from error


def _sheets(file: Path, content: bytes, date_format: str | None) -> list[Sheet]:
    if not content.startswith(b"PK"):
        return xls_sheets(content, date_format)
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_SIZE:
        raise BadInputError(f"{file} unpacks to over 1 GiB. Save the sheet alone, or as CSV.")
    if "content.xml" in archive.namelist():
        return ods_sheets(archive)
    if "[Content_Types].xml" not in archive.namelist():
        raise ValueError("it is a zip archive of other files")
    return xlsx_sheets(content, date_format)


def _table(file: Path, sheets: list[Sheet], options: RowOptions, wanted: Collection[str]) -> Table:
    if (name := options.sheet) is None:
        possible = [sheet for sheet in sheets if sheet.visible]
    elif not (possible := [sheet for sheet in sheets if column_id(sheet.name) == column_id(name)]):
        fix = suggestion(name, [sheet.name for sheet in sheets])
        raise BadInputError(f"{file} has no sheet {quoted(name)}. {fix}")
    headings = find_headings(file, {sheet: sheet.records() for sheet in possible}, wanted, options.header)
    most = max(heading.wanted for heading in headings.values())
    sheet, *rivals = [sheet for sheet, heading in headings.items() if heading.wanted == most]
    if rivals and most == len(wanted):
        raise BadInputError(
            f"{file}: the rows could be on sheet {quoted(sheet.name)} or "
            f"{quoted(rivals[0].name)}. Name one in the job: `rows: {{sheet: {sheet.name}}}`."
        )
    header, layout = headings[sheet].number, sheet.layout()
    records = _with_covered(sheet.records(), [merge for merge in layout.merged if merge.rows.start > header])
    table = under_header(file, records, header, wanted, named=bool(options.header))
    hidden = frozenset(record.number for record in table.records if record.number in layout.hidden)
    return table._replace(origin=f"sheet {quoted(sheet.name)}, {table.origin}", hidden=hidden)


def _with_covered(records: Iterator[Record], merges: Sequence[Merge]) -> Iterator[Record]:
    """Marks the cells that are merged into another."""
    ahead = sorted(merges, key=lambda merge: merge.rows.start, reverse=True)
    under_way: dict[Merge, str] = {}
    width = 0
    for number, given in records:
        width = max(width, len(given))  # a merge may run to the sheet's last column
        cells = [*given, *[""] * (width - len(given))] if merges else []
        while ahead and ahead[-1].rows.start <= number:
            merge = ahead.pop()
            is_there = merge.rows.start == number and merge.columns.start < width
            under_way[merge] = cells[merge.columns.start] if is_there else ""
        under_way = {merge: first for merge, first in under_way.items() if number in merge.rows}
        for (rows, columns), first in under_way.items():
            for at in range(columns.start + (number == rows.start), min(columns.stop, width)):
                cells[at] = covered = Covered(cells[at])
                covered.above = first if at == columns.start else ""
        yield Record(number, cells if under_way else given)
