"""What a person asks of a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from deskhand.core.errors import BadInputError

MAX_WORKERS = 32


@dataclass(frozen=True)
class Request:
    file: Path
    rows: Path | None = None
    results: Path | None = None
    variables: dict[str, str] = field(default_factory=dict)
    yes: bool = False
    allow_risky: bool = False
    virtual: bool = False
    workers: int = 1
    resume: bool = False
    again: bool = False
    only: tuple[str, ...] = ()
    limit: int | None = None
    step: bool = False
    temporal: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.workers <= MAX_WORKERS:
            raise BadInputError(f"--workers takes a number from 1 to {MAX_WORKERS}.")
        if self.limit is not None and self.limit < 1:
            raise BadInputError("--limit takes a number of rows from 1.")
        if self.step and self.workers > 1:
            raise BadInputError("--step follows one desktop. Leave out --workers.")
        if self.step and self.yes and self.rows == Path("-"):
            raise BadInputError("--step and --rows - both need standard input. Give --rows a file.")
        if self.temporal is not None and (self.private or self.step):
            raise BadInputError(
                "With --temporal the workers have the desktops. Leave out --virtual, --workers and --step."
            )
        if self.temporal is not None and not self.yes:
            raise BadInputError("Nobody can confirm a step on a worker. Add --yes.")
        if self.private and not self.yes:
            raise BadInputError("Nobody can confirm a step on a private display. Add --yes.")

    @property
    def private(self) -> bool:
        return self.virtual or self.workers > 1
