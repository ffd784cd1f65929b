"""From a job's tree to its steps, noting every mistake on the way."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from deskhand.core.diagnostics import Mistakes, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.jobs.file import grammar
from deskhand.jobs.file.grammar import INHERITED, STEP_LISTS, STEPS, VALUES, RowOptions
from deskhand.jobs.file.job import Job, StepTemplate
from deskhand.jobs.file.placeholders import references, texts
from deskhand.jobs.file.source import Items, Map, Node
from deskhand.jobs.file.values import faults_of, value_of

Nodes = Mapping[str, Node]


def build_job(path: Path, tree: Node, files: list[Path], mistakes: Mistakes) -> Job:
    """Faulty values are left out of the job, so that the rest of it can still be checked."""
    if not isinstance(tree, Map):
        raise BadInputError(f"{tree.place}: this is no job. A job has `version: 1`, a `name` and `steps`.")
    builder = _Builder(mistakes)
    nodes = builder.sound(tree, "a job", grammar.JOB_KEYS, grammar.JOB_NEEDS)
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
    )


def _inherited(nodes: Nodes) -> dict[str, Node]:
    return {key: nodes[key] for key in INHERITED if key in nodes}


class _Builder:
    def __init__(self, mistakes: Mistakes) -> None:
        self._mistakes = mistakes

    def sound(
        self, node: Map, what: str, allowed: Collection[str], needed: Collection[str]
    ) -> dict[str, Node]:
        """The keys that hold values and have nothing wrong with them."""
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
            own = self.sound(item, "an interruption", grammar.INTERRUPTION_KEYS, grammar.INTERRUPTION_NEEDS)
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
        nodes = {**inherited, **self.sound(node, f"`{name}`", (name, *kind.keys), kind.needs)}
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
            own = self.sound(tree, "a file that `run` includes", grammar.INCLUDED_KEYS, ["steps"])
            return self.steps(tree, "steps", {**inherited, **_inherited(own)})
        return self._list(tree if isinstance(tree, Items) else [tree], inherited)

    def _fits(self, key: str, node: Node) -> bool:
        faults = []
        for name, text in texts(node, key):
            if text.omitted:
                faults.append(
                    (
                        text.place,
                        f'`{name}` has no value. Write one, in quotes if it starts with #; "" is empty.',
                    )
                )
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
