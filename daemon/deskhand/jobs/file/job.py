"""Builds a job from its file's tree: steps whose values still hold their placeholders."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import time
from functools import cached_property
from pathlib import Path
from typing import Any

from deskhand.core.command import Command
from deskhand.core.diagnostics import Mistakes, SourceLocation, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.jobs.file import grammar
from deskhand.jobs.file.expressions import Expression, Use, compiled
from deskhand.jobs.file.filters import kind_of
from deskhand.jobs.file.grammar import INHERITED, STEP_LISTS, STEPS, VALUES, Retries, RowOptions
from deskhand.jobs.file.placeholders import (
    EXPRESSION_SPACE,
    Lookup,
    Reference,
    Scope,
    lone_expression,
    references,
    texts,
)
from deskhand.jobs.file.source import Items, Map, Node
from deskhand.jobs.file.values import faults_of, value_of

Nodes = Mapping[str, Node]
NO_RETRIES = Retries(max=0)
COMMAND_FIELDS = {key: field for (_, field), key in grammar.KEYS.items()}


@dataclass(frozen=True)
class StepTemplate:
    kind: str
    """A key of STEPS, or `when`, `done_if` or `on_failure`, which are filled in the same way."""
    place: SourceLocation
    nodes: Nodes
    """Its own keys and those it inherits."""
    steps: tuple[StepTemplate, ...] = ()
    otherwise: tuple[StepTemplate, ...] = ()
    commit: bool = False

    def value(self, key: str, lookup: Lookup) -> Any:
        return value_of(key, self.nodes[key], lookup) if key in self.nodes else None

    def command(self, lookup: Lookup) -> Command:
        values = {key: self.value(key, lookup) for key in self.nodes if key not in ("into", "commit")}
        own = values.pop(self.kind)
        fields = {"action": self.kind, "allow_risky": values.pop("risky", None) == "allow"}
        fields |= (
            {"columns": own.columns, "table": own.model_dump(exclude={"columns", "key"})}
            if self.kind == "read_table"
            else {"path" if isinstance(own, list) else STEPS[self.kind].field: own}
        )
        return Command.model_validate(fields | {COMMAND_FIELDS.get(k, k): v for k, v in values.items()})

    def expectation(self, key: str, lookup: Lookup) -> Command:
        """Returns the command that waits for the condition under this key, with the step's defaults."""
        inherited = {name: self.value(name, lookup) for name in INHERITED if name in self.nodes}
        return Command(action="expect", until=self.value(key, lookup), **inherited)

    def items(self, scope: Scope) -> Sequence[Any]:
        """Returns what a `for_each` goes through."""
        if "in" not in self.nodes:
            return scope.group
        source = lone_expression(node := self.nodes["in"]) or compiled(f"var[{str(node)!r}]")
        if not isinstance(items := scope.evaluate(source), list):
            raise BadInputError(f"`in` is {kind_of(items)}, not a list. Split text with `| split(',')`.")
        return items

    @property
    def acts(self) -> bool:
        return any(STEPS[step.kind].acts for step in walk([self]))

    @property
    def loop_name(self) -> str:
        return str(self.nodes.get("for_each", "line"))

    @property
    def settings(self) -> list[tuple[str, str]]:
        """The names and values of a `set`, in order."""
        node = self.nodes.get("set")
        return [(str(name), str(text)) for name, text in node.items()] if isinstance(node, Map) else []

    @cached_property
    def assigns(self) -> list[str]:
        """The variables that it gives a value."""
        return [str(self.nodes["into"])] if "into" in self.nodes else [name for name, _ in self.settings]

    @property
    def data_test(self) -> Expression | None:
        """Its condition, if that is an expression."""
        node = self.nodes.get(self.kind) if self.kind in ("if", "expect", "repeat") else None
        return lone_expression(node.get("until") if self.kind == "repeat" and isinstance(node, Map) else node)

    @cached_property
    def references(self) -> dict[str, list[Reference]]:
        """By key, the placeholders and expressions that become text."""
        apart = ("set", "in", self.kind if self.data_test else "")
        found = {key: texts(node, key) for key, node in self.nodes.items() if key not in apart}
        named = {
            key: [one for _, text in written for one in references(text)] for key, written in found.items()
        }
        return {key: some for key, some in named.items() if some}


