import numpy as np
import pytest
from Xlib import X, Xatom

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from tests.ui.harness import eventually

SCREEN = Box(0, 0, 1280, 800)
TARGET = Box(601, 303, 683, 334)
BLUE, RED, VIOLET = (0x5A, 0xA2, 0xFF), (0xFF, 0x6B, 0x61), (0xB7, 0x9B, 0xFF)


def shows(pixels, box, colour):
    return (pixels[box.slices] == colour).all(axis=2).any()


def test_the_overlay_takes_no_focus_and_no_clicks(server, daemon, connect_ui):
    app = server.app(Box(100, 100, 1200, 700))
    ui = connect_ui()
    daemon.propose(TARGET)
    ring, card = server.shown()
    on_ring = TARGET.x1 - 4, TARGET.centre[1]
    for point in (TARGET.centre, on_ring, server.box(card).centre):
        server.xdotool("mousemove", *point, "click", 1)
        (click,) = eventually(lambda: server.received(X.ButtonPress))
        assert (click.root_x, click.root_y) == point
    assert server.focus() == app
    for window in (ring, card):
        assert window.get_full_property(server.x.get_atom("_NET_WM_PID"), Xatom.CARDINAL).value[0] == ui.pid

    daemon.send("notice", tone="done", title="Clicked “Save”", detail="")
    eventually(lambda: len(server.shown()) == 1 and server.shown() != [card])
    assert server.focus() == app
    eventually(lambda: not server.shown())


def test_the_pill_moves_where_it_is_told_and_gives_way_to_a_drag_s_two_ends(server, daemon, connect_ui):
    connect_ui()
    for box in (Box(500, 0, 780, 22), Box(20, 0, 300, 22)):
        daemon.acked("working", words="Looking in File", box=box)
        assert [server.box(window) for window in server.shown()] == [box]
    daemon.propose(TARGET, destination=(end := TARGET.moved(-300, 200)))
    assert [server.box(ring).centre for ring in server.shown()[:-1]] == [TARGET.centre, end.centre]


class TestOnABareServer:
    """Nothing else draws here, so pixels can be compared the moment an ack arrives."""

    @pytest.fixture
    def desktop(self, home):
        with VirtualDesktop(window_manager=False) as private:
            yield private

    @pytest.mark.parametrize("scale", ["1", "1.5", "2"])
    def test_the_ring_surrounds_an_untouched_target_and_hide_restores_all(
        self, server, daemon, connect_ui, scale
    ):
        server.app(SCREEN)
        connect_ui(QT_SCALE_FACTOR=scale)
        before = server.pixels()
        daemon.propose(TARGET)
        during = server.pixels()
        assert np.array_equal(during[TARGET.slices], before[TARGET.slices])
        (x, y), near = TARGET.centre, TARGET.grown(round(7 * float(scale)))
        assert shows(during, Box(near.x1, y, TARGET.x1, y + 1), BLUE)
        assert shows(during, Box(TARGET.x2, y, near.x2, y + 1), BLUE)
        assert shows(during, Box(x, near.y1, x + 1, TARGET.y1), BLUE)
        assert shows(during, Box(x, TARGET.y2, x + 1, near.y2), BLUE)
        daemon.acked("hide")
        assert np.array_equal(server.pixels(), before)

    def test_awkward_proposals_stay_on_screen_and_off_their_targets(self, server, daemon, connect_ui):
        server.app(SCREEN)
        connect_ui()
        words = "<h1>長い 😀\u202e\ud800\n" * 20_000
        for target in (Box(0, 0, 30, 20), Box(1250, 780, 1280, 800), Box(0, 0, 1280, 40), Box(9, 9, 10, 10)):
            daemon.propose(target, summary=words, risk=words, note=words, more_steps=True)
            assert all(server.box(window).share_inside(SCREEN) == 1 for window in server.shown())
            assert (server.pixels()[target.slices] == 255).all()
            assert shows(server.pixels(), target.grown(7), RED)
        daemon.propose(SCREEN)
        assert shows(server.pixels(), Box(0, 400, 5, 401), BLUE)
        daemon.propose(Box(5000, 5000, 5010, 5010))
        assert len(server.shown()) == 1

    def test_each_of_several_choices_is_marked(self, server, daemon, connect_ui):
        server.app(SCREEN)
        connect_ui()
        targets = [TARGET.moved(0, 45 * row - 200) for row in range(9)]
        daemon.propose(*targets)
        pixels = server.pixels()
        for target in targets:
            assert (pixels[target.slices] == 255).all()
            assert shows(pixels, target.grown(7), VIOLET)
            assert shows(pixels, Box(target.x1 - 30, target.y1, target.x1 - 10, target.y2), VIOLET)

    def test_the_overlay_climbs_over_a_window_that_opens_later(self, server, daemon, connect_ui):
        connect_ui()
        daemon.propose(TARGET)
        server.app(SCREEN)
        eventually(lambda: shows(server.pixels(), TARGET.grown(7), BLUE))
