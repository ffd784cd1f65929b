"""Reads the sheets of an Excel 97-2003 workbook, with xlrd."""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from deskhand.jobs.rows.formats import displayed
from deskhand.jobs.rows.sheet import Layout, Merge, Sheet, error_cell
from deskhand.jobs.rows.table import Record

SHORT_DATE, SHORT_DATE_AND_TIME = 14, 22


def xls_sheets(content: bytes, date_format: str | None) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    return [
        Sheet(
            sheet.name, not sheet.visibility, partial(_records, sheet, date_format), partial(_layout, sheet)
        )
        for sheet in book.sheets()
    ]


def _records(sheet: Any, date_format: str | None) -> Iterator[Record]:
    for number, cells in enumerate(sheet.get_rows(), 1):
        yield Record(number, [_text(sheet.book, cell, date_format) for cell in cells])


def _layout(sheet: Any) -> Layout:
    return Layout(
        {index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden},
        [Merge(range(top + 1, end + 1), range(*columns)) for top, end, *columns in sheet.merged_cells],
    )


def _text(book: Any, cell: Any, date_format: str | None) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_cell(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if isinstance(cell.value, str):
        return cell.value
    key = book.xf_list[cell.xf_index].format_key
    form = (
        BUILTIN_FORMATS[key] if key in (SHORT_DATE, SHORT_DATE_AND_TIME) else book.format_map[key].format_str
    )
    if cell.ctype != xlrd.XL_CELL_DATE:
        return displayed(cell.value, form or "General", date_format)
    form = form or BUILTIN_FORMATS[SHORT_DATE]  # East Asian dates are regional too
    try:
        moment = from_excel(
            cell.value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, is_timedelta_format(form)
        )
    except (OverflowError, ValueError):
        return error_cell("#VALUE!")
    return displayed(moment, form, date_format)
