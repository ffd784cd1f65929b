"""The driver for checkboxes and options: clicked only if they aren't as wanted, and then looked at again."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.core.errors import NotFoundError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand_parsers.screen import TOGGLE_TAGS, Element


def set_checked(runner: StepRunner, locator: Locator, wanted: bool) -> None:
    step, state = Input.of(runner.command), "ticked" if wanted else "unticked"

    def find(view: View) -> Proposal:
        if (target := runner.command.target) and not runner.matcher(view).find(target, "toggle"):
            _step_aside(runner, view, runner.matcher(view).find(target, "see"))
        return locator.proposal(step, view)

    def check(view: View) -> None:
        box = find(view).target
        assert box is not None
        if box.tag not in TOGGLE_TAGS or ("checked" in box.state) != wanted:
            _step_aside(runner, view, [box])
            problem = f"The {first.name} isn't {state}"
            raise Miss(problem, "Check that the app lets it change.", marks=runner.run.marks)

    first = runner.wait_for(find, seen=locator.seen)
    assert first.target is not None
    if ("checked" in first.target.state) == wanted:
        runner.said.append(f"The {first.name} is {state} already.")
    elif "disabled" in first.target.state:
        raise NotFoundError(f"The {first.name} is disabled.", fix="Do what the app needs first.")
    elif first.target.tag == "radio" and not wanted:
        raise NotFoundError(f"The {first.name} goes off only when another is chosen.", fix="Name that one.")
    else:
        with runner.sending(step, locator) as (result, done, _):
            locator = locator.after(done)
            runner.prove(check)
            result.verified = True
    runner.read_back = state


def _step_aside(runner: StepRunner, view: View, elements: Sequence[Element]) -> None:
    """Moves the pointer off them. Lit up by it, a checkbox and its caption can look like one button."""
    snapshot = view.snapshot
    for element in elements:
        lit = snapshot.frame.box_to_pointer(element.box.grown(2 * element.box.height))
        window = snapshot.window_at(element.box.centre)
        if lit.holds(runner.engine.sender.pointer()) and window and window.kind != "menu":
            spot = window.box.centre[0], window.box.y1 + max(2, window.title_bar // 2)
            runner.navigate(Proposal(Input("hover"), view, window, None, spot=spot))
