import sys

import pytest

from deskhand.core.paths import Paths
from tests.ui.harness import TIMEOUT, FakeDaemon, Server


@pytest.fixture
def server(desktop, monkeypatch):
    for name in ("DISPLAY", "XAUTHORITY"):
        monkeypatch.setenv(name, desktop.env[name])
    view = Server(desktop.env)
    yield view
    view.x.close()


@pytest.fixture
def daemon(server):
    fake = FakeDaemon(Paths.current().socket)
    yield fake
    fake.close()


@pytest.fixture
def start_ui(desktop, tmp_path):
    """Every UI that it starts must end cleanly, with no traceback swallowed by Qt on the way."""
    started = []
    log = tmp_path / "ui.log"

    def start(*arguments, **env):
        with log.open("ab") as output:
            command = [sys.executable, "-m", "deskhand.ui", *arguments]
            started.append(desktop.launch(command, env=desktop.env | env, stdout=output, stderr=output))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        assert process.wait(TIMEOUT) == 0, log.read_text()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def connect_ui(daemon, start_ui):
    def connect(**env):
        daemon.listen()
        process = start_ui("--no-tray", **env)
        daemon.accept()
        return process

    return connect
