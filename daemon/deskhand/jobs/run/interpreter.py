"""Carries out a job's steps through a session, and decides when a row commits."""

from __future__ import annotations

import itertools
import shlex
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from deskhand.core.command import Command, Interruption, Reply
from deskhand.core.diagnostics import quoted
from deskhand.core.errors import DeskhandError, ExpiredError, StoppedError, translate_errors
from deskhand.core.polling import poll
from deskhand.core.secrets import Secrets
from deskhand.core.targets import Condition, WindowTitle
from deskhand.ipc.session import Session
from deskhand.jobs.file.grammar import STEPS
from deskhand.jobs.file.job import StepTemplate, walk
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.run.table_pages import Gathered


@dataclass
class RowState:
    """Tracks one pass through a list of steps: the setup, a reset, or a row."""

    lines: Sequence[Mapping[str, str]] = ()
    on_commit: Callable[[], None] = lambda: None
    commits_at_first_input: bool = False
    awaits_commit_step: bool = False
    ahead: Sequence[StepTemplate] = ()
    """The steps that may follow the one under way."""
    input_sent: bool = False
    committed: bool = False
    commit_unused: bool = False
    """The step that committed then failed, and is known to have sent nothing."""
    tables: Gathered = field(default_factory=Gathered)
    line: int | None = None
    """Which of `lines` a `for_each` is at."""
    read_for_lines: dict[int, dict[str, str]] = field(default_factory=dict)

    def commit(self) -> None:
        if not self.committed:
            self.on_commit()
            self.committed = True

    def note_what_is_left(self, steps: Sequence[StepTemplate]) -> None:
        """Treats a row that has gone past all its commit steps like one that never had any."""
        if self.awaits_commit_step and not self.committed and not may_commit(steps):
            self.awaits_commit_step, self.commits_at_first_input = False, True
            if self.input_sent:
                self.commit()


def may_commit(steps: Iterable[StepTemplate]) -> bool:
    return any(step.commit for step in walk(steps))


def must_commit(steps: Iterable[StepTemplate]) -> bool:
    """True if the steps commit whichever way their conditions go."""
    return any(
        step.commit
        or (step.kind in ("run", "for_each") and must_commit(step.steps))
        or (step.kind == "if" and must_commit(step.steps) and must_commit(step.otherwise))
        for step in steps
    )


class StepError(DeskhandError):
    """An error, and the innermost step that it came from."""

    def __init__(self, step: StepTemplate, error: DeskhandError, window: WindowTitle | None) -> None:
        super().__init__(str(error))
        self.step, self.error, self.window = step, error, window


