"""Shows what a step would do, for --dry-run and --step."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable

from deskhand.core.command import Command
from deskhand.core.diagnostics import quoted
from deskhand.core.errors import BadInputError, StoppedError
from deskhand.core.secrets import MASK, Secrets
from deskhand.ipc.session import Session
from deskhand.jobs.file.expressions import NotKnownYetError
from deskhand.jobs.file.filters import as_result
from deskhand.jobs.file.job import StepTemplate
from deskhand.jobs.file.placeholders import EXPRESSION_SPACE, Reference, Scope
from deskhand.language.intents import spelled_out


def preview(session: Session, step: StepTemplate, scope: Scope) -> tuple[bool | None, str]:
    """Returns whether the step's target is there, or None if it has none, and a description."""
    try:
        return _preview(session, step, scope)
    except NotKnownYetError:
        return None, "depends on what a run reads"
    except BadInputError as error:
        return False, str(error)


def _preview(session: Session, step: StepTemplate, scope: Scope) -> tuple[bool | None, str]:
    def lookup(reference: Reference) -> str:
        try:
            return MASK if reference.space == "secret" else scope(reference)
        except NotKnownYetError:
            return str(reference)

    if test := step.data_test:
        return (True, f"{test} is true.") if scope.holds(test) else (False, scope.why_false(test))
    match step.kind:
        case "launch":
            return None, f"would start {shlex.join(step.value('launch', lookup))}"
        case "run" | "for_each" | "screenshot" | "confirm" | "skip":
            return None, step.value(step.kind, lookup)
        case "set":
            inner = scope.copy()
            for name, text in step.settings:
                inner.variables[name] = inner.value(text)
            return None, ", ".join(
                f"{name} = {quoted(as_result(inner.variables[name]))}" for name in step.assigns
            )
        case "do" if spelled_out(step.command(lookup).text) is None:
            return None, "a whole task, whose steps are found as it runs"
        case "if":
            return session.preview(step.expectation("if", lookup))
        case "repeat":
            until, window = step.value("repeat", lookup).until, step.value("window", lookup)
            return session.preview(Command(action="expect", until=until, window=window))
    matched, description = session.preview(command := step.command(lookup))
    written = [*step.references.get("with", ()), *step.references.get("option", ())]
    computed = any(reference.space == EXPRESSION_SPACE for reference in written)
    return matched, f"{description} (value: {quoted(command.text)})" if computed else description


class Stepper:
    """Stops before each step: on the overlay where a person confirms there, and otherwise in the terminal."""

    def __init__(
        self, session: Session, attended: bool, masker: Secrets, tell: Callable[[str], None]
    ) -> None:
        self._session, self._attended, self._masker, self._tell = session, attended, masker, tell
        self._stops = True

    def __call__(self, step: StepTemplate, scope: Scope) -> None:
        if not self._stops:
            return
        description = self._masker.conceal(preview(self._session, step, scope)[1])
        summary = (
            f"{step.place.file.name}:{step.place.line} {step.kind}{' (commit)' * step.commit}: {description}"
        )
        if self._attended:  # going to the terminal would take the keyboard from the app, and close its menus
            self._session.perform(Command(action="confirm", text=f"Next: {summary}"))
            return
        self._tell(f"Next: {summary}")
        answer = None
        while answer not in ("", "c"):
            self._tell("  Enter runs it, c runs all the rest, q stops.")
            if (answer := (sys.stdin.readline() or "q").strip().lower()) == "q":
                raise StoppedError("Stopped before this step.", fix="Go on with --resume.")
        self._stops = answer != "c"
