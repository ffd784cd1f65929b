"""The three login entries, in temporary homes and with stand-ins for the systems' managers."""

import json
import os
import plistlib
import shlex
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand_service import logon, supervisor
from deskhand_service.errors import ServiceError
from deskhand_service.launcher import WONT_START, Launcher
from deskhand_service.platforms import MANAGERS, manager_for
from tests.support import systemctl
from tests.support.person import deskhand, until

FOLDERS = ["plain", "My Apps 100%h", 'O\'Brien "$HOME" \\n `é` a=b;#']
LAUNCHCTL = """#!/bin/sh
echo "$1" >> "$0.log"
case $1 in
    bootstrap) touch "$0.loaded" ;;
    bootout) rm "$0.loaded" ;;
    print | kickstart) test -e "$0.loaded" ;;
    print-disabled) test ! -e "$0.off" || echo '"org.deskhand.daemon" => disabled' ;;
    enable) rm "$0.off" ;;
esac
"""


@pytest.fixture(autouse=True)
def registry(tmp_path, monkeypatch):
    for name, value in systemctl.put_on_path(tmp_path, os.environ).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("HOME", str(tmp_path))
    program(tmp_path / "launchctl", LAUNCHCTL)
    values = {}

    def query(key, name):
        if (key, name) not in values:
            raise FileNotFoundError
        return values[key, name], 1

    winreg = SimpleNamespace(
        HKEY_CURRENT_USER=1,
        REG_SZ=1,
        OpenKey=lambda _, key: nullcontext(key),
        CreateKey=lambda _, key: nullcontext(key),
        QueryValueEx=query,
        SetValueEx=lambda key, name, _, kind, text: values.update({(key, name): text}),
        DeleteValue=lambda key, name: query(key, name) and values.pop((key, name)),
    )
    monkeypatch.setattr(logon, "_registry", lambda: winreg)
    return values


def program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def launcher_in(folder):
    """Its python writes down its arguments."""
    python = program(folder / "python", '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.new"; mv "$0.new" "$0.ran"\n')
    return Launcher(str(python), {"DESKHAND_HOME": str(folder)})


@pytest.mark.parametrize("folder", FOLDERS)
def test_systemd_and_glib_read_back_the_paths_that_were_written(tmp_path, folder):
    manager, launcher = manager_for("linux"), launcher_in(tmp_path / folder)
    manager.install(launcher)
    unit, autostart = manager.places
    env = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    verify = ["systemd-analyze", "--user", "verify", unit]
    done = subprocess.run(verify, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "deskhand.service" not in done.stderr, done.stderr
    dump = subprocess.run(verify, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True)
    assert f"Environment: DESKHAND_HOME={tmp_path / folder}\n" in dump.stdout
    assert "PartOf: graphical-session.target" in dump.stdout
    subprocess.run(["gio", "launch", autostart], check=True)
    until((ran := Path(f"{launcher.python}.ran")).exists)
    assert ran.read_text().splitlines() == launcher.login_command[1:]


def test_the_printed_entries_change_nothing(tmp_path, home):
    printed = {name: deskhand("service", "install", "--print", "--platform", name) for name in MANAGERS}
    agent = plistlib.loads(printed["macos"].stdout.encode())
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "deskhand", "service", "run"]
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["EnvironmentVariables"]["DESKHAND_HOME"] == str(home)
    assert "[Desktop Entry]" in printed["linux"].stderr and "[Desktop" not in printed["linux"].stdout
    assert (
        f"Restart=on-failure\nRestartSec=2\nRestartPreventExitStatus={WONT_START}" in printed["linux"].stdout
    )
    assert f'"Deskhand"="\\"{sys.executable}\\" -P -m deskhand service login' in printed["windows"].stdout
    refused = deskhand("service", "install", "--platform", "macos")
    assert refused.returncode == 2 and "--print" in refused.stderr
    assert not (tmp_path / "config").exists() and not (tmp_path / "Library").exists()


@pytest.mark.parametrize("platform", MANAGERS)
def test_any_path_is_read_back_from_its_entry(platform):
    manager = manager_for(platform)
    characters = " %$\\'`&<é=;#a" + ('"' if platform != "windows" else "")

    @given(st.text(characters), st.text(characters))
    def check(python, home):
        launcher = Launcher(f"/{python}/python", {"DESKHAND_HOME": f"/{home}"})
        assert manager._parse(next(iter(manager.render(launcher).values()))) == launcher

    check()


@pytest.mark.parametrize("platform", MANAGERS)
def test_installing_twice_going_stale_and_repair(tmp_path, platform, registry):
    manager, old, new = manager_for(platform), launcher_in(tmp_path / "a %"), launcher_in(tmp_path / "b")
    assert manager.status(old).state == "missing"
    assert manager.install(old) == manager.install(old) == []
    assert manager.status(old).state == "installed" and manager.is_for(old)
    assert "another installation" in manager.status(new).problem and not manager.is_for(new)
    assert "DESKHAND_HOME" in manager.status(Launcher(old.python)).problem
    Path(old.python).unlink()
    assert (manager.status(old).state, manager.status(old).problem[-7:]) == ("stale", "is gone")
    assert manager.install(new) == []

    (tmp_path / "config/systemd/user/graphical-session.target.wants/deskhand.service").unlink(missing_ok=True)
    (tmp_path / "launchctl.off").touch()
    registry[logon.APPROVED_KEY, logon.NAME] = b"\x03\0\0\0"
    assert manager.status(new).state == "disabled" and not manager.is_for(new)
    manager.install(new)
    assert manager.status(new).state == "installed"

    assert manager.uninstall() and not manager.uninstall()
    assert manager.status(new).state == "missing"
    assert not list(tmp_path.rglob("*deskhand*"))


