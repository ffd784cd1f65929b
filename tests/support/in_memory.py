"""The real runner, engine and gate on an app that lives in memory."""

from unittest.mock import MagicMock, Mock

from deskhand.actions.execute import execute
from deskhand.actions.run import Plan, Run, TaskServices
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.settings import ApprovalSettings, TaskSettings
from deskhand.desktop.stack import Managed
from deskhand.engine.engine import Engine
from deskhand.engine.gate import Consent, Gate
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.language.intents import Intent
from deskhand.tasks.planner import do_in_script
from deskhand_parsers.parser import Reading


class App:
    """Subclasses draw themselves in `view`, and react in `receive`."""

    def __init__(self):
        self.received = []

    def view(self):
        raise NotImplementedError

    def receive(self, proposal):
        pass

    def managed(self):
        snapshot = self.view().snapshot
        return [Managed(window, "normal", snapshot.frame.box) for window in snapshot.windows]


class Still(App):
    def __init__(self, view):
        super().__init__()
        self.view = lambda: view


class Reader:
    def __init__(self, app):
        self._app, self._screens = app, {}

    def snapshot(self):
        view = self._app.view()
        self._screens[view.snapshot] = view.screen
        return view.snapshot

    def parse(self, snapshot, area=None, menus=False, skim=False):
        return View(snapshot, self._screens[snapshot])

    def read(self, snapshot, box):
        inside = (e.text for e in self._screens[snapshot].elements if box.holds(e.box.centre))
        return Reading(" ".join(inside), 1.0)

    def activate(self, window):
        pass

    def parse_ahead(self, snapshot, area):
        pass

    def expect_change(self):
        pass

    def forget(self):
        pass


def run_on(app, ranker=None, **settings):
    def act(approval, *, checkpoint, recheck, on_input):
        recheck()
        on_input()
        app.received.append(approval.proposal)
        app.receive(approval.proposal)

    sender = MagicMock(act=act, pointer=lambda: (-99, -99), windows=app.managed)
    sender.focus = lambda: app.view().snapshot.focus
    picks = Mock(prefer=lambda query, writes, view, ranking: ranking)
    tooltips = Mock(explore=lambda *_: False)
    engine = Engine(Reader(app), ranker, Gate(ApprovalSettings(), Mock()), sender, Mock(), tooltips, picks)
    services = TaskServices(engine, Mock(recall=lambda _: {}), TaskSettings(**settings))
    task = Task(Consent(unattended=True), lambda: None, lambda _: None)
    return Run(services, task, do_in_script, scripted=True)


def handle(run, handlers, goal, words="", **spans):
    """Gives one intent to its handler, as the planner would. Returns its answer and the runner."""
    runner = StepRunner(run, Command(action="do", text=goal, timeout=0))
    runner.plan = Plan(goal)
    return handlers[goal](runner, Intent("command", words or goal, goal=goal, **spans)), runner


def perform(run, action, callbacks=None, **details):
    command = Command(action=action, **{"timeout": 0.2} | details)
    return execute(StepRunner(run, command, callbacks), command)
