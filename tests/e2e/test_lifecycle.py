import json
import os
import signal

import psutil

from tests.support.office import Office
from tests.support.person import deskhand, person_at_desktop, until


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_start_second_start_crash_and_stop(newcomer, tmp_path):
    assert newcomer.run("status").returncode == 1
    assert newcomer.run("start").returncode == 0
    second = newcomer.run("start")
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert "deskhand stop" in second.stderr
    (tray,) = (int(path.read_text()) for path in newcomer.home.glob("run/*.pid"))
    crashed = newcomer.status()["pid"]
    assert not [m for m in psutil.Process(crashed).memory_maps() if "libQt" in m.path]

    with Office(newcomer.desktop, tmp_path) as office:
        command, _ = newcomer.propose("click Save")
        os.kill(crashed, signal.SIGKILL)
        assert newcomer.outcome(command)[0] == 4
        assert list(newcomer.home.glob("run/*.sock"))
        assert newcomer.run("start").returncode == 0
        newcomer.keys("ctrl+alt+Return")
        newcomer.do_all("click Publish")
        assert office.pressed == ["Publish"]

    daemon = newcomer.status()["pid"]
    assert not gone(tray)
    assert newcomer.run("stop").returncode == 0
    assert gone(daemon)
    assert gone(tray)
    assert not list(newcomer.home.glob("run/*.sock"))


def test_the_daemon_ends_with_its_desktop(home):
    with person_at_desktop(home) as person:
        assert person.run("start").returncode == 0
        daemon = person.status()["pid"]
    assert until(lambda: gone(daemon))


def test_with_no_daemon_and_no_window_manager_on_two_monitors(home, tmp_path):
    with person_at_desktop(home, window_manager=False) as person, Office(person.desktop, tmp_path) as office:
        person.tool("xrandr", "--setmonitor", "left", "300/80x800/200+0+0", "screen")
        person.tool("xrandr", "--setmonitor", "right", "980/260x700/180+300+100", "none")
        monitors = json.loads(person.run("parse", "--json").stdout)["monitors"]
        assert sorted((m["origin"], m["scale"]) for m in monitors) == [([0, 0], 1), ([300, 100], 1)]
        command, _ = person.propose('type "Zoë" into Name then click Publish')
        person.keys("ctrl+alt+a")
        assert person.outcome(command)[0] == 0
        assert (office.tell("values")["Name"], office.pressed) == ("Zoë", ["Publish"])
        assert person.status()["state"] == "stopped"


def test_the_demo_brings_its_own_display(tmp_path):
    done = deskhand("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "saved “Zoë” once" in done.stdout
    assert len(list(tmp_path.glob("deskhand-demo/*-proposal.png"))) >= 3


def test_the_demo_on_a_desktop_leaves_its_daemon_running(person, tmp_path):
    done = person.run("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "private" not in done.stdout
    assert person.status()["state"] == "idle"
