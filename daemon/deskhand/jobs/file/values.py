"""Turns what a job says into typed values, and explains whatever doesn't fit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from deskhand.core.diagnostics import SourceLocation, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.expressions import Expression
from deskhand.jobs.file.grammar import LITERAL_KEYS, VALUES, Tick, adapter
from deskhand.jobs.file.placeholders import TEST_KEYS, Lookup, filled, references
from deskhand.jobs.file.source import Items, Map, Node, Text

SHAPES = {
    "string_type": "it takes text. If you meant text, put it in quotes",
    "dict_type": "it takes names and values, such as `total: 5`",
    "list_type": "it takes a list, such as [a, b]",
    "model_type": "it takes keys and values",
    "string_pattern_mismatch": "it is empty. Give it some text",
    "too_short": "the list is empty. Add to it",
    "bool_parsing": "it takes true or false",
    "int_parsing": "it takes a whole number",
    "float_parsing": "it takes a number of seconds, such as 2.5",
}


def value_of(key: str, node: Node, lookup: Lookup) -> Any:
    try:
        return _validated(key, node, lookup)
    except ValidationError as error:
        raise BadInputError(_explain(key, node, error.errors()[0])[1]) from None


def faults_of(key: str, node: Node) -> Iterator[tuple[SourceLocation, str]]:
    """Yields what is wrong whatever the placeholders will hold."""
    try:
        _validated(key, node, lambda _: "1")
    except ValidationError as error:
        # A union fails once for each of its members, all at the same place.
        for details in {str(_follow(key, node, _path(key, e))[2]): e for e in error.errors()}.values():
            yield _explain(key, node, details)
    except OverflowError as error:  # which `re` lets out in place of its own error
        yield node.place, f"`{key}`: {error}. Make it smaller."


def _validated(key: str, node: Node, lookup: Lookup) -> Any:
    if key == "set" and isinstance(node, Map):  # its keys are the author's names, and say nothing of a value
        return adapter(key).validate_python({str(n): filled(v, key, lookup) for n, v in node.items()})
    return adapter(key).validate_python(filled(node, key, str if key in LITERAL_KEYS else lookup))


def _explain(key: str, root: Node, details: ErrorDetails) -> tuple[SourceLocation, str]:
    kind, path = details["type"], _path(key, details)
    name, node, _ = _follow(key, root, path)
    if kind == "extra_forbidden":
        owner, parent, _ = _follow(key, root, path[:-1])
        assert isinstance(parent, Map)
        fix = suggestion(name, _keys_at(key, path[:-1]))
        return parent.place_of(name), f"`{owner}` has no key {quoted(name)}. {fix}"
    if isinstance(details["input"], Expression):
        return node.place, f"`{name}` asks about the screen here. Write it like {{visible: ...}}."
    if kind == "missing":
        return node.place, f"`{name}` lacks `{path[-1]}`. Add it."
    if kind == "value_error":
        problem = str(details["ctx"]["error"])
        return node.place, f"`{name}`: {problem}{'' if problem.endswith(('.', '?')) else '.'}"
    if name == "nth":
        problem = "it takes a number from 1, or last"
    elif kind == "literal_error":
        choices = re.findall(r"'(\w+)'", details["ctx"]["expected"])
        if isinstance(node, Text) and references(node):
            return node.place, f"`{name}` can't hold a placeholder. Write one of: {', '.join(choices)}."
        return node.place, f"`{name}` can't be {quoted(details['input'])}. {suggestion(str(node), choices)}"
    elif kind == "model_type" and name in TEST_KEYS and "${" in node:
        problem = "a condition on data is one whole expression, such as ${{ row.Kind == 'credit' }}"
    elif kind == "model_type":
        problem = f"{SHAPES[kind]}, such as {{{next(iter(_keys_at(key, path)), 'text')}: ...}}"
    else:
        problem = SHAPES.get(kind) or re.sub(r"^(Input|String)", "it", details["msg"])
    written = f" is {quoted(node)}, but" if isinstance(node, Text) and "string" not in kind else ":"
    return node.place, f"`{name}`{written} {problem}."


def _path(key: str, details: ErrorDetails) -> tuple[int | str, ...]:
    return details["loc"][VALUES[key] is Tick :]  # which starts with the tag of the form that was taken


def _follow(key: str, node: Node, path: tuple[int | str, ...]) -> tuple[str, Node, list[int | str]]:
    """Returns the last key and node on the path that the file has, and the way to them."""
    taken: list[int | str] = []
    for part in path:
        if isinstance(node, Map) and isinstance(part, str) and part in node:
            key, node = part, node[part]
        elif isinstance(node, Items) and isinstance(part, int):
            node = node[part]
        else:
            break
        taken.append(part)
    return key, node, taken


def _keys_at(key: str, path: tuple[int | str, ...]) -> list[str]:
    model = _model_in(VALUES[key])
    for part in path:
        if model and isinstance(part, str):
            model = _model_in(model.model_fields[part].annotation)
    return list(model.model_fields) if model else []


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
