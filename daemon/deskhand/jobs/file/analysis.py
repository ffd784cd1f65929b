"""Finds what a job needs from outside, and the steps that make no sense where they stand."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from deskhand.core.diagnostics import Mistakes, SourceLocation, quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.core.keys import Chord, parse_chord
from deskhand.jobs.file.commits import may_commit
from deskhand.jobs.file.expressions import Use
from deskhand.jobs.file.job import Job, StepTemplate, uses_of, walk
from deskhand.jobs.file.placeholders import (
    EXPRESSION_SPACE,
    GLOBAL_SPACES,
    Reference,
    column_id,
    filled,
    lone_expression,
    references,
    texts,
)
from deskhand.jobs.file.source import Map, Text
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
    computes: bool = False
    """Whether the job has an expression, a `set` or a `skip`."""


@dataclass(frozen=True)
class _Context:
    section: str
    spaces: tuple[str, ...] = GLOBAL_SPACES
    always: bool = True
    lists: Mapping[str, Sequence[str] | None] = field(default_factory=dict)
    """The names of the loops with an `in`, each with its columns where they are known."""
    in_loop: bool = False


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
        of_row = step.kind in ("for_each", "read_table", "skip") and not step.nodes.keys() & {"in", "into"}
        if step.commit or of_row:
            what = "commit" if step.commit else step.kind
            mistakes.add(step.place, f"`{what}` is about a row. Move it to the job's `steps`.")
    _find_late_skips(job, mistakes)
    _try_given_values(job, variables, mistakes)
    return analyser.needs


def _find_late_skips(job: Job, mistakes: Mistakes) -> None:
    """Notes each `skip` that comes after a commit which every row passes."""
    marked = may_commit(job.steps)
    commits = [step.commit if marked else step.acts and not step.steps for step in job.steps]
    for step in walk(job.steps[commits.index(True) :] if any(commits) else ()):
        if step.kind == "skip":
            fix = "Move it up." if marked else "Add `commit: true` to the step that stores the row."
            mistakes.add(step.place, f"`skip` comes after the commit, when the row may be stored. {fix}")


def _try_given_values(job: Job, variables: Mapping[str, str], mistakes: Mistakes) -> None:
    """Tries the values of --set, since a bad one would fail every row, perhaps after its commit."""
    assigned = {name for step in walk((*job.setup, *job.steps)) for name in step.assigns}
    given = {Reference("var", name) for name in variables if name not in assigned}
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
        self._tables: dict[str, Sequence[str] | None] = {}
        self._after_skip = False

    def visit(self, steps: Iterable[StepTemplate], context: _Context) -> None:
        for step in steps:
            for outer, node in step.nodes.items():
                for key, text in () if outer == "set" else texts(node, outer):
                    self._text(key, text, context)
            self._assign(step, context)
            if step.kind == "confirm" and context.always:
                self.needs.person = self.needs.person or step.place
            if step.kind == "skip":
                self._after_skip = self.needs.computes = True
                if context.in_loop:
                    problem = (
                        "`skip` leaves out the whole row. To pass over one item, put its steps in an `if`."
                    )
                    self._mistakes.add(step.place, problem)
            self.visit((*step.steps, *step.otherwise), self._within(step, context))

    def _assign(self, step: StepTemplate, context: _Context) -> None:
        if isinstance(settings := step.nodes.get("set"), Map):
            self.needs.computes = True
            for name, node in settings.items():
                for _, text in texts(node, "set"):
                    self._text("set", text, replace(context, always=False))
                self.variables.add(name)
        self.variables.update(step.assigns)
        columns = step.value("read_table", str).columns if "read_table" in step.nodes else None
        self._tables |= dict.fromkeys(step.assigns, columns)

    def _within(self, step: StepTemplate, context: _Context) -> _Context:
        if step.kind != "for_each":
            return context if step.kind == "run" else replace(context, always=False)
        if (name := step.loop_name) in (*context.spaces, "row"):
            self._mistakes.add(step.place, f"the name {quoted(name)} is taken. Use another, such as `line`.")
        context = replace(context, spaces=(*context.spaces, name), in_loop=True)
        if (source := step.nodes.get("in")) is None:
            self.needs.loop = self.needs.loop or step.place
            return context
        self.needs.computes = True
        if not lone_expression(source) and str(source) not in self.variables:
            fix = "Give the `into` of a `read_table`, or one expression."
            self._mistakes.add(source.place, f"`in` names no variable. {fix}")
        return replace(context, always=False, lists={**context.lists, name: self._tables.get(str(source))})

    def _text(self, key: str, text: Text, context: _Context) -> None:
        found = references(text)
        for reference in found:
            computed = reference.space == EXPRESSION_SPACE
            self.needs.computes |= computed
            # A trial of each row finds what fails in an expression, or after a `skip`.
            where = replace(context, always=False) if computed or self._after_skip else context
            if computed and "row" in context.spaces and "group" not in context.spaces:
                where = replace(where, spaces=(*where.spaces, "group"))
            for use in uses_of(reference):
                if problem := (computed and _unfit_for_expression(use, context)) or self._note(
                    use, key, text, where
                ):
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

    def _note(self, use: Use, key: str, text: Text, context: _Context) -> str | None:
        space, name = use.space, use.name
        reference = Reference(space, name) if name else f"`{space}`"
        if space not in context.spaces:
            if space in ("row", "secret"):
                return f"{reference} isn't known in `{context.section}`. Use it in the job's `steps`."
            fix = "Use it inside `for_each: line`." if space == "line" else suggestion(space, context.spaces)
            return f"{reference} is unknown. {fix}"
        if name is None:
            of_file = space in ("row", "group") and space not in context.lists
            self.needs.loop = self.needs.loop or (text.place if of_file else None)
            return None
        if space in context.lists:
            known = context.lists[space]
            missing = known and column_id(name) not in map(column_id, known)
            return (
                f"the table has no column {quoted(name)}. {suggestion(name, known or ())}"
                if missing
                else None
            )
        if space == "run":
            exists = name == "python" or name.partition(":")[0] == "date"
            return None if exists else f"{reference} is unknown. Use ${{run.date}}."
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
        self.needs.columns.append(
            ColumnUse(name, text.place, key, text, space != "row", context.always, use.raw)
        )
        return None


def _unfit_for_expression(use: Use, context: _Context) -> str | None:
    if use.space == "secret":
        return "a secret that an expression changed couldn't be masked. Write it as ${secret.NAME}."
    if use.name is None and use.space not in (*context.spaces, "row", "group"):
        name = use.space
        return f"`{name}` is unknown. A cell is row.{name}, a variable var.{name}, and text '{name}'."
    return None
