"""Prints the facts of LibreOffice's open document as JSON. The system's Python runs it, since it has UNO."""

from __future__ import annotations

import importlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Pairs = Iterator[tuple[str, object]]
ALIGNMENTS = {1: "right", 2: "justified", 3: "centered"}
NUMBER_FORMATS = {8: "currency", 128: "percent"}
BULLET = 6


def each(container: Any) -> Iterator[Any]:
    items = container.createEnumeration()
    while items.hasMoreElements():
        yield items.nextElement()


def looks(text: Any) -> Iterator[str]:
    marks = {
        "bold": text.CharWeight > 100,
        "italic": text.CharPosture.value != "NONE",
        "underlined": text.CharUnderline,
        "struck": text.CharStrikeout,
        "colored": text.CharColor > 0,
    }
    yield from (f"doc {name}" for name, present in marks.items() if present)


def paragraph_facts(paragraph: Any) -> Pairs:
    yield "doc text", paragraph.String
    if paragraph.ParaStyleName != "Standard":
        yield f"doc style {paragraph.ParaStyleName}", paragraph.String
        return
    if paragraph.ParaAdjust in ALIGNMENTS:
        yield f"doc {ALIGNMENTS[paragraph.ParaAdjust]}", paragraph.String
    if paragraph.NumberingIsNumber and paragraph.NumberingRules:
        level = {setting.Name: setting.Value for setting in paragraph.NumberingRules.getByIndex(0)}
        yield "doc bulleted" if level["NumberingType"] == BULLET else "doc numbered", paragraph.String
    for portion in each(paragraph):
        if words := portion.String.strip():
            yield from ((look, words) for look in looks(portion))
            if portion.CharHeight != 12:
                yield f"doc size {portion.CharHeight:g}", words
            if portion.CharFontName != "Liberation Serif":
                yield f"doc font {portion.CharFontName}", words


def writer(document: Any) -> Pairs:
    for part in each(document.Text):
        if part.supportsService("com.sun.star.text.TextTable"):
            yield "doc tables", f"{part.Columns.Count} columns, {part.Rows.Count} rows"
        elif part.String:
            yield from paragraph_facts(part)
    view = document.CurrentController
    yield "doc landscape", document.StyleFamilies.getByName("PageStyles").getByName("Standard").IsLandscape
    yield "doc tracking", document.RecordChanges
    yield "view zoom", view.ViewSettings.ZoomValue
    yield "view selection", view.ViewCursor.String


def sheet_facts(document: Any, sheet: Any) -> Pairs:
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(False)
    used.gotoStartOfUsedArea(True)
    corner = used.RangeAddress
    area = sheet.getCellRangeByPosition(0, 0, min(corner.EndColumn, 25), min(corner.EndRow, 40))
    if area.DataArray == (("",),):
        return
    for row, values in enumerate(area.DataArray):
        texts = [f"{value:g}" if isinstance(value, float) else value or "" for value in values]
        yield "doc rows", ",".join(texts).rstrip(",")
        for column in (column for column, text in enumerate(texts) if text):
            cell, name = area.getCellByPosition(column, row), f"{chr(ord('A') + column)}{row + 1}"
            yield from ((look, name) for look in looks(cell))
            kind = document.NumberFormats.getByKey(cell.NumberFormat).Type & ~1
            if kind in NUMBER_FORMATS:
                yield f"doc {NUMBER_FORMATS[kind]}", name
            if cell.Formula.startswith("="):
                yield "view formulas", f"{name}{cell.Formula}"
    yield from (("doc hidden", column.Name) for column in area.Columns if not column.IsVisible)


def calc(document: Any) -> Pairs:
    for sheet in document.Sheets:
        yield "doc sheets", sheet.Name
        yield from sheet_facts(document, sheet)
    view = document.CurrentController
    yield "view sheet", view.ActiveSheet.Name
    yield "view selection", getattr(view.Selection, "AbsoluteName", "").replace("$", "")
    if view.hasFrozenPanes():
        # SplitRow is worked out from pixels, and can be one too many.
        rows = view.getByIndex(view.Count - 1).FirstVisibleRow
        yield "view frozen", f"{view.SplitColumn} columns, {rows} rows"


def impress(document: Any) -> Pairs:
    for slide in document.DrawPages:
        words = " ".join(
            getattr(shape, "String", "") for shape in slide if not shape.IsEmptyPresentationObject
        )
        yield "doc slides", (words.strip() or "(empty)") + ("" if slide.Visible else " (hidden)")
    yield "view presenting", document.Presentation.isRunning()


def main(pipe: str) -> None:
    local = importlib.import_module("uno").getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    office = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ServiceManager")
    readers = {"text.Text": writer, "sheet.Spreadsheet": calc, "presentation.Presentation": impress}
    facts = defaultdict(list)
    documents = list(each(office.createInstance("com.sun.star.frame.Desktop").Components))
    # A running slide show lists its document twice.
    for document in (one for at, one in enumerate(documents) if one not in documents[:at]):
        for kind, reader in readers.items():
            if document.supportsService(f"com.sun.star.{kind}Document"):
                for name, value in reader(document):
                    facts[name].append(str(value))
    print(json.dumps({name: "\n".join(values) for name, values in facts.items()}))


if __name__ == "__main__":
    main(sys.argv[1])
