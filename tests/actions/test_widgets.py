"""Switches and sliders, drawn here and found by their pixels alone."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.actions.widgets.sliders import is_meant
from deskhand.actions.widgets.switches import find_switches, with_switches
from deskhand.core.errors import DeskhandError
from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box
from tests.support.in_memory import App, Still, perform, run_on
from tests.support.painted import at, painted


def drawn_on(view, draw):
    picture = Image.fromarray(view.snapshot.frame.image)
    draw(ImageDraw.Draw(picture))
    frame = Frame.of([(view.snapshot.frame.box, np.array(picture))])
    return replace(view, snapshot=replace(view.snapshot, frame=frame))


def switch(on, height=24, gap=3, track="#2563eb", knob="white"):
    def draw(pen):
        width, size = round(1.9 * height), height - 2 * gap
        pen.rounded_rectangle((300, 100, 300 + width, 100 + height), height // 2, track)
        left = 300 + (width - gap - size if on else gap)
        pen.ellipse((left, 100 + gap, left + size, 100 + gap + size), knob)

    return draw


@settings(max_examples=40)
@given(
    st.booleans(),
    st.integers(18, 48),
    st.integers(2, 4),
    st.sampled_from([("#2563eb", "white"), ("#bbbbbb", "white"), ("#dddddd", "#444444")]),
)
def test_a_switch_is_on_when_its_knob_is_at_the_right(on, height, gap, colours):
    image = drawn_on(painted(), switch(on, height, gap, *colours)).snapshot.frame.image
    assert [state for _, state in find_switches(image, Box.of(image))] == [on]


def test_buttons_and_words_are_no_switches():
    view = painted(at("button", "OK", 300, 100, 50), at("text", "Good food 00 80", 10, 100, 200))
    assert with_switches(view) is view


class Sounds(App):
    def __init__(self, on, stuck=False):
        super().__init__()
        self.on, self.stuck = on, stuck

    def view(self):
        return drawn_on(painted(at("text", "Sounds", 20, 98), at("radio", "", 300, 98, 46)), switch(self.on))

    def receive(self, proposal):
        self.on ^= not self.stuck


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize("action", ["check", "uncheck"])
def test_a_switch_is_clicked_only_if_it_is_wrong(on, action):
    perform(run_on(app := Sounds(on)), action, target="Sounds")
    assert (app.on, len(app.received)) == (action == "check", on != (action == "check"))


def test_a_switch_that_stays_is_not_done(monkeypatch):
    monkeypatch.setattr("deskhand.actions.runner.PROOF_TIMEOUT", 0)
    with pytest.raises(DeskhandError, match="isn't unticked"):
        perform(run_on(Sounds(on=True, stuck=True)), "uncheck", target="Sounds")


class Volume(App):
    value = 30

    def view(self):
        def draw(pen):
            pen.rectangle((150, 112, 370, 116), "#888888")
            pen.ellipse((152 + 2 * self.value, 106, 168 + 2 * self.value, 122), "#2563eb")

        return drawn_on(
            painted(at("text", "Volume", 20, 100, 70), at("text", str(self.value), 385, 100, 40)), draw
        )

    def receive(self, proposal):
        self.value = max(0, min(100, 5 * round((proposal.destination.spot[0] - 160) / 10)))


@pytest.mark.parametrize("value", [0, 30, 70, 100])
def test_a_slider_is_dragged_until_it_shows_the_value(value):
    assert perform(run_on(app := Volume()), "fill", target="Volume", text=str(value)).read_back == str(value)
    assert app.value == value


def test_a_value_that_a_slider_cannot_take_is_not_done(monkeypatch):
    monkeypatch.setattr("deskhand.actions.widgets.sliders.MOVE_TIMEOUT", 0)
    with pytest.raises(DeskhandError, match=r"stands at 7[05] and not 72"):
        perform(run_on(Volume()), "fill", target="Volume", text="72")


@pytest.mark.parametrize("text", ["", "5"])
def test_a_field_beside_the_wanted_number_is_no_slider_that_is_right_already(text):
    view = Volume().view()
    field = at("input", text, 145, 100, 230, label="Volume")
    assert not is_meant(None, view, "Volume", [field], Decimal(30))
    assert is_meant(None, view, "Volume", [], Decimal(30))


@pytest.mark.parametrize(
    ("control", "text"),
    [
        (at("slider", "", 150, 100, 220, label="Sound"), "30"),
        (at("checkbox", "", 150, 100, 46, label="Sound", role="switch"), "unchecked"),
        (at("checkbox", "", 150, 100, 46, label="Sound", role="switch", state={"checked"}), "checked"),
    ],
)
def test_both_are_read_by_their_label_or_their_place(control, text):
    control = replace(control, state=frozenset(control.state))
    run = run_on(Still(painted(at("text", "Sound", 20, 100, 70), control, at("text", "30", 385, 100, 40))))
    for target in ("Sound", {"right_of": "Sound"}):
        assert perform(run, "read", target=target).text == text