@pytest.mark.parametrize("platform", ["linux", "macos"])
@pytest.mark.parametrize("edit", [lambda text: text + b"\n", lambda _: b"\xff'<plist", lambda _: b"<plist/>"])
def test_an_edited_entry_is_stale_and_its_repair_keeps_a_copy(tmp_path, platform, edit):
    manager, launcher = manager_for(platform), launcher_in(tmp_path / "app")
    manager.install(launcher)
    entry = Path(manager.places[0])
    entry.write_bytes(edited := edit(entry.read_bytes()))
    assert manager.status(launcher).state == "stale"
    assert Path(manager.install(launcher)[0]).read_bytes() == edited
    assert manager.status(launcher).state == "installed"


RELEASED = json.loads(Path(__file__).with_name("released_entries.json").read_text())


@pytest.mark.parametrize("platform", MANAGERS)
def test_entries_that_the_first_release_installed_are_still_sound(tmp_path, platform):
    manager = manager_for(platform)
    launcher = Launcher(str(program(tmp_path / "python", "")), {"DESKHAND_HOME": "/my home"})
    for place, text in zip(manager.places, RELEASED[platform], strict=True):
        manager._write(place, text.replace("/PYTHON", launcher.python))
    manager._enable(changed=False)
    assert manager.status(launcher).state == "installed"


def test_the_released_login_command_starts_the_daemon(tmp_path):
    manager_for("linux").install(Launcher.current())
    program(tmp_path / "systemctl", "#!/bin/sh\nexit 1\n")
    command = RELEASED["linux"][1].partition("Exec=")[2].splitlines()[0]
    command = command.replace("/PYTHON", sys.executable).replace("/my home", str(tmp_path / "theirs"))
    subprocess.run(shlex.split(command), check=True)
    assert "DISPLAY is not set" in (tmp_path / "theirs" / "deskhand.log").read_text()


def test_the_commands_name_the_repair_and_need_no_desktop(tmp_path):
    assert "starts at login" in deskhand("service", "install").stdout
    assert json.loads(deskhand("service", "status", "--json").stdout)["status"] == "installed"
    manager_for().install(launcher_in(tmp_path / "moved"))
    stale = deskhand("service", "status")
    assert stale.returncode == 1 and "stale" in stale.stdout and "deskhand service install" in stale.stdout
    assert "no longer" in deskhand("service", "uninstall").stdout


def test_a_daemon_that_cannot_start_asks_for_no_restart(home):
    assert deskhand("service", "run").returncode == WONT_START
    assert "DISPLAY is not set" in (home / "deskhand.log").read_text()


def test_only_the_sessions_own_display_is_started_through_systemd(tmp_path, monkeypatch):
    manager, launcher = manager_for("linux"), launcher_in(tmp_path / "app")
    manager.install(launcher)
    monkeypatch.setenv("DISPLAY", ":71.0")
    assert manager.start_at_login()
    until(Path(f"{launcher.python}.ran").exists)
    assert manager.is_for(launcher)
    monkeypatch.setenv("DISPLAY", ":72")
    assert not manager.is_for(launcher)
    program(tmp_path / "systemctl", "#!/bin/sh\nexit 1\n")
    assert manager.install(launcher) == [] and not manager.start_at_login()


def test_launchd_is_given_a_changed_agent_again(tmp_path):
    manager, loaded = manager_for("macos"), tmp_path / "launchctl.loaded"
    manager.install(first := launcher_in(tmp_path / "a"))
    manager.start()
    manager.install(first)
    assert loaded.exists()
    manager.install(launcher_in(tmp_path / "b"))
    assert not loaded.exists()
    manager.start()
    assert loaded.exists()


def test_windows_gets_no_console_and_no_command_that_it_would_ignore(registry):
    manager = manager_for("windows")
    manager.install(Launcher(r"C:\My 5%\python.exe", {"DESKHAND_HOME": "D:\\a b\\", "HF_HOME": "E:"}))
    command = r'"C:\My 5%\pythonw.exe" -P -m deskhand service login "DESKHAND_HOME=D:\a b\\"'
    assert registry == {(logon.RUN_KEY, "Deskhand"): command}
    with pytest.raises(ServiceError, match="260 characters"):
        manager.install(Launcher("C:\\" + "x" * 260))
    with pytest.raises(ServiceError, match="control character"):
        manager.install(Launcher("C:\\a\nb"))
    assert list(registry.values()) == [command]


@pytest.mark.parametrize(
    ("ending", "starts"),
    [
        ("exit 0", 1),
        (f"exit {WONT_START}", 1),
        ("kill -TERM $$", 1),
        ('touch "$0.stop"; kill -KILL $$', 1),
        ('[ "$(wc -l < "$0")" = 2 ] || kill -KILL $$', 2),
        ("exit 1", supervisor.MAX_STARTS),
    ],
)
def test_the_supervisor_restarts_after_a_crash_alone(tmp_path, monkeypatch, ending, starts):
    monkeypatch.setattr(supervisor, "PAUSE", 0)
    log, mark = tmp_path / "starts", tmp_path / "starts.stop"
    mark.touch()  # from before the last logout
    kept = supervisor.keep_running(["sh", "-c", f'echo >> "$0"; {ending}', str(log)], mark)
    assert (len(log.read_text()), kept) == (starts, starts < supervisor.MAX_STARTS)
