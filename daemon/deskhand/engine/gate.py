"""Approvals. Nothing is sent without one, and only the gate makes them."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from deskhand.core.errors import AmbiguousError, BadInputError, DeclinedError, DeskhandError, ExpiredError
from deskhand.core.settings import ApprovalSettings
from deskhand.core.text import quote
from deskhand.engine.proposal import Proposal

# How long the prompt's outline must have stood for Enter to answer it, and not merely to end the words.
SEEN_AFTER = 0.4
Verdict = Literal["confirm", "confirm_rest", "decline", "choose"]

# The confirm hotkey is ignored briefly after a proposal changes, so that a late press can't approve it.
IGNORE_CONFIRM_SECONDS = 0.8
POLL = 0.05


@dataclass(frozen=True)
class PromptApproval:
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


@dataclass
class Consent:
    """What one task or run may do without asking. It ends with that task."""

    unattended: bool = False
    """As with --yes: ordinary steps are approved, and nobody is there to ask about the others."""
    allow_risky: bool = False
    rest_approved: bool = False
    last_used: float | None = None
    asked_for: float = 0
    """How many seconds it has waited for a person's answers."""
    on_question: Callable[[str, str], None] = lambda question_id, summary: None
    sighting: PromptApproval | None = None
    """Good for the very next proposal alone."""


@dataclass(frozen=True)
class Progress:
    """Where a task of several steps stands, in words that a person may be shown."""

    done: tuple[str, ...] = ()
    upcoming: tuple[str, ...] = ()
    """What is expected after the step that is proposed."""


@dataclass
class Approval:
    proposal: Proposal
    expires: float
    clock: Callable[[], float]
    asked: bool
    """Whether a person was shown it, on the overlay or as the prompt's outline."""
    spent: bool = False

    def spend(self) -> None:
        if self.spent:
            raise DeskhandError("That approval was already used. Give the instruction again.")
        self.spent = True
        if self.clock() > self.expires:
            raise ExpiredError("The approval expired before it could be used. Give the instruction again.")


@dataclass
class Question:
    choices: Sequence[Proposal]
    unsure: bool
    note: str
    more_steps: bool
    seconds: float
    progress: Progress = field(default_factory=Progress)
    heard_from: float = float("inf")
    """When hotkeys start to count."""
    answer: tuple[Verdict, int | None] | None = None
    answered: threading.Event = field(default_factory=threading.Event)

    @property
    def id(self) -> str:
        return self.choices[0].id

    @property
    def summary(self) -> str:
        first = self.choices[0]
        return first.summary if len(self.choices) == 1 else f"Which {quote(first.step.target or '')}?"


class Presenter(Protocol):
    def show(self, question: Question) -> None:
        """Returns once the person can see it and the answering keys are live."""

    def clear(self) -> None:
        """Returns once nothing of Deskhand's is on the screen."""


