"""Evaluates a job's expressions for every row before any input, as far as they don't depend on the screen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from deskhand.core.diagnostics import Mistakes
from deskhand.core.errors import BadInputError
from deskhand.jobs.file.expressions import UNKNOWN, Expression, NotKnownYetError
from deskhand.jobs.file.filters import Row
from deskhand.jobs.file.job import Job, StepTemplate
from deskhand.jobs.file.placeholders import EXPRESSION_SPACE, Scope


class _SkippedError(Exception):
    pass


class Trial:
    """Goes through the steps as a run would. Where the screen decides, it takes both ways."""

    def __init__(
        self, job: Job, variables: Mapping[str, str], secrets: Iterable[str], mistakes: Mistakes
    ) -> None:
        self._job, self._mistakes, self._place = job, mistakes, ""
        self._scope = Scope(datetime.now(), dict.fromkeys(secrets, "secret"), dict(variables))
        self._steps(job.setup, self._scope, certain=True)
        for steps in (job.reset, job.interruptions, list(filter(None, [job.on_failure]))):
            self._maybe(steps, self._scope.for_row())

    def skips(self, place: str, row: Row | None, group: Sequence[Row]) -> bool:
        """Notes the row's mistakes under `place`, and returns whether it is sure to be skipped."""
        self._place = place
        try:
            self._steps(self._job.steps, self._scope.for_row(row, group), certain=True)
        except _SkippedError:
            return True
        if row is not None and self._job.done_if:
            self._maybe([self._job.done_if], self._scope.for_row(row, group))
        return False

    def _steps(self, steps: Sequence[StepTemplate], scope: Scope, certain: bool) -> None:
        for step in steps:
            try:
                self._step(step, scope, certain)
            except BadInputError as error:
                self._mistakes.add(
                    f"{self._place}, for {step.place}" if self._place else step.place, str(error)
                )
                scope.variables.update(dict.fromkeys(step.assigns, UNKNOWN))

    def _maybe(self, steps: Sequence[StepTemplate], scope: Scope) -> None:
        """Tries steps that may not be reached, so that what they set is unknown afterwards."""
        inner = scope.copy()
        with suppress(_SkippedError):
            self._steps(steps, inner, certain=False)
        changed = [name for name, value in inner.variables.items() if value is not scope.variables.get(name)]
        scope.variables.update(dict.fromkeys(changed, UNKNOWN))

    def _step(self, step: StepTemplate, scope: Scope, certain: bool) -> None:
        self._values(step, scope, certain)
        match step.kind:
            case "skip":
                raise _SkippedError
            case "set":
                for name, text in step.settings:
                    scope.variables[name] = _or_unknown(scope.value, text)
            case "if" if (true := _truth(step.data_test, scope)) is not UNKNOWN:
                self._steps(step.steps if true else step.otherwise, scope, certain)
            case "expect" if certain and _truth(step.data_test, scope) is False:
                assert step.data_test is not None
                raise BadInputError(scope.why_false(step.data_test))
            case "repeat" if _truth(step.data_test, scope) is True:
                pass
            case "for_each" if (items := _or_unknown(step.items, scope)) is not UNKNOWN:
                for item in items:
                    self._steps(step.steps, scope.at(step.loop_name, item), certain)
            case "for_each":
                self._maybe(step.steps, scope.at(step.loop_name, UNKNOWN))
            case "run":
                self._steps(step.steps, scope, certain)
            case _:
                for branch in filter(None, (step.steps, step.otherwise)):
                    self._maybe(branch, scope)
                scope.variables.update(dict.fromkeys(step.assigns, UNKNOWN))

    def _values(self, step: StepTemplate, scope: Scope, certain: bool) -> None:
        for key, references in step.references.items():
            if certain or any(reference.space == EXPRESSION_SPACE for reference in references):
                found = {reference: _or_unknown(scope, reference) for reference in references}
                if not any(text is UNKNOWN for text in found.values()):
                    value = step.value(key, found.__getitem__)
                    if key == "with" and "\t" in value:
                        raise BadInputError("`with` holds a tab, which would leave the field. Remove it.")


def _truth(test: Expression | None, scope: Scope) -> Any:
    return UNKNOWN if test is None else _or_unknown(scope.holds, test)


def _or_unknown(function: Any, argument: object) -> Any:
    try:
        return function(argument)
    except NotKnownYetError:
        return UNKNOWN
