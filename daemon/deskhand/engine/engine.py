"""Takes one input from its proposal, through the gate and the re-check, to the sender and the journal."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from deskhand.core.errors import DeskhandError, NotFoundError, translate_errors
from deskhand.core.polling import poll
from deskhand.desktop import system
from deskhand.engine import recheck
from deskhand.engine.gate import Approval, Gate
from deskhand.engine.input_sender import InputSender, ScreenChangedError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal, require_fit
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.store.journal import Journal
from deskhand.engine.store.picks import Picks
from deskhand.engine.task import StepResult, Task
from deskhand.engine.tooltips import TooltipReader
from deskhand.engine.view import Snapshot, View, without_clocks
from deskhand.ranking.llm import Chooser
from deskhand.ranking.ranker import Ranker
from deskhand.ranking.results import Ranking
from deskhand_parsers.screen import Screen

log = logging.getLogger(__name__)

Offer = tuple[list[Proposal], bool]
"""What a step could act on, and whether a person must settle that."""

MAX_PROPOSALS = 4
REPAINT_TIMEOUT = 0.5


@dataclass(frozen=True)
class Engine:
    reader: ScreenReader
    ranker: Ranker
    gate: Gate
    sender: InputSender
    journal: Journal
    tooltips: TooltipReader
    picks: Picks
    chooser: Chooser | None = None

    @contextmanager
    def recording(self, result: StepResult, task: Task) -> Iterator[None]:
        """Puts the step in the journal, however it ends."""
        status = DeskhandError.status
        try:
            with translate_errors(), system.desktop_may_vanish():
                yield
            status = "done"
        except DeskhandError as error:
            status = error.status
            raise
        finally:
            self.journal.record(result, status, task.secrets)

    def send(
        self,
        result: StepResult,
        task: Task,
        propose: Callable[[], Offer],
        *,
        more_steps: bool,
        on_approval: Callable[[], None] = lambda: None,
    ) -> tuple[Proposal, Snapshot]:
        """Takes a step as far as its input. Returns what was done, and the screen just before."""
        change, window, asked = "", None, False
        for _ in range(MAX_PROPOSALS):
            task.announce("looking")
            choices, unsure = propose()
            # What covers a control may have one of the same name; only a person may switch to that.
            unsure |= window not in (None, choices[0].window.id)
            result.proposal = None if unsure else choices[0]
            approval = self.gate.approve(
                choices,
                task.consent,
                task.checkpoint,
                unsure=unsure,
                change=change,
                more_steps=more_steps,
                was_asked=asked,
                progress=task.progress,
            )
            proposal = result.proposal = approval.proposal
            asked = approval.asked
            if len(choices) > 1:
                require_fit(proposal)
                self._learn_pick(proposal, task)
            task.announce("acting")
            on_approval()
            try:
                before = self._act(approval, result, task)
            except ScreenChangedError as error:
                change, window = str(error), proposal.window.id
                log.debug("Proposing again: %s", task.secrets.conceal(change))
            else:
                task.history.append(proposal.as_history)
                return proposal, before
        raise DeskhandError(
            f"The screen keeps changing ({change}), so nothing was pressed.",
            fix="Let it settle first.",
            says_if_sent=True,
        )

    def send_to_look(self, proposal: Proposal, task: Task) -> None:
        """Opens, closes or scrolls without asking. Raises ScreenChangedError if it can't be done as seen."""
        approval = self.gate.permit_looking(proposal)
        if proposal.step.action == "hover":
            self.sender.hover(approval, task.checkpoint)
        else:
            self._act(approval, StepResult(proposal.step), task)

    def _learn_pick(self, proposal: Proposal, task: Task) -> None:
        """Remembers which control a person meant, unless the words may hold a password."""
        step = proposal.step
        if proposal.target and not proposal.secret:
            self.picks.learn(step.query, step.writes, proposal.view, proposal.target, task.secrets)

    def rank(self, step: Input, history: Sequence[str], view: View) -> Ranking:
        wants: Literal["any", "field"] = "field" if step.writes else "any"
        ranking = self.ranker.locate(
            step.query,
            view.screen,
            history=history,
            wants=wants,
            meant_in=view.shortlist,
            image=view.snapshot.frame.image,
        )
        return self.picks.prefer(step.query, step.writes, view, ranking)

    def reconsider(self, step: Input, task: Task, screen: Screen, ranking: Ranking) -> Ranking:
        """Asks the second-stage chooser, if any. It is slow, so it is asked only just before an offer."""
        if self.chooser is None:
            return ranking
        wants: Literal["any", "field"] = "field" if step.writes else "any"
        return self.chooser.reconsider(
            ranking, screen, step.query, task.history, task.secrets.conceal, wants=wants
        )

    def _act(self, approval: Approval, result: StepResult, task: Task) -> Snapshot:
        proposal = approval.proposal
        before: list[Snapshot] = []
        if approval.asked:
            self._await_repaint(proposal)

        def on_input() -> None:
            result.input_sent = True
            self.reader.expect_change()

        self.sender.act(
            approval,
            checkpoint=task.checkpoint,
            recheck=lambda: before.append(self._recheck(proposal)),
            on_input=on_input,
        )
        return before[0]

    def _await_repaint(self, proposal: Proposal) -> None:
        """Waits until the app has redrawn what the overlay covered, which it must without a compositor."""
        poll(lambda: recheck.looks_untouched(proposal, self.reader.snapshot()), REPAINT_TIMEOUT)

    def _recheck(self, proposal: Proposal) -> Snapshot:
        if proposal.destination:
            self._recheck(proposal.destination)
        now = self.reader.snapshot()
        if proposal.step.asks_desktop:
            if change := recheck.request_change(proposal, [each.window for each in self.sender.windows()]):
                raise ScreenChangedError(change)
            return now
        if change := recheck.window_change(proposal, now):
            raise ScreenChangedError(change)
        if recheck.looks_untouched(proposal, now):
            return now
        parsed = self.reader.parse(now, proposal.window.box)
        now = self.reader.snapshot()
        proposal, parsed = replace(proposal, view=without_clocks(proposal.view)), without_clocks(parsed)
        if change := recheck.content_change(proposal, parsed) or recheck.window_change(proposal, now):
            raise ScreenChangedError(change)
        if not recheck.still_as_parsed(proposal, parsed, now):
            raise ScreenChangedError("it changed while it was being checked")
        return now


def offer_of(step: Input, view: View, ranking: Ranking) -> Offer:
    """Turns a ranking into proposals, and says whether a person must choose among them."""
    if ranking.status == "not_found":
        likeliest = [c.element for c in ranking.candidates[:3] if c.element.name and c.element.interactive]
        raise NotFoundError(
            f"Nothing on the screen matches “{step.target}”.",
            fix="Use its own words, or say “numbers” and pick it by its number.",
            candidates=[Proposal.at(step, view, element).listing for element in likeliest],
        )
    count = ranking.rivals if ranking.status == "ambiguous" else 1
    choices = [Proposal.at(step, view, candidate.element) for candidate in ranking.candidates[:count]]
    if count == 1 and "disabled" in ranking.candidates[0].element.state:
        raise NotFoundError(f"The {choices[0].name} is disabled.", fix="Do what the app needs first.")
    if count == 1:
        require_fit(choices[0])
    choices.sort(key=lambda choice: view.screen.elements.index(choice.target))
    return choices, ranking.status != "found"
