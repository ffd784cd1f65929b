"""Reads the sheets of an OpenDocument workbook, which stores each cell's displayed text beside its value."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element, iterparse

from deskhand.jobs.rows.formats import stored
from deskhand.jobs.rows.sheet import (
    MAX_SHEET_COLUMNS,
    MAX_SHEET_ROWS,
    UNSAVED_FORMULA,
    Layout,
    Merge,
    Sheet,
    error_cell,
)
from deskhand.jobs.rows.table import Cell, Record

TABLE, OFFICE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
SPACING = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
# A few bytes of the file can repeat a cell over the whole sheet.
MAX_CELLS = 50_000_000
MAX_SPACES = 32_767


@dataclass
class _Rows:
    """One sheet's rows, as far as they are read."""

    runs: list[tuple[range, list[str]]] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)
    count: int = 0
    size: int = 0

    def add(self, row: Element) -> None:
        numbers = range(self.count + 1, self.count + 1 + _count(row, "number-rows-repeated"))
        self.count += len(numbers)
        cells: list[str] = []
        at = 0
        for element in row:
            text, times = _text(element), _count(element, "number-columns-repeated")
            down, across = _count(element, "number-rows-spanned"), _count(element, "number-columns-spanned")
            if down * across > 1:
                self.layout.merged.append(Merge(range(numbers[0], numbers[0] + down), range(at, at + across)))
            if text or isinstance(text, Cell):
                if at + times > MAX_SHEET_COLUMNS or self.count > MAX_SHEET_ROWS:
                    raise ValueError("it has more rows or columns than a sheet can")
                cells += [""] * (at - len(cells)) + [text] * times
            at += times
        self.size += len(cells) * len(numbers)
        if self.size > MAX_CELLS:
            raise ValueError(f"a sheet has over {MAX_CELLS:,} cells")
        if cells:
            self.runs.append((numbers, cells))
            if row.get(f"{TABLE}visibility", "visible") != "visible":
                self.layout.hidden.update(numbers)

    def records(self) -> Iterator[Record]:
        return (Record(number, cells) for numbers, cells in self.runs for number in numbers)

    def sheet(self, name: str, visible: bool) -> Sheet:
        return Sheet(name, visible, self.records, lambda: self.layout)


def ods_sheets(archive: zipfile.ZipFile) -> list[Sheet]:
    sheets, rows, hidden_styles, depth = [], _Rows(), set(), 0
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if element.tag == f"{TABLE}table":  # a drawing on a sheet may hold a table too
            depth += 1 if event == "start" else -1
            if not depth:
                visible = element.get(f"{TABLE}style-name") not in hidden_styles
                sheets.append(rows.sheet(element.get(f"{TABLE}name", ""), visible))
                rows = _Rows()
        elif event == "start":
            continue
        elif element.tag == f"{TABLE}table-row" and depth == 1:
            rows.add(element)
            element.clear()
        elif element.tag == f"{STYLE}style" and any(e.get(f"{TABLE}display") == "false" for e in element):
            hidden_styles.add(element.get(f"{STYLE}name"))
    return sheets


def _count(element: Element, name: str) -> int:
    return max(1, int(element.get(TABLE + name, 1)))


def _text(cell: Element) -> str:
    paragraphs = cell.findall(f"{TEXT}p")  # not those of a comment
    text = "\n".join(map(_spelt_out, paragraphs))
    if cell.get(f"{CALC}value-type") == "error":
        return error_cell(text)
    if (number := cell.get(f"{OFFICE}value")) and text not in ("TRUE", "FALSE"):
        raw, kind = stored(float(number)), "number"
    elif date := cell.get(f"{OFFICE}date-value"):
        raw, kind = stored(datetime.fromisoformat(date)), "date"
    elif time := DURATION.fullmatch(cell.get(f"{OFFICE}time-value", "")):
        days, hours, minutes, seconds = (float(part or 0) for part in time.groups()[1:])
        raw, kind = time[1] + stored(timedelta(days, seconds, minutes=minutes, hours=hours)), "date"
    elif paragraphs:
        return text
    else:  # programs other than spreadsheets often write the value alone
        text = cell.get(f"{OFFICE}string-value") or cell.get(f"{OFFICE}boolean-value", "").upper()
        return UNSAVED_FORMULA if not text and cell.get(f"{TABLE}formula") else text
    return Cell(text.strip() if paragraphs else raw, raw, kind=kind)


def _spelt_out(element: Element) -> str:
    if element.tag in SPACING:
        return SPACING[element.tag] * min(int(element.get(f"{TEXT}c", 1)), MAX_SPACES)
    return (element.text or "") + "".join(_spelt_out(child) + (child.tail or "") for child in element)
