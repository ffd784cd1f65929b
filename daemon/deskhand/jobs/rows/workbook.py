"""Reads an XLSX workbook, with each cell as its number format displays it."""

from __future__ import annotations

import calendar
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EmptyCell

from deskhand.core.diagnostics import quoted, suggestion
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.file.placeholders import column_id
from deskhand.jobs.rows.table import Cell, Record, Table, find_headings, under_header

TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.I)
DIGITS = ("0", "#", "?")
# openpyxl's names for the two formats that each computer displays in its own regional way.
REGIONAL = {"mm-dd-yy": "", "m/d/yy h:mm": " h:mm"}
REGIONAL_MARK = re.compile(r"\[\$-(F800|x-sysdate)\]", re.I)
OTHER_LANGUAGE = re.compile(r"\[\$-(?!en|[0-9A-F]*09\])", re.I)
WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
Moment = datetime | date | time | timedelta
MAX_UNPACKED_SIZE = 1024 * 2**20
MAX_SHEET_ROWS = 2**20


class _UnknownFormatError(Exception):
    pass


def displayed(value: str | bool | float | Moment, form: str, date_format: str | None) -> str:
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    raw = str(value).removesuffix(" 00:00:00")
    try:
        if isinstance(value, int | float):
            number = Decimal(f"{value:.15g}")  # a spreadsheet keeps 15 digits
            raw = f"{number:f}"
            return Cell(_number(number, form).strip(), raw)
        if form in REGIONAL or REGIONAL_MARK.search(form):
            if date_format is None:
                fix = "Say which in the job, such as `rows: {date_format: dd/mm/yyyy}`"
                return Cell(raw, problem=f"is a date that each computer displays in its own order. {fix}")
            form = date_format + REGIONAL.get(form, "")
        return Cell(_moment(value, form).strip(), raw)
    except (_UnknownFormatError, ArithmeticError):
        fix = "Choose a plainer one, or save as CSV"
        return Cell(str(value), raw, f"has the format {quoted(form)}, which Deskhand can't display. {fix}")


@cache
def _sections(form: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(form):
        if token == ";":
            sections.append([])
        elif not COLOUR.fullmatch(token):
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] == "[" or (token.isascii() and token[0].isalpha()):
        raise _UnknownFormatError
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _number(value: Decimal, form: str) -> str:
    sections = _sections(form)
    if any(re.match(r"\[[<>=]", token) for section in sections for token in section):
        raise _UnknownFormatError
    chosen = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    text = _unsigned(abs(value), sections[chosen])
    return "-" + text if value < 0 and chosen == 0 and re.search("[1-9]", text) else text


