"""Apps and windows in a task, on a desktop in memory."""

from dataclasses import replace

import pytest

from deskhand.actions import windows as driver
from deskhand.actions.run import Callbacks
from deskhand.core.errors import AmbiguousError, DeclinedError, DeskhandError, NoDesktopError
from deskhand.desktop.stack import Managed
from deskhand.engine.inputs import STATES
from deskhand.engine.task import Outcome
from deskhand.recorder.finished import draft_of
from deskhand.recorder.saving import job_text
from deskhand.tasks.windows import HANDLERS
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.in_memory import App, handle, perform, run_on
from tests.support.installed import install
from tests.support.painted import SIZE, at, painted

PAD = Window(1, Box(20, 20, 400, 300), "notes.txt - Pad", "Pad", client=1)
SURF = Window(2, Box(100, 60, 580, 380), "Tea shop - Surf", "Surf", client=2)
QUESTION = Window(9, Box(0, 0, 590, 200), "Save changes", "Pad", "dialog", owner=1, client=1)


class Desk(App):
    def __init__(self, *windows, elements=(), obeys=True):
        super().__init__()
        self.windows, self.states, self.elements, self.obeys = list(windows), {}, elements, obeys

    def view(self):
        shown = [w for w in self.windows if self.states.get(w.id) != "minimized"]
        return painted(*self.elements, windows=shown, focus=shown[0].id if shown else None)

    def managed(self):
        return [Managed(w, self.states.get(w.id, "normal"), Box(0, 0, *SIZE)) for w in self.windows]

    def receive(self, proposal):
        step = proposal.step
        if not self.obeys:
            return
        if step.app:
            self.windows.insert(0, Window(7, Box(0, 0, 99, 99), step.app.name, min(step.app.programs)))
            return
        window = next(w for w in self.windows if w.id == proposal.window.id)
        self.windows.remove(window)
        if step.arrangement != "close":
            self.windows.insert(0, replace(window, box=step.place or window.box))
            self.states[window.id] = STATES.get(step.arrangement, "normal")
        elif window.title.startswith("*"):
            self.windows[:0] = [QUESTION, window]
            self.elements = (
                at("text", "Save the changes to notes?", 10, 40, 300),
                at("button", "Cancel", 10, 90),
            )

    @property
    def asked(self):
        return [proposal.summary for proposal in self.received]


@pytest.fixture(autouse=True)
def _apps(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)
    for name in ("START_TIMEOUT", "PROOF_TIMEOUT", "CLOSE_TIMEOUT"):
        monkeypatch.setattr(driver, name, 0.05)


def say(desk, goal, name=""):
    return handle(run_on(desk), HANDLERS, goal, name=name)[0]


@pytest.mark.parametrize("goal", ["launch", "open", "switch_to"])
def test_each_verb_raises_an_app_that_runs_and_starts_one_that_does_not(goal):
    desk = Desk(PAD, SURF)
    assert say(desk, goal, "the browser") and say(desk, goal, "the calculator")
    assert not say(desk, goal, "advanced mode")
    assert desk.asked == ["Switch to the window “Tea shop - Surf”", "Start the app “Calculator”"]


def test_a_folder_or_a_tab_on_view_goes_before_an_app_of_its_name():
    desk = Desk(PAD, elements=[at("td", "Calculator", 30, 80)])
    assert not say(desk, "open", "calculator") and not say(desk, "switch_to", "notes") and not desk.asked


def test_opening_what_is_in_front_or_may_be_a_file_is_left_to_others():
    desk = Desk(replace(PAD, app="Burrow"))
    assert not say(desk, "open", "files") and not say(desk, "open", "the spreadsheet") and not desk.asked


def test_a_new_window_is_started_although_one_is_open():
    assert say(desk := Desk(PAD), "launch", "another text editor")
    assert desk.asked == ["Start the app “Pad”"]


def test_a_window_that_has_not_painted_yet_is_waited_for():
    run, blanks = run_on(desk := Desk()), [NoDesktopError("The screen is entirely black.")] * 2
    snapshot = run.engine.reader.snapshot

    def black_at_first():
        if desk.windows and blanks:
            raise blanks.pop()
        return snapshot()

    run.engine.reader.snapshot = black_at_first
    assert perform(run, "start_app", text="calculator").input_sent and not blanks


def test_this_window_is_the_focused_one():
    desk = Desk(SURF, PAD)
    for goal in ("tile_right", "tile_right", "restore", "minimize"):
        assert say(desk, goal, "this window")
    assert [(p.window.id, p.step.place) for p in desk.received] == [
        (2, Box(300, 0, 600, 400)),
        (2, Box(100, 66, 500, 334)),
        (2, None),
    ]
    assert say(desk, "restore") and desk.view().snapshot.focus == 2


@pytest.mark.parametrize(("goal", "name"), [("maximize", ""), ("close_window", ""), ("launch", "sums")])
def test_a_request_that_is_ignored_is_not_done(goal, name):
    with pytest.raises(DeskhandError, match="Stuck"):
        say(Desk(PAD, obeys=False), goal, name)


def test_a_question_about_unsaved_work_stops_the_task_and_is_quoted():
    desk = Desk(replace(PAD, title="*notes.txt - Pad"))
    with pytest.raises(DeskhandError, match="Save the changes to notes"):
        say(desk, "close_window")
    assert len(desk.received) == 1 and not desk.received[0].risk


def test_an_app_is_closed_whole_but_one_of_its_windows_must_be_told():
    desk = Desk(SURF, PAD, replace(PAD, id=3, title="list.txt - Pad"))
    with pytest.raises(AmbiguousError):
        say(desk, "close_window", "the editor window")
    assert say(desk, "close_window", "the editor") and desk.windows == [SURF]


def test_a_window_that_is_renamed_after_the_approval_is_proposed_again():
    desk = Desk(SURF)

    def rename():
        desk.windows = [replace(SURF, title="Bank - Surf")]

    perform(run_on(desk), "arrange", Callbacks(before_input=rename), arrangement="close")
    assert desk.asked == ["Close the window “Bank - Surf”"]


def test_logging_out_needs_a_person_and_a_guest_gets_no_terminal():
    desk = Desk(PAD)
    with pytest.raises(DeclinedError, match="end the session"):
        perform(run_on(desk), "start_app", text="log out")
    for name in ("terminal", "Far Viewer"):
        with pytest.raises(DeclinedError, match="Only the person"):
            perform(replace(run_on(desk), untrusted=True), "start_app", text=name)
    assert not desk.received


def test_a_saved_task_names_its_app_and_its_windows():
    desk = Desk(PAD, SURF)
    desk.states[2], steps = "minimized", []
    for goal, name in (("launch", "sums"), ("switch_to", "tea shop"), ("maximize", "")):
        steps += handle(run_on(desk), HANDLERS, goal, name=name)[1].steps
    assert job_text(draft_of(Outcome(steps=steps), None), "Job", [], "").split("steps:\n")[
        1
    ].splitlines() == [
        "  - start_app: Calculator",
        "  - arrange: front",
        "    window: Surf",
        "  - arrange: maximize",
        "    window: Surf",
    ]


def test_all_windows_are_minimised_one_by_one():
    assert handle(run_on(desk := Desk(PAD, SURF)), HANDLERS, "minimize", name="all my windows")[0]
    assert desk.states == {PAD.id: "minimized", SURF.id: "minimized"}
