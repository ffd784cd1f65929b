"""Reads the sheets of an XLSX workbook, with openpyxl."""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from xml.parsers import expat

import openpyxl
from openpyxl.cell.read_only import EmptyCell
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import range_boundaries

from deskhand.jobs.rows.formats import displayed
from deskhand.jobs.rows.sheet import MAX_SHEET_ROWS, UNSAVED_FORMULA, Layout, Merge, Sheet, error_cell
from deskhand.jobs.rows.table import Cell, Record

# openpyxl's copy of the Accounting format has lost its semicolons.
MENDED_FORMATS = {BUILTIN_FORMATS[44]: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'}


def xlsx_sheets(content: bytes, date_format: str | None) -> list[Sheet]:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    readers = {sheet: _Reader(sheet, content, date_format) for sheet in book.worksheets}
    return [Sheet(s.title, s.sheet_state == "visible", r.records, r.layout) for s, r in readers.items()]


class _Reader:
    def __init__(self, sheet: Any, content: bytes, date_format: str | None) -> None:
        self._sheet, self._content, self._date_format = sheet, content, date_format

    def records(self) -> Iterator[Record]:
        for number, cells in enumerate(_rows_of(self._sheet), 1):
            yield Record(number, [self._text(cell) for cell in cells])

    def layout(self) -> Layout:
        """Scans the sheet's XML, as openpyxl leaves this out unless it loads every cell into memory."""
        layout, number = Layout(), 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal number
            if tag.endswith("/main row"):
                number = int(float(attributes.get("r", number + 1)))
                if attributes.get("hidden") in ("1", "true") or attributes.get("ht") == "0":
                    layout.hidden.add(number)
            elif tag.endswith("/main mergeCell"):
                left, top, right, bottom = range_boundaries(attributes["ref"])
                if left and top:
                    layout.merged.append(Merge(range(top, bottom + 1), range(left - 1, right)))

        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = start
        with self._sheet._get_source() as source:
            parser.ParseFile(source)
        return layout

    def _text(self, cell: Any) -> str:
        if cell.value is None:
            maybe = not isinstance(cell, EmptyCell) and cell.data_type == "n"
            return UNSAVED_FORMULA if maybe and cell.coordinate in self._formulas else ""
        if cell.data_type == "e":
            return error_cell(cell.value)
        form = cell.number_format or "General"
        text = displayed(cell.value, MENDED_FORMATS.get(form, form), self._date_format)
        if form in MENDED_FORMATS and isinstance(text, Cell):
            text.in_key = displayed(cell.value, form, self._date_format)
        return text

    @cached_property
    def _formulas(self) -> set[str]:
        """openpyxl gives either formulas or their results, so this takes a second reading."""
        twin = openpyxl.load_workbook(io.BytesIO(self._content), read_only=True)[self._sheet.title]
        return {cell.coordinate for row in _rows_of(twin) for cell in row if cell.data_type == "f"}


def _rows_of(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # many programs state too small a range, and openpyxl would stop there
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_SHEET_ROWS:
            raise ValueError("it has more rows than a sheet can")
        yield cells
