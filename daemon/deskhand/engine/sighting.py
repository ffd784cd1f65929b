"""When Enter in the prompt is itself the confirmation."""

from __future__ import annotations

from dataclasses import dataclass

from deskhand.engine.proposal import Proposal

# How long the prompt's outline must have stood for Enter to answer it, and not merely to end the words.
SEEN_AFTER = 0.4


@dataclass(frozen=True)
class Sighting:
    """What the prompt outlined for exactly the words that were submitted, and for how long before Enter."""

    proposal: Proposal
    seconds: float

    def covers(self, proposal: Proposal) -> bool:
        seen = self.proposal
        same = vars(proposal) | {"id": seen.id} == vars(seen)  # a view equals only itself
        return same and self.seconds >= SEEN_AFTER and needs_no_question(proposal)


def needs_no_question(proposal: Proposal) -> bool:
    """Whether an outline says all there is to say about it: an ordinary click."""
    step, target = proposal.step, proposal.target
    plain = step.action == "click" and not step.from_guest
    return plain and target is not None and "disabled" not in target.state and not proposal.risk
