"""Reads the words that name a part of a spreadsheet, such as "C4", "rows 2 to 5" or "the Amount column"."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from deskhand.core.cells import Address, addresses, column_index
from deskhand.core.command import Command
from deskhand.language.clauses import QUOTED, Clause, listed, unquoted
from deskhand.language.content import (
    AND,
    BETWEEN,
    GLUE,
    HEADINGS,
    LINES,
    Span,
    spans_in,
    tokens,
    vocabulary,
    without,
)
from deskhand.language.goals import Language

Axis = Literal["row", "column"]

CELLS = vocabulary(
    """cell cells range box contents content values numbers zelle zellen bereich inhalt inhalte werte celda
    celdas casilla rango contenido cellule cellules case plage contenu celula celulas intervalo conteudo"""
)
NOUNS: dict[Axis, frozenset[str]] = {
    "row": LINES | vocabulary("row rows reihe reihen fila filas rangee rangees"),
    "column": vocabulary("column columns spalte spalten columna columnas colonne colonnes coluna colunas"),
}
_TITLE = vocabulary("title titel titulo titre")
_TOTAL = re.compile(
    r"^(?:add up|sum|total|addiere?|summiere?|suma|sumar|additionner?|some|somar?)\b|"
    r"\b(?:the|a|die|den|eine|la|el|le|une|o) (?:sum|total|summe|suma|somme|soma|"
    r"(?P<average>average|mean|mittelwert|durchschnitt|promedio|media|moyenne))\b"
)
_THROUGH = vocabulary("to through thru bis a al hasta ate jusqu")
_ADDRESS = re.compile(r"([a-z]{1,3})([1-9]\d{0,6})")
_TO = rf"(?: ?: ?| (?:{'|'.join(sorted(_THROUGH))}|à|até) )"
_LINE = "|".join(sorted(NOUNS["row"] | NOUNS["column"]))
_PLACE = re.compile(
    rf"(?i:\b(?:(?:the|die|las?|les|as?) )?(?:{'|'.join(sorted(CELLS))}) )?"
    rf"\b[A-Z]{{1,2}}[1-9]\d*(?:{_TO}[A-Z]{{1,2}}[1-9]\d*)?\b|"
    rf"\b(?P<noun>(?i:{_LINE})) (?:\d+|[A-Z])(?:{_TO}(?:\d+|[A-Z]))?\b"
)
_LETTERS = re.compile(r"[a-z]|a[a-z]")
# The manual's own wordings.
_NOUN = "(?:(?:the|die|la|a) )?(?:cells?|range|zelle|celda|cellule|c[ée]lula)"
_CELL = rf"(?:{_NOUN} )?([a-z]{{1,3}}\d+(?: ?(?::| to | through ) ?[a-z]{{1,3}}\d+)?)"
_ONE_CELL = r"(?:(?:the )?cell )?([a-z]{1,3}\d+)"
_WRITING = "(?:put|type|enter|write|insert|input|schreibe?|escribe|pon|[ée]cris|mets|tape|escrev[ae])"
_CLICKS = {"double": "double_click", "right": "right_click", "": "click"}


class Area(NamedTuple):
    """A block of cells. Without `rows` it is whole columns, and without `columns` whole rows."""

    rows: range | None
    """Counted from 1."""
    columns: range | None
    """Counted from 0."""

    @classmethod
    def between(cls, one: Address, other: Address) -> Area:
        (top, bottom), (left, right) = sorted((one.row, other.row)), sorted((one.column, other.column))
        return cls(range(top, bottom + 1), range(left, right + 1))


class Lines(NamedTuple):
    """Whole rows or columns, by their places or by a name. With neither, it is the row of headings."""

    axis: Axis
    spans: list[Span]
    name: str = ""


class Total(NamedTuple):
    is_average: bool
    cell: Address | None
    """Where it goes."""
    source: Area | None
    column: int | None


def total_in(words: str) -> Total | None:
    """Reads "put the sum of B2 to B6 in B7" or "add up column B". "Put Total in A7" only gives a text."""
    said = tokens(words)
    if "=" in words or QUOTED.search(words) or not (found := _TOTAL.search(" ".join(said))):
        return None
    places = {at: areas_in(word)[0] for at, word in enumerate(said) if _ADDRESS.fullmatch(word)}
    cells = {at: Address((area.columns or [0])[0], (area.rows or [1])[0]) for at, area in places.items()}
    ends = next(([at, to] for at, to in pairwise(cells) if set(said[at + 1 : to]) <= _THROUGH), [])
    others = [cell for at, cell in cells.items() if at not in ends]
    if len(others) > 1:
        return None
    letters = [b for a, b in pairwise(said) if a in NOUNS["column"] and len(b) == 1 and b.isalpha()]
    return Total(
        bool(found["average"]),
        others[0] if others else None,
        Area.between(*(cells[at] for at in ends)) if ends else None,
        column_index(letters[0]) if letters else None,
    )


def areas_in(words: str) -> list[Area]:
    """Reads "cell C4", "A1:C1", "von B2 bis B9" or "A1 and C3". Gives nothing if the words say more."""
    said = [word for word in tokens(words.replace("$", "")) if word not in GLUE | CELLS]
    groups: list[list[Address]] = [[]]
    for word in said:
        if found := _ADDRESS.fullmatch(word):
            groups[-1].append(Address(column_index(found[1]), int(found[2])))
        elif word not in AND | BETWEEN:
            return []
        elif BETWEEN.isdisjoint(said) and groups[-1]:
            groups.append([])
    if not all(1 <= len(group) <= 2 for group in groups):
        return []
    return [Area.between(group[0], group[-1]) for group in groups]


def lines_in(words: str, language: Language) -> Lines | None:
    """Reads "the last row", "columns B to D", "the headings" or "the Amount column"."""
    said = tokens(re.sub(r"\b([A-Za-z]{1,2}) ?[:-] ?([A-Za-z]{1,2})$", r"\1 to \2", words))
    axes = [axis for axis, nouns in NOUNS.items() if nouns & set(said)]
    rest = set(said) - GLUE - CELLS - NOUNS["row"] - NOUNS["column"] - {"table"}
    # "The column titles" are a row, and "the Title column" isn't.
    if rest and rest <= HEADINGS and ("column" not in axes or all(word.endswith("s") for word in rest)):
        return Lines("row", [Span(1, 1)] if rest <= _TITLE and not axes else [])
    if len(axes) != 1:
        return None
    nouns = NOUNS[axis := axes[0]] | CELLS
    spans = (axis == "column" and _lettered(said)) or spans_in(words, language, nouns)
    name = "" if spans else without(words, nouns)
    return Lines(axis, spans, name) if spans or name else None


def place_in(clause: str) -> tuple[str, str] | None:
    """Cuts "show C2 to C6 as percentages" into its one place and the command for it."""
    found = list(_PLACE.finditer(clause))
    if len(found) != 1 or QUOTED.search(clause):
        return None
    rest = f"{clause[: found[0].start()]} {clause[found[0].end() :]}"
    # "Hide column C" needs its noun, and "insert a row above row 3" has one.
    noun = found[0]["noun"] or ""
    kept = "" if noun.casefold() in tokens(rest) else noun
    words = f"{clause[: found[0].start()]} {kept} {clause[found[0].end() :]}"
    return (found[0][0], " ".join(words.split())) if rest.strip() else None


def _lettered(said: list[str]) -> list[Span]:
    """Reads the letters beside the noun. A, D and E are little words too, so only their place tells."""
    at = next(n for n, word in enumerate(said) if word in NOUNS["column"])
    before, after = said[:at], said[at + 1 :]
    if not after and before:
        before, after = before[:-1], before[-1:]
    while len(after) > 1 and after[0] in GLUE and not _LETTERS.fullmatch(after[0]):
        after = after[1:]
    letters, joints = after[::2], after[1::2]
    if not (
        letters
        and len(letters) > len(joints)
        and set(before) <= GLUE | CELLS
        and all(map(_LETTERS.fullmatch, letters))
    ):
        return []
    numbers = [column_index(letter) + 1 for letter in letters]
    if set(joints) <= AND:
        return [Span(number, number) for number in numbers]
    return [Span(min(numbers), max(numbers))] if len(joints) == 1 and joints[0] in GLUE else []


def cell_command(words: str) -> Command | None:
    """Returns the command that the words are if a sheet is in front. Elsewhere, Q4 may be a field's name."""
    clause = Clause.of(words.strip().removesuffix(".") if words.rstrip(".")[-1:].isdigit() else words)
    action, value = "fill", ""
    if parts := clause.read(
        rf"{_WRITING} (?:the (?:value|number|text|formula) )?(.+) (?:in|into|at|en|dans|em|na) {_CELL}"
    ):
        value, cell = parts
    elif parts := (
        clause.read(rf"(?:set|change) {_ONE_CELL} to (.+)")
        or clause.read(rf"fill {_CELL} with (.+)")
        or clause.read(rf"(?:in|into) {_CELL},? {_WRITING} (.+)")
    ):
        cell, value = parts
    elif parts := clause.read(rf"(?:clear|empty) {_CELL}"):
        (cell,) = parts
    elif parts := clause.read(rf"(?:(?:(double|right)[- ])?click(?: on)?|select|go to) {_CELL}"):
        action, cell = _CLICKS[parts[0].lower()], parts[1]
    else:
        return None
    cell = ":".join(part for part in cell.upper().replace(":", " ").split() if part not in ("TO", "THROUGH"))
    try:
        rows = addresses(cell)
    except ValueError:
        return None
    count = len(rows) * len(rows[0])
    values = [unquoted(each) for each in (listed(value) if count > 1 else [value])]
    if value and len(values) != count:
        return None
    lines = ("\t".join(values[at : at + len(rows[0])]) for at in range(0, len(values), len(rows[0])))
    return Command.model_validate(
        {"action": action, "target": {"cell": cell}, "text": "\n".join(lines) if value else ""}
    )
