"""Reads a rows file. Its content tells its format, since people save one format under another's name."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from deskhand.core.diagnostics import quoted
from deskhand.core.errors import BadInputError
from deskhand.core.files import decoded, read_at_most
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.file.placeholders import column_id
from deskhand.jobs.rows.table import Cell, Record, Table, find_headings, require_few_enough, under_header

MAX_FILE_SIZE = 256 * 2**20
SAMPLE_SIZE = 2**20
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|style|table)\b", re.I)


def read_rows(file: Path, options: RowOptions, wanted: Collection[str]) -> Table:
    """`wanted` are the ids of the columns that the job uses; they tell the header from a title."""
    content = read_at_most(file, MAX_FILE_SIZE, "Split it; the ledger spans the parts.")
    if content.startswith((ZIP, OLE)):
        from deskhand.jobs.rows.workbook import read_workbook

        return read_workbook(file, content, options, wanted)
    fix = "Save it as UTF-8, or name its encoding in the job: `rows: {encoding: cp1251}`."
    text = decoded(content, file, options.encoding, fix).removesuffix("\x1a")  # DOS ends files with that
    text = re.sub("(?<=[\r\n])\ufeff", "", text) if "\ufeff" in text else text  # where files were joined
    if text.startswith("```"):  # pasted from a chat or a README
        text = re.sub(r"\A```\w*|(?<=[\r\n])```\s*\Z", "", text)
    if "\0" in text:
        raise BadInputError(f"{file} isn't text. Give a CSV, TSV, XLSX, XLS, ODS or JSON Lines file.")
    if MARKUP.match(text):  # what many web apps export as ".xls"
        raise BadInputError(f"{file} is HTML or XML. Open it in a spreadsheet, and save it as .xlsx or CSV.")
    if re.match(r'\s*(\[\s*)?\{\s*"', text) or file.suffix.lower() in (".jsonl", ".ndjson"):
        return _json_lines(file, text)
    return _delimited(file, text, options, wanted)


def _delimited(file: Path, text: str, options: RowOptions, wanted: Collection[str]) -> Table:
    csv.field_size_limit(MAX_FILE_SIZE)
    separators = "\t" if options.separator == "tab" else options.separator or SEPARATORS
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.I):  # Excel's way to name it
        separators, text = hint[1], text[hint.end() :]
    samples = {separator: _sample(text, separator) for separator in separators}
    headings = find_headings(file, samples, wanted, options.header)
    best = max(headings.values())
    separator, *rivals = [separator for separator, heading in headings.items() if heading == best]
    if rivals and best.width > 1:
        raise BadInputError(
            f"{file}, row {best.number}: the separator could be {separator!r} or {rivals[0]!r}. "
            f"Name it in the job: `rows: {{separator: {json.dumps(rivals[0])}}}`."
        )
    if len(rivals) == len(SEPARATORS) - 1:  # one column, whose commas are text
        separator = NO_SEPARATOR
    header = next(record.cells for record in _sample(text, separator) if record.number == best.number)
    spaced = len(header) > 1 and header[0] == header[0].strip() and all(c.startswith(" ") for c in header[1:])
    records = _records(file, text, separator, spaced)
    table = under_header(file, records, best.number, wanted, named=bool(options.header))
    parted = "" if separator == NO_SEPARATOR else f"separator {separator!r}, "
    return table._replace(origin=parted + table.origin)


def _sample(text: str, separator: str) -> Iterator[Record]:
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text[:SAMPLE_SIZE], ""), delimiter=separator)
        yield from map(Record._make, enumerate(reader, 1))


def _records(file: Path, text: str, separator: str, spaced: bool) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text, ""), delimiter=separator, skipinitialspace=spaced, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield Record(number, cells)
    except csv.Error as error:
        raise BadInputError(
            f"{file}, row {number + 1}: a quoted cell doesn't end where it should ({error}). "
            'Close its quotes, and write a quote inside it as "".'
        ) from error


def _json_lines(file: Path, text: str) -> Table:
    names: dict[str, str] = {}
    found = []
    for number, line in enumerate(io.StringIO(text, None), 1):
        if line.strip():
            cells: dict[str, str] = {}
            for name, value in _json_pairs(line, f"{file}, row {number}"):
                if (name_id := column_id(name)) in cells:
                    raise BadInputError(f"{file}, row {number}: {quoted(name)} is given twice. Remove one.")
                names.setdefault(name_id, " ".join(name.split()))
                cells[name_id] = _json_cell(value)
            if "".join(cells.values()).strip():
                found.append((number, cells))
                require_few_enough(file, len(found))
    if not names:
        raise BadInputError(f"{file} is empty. Write one JSON object a line.")
    records = [Record(number, tuple(cells.get(name_id, "") for name_id in names)) for number, cells in found]
    return Table(file, tuple(names.values()), records, "JSON Lines")


def _json_pairs(line: str, place: str) -> tuple[tuple[str, Any], ...]:
    try:
        pairs = json.loads(line, parse_float=str, parse_int=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{place}: this isn't JSON ({error}). Write one whole {{...}} a line.") from error
    if not isinstance(pairs, tuple):
        raise BadInputError(f"{place}: this isn't a JSON object. Write one {{...}} a line.")
    return pairs


def _json_cell(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "" if value is None else json.dumps(value)
    if not isinstance(value, str):
        return Cell(json.dumps(value), problem="is a list, an object or no number. Make it a string")
    if re.search("[\ud800-\udfff]", value):
        return Cell(ascii(value), problem="holds half of a character. Export it again")
    return value