def _unsigned(value: Decimal, tokens: list[str]) -> str:
    if not any(token in DIGITS for token in tokens):
        general = f"{value.normalize():f}"
        return "".join(general if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    if "/" in tokens and "?" in tokens:
        raise _UnknownFormatError
    value *= 100 ** tokens.count("%")
    point = tokens.index(".") if "." in tokens else len(tokens)
    if (mark := next((i for i, token in enumerate(tokens) if token.upper() == "E+"), None)) is not None:
        if tokens[: min(point, mark)] != ["0"]:
            raise _UnknownFormatError
        power = Context(max(mark - point, 1), ROUND_HALF_UP).plus(value).adjusted() if value else 0
        exponent = _unsigned(Decimal(abs(power)), tokens[mark + 1 :])
        return f"{_unsigned(value.scaleb(-power), tokens[:mark])}E{'-' if power < 0 else '+'}{exponent}"
    slots = [i for i, token in enumerate(tokens) if token in DIGITS]
    commas = [i for i, token in enumerate(tokens) if token == "," and i > slots[0]]
    value /= 1000 ** sum(i > slots[-1] for i in commas)
    places = sum(i > point for i in slots)
    whole, _, fraction = f"{value.quantize(Decimal(1).scaleb(-places), context=WIDE):f}".partition(".")
    before, after = ([t for t in part if t != ","] for part in (tokens[:point], tokens[point + 1 :]))
    text = _whole_part(whole.lstrip("0"), before, grouped=any(i < slots[-1] for i in commas))
    if point == len(tokens):
        return text
    digits = iter(fraction.rstrip("0"))
    return text + "." + "".join(next(digits, t.strip("#?")) if t in DIGITS else _literal(t) for t in after)


def _whole_part(digits: str, tokens: list[str], grouped: bool) -> str:
    """Fills the slots from the right, as in 000-0000. The first slot takes whatever is left."""
    if not any(token in DIGITS for token in tokens):
        tokens = [*tokens, "#"]
    slots = [i for i, token in enumerate(tokens) if token in DIGITS]
    digits = digits.zfill(next((len(slots) - n for n, i in enumerate(slots) if tokens[i] == "0"), 0))
    pieces = [digit + "," * (grouped and n > 0 and n % 3 == 0) for n, digit in enumerate(reversed(digits))]
    shown = {slot: "".join(pieces[n : n + 1]) for n, slot in enumerate(reversed(slots))}
    shown[slots[0]] = "".join(reversed(pieces[len(slots) - 1 :]))
    return "".join(shown[i] if i in shown else _literal(token) for i, token in enumerate(tokens))


def _moment(value: Moment, form: str) -> str:
    origin = datetime(1899, 12, 30)
    if isinstance(value, timedelta):
        value = origin + value
    elif isinstance(value, time):
        value = datetime.combine(origin, value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    if value < origin or re.search(r"s\.0", form, re.I):
        raise _UnknownFormatError
    value = (value + timedelta(milliseconds=500)).replace(microsecond=0)
    tokens = _sections(form)[0]
    codes = [token.lower() for token in tokens]
    parts = _parts(value, "am/pm" in codes or "a/p" in codes, int((value - origin).total_seconds()))
    if OTHER_LANGUAGE.search(form) and any(code[:3] in ("mmm", "ddd") for code in codes):
        raise _UnknownFormatError
    units = [(i, code.strip("[")[0]) for i, code in enumerate(codes) if code in parts]
    for n, (i, unit) in enumerate(units):
        # "m" is minutes after hours or before seconds, and otherwise the month.
        beside = (units[n - 1][1] if n else "", units[n + 1][1] if units[n + 1 :] else "")
        if unit == "m" and codes[i] in ("m", "mm") and (beside[0] == "h" or beside[1] == "s"):
            codes[i] = f"{codes[i]} minutes"
    return "".join(parts.get(code) or _literal(token) for code, token in zip(codes, tokens, strict=True))


def _parts(moment: datetime, twelve_hours: bool, elapsed: int) -> dict[str, str]:
    month, day = calendar.month_name[moment.month], calendar.day_name[moment.weekday()]
    noon = "AM" if moment.hour < 12 else "PM"
    parts = {"yy": f"{moment.year % 100:02}", "yyyy": str(moment.year), "am/pm": noon, "a/p": noon[0]}
    parts |= {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    for pattern, letter, number in (
        ("{}", "m", moment.month),
        ("{}", "d", moment.day),
        ("{}", "h", (moment.hour % 12 or 12) if twelve_hours else moment.hour),
        ("{} minutes", "m", moment.minute),
        ("{}", "s", moment.second),
        ("[{}]", "h", elapsed // 3600),
        ("[{}]", "m", elapsed // 60),
        ("[{}]", "s", elapsed),
    ):
        parts |= {pattern.format(letter): str(number), pattern.format(letter * 2): f"{number:02}"}
    return parts


def read_workbook(file: Path, content: bytes, options: RowOptions, wanted: Collection[str]) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_SIZE:
                raise BadInputError(f"{file} unpacks to over 1 GiB. Save the sheet alone, or as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which don't matter here
            return _Workbook(file, content, options).table(wanted)
    except DeskhandError:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise BadInputError(
            f"{file} can't be read as a workbook ({error}). Save it as .xlsx or CSV."
        ) from error


class _Workbook:
    def __init__(self, file: Path, content: bytes, options: RowOptions) -> None:
        self._file, self._content, self._options = file, content, options
        self._book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        self._formulas: dict[str, set[str]] = {}

    def table(self, wanted: Collection[str]) -> Table:
        sheets = {sheet: self._records(sheet) for sheet in self._sheets()}
        headings = find_headings(self._file, sheets, wanted, self._options.header)
        most = max(heading.wanted for heading in headings.values())
        sheet, *rivals = [sheet for sheet, heading in headings.items() if heading.wanted == most]
        if rivals and most == len(wanted):
            raise BadInputError(
                f"{self._file}: the rows could be on sheet {quoted(sheet.title)} or "
                f"{quoted(rivals[0].title)}. Name one in the job: `rows: {{sheet: {sheet.title}}}`."
            )
        named = bool(self._options.header)
        return under_header(self._file, self._records(sheet), headings[sheet].number, wanted, named)

    def _sheets(self) -> list[Any]:
        sheets = self._book.worksheets
        if (name := self._options.sheet) is None:
            return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        if named := [sheet for sheet in sheets if column_id(sheet.title) == column_id(name)]:
            return named
        fix = suggestion(name, [sheet.title for sheet in sheets])
        raise BadInputError(f"{self._file} has no sheet {quoted(name)}. {fix}")

    def _records(self, sheet: Any) -> Iterator[Record]:
        for number, cells in enumerate(_rows_of(sheet), 1):
            yield Record(number, [self._text(sheet, cell) for cell in cells])

    def _text(self, sheet: Any, cell: Any) -> str:
        if cell.value is None:
            if isinstance(cell, EmptyCell) or cell.data_type != "n" or not self._is_formula(sheet, cell):
                return ""
            return Cell("", problem="is a formula with no saved result. Open the workbook and save it again")
        if cell.data_type == "e":
            return Cell(cell.value, problem=f"shows the error {cell.value}. Mend its formula")
        return displayed(cell.value, cell.number_format or "General", self._options.date_format)

    def _is_formula(self, sheet: Any, cell: Any) -> bool:
        """openpyxl gives either formulas or their results, so this takes a second reading."""
        if sheet.title not in self._formulas:
            twin = openpyxl.load_workbook(io.BytesIO(self._content), read_only=True)[sheet.title]
            self._formulas[sheet.title] = {
                c.coordinate for row in _rows_of(twin) for c in row if c.data_type == "f"
            }
        return cell.coordinate in self._formulas[sheet.title]


def _rows_of(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # many programs state too small a range, and openpyxl would stop there
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_SHEET_ROWS:
            raise ValueError("it has more rows than a sheet can")
        yield cells
