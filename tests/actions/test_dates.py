"""Fields that take a date or a time only part by part, in memory."""

import re

import pytest

from deskhand.core.errors import DeskhandError
from tests.support.in_memory import App, perform, run_on
from tests.support.painted import at, painted


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("deskhand.actions.widgets.dates.WAY_TIMEOUT", 0)
    monkeypatch.setattr("deskhand.actions.widgets.fields.PROOF_TIMEOUT", 0)
    monkeypatch.setattr("deskhand.actions.widgets.read_back.copy_line", lambda *_: None)
    monkeypatch.setattr("deskhand.actions.runner.STILL_FOR", 0)


class Parts(App):
    """Takes bare keys that fit its pattern, and shows them in its layout."""

    def __init__(self, text, pattern, layout):
        super().__init__()
        self.text, self.pattern, self.layout = text, pattern, layout

    def view(self):
        return painted(at("input", self.text, 100, 20, 250, label="Due"))

    def receive(self, proposal):
        if proposal.step.action == "type" and (keys := re.fullmatch(self.pattern, proposal.step.text)):
            self.text = self.layout.format(*keys.groups())


MONTH, DAY = r"(0\d|1[0-2])", r"([0-3]\d)"


@pytest.mark.parametrize(("parts", "shown"), [(MONTH + DAY, "03/04/2027"), (DAY + MONTH, "04/03/2027")])
def test_an_order_that_the_field_does_not_show_is_found_by_trial(parts, shown):
    perform(
        run_on(app := Parts("01/02/2026", parts + r"(\d{4})", "{}/{}/{}")),
        "fill",
        target="Due",
        text="2027-03-04",
    )
    assert app.text == shown


def test_a_mask_that_takes_either_order_is_not_guessed_at():
    app = Parts("01/02/2026", DAY + DAY + r"(\d{4})", "{}/{}/{}")
    with pytest.raises(DeskhandError, match="after typing “2027-03-04”"):
        perform(run_on(app), "fill", target="Due", text="2027-03-04")


@pytest.mark.parametrize(
    ("field", "typed", "shown"),
    [
        (("--:-- --", MONTH + r"(\d\d)([AP])", "{}:{} {}M"), "14:30", "02:30 PM"),
        (("09:00 PM", MONTH + r"(\d\d)([AP])", "{}:{} {}M"), "0:05", "12:05 AM"),
        (("09:00", r"(\d\d)(\d\d)[AP]?", "{}:{}"), "2:30 pm", "14:30"),
    ],
)
def test_a_time_is_entered_by_its_fields_clock(field, typed, shown):
    perform(run_on(app := Parts(*field)), "fill", target="Due", text=typed)
    assert app.text == shown


class DateAndTime(Parts):
    """Its year takes six digits, unless `moves_on`. The Right key goes to the next part."""

    def __init__(self, text, moves_on):
        parts = MONTH + DAY + r"(\d{4})" + ">" * (not moves_on) + MONTH + r"(\d\d)([AP])"
        super().__init__(text, parts, "{}/{}/{}, {}:{} {}M")
        self.keys = ""

    def receive(self, proposal):
        step = proposal.step
        self.keys = "" if step.action == "double_click" else self.keys + (">" if step.keys else step.text)
        if keys := re.fullmatch(self.pattern, self.keys):
            self.text = self.layout.format(*keys.groups())


@pytest.mark.parametrize("moves_on", [False, True])
@pytest.mark.parametrize("before", ["mm/dd/yyyy, --:-- --", "11/25/2026, 04:45 PM"])
@pytest.mark.parametrize("typed", ["2027-03-04 17:05", "2027-03-04T17:05", "4 March 2027, 5:05 pm"])
def test_a_date_and_a_time_go_into_one_field(typed, before, moves_on):
    perform(run_on(app := DateAndTime(before, moves_on)), "fill", target="Due", text=typed)
    assert app.text == "03/04/2027, 05:05 PM"
