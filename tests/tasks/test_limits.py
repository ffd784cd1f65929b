from types import SimpleNamespace
from unittest import mock

import pytest

from deskhand.core.errors import DeskhandError
from deskhand.engine.gate import Consent
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Task
from deskhand.tasks.walk import TaskServices, Walk
from tests.support.painted import at, painted

NEXT = at("button", "Next", 10, 100)


@pytest.fixture
def walk(monkeypatch):
    """On an engine that sends nothing."""

    def send(result, task, propose, **_):
        result.proposal = propose()[0][0]
        return result.proposal, result.proposal.view.snapshot

    monkeypatch.setattr("deskhand.tasks.walk.verify", lambda *_: True)
    services = TaskServices(mock.MagicMock(send=send), None, SimpleNamespace(most_steps=5))
    return Walk(services, "", Task(Consent(), lambda: None, lambda _: None), None)


def page_through(walk, pages):
    for page in pages:
        walk.act_on(
            Input("click", "Next"), painted(at("text", f"Page {page}", 10, 10), NEXT), NEXT, ["Open it"]
        )


def test_it_stops_when_it_goes_in_circles(walk):
    with pytest.raises(DeskhandError, match=r"^Going in circles"):
        page_through(walk, [1, 2, 1, 2, 1])
    assert len(walk.outcome.steps) == 4


def test_it_stops_at_the_step_limit_and_has_shown_its_plan(walk):
    with pytest.raises(DeskhandError, match=r"^Step limit.*tasks.most_steps"):
        page_through(walk, range(9))
    summary = Proposal.at(Input("click"), painted(NEXT), NEXT).summary
    assert (walk.task.progress.done, walk.task.progress.upcoming) == ((summary,) * 4, ("Open it",))
