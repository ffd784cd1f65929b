"""Reads words that name a spreadsheet's cell by its address, such as: put 250 in C4."""

from __future__ import annotations

from deskhand.core.cells import addresses
from deskhand.core.command import Command
from deskhand.language.clauses import Clause, listed, unquoted

_CELL = r"(?:(?:the )?(?:cells?|range) )?([a-z]{1,3}\d+(?: ?(?::| to | through ) ?[a-z]{1,3}\d+)?)"
_ONE_CELL = r"(?:(?:the )?cell )?([a-z]{1,3}\d+)"
_WRITING = "(?:put|type|enter|write|insert|input)"
_CLICKS = {"double": "double_click", "right": "right_click", "": "click"}


def cell_command(words: str) -> Command | None:
    """Returns the command that the words are if a sheet is in front. Elsewhere, Q4 may be a field's name."""
    clause = Clause.of(words.strip().removesuffix(".") if words.rstrip(".")[-1:].isdigit() else words)
    action, value = "fill", ""
    if parts := clause.read(
        rf"{_WRITING} (?:the (?:value|number|text|formula) )?(.+) (?:in|into|at) {_CELL}"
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
