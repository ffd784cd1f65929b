"""When a `do` step waits for a control, and when it is a whole task."""

from unittest import mock

import pytest

from deskhand.actions.locator import Locator
from deskhand.actions.run import Callbacks
from deskhand.core.command import Interruption
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.targets import Condition
from deskhand.language.intents import commands_in, spelled_out
from deskhand.ranking.results import Ranking
from deskhand.tasks import planner
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import at, painted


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


def test_an_interruption_is_dealt_with_in_the_middle_of_a_task():
    class Settings(App):
        ticked, nags = (), False

        def view(self):
            if self.nags:
                return painted(at("text", "Update now?", 20, 20))
            state = {name: frozenset({"checked"} if name in self.ticked else ()) for name in ("Tea", "Milk")}
            return painted(
                *(at("checkbox", name, 20, 40 * n, state=state[name]) for n, name in enumerate(state))
            )

        def receive(self, proposal):
            self.ticked, self.nags = (*self.ticked, proposal.target.text), not self.ticked

    app, nag = Settings(), Interruption(when=Condition(visible="Update now?"))
    callbacks = Callbacks(interrupt=lambda _: setattr(app, "nags", False), interruptions=[nag])
    ranker = mock.Mock(locate=lambda *_, **__: Ranking("not_found", 0.0, ()))
    perform(run_on(app, ranker), "do", callbacks, text="select the Tea and the Milk")
    assert app.ticked == ("Tea", "Milk")


@pytest.mark.parametrize(
    ("tag", "name", "is_pursued"), [("td", "Photos", True), ("button", "Open Photos", False)]
)
def test_a_row_that_is_to_be_opened_is_not_just_clicked(tag, name, is_pursued, monkeypatch):
    found = mock.Mock(target=at(tag, name, 20, 20))
    monkeypatch.setattr(planner, "execute", lambda runner, command, locator: locator.offer(None, None))
    monkeypatch.setattr(planner, "locator_for", lambda *_: Locator(lambda *_: ([found], False)))
    monkeypatch.setattr(planner, "_await_task", task := mock.Mock())
    planner.do_in_script(mock.Mock(command=mock.Mock(text="open Photos")))
    assert task.called == is_pursued
