"""How steps and tasks ended."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from deskhand.engine.proposal import Proposal
from deskhand.tasks.step import Step


@dataclass
class StepResult:
    """Filled in as the step goes, so that it is true wherever the step breaks off."""

    step: Step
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