class Gate:
    def __init__(
        self, settings: ApprovalSettings, presenter: Presenter, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._settings = settings
        self._presenter = presenter
        self._clock = clock
        self._lock = threading.Lock()
        self.waiting: Question | None = None

    def approve(
        self,
        choices: Sequence[Proposal],
        consent: Consent,
        checkpoint: Callable[[], None],
        *,
        unsure: bool = False,
        change: str = "",
        more_steps: bool = False,
        was_asked: bool = False,
        progress: Progress | None = None,
    ) -> Approval:
        """Returns an approval, asking a person where consent doesn't cover the step, or where it is `unsure`.

        A step that `was_asked` about is asked again: "the rest" that they approved is the steps after it.
        """
        proposal = choices[0]
        if unsure and consent.unattended:
            raise unsettled(choices)
        sighting, consent.sighting = consent.sighting, None
        in_doubt = unsure or was_asked or change or more_steps or len(choices) > 1 or consent.unattended
        if sighting and not in_doubt and sighting.covers(proposal):
            asked = True
        elif asked := unsure or was_asked or not self._covered(proposal, consent):
            note = f"Asking again: {change}." if change else ""
            if unsure and len(choices) == 1:
                note = f"{note} This is the closest match, not a sure one.".strip()
            seconds = self._settings.expires_after
            question = Question(choices, unsure, note, more_steps, seconds, progress or Progress())
            proposal = self._ask(question, consent, checkpoint, IGNORE_CONFIRM_SECONDS if change else 0)
        consent.last_used = self._clock()
        return Approval(proposal, self._clock() + self._settings.expires_after, self._clock, asked)

    def permit_looking(self, proposal: Proposal) -> Approval:
        """Approves, unasked, an input of a running task that changes only what is shown."""
        assert proposal.only_looks
        return Approval(proposal, self._clock() + self._settings.expires_after, self._clock, asked=False)

    def hear(self, verdict: Verdict, choice: int | None = None) -> bool:
        """Takes an answer by hotkey. One that doesn't fit the waiting question is dropped as a stray key."""
        with self._lock:
            question = self.waiting
            if question is None or (verdict != "decline" and self._clock() < question.heard_from):
                return False
            several = len(question.choices) > 1
            picks = several and choice is not None and choice <= len(question.choices)
            if fits := verdict == "decline" or (picks if verdict == "choose" else not several):
                self._settle(question, verdict, choice)
            return fits

    def confirm(self, proposal_id: str, choice: int | None, rest: bool) -> None:
        with self._lock:
            question = self.waiting
            if question is None or question.id != proposal_id:
                raise ExpiredError(
                    f"No proposal “{proposal_id}” is waiting: it expired, or was answered or replaced. "
                    "`deskhand status` shows the waiting one."
                )
            count = len(question.choices)
            if (choice is None and count > 1) or (choice is not None and not 1 <= choice <= count):
                raise BadInputError(
                    f"Say which control you mean: add --choice with a number from 1 to {count}."
                )
            self._settle(question, "confirm_rest" if rest else "confirm", choice)

    def _covered(self, proposal: Proposal, consent: Consent) -> bool:
        idle = 0.0 if consent.last_used is None else self._clock() - consent.last_used
        if idle > self._settings.rest_expires_after:
            if consent.unattended:
                raise ExpiredError(
                    f"The approval lapsed after {idle:.0f} s without a step. "
                    "Start again, or raise approval.rest_expires_after in the settings."
                )
            consent.rest_approved = False
        if proposal.step.action == "confirm" and consent.unattended:
            raise DeclinedError(
                "This step asks a person, and with --yes there is none. Run it without --yes."
            )
        if proposal.step.action == "confirm" or not (consent.unattended or consent.rest_approved):
            return False
        if consent.allow_risky or proposal.step.allow_risky or not (risk := proposal.risk):
            return True
        if consent.unattended:
            raise DeclinedError(
                f"This step needs a person: {risk}.",
                fix="Confirm it without --yes, or add --allow-risky.",
                cause="risky",
            )
        return False

    def _ask(
        self, question: Question, consent: Consent, checkpoint: Callable[[], None], deaf: float
    ) -> Proposal:
        began = self._clock()
        try:
            verdict, choice = self._await_answer(question, consent, checkpoint, deaf)
            if verdict == "choose":  # a digit is too easily typed by accident to be an approval
                chosen = question.choices[(choice or 1) - 1]
                question = Question(
                    [chosen], False, "", question.more_steps, question.seconds, question.progress
                )
                verdict, choice = self._await_answer(question, consent, checkpoint, deaf=0)
        finally:
            consent.asked_for += self._clock() - began
            self._presenter.clear()
        if verdict == "decline":
            raise DeclinedError("The proposal was declined.")
        consent.rest_approved |= verdict == "confirm_rest"
        return question.choices[(choice or 1) - 1]

    def _await_answer(
        self, question: Question, consent: Consent, checkpoint: Callable[[], None], deaf: float
    ) -> tuple[Verdict, int | None]:
        self._presenter.show(question)
        shown = self._clock()
        question.heard_from = shown + deaf
        self.waiting = question
        try:
            consent.on_question(question.id, question.summary)
            while not question.answered.wait(POLL) and self._clock() - shown < question.seconds:
                checkpoint()
        finally:
            with self._lock:
                self.waiting = None
        if question.answer is not None:
            return question.answer
        if question.unsure:
            raise unsettled(question.choices)
        raise ExpiredError(f"Nobody answered within {question.seconds:g} s. Give the instruction again.")

    def _settle(self, question: Question, verdict: Verdict, choice: int | None) -> None:
        question.answer = verdict, choice
        self.waiting = None
        question.answered.set()


def unsettled(choices: Sequence[Proposal]) -> AmbiguousError:
    """Returns the error for words that fit several controls, or none for sure."""
    words = choices[0].step.target
    if words is None:
        problem, fix = "Another window took the keyboard", "Click the window you mean, and try again."
    elif len(choices) == 1:
        problem, fix = (
            f"Nothing matches “{words}” for sure",
            "That is the closest. Use its own words if you mean it.",
        )
    else:
        problem, fix = f"“{words}” is ambiguous", "Say which, such as “the second …” or “… in the row of …”."
    return AmbiguousError(f"{problem}:", fix=fix, candidates=[choice.listing for choice in choices])
