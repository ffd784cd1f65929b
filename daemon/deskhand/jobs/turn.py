"""One pass through a job's steps, and when it commits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from deskhand.jobs.gathering import Gathered
from deskhand.jobs.job import Step, walk


@dataclass
class Turn:
    """One pass through a list of steps: the setup, a reset, or a row."""

    lines: Sequence[Mapping[str, str]] = ()
    on_commit: Callable[[], None] = lambda: None
    commits_at_first_input: bool = False
    awaits_commit_step: bool = False
    ahead: Sequence[Step] = ()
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

    def note_what_is_left(self, steps: Sequence[Step]) -> None:
        """A row that has gone past all its commit steps is kept like one that never had any."""
        if self.awaits_commit_step and not self.committed and not may_commit(steps):
            self.awaits_commit_step, self.commits_at_first_input = False, True
            if self.input_sent:
                self.commit()


def may_commit(steps: Iterable[Step]) -> bool:
    return any(step.commit for step in walk(steps))


def must_commit(steps: Iterable[Step]) -> bool:
    """Whichever way its conditions go."""
    return any(
        step.commit
        or (step.kind in ("run", "for_each") and must_commit(step.steps))
        or (step.kind == "if" and must_commit(step.steps) and must_commit(step.otherwise))
        for step in steps
    )
