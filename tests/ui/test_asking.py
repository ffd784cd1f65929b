"""What only the UI can know: whether an outline was seen. And the plan's place on the card."""

import signal
import time

import pytest

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from tests.ui.harness import eventually
from tests.ui.test_overlay import SCREEN, VIOLET, shows

GREEN = (0x46, 0xD3, 0x93)
UNDER_THE_PROMPT = Box(600, 190, 680, 220)
SEEN_AFTER = 0.1
ROWS = [
    {"words": "click Save", "detail": "button", "kind": "control", "control": 4},
    {"words": "scroll down", "detail": "recent", "kind": "recent", "control": None},
]


@pytest.fixture
def desktop(home):
    with VirtualDesktop(window_manager=False) as private:
        yield private


def preview(daemon, words, control=None, rows=ROWS, **outline):
    outline = {"box": UNDER_THE_PROMPT, "tone": "sure", "enter": "Click", **outline} if words else None
    details = {"suggestions": rows, "outline": outline, "seen_after": SEEN_AFTER, "note": ""}
    daemon.send("preview", token=77, words=words, control=control, **details)


def test_enter_vouches_only_for_an_outline_that_stood_for_these_words(server, daemon, connect_ui):
    server.app(SCREEN)
    ui = connect_ui()

    def outlined(colour):
        return shows(server.pixels(), UNDER_THE_PROMPT.grown(7), colour)

    def begin():
        daemon.prompt()
        preview(daemon, "")
        server.xdotool("key", "s")
        assert daemon.read() == {"op": "typed", "words": "s"}

    begin()
    server.xdotool("key", "Tab")  # before the suggestions for "s" have come
    preview(daemon, "s", tone="unsure", enter="")
    assert daemon.read() == {"op": "typed", "words": "click Save", "control": 4}
    server.xdotool("key", "Down", "shift+Delete")
    assert [daemon.read() for _ in range(3)][1:] == [
        {"op": "forget", "words": "scroll down"},
        {"op": "typed", "words": "s"},
    ]
    preview(daemon, "s")
    eventually(lambda: outlined(GREEN) and (server.pixels()[UNDER_THE_PROMPT.slices] == 255).all())
    server.xdotool("key", "Return")
    submitted = daemon.read()
    assert (submitted["words"], submitted["outline"]) == ("s", 77) and submitted["seen_for"] >= SEEN_AFTER
    assert not server.shown()

    begin()
    preview(daemon, "s")
    eventually(lambda: outlined(GREEN))
    server.xdotool("key", "a")
    assert daemon.read() == {"op": "typed", "words": "sa"}
    preview(daemon, "s")  # late, and so for other words
    time.sleep(2 * SEEN_AFTER)
    server.xdotool("key", "Return")
    assert daemon.read() == {"op": "submit", "words": "sa"}

    begin()
    preview(daemon, "s", tone="unsure", enter="")
    eventually(lambda: outlined(VIOLET))
    ui.send_signal(signal.SIGSTOP)
    preview(daemon, "s")
    server.xdotool("key", "Return")
    time.sleep(2 * SEEN_AFTER)
    ui.send_signal(signal.SIGCONT)
    assert daemon.read() == {"op": "submit", "words": "s"}

    steps = [f"Click button “{number}”" for number in range(40)]
    heights = []
    for target in (Box(600, 20, 680, 50), Box(0, 0, 1280, 560)):
        daemon.propose(target, done=steps, upcoming=steps, more_steps=True)
        assert (server.pixels()[target.grown(-7).slices] == 255).all()
        heights.append(server.box(server.shown()[-1]).height)
    assert heights[0] > 240 > heights[1]
