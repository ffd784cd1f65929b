"""The real tray in a real tray host, worked by mouse and keys."""

from deskhand.core.paths import Paths
from deskhand.jobs.request import Request
from deskhand.jobs.saved import save_job
from deskhand_parsers.geometry import Box
from tests.ui.harness import TIMEOUT, eventually

SCREEN_CORNER = Box(0, 0, 32, 32)
HOST = [
    "trayer",
    "--edge",
    "top",
    "--align",
    "left",
    "--widthtype",
    "pixel",
    "--width",
    "32",
    "--height",
    "32",
]
GREY, BLUE, GREEN, AMBER = (0x85, 0x8D, 0x9F), (0x5A, 0xA2, 0xFF), (0x46, 0xD3, 0x93), (0xFF, 0xC1, 0x4D)
RED = (0xFF, 0x6B, 0x61)


def await_colour(server, colour, box=SCREEN_CORNER):
    eventually(lambda: (server.pixels()[box.slices] == colour).all(axis=2).sum() > 10)


def choose(server, *keys):
    # The pause keeps this click and the last from counting as a double-click.
    server.xdotool("mousemove", *SCREEN_CORNER.centre, "sleep", 0.6, "click", 3)
    eventually(server.shown)
    server.xdotool("key", *keys, "Return")


def test_a_late_tray_shows_each_state_and_its_menu_reaches_the_daemon(desktop, server, daemon, start_ui):
    daemon.listen()
    tray = start_ui()
    daemon.accept()
    desktop.launch(HOST)
    await_colour(server, BLUE)
    choose(server, "Down")
    assert daemon.read() == {"op": "prompt"}
    daemon.state("acting")
    await_colour(server, GREEN)
    daemon.state("waiting")
    await_colour(server, AMBER)
    choose(server, "Down")
    assert daemon.read() == {"op": "halt"}
    daemon.state("recording")
    await_colour(server, RED)
    choose(server, "Down")
    assert daemon.read() == {"op": "halt"}
    daemon.close()
    await_colour(server, GREY)
    choose(server, "Up")
    assert tray.wait(TIMEOUT) == 0


def test_a_job_that_was_just_saved_can_be_started(desktop, server, daemon, start_ui, tmp_path):
    daemon.listen()
    desktop.launch(HOST)
    start_ui()
    daemon.accept()
    await_colour(server, BLUE)
    save_job("Profit & loss", "Report", Request(tmp_path / "job.yaml"), None, "ctrl+alt+p")
    choose(server, "Down", "Down", "Right")
    assert daemon.read() == {"op": "job", "name": "Profit & loss"}


def test_a_failed_start_is_shown(desktop, server, start_ui):
    settings = Paths.current().settings
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text("this is not TOML")
    desktop.launch(HOST)
    start_ui()
    await_colour(server, GREY)
    choose(server, "Down")
    await_colour(server, RED, Box(0, 400, 1280, 800))


def test_open_settings_makes_the_file_and_hands_it_to_the_desktop(desktop, server, start_ui, tmp_path):
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1" > "$0.new" && mv "$0.new" "$0.opened"\n')
    opener.chmod(0o755)
    desktop.launch(HOST)
    start_ui(PATH=f"{tmp_path}:{desktop.env['PATH']}")
    await_colour(server, GREY)
    choose(server, "Down", "Down")
    opened = opener.with_suffix(".opened")
    eventually(opened.exists)
    assert opened.read_text().strip() == Paths.current().settings.as_uri()
    assert "confirm" in Paths.current().settings.read_text()
