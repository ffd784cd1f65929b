"""When a `do` step waits for a control, and when it is a whole task."""

from unittest import mock

import pytest

from deskhand.actions.locator import Locator
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.language.intents import commands_in, spelled_out
from deskhand.tasks import planner


@pytest.mark.parametrize(
    "words",
    [
        "Save and close",
        "Select all",
        "Put on hold",
        "Page 2",
        "open the print preview",
        'Edit in the row of "1004"',
        'the Edit button next to "1004"',
        'type "x" into Name, then click Save',
    ],
)
def test_words_that_may_name_controls_are_steps(words):
    assert spelled_out(words) == commands_in(words)


@pytest.mark.parametrize(
    "words", ['log in as "ada" with password "x1"', 'save this as "a.txt"', "set the tab size to 4"]
)
def test_words_with_values_are_a_task(words):
    assert spelled_out(words) is None


@pytest.mark.parametrize(
    ("words", "was_there", "is_pursued"),
    [("Save", False, True), ("Save", True, False), ("click Save", False, False)],
)
def test_only_a_control_that_never_came_is_sought_by_a_task(words, was_there, is_pursued, monkeypatch):
    def execute(runner, command, locator):
        if was_there:
            locator.offer(None, None)
        raise AmbiguousError("covered") if was_there else NotFoundError("absent")

    monkeypatch.setattr(planner, "execute", execute)
    monkeypatch.setattr(planner, "locator_for", lambda *_: Locator(lambda *_: ([mock.Mock()], False)))
    monkeypatch.setattr(planner, "_await_task", task := mock.Mock())
    runner = mock.Mock(command=mock.Mock(text=words))
    if is_pursued:
        planner.do_in_script(runner)
    else:
        with pytest.raises((AmbiguousError, NotFoundError)):
            planner.do_in_script(runner)
    assert task.called == is_pursued