@dataclass(frozen=True)
class Job:
    name: str
    file: Path
    files: tuple[Path, ...]
    """Its own and those it includes."""
    rows: RowOptions
    reset: tuple[StepTemplate, ...] = ()
    setup: tuple[StepTemplate, ...] = ()
    steps: tuple[StepTemplate, ...] = ()
    interruptions: tuple[StepTemplate, ...] = ()
    done_if: StepTemplate | None = None
    on_failure: StepTemplate | None = None
    go_on_after_failure: bool = False
    deadline: float | time | None = None
    retries: Retries = NO_RETRIES

    @cached_property
    def variables(self) -> list[str]:
        """Those that its steps read or set, which become columns of the results."""
        read = [name for step in walk(self.setup) if step.kind == "read" for name in step.assigns]
        in_loops = {id(step) for step in walk(filter(self._goes_through_table, walk(self.steps)))}
        return list(
            dict.fromkeys(read + _assigned(step for step in walk(self.steps) if id(step) not in in_loops))
        )

    @cached_property
    def row_variables(self) -> list[str]:
        """Those that get a value for each row of a table, and so become columns of that table."""
        return list(dict.fromkeys(_assigned(walk(filter(self._goes_through_table, walk(self.steps))))))

    @cached_property
    def done_if_columns(self) -> list[str]:
        named = self.done_if.references.get("done_if", ()) if self.done_if else ()
        return [
            use.name for reference in named for use in uses_of(reference) if use.space == "row" and use.name
        ]

    @cached_property
    def table_columns(self) -> list[str]:
        specs = [step.value("read_table", str) for step in walk(self.steps) if step.kind == "read_table"]
        return list(
            dict.fromkeys([*(column for spec in specs for column in spec.columns), *self.row_variables])
        )

    def _goes_through_table(self, step: StepTemplate) -> bool:
        if (node := step.nodes.get("in")) is None:
            return False
        source = lone_expression(node)
        names = {use.name for use in source.uses if use.space == "var"} if source else {str(node)}
        return any(names & {*other.assigns} for other in walk(self.steps) if other.kind == "read_table")


def _assigned(steps: Iterable[StepTemplate]) -> list[str]:
    return [name for step in steps if step.kind != "read_table" for name in step.assigns]


def uses_of(reference: Reference) -> Sequence[Use]:
    return compiled(reference.name).uses if reference.space == EXPRESSION_SPACE else [Use(*reference)]


def walk(steps: Iterable[StepTemplate]) -> Iterator[StepTemplate]:
    for step in steps:
        yield step
        yield from walk((*step.steps, *step.otherwise))


def build_job(path: Path, tree: Node, files: list[Path], mistakes: Mistakes) -> Job:
    """Builds the job and notes its mistakes. Faulty values are left out, so that the rest can be checked."""
    if not isinstance(tree, Map):
        raise BadInputError(f"{tree.place}: this is no job. A job has `version: 1`, a `name` and `steps`.")
    builder = _Builder(mistakes)
    nodes = builder.valid_keys(tree, "a job", grammar.JOB_KEYS, grammar.JOB_NEEDS)
    inherited = _inherited(nodes)

    def literal(key: str) -> Any:
        return value_of(key, nodes[key], str) if key in nodes else None

    def hook(key: str, defaults: Nodes) -> StepTemplate | None:
        return StepTemplate(key, tree.place_of(key), {**defaults, key: nodes[key]}) if key in nodes else None

    return Job(
        name=" ".join((literal("name") or path.stem).split()),
        file=path,
        files=tuple(files),
        rows=literal("rows") or RowOptions(),
        reset=builder.steps(tree, "reset", inherited),
        setup=builder.steps(tree, "setup", inherited),
        steps=builder.steps(tree, "steps", inherited),
        interruptions=builder.interruptions(tree, inherited),
        done_if=hook("done_if", inherited),
        on_failure=hook("on_failure", {}),
        go_on_after_failure=literal("on_row_failure") == "continue",
        deadline=literal("deadline"),
        retries=literal("retries") or NO_RETRIES,
    )


def _inherited(nodes: Nodes) -> dict[str, Node]:
    return {key: nodes[key] for key in INHERITED if key in nodes}


