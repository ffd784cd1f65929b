"""A daemon in the test's own process, so that a test can reach into what it is doing."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest

from deskhand.core.errors import ExpiredError
from deskhand.core.paths import Paths
from deskhand.ipc import transport
from deskhand.ipc.client import ask_daemon
from deskhand.ipc.wire import Wire
from deskhand.server.daemon import Daemon
from deskhand_parsers.runtime import devices
from tests.support.office import Office
from tests.support.person import Person, until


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


def spin(released):
    while not released.is_set():
        pass


@pytest.mark.parametrize("hang", [spin, threading.Event.wait], ids=["computing", "blocked"])
def test_status_and_the_stop_chord_answer_while_a_step_hangs(daemon, desktop, tmp_path, monkeypatch, hang):
    hanging, released, reader = threading.Event(), threading.Event(), daemon.runtime.engine.reader
    parse = reader.parse

    def hung(*arguments, **options):
        hanging.set()
        hang(released)
        return parse(*arguments, **options)

    monkeypatch.setattr(reader, "parse", hung)
    with Office(desktop, tmp_path) as office, ThreadPoolExecutor() as pool:
        task = pool.submit(ask_daemon, "do", words="click Save", yes=True)
        try:
            assert hanging.wait(60)
            assert ask_daemon("status")["state"] == "looking"
            Person(desktop).keys("ctrl+alt+x")
            until(daemon.runtime._halted.is_set)
        finally:
            released.set()
        assert (task.result(60)["status"], office.pressed) == ("stopped", [])


def test_a_bound_command_approves_only_what_was_showing_when_it_began(daemon, desktop, tmp_path):
    person, began = Person(desktop), time.monotonic()
    assert [person.run("hotkey", name).returncode for name in ("confirm", "approve")] == [4, 2]
    with Office(desktop, tmp_path) as office, ThreadPoolExecutor() as pool:
        task = pool.submit(ask_daemon, "do", words="click Save")
        question = until(lambda: daemon.runtime.gate.waiting)
        until(lambda: time.monotonic() > question.heard_from + 0.1)
        with pytest.raises(ExpiredError):
            ask_daemon("hotkey", name="confirm", age=time.monotonic() - began)
        assert person.run("hotkey", "confirm").returncode == 0
        assert (task.result(60)["status"], office.pressed) == ("done", ["Save"])
