"""Fills in `${...}` and `${{ ... }}`. A value goes in once, and is never read as either, or as a pattern."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from pathlib import Path
from typing import Any, NamedTuple

from deskhand.core.diagnostics import quoted
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.expressions import MAX_LENGTH, UNKNOWN, Expression, NotKnownYetError, compiled
from deskhand.jobs.file.filters import Row, as_result, as_text, kind_of
from deskhand.jobs.file.filters import column_id as column_id
from deskhand.jobs.file.source import Items, Map, Node, Text
from deskhand.language.clauses import QUOTED

PLACEHOLDER = re.compile(r"\$\$\{|\$\{([^}]*)(\})?")
STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
EXPRESSION = re.compile(rf"""\$\{{\{{((?:{STRING}|[^'"}}]|\}}(?!\}})){{0,{MAX_LENGTH}}}+)\}}\}}""", re.S)
EITHER = re.compile(f"{EXPRESSION.pattern}|{PLACEHOLDER.pattern}", re.S)
WORD_OR_QUOTATION = re.compile(rf"{QUOTED.pattern}|(?:\$\{{[^}}]*\}}|[^\s,;])+", re.S)
PATH_KEYS = ("file", "image", "screenshot")
TEST_KEYS = ("if", "expect", "until")
"""These take an expression in place of a condition on the screen."""
GLOBAL_SPACES = ("var", "run", "secret")
EXPRESSION_SPACE = "{"


class Reference(NamedTuple):
    """A placeholder, or the source of an expression."""

    space: str
    name: str

    def __str__(self) -> str:
        return f"${{{{{self.name}}}}}" if self.space == EXPRESSION_SPACE else f"${{{self.space}.{self.name}}}"


Lookup = Callable[[Reference], str]


class _Variables(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise BadInputError(f"${{var.{name}}} has no value yet. Read it first, or give --set {name}=VALUE.")


@dataclass(frozen=True)
class Scope:
    """The values that placeholders and expressions can name. Calling it gives one of them as text."""

    began: datetime
    secrets: Mapping[str, str] = field(repr=False)
    variables: dict[str, Any]
    rows: Mapping[str, Any] = field(default_factory=dict)
    """`row`, and the name that each `for_each` gives its item."""
    group: list[Row] = field(default_factory=list)

    def __call__(self, reference: Reference) -> str:
        space, name = reference
        if space == "run" and name == "python":
            return sys.executable
        if space == "run":
            return self.began.strftime(name.partition(":")[2] or "%Y-%m-%d")
        if space == "secret":
            return self.secrets[name]
        if space == EXPRESSION_SPACE:
            value = self.evaluate(compiled(name))
        elif isinstance(holder := _Variables(self.variables) if space == "var" else self.rows[space], dict):
            value = holder[name]
        elif (value := holder) is not UNKNOWN:
            raise BadInputError(f"`{space}` is {kind_of(holder)}, not a row. Write ${{{{ {space} }}}}.")
        if value is UNKNOWN:
            raise NotKnownYetError
        try:
            return as_text(value)
        except BadInputError as error:
            raise BadInputError(f"in {reference}, {error}") from None

    def for_row(self, row: Row | None = None, group: Sequence[Row] = ()) -> Scope:
        """Starts from a copy of the variables, so that none of a row's own can pass for the next row's."""
        rows = {} if row is None else {"row": row}
        return Scope(self.began, self.secrets, dict(self.variables), rows, list(group))

    def copy(self) -> Scope:
        return replace(self, variables=dict(self.variables))

    def assign(self, name: str, value: object) -> None:
        """Sets a variable, and notes it on the rows that the loops around the step are at."""
        self.variables[name] = value
        for space, item in self.rows.items():
            if space != "row" and isinstance(item, Row):
                item.read[name] = value

    def at(self, name: str, item: object) -> Scope:
        return replace(self, rows={**self.rows, name: item})

    def evaluate(self, expression: Expression) -> Any:
        run = {"date": datetime.combine(self.began.date(), time())}
        return expression.value(
            {"var": _Variables(self.variables), "run": run, "group": self.group, **self.rows}
        )

    def value(self, text: str) -> Any:
        """Returns the text filled in. An expression that stands alone keeps its kind, such as a number."""
        expression = lone_expression(text)
        return self.evaluate(expression) if expression else _substitute(text, self)

    def holds(self, test: Expression) -> bool:
        if not isinstance(value := self.evaluate(test), bool):
            fix = "Compare it, as in `== 'yes'` or `is not blank`."
            raise BadInputError(f"{test} is {kind_of(value)}, not true or false. {fix}")
        return value

    def why_false(self, test: Expression) -> str:
        holders = {"var": self.variables, **self.rows}
        values = []
        for space, name, _ in test.uses:
            holder = holders.get(space)
            if name and (isinstance(holder, Row) or (isinstance(holder, dict) and name in holder)):
                values += [f"{space}.{name} is {quoted(as_result(holder[name]))}"] * (
                    holder[name] is not UNKNOWN
                )
        return f"{test} is false{': ' if values else ''}{', '.join(values)}."


def references(text: str) -> list[Reference]:
    return [_reference(found) for found in EITHER.finditer(text) if found[0] != "$${"]


def lone_expression(node: Node | str | None) -> Expression | None:
    found = EXPRESSION.fullmatch(node.strip()) if isinstance(node, str) else None
    return compiled(found[1]) if found else None


def texts(node: Node, key: str) -> Iterator[tuple[str, Text]]:
    """Yields every scalar under the node, with the nearest key above it."""
    if isinstance(node, Text):
        yield key, node
    else:
        for inner_key, inner in node.items() if isinstance(node, Map) else ((key, item) for item in node):
            yield from texts(inner, inner_key)


def filled(node: Node, key: str, lookup: Lookup) -> Any:
    """Returns plain data, with placeholders replaced and paths made absolute."""
    if isinstance(node, Map):
        return {str(name): filled(inner, name, lookup) for name, inner in node.items()}
    if isinstance(node, Items):
        return [filled(inner, key, lookup) for inner in node]
    if key in TEST_KEYS and (test := lone_expression(node)):
        return test
    if key == "regex":
        return _substitute(node, lambda reference: f"(?:{re.escape(lookup(reference))})")
    if key == "do":
        return _in_plain_words(node, lookup)
    text = _substitute(node, _in_one_folder(lookup) if key == "screenshot" else lookup)
    if key in PATH_KEYS:
        home = Path.home() if node.startswith("~/") else None
        return str(home / text[2:] if home else node.place.file.parent.absolute() / text)
    return text


def _reference(found: re.Match[str]) -> Reference:
    if found[1] is not None:
        compiled(found[1])
        return Reference(EXPRESSION_SPACE, found[1])
    if found[2].startswith("{"):
        raise BadInputError(
            f"the expression {quoted(found[0])} doesn't end within {MAX_LENGTH:,} characters. "
            "Close its quotes and its }}, or write $${{ for the text itself."
        )
    space, _, name = found[2].strip().partition(".")
    if not (found[3] and name):
        raise BadInputError(
            f"{quoted(found[0])} is no placeholder. Write it like ${{row.Name}}, or $${{ for the text itself."
        )
    return Reference(space, name)


def _substitute(text: str, lookup: Lookup) -> str:
    return EITHER.sub(lambda found: "${" if found[0] == "$${" else lookup(_reference(found)), str(text))


def _in_plain_words(text: str, lookup: Lookup) -> str:
    # An expression's own quotes and spaces would be read as part of the sentence, so a number stands in.
    sources: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        sources.append(found[1])
        return f"${{=.{len(sources) - 1}}}"

    def look_up(reference: Reference) -> str:
        is_numbered = (
            reference.space == "=" and reference.name.isdecimal() and int(reference.name) < len(sources)
        )
        return lookup(Reference(EXPRESSION_SPACE, sources[int(reference.name)]) if is_numbered else reference)

    return WORD_OR_QUOTATION.sub(lambda found: _as_quotation(found, look_up), EITHER.sub(numbered, str(text)))


def _as_quotation(found: re.Match[str], lookup: Lookup) -> str:
    """Puts a value into plain words between quotes, where “then click Delete” is only text."""
    if "${" not in found[0]:
        return found[0]
    written = next((group for group in found.groups() if group is not None), found[0])
    if found[1] is not None:
        written = re.sub(r'\\(["\\])', r"\1", written)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _substitute(written, lookup)) + '"'


def _in_one_folder(lookup: Lookup) -> Lookup:
    """Lets a cell name a picture, but not lead it out of the folder that the job chose."""

    def name_only(reference: Reference) -> str:
        value = lookup(reference)
        return value if reference.space in GLOBAL_SPACES else re.sub(r"[/\\\0]|^\.\.$", "_", value)

    return name_only
