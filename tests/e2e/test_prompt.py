"""Working from the keyboard alone, judged by what the app received."""

import time

import pytest

from tests.e2e.test_upkeep import screen  # noqa: F401
from tests.support.person import until
from tests.ui.test_asking import GREEN

CONFIRM = "ctrl+alt+Return"


@pytest.fixture
def outline(person, screen):  # noqa: F811
    def type_until_enter_confirms(words):
        person.open_prompt()
        person.write(words)
        until(lambda: (screen.pixels()[::2, ::2] == GREEN).all(axis=2).any())

    return type_until_enter_confirms


def test_enter_confirms_a_seen_outline_and_again_repeats_it_through_the_recheck(person, office, outline):
    outline("click Publish")
    person.keys("Return")
    person.await_state("idle")
    assert office.pressed == ["Publish"]

    outline("again")
    office.tell("swap")
    person.keys("Return")
    assert until(lambda: person.status()["proposal"])["note"].startswith("Asking again")
    assert office.pressed == ["Publish"]
    time.sleep(0.9)
    person.keys(CONFIRM)
    person.await_state("idle")
    assert (office.pressed, office.keys) == (["Publish", "Publish"], [])


def test_a_suggestion_or_a_number_picks_one_of_several_twins(person, office, outline):
    outline("open\t\t")
    person.keys("Return")
    person.await_state("idle")
    assert office.pressed == ["Open Invoice 1004"]

    person.open_prompt()
    person.write("numbers\rright-click 9\r")
    proposal = until(lambda: person.status()["proposal"])
    assert proposal["summary"].startswith("Right-click ") and "“9”" not in proposal["summary"]
    assert (len(office.events("button")), office.keys) == (1, [])
