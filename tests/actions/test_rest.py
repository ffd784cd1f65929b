"""Waiting for the screen to rest, and the work that is done meanwhile."""

import time

from deskhand.actions import runner as steps
from deskhand.core.command import Command
from tests.support.in_memory import App, run_on
from tests.support.painted import at, painted


class Label(App):
    text = "Loading"

    def view(self):
        return painted(at("text", self.text, 20, 20))


def test_a_change_during_slow_work_still_gets_its_whole_rest(monkeypatch):
    monkeypatch.setattr(steps, "STILLNESS_TIMEOUT", 0)
    app, ended = Label(), []

    def work(snapshot):
        if not ended:
            time.sleep(0.7)
            app.text = "Ready"
            ended.append(time.monotonic())

    runner = steps.StepRunner(run_on(app), Command(action="press"))
    monkeypatch.setattr(steps, "STILL_FOR", 0.2)
    rested = runner.still_snapshot(ahead=work)
    assert time.monotonic() - ended[0] >= 0.2
    assert (rested.frame.image == app.view().snapshot.frame.image).all()
