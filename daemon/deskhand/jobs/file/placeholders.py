"""`${...}` in a job. A value goes in once, and is never read as a placeholder, a pattern or a command."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from deskhand.core.diagnostics import quoted
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.source import Items, Map, Node, Text
from deskhand.language.clauses import QUOTED

PLACEHOLDER = re.compile(r"\$\$\{|\$\{([^}]*)(\})?")
WORD_OR_QUOTATION = re.compile(rf"{QUOTED.pattern}|(?:\$\{{[^}}]*\}}|[^\s,;])+", re.S)
PATH_KEYS = ("file", "image", "screenshot")
GLOBAL_SPACES = ("var", "run", "secret")


class Reference(NamedTuple):
    space: str
    name: str

    def __str__(self) -> str:
        return f"${{{self.space}.{self.name}}}"


Lookup = Callable[[Reference], str]


def column_id(name: str) -> str:
    """Returns a header without its case and spacing, which don't count."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\u200b", "").casefold().split())


@dataclass(frozen=True)
class Scope:
    began: datetime
    secrets: Mapping[str, str] = field(repr=False)
    variables: dict[str, str]
    rows: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """`row`, and the name that `for_each` gives, each with its cells by column id."""

    def __call__(self, reference: Reference) -> str:
        space, name = reference
        if space == "run":
            return self.began.strftime(name.partition(":")[2] or "%Y-%m-%d")
        if space == "secret":
            return self.secrets[name]
        if space != "var":
            return self.rows[space][column_id(name)]
        if name not in self.variables:
            raise BadInputError(f"{reference} has no value yet. Read it first, or give --set {name}=VALUE.")
        return self.variables[name]


def references(text: str) -> list[Reference]:
    return [_reference(found) for found in PLACEHOLDER.finditer(text) if found[0] != "$${"]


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
    if key == "regex":
        return _substitute(node, lambda reference: f"(?:{re.escape(lookup(reference))})")
    if key == "do":
        return WORD_OR_QUOTATION.sub(lambda found: _as_quotation(found, lookup), str(node))
    text = _substitute(node, _in_one_folder(lookup) if key == "screenshot" else lookup)
    if key in PATH_KEYS:
        home = Path.home() if node.startswith("~/") else None
        return str(home / text[2:] if home else node.place.file.parent.absolute() / text)
    return text


def _reference(found: re.Match[str]) -> Reference:
    space, _, name = found[1].strip().partition(".")
    if not (found[2] and name):
        raise BadInputError(
            f"{quoted(found[0])} is no placeholder. Write it like ${{row.Name}}, or $${{ for the text itself."
        )
    return Reference(space, name)


def _substitute(text: str, lookup: Lookup) -> str:
    return PLACEHOLDER.sub(lambda found: "${" if found[0] == "$${" else lookup(_reference(found)), str(text))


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
