import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from deskhand.core import settings
from deskhand.core.errors import BadInputError
from deskhand.core.paths import Paths
from tests.support.person import deskhand


def assert_refused(done, code, *phrases):
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "deskhand", "--help"], capture_output=True
    )
    assert b"locate" in done.stdout
    assert not re.search(rb"\| +(torch|numpy|PySide6|Xlib|pydantic|onnxruntime)\n", done.stderr)


@pytest.mark.parametrize("command", [["start"], ["do", "click Save"], ["parse"], ["locate", "Save"]])
def test_no_display(command):
    assert_refused(deskhand(*command), 5, "DISPLAY is not set", "X11 desktop")


@pytest.mark.parametrize("command", [["start"], ["do", "click Save"], ["parse"]])
def test_a_display_that_refuses_us(desktop, tmp_path, command):
    env = desktop.env | {"XAUTHORITY": str(tmp_path / "missing")}
    assert_refused(deskhand(*command, env=env), 5, "Can't open the display", "XAUTHORITY")


def test_wayland_is_named_even_with_a_display(desktop):
    done = deskhand("do", "click Save", "--json", env=desktop.env | {"XDG_SESSION_TYPE": "wayland"})
    assert_refused(done, 5, "Wayland display", "WAYLAND_DISPLAY")
    assert json.loads(done.stdout)["status"] == "no_desktop"


def test_a_model_that_cannot_be_fetched(home, desktop):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text('[models]\nembedder = "deskhand/no-such-model"')
    assert_refused(deskhand("start", env=desktop.env | {"HF_HUB_OFFLINE": "1"}), 1, "deskhand/no-such-model")
    assert not list(home.glob("run/*.sock"))


def test_a_bad_setting_stops_a_command(home):
    home.mkdir()
    (home / "settings.toml").write_text("[hotkeys]\nconfrim = 'f9'")
    assert_refused(deskhand("start"), 2, "settings.toml", "Did you mean “hotkeys.confirm”")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("device = 'cpu'", "Did you mean “models.device”"),
        ("[approval]\nexpires_after = -1", "approval.expires_after is -1, but it should be greater than 0"),
        ("[approval]\nexpires_after = nan", "finite"),
        ("[hotkeys]\nconfirm = 'enter'", "ordinary typing"),
        ("[hotkeys]\nstop = 'Alt+Ctrl+Return'", "used twice"),
        ("[hotkeys]\nstop = 'ctrl+escap'", "Did you mean “escape”"),
        ("hotkeys = 3", "table"),
        ("version = 2", "Upgrade"),
        ("[hotkeys", "not valid TOML"),
        ("#" * 70_000, "over 64 KiB"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_settings_name_the_cause(tmp_path, text, message):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(BadInputError, match=message):
        settings.load_settings(tmp_path / "settings.toml")


def test_the_template_shows_the_true_defaults(tmp_path):
    path = tmp_path / "settings.toml"
    settings.write_template(path)
    path.write_text("\ufeff" + re.sub(r"(?m)^# (?=\w+ = )", "", path.read_text()))
    assert settings.load_settings(path).model_dump(exclude_unset=True) == settings.Settings().model_dump()


def test_a_deep_home_still_gets_a_private_socket(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / ("deep" * 40)))
    socket = Paths.current().socket
    assert len(os.fsencode(socket)) <= 100
    assert Path(socket).parent.stat().st_mode & 0o077 == 0
