"""Switches, sliders and trees, drawn here and found by their pixels alone."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.actions.reading import is_full
from deskhand.actions.widgets.sliders import is_meant
from deskhand.actions.widgets.switches import find_switches, with_switches
from deskhand.actions.widgets.trees import is_expanded
from deskhand.core.errors import DeskhandError
from deskhand.desktop.frame import Frame
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element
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
    value, step = 30, 5

    def view(self):
        def draw(pen):
            pen.rectangle((150, 112, 370, 116), "#888888")
            pen.ellipse((152 + 2 * self.value, 106, 168 + 2 * self.value, 122), "#2563eb")

        return drawn_on(
            painted(at("text", "Volume", 20, 100, 70), at("text", str(self.value), 385, 100, 40)), draw
        )

    def receive(self, proposal):
        if keys := proposal.step.keys:
            self.value += self.step * (1 if keys in (("right",), ("up",)) else -1)
        else:
            self.value = max(0, min(100, 5 * round((proposal.destination.spot[0] - 160) / 10)))


@pytest.mark.parametrize("value", [0, 30, 70, 100])
def test_a_slider_is_dragged_until_it_shows_the_value(value):
    assert perform(run_on(app := Volume()), "fill", target="Volume", text=str(value)).read_back == str(value)
    assert app.value == value


def test_a_value_that_a_slider_cannot_take_is_not_done(monkeypatch):
    monkeypatch.setattr("deskhand.actions.widgets.sliders.MOVE_TIMEOUT", 0)
    with pytest.raises(DeskhandError, match=r"stands at 7[05] and not 72"):
        perform(run_on(Volume()), "fill", target="Volume", text="72")


def test_arrow_keys_go_the_steps_that_no_drag_can(monkeypatch):
    monkeypatch.setattr("deskhand.actions.widgets.sliders.MOVE_TIMEOUT", 0)
    (app := Volume()).step = 1
    perform(run_on(app), "fill", target="Volume", text="72")
    assert app.value == 72


def test_an_upright_slider_is_set_by_keys(monkeypatch):
    class Fader(Volume):
        def view(self):
            track = Element("slider", Box(60, 60, 76, 200), thumb=Box(60, 150, 76, 166))
            return painted(at("text", "Volume", 30, 25, 76), track, at("text", str(self.value), 50, 202, 36))

        def receive(self, proposal):
            if proposal.step.keys:
                super().receive(proposal)

    monkeypatch.setattr("deskhand.actions.widgets.sliders.MOVE_TIMEOUT", 0)
    perform(run_on(app := Fader()), "fill", target="Volume", text="15")
    assert app.value == 15


@pytest.mark.parametrize(
    ("corners", "is_open"),
    [
        ([(86, 108), (96, 108), (91, 117)], True),
        ([(87, 107), (87, 117), (96, 112)], False),
        ([(88, 108), (88, 116), (92, 112)], False),
        ([(86, 107), (96, 107), (96, 117), (86, 117)], None),
        ([(216, 110), (224, 110), (220, 114)], None),
    ],
)
def test_the_arrow_before_a_row_tells_whether_it_is_unfolded(corners, is_open):
    view = drawn_on(painted(row := at("td", "Europe", 102, 100)), lambda pen: pen.polygon(corners, "black"))
    assert is_expanded(view, row) is is_open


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


@pytest.mark.parametrize(("text", "full"), [("A4", False), ("Harbour of Bernau", True)])
def test_an_arrow_at_a_fields_end_does_not_make_it_full(text, full):
    field = at("input", text, 100, 100, 150)
    view = drawn_on(painted(field), lambda pen: pen.polygon([(232, 111), (242, 111), (237, 117)], "black"))
    assert is_full(view.snapshot, field.box) is full
