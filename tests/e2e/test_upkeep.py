"""A daemon that stays up while its settings, log, monitors and lock change, and the doctor beside it."""

import json
import os
from contextlib import closing, contextmanager
from unittest import mock

import pytest
from Xlib import XK, X

from deskhand.core.logs import LARGEST_LOG
from tests.support.person import until
from tests.ui.harness import Server

CONFIRM = "ctrl+alt+Return"


@pytest.fixture
def screen(person):
    with mock.patch.dict(os.environ, person.env):
        view = Server(person.env)
    with closing(view.x):
        yield view


@contextmanager
def reloading(person):
    log = person.home / "deskhand.log"
    before = log.read_text().count("in force")
    yield
    until(lambda: log.read_text().count("in force") > before)


def test_settings_reload_and_a_bad_edit_keeps_the_old_ones(person, office, screen):
    key = screen.x.keysym_to_keycode(XK.XK_F9)
    screen.root.grab_key(key, X.ControlMask, False, X.GrabModeAsync, X.GrabModeAsync)
    screen.x.sync()
    try:
        with reloading(person):
            person.settings('[hotkeys]\nconfirm = "ctrl+alt+y"\nconfirm_rest = "ctrl+f9"')
        for text, problem in [
            ("[hotkeys", "not valid TOML"),
            ('[models]\nparser = "/no/such.pt"', "such.pt"),
        ]:
            with reloading(person):
                person.settings(text)
            until(lambda problem=problem: problem in person.status()["settings_problem"])
        person.say("click Save")
        person.keys(CONFIRM)
        assert person.status()["proposal"] and not office.pressed
        person.keys("ctrl+alt+y")
        person.await_state("idle")
        assert office.pressed == ["Save"]

        found = {f["check"]: f for f in map(json.loads, person.run("doctor", "--json").stdout.splitlines())}
        assert found["hotkeys"]["detail"] == "Another program also uses ctrl+f9."
        assert (found["daemon"]["status"], found["tray"]["status"]) == ("warning", "warning")
        assert {found[name]["status"] for name in ("display", "capture", "input", "overlay", "gpu")} == {"ok"}
    finally:
        with reloading(person):
            person.settings("")
    assert until(lambda: person.status()["settings_problem"] is None)


def test_a_log_that_has_grown_is_rotated_while_the_daemon_runs(person):
    log = person.home / "deskhand.log"
    with log.open("ab") as file:
        file.write(b"filler\n" * (LARGEST_LOG // 6))
    until(lambda: log.stat().st_size < LARGEST_LOG)
    assert log.with_suffix(".old.log").stat().st_size > LARGEST_LOG


def test_a_lock_ends_the_proposal_and_work_goes_on_after_it_on_new_monitors(person, office, screen):
    command, _ = person.propose("click Save")
    locker = screen.root.create_window(0, 780, 20, 20, 0, X.CopyFromParent, override_redirect=True)
    locker.set_wm_class("i3lock", "i3lock")  # it covers nothing, so the re-check alone would pass
    locker.map()
    screen.x.sync()
    person.keys(CONFIRM)
    code, outcome = person.outcome(command)
    assert (code, office.pressed) == (5, []) and "locked" in outcome["reason"]
    assert person.do("click Save", "--yes")[0] == 5
    locker.destroy()
    screen.x.sync()
    person.tool("xrandr", "--setmonitor", "left", "180/50x800/200+0+0", "screen")
    person.tool("xrandr", "--setmonitor", "right", "1100/290x700/180+180+100", "none")
    try:
        until(lambda: len(json.loads(person.run("parse", "--json").stdout)["monitors"]) == 2)
        person.say("click Publish")
        person.keys(CONFIRM)
        person.await_state("idle")
    finally:
        for name in ("left", "right"):
            person.tool("xrandr", "--delmonitor", name)
    assert office.pressed == ["Publish"]
