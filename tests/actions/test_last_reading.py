"""A form that changes its values behind the job's back, in memory."""

import time
from contextlib import nullcontext
from dataclasses import replace

import pytest

from deskhand.actions.run import Callbacks
from deskhand.actions.widgets import last_reading
from deskhand.core.errors import DeskhandError
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import UNREADABLE
from deskhand_parsers.parser import Reading
from deskhand_parsers.screen import Window
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import WINDOW, at, painted


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for name in ("LEAVING_PAUSE", "REWRITE_PAUSE", "REWRITE_TIMEOUT"):
        monkeypatch.setattr(last_reading, name, 0)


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


def test_a_change_that_comes_with_the_servers_answer_is_waited_for(monkeypatch):
    class Slow(Form):
        due = float("inf")

        def leave(self):
            self.due = min(self.due, time.monotonic() + 0.4) if self.focus else self.due

        def view(self):
            self.values["Sum"] = "-80" if time.monotonic() > self.due else self.values["Sum"]
            return super().view()

    monkeypatch.setattr(last_reading, "REWRITE_PAUSE", 0.5)
    with pytest.raises(DeskhandError, match="shows “-80”"):
        perform(filled(Slow(), Sum="80"), "click", target="Store", confirms_fields=True)


class Page(Form):
    """Draws a line under the town itself, and takes that for the town unless Escape has closed it."""

    def __init__(self, line):
        super().__init__(lambda name, text: line if self.is_open and "ton" in line else text)
        self.line, self.is_open = line, False

    def view(self):
        return painted(*super().view().screen.elements, *[at("text", self.line, 100, 155)] * self.is_open)

    def receive(self, proposal):
        super().receive(proposal)
        self.is_open = proposal.step.action == "fill"


@pytest.mark.parametrize(("line", "escapes"), [("Yorkton", 1), ("York is a town in England", 0)])
@pytest.mark.parametrize(
    "submit", [{"action": "click", "target": "Store"}, {"action": "press", "text": "enter"}]
)
def test_a_list_that_the_page_draws_is_closed_and_a_message_is_not(line, escapes, submit):
    perform(filled(app := Page(line), Town="York"), **submit, confirms_fields=True)
    assert app.stored[0]["Town"] == "York"
    assert sum(proposal.step.keys == ("escape",) for proposal in app.received) == escapes


def test_a_list_that_comes_late_over_the_next_field_is_closed(monkeypatch):
    class Late(Form):
        def view(self):
            self.covered = self.listed
            return super().view()

    run, make_way = filled(app := Late(), Town="Bern"), last_reading._make_way
    monkeypatch.setattr(
        last_reading, "_make_way", lambda *given: (make_way(*given), setattr(app, "listed", True))[0]
    )
    perform(run, "fill", target="Sum", text="eighty", timeout=2)
    assert app.values == {"Sum": "eighty", "Town": "Bern"}


class Boxes(Form):
    def __init__(self, rule):
        super().__init__()
        self.ticked, self.rule = set(), rule

    def view(self):
        boxes = [
            at("checkbox", "x" * (name in self.ticked), 400, 20 + 50 * n, 28, label=name)
            for n, name in enumerate(["All", "Urgent"])
        ]
        shown = painted(*super().view().screen.elements, *boxes)
        boxes = [replace(box, text="", state=frozenset({"checked"} if box.text else ())) for box in boxes]
        return shown.only([*shown.screen.elements[:-2], *boxes])

    def receive(self, proposal):
        super().receive(proposal)
        if proposal.target and proposal.target.tag == "checkbox":
            self.ticked ^= {proposal.target.label}
        self.ticked = self.rule(self.ticked, proposal.target and proposal.target.label)


def test_a_tick_that_a_later_field_takes_away_stops_the_row():
    run = run_on(app := Boxes(lambda ticked, name: set() if name == "Town" else ticked))
    perform(run, "check", target="Urgent")
    perform(run, "fill", target="Town", text="Bern")
    with pytest.raises(DeskhandError, match="changed the checkbox “Urgent”: it shows “unticked”"):
        perform(run, "click", target="Store", confirms_fields=True)
    assert not app.stored


def test_a_box_whose_pixels_have_stayed_is_not_judged_again():
    class Misjudged(Boxes):
        def view(self):
            shown = painted(*super().view().screen.elements, at("text", "Urgent", 440, 70))
            return shown.only(
                replace(e, state=frozenset()) if self.values["Town"] else e for e in shown.screen.elements
            )

    perform(run := run_on(app := Misjudged(lambda ticked, _: ticked)), "check", target="Urgent")
    perform(run, "fill", target="Town", text="Bern")
    assert not perform(run, "click", target="Store", confirms_fields=True).unproven
    assert app.stored


@pytest.mark.parametrize("later", [("uncheck", "Urgent"), ("uncheck", "All"), ("click", "All")])
def test_later_steps_may_change_a_tick(later):
    def as_a_select_all(ticked, name):
        return (
            {"All", "Urgent"} if (name, ticked) == ("All", {"All"}) else ticked - {"All"} if name else ticked
        )

    perform(run := run_on(app := Boxes(as_a_select_all)), "check", target="All")
    perform(run, later[0], target=later[1])
    assert not perform(run, "click", target="Store", confirms_fields=True).unproven
    assert app.stored


@pytest.mark.parametrize("held", ["Bern", "חיפה"])
def test_a_field_that_pixels_cannot_read_is_copied(monkeypatch, held):
    monkeypatch.setattr(last_reading, "copy_line", lambda *_: held)
    run = filled(app := rewriting("Town", UNREADABLE), Town="Bern")
    with nullcontext() if held == "Bern" else pytest.raises(DeskhandError, match="shows “חיפה”"):
        assert not perform(run, "click", target="Store", confirms_fields=True).unproven
    assert bool(app.stored) == (held == "Bern")


@pytest.mark.parametrize(
    ("seen", "copied", "is_sent"),
    [("∠2", "42", True), ("42-", "42", True), ("∠2", None, False), ("12", "12", False), ("-42", "42", False)],
)
def test_a_copy_overrules_one_misread_character_and_no_more(monkeypatch, seen, copied, is_sent):
    monkeypatch.setattr(last_reading, "copy_line", lambda *_: copied)
    run = filled(app := rewriting("Sum", seen), Sum="42")
    with nullcontext() if is_sent else pytest.raises(DeskhandError, match="changed the field"):
        perform(run, "click", target="Store", confirms_fields=True)
    assert bool(app.stored) == is_sent


def test_the_focus_is_moved_through_all_the_parts_of_a_date(monkeypatch):
    class Parts(Form):
        moves = 0

        def leave(self):
            self.moves += bool(self.focus)
            if self.moves >= 3:
                super().leave()

    monkeypatch.setattr(last_reading, "selection_in", lambda *_: 0 if app.focus else None)
    run = filled(app := Parts(lambda name, text: "01/15/2026"), Sum="03/14/2027")
    with pytest.raises(DeskhandError, match="shows “01/15/2026”"):
        perform(run, "click", target="Store", confirms_fields=True)
