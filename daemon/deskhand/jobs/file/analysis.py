"""Finds what a job needs from outside, and the steps that make no sense where they stand."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from deskhand.core.diagnostics import Mistakes, SourceLocation, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.core.keys import Chord, parse_chord
from deskhand.jobs.file.job import Job, StepTemplate, walk
from deskhand.jobs.file.placeholders import GLOBAL_SPACES, Reference, filled, references, texts
from deskhand.jobs.file.source import Text
from deskhand_parsers.errors import ImageError

SECRET_KEYS = ("with", "type", "launch", "value")


@dataclass(frozen=True)
class ColumnUse:
    column: str
    place: SourceLocation
    key: str
    """The nearest key above the placeholder, such as `with`."""
    text: Text
    of_line: bool
    always: bool
    """Whether every row gets here, so that a cell which can't work is sure to fail."""
    raw: bool = False
    """Whether only its stored value is taken, and not its display."""


@dataclass
class Needs:
    columns: list[ColumnUse] = field(default_factory=list)
    secrets: dict[str, SourceLocation] = field(default_factory=dict)
    person: SourceLocation | None = None
    """A `confirm` that no run can get past."""
    loop: SourceLocation | None = None
    """A `for_each`, whose steps would be skipped without rows."""


@dataclass(frozen=True)
class _Context:
    section: str
    spaces: tuple[str, ...] = GLOBAL_SPACES
    always: bool = True


def analyse(
    job: Job, variables: Mapping[str, str], hotkeys: Mapping[str, Chord], mistakes: Mistakes
) -> Needs:
    analyser = _Analyser(set(variables), hotkeys, mistakes)
    analyser.visit(filter(None, [job.on_failure]), _Context("on_failure", ("var", "run")))
    analyser.visit(job.setup, _Context("setup"))
    after_setup = set(analyser.variables)
    with_row = (*GLOBAL_SPACES, "row")
    for steps, context in (
        (job.reset, _Context("reset", always=False)),
        (job.interruptions, _Context("interruptions", always=False)),
        (filter(None, [job.done_if]), _Context("done_if", with_row)),
        (job.steps, _Context("steps", with_row)),
    ):
        analyser.variables = set(after_setup)
        analyser.visit(steps, context)
    if job.done_if and not job.done_if_columns:
        mistakes.add(
            job.done_if.place,
            "`done_if` says nothing about the row, so another row's success would satisfy it. "
            "Put a cell in it, such as ${row.Invoice}.",
        )
    for step in walk((*job.reset, *job.setup, *job.interruptions)):
        if step.commit or step.kind in ("for_each", "read_table"):
            what = "commit" if step.commit else step.kind
            mistakes.add(step.place, f"`{what}` is about a row. Move it to the job's `steps`.")
    _try_given_values(job, variables, mistakes)
    return analyser.needs


def _try_given_values(job: Job, variables: Mapping[str, str], mistakes: Mistakes) -> None:
    """Tries the values of --set, since a bad one would fail every row, perhaps after its commit."""
    given = {Reference("var", name) for name in variables if name not in job.variables}
    for step in (*job.setup, *job.steps):  # not those under an `if`, which may never be reached
        for key, node in step.nodes.items():
            used = {reference for _, text in texts(node, key) for reference in references(text)}
            if used and used <= given:
                try:
                    step.value(key, lambda reference: variables[reference.name])
                except BadInputError as error:
                    mistakes.add(node.place, f"with the value of {min(used)}, {error}")


class _Analyser:
    def __init__(self, variables: set[str], hotkeys: Mapping[str, Chord], mistakes: Mistakes) -> None:
        self.variables, self._mistakes = variables, mistakes
        self._hotkeys = {chord: name for name, chord in hotkeys.items()}
        self.needs = Needs()

    def visit(self, steps: Iterable[StepTemplate], context: _Context) -> None:
        for step in steps:
            for outer, node in step.nodes.items():
                for key, text in texts(node, outer):
                    self._text(key, text, context)
            if "into" in step.nodes:
                self.variables.add(str(step.nodes["into"]))
            if step.kind == "confirm" and context.always:
                self.needs.person = self.needs.person or step.place
            self.visit((*step.steps, *step.otherwise), self._within(step, context))

    def _within(self, step: StepTemplate, context: _Context) -> _Context:
        if step.kind != "for_each":
            return context if step.kind == "run" else replace(context, always=False)
        self.needs.loop = self.needs.loop or step.place
        name = str(step.nodes.get("for_each", "line"))
        if name in (*context.spaces, "row"):
            self._mistakes.add(step.place, f"the name {quoted(name)} is taken. Use another, such as `line`.")
        return replace(context, spaces=(*context.spaces, name))

    def _text(self, key: str, text: Text, context: _Context) -> None:
        found = references(text)
        for reference in found:
            if problem := self._note(reference, key, text, context):
                self._mistakes.add(text.place, problem)
        if key == "image" and not found:
            self._picture(text)
        if key == "press" and not found and (name := self._hotkeys.get(parse_chord(text))):
            problem = f"{text} is Deskhand's own {name} hotkey. Choose another for that in the settings."
            self._mistakes.add(text.place, problem)

    def _picture(self, text: Text) -> None:
        if not os.path.isfile(path := filled(text, "image", str)):  # noqa: PTH113 - takes any name
            self._mistakes.add(
                text.place, f"there is no picture {quoted(text)}. Give its path from the job's folder."
            )
            return
        from deskhand_parsers.images import load_image

        try:
            load_image(Path(path))
        except ImageError as error:
            self._mistakes.add(text.place, str(error))

    def _note(self, reference: Reference, key: str, text: Text, context: _Context) -> str | None:
        space, name = reference
        if space not in context.spaces:
            if space in ("row", "secret"):
                return f"{reference} isn't known in `{context.section}`. Use it in the job's `steps`."
            fix = "Use it inside `for_each: line`." if space == "line" else suggestion(space, context.spaces)
            return f"{reference} is unknown. {fix}"
        if space == "run":
            return None if name.partition(":")[0] == "date" else f"{reference} is unknown. Use ${{run.date}}."
        if space == "var":
            if name in self.variables:
                return None
            how = f"Read it first with `into: {name}`, or give --set {name}=VALUE."
            close = [
                known for known in self.variables if get_close_matches(name.casefold(), [known.casefold()])
            ]
            return f"{reference} has no value here. {suggestion(name, close) if close else how}"
        if space == "secret":
            self.needs.secrets.setdefault(name, text.place)
            shown = key not in SECRET_KEYS
            return f"a secret in `{key}` could be shown. Use it in `with` or `type`." if shown else None
        self.needs.columns.append(ColumnUse(name, text.place, key, text, space != "row", context.always))
        return None