@dataclass(frozen=True)
class Interpreter:
    """Holds a job's control flow. Whatever touches the desktop goes to the session as a Command."""

    session: Session
    interruptions: Sequence[StepTemplate]
    attended: bool
    deadline: float | None

    def perform(self, steps: Sequence[StepTemplate], scope: Scope, state: RowState) -> None:
        outer = state.ahead
        for number, step in enumerate(steps, 1):
            state.ahead = (
                (*steps[number:], *outer) if state.awaits_commit_step and not state.committed else ()
            )
            with self._blaming(step, scope):
                state.note_what_is_left((step, *state.ahead))
                if not state.committed:  # cutting a row short after its commit would leave it uncertain
                    self.require_time()
                self._step(step, scope, state)
        state.ahead = outer

    def require_time(self) -> None:
        if self.deadline is not None and time.time() >= self.deadline:
            raise ExpiredError(
                "The job's deadline has passed.", fix="Go on with --resume, or raise `deadline`."
            )

    def is_open(self, window: WindowTitle | None) -> bool:
        return window is None or self.session.preview(Command(action="press", window=window))[0]

    @contextmanager
    def _blaming(self, step: StepTemplate, scope: Scope) -> Iterator[None]:
        window = None
        try:
            with translate_errors():
                window = step.value("window", scope)
                yield
        except StepError:
            raise
        except DeskhandError as error:
            raise StepError(step, error, window) from error

    def _step(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        if step.commit and not STEPS[step.kind].acts:
            state.commit()
        match step.kind:
            case "run":
                self.perform(step.steps, scope, state)
            case "if":
                self._if(step, scope, state)
            case "for_each":
                self._for_each(step, scope, state)
            case "repeat":
                self._repeat(step, scope, state)
            case "launch":
                self._launch(step, scope, state)
            case "screenshot":
                self.session.picture(Path(step.value("screenshot", scope)), step.value("window", scope))
            case "read":
                name = step.value("into", scope)
                scope.variables[name] = text = self._send(step, scope, state).text
                if state.line is not None:
                    state.read_for_lines.setdefault(state.line, {})[name] = text
            case "read_table":
                state.tables.add(step.value("read_table", scope), self._send(step, scope, state).rows)
            case _:
                self._send(step, scope, state)
        if step.commit:  # even if it found nothing to do, what follows comes after the commit
            state.commit()

    def _send(
        self, step: StepTemplate, scope: Scope, state: RowState, command: Command | None = None
    ) -> Reply:
        command = command or step.command(scope)
        commits = not state.committed and (step.commit or state.commits_at_first_input) and step.acts
        hurried = self.deadline is not None and not (commits or state.committed)
        if hurried and (left := max(0.0, (self.deadline or 0) - time.time())) < command.timeout:
            command = command.model_copy(update={"timeout": left})
        state.input_sent |= step.acts
        try:
            return self.session.perform(
                command,
                before_input=state.commit if commits else lambda: None,
                interruptions=self._watched(scope),
                on_interruption=lambda index: self._deal_with(self.interruptions[index], scope),
            )
        except (StoppedError, StepError):  # after a signal or an interruption, `input_sent` proves nothing
            raise
        except DeskhandError as error:
            state.commit_unused = commits and state.committed and not error.input_sent
            if hurried and not error.input_sent:
                self.require_time()
            raise

    def _watched(self, scope: Scope) -> list[Interruption]:
        return [
            Interruption(when=step.value("when", scope), window=step.value("window", scope))
            for step in self.interruptions
        ]

    def _deal_with(self, interruption: StepTemplate, scope: Scope) -> None:
        replace(self, interruptions=(), deadline=None).perform(interruption.steps, scope, RowState())

    def _holds(self, step: StepTemplate, condition: Condition, scope: Scope) -> bool:
        """Tests a condition, after any interruption, which could hide what it asks about."""
        for interruption, watched in zip(self.interruptions, self._watched(scope), strict=True):
            if self.session.holds(watched.when, watched.window):
                self._deal_with(interruption, scope)
        return self.session.holds(condition, step.value("window", scope), step.value("settle", scope) or 0)

    def _if(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        true = self._holds(step, step.value("if", scope), scope)
        taken, other = (step.steps, step.otherwise) if true else (step.otherwise, step.steps)
        # Where one branch stores the row, so may the other, though a later commit is still possible.
        if (
            state.awaits_commit_step
            and may_commit(other)
            and not (may_commit(taken) or must_commit(state.ahead))
        ):
            state.commits_at_first_input |= any(inner.acts for inner in taken)
        self.perform(taken, scope, state)

    def _for_each(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        outer, ahead = state.line, state.ahead
        for number, line in enumerate(state.lines):
            state.line, state.ahead = number, (*step.steps * (number + 1 < len(state.lines)), *ahead)
            rows = {**scope.rows, step.value("for_each", scope): line}
            self.perform(step.steps, replace(scope, rows=rows), state)
        state.line = outer

    def _repeat(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        rounds, state.ahead = 0, (step, *state.ahead)
        while not self._holds(step, (spec := step.value("repeat", scope)).until, scope):
            if (rounds := rounds + 1) > spec.max:
                raise DeskhandError(
                    f"`until` is still not true after {spec.max:,} rounds; input was sent.",
                    fix="Check the condition, or raise `max`.",
                    says_if_sent=True,
                )
            self.perform(step.steps, scope, state)
        # In "read the page, turn the page", the last turn is what ends the loop, with its page still unread.
        leading = itertools.takewhile(lambda inner: not inner.acts, step.steps)
        reading = [inner for inner in leading if any(s.kind == "read_table" for s in walk([inner]))]
        self.perform(reading, scope, state)

    def _launch(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        program = step.value("launch", scope)
        if self.attended:
            # Before the quoting, which would break up a secret.
            shown = shlex.join(map(Secrets(scope.secrets.values()).conceal_exact, program))
            self.session.perform(Command(action="confirm", text=f"Start {shown}?"))
        then = step.expectation("then", scope) if "then" in step.nodes else None
        stale = then is not None and self._is_so(then)
        commits = not state.committed and (step.commit or state.commits_at_first_input)
        if commits:
            state.commit()
        state.input_sent = True
        try:
            subprocess.Popen(
                program,
                cwd=step.place.file.parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            state.commit_unused = commits
            raise DeskhandError(
                f"Can't start {quoted(program[0])}: {error.strerror}.",
                fix="Install it, or give its path. Arguments go in a list: [program, first, second].",
            ) from error
        if then:
            try:
                if stale and not poll(lambda: not self._is_so(then), then.timeout):
                    raise DeskhandError(
                        f"`then` hasn't become true after {then.timeout:g} s.",
                        fix="It was so before too, which proves nothing. "
                        "If that is enough, use an `expect` step.",
                    )
                self._send(step, scope, state, then)
            except DeskhandError as error:
                error.input_sent = True  # the wait sent nothing, but the program has started
                raise

    def _is_so(self, expectation: Command) -> bool:
        assert expectation.until is not None
        return self.session.holds(expectation.until, expectation.window)
