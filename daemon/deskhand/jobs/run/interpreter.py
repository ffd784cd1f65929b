"""Carries out a job's steps through a session, and decides when a row commits."""

from __future__ import annotations

import itertools
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from deskhand.core.command import ACTIONS, Command, Interruption, Reply
from deskhand.core.diagnostics import quoted
from deskhand.core.errors import DeskhandError, ExpiredError, StoppedError, translate_errors
from deskhand.core.polling import poll
from deskhand.core.secrets import Secrets
from deskhand.core.targets import Condition, WindowTitle
from deskhand.ipc.session import Session
from deskhand.jobs.file.commits import may_commit, must_commit
from deskhand.jobs.file.expressions import Expression
from deskhand.jobs.file.filters import as_result
from deskhand.jobs.file.grammar import STEPS
from deskhand.jobs.file.job import StepTemplate, walk
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.run.row_state import Paging, RowState
from deskhand.jobs.run.trace import Tracer

ROUNDS_A_STOP_CHECK = 1000


class SkippedError(BaseException):
    """Ends a row that the job leaves out. A script's `except Exception` must not swallow it."""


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
    tracer: Tracer
    pause: Callable[[StepTemplate, Scope], None] | None = None
    """Called before each step, for --step."""

    def perform(self, steps: Sequence[StepTemplate], scope: Scope, state: RowState) -> None:
        outer = state.ahead
        for number, step in enumerate(steps, 1):
            state.ahead = (
                (*steps[number:], *outer) if state.awaits_commit_step and not state.committed else ()
            )
            with self._blaming(step, scope):
                if self.pause and step.kind not in ("run", "for_each"):
                    self.pause(step, scope)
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

    def require_going(self) -> None:
        """Raises if the user has stopped the run, which only a request to the session finds out."""
        self.session.preview(Command(action="press"))

    def skip(self, reason: str, state: RowState) -> NoReturn:
        if state.committed:
            raise DeskhandError(
                "The row is skipped after its commit, when it may be stored.",
                fix="Skip it earlier, or mark the step that stores it as the commit.",
                says_if_sent=True,
            )
        raise SkippedError(reason)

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
            state.confirms_next = True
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
            case "read" | "read_table":
                self._read(step, scope, state)
            case "set" | "skip" | "expect" if step.kind != "expect" or step.data_test:
                self._compute(step, scope, state)
            case _:
                self.send(step, scope, state)
        if step.commit:  # even if it found nothing to do, what follows comes after the commit
            state.commit()

    def send(
        self, step: StepTemplate, scope: Scope, state: RowState, command: Command | None = None
    ) -> Reply:
        """Performs the step's command, and commits the row just before its input if the step does that."""
        command = command or step.command(scope)
        state.commit_unused = False
        commits = not state.committed and (step.commit or state.commits_at_first_input) and step.acts
        stores = step.commit or state.confirms_next or (commits and not command.writes)
        confirms = stores and ACTIONS[command.action].sends_input
        command = command.model_copy(update={"begins_row": not state.begun, "confirms_fields": confirms})
        state.begun, state.confirms_next = True, state.confirms_next and not confirms
        hurried = self.deadline is not None and not (commits or state.committed)
        if hurried and (left := max(0.0, (self.deadline or 0) - time.time())) < command.timeout:
            command = command.model_copy(update={"timeout": left})
        state.input_sent |= step.acts
        try:
            with self.tracer.step(step.place, step.kind, command) as traced:
                traced.reply = self.session.perform(
                    command,
                    before_input=state.commit if commits else lambda: None,
                    interruptions=self._watched(scope),
                    on_interruption=lambda index: self._deal_with(self.interruptions[index], scope),
                )
            if traced.reply.unproven:
                state.unproven.append((step.place, traced.reply.unproven, confirms))
            return traced.reply
        except (StoppedError, StepError):  # after a signal or an interruption, `input_sent` proves nothing
            raise
        except DeskhandError as error:
            state.commit_unused = commits and state.committed and not error.input_sent
            if hurried and not error.input_sent:
                self.require_time()
            raise

    def _read(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        reply, name = self.send(step, scope, state), step.value("into", scope)
        if step.kind == "read":
            scope.assign(name, reply.text)
        elif name is None:
            state.tables.add(step.value("read_table", scope), reply.rows)
        else:
            table = state.table_for(step)
            table.add(step.value("read_table", scope), reply.rows)
            scope.variables[name] = table.items()

    def _compute(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        """Does a step that is about data alone."""
        for name, text in step.settings:
            scope.assign(name, value := scope.value(text))
            self.tracer.note(step.place, "set", f"{name} = {as_result(value)}")
        if (test := step.data_test) and not scope.holds(test):
            raise DeskhandError(scope.why_false(test))
        if step.kind == "skip":
            self.tracer.note(step.place, "skip", reason := step.value("skip", scope))
            self.skip(reason, state)

    def _watched(self, scope: Scope) -> list[Interruption]:
        return [
            Interruption(when=step.value("when", scope), window=step.value("window", scope))
            for step in self.interruptions
        ]

    def _deal_with(self, interruption: StepTemplate, scope: Scope) -> None:
        replace(self, interruptions=(), deadline=None, pause=None).perform(
            interruption.steps, scope, RowState(begun=True)
        )

    def _holds(self, step: StepTemplate, condition: Condition | Expression, scope: Scope) -> bool:
        """Tests a condition, after any interruption, which could hide what it asks about."""
        if isinstance(condition, Expression):
            return scope.holds(condition)
        for interruption, watched in zip(self.interruptions, self._watched(scope), strict=True):
            if self.session.holds(watched.when, watched.window):
                self._deal_with(interruption, scope)
        return self.session.holds(condition, step.value("window", scope), step.value("settle", scope) or 0)

    def _if(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        true = self._holds(step, step.value("if", scope), scope)
        self.tracer.note(step.place, "if", as_result(true))
        taken, other = (step.steps, step.otherwise) if true else (step.otherwise, step.steps)
        # Where one branch stores the row, so may the other, though a later commit is still possible.
        if (
            state.awaits_commit_step
            and may_commit(other)
            and not (may_commit(taken) or must_commit((*taken, *state.ahead)))
        ):
            state.commits_at_first_input |= any(inner.acts for inner in taken)
        self.perform(taken, scope, state)

    def _for_each(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        items, ahead, paging = step.items(scope), state.ahead, state.paging
        items = paging.unvisited(step, items) if paging else items
        state.paging = None
        for number, item in enumerate(items, 1):
            state.ahead = (*step.steps * (number < len(items)), *ahead)
            self.perform(step.steps, scope.at(step.loop_name, item), state)
        state.paging = paging

    def _repeat(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        rounds, state.ahead = 0, (step, *state.ahead)
        outer, state.paging = state.paging, state.paging or Paging()
        while not self._holds(step, (spec := step.value("repeat", scope)).until, scope):
            if (rounds := rounds + 1) > spec.max:
                raise DeskhandError(
                    f"`until` is still not true after {spec.max:,} rounds; input was sent.",
                    fix="Check the condition, or raise `max`.",
                    says_if_sent=True,
                )
            if rounds % ROUNDS_A_STOP_CHECK == 0:  # steps on data alone never ask the session
                self.require_going()
            self.perform(step.steps, scope, state)
        # In "read the page, turn the page", the last turn is what ends the loop, with its page still unread.
        leading = list(itertools.takewhile(lambda inner: not inner.acts or "in" in inner.nodes, step.steps))
        reading = [inner for inner in leading if any(s.kind == "read_table" for s in walk([inner]))]
        named = any(inner.kind == "read_table" and inner.assigns for inner in walk(reading))
        self.perform(leading if named else reading, scope, state)
        state.paging = outer

    def _launch(self, step: StepTemplate, scope: Scope, state: RowState) -> None:
        program = step.value("launch", scope)
        # Masked before the quoting, which would break up a secret.
        shown = shlex.join(map(Secrets(scope.secrets.values()).conceal_exact, program))
        if self.attended:
            self.session.perform(Command(action="confirm", text=f"Start {shown}?"))
        then = step.expectation("then", scope) if "then" in step.nodes else None
        stale = then is not None and self._is_so(then)
        commits = not state.committed and (step.commit or state.commits_at_first_input)
        if commits:
            state.commit()
        state.input_sent = True
        self.tracer.note(step.place, "launch", shown)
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
                self.send(step, scope, state, then)
            except DeskhandError as error:
                error.input_sent = True  # the wait sent nothing, but the program has started
                raise

    def _is_so(self, expectation: Command) -> bool:
        assert expectation.until is not None
        return self.session.holds(expectation.until, expectation.window)
