from contextlib import nullcontext
from dataclasses import replace

import pytest

from deskhand.actions.locator import Locator
from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal, require_fit
from deskhand.language.intents import commands_in
from deskhand.server.untrusted import only_step
from deskhand.tasks.planner import carry_out
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Region
from tests.support.in_memory import Still, run_on
from tests.support.painted import at, painted

NAME, PASSWORD = (at("input", "", 10, y, label=label) for y, label in ((10, "Name"), (50, "Password")))
FORM = painted(NAME, PASSWORD)


def proposed(words, target):
    return Proposal.at(Input.of(commands_in(words)[0]), painted(target), target)


@pytest.mark.parametrize(("source", "risky"), [("icon", True), ("tooltip", False), ("tree", False)])
def test_a_guessed_name_is_no_name(source, risky):
    cross = at("icon", "", 10, 10, width=28, label="close", source=source)
    assert bool(proposed("click close", cross).risk) == risky
    assert not proposed("hover over close", cross).risk


def test_a_guest_cannot_hide_its_text_from_the_person():
    def shown(words, field=None):
        run = run_on(app := Still(FORM))
        command = only_step(words).model_copy(update={"verify": "none"})
        carry_out(run.services, run.task, command, field and Locator.picked(FORM, field), untrusted=True)
        return app.received[0].summary

    assert "evil" in shown('type "evil" into Name (token)', NAME)
    assert "evil" in shown('type "evil"')
    assert "evil" not in shown('type "evil" into Password', PASSWORD)
    assert "mine" not in Proposal.at_focus(Input.of(commands_in('type "mine"')[0]), FORM).summary


def test_words_that_give_text_are_no_click_on_the_field():
    assert proposed("enter hunter2 into Password", PASSWORD).step.text == "hunter2"
    with pytest.raises(BadInputError, match="in quotes"):
        require_fit(proposed("set Password to hunter2", PASSWORD))


@pytest.mark.parametrize(
    ("words", "name", "when_ticked"),
    [
        ("check Gift wrap", "Gift wrap", False),
        ("turn Gift wrap on", "Gift wrap", False),
        ("untick Gift wrap", "Gift wrap", True),
        ("turn off Gift wrap", "Gift wrap", True),
        ("disable sounds", "Disable sounds", False),
    ],
)
@pytest.mark.parametrize("ticked", [False, True])
def test_a_box_is_never_switched_the_wrong_way(words, name, when_ticked, ticked):
    box = at("checkbox", name, 10, 10, state=frozenset(["checked"] * ticked))
    require_fit(proposed(f"click {name}", box))
    with nullcontext() if ticked == when_ticked else pytest.raises(NotFoundError, match="already"):
        require_fit(proposed(words, box))


@pytest.mark.parametrize("old_region", [0, 1, 7])
def test_an_earlier_views_element_gets_the_region_that_holds_it_now(old_region):
    regions = (Region(0, "toolbar", Box(0, 300, 600, 400)), Region(1, "dialog", Box(0, 0, 300, 200)))
    view = replace(FORM, screen=replace(FORM.screen, regions=regions))
    proposal = Proposal.at(Input("click"), view, replace(NAME, region=old_region))
    assert view.screen.regions_of(proposal.target) == [regions[1]]
