"""A form that changes its values behind the job's back, in memory."""

from dataclasses import replace

import pytest

from deskhand.actions.run import Callbacks
from deskhand.actions.widgets import last_reading
from deskhand.core.errors import DeskhandError
from deskhand_parsers.geometry import Box
from deskhand_parsers.parser import Reading
from deskhand_parsers.screen import Window
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import WINDOW, at, painted


class Form(App):
    def __init__(self, on_leaving=lambda name, text: text, completes=""):
        super().__init__()
        self.values, self.focus, self.stored = {"Sum": "", "Town": ""}, None, []
        self.on_leaving, self.completes, self.covered, self.listed = on_leaving, completes, False, False

    def view(self):
        fields = [
            at("input", text, 100, 20 + 100 * n, 250, label=name)
            for n, (name, text) in enumerate(self.values.items())
            if not (self.covered and name == "Sum")
        ]
        buttons = [at("button", name, 20 + 130 * n, 330) for n, name in enumerate(["Store", "Add", "Cancel"])]
        if self.listed:
            menu = Window(3, Box(100, 150, 350, 200), kind="menu")
            return painted(*fields, at("menuitem", "Bernau", 110, 160), *buttons, windows=(menu, WINDOW))
        return painted(*fields, *buttons)

    def leave(self):
        if self.focus:
            self.values[self.focus] = self.on_leaving(self.focus, self.values[self.focus])
        self.focus = None

    def receive(self, proposal):
        step, target = proposal.step, proposal.target
        if step.keys == ("delete",):
            self.values[self.focus] = self.typed
        elif step.keys == ("escape",):
            self.listed = False
        elif target and target.tag == "menuitem":
            self.values["Town"], self.listed = target.text, False
        elif target or step.keys[-1:] == ("tab",):
            self.leave()
        if step.action == "fill":
            self.focus, self.typed = target.label, step.text
            self.values[self.focus] = step.text + "au" * (self.completes == "in line")
            self.listed = self.completes == "by list"
        elif (target and target.text == "Store") or step.keys == ("enter",):
            self.stored.append(dict(self.values))
        elif target and target.text == "Add":
            self.values = dict.fromkeys(self.values, "")


def filled(app, **values):
    run = run_on(app)
    for name, text in values.items():
        perform(run, "fill", target=name, text=text)
    return run


def rewriting(name, new):
    return Form(lambda field, text: new if field == name else text)


@pytest.mark.parametrize("field", ["Sum", "Town"])
@pytest.mark.parametrize(
    "submit",
    [
        {"action": "click", "target": "Store"},
        {"action": "click", "target": "Store", "confirms_fields": True},
        {"action": "press", "text": "enter", "confirms_fields": True},
    ],
)
def test_a_changed_value_stops_the_row_before_its_commit_is_recorded(field, submit):
    run, commits = filled(app := rewriting(field, "-80.00"), Sum="80", Town="80"), []
    with pytest.raises(DeskhandError, match=f"changed the field “{field}”: it shows “-80.00”") as caught:
        perform(run, callbacks=Callbacks(before_input=lambda: commits.append(1)), **submit)
    assert (app.stored, commits) == ([], [])
    assert "no input was sent" in caught.value.problem


@pytest.mark.parametrize(("typed", "shown"), [("1234.5", "1,234.50"), ("2027-03-25", "25 Mar 2027")])
def test_a_new_format_is_fine(typed, shown):
    perform(filled(app := rewriting("Sum", shown), Sum=typed), "click", target="Store", confirms_fields=True)
    assert app.stored == [{"Sum": shown, "Town": ""}]


def test_a_field_that_its_focus_ring_makes_taller_is_no_list_of_suggestions():
    class Ringed(Form):
        def view(self):
            elements = super().view().screen.elements
            return painted(*(replace(e, box=e.box.grown(e.label == self.focus)) for e in elements))

        def receive(self, proposal):
            sent.append(proposal.step.action)
            super().receive(proposal)

    sent = []
    filled(Ringed(), Sum="80", Town="Bern")
    assert sent == ["fill", "fill"]


