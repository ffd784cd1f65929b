"""A daemon in the test's own process, and a stand-in for the UI that reads what it would show."""

import os
import threading
from contextlib import closing
from unittest import mock

import pytest

from deskhand.core.paths import Paths
from deskhand.ipc import transport
from deskhand.ipc.wire import Wire
from deskhand.server.daemon import Daemon
from deskhand_parsers.runtime import devices


@pytest.fixture
def daemon(desktop):
    with mock.patch.dict(os.environ, desktop.env), Daemon(resident=False) as running:
        yield running
        running.ending.set()


def test_the_person_is_told_when_the_models_leave_the_gpu(daemon, monkeypatch):
    monkeypatch.setattr(devices, "exhausted", threading.Event())
    with closing(Wire(transport.connect(Paths.current().socket))) as ui:
        ui.send({"op": "watch"})
        assert ui.receive()["event"] == "state"
        daemon.start_maintenance()
        devices.exhausted.set()
        assert ui.interrupted(30), "nothing was shown"
        shown = ui.receive()
    assert (shown["title"], shown["detail"]) == ("Now on the CPU", devices.OUT_OF_MEMORY)
