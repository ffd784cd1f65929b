import pytest

from deskhand.actions.run import Plan
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.core.polling import poll
from deskhand.engine.task import time_limit
from deskhand.tasks.steps import click
from tests.support.in_memory import App, run_on
from tests.support.painted import at, painted

NEXT = at("button", "Next", 10, 100)


class Pages(App):
    def __init__(self, pages):
        super().__init__()
        self.pages = pages

    def view(self):
        return painted(at("text", f"Page {self.pages[len(self.received)]}", 10, 10), NEXT)


def page_through(pages, error):
    runner = StepRunner(run_on(Pages(pages), most_steps=5), Command(action="do"))
    runner.plan = Plan("page through")
    with pytest.raises(DeskhandError, match=error):
        for _ in pages:
            click(runner, runner.look(), NEXT, ["Open it"])
    return runner


def test_it_stops_when_it_goes_in_circles():
    assert len(page_through([1, 2, 1, 2, 1], r"^Going in circles").steps) == 4


def test_it_stops_at_the_step_limit_and_has_shown_its_plan():
    progress = page_through(range(9), r"(?s)^Step limit.*tasks.most_steps").task.progress
    assert (progress.done, progress.upcoming) == (("Click button “Next”",) * 4, ("Open it",))


def test_a_task_ends_at_its_time_limit_and_logs_where_it_stood(caplog):
    task = run_on(Pages([1])).task
    with pytest.raises(DeskhandError, match=r"^Time limit"), time_limit(task, 0.01):
        poll(task.checkpoint, 30)
    assert "test_a_task_ends_at_its_time_limit" in caplog.text
    task.checkpoint()
