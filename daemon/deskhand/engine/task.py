"""What the steps of one task or run share, and how they ended."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from deskhand.core.secrets import Secrets
from deskhand.engine.gate import Consent, Progress
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal


@dataclass
class StepResult:
    """Filled in as the step goes, so that it is true wherever the step breaks off."""

    step: Input
    proposal: Proposal | None = None
    input_sent: bool = False
    verified: bool = False

    @property
    def report(self) -> str:
        assert self.proposal is not None
        unseen = "the text couldn't be read back" if self.step.writes else "nothing was seen to change"
        return f"{self.proposal.summary}: " + ("done." if self.verified else f"sent, but {unseen}.")

    def as_json(self) -> dict[str, Any]:
        target = None
        if self.proposal and (element := self.proposal.target):
            target = (
                replace(element, text="") if self.step.writes and self.proposal.secret else element
            ).html
        return {
            "action": self.step.action,
            "target": target,
            "input_sent": self.input_sent,
            "verified": self.verified,
        }


@dataclass
class Outcome:
    status: str = "done"
    reason: str = ""
    steps: list[StepResult] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "reason": self.reason,
            "steps": [step.as_json() for step in self.steps],
        }


@dataclass
class Task:
    consent: Consent
    checkpoint: Callable[[], None]
    """Raises StoppedError once the task is to end."""
    announce: Callable[[Literal["looking", "acting"]], None]
    secrets: Secrets = field(default_factory=Secrets)
    history: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    progress: Progress = field(default_factory=Progress)