def test_a_field_out_of_sight_is_named():
    run = filled(app := Form(), Sum="80", Town="Bern")
    app.covered = True
    assert "“Sum” was out of sight" in perform(run, "click", target="Store", confirms_fields=True).unproven


def test_what_a_field_completes_in_line_is_deleted():
    perform(filled(app := Form(completes="in line"), Town="Bern"), "click", target="Store")
    assert app.stored[0]["Town"] == "Bern"


@pytest.mark.parametrize(("clicks", "town"), [(["Store"], "Bern"), (["Bernau", "Store"], "Bernau")])
def test_suggestions_are_closed_unless_one_is_chosen(clicks, town):
    run = filled(app := Form(completes="by list"), Town="Bern")
    for name in clicks:
        perform(run, "click", target=name, confirms_fields=name == "Store")
    assert (app.stored[0]["Town"], app.listed) == (town, False)


def test_a_button_that_is_not_the_commit_may_empty_the_form():
    run = filled(app := Form(), Sum="80")
    perform(run, "click", target="Add")
    assert not perform(run, "click", target="Store", confirms_fields=True).unproven
    assert app.stored


def test_cancel_is_never_held_up_and_a_new_row_starts_afresh():
    run = filled(app := rewriting("Sum", "0"), Sum="80")
    perform(run, "click", target="Cancel")
    perform(run, "click", target="Store", begins_row=True, confirms_fields=True)
    assert app.stored


def test_verify_none_lets_the_app_change_a_value():
    run = run_on(app := rewriting("Sum", "0"))
    perform(run, "fill", target="Sum", text="80", verify="none")
    perform(run, "click", target="Store", confirms_fields=True)
    assert app.stored[0]["Sum"] == "0"


def test_what_a_secret_field_shows_is_not_handed_back():
    (app := Form()).values["API key"] = ""
    assert perform(run := run_on(app), "fill", target="API key", text="sk-12345").read_back is None
    assert perform(run, "fill", target="Town", text="Bern").read_back == "Bern"


def test_a_field_that_the_parser_misses_is_read_in_its_place():
    class Missed(Form):
        def view(self):
            view = painted(at("text", "Sum", 20, 20, 60), *super().view().screen.elements)
            return view.only(
                e for e in view.screen.elements if self.focus or not self.received or e.label != "Sum"
            )

    run = filled(app := Missed(lambda name, text: "-80"), Sum="80")
    read, reading = run.engine.reader.read, Reading("-80", 1.0)
    run.engine.reader.read = lambda *place: read(*place) if app.focus else reading
    with pytest.raises(DeskhandError, match="shows “-80”"):
        perform(run, "click", target="Store", confirms_fields=True)


def test_a_click_on_what_only_looks_like_a_field_does_not_count_as_leaving():
    class Toolkit(Form):
        def receive(self, proposal):
            if proposal.step.action != "click" or proposal.target.tag != "input":
                super().receive(proposal)

    run = filled(app := Toolkit(lambda name, text: "-80"), Sum="80")
    perform(run, "click", target="Town")
    with pytest.raises(DeskhandError, match="shows “-80”"):
        perform(run, "click", target="Store", confirms_fields=True)
    assert not app.stored


def test_a_field_seen_wrong_is_not_cleared_by_a_reading_of_its_selected_text(monkeypatch):
    class Selecting(Form):
        """The second Shift+Tab selects the sum, whose sign is then lost on its highlight."""

        def is_selected(self):
            return sum(proposal.step.keys == ("shift", "tab") for proposal in self.received) > 1

        def receive(self, proposal):
            super().receive(proposal)
            if self.is_selected():
                self.values["Sum"] = self.values["Sum"].lstrip("-")

    def selection_in(done, _):
        return 0 if app.is_selected() and done.target.label == "Sum" else None

    monkeypatch.setattr(last_reading, "selection_in", selection_in)
    run = filled(app := Selecting(lambda name, text: "-80" if name == "Sum" else text), Sum="80", Town="Bern")
    with pytest.raises(DeskhandError, match="shows “-80”"):
        perform(run, "click", target="Store")
    assert app.is_selected() and not app.stored
