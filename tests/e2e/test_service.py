"""The daemon as a login entry starts it, with a stand-in for systemctl and a real tray host."""

import json
import os
import signal
from contextlib import closing
from unittest import mock

import psutil
import pytest

from deskhand_parsers.geometry import Box
from deskhand_service.launcher import WONT_START
from tests.e2e.test_input import held
from tests.e2e.test_lifecycle import gone
from tests.support import systemctl
from tests.support.agent import agent_of
from tests.support.office import Office
from tests.support.person import person_at_desktop, until
from tests.ui.harness import Server
from tests.ui.test_tray import BLUE, GREY, HOST, RED, await_colour, choose

CONFIRM = "ctrl+alt+Return"
START, STOP = ("Down",), ("Down",) * 3


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("service")


@pytest.fixture(scope="module")
def owner(folder):
    """Has installed the service. The tests hand its daemon on, in order."""
    with person_at_desktop(folder / "my 100% home") as person:
        person.env = person.desktop.env = systemctl.put_on_path(folder, person.env)
        try:
            assert "It is ready" in (done := person.run("service", "install")).stdout, done.stderr
            yield person
        finally:
            person.run("stop")


@pytest.fixture(scope="module")
def screen(owner):
    """The tray host comes long after the tray."""
    with mock.patch.dict(os.environ, owner.env):
        view = Server(owner.env)
    owner.desktop.launch(HOST)
    with closing(view.x):
        yield view


def end(owner, folder, how):
    """Ends the daemon, and returns the exit code that its manager saw."""
    pid = owner.status()["pid"]
    how(pid)
    until(lambda: gone(pid) and not (folder / "systemctl.exits.active").exists())
    return int((folder / "systemctl.exits").read_text().split()[-1])


def test_the_units_command_clicks_and_survives_a_kill_in_a_proposal(owner, folder, tmp_path):
    given = {"HOME", "PATH", "PWD", "DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP"}
    unit = (folder / "config/systemd/user/deskhand.service").read_text()
    assert all(name in given or name in unit for name in psutil.Process(owner.status()["pid"]).environ())
    with Office(owner.desktop, tmp_path) as office:
        owner.say("click Save")
        owner.keys(CONFIRM)
        owner.await_state("idle")
        assert office.pressed == ["Save"]

        owner.say("click Delete account")
        assert end(owner, folder, lambda pid: os.kill(pid, signal.SIGKILL)) != 0
        owner.keys(CONFIRM)
        before = office.events("button"), office.keys
        owner.tool("systemctl", "--user", "start", "deskhand.service")
        owner.await_state("idle")
        assert (office.events("button"), office.keys) == before
        owner.keys(CONFIRM)
        owner.say("click Publish")
        owner.keys(CONFIRM)
        owner.await_state("idle")
        assert office.pressed == ["Save", "Publish"]


def test_sigterm_while_typing_holds_no_key_and_the_job_resumes(owner, folder, tmp_path):
    (job := tmp_path / "job.yaml").write_text(
        "version: 1\nname: Long\nsteps:\n"
        '  - {fill: Name, with: "${row.Name}", verify: none, key_delay: 0.04}\n'
        "  - {click: Save, commit: true}\n"
    )
    (rows := tmp_path / "rows.csv").write_text(f"Name\n{'AB' * 20}\n")
    with Office(owner.desktop, tmp_path) as office:
        command = owner.begin("run", job, "--rows", rows, "--yes", "--json")
        until(lambda: office.tell("values")["Name"], every=0.01)
        assert end(owner, folder, lambda pid: os.kill(pid, signal.SIGTERM)) == 0
        code, run = owner.outcome(command)
        assert (code, run["status"], run["uncertain"], office.pressed) == (4, "stopped", [], [])
        assert not held(owner)
        assert owner.run("start").returncode == 0
        resumed = owner.run("run", job, "--resume", "--yes", "--json")
        assert (json.loads(resumed.stdout)["status"], office.pressed) == ("done", ["Save"])
        assert office.tell("values")["Name"] == "AB" * 20


def test_the_trays_stop_and_start_go_through_the_service(owner, folder, screen):
    await_colour(screen, BLUE)
    assert end(owner, folder, lambda _: choose(screen, *STOP)) == 0
    await_colour(screen, GREY)
    owner.settings("[hotkeys")
    choose(screen, *START)
    await_colour(screen, RED, Box(0, 400, 1280, 800))
    until(lambda: (folder / "systemctl.exits").read_text().split()[-1] == str(WONT_START))
    owner.settings("")
    choose(screen, *START)
    await_colour(screen, BLUE)
    assert psutil.Process(owner.status()["pid"]).cmdline()[-2:] == ["service", "run"]
    assert (folder / "systemctl.exits.active").exists()


def test_an_mcp_client_reaches_neither_the_trays_icon_nor_its_menu(owner, screen, tmp_path):
    await_colour(screen, BLUE)
    with Office(owner.desktop, tmp_path) as office, agent_of(owner, owner.env) as agent:
        refusal = agent.call("propose_step", words="click the leftmost icon")
        assert "own tray icon" in refusal.structured_content["reason"]
        screen.xdotool("mousemove", 16, 16, "click", 3)
        until(screen.shown)
        assert "Stop Deskhand" not in agent.call("read_screen").content[0].text
        agent.answered(CONFIRM, "propose_step", words="press down")
        assert office.keys == ["Down"]


def test_the_trays_stop_and_start_without_a_service(owner, folder, screen):
    (folder / "config/systemd/user/deskhand.service").unlink()
    pid = owner.status()["pid"]
    choose(screen, *STOP)
    until(lambda: gone(pid))
    await_colour(screen, GREY)
    choose(screen, *START)
    await_colour(screen, BLUE)
    assert owner.status()["state"] == "idle" and not (folder / "systemctl.exits.active").exists()
