"""When a `do` step waits for a control, and when it is a whole task."""

from unittest import mock

import pytest

from deskhand.actions import plain_words
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.language.intents import spelled_out
from deskhand.language.verbs import read_steps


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
    assert spelled_out(words) == read_steps(words)


@pytest.mark.parametrize(
    "words", ['log in as "ada" with password "x1"', 'save this as "a.txt"', "set the tab size to 4"]
)
def test_words_with_values_are_a_task(words):
    assert spelled_out(words) is None


@pytest.mark.parametrize(
    ("words", "was_there", "is_pursued"),
    [("Save", False, True), ("Save", True, False), ("click Save", False, False)],
)
def test_only_a_control_that_never_came_is_sought_by_a_task(words, was_there, is_pursued):
    def send(attempt, step, propose, last):
        if was_there:
            propose(step, mock.Mock())
        raise AmbiguousError("covered") if was_there else NotFoundError("absent")

    attempt = mock.Mock(command=mock.Mock(text=words))
    with mock.patch.object(plain_words, "send", send), mock.patch.object(plain_words, "_do_task") as task:
        if is_pursued:
            plain_words.do(attempt)
        else:
            with pytest.raises((AmbiguousError, NotFoundError)):
                plain_words.do(attempt)
    assert task.called == is_pursued
