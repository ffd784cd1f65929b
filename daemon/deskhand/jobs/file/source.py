"""Reads a job's YAML and the files it includes into a tree of text that knows its lines.

The limits hold while the tree is built, before anything walks it and before anything heavy is imported.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scanner import Scanner

from deskhand.core.diagnostics import SourceLocation, quoted
from deskhand.core.errors import BadInputError
from deskhand.core.files import decoded, read_at_most

MAX_BYTES = 128 * 1024
MAX_FILES = 50
MAX_VALUES = 20_000
MAX_DEPTH = 40
CHARACTERS_A_VALUE = 100


class Located:
    place: SourceLocation
    weight = 1
    """How many values it stands for, once aliases and includes are written out."""
    height = 1


class Text(Located, str):
    omitted = False
    """Nothing was written, not even quotes."""


class Items(Located, list["Node"]):
    pass


class Map(Located, dict[str, "Node"]):
    included: Node | None = None
    """The file that its `run` key names."""

    def place_of(self, name: str) -> SourceLocation:
        return next((key.place for key in self if key == name and isinstance(key, Text)), self.place)


Node = Text | Items | Map


def read_source(path: Path) -> tuple[Node, list[Path]]:
    """Returns the tree, and every file that went into it."""
    reader = _Reader()
    return reader.file(path, 0), list(reader.trees)


class _TooDeepError(Exception):
    pass


class _ShallowScanner(Scanner):
    def fetch_flow_collection_start(self, *arguments: Any, **options: Any) -> None:
        # The scanner looks a whole line ahead, in quadratic time, before the first event comes out.
        if self.flow_level > MAX_DEPTH:
            raise _TooDeepError(self.reader.line + 1)
        super().fetch_flow_collection_start(*arguments, **options)


class _Reader:
    def __init__(self) -> None:
        self.trees: dict[Path, Node] = {}
        self._open: list[Path] = []
        self._bytes = 0

    def file(self, path: Path, depth: int) -> Node:
        real = path.resolve()
        if real not in self.trees:
            content = read_at_most(path, MAX_BYTES, "Keep data in a rows file, and only steps in the job.")
            self._bytes += len(content)
            if self._bytes > MAX_BYTES or len(self.trees) + len(self._open) >= MAX_FILES:
                raise BadInputError(
                    f"{path} takes the job past {MAX_FILES} files or {MAX_BYTES >> 10} KiB. Split it."
                )
            self._open.append(real)
            self.trees[real] = self._document(decoded(content, path), path, depth)
            self._open.pop()
        return self.trees[real]

    def _document(self, text: str, path: Path, depth: int) -> Node:
        yaml = YAML(typ="base", pure=True)
        yaml.Scanner = _ShallowScanner
        text = (
            re.sub(r"\A```\w*|(?<=\n)```\s*\Z", "", text) if text.startswith("```") else text
        )  # from a chat
        stream = yaml.parse(text)
        trees = []
        try:
            for event in stream:
                if isinstance(event, events.NodeEvent):
                    trees.append(self._node(event, stream, path, {}, depth))
        except _TooDeepError as error:
            raise _too_deep(SourceLocation(path, error.args[0])) from None
        except (YAMLError, AssertionError) as error:  # ruamel.yaml asserts on a %YAML version it doesn't know
            raise _unreadable(error, text, path) from error
        trees = [tree for tree in trees if tree != ""]
        if not trees:
            raise BadInputError(f"{path} is empty. A job needs `version: 1`, a `name` and `steps`.")
        if len(trees) > 1:
            raise BadInputError(f"{trees[1].place}: a second document starts here. Keep one job in a file.")
        return trees[0]

    def _node(
        self, event: Any, rest: Iterator[Any], path: Path, anchors: dict[str, Node], depth: int
    ) -> Node:
        place = SourceLocation(path, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise _too_deep(place)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in anchors:
                raise BadInputError(
                    f"{place}: *{event.anchor} names no earlier anchor. If it is text, quote it."
                )
            return anchors[event.anchor]
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise BadInputError(f"{place}: a value that starts with ! is a YAML tag. Put it in quotes.")
        node: Node
        if isinstance(event, events.ScalarEvent):
            node = Text(event.value)
            node.place, node.weight = place, 1 + len(node) // CHARACTERS_A_VALUE
            node.omitted = not (event.value or event.style)
        else:
            node = Items()
            node.place = place
            while not isinstance(inner := next(rest), events.CollectionEndEvent):
                node.append(self._node(inner, rest, path, anchors, depth + 1))
                _count_in(node, node[-1], depth)
            if isinstance(event, events.MappingStartEvent):
                node = self._map(node, depth)
        if event.anchor:
            anchors[event.anchor] = node
        return node

    def _map(self, items: Items, depth: int) -> Map:
        node = Map()
        node.place, node.weight, node.height = items.place, items.weight, items.height
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, Text):
                raise BadInputError(f"{key.place}: a key must be a word. If this is text, put it in quotes.")
            if key in node:
                raise BadInputError(
                    f"{key.place}: {quoted(key)} is given twice. Remove one, or start a new step with “- ”."
                )
            if isinstance(value, Text) and value.omitted:
                value.place = key.place
            node[key] = value
        if isinstance(name := node.get("run"), Text):
            node.included = self._include(name, depth + 1)
            _count_in(node, node.included, depth)
        return node

    def _include(self, name: Text, depth: int) -> Node:
        path = name.place.file.parent / name
        if not name.isprintable() or len(name) > 255 or not path.is_file():
            raise BadInputError(
                f"{name.place}: there is no file {quoted(name)} to run. Give its path from this job's folder."
            )
        if path.resolve() in self._open:
            raise BadInputError(
                f"{name.place}: {quoted(name)} includes itself. Remove this step, or use `repeat`."
            )
        return self.file(path, depth)


def _count_in(parent: Node, child: Node, depth: int) -> None:
    parent.weight += child.weight
    parent.height = max(parent.height, child.height + 1)
    if parent.weight > MAX_VALUES:
        raise BadInputError(
            f"{parent.place}: with its aliases and includes written out, the job is over {MAX_VALUES:,} "
            "values. Use `repeat` or a rows file to do steps many times."
        )
    if depth + parent.height > MAX_DEPTH:
        raise _too_deep(parent.place)


def _too_deep(place: SourceLocation) -> BadInputError:
    return BadInputError(f"{place}: the job is nested over {MAX_DEPTH} levels deep. Flatten it.")


def _unreadable(error: Exception, text: str, path: Path) -> BadInputError:
    mark = getattr(error, "problem_mark", None)
    line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
    lines = text.split("\n")
    written = "".join(lines[line : line + 1])
    if "\t" in written:
        fix = "Indent with spaces, not tabs."
    elif "\xa0" in "".join(lines[max(0, line - 1) : line + 1]):
        fix = "This line or the one above has a no-break space, as web pages do. Type a plain space there."
    elif "${{" in written:
        fix = 'Put the whole value in double quotes, with single ones inside: "${{ row.Name | pad(5) }}".'
    elif "${" in written:
        fix = 'Inside {...} or [...], put a placeholder in quotes: "${row.Name}".'
    else:
        fix = "Check the indentation, and put text that holds punctuation in quotes."
    problem = getattr(error, "problem", None) or getattr(error, "reason", error)
    return BadInputError(f"{path}:{line + 1}: this isn't valid YAML: {problem}. {fix}")