class _Builder:
    def __init__(self, mistakes: Mistakes) -> None:
        self._mistakes = mistakes

    def valid_keys(
        self, node: Map, what: str, allowed: Collection[str], needed: Collection[str]
    ) -> dict[str, Node]:
        """Notes a map's mistakes, and returns the keys whose values have none."""
        fixes = []
        for key in node:
            if key not in allowed:
                fixes.append("Start a new step with “- ”." if key in STEPS else suggestion(key, allowed))
                self._mistakes.add(node.place_of(key), f"{what} has no key {quoted(key)}. {fixes[-1]}")
        for key in needed:
            if key not in node and not any(quoted(key) in fix for fix in fixes):
                example = "version: 1" if key == "version" else f"{key}: ..."
                self._mistakes.add(node.place, f"{what} needs `{key}`. Add `{example}`.")
        keys = [key for key in node if key in allowed and key in VALUES]
        return {str(key): node[key] for key in keys if self._fits(key, node[key])}

    def steps(self, parent: Map, key: str, inherited: Nodes) -> tuple[StepTemplate, ...]:
        return self._list(self._items(parent, key), inherited)

    def interruptions(self, job: Map, inherited: Nodes) -> tuple[StepTemplate, ...]:
        found = []
        for item in self._items(job, "interruptions"):
            if not isinstance(item, Map):
                self._mistakes.add(item.place, "an interruption needs `when` and `steps`. Add them.")
                continue
            own = self.valid_keys(
                item, "an interruption", grammar.INTERRUPTION_KEYS, grammar.INTERRUPTION_NEEDS
            )
            nodes = {**inherited, **own}
            found.append(
                StepTemplate("when", item.place, nodes, self.steps(item, "steps", _inherited(nodes)))
            )
        return tuple(found)

    def _items(self, parent: Map, key: str) -> list[Node]:
        items = parent.get(key)
        if isinstance(items, Items) and (items or key != "steps"):
            return items
        if items is not None and (items != "" or key == "steps"):
            self._mistakes.add(parent.place_of(key), f"`{key}` takes a list. Start each entry with “- ”.")
        return []

    def _list(self, items: list[Node], inherited: Nodes) -> tuple[StepTemplate, ...]:
        return tuple(step for item in items if (step := self._step(item, inherited)))

    def _step(self, node: Node, inherited: Nodes) -> StepTemplate | None:
        if not isinstance(node, Map) or not node:
            self._mistakes.add(node.place, "a step is a key and a value. Write it like `- click: Save`.")
            return None
        if (name := next((str(key) for key in node if key in STEPS), None)) is None:
            self._no_such_step(node)
            return None
        kind = STEPS[name]
        nodes = {**inherited, **self.valid_keys(node, f"`{name}`", (name, *kind.keys), kind.needs)}
        passed_on = _inherited(nodes)
        steps = self.steps(node, "steps", passed_on) if "steps" in kind.needs else ()
        if node.included is not None:
            steps = self._included(node.included, passed_on)
        commit = "commit" in nodes and value_of("commit", nodes["commit"], str)
        return StepTemplate(name, node.place, nodes, steps, self.steps(node, "else", passed_on), commit)

    def _no_such_step(self, node: Map) -> None:
        key = next((key for key in node if key not in VALUES and key not in STEP_LISTS), None)
        if key is None:
            problem = f"{quoted(next(iter(node)))} belongs to a step. Put it under one, without the “- ”."
        elif key in ("sleep", "wait", "pause", "delay"):
            problem = (
                f"there is no step {quoted(key)}: each step waits for its target. Use `expect` or `timeout`."
            )
        else:
            problem = f"there is no step {quoted(key)}. {suggestion(key, STEPS)}"
        self._mistakes.add(node.place_of(key or ""), problem)

    def _included(self, tree: Node, inherited: Nodes) -> tuple[StepTemplate, ...]:
        if isinstance(tree, Map):
            own = self.valid_keys(tree, "a file that `run` includes", grammar.INCLUDED_KEYS, ["steps"])
            return self.steps(tree, "steps", {**inherited, **_inherited(own)})
        return self._list(tree if isinstance(tree, Items) else [tree], inherited)

    def _fits(self, key: str, node: Node) -> bool:
        faults = []
        for name, text in texts(node, key):
            if text.omitted:
                fix = 'Write one, in quotes if it starts with #; "" is empty.'
                faults.append((text.place, f"`{name}` has no value. {fix}"))
            try:
                if references(text) and key in grammar.LITERAL_KEYS:
                    faults.append((text.place, f"`{key}` can't hold a placeholder. Write its value out."))
            except BadInputError as error:
                faults.append((text.place, str(error)))
        with suppress(BadInputError):  # a broken placeholder, noted above
            faults = faults or list(faults_of(key, node))
        for place, problem in faults:
            self._mistakes.add(place, problem)
        return not faults
