"""Displays a workbook's value as its number format says.

The text is part of a row's key in the ledger, so a change here can make finished rows look new.
"""

from __future__ import annotations

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from deskhand.core.diagnostics import quoted
from deskhand.jobs.rows.table import Cell

TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.I)
DIGITS = ("0", "#", "?")
# openpyxl's names for the two formats that each computer displays in its own regional way.
REGIONAL = {"mm-dd-yy": "", "m/d/yy h:mm": " h:mm"}
REGIONAL_MARK = re.compile(r"\[\$-(F800|x-sysdate)\]", re.I)
OTHER_LANGUAGE = re.compile(r"\[\$-(?!en|[0-9A-F]*09\])", re.I)
WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
Moment = datetime | date | time | timedelta


class _UnknownFormatError(Exception):
    pass


def displayed(value: str | bool | float | Moment, form: str, date_format: str | None) -> str:
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    raw, kind = stored(value), "number" if isinstance(value, int | float) else "date"
    try:
        if isinstance(value, int | float):
            return Cell(_number(Decimal(raw), form).strip(), raw, kind=kind)
        if form in REGIONAL or REGIONAL_MARK.search(form):
            if date_format is None:
                fix = "Say which in the job, such as `rows: {date_format: dd/mm/yyyy}`"
                return Cell(raw, raw, f"is a date that each computer displays in its own order. {fix}", kind)
            form = date_format + REGIONAL.get(form, "")
        return Cell(_moment(value, form).strip(), raw, kind=kind)
    except (_UnknownFormatError, ArithmeticError):
        fix = "Choose a plainer one, or save as CSV"
        return Cell(
            str(value), raw, f"has the format {quoted(form)}, which Deskhand can't display. {fix}", kind
        )


def stored(value: float | Moment) -> str:
    """Writes a value plainly: -1234.5, 2026-05-01, 2026-05-01 14:05:00, or 30:00:00 for a time."""
    if isinstance(value, int | float):
        return f"{Decimal(f'{value:.15g}'):f}"  # a spreadsheet keeps 15 digits
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value).removesuffix(" 00:00:00")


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
