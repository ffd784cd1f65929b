"""Getting back to an entry whose menu closed while the person approved it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deskhand.core.errors import NotFoundError
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Action
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View


class MenuClosedError(Exception):
    """The entry was approved, and nothing has been pressed."""


def way_into_menu(done: Sequence[Proposal]) -> list[Proposal]:
    """Returns the last steps, as far as they opened the menu. Entries are only pointed at, not run again."""
    way: list[Proposal] = []
    for proposal in reversed(done):
        if proposal.window.kind != "menu":
            return [proposal, *way] if proposal.step.action == "click" and proposal.only_looks else []
        action: Action = "scroll" if proposal.step.action == "scroll" else "hover"
        way.insert(0, replace(proposal, step=replace(proposal.step, action=action)))
    return []


def same_entry(approved: Proposal, now: View) -> Offer:
    """Finds the approved entry again. Its menu may be a new window, but in the same place with its words."""
    old = approved.target
    for element in now.screen.elements:
        if old and element.text == old.text and element.box.holds(old.box.centre):
            twin = Proposal.at(approved.step, now, replace(element, tag=old.tag))
            in_place = (twin.window.kind, twin.window.box) == ("menu", approved.window.box)
            if in_place and "disabled" not in element.state and (approved.risk or not twin.risk):
                return [twin], False
    raise NotFoundError(
        "The menu closed before its entry could be clicked. Confirm with `deskhand confirm` next time."
    )
